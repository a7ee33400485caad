/** The corpus gives the hardware's results on the interpreter once it has been fitted to other widths. */
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fullPipeline } from "../../../driver/default_passes.ts";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { parseLaunch } from "../../../executors/launch.ts";
import { compareBuffers } from "../../../executors/launch_comparison.ts";
import { fitWave } from "../../../passes/fit_wave/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { lift } from "../../frontends/gcn/assemble.ts";

const corpus = new URL("../../corpus/", import.meta.url);
const passes = fullPipeline.slice(0, fullPipeline.indexOf(fitWave) + 1);

/** LLVM's fix-irreducible pass turned this kernel into machine code that never ends, at any width. */
const miscompiled = "ctl_irreducible.json";

const families = readdirSync(corpus, { withFileTypes: true }).filter((entry) => entry.isDirectory());

describe.each(families.map(({ name }) => name))("%s", (family) => {
  const folder = new URL(`${family}/`, corpus), read = (name: string) => readFileSync(new URL(name, folder));
  const fits = family === "wave" || family === "shared"
    ? { "gfx1030.hsaco": [4, 16, 64, 128], "gfx1030-w64.hsaco": [4, 32, 128] }
    : { "gfx1030.hsaco": [128], "gfx1030-w64.hsaco": [16] };

  test.each(readdirSync(folder).filter((name) => name.endsWith(".json") && name !== miscompiled))("%s", (name) => {
    const launch = parseLaunch(String(read(name)));
    for (const [build, widths] of Object.entries(fits)) {
      for (const subgroupSize of widths) {
        const module = lift(read(build), passes, { ...defaultHost, subgroupSize }, launch.kernel);
        expect(compareBuffers(launch, interpret(module, launch)), `${build} on ${subgroupSize}`).toEqual([]);
      }
    }
  });
});
