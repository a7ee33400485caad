/** A judge that owes nothing to our reading of the manuals: clang's code for the GPU against its code for the CPU. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeWith, filterThrough, judge } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { lift } from "../assemble.ts";
import { runOnWords } from "./batch.ts";
import { floatSample } from "./floats.ts";

const rowWords = 64, groups = 32;
const source = fileURLToPath(new URL("idioms.c", import.meta.url));

function clang(...flags) {
  return execFileSync(judge("clang-22"), [
    "-O2",
    "-ffp-contract=off",
    "-fno-math-errno",
    `-DROW=${rowWords}`,
    source,
    ...flags,
  ]);
}

describeWith(["clang-22"], "compiled C gives the same on gfx1030 as on this machine", () => {
  const random = new Random(31), input = new Uint32Array(groups * 64 * rowWords);
  const samples = [
    () => random.word(),
    () => Number(floatSample(random, 32)),
    () => Number(floatSample(random, 16) << 16n | floatSample(random, 16)),
    () => Number(floatSample(random, 64) >> 32n),
  ];
  for (let row = 0; row < input.length; row += rowWords) input.set([0, 1, 2].map(random.pick(samples)), row);
  let folder, want;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "crosslane-"));
    clang("-o", join(folder, "idioms"), "-lm");
    want = new Uint32Array(new Uint8Array(filterThrough(join(folder, "idioms"), [], input)).buffer);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(["-mno-wavefrontsize64", "-mwavefrontsize64"])("%s", (wave) => {
    const bytes = clang("--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-nogpulib", wave, "-c", "-o", "-");
    const found = runOnWords(lift(new Uint8Array(bytes)), input, 64, groups), wrong = new Map();
    found.forEach((word, k) => {
      if (word === want[k]) return;
      const operands = [...input.subarray(k - k % rowWords).subarray(0, 3)].map((x) => x.toString(16));
      wrong.set(k % rowWords, `${word.toString(16)} instead of ${want[k].toString(16)} for ${operands}`);
    });
    expect(want.length).toBe(input.length);
    expect(wrong).toEqual(new Map());
  });
});
