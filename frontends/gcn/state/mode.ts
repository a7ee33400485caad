/** The MODE register, which the lifter follows as the list of values that it may have. */
import type { Rsrc1 } from "../../../isa/amd/kernel_descriptor.ts";

/** The first bit of each field. Rounding and denormals take two bits each, first for f32 and then for f16 and f64. */
export const ModeBit = { round: 0, denormals: 4, dx10Clamp: 8, ieee: 9, fp16Overflow: 23 } as const;

/** The bits that {@link ModeBit} describes. The others enable exceptions and debugging. */
export const floatModeBits: number = 0x3ff | 1 << ModeBit.fp16Overflow;

/** Distinct values of the register: nearly always one. */
export type Modes = readonly number[];

/** Thrown by semantics that ask for bits of the mode that are not the same in all its values. */
export class ModeQuestion {
  constructor(readonly mask: number) {}
}

/** Each value once. */
export function distinct(values: readonly number[]): Modes {
  return values.length === 1 ? values : [...new Set(values)];
}

/** The values of both. It is `x` itself if `y` adds none. */
export function unionOf(x: Modes, y: Modes): Modes {
  if (x.length === 0) return y;
  if (x === y || y.length === 0 || (y.length === 1 && x.includes(y[0]))) return x;
  const all = distinct([...x, ...y]);
  return all.length === x.length ? x : all;
}

/** The same values with every mix of the bits of `mask`. */
export function modesVarying(modes: Modes, mask: number): Modes {
  let all = distinct(modes.map((mode) => mode & ~mask));
  for (let rest = mask; rest !== 0; rest &= rest - 1) all = all.flatMap((mode) => [mode, mode | rest & -rest]);
  return all;
}

/** The mode that a kernel starts in. */
export function initialMode(rsrc1: Rsrc1): number {
  return (rsrc1.floatRoundMode32 | rsrc1.floatRoundMode16And64 << 2) << ModeBit.round |
    (rsrc1.floatDenormMode32 | rsrc1.floatDenormMode16And64 << 2) << ModeBit.denormals |
    +rsrc1.dx10Clamp << ModeBit.dx10Clamp | +rsrc1.ieeeMode << ModeBit.ieee |
    +rsrc1.fp16Overflow << ModeBit.fp16Overflow;
}
