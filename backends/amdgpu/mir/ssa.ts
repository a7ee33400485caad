/** The invariant that selection gives to the stages before allocation. */
import { int32Table } from "../../../ir/side_tables.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { Kind, type MachineBlock, type MachineInst } from "./instruction.ts";
import { dwordsOf, File, isVirtual, offsetOf, registerOf } from "./operand.ts";
import type { Program } from "./program.ts";
import type { MachineInvariant, MachineViolation } from "./stage.ts";

/**
 * Dominance in one of the two graphs, as intervals of a preorder. Forward edges decide it, since a loop has one entry. A
 * block that the graph does not reach dominates nothing.
 */
function dominance(blocks: readonly MachineBlock[], file: File): (above: number, below: number) => boolean {
  const parent = int32Table(blocks.length), size = int32Table(blocks.length).fill(1);
  for (const block of blocks) {
    let common = -1;
    for (let { id } of file === File.vector ? block.logicalPredecessors : block.linearPredecessors) {
      if (id >= block.id) continue;
      while (common >= 0 && common !== id) common > id ? common = parent[common] : id = parent[id];
      common = id;
    }
    parent[block.id] = Math.max(common, 0);
  }
  for (let id = blocks.length - 1; id > 0; id--) size[parent[id]] += size[id];
  const start = int32Table(blocks.length), free = int32Table(blocks.length).fill(1);
  for (let id = 1; id < blocks.length; id++) {
    start[id] = start[parent[id]] + free[parent[id]];
    free[parent[id]] += size[id];
  }
  return (above, below) => start[below] >= start[above] && start[below] < start[above] + size[above];
}

function check({ blocks, files, widths, inputs }: Program): MachineViolation[] {
  const violations: MachineViolation[] = [], homes = int32Table(files.length).fill(-1);
  const dominates = [dominance(blocks, File.scalar), dominance(blocks, File.vector)];
  let inst: MachineInst, here = 0;
  const report = (message: string): void => void violations.push({ message, inst });
  function write(operand: number): void {
    if (!isVirtual(operand)) return;
    const register = registerOf(operand);
    if (homes[register] >= 0) report(`writes register ${register} again`);
    if (dwordsOf(operand) !== widths[register]) report(`writes only a part of register ${register}`);
    homes[register] = here;
  }
  function read(operand: number): void {
    if (!isVirtual(operand)) return operand < NONE ? report("has a constant that was never encoded") : undefined;
    const register = registerOf(operand), home = homes[register];
    if (offsetOf(operand) + dwordsOf(operand) > widths[register]) report(`reads past the end of register ${register}`);
    if (home !== here && (home < 0 || !dominates[files[register]](home, here))) {
      report(`reads register ${register}, which is not written on every path to it`);
    }
  }
  function visit(list: readonly MachineInst[]): void {
    for (inst of list) {
      if (inst.kind !== Kind.phi) inst.sources?.forEach(read);
      read(inst.src0), read(inst.src1), read(inst.src2), read(inst.src3), read(inst.tied);
      read(inst.addr), read(inst.data), read(inst.data1), read(inst.base), read(inst.soffset);
      write(inst.dst), write(inst.sdst);
    }
  }
  for (const { operand } of inputs) if (isVirtual(operand)) homes[registerOf(operand)] = 0;
  for (const { id, phis, head, body, tail } of blocks) {
    here = id;
    visit(phis), visit(head), visit(body), visit(tail);
  }
  for (const block of blocks) {
    for (inst of block.phis) {
      const from = files[registerOf(inst.dst)] === File.vector ? block.logicalPredecessors : block.linearPredecessors;
      if (inst.sources!.length !== from.length) report(`has not one source for each of ${from.length} predecessors`);
      else inst.sources!.forEach((source, i) => (here = from[i].id, read(source)));
    }
  }
  return violations;
}

/** Each virtual register is written once, and before it is read. */
export const machineSsa: MachineInvariant = {
  name: "machine-ssa",
  summary: "Each virtual register is written once and whole, on every path of its graph to each read of it.",
  check,
};
