/** The types of values. A type is a small integer, so that tables can be indexed by it. */

/** The scalar types. Addresses are integers: 64 bits for global, constant and generic memory, 32 for the rest. */
export const Type = { void: 0, i1: 1, i8: 2, i16: 3, i32: 4, i64: 5, f16: 6, f32: 7, f64: 8 } as const;
/** One of the members of {@link Type} or, in a general function, a number from `general/types.ts`. */
export type Type = number;

/** Each type's name in the text form, indexed by type. */
export const typeNames: readonly string[] = Object.keys(Type);

const widths: readonly number[] = [0, 1, 8, 16, 32, 64, 16, 32, 64];

/** A type's width in bits. */
export function bitWidth(type: Type): number {
  return widths[type];
}

/** Whether a type is f16, f32 or f64. */
export function isFloat(type: Type): boolean {
  return type >= Type.f16 && type <= Type.f64;
}

/** The integer type of 1, 8, 16, 32 or 64 bits. */
export function intType(bits: number): Type {
  return bits === 32 ? Type.i32 : bits === 64 ? Type.i64 : bits === 16 ? Type.i16 : bits === 8 ? Type.i8 : Type.i1;
}

/** The float type of 16, 32 or 64 bits. */
export function floatType(bits: number): Type {
  return bits === 32 ? Type.f32 : bits === 64 ? Type.f64 : Type.f16;
}

/** The bits of a 32-bit word that a value of this type uses: -1 for types of 32 bits and more. */
export function lowMask(type: Type): number {
  const bits = widths[type];
  return bits >= 32 ? -1 : (1 << bits) - 1;
}

/** The type of a ballot in a wave of this size. */
export function maskType(waveSize: number): Type {
  return waveSize > 32 ? Type.i64 : Type.i32;
}
