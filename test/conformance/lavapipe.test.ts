/** The corpus gives the results that hardware gave, on a real Vulkan driver. */
import { afterAll, describe, test, vi } from "vitest";
import { run } from "../../mod.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { builds, corpusFile, corpusLaunch, expectAllPassed } from "./corpus.ts";

describeWith(["lavapipe"], "the corpus on lavapipe", () => {
  afterAll(() => void vi.unstubAllEnvs());

  describe.each([4, 8, 16])("with subgroups of %i", (subgroupSize) => {
    test.each(builds)("$path", async ({ path, launches: all }) => {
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
});
