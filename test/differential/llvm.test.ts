import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import type { LaunchSource } from "../../mod.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { twinsOf } from "./llvm_twin.ts";
import { randomFunction } from "./random_llvm.ts";
import { failures, launchesOf, llvmOf } from "./twin.ts";

function randomTwins(first: number, count: number, withFloats: boolean) {
  const { text, launches } = twinsOf(Array.from({ length: count }, (_, i) => randomFunction(first + i, withFloats)));
  return { bytes: new TextEncoder().encode(text), launches };
}

describeWith(["lli-22"], "random LLVM functions give what lli gives", () => {
  test("on the interpreter", async () => {
    const { bytes, launches } = randomTwins(0, 40, true);
    expect(await failures(bytes, launches, { verify: "ends" })).toEqual([]);
  }, 120_000);
});

describeWith(["lli-22", "lavapipe"], "random LLVM functions on integers give what lli gives", () => {
  afterAll(() => void vi.unstubAllEnvs());

  test("on lavapipe", async () => {
    vi.stubEnv("VK_DRIVER_FILES", lavapipe);
    const { bytes, launches } = randomTwins(100, 3, false);
    expect(await failures(bytes, launches, { on: "vulkan", verify: "ends" })).toEqual([]);
  }, 120_000);
});

describeWith(["clang-22"], "C++ as LLVM IR gives what the CPU gives", () => {
  describe.each([
    { file: "kernels.cpp", builds: [["amdgcn", "-O2"], ["nvptx64", "-O0"]] as const },
    { file: "source_level.cpp", builds: [["amdgcn", "-O0"], ["nvptx64", "-O2"]] as const },
  ])("$file", ({ file, builds }) => {
    const source = readFileSync(new URL(file, import.meta.url), "utf8");
    let launches: LaunchSource[];
    beforeAll(() => void (launches = launchesOf(source)), 60_000);

    test.each(builds)("for %s at %s", async (target, level) => {
      expect(launches).toHaveLength(source.match(/^KERNEL/gm)!.length);
      expect(await failures(llvmOf(source, target, [level]), launches, { verify: "ends" })).toEqual([]);
    }, 120_000);
  });
});
