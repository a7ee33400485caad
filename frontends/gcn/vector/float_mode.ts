/** What the MODE register does to float instructions, beyond the flush attribute of an IR op. */
import { isInfinite, isNegative } from "../../../ir/formulas/float_class.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import type { Machine } from "../machine.ts";
import { ModeBit } from "../state/mode.ts";

const largestHalf = 65504;

/** Whether the IEEE bit is set. */
export function isIeee(m: Machine): boolean {
  return m.modeBits(ModeBit.ieee, 1) === 1;
}

/** Whether FP16_OVFL keeps results of this type from overflowing. */
export function limitsOverflow(m: Machine, type: Type): boolean {
  return type === Type.f16 && m.modeBits(ModeBit.fp16Overflow, 1) === 1;
}

/** Under FP16_OVFL an infinite f16 result becomes the largest finite one, unless one of these sources is infinite. */
export function limitOverflow(m: Machine, result: Inst, x?: Inst, y?: Inst, z?: Inst): Inst {
  if (!limitsOverflow(m, result.type)) return result;
  const { b } = m, largest = b.constant(Type.f16, largestHalf);
  let overflowed = isInfinite(b, result);
  for (const source of [x, y, z]) if (source) overflowed = b.and(overflowed, b.not(isInfinite(b, source)));
  return b.select(overflowed, b.select(isNegative(b, result), b.unary(Op.fneg, largest), largest), result);
}

/**
 * A float as another float type. Only the narrower type can hold a denormal that matters, so its mode decides. The
 * direction is that of f16 and f64 even from f64 to f32, which is the field that LLVM sets for that conversion.
 */
export function convertFloat(m: Machine, x: Inst, type: Type): Inst {
  if (x.type === type) return x;
  const imm = bitWidth(type) < bitWidth(x.type) ? m.flush(type) | m.direction(Type.f64) : m.flush(x.type);
  return limitOverflow(m, m.b.emit(Op.fconvert, type, x, null, null, imm), x);
}
