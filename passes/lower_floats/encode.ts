/** Rounding a result that was worked out in integers. */
import type { Builder } from "../../ir/builder.ts";
import { bitsOf, layoutOf } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, type Type } from "../../ir/types.ts";
import { shiftRightSticky } from "./wide.ts";

/**
 * The bits of the f32 or f64 nearest to `significand * 2 ** (exponent - top)`. The significand's highest one is bit
 * `top`, it has at least two bits more than the float, and its last is set if it is not exact.
 */
export function encode(b: Builder, type: Type, significand: Inst, top: number, exponent: Inst): Inst {
  const { bias, fractionBits } = layoutOf(type), biased = b.add(exponent, bias), field = b.binary(Op.smax, biased, 1);
  // What stays is the float's bits, fewer for a denormal, and two more to round by.
  const surplus = b.add(b.sub(field, biased), top - fractionBits - 2);
  const kept = shiftRightSticky(b, significand, b.binary(Op.umin, surplus, bitWidth(type) - 1));
  const rounded = b.lshr(b.add(b.add(kept, 1), b.and(b.lshr(kept, 2), 1)), 2);
  // The significand's leading one, and a carry out of it, both add into the exponent field.
  const below = b.resize(b.sub(b.binary(Op.umin, field, 2 * bias + 1), 1), kept.type);
  return b.binary(Op.umin, b.add(b.shl(below, fractionBits), rounded), bitsOf(b, b.constant(type, Infinity)));
}
