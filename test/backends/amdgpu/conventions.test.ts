/** Functions and shaders, whose arguments and results are in registers. */
import { describe, expect, test } from "vitest";
import { type AmdgpuReflection, compileModule } from "../../../mod.ts";
import { describeWith, filterThrough, judge } from "../../judges.ts";
import { assemblyOf, expectAssembles, instructionsOf, targets } from "./tools.ts";

const legacy = `define float @f(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fma.legacy(float %a, float %b, float %c)
  ret float %r
}`;

/** Those that compute, with no mention of their encoding. */
const work = (text: string) =>
  instructionsOf(text).filter((line) => !/^s_(wait|nop|delay|setpc|endpgm|code_end|clause|sendmsg)/.test(line))
    .map((line) => line.replace(/_e(32|64)\b/, "").replace(/\s*;.*/, ""));

describeWith(["llvm-mc-22"], "fma.legacy in a function with no triple", () => {
  test.each([
    ["gfx1030", /^v_fmac?_legacy_f32 /],
    ["gfx1100", /^v_fmac?_dx9_zero_f32 /],
    ["gfx1200", /^v_fma_dx9_zero_f32 v0, v0, v1, v2$/],
  ])("is one instruction on %s", (target, form) => {
    const text = assemblyOf(legacy, target);
    expect(work(text)).toEqual([expect.stringMatching(form)]);
    expect(instructionsOf(text).at(-1)).toBe("s_setpc_b64 s[30:31]");
    expectAssembles(text, target);
  });

  test.each(["float %a, float %a", "float 10.0, float %b", "float %negated, float %b"])(
    "is found with %s",
    (factors) => {
      const source = legacy.replace("%r =", "%negated = fneg float %a\n%r =").replace(
        "legacy(float %a, float %b",
        `legacy(${factors}`,
      );
      expect(work(assemblyOf(source, "gfx1200"))).toEqual([expect.stringMatching(/^v_fma_dx9_zero_f32 /)]);
    },
  );

  test("is expanded round a fused multiply-add on gfx900", () => {
    const text = assemblyOf(legacy, "gfx900");
    expect(work(text).at(-1)).toMatch(/^v_fma_f32 v0, /);
    expect(text).not.toMatch(/legacy|v_ma[cd]/);
    expectAssembles(text, "gfx900");
  });
});

/** Each has one right instruction for its registers, so LLVM's code for it is ours too. */
const signatures = {
  "scalar and vector arguments": `define amdgpu_cs float @f(i32 inreg %a, <2 x float> inreg %b, i64 %c, float %d) {
    %y = extractelement <2 x float> %b, i32 1
    %r = fsub float %y, %d
    ret float %r }`,
  "an integer result in a scalar register": `define amdgpu_vs i32 @f(i64 inreg %a, i32 inreg %b, i32 inreg %c) {
    %r = sub i32 %c, %b
    ret i32 %r }`,
  "a struct of results": `define amdgpu_vs { i32, float, float } @f(i32 inreg %a, float %x, float %y, float %z) {
    %d = fsub float %z, %x
    %first = insertvalue { i32, float, float } poison, i32 %a, 0
    %second = insertvalue { i32, float, float } %first, float %x, 1
    %third = insertvalue { i32, float, float } %second, float %d, 2
    ret { i32, float, float } %third }`,
  "a pixel shader's unused inputs":
    `define amdgpu_ps float @f(<2 x float> %unused, <2 x float> %centre, <2 x float> %gone, float %w) {
    %j = extractelement <2 x float> %centre, i32 1
    %r = fsub float %j, %w
    ret float %r }`,
  "a pixel shader that uses no weights":
    `define amdgpu_ps float @f(float %a, float %b, float %c, float %d, float %e, float %f, float %g, float %h, float %x) {
    %r = fsub float %h, %x
    ret float %r }`,
  "inputs that the driver has enabled":
    `define amdgpu_ps float @f(<2 x float> %unused, float %a, float %b) "InitialPSInputAddr"="1" {
    %r = fsub float %b, %a
    ret float %r }`,
  "a function's scalar arguments": `define float @f(i64 inreg %a, <3 x i32> inreg %b, float inreg %c, float %x) {
    %r = fsub float %c, %x
    ret float %r }`,
  "halves in pairs, and doubles": `define float @f(<3 x half> %h, double %d, i8 %byte, float %x, float %y) {
    %r = fsub float %y, %x
    ret float %r }`,
};

describeWith(["llc-22", "llvm-mc-22"], "registers are those that llc uses", () => {
  test.each(Object.entries(signatures))("%s", (_title, source) => {
    for (const target of ["gfx1030", "gfx1100"]) {
      const theirs = filterThrough(judge("llc-22")!, ["-O2", "-mtriple=amdgcn", `-mcpu=${target}`], source).toString();
      expect(work(assemblyOf(source, target))).toEqual(work(theirs));
    }
  });

  test.each(targets)("and all of them assemble for %s", (target) => {
    const module = Object.values(signatures).map((source, i) => source.replace("@f", `@f${i}`)).join("\n");
    expectAssembles(assemblyOf(module, target), target);
  });
});

function reflect(source: string): AmdgpuReflection[] {
  const result = compileModule(new TextEncoder().encode(source), { to: "amdgpu", target: "gfx1100" });
  if (!result.ok) throw result.error;
  return result.reflection as AmdgpuReflection[];
}

describe("what is compiled", () => {
  const helper = "define float @helper(float %x) { ret float %x }\ndefine internal void @hidden() { ret void }\n";

  test("is each visible function of a module with no entry point", () => {
    expect(reflect(helper)).toMatchObject([{ name: "helper", convention: "function", waveSize: 32 }]);
  });

  test("is the kernels and the shaders, where there are any", () => {
    const entries =
      'define amdgpu_kernel void @k() { ret void }\ndefine amdgpu_ps void @s() "target-features"="+wavefrontsize64" { ret void }';
    expect(reflect(helper + entries)).toMatchObject([
      { name: "k", convention: "kernel" },
      { name: "s", convention: "shader", waveSize: 64, pixelInputs: 1 },
    ]);
  });
});

test.each([
  { attributes: "", body: "", waveSize: 32 },
  { attributes: '"target-cpu"="gfx900"', body: "", waveSize: 64 },
  { attributes: "", body: "call i64 @llvm.amdgcn.ballot.i64(i1 true)", waveSize: 64 },
])("a kernel with $attributes $body has waves of $waveSize", ({ attributes, body, waveSize }) => {
  expect(reflect(`define amdgpu_kernel void @k() ${attributes} {\n${body}\nret void }`)).toMatchObject([{ waveSize }]);
});

test("results from several returns meet at the end", () => {
  const source = `define float @f(float %x, ptr addrspace(1) %p) {
    %c = fcmp olt float %x, 0.0
    br i1 %c, label %early, label %late
  early:
    store float %x, ptr addrspace(1) %p
    ret float 2.0
  late:
    %y = load float, ptr addrspace(1) %p
    ret float %y }`;
  const lines = work(assemblyOf(source, "gfx1030"));
  expect(lines).toContain("v_mov_b32 v0, 2.0");
  expect(lines.filter((line) => line.startsWith("global_load_dword v0,"))).toHaveLength(1);
  expect(lines.at(-1)).toMatch(/^s_mov_b32 exec_lo, /);
});

test("a function's generic pointer may be to any memory", () => {
  expect(assemblyOf("define i32 @f(ptr %p) { %x = load i32, ptr %p\n ret i32 %x }", "gfx1030")).toContain(
    "flat_load_dword",
  );
});

test.each([
  ["define i32 @f() { %x = call i32 @llvm.amdgcn.workitem.id.x()\n ret i32 %x }", /a function is not told this/],
  ["define void @f(<40 x i32> %x) { ret void }", /may take 31 vector registers/],
  ["define void @f(ptr addrspace(5) byval(i32) %x) { ret void }", /needs a stack/],
  ["define amdgpu_gfx void @f() { ret void }", /`amdgpu_gfx` is not supported/],
  [
    "define amdgpu_cs float @f(ptr addrspace(5) %p) { %x = load float, ptr addrspace(5) %p\n ret float %x }",
    /private memory/,
  ],
])("refuses %s", (source, message) => {
  expect(() => assemblyOf(source, "gfx1030")).toThrow(message);
});
