/** The invariant that no branch parts a wave. */
import { uniformity } from "../../ir/analyses/uniformity.ts";
import type { Fn } from "../../ir/function.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** A problem for each branch that is not provably uniform. */
export function divergentBranches(fn: Fn): Problem[] {
  const branching = fn.blocks.filter((block) => block.successors.length > 1);
  if (branching.length === 0) return [];
  const facts = uniformity(fn);
  return branching.filter((block) => facts.isDivergent(block))
    .map((block) => ({ message: "the lanes of a wave may part at this branch", inst: block.last! }));
}

/** What a machine with an execution mask needs. */
export const uniformFlow: Invariant<"uniform-flow"> = defineInvariant({
  name: "uniform-flow",
  summary: "All the lanes of a wave take every branch the same way.",
  check: divergentBranches,
});
