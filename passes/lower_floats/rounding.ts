/** Rounding an f64 to an integer. Lavapipe 26 takes 1.5 to 1 in `RoundEven`, and leaves 2 ** 52 - 0.5 as it is in `Trunc`. */
import type { Builder } from "../../ir/builder.ts";
import { copySign } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";

/** From here on every f64 is an integer. */
const firstWithNoFraction = 2 ** 52;

/** An f64 rounded toward zero. */
export function truncateDouble(b: Builder, x: Inst): Inst {
  return copySign(b, b.unary(Op.floor, b.unary(Op.fabs, x)), x);
}

/** An f64 rounded to the nearest integer, ties to even. */
export function roundDouble(b: Builder, x: Inst): Inst {
  const magnitude = b.unary(Op.fabs, x);
  const rounded = b.binary(Op.fsub, b.binary(Op.fadd, magnitude, firstWithNoFraction), firstWithNoFraction);
  return b.select(b.binary(Op.flt, magnitude, firstWithNoFraction), copySign(b, rounded, x), x);
}
