/**
 * OpenCL's built-ins, from libclc, give results within the specification's bounds. Each is run at one vector width, the
 * widths taking turns; with `CROSSLANE_OPENCL=all`, at every width and on both executors.
 */
import process from "node:process";
import { afterAll, expect, test, vi } from "vitest";
import { run, type RunOptions } from "../../mod.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { families, sample } from "./built_ins.ts";
import { type Case, codeObjectOf, launchesOf, moduleOf } from "./kernels.ts";

const exhaustive = process.env.CROSSLANE_OPENCL === "all", timeout = exhaustive ? 3_600_000 : 300_000;

async function expectRight(cases: Case[], input: string | Uint8Array, options: RunOptions = {}, denormals = true) {
  const launches = launchesOf(cases, { denormals: denormals && options.on !== "vulkan" });
  const source = { name: "kernels", bytes: typeof input === "string" ? new TextEncoder().encode(input) : input };
  const results = await run(source, launches, { verify: "ends", onWarning() {}, ...options });
  expect(results.flatMap((result) => result.ok ? [] : [result.error.message])).toEqual([]);
  expect(results.length).toBeGreaterThan(0);
}

/** A few of each family, other than those that the first test has. */
const few = (count: number, turn: number) =>
  Object.values(families).flatMap((family) => sample(family, Math.ceil(family.length / count) | 1, turn));

describeWith(["clang-22", "libclc", "lavapipe"], "OpenCL's built-ins", () => {
  afterAll(() => void vi.unstubAllEnvs());

  // One form in so many is run, and of those one in so many on lavapipe too. No stride shares a factor with six widths.
  test.each([["integer", 1, 11], ["math", 1, 23], ["conversion", 7, 5], ["memory", 1, 5], ["atomic", 1, 5]] as const)(
    "%s",
    async (name, stride, vulkanStride) => {
      const cases = exhaustive ? families[name].flat() : sample(families[name], stride), text = moduleOf(cases);
      await expectRight(cases, text);
      vi.stubEnv("VK_DRIVER_FILES", lavapipe);
      await expectRight(cases.filter((_, index) => exhaustive || index % vulkanStride === 0), text, { on: "vulkan" });
    },
    timeout,
  );

  test("from the library's build for Mesa, unoptimised", () => {
    const cases = few(6, 1);
    return expectRight(cases, moduleOf(cases, "mesa", "-O0"), { verify: "each" });
  }, timeout);

  test("from its build for NVPTX, which has no halves and no 64-bit atomics", () => {
    const cases = few(12, 2).filter(({ name, inputs, outputs }) =>
      !name.startsWith("atom_") && ![...inputs, ...outputs].includes("half")
    );
    return expectRight(cases, moduleOf(cases, "nvptx"), { verify: "each" });
  }, timeout);
});

describeWith(["clang-22", "libclc", "llc-22"], "OpenCL's built-ins give the same as IR and as machine code", () => {
  test.each([["gfx803", 0], ["gfx1030", 3], ["gfx1200", 4]])("for %s", async (processor, turn) => {
    const cases = few(exhaustive ? Infinity : 6, turn), text = moduleOf(cases, "amdhsa", `-mcpu=${processor}`);
    // For gfx803, clang flushes denormals.
    for (const input of [text, codeObjectOf(text, processor)]) {
      await expectRight(cases, input, {}, processor !== "gfx803");
    }
  }, timeout);
});
