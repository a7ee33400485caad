/** Rounding an f64 to an integer. Lavapipe 26 takes 1.5 to 1 in `RoundEven`, and leaves 2 ** 52 - 0.5 as it is in `Trunc`. */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitsOf, signMask } from "./format.ts";

/** From here on every f64 is an integer. */
const firstWithNoFraction = 2 ** 52;

function withSignOf(b: Builder, x: Inst, magnitude: Inst): Inst {
  return b.bitcast(b.or(bitsOf(b, magnitude), b.and(bitsOf(b, x), signMask(b, x.type))), x.type);
}

/** An f64 rounded toward zero. */
export function truncateDouble(b: Builder, x: Inst): Inst {
  return withSignOf(b, x, b.unary(Op.floor, b.unary(Op.fabs, x)));
}

/** An f64 rounded to the nearest integer, ties to even. */
export function roundDouble(b: Builder, x: Inst): Inst {
  const magnitude = b.unary(Op.fabs, x);
  const rounded = b.binary(Op.fsub, b.binary(Op.fadd, magnitude, firstWithNoFraction), firstWithNoFraction);
  return b.select(b.binary(Op.flt, magnitude, firstWithNoFraction), withSignOf(b, x, rounded), x);
}
