/** The corpus gives the results that hardware gave, on the interpreter. */
import { describe, expect, test } from "vitest";
import { interpret } from "../../executors/interpreter/mod.ts";
import { parseLaunch } from "../../executors/launch.ts";
import { run } from "../../mod.ts";
import { lift } from "../frontends/gcn/assemble.ts";
import { builds, corpusFile, corpusLaunch, expectAllPassed, miscompiled } from "./corpus.ts";

test("there are 89 launches for each wave size", () => {
  expect(builds.flatMap(({ launches }) => launches)).toHaveLength(2 * 89);
});

describe.each(builds)("$path", ({ path, launches }) => {
  const passes = async (options: object) =>
    expectAllPassed(
      await run(corpusFile(path), launches.map(corpusLaunch), { on: "interpreter", ...options }),
      launches,
    );
  const widths = /^(wave|shared)\//.test(path) ? [4, 16, 32, 64, 128] : path.endsWith("w64.hsaco") ? [16] : [128];

  test("as lifted", () => passes({ passes: [] }));
  test("optimised", () => passes({}));
  test.each(widths)("fitted to subgroups of %i", (subgroupSize) => passes({ subgroupSize }));
});

test("the kernel that clang miscompiled is reported as an endless loop", () => {
  const launch = parseLaunch(corpusLaunch(miscompiled).content as string);
  const module = lift(corpusFile("control/gfx1030.hsaco").bytes, [], undefined, launch.kernel);
  expect(() => interpret(module, launch, { maxSteps: 5e6 })).toThrow(/endless loop/);
});
