/** The corpus's LLVM IR gives the results that hardware gave, on the interpreter and on a real Vulkan driver. */
import { afterAll, describe, expect, test, vi } from "vitest";
import { compileModule, run } from "../../mod.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { expectValid } from "../vulkan.ts";
import { corpusFile, corpusLaunch, expectAllPassed, llvmBuilds } from "./corpus.ts";

/** Each family meets each of three sizes with one of its three files. */
const withSizes = (...sizes: number[]) =>
  llvmBuilds.map((build, i) => ({ ...build, subgroupSize: sizes[(i + Math.floor(i / 3)) % 3] }));

test("there are 89 launches for each of the three kinds of file", () => {
  expect(llvmBuilds.flatMap(({ launches }) => launches)).toHaveLength(3 * 89);
});

describe("on the interpreter", () => {
  test.each(llvmBuilds)("$path", async ({ path, launches }) => {
    expectAllPassed(await run(corpusFile(path), launches.map(corpusLaunch), { on: "interpreter" }), launches);
  }, 120_000);
});

describeWith(["spirv-val"], "as SPIR-V", () => {
  test.each(withSizes(32, 64, 16))("$path for subgroups of $subgroupSize", ({ path, subgroupSize }) => {
    const result = compileModule(corpusFile(path), { to: "spirv", subgroupSize, verify: "ends" });
    if (!result.ok) throw result.error;
    expect(result.reflection).toHaveLength(result.kernels.length);
    expectValid(result.code as Uint8Array);
  }, 120_000);
});

describeWith(["lavapipe"], "on lavapipe", () => {
  afterAll(() => void vi.unstubAllEnvs());

  test.each(withSizes(8, 16, 8))(
    "$path with subgroups of $subgroupSize",
    async ({ path, launches: all, subgroupSize }) => {
      vi.stubEnv("VK_DRIVER_FILES", lavapipe);
      vi.stubEnv("LP_NATIVE_VECTOR_WIDTH", String(subgroupSize * 32));
      // Lavapipe flushes denormals.
      const launches = all.filter((launch) => !launch.endsWith("_denormals.json"));
      const options = { on: "vulkan", subgroupSize, verify: "ends" } as const;
      expectAllPassed(await run(corpusFile(path), launches.map(corpusLaunch), options), launches);
    },
    300_000,
  );
});
