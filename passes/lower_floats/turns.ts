/**
 * Sines and cosines of f32 turns. A host's sine is only good near zero, and whole turns can be taken off exactly, as
 * radians cannot.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";

/** Below this many turns the sine rounds to the angle, and a host's absolute error would swamp it. */
const tiny = 2 ** -14;

/** The same angle within half a turn of zero; a NaN for an infinity. */
function reduce(b: Builder, turns: Inst): Inst {
  return b.binary(Op.fsub, turns, b.unary(Op.rint, turns));
}

function below(b: Builder, x: Inst, limit: number): Inst {
  return b.binary(Op.flt, b.unary(Op.fabs, x), limit);
}

function sineOfQuarter(b: Builder, turns: Inst): Inst {
  return b.select(below(b, turns, tiny), b.binary(Op.fmul, turns, 2 * Math.PI), b.unary(Op.sin, turns));
}

/** The sine of any number of turns. */
export function sine(b: Builder, turns: Inst): Inst {
  // Reducing would lose the sign of a zero.
  const angle = b.select(below(b, turns, 0.5), turns, reduce(b, turns));
  const half = b.select(b.binary(Op.flt, angle, 0), b.constant(turns.type, -0.5), 0.5);
  return sineOfQuarter(b, b.select(below(b, angle, 0.25), angle, b.binary(Op.fsub, half, angle)));
}

/** The cosine of any number of turns. */
export function cosine(b: Builder, turns: Inst): Inst {
  return sineOfQuarter(b, b.binary(Op.fsub, b.constant(turns.type, 0.25), b.unary(Op.fabs, reduce(b, turns))));
}
