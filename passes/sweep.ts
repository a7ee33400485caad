/** The part of `dce` that leaves the graph alone, for code that has been structured: it removes unused values. */
import { LiveValues } from "../ir/analyses/live_values.ts";
import { effectsPreserved } from "../pipeline/invariants/effects_preserved.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The pass `sweep`. */
export const sweep: Pass<never, never, never> = definePass({
  name: "sweep",
  summary: "Removes unused values, and keeps every block.",
  promises: [effectsPreserved],
  run: LiveValues.sweep,
});
