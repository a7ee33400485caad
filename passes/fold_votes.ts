/**
 * Removes cross-lane ops on values that all lanes agree on. Machine code tests even a uniform condition as a mask.
 *
 *     %c = eq %count, 0               %c = eq %count, 0
 *     %v = any %c                →    branch %c, ^done, ^more
 *     branch %v, ^done, ^more
 */
import { type Uniformity, uniformity } from "../ir/analyses/uniformity.ts";
import type { Fn } from "../ir/function.ts";
import type { Inst } from "../ir/instruction.ts";
import { Op } from "../ir/ops.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalarValues } from "../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The pass `fold-votes`. */
export const foldVotes: Pass<"dominance" | "scalar-values", never, "unique-ballots"> = definePass({
  name: "fold-votes",
  summary: "Removes votes and lane reads on uniform values.",
  requires: [dominance, scalarValues],
  breaks: [uniqueBallots],
  run(fn) {
    const candidates = fn.find(Op.any, Op.first, Op.shuffle);
    if (candidates.length === 0) return;
    const facts = uniformity(fn), results = candidates.map((inst) => agreed(fn, facts, inst));
    results.forEach((value, i) => value !== null && fn.replace(candidates[i], value));
  },
});

function agreed(fn: Fn, facts: Uniformity, inst: Inst): Inst | null {
  const block = inst.block!, { kernel } = fn;
  const allLanes = (): boolean =>
    kernel?.padding === kernel?.waveSize && kernel?.threadsPerLane === 1 && facts.wholeWave(block);
  let value = inst.a;
  if (inst.op === Op.any) {
    // A wave has at least one lane that is not padding.
    if (value.op === Op.threadLive && allLanes()) return fn.true;
    if (value.op === Op.and && value.a.op === Op.threadLive && allLanes()) value = value.b;
  }
  return facts.isUniformAt(value, block) && (inst.op !== Op.shuffle || allLanes()) ? value : null;
}
