/** Each target gets only the instructions and operands that it has, and a stage that breaks a rule is named. */
import { describe, expect, test } from "vitest";
import { emptyProgram } from "../../../backends/amdgpu/launch.ts";
import type { Program } from "../../../backends/amdgpu/mir/program.ts";
import type { Stage } from "../../../backends/amdgpu/mir/stage.ts";
import { targetFor } from "../../../backends/amdgpu/mir/target.ts";
import { stages } from "../../../backends/amdgpu/job.ts";
import { runStages } from "../../../backends/amdgpu/stages.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { compileModule, run } from "../../../mod.ts";
import { describeWith } from "../../judges.ts";
import { assemblyOf, build, expectAssembles, instructionsOf, targets } from "./tools.ts";

/** A kernel with `%s0`, `%s1` and `%wide` in scalar registers, `%v` and `%w` in vector ones, which stores `%r`. */
const kernelOf = (body: string, waveSize = 32) =>
  `kernel @k waveSize=${waveSize} {
  argument buffer
  argument value
  argument value
  argument value bytes=8
  %block = arguments
  %p: i64 = load constant %block
  %s0: f32 = load constant %block + 8
  %s1: f32 = load constant %block + 12
  %wide: i64 = load constant %block + 16
  %lane = threadId x
  %offset = shl %lane, 3
  %step: i64 = zext %offset
  %own = add %p, %step
  %v: f32 = load global %own
  %w: i32 = load global %own + 4
  ${body}
  store global %own, %r
  return
}`;

function linesFor(body: string, target: string, waveSize = 32): string[] {
  const text = assemblyOf(kernelOf(body, waveSize), target);
  expectAssembles(text, target, waveSize);
  return instructionsOf(text);
}

const only = (lines: string[], pattern: RegExp) => {
  const found = lines.filter((line) => pattern.test(line));
  expect(found, lines.join("\n")).toHaveLength(1);
  return found[0];
};

/** How many different scalar registers and literals a vector instruction reads. */
const onBus = (line: string) => new Set(line.slice(line.indexOf(",")).match(/\bs\d+|s\[\d+|vcc|0x\w+/g)).size;

describeWith(["llvm-mc-22"], "opcodes that only some targets have", () => {
  test.each(targets)("a product and a sum stay apart on %s", (target) => {
    const source = kernelOf(
      "%t = fmul %v, %s0\n%u = fadd %t, %s1\n%f = fma %v, %s0, %s1\nstore global %own + 4, %f\n%r = fneg %u",
    );
    const args = [
      { type: "u32[]", data: [0x3f800800, 0] },
      ...[0x3f800800, 0xbf801000].map((value) => ({ type: "u32", value })),
    ];
    const launch = decodeLaunch({ grid: [1], block: [1], args: [...args, { type: "u64", value: 0 }] });
    const built = build(parseModule(source), target);
    expect([...new Uint32Array(built.run(launch).get(0)!.buffer)]).toEqual([0x80000000, 0x33800000]);
    expect(built.text()).not.toMatch(target === "gfx900" ? /v_ma[cd]_f32|v_fmac/ : /v_ma[cd]_f32/);
    expectAssembles(built.text(), target);
  });

  test.each(targets)("lane broadcasts, byte selects and minima assemble on %s", (target) => {
    const body = `%id = laneId
      %row = and %id, 48
      %last = add %row, -1
      %a = shuffle %w, %last
      %before = add %id, -1
      %b = shuffle %a, %before
      %inRow = or %row, 3
      %c = shuffle %b, %inRow
      %shifted = lshr %c, 8
      %byte = and %shifted, 255
      %f: f32 = utof %byte
      %less = flt %f, %v
      %r = select %less, %f, %v`;
    const text = linesFor(body, target, 64).join("\n");
    expect(text).not.toMatch(target === "gfx900" ? /row_share|min_legacy/ : /row_bcast|wave_shr|min_legacy/);
    expect(text).toMatch(target === "gfx900" ? "ds_swizzle_b32" : "row_share:3");
    expect(text).toMatch("v_bfe_u32");
  });

  test.each(targets)("zero times anything is +0 on %s", async (target) => {
    const source = `define amdgpu_kernel void @k(ptr addrspace(1) %p) {
      %i = call i32 @llvm.amdgcn.workitem.id.x()
      %at = getelementptr float, ptr addrspace(1) %p, i32 %i
      %x = load float, ptr addrspace(1) %at
      %other = getelementptr float, ptr addrspace(1) %at, i32 5
      %y = load float, ptr addrspace(1) %other
      %r = call float @llvm.amdgcn.fma.legacy(float %x, float %y, float 1.0)
      store float %r, ptr addrspace(1) %at
      ret void }`;
    const [zero, negativeZero, infinity, nan, one, two] = [
      0,
      0x80000000,
      0x7f800000,
      0x7fc00000,
      0x3f800000,
      0x40000000,
    ];
    const factors = [infinity, nan, zero, negativeZero, two],
      data = [zero, negativeZero, nan, infinity, two, ...factors];
    const args = [{ type: "u32[]", data, expect: [one, one, one, one, 0x40a00000, ...factors] }];
    const launch = { name: "launch", content: { grid: [1], block: [5], args } };
    expect(await run(new TextEncoder().encode(source), [launch], { on: "amdgpu", target })).toMatchObject([{
      ok: true,
    }]);
  });
});

describeWith(["llvm-mc-22"], "the constant bus and literals", () => {
  describe.each(targets)("on %s", (target) => {
    const limit = target === "gfx900" ? 1 : 2;

    test.each([
      ["%r = fma %s0, %s1, %v", limit],
      ["%r = fma %s0, 1.7, %s1", limit],
      ["%r = fma %s0, %s0, %v", 1],
    ])("%s has %i on it", (body, count) => {
      expect(onBus(only(linesFor(body, target), /^v_fma/))).toBe(count);
    });

    test("a 64-bit shift has one scalar", () => {
      const lines = linesFor(
        "%r = shl %wide, %w\n%n: i32 = bitcast %s0\n%u = shl %wide, %n\nstore global %own + 8, %u",
        target,
      );
      expect(onBus(only(lines, /^v_lshlrev_b64/))).toBe(1);
      only(lines, /^s_lshl_b64/);
    });

    test("a choice's mask counts", () => {
      expect(onBus(only(linesFor("%c = ult %w, 9\n%r = select %c, %s0, %s1", target), /^v_cndmask/))).toBe(limit);
    });

    test("a 64-bit constant keeps its upper half", () => {
      const source = kernelOf("%n: i32 = bitcast %s0\n%r = lshr 0x123456789:i64, %n");
      const args = [{ type: "u32[]", length: 2 }, ...["u32", "u32", "u64"].map((type) => ({ type, value: 0 }))];
      const built = build(parseModule(source), target);
      expect([...new Uint32Array(built.run(decodeLaunch({ grid: [1], block: [1], args })).get(0)!.buffer)]).toEqual([
        0x23456789,
        1,
      ]);
      expect(built.text()).toMatch(/s_mov_b32 s\d+, 0x23456789/);
    });
  });
});

describe("a stage that goes wrong", () => {
  function runWith(change: (program: Program) => void): void {
    const module = parseModule(kernelOf("%r = fma %v, %s0, %s1")), [fn] = module.functions;
    const [first, ...rest] = stages, meddle: Stage = { name: "meddle", run: change };
    runStages([emptyProgram(fn, targetFor("gfx1200"))], [first, meddle, ...rest], { module });
  }
  const fmaOf = ({ blocks }: Program) => blocks[0].body.find(({ opcode }) => opcode.name === "v_fma_f32")!;

  test("is named with an opcode that the target lacks", () => {
    expect(() => runWith((program) => void (fmaOf(program).opcode = targetFor("gfx1100").opcode("v_fmac_legacy_f32"))))
      .toThrow(/on gfx1200, the stage `meddle` broke the invariant `legal-for-target`: `.*v_fmac_dx9_zero_f32/);
  });

  test("is named with a register that is read too early", () => {
    expect(() => runWith((program) => void (fmaOf(program).src0 = fmaOf(program).dst)))
      .toThrow(/the stage `meddle` broke the invariant `machine-ssa`: `.*v_fma_f32.*not written on every path/);
  });

  test("is reported for the first program that fails, though a later one fails sooner", () => {
    const modules = [0, 1, 2].map(() => parseModule(kernelOf("%r = not %v")));
    const programs = modules.map(({ functions: [fn] }) => emptyProgram(fn, targetFor("gfx1200")));
    const failing = (index: number): Stage => ({
      name: "fail",
      run(program) {
        if (program === programs[index]) throw new Error(`program ${index}`);
      },
    });
    expect(() => runStages(programs, [failing(2), ...stages, failing(1)], { module: modules[0] })).toThrow("program 1");
    expect(programs.map(({ allocation }) => allocation !== null)).toEqual([true, true, false]);
  });
});

test.each([["gfx1031", /no target `gfx1031`/], [undefined, /needs a target/]])(
  "the target %s is refused with the list",
  (target, title) => {
    const attempt = () => compileModule(new TextEncoder().encode(kernelOf("%r = not %w")), { to: "amdgpu", target });
    expect(attempt).toThrow(title);
    expect(attempt).toThrow(/gfx900.*gfx1030.*gfx1100.*gfx1200/);
  },
);
