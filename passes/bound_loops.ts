/**
 * Gives each loop that may never end a second way out, after 2^64 iterations. No launch lasts that long, but a compiler
 * can no longer conclude that the first is taken.
 *
 * ```
 * ^loop: ...                        ^loop: %trips = phi [0, ^before], [%next, ^loop]; ...
 *        branch %c, ^loop, ^out  →         %next = add %trips, 1
 *                                          branch (and %c, (ne %next, 0)), ^loop, ^out
 * ```
 */
import { structure } from "../ir/analyses/structure.ts";
import { Builder } from "../ir/builder.ts";
import { Type } from "../ir/types.ts";
import { findEndless, finiteLoops } from "../pipeline/invariants/finite_loops.ts";
import { structured } from "../pipeline/invariants/structured.ts";
import { definePass } from "../pipeline/plugin.ts";

/** The pass `bound-loops`. */
export const boundLoops = definePass({
  name: "bound-loops",
  summary: "Counts the iterations of each loop that may never end, for a language in which that is undefined.",
  requires: [structured],
  establishes: [finiteLoops],
  run(fn) {
    const b = new Builder(fn), { latch } = structure(fn), zero = fn.constant(Type.i64, 0);
    // The invariant knows a counter by this very form.
    b.simplifying = false;
    for (const { header } of findEndless(fn)) {
      const last = latch[header.id]!, branch = last.last!;
      const trips = b.before(branch).phi(header, Type.i64, [zero, zero]), next = b.add(trips, 1);
      trips.setOperand(header.predecessors.indexOf(last), next);
      const repeatsIfTrue = last.successors[0] === header;
      branch.setOperand(0, repeatsIfTrue ? b.and(branch.a, b.ne(next, 0)) : b.or(branch.a, b.eq(next, 0)));
    }
  },
});
