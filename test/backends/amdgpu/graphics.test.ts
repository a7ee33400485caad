/** Images, buffers, interpolation and exports: against `llc`, and the rules of whole-quad mode. */
import { describe, expect, test } from "vitest";
import { imageOfEachLane, lastExport, pixelShader, sample, shaders, someForms } from "../../frontends/llvm/shaders.ts";
import { describeWith, filterThrough, judge } from "../../judges.ts";
import { assemblyOf, expectAssembles, targets } from "./tools.ts";

/** By function, its accesses with each run of registers as its length. */
function accessesIn(assembly: string): Record<string, string[]> {
  const functions = assembly.split(/^(\w+):.*$/m), found: Record<string, string[]> = {};
  const width = (operand: string) =>
    [...operand.matchAll(/[vs](?:\[(\d+):(\d+)\]|\d+)/g)].reduce(
      (sum, [, from = 0, to = 0]) => sum + +to - +from + 1,
      0,
    );
  for (let k = 1; k < functions.length; k += 2) {
    found[functions[k]] = (functions[k + 1].match(/(?<=^\s+)(image|t?buffer|s_buffer)_[^;\n]*/gm) ?? []).map((line) =>
      line.trim().replace(/ +/g, " ").replace(
        /(?<= )(\[v.*?\](?=,)|[vs]\[\d+:\d+\]|[vs]\d+)/g,
        (operand) => `${width(operand)}`,
      )
        .replace(/ offset:0x0$/, "").replace(/^(image\S+ \d+), 1[3-5],/, "$1, 16,")
    );
  }
  return found;
}

describeWith(["llvm-mc-22", "llc-22"], "graphics instructions", () => {
  test.each(targets)("are those that llc picks, and assemble, on %s", (target) => {
    const major = Number(target.slice(3, -2));
    const forms = someForms(17, targets.indexOf(target)).filter(({ from, to }) => from <= major && major <= to);
    const source = forms.map(({ text }) => text).join(""), ours = assemblyOf(source, target);
    expectAssembles(ours, target);
    const theirs = filterThrough(judge("llc-22")!, ["-mtriple=amdgcn", `-mcpu=${target}`], source).toString();
    expect(accessesIn(ours)).toEqual(accessesIn(theirs));
    expect(Object.values(accessesIn(ours)).flat()).toHaveLength(forms.length);
  }, 300_000);

  test.each(targets)("of whole shaders assemble on %s", (target) => {
    const all = [...Object.values(shaders), imageOfEachLane].map((text, k) => text.replace("@main", `@shader${k}`));
    expectAssembles(assemblyOf(all.join("\n"), target), target);
  });
});

const linesOf = (source: string, target = "gfx1030") => assemblyOf(source, target).match(/(?<=^\t)\w.*/gm)!;
/** The instructions that matter to which lanes have an effect, with no operands. */
const outline = (source: string, target?: string) =>
  linesOf(source, target).filter((line) => /exec|^(image|buffer|exp|v_readfirst)/.test(line))
    .map((line) => line.split(" ")[0].replace(/_b(32|64)$/, "")).join(" ");
const store = "call void @llvm.amdgcn.raw.buffer.store.f32(float %x, <4 x i32> %other, i32 0, i32 0, i32 0)";

describe("whole-quad mode", () => {
  test("is left out where nothing needs a quad", () => {
    const level = sample.replace("sample", "sample.lz");
    expect(outline(pixelShader(`%t = ${level}\n ${lastExport("%t")}\n ret void`))).toBe("image_sample_lz exp");
  });

  test("starts before an attribute is read, and helpers neither store nor export", () => {
    const source = pixelShader(`${store}\n %t = ${sample}\n ${lastExport("%t")}\n ret void`), lines = linesOf(source);
    const [, launched] = /^s_mov_b32 (s\d+), exec_lo$/.exec(lines[0])!;
    expect(lines[1]).toBe("s_wqm_b32 exec_lo, exec_lo");
    expect(outline(source)).toBe(
      "s_mov s_wqm s_and_saveexec s_cbranch_execz buffer_store_dword s_mov image_sample s_and_saveexec exp",
    );
    expect(lines.filter((line) => line.includes("saveexec")).map((line) => line.split(" ")[2])).toEqual([
      launched,
      launched,
    ]);
  });

  test("is needed from gfx11 for any attribute, which is loaded before lanes branch apart", () => {
    const lines = linesOf(shaders["a flat attribute in a branch"], "gfx1100");
    expect(lines[1]).toMatch(/^s_wqm/);
    const branch = lines.findIndex((line) => line.includes("saveexec"));
    expect(lines.findLastIndex((line) => /lds_param_load|quad_perm/.test(line))).toBeLessThan(branch);
  });

  test("ends before the results are left", () => {
    expect(linesOf(shaders["results after a demote"]).findLast((line) => line.includes("exec"))).toMatch(
      /^s_mov_b32 exec_lo, /,
    );
  });

  test("ends before a cross-lane op that follows the last sample", () => {
    const source = pixelShader(
      `%t = ${sample}\n %v = call float @llvm.amdgcn.readfirstlane.f32(float %t)\n ${lastExport("%v")}\n ret void`,
    );
    expect(outline(source)).toMatch(/image_sample s_and\w*_saveexec .*v_readfirstlane/);
  });
});

test.each(["a kill that ends a loop", "a kill of every lane"])("after %s, no branch skips the last export", (name) => {
  expect(outline(shaders[name])).toMatch(/s_and\w*_saveexec exp$/);
  expect(linesOf(shaders[name]).at(-2)).toMatch(/^exp mrt0 .* done vm$/);
});

test("a descriptor that differs between lanes takes a loop", () => {
  expect(outline(imageOfEachLane)).toMatch(/(v_readfirstlane ){8}.*image_sample .*s_cbranch_execnz/);
});

test("a typed access keeps its format on a target that numbers them otherwise", () => {
  const source = `define amdgpu_vs float @main(<4 x i32> inreg %buffer, i32 %n) "target-cpu"="gfx1030" {
    %x = call float @llvm.amdgcn.struct.tbuffer.load.f32(<4 x i32> %buffer, i32 %n, i32 0, i32 0, i32 77, i32 0)
    ret float %x
  }`;
  expect(assemblyOf(source, "gfx900")).toContain("[BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_FLOAT]");
  expect(assemblyOf(source, "gfx1200")).toContain("[BUF_FMT_32_32_32_32_FLOAT]");
});

test("what a target lacks is an error at its line", () => {
  const source = shaders["a vertex from a buffer"].replace("(i32 12,", "(i32 32,");
  expect(() => assemblyOf(source, "gfx1100")).toThrow(/gfx1100 has no export of parameters[^]*8:3/);
});
