/** Code from NAK gives the results that its source is known to give. */
import { afterAll, describe, expect, test, vi } from "vitest";
import process from "node:process";
import { compile, run, type RunOptions } from "../../../mod.ts";
import { describeWith, lavapipe } from "../../judges.ts";
import { expectValid } from "../../vulkan.ts";
import { type Build, buildsFor } from "./corpus.ts";

const builds = buildsFor("sm_53", "sm_70", "sm_75", "sm_86").filter((build) => build.has("launch.json"));
const thorough = process.env.CROSSLANE_THOROUGH === "1";

/** The launch. NAK split the `fma` of one result into FMUL and FADD, so the code rounds twice: see the corpus's README. */
function launchOf(build: Build) {
  const content = JSON.parse(build.text("launch.json"));
  if (build.folder === "f32_arithmetic") {
    const [{ value: scale }, { data }, results] = content.args, { fround } = Math;
    results.expect[14 * 11 + 4] = fround(0.25 - fround(fround(data[3 * 11]) * fround(scale)));
  }
  return { name: build.name, content };
}

async function expectPassed(build: Build, options: RunOptions): Promise<void> {
  const [result] = await run(build.source, [launchOf(build)], options);
  expect(result.ok || result.error.message).toBe(true);
}

describe("on the interpreter", () => {
  test.each(builds)("$name", (build) => expectPassed(build, { on: "interpreter" }));
  test.each(builds.filter((_, n) => thorough || n % 4 === 0))(
    "$name, as lifted",
    (build) => expectPassed(build, { on: "interpreter", passes: [] }),
  );
});

describeWith(["spirv-val"], "as SPIR-V", () => {
  test.each(builds.filter((_, n) => thorough || n % 7 === 0))("$name is valid", ({ source }) => {
    const [result] = compile(source, { to: "spirv" });
    if (!result.ok) throw result.error;
    expectValid(result.code as Uint8Array);
  });
});

describeWith(["lavapipe"], "on lavapipe", () => {
  afterAll(() => void vi.unstubAllEnvs());

  describe.each([4, 8, 16])("with subgroups of %i", (subgroupSize) => {
    // Each launch starts a driver, so the usual run takes a sample that differs from size to size.
    const sample = builds.filter(({ name }, n) =>
      thorough || (n + subgroupSize) % 17 === 0 || name === "wave_shuffle/sm_86"
    );
    test.each(sample)("$name", (build) => {
      vi.stubEnv("VK_DRIVER_FILES", lavapipe).stubEnv("LP_NATIVE_VECTOR_WIDTH", String(subgroupSize * 32));
      return expectPassed(build, { on: "vulkan", subgroupSize });
    });
  });
});
