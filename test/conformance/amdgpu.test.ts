/** The corpora give the recorded results as AMDGPU machine code, read back and interpreted, and all of it assembles. */
import { describe, expect, test } from "vitest";
import { type AmdgpuReflection, compileModule, run, type Source } from "../../mod.ts";
import { expectAssembles, targets } from "../backends/amdgpu/tools.ts";
import { buildsFor } from "../frontends/sass/corpus.ts";
import { describeWith } from "../judges.ts";
import { builds, corpusFile, corpusLaunch, expectAllPassed, llvmBuilds, otherBuilds, sample } from "./corpus.ts";

const targetsOf: Record<string, readonly string[]> = {
  "nvptx64.ll": targets,
  "amdgcn.ll": ["gfx1030", "gfx1100", "gfx1200"],
  "gfx900.hsaco": ["gfx1200"],
  "gfx1030.hsaco": ["gfx900"],
};

const cases = [...llvmBuilds, ...otherBuilds, ...builds].flatMap((build) =>
  (targetsOf[build.path.split("/").at(-1)!] ?? []).map((target) => ({ ...build, target }))
);

const sass = buildsFor("sm_86").filter((build) => !build.folder.startsWith("gfx_"));

function expectModuleAssembles(source: Source, target: string): void {
  const result = compileModule(source, { to: "amdgpu", target });
  if (!result.ok) throw result.error;
  expectAssembles(result.code as string, target, (result.reflection[0] as AmdgpuReflection).waveSize);
}

describe("on amdgpu", () => {
  test.each(sample(cases, 11, 4))("$path on $target", async ({ path, launches, target }) => {
    expectAllPassed(await run(corpusFile(path), launches.map(corpusLaunch), { on: "amdgpu", target }), launches);
  }, 300_000);

  test.each(sample(sass, 7))("SASS: $name on gfx1030", async (build) => {
    const launches = [{ name: build.folder, content: build.text("launch.json") }];
    const results = await run(build.source, launches, { on: "amdgpu", target: "gfx1030" });
    if (build.folder !== "f32_arithmetic") return expectAllPassed(results, [build.folder]);
    // NAK made an FMUL and an FADD of one `fma`, so its code rounds twice where the recorded one did not.
    const [interpreted] = await run(build.source, launches, { on: "interpreter" });
    expect(results[0].buffers).toHaveLength(3);
    expect(results[0].buffers).toEqual(interpreted.buffers);
  }, 300_000);
});

describeWith(["llvm-mc-22"], "as assembly", () => {
  test.each(sample(cases, 11))("$path for $target", ({ path, target }) => {
    expectModuleAssembles(corpusFile(path), target);
  }, 120_000);

  test.each(sample(sass, 7, 3))("SASS: $name for gfx1030", (build) => expectModuleAssembles(build.source, "gfx1030"));
});
