/** Every kernel of the corpus becomes SPIR-V that `spirv-val` accepts, for every subgroup size. */
import { expect, test } from "vitest";
import { compileModule } from "../../mod.ts";
import { describeWith } from "../judges.ts";
import { expectValid } from "../vulkan.ts";
import { builds, corpusFile } from "./corpus.ts";

describeWith(["spirv-val"], "the corpus as SPIR-V", () => {
  test.each(builds)("$path", ({ path }) => {
    for (const subgroupSize of [4, 8, 16, 32, 64, 128]) {
      const result = compileModule(corpusFile(path), { to: "spirv", subgroupSize });
      if (!result.ok) throw result.error;
      expect(result.reflection).toHaveLength(result.kernels.length);
      expectValid(result.code as Uint8Array);
    }
  });
});
