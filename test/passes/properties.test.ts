/** On random graphs, irreducible ones too, every pass keeps the interpreted result and what it declares. */
import { describe, test } from "vitest";
import { fullPipeline, optimizingPipeline } from "../../driver/default_passes.ts";
import { defaultHost } from "../../pipeline/host.ts";
import { expectSameResult, type ProgramOptions } from "../programs.ts";

const shapes: Record<string, ProgramOptions> = {
  "irreducible, with dead code": { deadCode: true, endlessLoop: true },
  "with cross-lane ops": { crossLane: true, repeatedBallots: true, statements: 2, blocks: 24 },
  "nearly empty": { statements: 1, memory: false, crossLane: true, blocks: 30, padding: 32, groups: 1 },
};

describe.each(Object.entries(shapes))("%s", (_, options) => {
  test.each([...new Set(optimizingPipeline)])("$name", (pass) => {
    for (let seed = 0; seed < 25; seed++) expectSameResult(seed, [pass], options);
  });

  test("the optimising pipeline", () => {
    for (let seed = 100; seed < 160; seed++) expectSameResult(seed, optimizingPipeline, options);
  });

  test.each([8, 32, 128])("the full pipeline for %i lanes", (subgroupSize) => {
    const host = { ...defaultHost, subgroupSize };
    for (let seed = 200; seed < 215; seed++) expectSameResult(seed, fullPipeline, { ...options, host });
  });
});
