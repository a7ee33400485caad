import { describe, expect, test } from "vitest";
import { printGeneralModule } from "../../../ir/general/print/module.ts";
import { context, open, read } from "./read.ts";

const amd = (attributes: string, rest = "") => `define amdgpu_kernel void @k() ${attributes} { ret void }\n${rest}`;
const kernelIn = (text: string, arch?: string) => open(text, arch).load([], context()).functions[0].kernel;

test("kernels are found by convention and by annotation", () =>
  expect(
    open(`define amdgpu_kernel void @a() { ret void }
      define ptx_kernel void @b() { ret void }
      define void @c() { ret void }
      define void @plain() { ret void }
      define cc 91 void @"dé"() { ret void }
      declare amdgpu_kernel void @elsewhere()
      !nvvm.annotations = !{!0, !1, !2}
      !0 = !{void ()* @c, !"maxntidx", i32 64, !"kernel", i32 1}
      !1 = !{ptr @plain, !"kernel", i32 0}
      !2 = !{null, !"align", i32 8}`).kernels,
  ).toEqual(["a", "b", "c", "dé"]));

test.each([
  [32, amd('"target-cpu"="gfx1030"')],
  [32, amd("#0", 'attributes #0 = { "target-cpu"="gfx11-generic" }')],
  [64, amd('"target-cpu"="gfx90a"')],
  [64, amd('"target-cpu"="gfx9-4-generic"')],
  [64, amd('"target-cpu"="tahiti"')],
  [64, amd('#0 "target-cpu"="gfx1100"', 'attributes #0 = { "target-features"="+dpp,+wavefrontsize64" }')],
  [32, amd('"target-features"="+wavefrontsize32"')],
  [64, amd("")],
  [32, amd("", "declare i32 @llvm.amdgcn.ballot.i32(i1)")],
  [32, "define ptx_kernel void @k() { ret void }"],
])("a wave of %i: %s", (waveSize, text) => expect(kernelIn(text)).toMatchObject({ waveSize }));

test("`arch` stands in for a processor that is not named", () => {
  expect(kernelIn(amd(""), "gfx1030")!.waveSize).toBe(32);
  expect(kernelIn(amd('"target-cpu"="gfx906"'), "gfx1030")!.waveSize).toBe(64);
});

test.each([
  [amd(""), 1024, null],
  [amd('"amdgpu-flat-work-group-size"="1,256"'), 256, null],
  [amd("!reqd_work_group_size !0", "!0 = !{i32 8, i32 4, i32 2}"), 64, [8, 4, 2]],
  ['define ptx_kernel void @k() "nvvm.maxntid"="16,8" { ret void }', 128, null],
  ['define ptx_kernel void @k() { ret void }\n!nvvm.annotations = !{!0}\n!0 = !{ptr @k, !"reqntidy", i32 4}', 4, [
    1,
    4,
    1,
  ]],
])("the workgroup of %s", (text, maxThreads, block) => expect(kernelIn(text)).toMatchObject({ maxThreads, block }));

describe("loading", () => {
  const text = `@table = constant [1 x ptr] [ptr @indirect]
    @other = global i32 0
    define void @indirect() { ret void }
    define void @unused() { ret void }
    define ptx_kernel void @a() { %f = load ptr, ptr @table  call void %f()  ret void }
    define ptx_kernel void @b() { store i32 1, ptr @other  ret void }
    !nvvm.annotations = !{!0, !1}
    !llvm.module.flags = !{!2}
    !0 = !{ptr @a, !"maxntidx", i32 64}
    !1 = !{ptr @b, !"maxntidx", i32 32}
    !2 = !{i32 1, !"amdhsa_code_object_version", i32 500}`;
  const names = (kernels: string[]) => {
    const { functions, detail } = open(text).load(kernels, context());
    return [...detail!.globals, ...functions].map(({ name }) => name).join(" ");
  };

  test("one kernel gives what it reaches", () => {
    expect(names(["a"])).toBe("table indirect a");
    expect(names(["b"])).toBe("other b");
  });

  test.each([[[]], [["b", "a"]]])("%j gives the whole module", (kernels) => {
    expect(names(kernels)).toBe("table other indirect unused a b");
  });

  test("metadata does not name what was left out", () =>
    expect(open(text).load(["b"], context()).detail!.trailer.slice(2, 4))
      .toEqual(['!0 = !{null, !"maxntidx", i32 64}', '!1 = !{ptr @b, !"maxntidx", i32 32}']));

  test("each load is fresh", () => {
    const program = open(text), first = program.load([], context()), before = printGeneralModule(first);
    for (const fn of first.functions) fn.remove(fn.entry.first!);
    expect(program.load(["a"], context()).functions[1].kernel).toMatchObject({ maxThreads: 64 });
    expect(printGeneralModule(program.load([], context()))).toBe(before);
  });

  test("module flags are at hand", () =>
    expect([...read(text).detail!.flags!]).toEqual([["amdhsa_code_object_version", 500]]));

  test("an unknown kernel is refused", () => expect(() => open(text).load(["unused"], context())).toThrow("no kernel"));
});
