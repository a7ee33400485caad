/** The invariant that keeps long float emulations out of the kernels' own text. */
import { Round, roundOf } from "../../ir/evaluate/float.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op, ops } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Host } from "../host.ts";
import { defineInvariant } from "../plugin.ts";
import { lacksDoublesFor } from "./host_floats.ts";

/** How the name of each function that `outline-floats` makes begins. */
export const outlinedPrefix = "soft_";

/** The ops that do more to a float than change its sign bit. */
export const floatOps: readonly OpInfo[] = ops.filter((op) =>
  op.attribute === "flush" || op === Op.unordered || op === Op.ftos || op === Op.ftou
);

/** Whether an instruction with one of {@link floatOps} becomes tens of others on a host. */
export function hasLongEmulation(inst: Inst, host: Host): boolean {
  const { op, type, a, imm } = inst;
  return op === Op.fdiv || op === Op.fsqrt || type === Type.f16 || a.type === Type.f16 ||
    lacksDoublesFor(inst, host) || (op.rounds && roundOf(imm) !== Round.nearest);
}

/** No kernel has a float op whose emulation is long. */
export const outlinedFloats = defineInvariant({
  name: "outlined-floats",
  summary: "Every float op whose emulation is long is in a function of its own, not in a kernel.",
  check(fn, { host }) {
    if (fn.kernel === null) return [];
    return fn.find(...floatOps).filter((inst) => hasLongEmulation(inst, host))
      .map((inst) => ({ message: "has a long emulation", inst }));
  },
});
