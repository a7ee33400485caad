import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { compile, type LaunchSource } from "../../mod.ts";
import { describeWith } from "../judges.ts";
import { codeObjectOf, failures, launchesOf } from "./twin.ts";

describeWith(["clang-22"], "the kernels of kernels.cpp give what the CPU gives", () => {
  const source = readFileSync(new URL("kernels.cpp", import.meta.url), "utf8");
  let launches: LaunchSource[];
  beforeAll(() => void (launches = launchesOf(source)), 60_000);

  test.each([
    { flags: ["-O2"], subgroupSize: 64 },
    { flags: ["-O2", "-mwavefrontsize64"], subgroupSize: 32 },
  ])("built with $flags, and fitted to $subgroupSize lanes", async ({ flags, subgroupSize }) => {
    expect(launches).toHaveLength(source.match(/^KERNEL/gm)!.length);
    expect(await failures(codeObjectOf(source, flags), launches, { verify: "ends", subgroupSize })).toEqual([]);
  }, 120_000);

  test("a function that is only called directly is no target of a pointer", async () => {
    const source = `#include "twin.h"
      CALLED u32 twice(u32 x) { return 2 * x; }
      CALLED u32 squared(u32 x) { return x * x; }
      CALLED u32 apply(u32 (*volatile f)(u32), u32 x) { return f(x) + 1; }
      DEVICE u32 unrelated(u32 x) { return x + 1; }
      DEVICE u32 (*table[])(u32) = {unrelated};
      KERNEL(pointers, 33) { OUT(0) = apply(LOCAL & 1 ? twice : squared, GLOBAL); }`;
    const bytes = codeObjectOf(source, ["-O2"]), warnings: string[] = [];
    await compile({ name: "pointers", bytes }, { to: "ir", onWarning: ({ title }) => warnings.push(title) });
    expect(warnings.join().match(/one of \d+/g)).toEqual(["one of 2"]);
    expect(await failures(bytes, launchesOf(source), {})).toEqual([]);
  }, 60_000);

  test("a kernel with no scratch memory may set flat scratch to anything", async () => {
    const flags = ["-O3", "-Xclang", "-target-feature", "-Xclang", "+enable-flat-scratch"];
    const source = `#include "twin.h"
      KERNEL(flat, 33) { SHARED u32 own[33]; *(u > 3 ? &OUT(0) : &own[LOCAL]) = GLOBAL; }`;
    expect(await failures(codeObjectOf(source, flags), launchesOf(source), {})).toEqual([]);
  }, 60_000);
});
