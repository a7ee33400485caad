/**
 * Turns divergent branches into masks, so that all the lanes of a wave follow one path.
 *
 * ```
 *   branch %c, ^then, ^join                    jump ^then
 * ^then:                                     ^then:
 *   %x = load global %p               =>       %x = load global %p if %c
 *   jump ^join                                 jump ^join
 * ^join:                                     ^join:
 *   %y = phi [%x, ^then], [7, ^entry]          %y = select %c, %x, 7
 * ```
 *
 * A side that is not short is skipped by a vote, and a loop goes on while any lane is left in it. The work is done by
 * `maskFlow`, with which `fit-wave` also masks the lanes that it adds.
 */
import { outgrowsSubgroup } from "../../ir/analyses/wave_dependence.ts";
import type { Fn } from "../../ir/function.ts";
import { maskFlow } from "../../ir/masking/flow.ts";
import type { Module } from "../../ir/module.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { plainMemory } from "../../pipeline/invariants/plain_memory.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { divergentBranches, uniformFlow } from "../../pipeline/invariants/uniform_flow.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { waveFlow } from "../../pipeline/invariants/wave_flow.ts";
import { definePass } from "../../pipeline/plugin.ts";

/** Linearizes every function, as a machine with an execution mask needs. */
export const linearize = definePass({
  name: "linearize",
  summary: "Turns divergent branches into masks.",
  requires: [dominance, structured, noCalls, scalar],
  establishes: [uniformFlow, waveFlow],
  breaks: [uniqueBallots, plainMemory],
  run: (fn, { module }) => removeDivergence(fn, module),
});

/** Linearizes only the kernels that `fit-wave` will give several threads for each lane. */
export const linearizeWide = definePass({
  name: "linearize-wide",
  summary: "Turns divergent branches into masks in kernels that depend on a wave wider than the host's.",
  requires: [dominance, structured, noCalls, scalar],
  establishes: [waveFlow],
  breaks: [uniqueBallots, plainMemory],
  run: (fn, { module, host }) =>
    fn.kernel?.stage === undefined && outgrowsSubgroup(fn, host.subgroupSize) && removeDivergence(fn, module),
});

function removeDivergence(fn: Fn, module: Module): boolean {
  if (divergentBranches(fn).length === 0) return false;
  // A function that is no entry point runs in the waves of the module's kernels.
  const entry = fn.kernel ?? module.functions.find((other) => other.kernel !== null)?.kernel;
  maskFlow(fn, entry?.waveSize ?? 32);
  return true;
}
