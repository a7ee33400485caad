/**
 * Makes a lane that is taken out of its wave return instead.
 *
 *     demote if %c    →    branch %c, ^gone, ^rest
 *                          ^gone: return
 */
import { Builder } from "../ir/builder.ts";
import type { Inst } from "../ir/instruction.ts";
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { noCalls } from "../pipeline/invariants/no_calls.ts";
import { noDemote } from "../pipeline/invariants/no_demote.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { structured } from "../pipeline/invariants/structured.ts";
import { uniformFlow } from "../pipeline/invariants/uniform_flow.ts";
import { waveFlow } from "../pipeline/invariants/wave_flow.ts";
import { definePass } from "../pipeline/plugin.ts";

/** The pass `lower-demote`. */
export const lowerDemote = definePass({
  name: "lower-demote",
  summary: "Turns each `demote` into a branch to a return.",
  requires: [noCalls, scalar],
  establishes: [noDemote],
  breaks: [structured, uniformFlow, waveFlow],
  run(fn) {
    if (fn.find(Op.demote).length === 0) return;
    const b = new Builder(fn), found: Inst[] = [];
    fn.forEach((inst) => inst.op === Op.demote && found.push(inst));
    const gone = fn.addBlock();
    b.atEnd(gone).return(fn.result === Type.void ? undefined : fn.undef(fn.result));
    for (const demote of found.reverse()) {
      const block = demote.block!, rest = fn.splitBefore(demote.next!);
      fn.remove(demote);
      b.atEnd(block).origin = demote.origin;
      b.branch(demote.a, gone, rest);
    }
  },
});
