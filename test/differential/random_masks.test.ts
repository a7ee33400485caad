import { expect, test } from "vitest";
import { fullPipeline, optimizingPipeline } from "../../mod.ts";
import { runLanes } from "../frontends/gcn/assemble.ts";
import { describeWith } from "../judges.ts";
import { randomMaskProgram } from "./random_masks.ts";

describeWith(["llvm-mc-22"], "random abuse of lane masks gives what a model of the wave gives", () => {
  test.each([
    { stage: "lifted", first: 0, count: 15, passes: [] },
    { stage: "optimised", first: 100, count: 90, passes: optimizingPipeline },
    { stage: "fitted", first: 200, count: 25, passes: fullPipeline },
  ])("$stage", ({ first, count, passes }) => {
    let ran = 0;
    for (let seed = first; seed < first + count; seed++) {
      const program = randomMaskProgram(seed), subgroupSize = 8 << seed % 5;
      if (program === null) continue;
      const { body, options, expected } = program;
      expect(runLanes(body, { ...options, passes, subgroupSize }), `seed ${seed}`).toEqual(expected);
      ran++;
    }
    expect(ran).toBeGreaterThan(0.8 * count);
  }, 120_000);
});
