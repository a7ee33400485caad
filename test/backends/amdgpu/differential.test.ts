/** Code that no one wrote for this back end gives in machine code what the CPU gives. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sample } from "../../conformance/corpus.ts";
import { twinsOf } from "../../differential/llvm_twin.ts";
import { randomKernels } from "../../differential/random_c.ts";
import { randomFunction } from "../../differential/random_llvm.ts";
import { codeObjectOf, failures, launchesOf, llvmOf } from "../../differential/twin.ts";
import { describeWith } from "../../judges.ts";
import { targets } from "./tools.ts";

const turns = targets.map((target, turn) => ({ target, turn }));
const written = (file: string) => readFileSync(new URL(`../../differential/${file}`, import.meta.url), "utf8");

describeWith(["lli-22"], "random LLVM functions", () => {
  test.each(sample(turns, 4, 1))("on $target", async ({ target, turn }) => {
    const { text, launches } = twinsOf(Array.from({ length: 8 }, (_, i) => randomFunction(8 * turn + i, true)));
    expect(await failures(new TextEncoder().encode(text), launches, { on: "amdgpu", target })).toEqual([]);
  }, 300_000);
});

describeWith(["clang-22"], "C and C++", () => {
  const cases = turns.flatMap(({ target, turn }) => [
    { target, title: "random kernels as LLVM IR", source: () => randomKernels(4 * turn, 4), lifted: false },
    { target, title: "random kernels as machine code", source: () => randomKernels(20 + 4 * turn, 4), lifted: true },
    {
      target,
      title: "written kernels",
      source: () => written(turn < 2 ? "kernels.cpp" : "source_level.cpp"),
      lifted: turn === 0,
    },
  ]);

  test.each(sample(cases, cases.length, 9))("$title on $target", async ({ target, source, lifted }) => {
    const text = source(), bytes = lifted ? codeObjectOf(text, ["-O2"]) : llvmOf(text, "amdgcn", ["-O2"]);
    expect(await failures(bytes, launchesOf(text), { on: "amdgpu", target })).toEqual([]);
  }, 600_000);
});
