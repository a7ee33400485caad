/** The invariant that a back end needs if its language has no directed rounding. */
import { Round, roundOf } from "../../ir/evaluate/float.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op, ops } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Host } from "../host.ts";
import { defineInvariant } from "../plugin.ts";

const roundingOps = ops.filter((op) => op.rounds);

const isOneStep = ({ op, a }: Inst): boolean => op !== Op.fdiv && op !== Op.fsqrt && a.type !== Type.i64;

/** The instructions that round other than to nearest, and that the host cannot. */
export function findDirected(fn: Fn, host: Host): Inst[] {
  return fn.find(...roundingOps).filter((inst) =>
    roundOf(inst.imm) !== Round.nearest && !(host.directedRounding && isOneStep(inst))
  );
}

/** Every float op rounds to nearest even. */
export const nearestRounding = defineInvariant({
  name: "nearest-rounding",
  summary: "Every float op rounds to nearest even, or in a direction that the host has.",
  check: (fn, { host }) => findDirected(fn, host).map((inst) => ({ message: "rounds in a direction", inst })),
});
