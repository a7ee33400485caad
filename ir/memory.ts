/** Memory spaces, and the facts about an access that an instruction keeps in `aux`. */
import { Type } from "./types.ts";

/**
 * Memory is byte-addressed and little-endian. `constant` is global memory that nothing writes while the kernel runs,
 * `shared` belongs to a workgroup and `private` to a lane. A `generic` address is a global one unless its high word is
 * an {@link Aperture}; then its low word is an address in that space.
 */
export const Space = { global: 0, constant: 1, shared: 2, private: 3, generic: 4 } as const;
/** One of the members of {@link Space}. */
export type Space = typeof Space[keyof typeof Space];

/** Each space's name in the stored forms, indexed by space. */
export const spaceNames: readonly string[] = Object.keys(Space);

/** The alignments that an access may have, in bytes. */
export const alignments: readonly number[] = [1, 2, 4, 8, 16];

/** The high words of generic addresses in shared and private memory. No host maps global memory there. */
export const Aperture = { shared: 0x10000000, private: 0x20000000 } as const;

/** Who is to see a fence's ordering. */
export const Scope = { workgroup: 0, device: 1 } as const;
/** One of the members of {@link Scope}. */
export type Scope = typeof Scope[keyof typeof Scope];

/** The type of an address in a space. An address and its offset wrap at this width. */
export function addressType(space: Space): Type {
  return space === Space.shared || space === Space.private ? Type.i32 : Type.i64;
}

/**
 * Packs an access into an `aux`.
 *
 * @param alignment A power of two up to 16 that divides the address plus the offset. Atomics are aligned to their size.
 * @param volatile Whether other workgroups may be using the location: the access is not cached, merged or moved.
 * @param update For an atomic, the `id` of its update.
 */
export function access(space: Space, alignment: number, volatile = false, update = 0): number {
  return space | (31 - Math.clz32(alignment)) << 3 | +volatile << 6 | update << 7;
}

/** The space in an `aux`. */
export function spaceOf(aux: number): Space {
  return (aux & 7) as Space;
}

/** The same `aux` in another space. */
export function withSpace(aux: number, space: Space): number {
  return aux & ~7 | space;
}

/** The alignment in an `aux`, in bytes. */
export function alignmentOf(aux: number): number {
  return 1 << (aux >> 3 & 7);
}

/** Whether an `aux` is of a volatile access. */
export function isVolatile(aux: number): boolean {
  return (aux & 64) !== 0;
}

/** The `id` of the atomic update in an `aux`. */
export function updateIdOf(aux: number): number {
  return aux >> 7;
}
