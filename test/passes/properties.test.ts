/** On random graphs, irreducible ones too, every pass keeps the interpreted result and what it declares. */
import { describe, expect, test } from "vitest";
import { fullPipeline, optimizingPipeline } from "../../driver/default_passes.ts";
import { defaultHost } from "../../pipeline/host.ts";
import { assertKeepsContract, assertKeepsResult, type ProgramOptions } from "../../testing/mod.ts";

const shapes: Record<string, ProgramOptions> = {
  "irreducible, with dead code": { deadCode: true, endlessLoop: true },
  "with cross-lane ops": { crossLane: true, repeatedBallots: true, statements: 2, blocks: 24 },
  "nearly empty": { statements: 1, memory: false, crossLane: true, blocks: 30, padding: 32, groups: 1 },
};

const range = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index);

describe.each(Object.entries(shapes))("%s", (_, programs) => {
  test.each([...new Set(optimizingPipeline)])("$name", (pass) => {
    assertKeepsResult(pass, { seeds: 25, programs });
  });

  test("the optimising pipeline", () => {
    expect(assertKeepsResult(optimizingPipeline, { seeds: range(100, 60), programs })).toBeGreaterThan(50);
  });

  test.each([8, 32, 128])("the full pipeline for %i lanes", (subgroupSize) => {
    const host = { ...defaultHost, subgroupSize };
    expect(assertKeepsResult(fullPipeline, { seeds: range(200, 15), programs, host })).toBe(15);
  });
});

test.each([...new Set(fullPipeline)])("$name keeps its contract wherever it can run", (pass) => {
  assertKeepsContract(pass, { seeds: [0, 1, 3, 6, 9], host: { ...defaultHost, subgroupSize: 16 } });
});
