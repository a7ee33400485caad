/** The size of the code, and its vector registers, against `llc -O2`. */
import { expect, test } from "vitest";
import { figuresOf, geometricMean } from "../../../bench/amdgpu_figures.ts";
import { corpusFile, llvmBuilds } from "../../conformance/corpus.ts";
import { describeWith, filterThrough, judge } from "../../judges.ts";
import { assemblyOf } from "./tools.ts";

describeWith(["llc-22"], "against llc -O2 for gfx1030", () => {
  test("the corpus takes at most 1.3 times the instructions and registers, and does not spill", () => {
    const pairs = llvmBuilds.filter(({ path }) => path.endsWith("/amdgcn.ll")).flatMap(({ path }) => {
      const source = new TextDecoder().decode(corpusFile(path).bytes);
      const theirs = figuresOf(filterThrough(judge("llc-22")!, ["-O2", "-mcpu=gfx1030"], source).toString());
      return [...figuresOf(assemblyOf(source, "gfx1030"))].map(([name, ours]) => ({
        name,
        ours,
        theirs: theirs.get(name)!,
      }));
    });
    expect(pairs).toHaveLength(85);
    expect(pairs.filter(({ ours }) => ours.instructions < 5)).toEqual([]);
    expect(geometricMean(pairs.map(({ ours, theirs }) => ours.instructions / theirs.instructions))).toBeLessThan(1.3);
    expect(geometricMean(pairs.map(({ ours, theirs }) => ours.vgprs / theirs.vgprs))).toBeLessThan(1.3);
    expect(pairs.filter(({ ours, theirs }) => ours.spills > 0 && theirs.spills === 0)).toEqual([]);
  }, 120_000);
});
