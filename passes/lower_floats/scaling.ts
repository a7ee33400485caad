/** Ops that come down to an exact multiplication by a power of two. */
import type { Builder } from "../../ir/builder.ts";
import { layoutOf, powerOfTwo } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

/**
 * `x * 2 ** power` for an f32 or f64 and any power, in `steps` multiplications: three span the whole range.
 *
 * The greatest step comes last. If an earlier product is rounded, that last one takes it on to zero or keeps it
 * infinite, so only one rounding shows.
 */
export function scale(b: Builder, x: Inst, power: Inst, steps = 3): Inst {
  if (power.isZero) return x;
  const limit = layoutOf(x.type).bias, step = b.binary(Op.smin, b.binary(Op.smax, power, 1 - limit), limit);
  const partly = steps > 1 ? scale(b, x, b.sub(power, step), steps - 1) : x;
  return b.binary(Op.fmul, partly, powerOfTwo(b, x.type, step));
}

/** An i64 as an f32 or f64, rounded once. */
export function convertLong(b: Builder, type: Type, x: Inst, signed: boolean): Inst {
  if (type === Type.f64) {
    const high = b.binary(Op.fmul, b.emit(signed ? Op.stof : Op.utof, type, b.high(x)), 2 ** 32);
    return b.binary(Op.fadd, high, b.emit(Op.utof, type, b.low(x)));
  }
  if (signed) {
    const negative = b.slt(x, 0);
    const magnitude = convertLong(b, type, b.select(negative, b.sub(b.constant(Type.i64, 0), x), x), false);
    return b.select(negative, b.unary(Op.fneg, magnitude), magnitude);
  }
  // The leading 32 bits, and whether any other is set, decide the rounding.
  const zeros = b.unary(Op.clz, b.high(x)), shifted = b.shl(x, zeros);
  const leading = b.or(b.high(shifted), b.binary(Op.umin, b.low(shifted), 1));
  return b.binary(Op.fmul, b.emit(Op.utof, type, leading), powerOfTwo(b, type, b.sub(b.i32(32), zeros)));
}
