/** The commands on LLVM IR, sound and broken. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { root } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";

/** As a compiler prints a function when it fails: typed pointers, no declarations, and cleanups that share loads. */
const paste =
  `define internal void @app.open({ %gfx.Image*, %os.Error* }* noalias sret({ %gfx.Image*, %os.Error* }) %agg.result, %gfx.Device* %0) {
decls:
%1 = alloca %os.File*, align 8
%2 = alloca %gfx.Image*, align 8
br label %entry
entry: ; preds = %decls
%3 = call i1 @app.read(%gfx.Device* %0, %os.File** %1)
br i1 %3, label %read.ok, label %cleanup
cleanup: ; preds = %entry
%4 = load %os.File*, %os.File** %1, align 8
%5 = getelementptr inbounds %os.File, %os.File* %4, i32 0, i32 0
call void @os.release(%os.Object* %5)
ret void
read.ok: ; preds = %entry
%6 = call i1 @app.decode(%gfx.Image** %2)
br i1 %6, label %7, label %cleanup1
cleanup1: ; preds = %read.ok
%image = load %gfx.Image*, %gfx.Image** %2, align 8
call void @gfx.release(%gfx.Image* %image)
ret void
7: ; preds = %read.ok
%8 = getelementptr inbounds %os.File, %os.File* %4, i32 0, i32 0
call void @os.release(%os.Object* %8)
call void @gfx.release(%gfx.Image* %image)
ret void
}
`;

const brokenKernel = `target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %arm, label %join
arm:
  %triple = mul i32 %id, 3
  br label %join
join:
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %triple, ptr addrspace(1) %p
  ret void
}
`;

let folder: string;
beforeEach(() => {
  process.chdir(folder = mkdtempSync(`${tmpdir()}/crosslane-llvm-`));
  writeFileSync("paste.ll", paste);
  writeFileSync("kernel.ll", brokenKernel);
  writeFileSync("cpu.ll", "define i32 @main() {\n  %unused = add i32 1, 2\n  ret i32 0\n}\n");
  const args = [{ type: "u32[]", data: [9, 9, 9, 9], expect: [0, 3, 6, 9] }];
  writeFileSync("launch.json", JSON.stringify({ grid: [1, 1, 1], block: [4, 1, 1], args }));
});
afterEach(() => {
  process.chdir(root);
  rmSync(folder, { recursive: true });
});

describe("a broken function", () => {
  test.each(["check paste.ll", "check paste.ll --json", "compile paste.ll --to llvm"])(
    "`%s` names the values at fault, and no other",
    async (line) => {
      const { status, stdout, stderr } = await crosslane(line);
      expect([status, (stdout + stderr).match(/%[\w.]+/g)]).toEqual([1, ["%4", "%image"]]);
    },
  );

  test("a violation has its definition, its use, a path and the pass", async () => {
    expect((await crosslane("check paste.ll --json")).records[0]).toEqual({
      invariant: "dominance",
      message: expect.stringMatching(
        "^paste.ll, function app.open, 22:1: %4 is defined by the load at 10:1 in block `cleanup` and used by the " +
          "getelementptr in block `7`, but the path `decls` -> `entry` -> `read.ok` -> `7` avoids the definition; " +
          ".*--passes repair-dominance",
      ),
    });
  });

  test("the repair is told in notes", async () => {
    const { status, stderr } = await crosslane("compile paste.ll --to llvm --passes repair-dominance -o out.ll");
    expect([status, stderr.match(/^\w+:|%[\w.]+/gm)]).toEqual([0, ["note:", "%4", "note:", "%image"]]);
    expect((await crosslane("check out.ll")).status).toBe(0);
  });

  test("a refusal leaves no file", async () => {
    const refused = `${root}test/passes/repair_dominance/cases/10-call-never-reaches.ll`;
    writeFileSync("refused.ll", readFileSync(refused));
    const { status, stdout } = await crosslane("compile refused.ll --to llvm --passes repair-dominance -o out.ll");
    expect([status, stdout, readdirSync(".").includes("out.ll")]).toEqual([1, "", false]);
  });
});

describe("a broken kernel", () => {
  test.each(["repair-dominance", "repair-dominance,default"])("runs and compiles with --passes %s", async (passes) => {
    expect((await crosslane(`run kernel.ll launch.json --on interpreter --passes ${passes}`)).status).toBe(0);
    expect((await crosslane(`compile kernel.ll --to spirv -o k.spv --passes ${passes}`)).status).toBe(0);
  });

  test.each(["default", "default,repair-dominance"])("is the input's fault with --passes %s", async (passes) => {
    expect(await crosslane(`compile kernel.ll --to ir --passes ${passes}`))
      .toMatchObject({ status: 1, stderr: expect.stringContaining("the input violates the invariant `dominance`") });
  });
});

describe("a module with no kernel", () => {
  test("is checked, and given back unoptimised", async () => {
    expect(await crosslane("check cpu.ll")).toMatchObject({ status: 0, stdout: "cpu.ll: 0 kernels, 0 violations\n" });
    expect((await crosslane("compile cpu.ll --to llvm --json")).records)
      .toEqual([{ kernel: null, ok: true, code: expect.stringContaining("%unused = add") }]);
    expect((await crosslane("compile cpu.ll --to llvm --passes dce")).stdout).toMatch(/\{\s*ret i32 0/);
  });

  test("goes into a folder under the input's name", async () => {
    expect((await crosslane("compile cpu.ll --to llvm -o out/ --json")).records)
      .toEqual([{ kernel: null, ok: true, file: "out/cpu.ll" }]);
    expect(readdirSync("out")).toEqual(["cpu.ll"]);
    expect((await crosslane("compile cpu.ll --to llvm -o ./")).status).toBe(1);
  });

  test.each(["compile cpu.ll --to spirv -o out/", "run cpu.ll launch.json --on interpreter"])(
    "`%s` says so",
    async (line) => {
      expect(await crosslane(line)).toMatchObject({ status: 1, stderr: expect.stringContaining("no kernel") });
    },
  );
});

test("a pass for core IR is refused, with the passes that lower to it", async () => {
  expect(await crosslane("compile cpu.ll --to llvm --passes cse")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/`cse` requires `scalar-values`.*run `scalarize` before `cse`.*lower-calls,inline,/s),
  });
});

test("a block whose address is taken outlives `dce` and `merge-blocks`", async () => {
  const text = "@t = global [1 x ptr] [ptr blockaddress(@f, %kept)]\ndefine void @f() {\nret void\nkept:\nret void\n}";
  writeFileSync("labels.ll", text);
  expect((await crosslane("compile labels.ll --to llvm --passes dce,merge-blocks")).stdout).toContain("kept:");
});
