import process from "node:process";
import { describe, expect, test } from "vitest";
import { allocateRegisters } from "../../../../backends/amdgpu/allocate/mod.ts";
import { valuesPreserved } from "../../../../backends/amdgpu/checks/allocation.ts";
import { finishingStages, legalForTarget, linkModule, printModule } from "../../../../backends/amdgpu/finish.ts";
import type { MachineInst } from "../../../../backends/amdgpu/mir/instruction.ts";
import type { Program } from "../../../../backends/amdgpu/mir/program.ts";
import { machineSsa } from "../../../../backends/amdgpu/mir/ssa.ts";
import { targetFor } from "../../../../backends/amdgpu/mir/target.ts";
import { runStages } from "../../../../backends/amdgpu/stages.ts";
import { readCodeObject } from "../../../../isa/amd/code_object.ts";
import { VGPR0 } from "../../../../isa/amd/operand.ts";
import { assembleObject, link } from "../../../isa/amd/llvm_tools.ts";
import { describeWith } from "../../../judges.ts";
import { linesOf } from "./foreign_code.ts";
import { randomMachine } from "./random_machine.ts";

const TARGETS = [["gfx900", 64], ["gfx1030", 32], ["gfx1030", 64], ["gfx1100", 32], ["gfx1100", 64], [
  "gfx1200",
  32,
]] as const;
const ROUNDS = process.env.CROSSLANE_THOROUGH ? 160 : 16;

/** Runs the stages with every check. */
function finish(program: Program) {
  const given = { name: "given", establishes: [machineSsa, legalForTarget], run() {} };
  runStages([program], [given, ...finishingStages], { module: undefined as never });
  return program;
}

describeWith(["llvm-mc-22", "ld.lld-22"], "random machine programs", () => {
  test.each(TARGETS)("pass every check on %s in wave %i, and have llvm-mc's bytes", (target, waveSize) => {
    const programs = Array.from(
      { length: ROUNDS },
      (_, seed) =>
        finish(
          seed % 16 === 0
            ? randomMachine(seed, target, waveSize, 1000, 250)
            : randomMachine(seed, target, waveSize, 60, 2 + seed % 30),
        ),
    );
    const lines = programs.flatMap(linesOf).join("\n");
    for (const move of ["v_swap_b32", "s_mov_b64", "scratch_store", "scratch_load"]) expect(lines).toContain(move);
    expect(programs.some(({ allocation }) => allocation!.scalarSpills > waveSize)).toBe(true);
    expect(programs.filter(({ allocation }) => allocation!.vectorSpills === 0).length).toBeGreaterThan(ROUNDS / 2);

    const text = printModule(programs, null, programs[0].target);
    const theirs = readCodeObject(link(assembleObject(text, target, `-mattr=+wavefrontsize${waveSize}`)));
    const ours = readCodeObject(linkModule(programs, null, programs[0].target));
    const [ourText, theirText] = [ours, theirs].map(({ sections }) =>
      sections.find(({ executable }) => executable)!.bytes
    );
    expect(ourText.length).toBe(theirText.length);
    expect(ourText.findIndex((byte, at) => byte !== theirText[at])).toBe(-1);
    const described = ({ kernels }: typeof ours) =>
      kernels.map(({ name, descriptor, metadata }) => ({
        name,
        metadata,
        ...descriptor,
        entry: descriptor.entry - kernels[0].descriptor.entry,
      }));
    expect(described(ours)).toEqual(described(theirs));
  }, 300_000);
});

test("a shape that was legal does not excuse one that is not", () => {
  const program = finish(randomMachine(1, "gfx900", 64, 200, 10));
  const faults: [string, Partial<MachineInst>][] = [
    ["s_xor_b64", { src0: 1 }],
    ["v_fma_f64", { src0: 98 }],
    ["v_fma_f64", { dst: VGPR0 + 255 }],
    ["v_rcp_f32", { neg: 1 }],
    ["v_rcp_f32", { offset: 4 }],
    ["v_rcp_f32", { variant: "dpp8" }],
    ["v_rcp_f32", { opcode: targetFor("gfx1030").opcode("v_rcp_f32") }],
  ];
  for (const [name, fault] of faults) {
    const inst = program.blocks.flatMap(({ body }) => body).find(({ opcode }) => opcode.name === name)!,
      sound = { ...inst };
    Object.assign(inst, fault);
    expect(legalForTarget.check(program).map((violation) => violation.inst), name).toEqual([inst]);
    Object.assign(inst, sound);
  }
});

test("values survive in many small programs", () => {
  // Among these are two phis that share a register and a source, and so ask twice for one move.
  for (let seed = 0; seed < 10 * ROUNDS; seed++) {
    const program = randomMachine(seed, "gfx1030", 32, 40, 8), check = valuesPreserved.watch(program);
    allocateRegisters(program);
    expect(check().map(({ message }) => message), `seed ${seed}`).toEqual([]);
  }
}, 60_000);

describe("the allocation checker", () => {
  /** The share of planted faults that it finds. A fault may be harmless, as when a place holds the same value. */
  function found(size: number, pressure: number, plant: (program: Program, pick: number) => boolean) {
    let planted = 0, caught = 0;
    for (let seed = 0; seed < 30; seed++) {
      const program = randomMachine(seed, "gfx1030", 32, size, pressure), check = valuesPreserved.watch(program);
      allocateRegisters(program);
      expect(check()).toEqual([]);
      if (!plant(program, seed * 7919)) continue;
      planted++;
      if (check().length > 0) caught++;
    }
    expect(planted).toBeGreaterThan(15);
    return caught / planted;
  }

  function choose(program: Program, pattern: RegExp, pick: number) {
    const all = program.blocks.flatMap((block) =>
      block.body.filter(({ opcode, variant }) => pattern.test(opcode.name) && variant === "plain").map((inst) => ({
        block,
        inst,
      }))
    );
    return all[pick % all.length] ?? {};
  }

  test("finds an operand in the wrong register", () => {
    expect(found(60, 12, (program, pick) => {
      const { inst } = choose(program, /v_sub_f32|v_xor/, pick);
      inst.src0 ^= 1;
      return true;
    })).toBeGreaterThan(0.85);
  });

  test("finds a lost move", () => {
    expect(found(60, 12, (program, pick) => {
      const { block, inst } = choose(program, /v_mov_b32|v_swap/, pick);
      return block?.body.splice(block.body.indexOf(inst), 1).length === 1;
    })).toBeGreaterThan(0.7);
  });

  test("finds a reload from the wrong slot", () => {
    expect(found(350, 150, (program, pick) => {
      const { inst } = choose(program, /scratch_load|v_readlane/, pick);
      if (inst.opcode.format === "scratch") inst.offset ^= 4;
      else inst.src1 ^= 1;
      return true;
    })).toBeGreaterThan(0.85);
  });

  test("finds a vector move where EXEC has other lanes", () => {
    expect(found(60, 12, (program) => {
      const block = program.blocks.find(({ id, head }) => id > 0 && head.length > 0);
      block?.head.unshift(program.real("v_mov_b32", -1, VGPR0 + 200, VGPR0));
      return block !== undefined;
    })).toBe(1);
  });
});
