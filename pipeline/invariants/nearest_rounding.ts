/** The invariant that a back end needs if its language has no directed rounding. */
import { Round, roundOf } from "../../ir/evaluate/float.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { ops } from "../../ir/ops.ts";
import { defineInvariant } from "../plugin.ts";

const roundingOps = ops.filter((op) => op.rounds);

/** The instructions that round other than to nearest. */
export function findDirected(fn: Fn): Inst[] {
  return fn.find(...roundingOps).filter(({ imm }) => roundOf(imm) !== Round.nearest);
}

/** Every float op rounds to nearest even. */
export const nearestRounding = defineInvariant({
  name: "nearest-rounding",
  summary: "Every float op rounds to nearest even.",
  check: (fn) => findDirected(fn).map((inst) => ({ message: "rounds in a direction", inst })),
});
