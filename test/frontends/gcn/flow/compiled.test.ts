/** Recursion, tail calls and divergent function pointers from clang, against the same C run on this machine. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { optimizingPipeline } from "../../../../driver/default_passes.ts";
import { interpret } from "../../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../../executors/launch.ts";
import { describeWith, judge } from "../../../judges.ts";
import { lift } from "../assemble.ts";

describeWith(["clang-22", "ld.lld-22"], "compiled calls", () => {
  const source = fileURLToPath(new URL("calls.c", import.meta.url));
  const clang = (...flags) => execFileSync(judge("clang-22"), [source, ...flags]);
  let folder, want;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "crosslane-"));
    clang("-o", join(folder, "calls"));
    want = execFileSync(join(folder, "calls"), { encoding: "utf8" }).trim().split(" ").map(Number);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each([
    "gfx1030 -O2",
    "gfx1030 -O2 -mwavefrontsize64 -fvisibility=default -fPIC",
    "gfx1030 -O0",
    "gfx1030 -O1 -mwavefrontsize64 -Xclang -target-feature -Xclang +enable-flat-scratch",
    // From version 5, LLVM 22 has a gfx7 or gfx8 callee read its apertures at the absolute address 0xc0.
    "gfx700 -O2 -fvisibility=default -fPIC",
    "gfx803 -O1 -mcode-object-version=4 -mllvm -amdgpu-s-branch-bits=5",
    "gfx90a -O2 -Xclang -target-feature -Xclang +enable-flat-scratch",
    "gfx1100 -O2 -mwavefrontsize64",
    "gfx1200 -O2 -mllvm -amdgpu-s-branch-bits=5",
  ])("%s", (flags) => {
    const object = join(folder, "calls.o"), linked = join(folder, "calls.hsaco");
    clang("--target=amdgcn-amd-amdhsa", "-nogpulib", ...`-mcpu=${flags}`.split(" "), "-c", "-o", object);
    execFileSync(judge("ld.lld-22"), ["-shared", object, "-o", linked]);
    const launch = decodeLaunch({ grid: [1], block: [want.length], args: [{ type: "u32[]", length: want.length }] });
    for (const [file, passes] of [[object, []], [linked, optimizingPipeline]]) {
      const buffers = interpret(lift(readFileSync(file), passes), launch);
      expect([...new Uint32Array(buffers.get(0).slice().buffer)]).toEqual(want);
    }
  });
});
