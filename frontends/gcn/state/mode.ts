/** The MODE register, which the lifter follows as a constant. */
import type { Rsrc1 } from "../../../isa/amd/kernel_descriptor.ts";

/** The first bit of each field. Rounding and denormals take two bits each, first for f32 and then for f16 and f64. */
export const ModeBit = { round: 0, denormals: 4, dx10Clamp: 8, ieee: 9, fp16Overflow: 23 } as const;

/** The mode after a write that is not constant, or where paths with different modes meet. */
export const unknownMode = -1;

/** The mode that a kernel starts in. */
export function initialMode(rsrc1: Rsrc1): number {
  return (rsrc1.floatRoundMode32 | rsrc1.floatRoundMode16And64 << 2) << ModeBit.round |
    (rsrc1.floatDenormMode32 | rsrc1.floatDenormMode16And64 << 2) << ModeBit.denormals |
    +rsrc1.dx10Clamp << ModeBit.dx10Clamp | +rsrc1.ieeeMode << ModeBit.ieee |
    +rsrc1.fp16Overflow << ModeBit.fp16Overflow;
}
