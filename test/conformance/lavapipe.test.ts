/** The corpus gives the results that hardware gave, on a real Vulkan driver. */
import { afterAll, describe, test, vi } from "vitest";
import { run } from "../../mod.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { builds, corpusFile, corpusLaunch, expectAllPassed, otherBuilds, sample } from "./corpus.ts";

describeWith(["lavapipe"], "the corpus on lavapipe", () => {
  afterAll(() => void vi.unstubAllEnvs());

  describe.each([4, 8, 16])("with subgroups of %i", (subgroupSize) => {
    // What depends on the wave runs at every width, and the rest takes turns.
    const turn = Math.log2(subgroupSize) - 2, inTurn = sample(builds, 3, turn);
    const chosen = builds.filter((build) => /^(wave|shared)\//.test(build.path) || inTurn.includes(build));

    test.each([...chosen, ...sample(otherBuilds, 11, turn)])("$path", async ({ path, launches: all }) => {
      vi.stubEnv("VK_DRIVER_FILES", lavapipe);
      vi.stubEnv("LP_NATIVE_VECTOR_WIDTH", String(subgroupSize * 32));
      // Lavapipe flushes denormals.
      const launches = all.filter((launch) => !launch.endsWith("_denormals.json"));
      expectAllPassed(
        await run(corpusFile(path), launches.map(corpusLaunch), { on: "vulkan", subgroupSize }),
        launches,
      );
    }, 300_000);
  });

  const files = ["gfx700.hsaco", "gfx1030.hsaco", "gfx1200.hsaco", "amdgcn.ll", "nvptx64.ll"];
  test.each([
    ...files.map((file) =>
      [`float/${file}`, ["float/f32_denormals.json", "float/f16_convert_denormals.json"]] as const
    ),
    ...files.map((file) => [`double/${file}`, ["double/f64_div_sqrt_denormals.json"]] as const),
  ])("with exact denormals: %s", async (path, launches) => {
    vi.stubEnv("VK_DRIVER_FILES", lavapipe);
    vi.stubEnv("LP_NATIVE_VECTOR_WIDTH", "256");
    expectAllPassed(
      await run(corpusFile(path), launches.map(corpusLaunch), { on: "vulkan", denormals: "exact" }),
      launches,
    );
  }, 300_000);
});
