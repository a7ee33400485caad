import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import type { LaunchSource } from "../../mod.ts";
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
});
