import { expect, test } from "vitest";
import { describeWith } from "../judges.ts";
import { randomKernels } from "./random_c.ts";
import { codeObjectOf, failures, launchesOf } from "./twin.ts";

// LLVM 22 miscompiles about one kernel in a hundred at -O1: on one path through a switch, it never writes the registers
// that hold `table`. `-mllvm -disable-promote-alloca-to-vector` tells such a failure from one of ours.
describeWith(["clang-22"], "random C kernels give what the CPU gives", () => {
  test.each([
    { first: 0, flags: ["-O2"], subgroupSize: 64 },
    { first: 20, flags: ["-O2", "-mwavefrontsize64"], subgroupSize: 16 },
  ])("built with $flags, and fitted to $subgroupSize lanes", async ({ first, flags, subgroupSize }) => {
    const source = randomKernels(first, 10), launches = launchesOf(source), bytes = codeObjectOf(source, flags);
    expect(launches).toHaveLength(10);
    expect(await failures(bytes, launches, { verify: "ends" })).toEqual([]);
    expect(await failures(bytes, launches, { verify: "ends", subgroupSize })).toEqual([]);
  }, 120_000);
});
