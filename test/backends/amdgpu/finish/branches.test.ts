import { expect, test } from "vitest";
import { branchesReach } from "../../../../backends/amdgpu/checks/branches.ts";
import { hazardFree, legalForTarget, linkModule, printModule } from "../../../../backends/amdgpu/finish.ts";
import { placeBranches } from "../../../../backends/amdgpu/finish/branches.ts";
import { link } from "../../../../backends/amdgpu/finish/layout.ts";
import { MachineBlock } from "../../../../backends/amdgpu/mir/instruction.ts";
import { Program } from "../../../../backends/amdgpu/mir/program.ts";
import { targetFor } from "../../../../backends/amdgpu/mir/target.ts";
import { readCodeObject } from "../../../../isa/amd/code_object.ts";
import { LITERAL } from "../../../../isa/amd/operand.ts";
import { assembleObject } from "../../../isa/amd/llvm_tools.ts";
import { describeWith } from "../../../judges.ts";

/** Branches to blocks by their index, and numbers of dwords between them. */
function placed(target: string, ...blocks: (number | [string, number])[]) {
  const program = new Program("far", targetFor(target), target === "gfx900" ? 64 : 32, "shader");
  const laid = [...blocks, 0].map((_, id) => new MachineBlock(id));
  blocks.forEach((content, id) => {
    if (typeof content !== "number") {
      return laid[id].body.push(Object.assign(program.real(content[0], -1), { destination: laid[content[1]] }));
    }
    for (let left = content; left > 0; left -= 2) {
      laid[id].body.push(Object.assign(program.real("s_mov_b32", -1, 0, left > 1 ? LITERAL : 1), { literal: 1e6 }));
    }
  });
  laid.at(-1)!.body.push(program.real("s_endpgm", -1));
  program.allocation = { sgprs: 4, vgprs: 1, spare: 2, scalarSpills: 0, vectorSpills: 0, scratchBytes: 0 };
  link(program, laid);
  placeBranches(program);
  expect([branchesReach, hazardFree, legalForTarget].flatMap((invariant) => invariant.check(program))).toEqual([]);
  const jumps = program.blocks.flatMap(({ body }) => body.filter(({ destination }) => destination !== null));
  return { program, jumps, names: jumps.map(({ opcode }) => opcode.name) };
}

test("a branch is short for as far as it reaches", () => {
  expect(placed("gfx1030", ["s_cbranch_scc1", 2], 32767).jumps.map(({ simm16 }) => simm16)).toEqual([0x7fff]);
  expect(placed("gfx1030", ["s_cbranch_scc1", 2], 32768).names).toEqual(["s_cbranch_scc0", "s_setpc_b64"]);
  expect(placed("gfx1030", 32767, ["s_branch", 0]).jumps.map(({ simm16 }) => simm16)).toEqual([-0x8000]);
  expect(placed("gfx1030", 32768, ["s_branch", 0]).names).toEqual(["s_setpc_b64"]);
});

test("a wrong distance is found", () => {
  const { program, jumps } = placed("gfx1030", ["s_cbranch_scc1", 2], 8);
  jumps[0].simm16++;
  expect(branchesReach.check(program)).toHaveLength(1);
});

describeWith(["llvm-mc-22"], "a long branch", () => {
  test.each(["gfx900", "gfx1200"])("on %s makes long the one that spans it, as llvm-mc measures them", (target) => {
    const { program, names } = placed(target, 10, ["s_cbranch_execz", 4], 32766, ["s_cbranch_vccnz", 0]);
    expect(names).toEqual(["s_cbranch_execnz", "s_setpc_b64", "s_cbranch_vccz", "s_setpc_b64"]);
    const [ours, theirs] = [
      linkModule([program], null, program.target),
      assembleObject(printModule([program], null, program.target), target),
    ]
      .map((bytes) => readCodeObject(bytes).sections.find(({ executable }) => executable)!.bytes);
    expect(theirs.length).toBeGreaterThan(4 * 32776);
    expect(theirs.findIndex((byte, at) => byte !== ours[at])).toBe(-1);
  });
});
