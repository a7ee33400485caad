/** Copies a function's body into another function. */
import type { Block } from "./block.ts";
import { Builder } from "./builder.ts";
import type { Fn } from "./function.ts";
import { General } from "./general/ops.ts";
import type { Inst } from "./instruction.ts";
import { Op } from "./ops.ts";

/**
 * Appends a copy of every block of `from` to `into`, with the edges in the same order, and gives the new blocks. It
 * needs no dominance, and it makes all the instructions before any constant.
 *
 * @param params What stands for each parameter.
 * @param calleeOf The new index of a callee, if the copy is for another module.
 */
export function copyBody(from: Fn, into: Fn, params: readonly Inst[], calleeOf?: (index: number) => number): Block[] {
  const blocks = from.blocks.map(() => into.addBlock()), copies = new Array<Inst>(from.idLimit), b = new Builder(into);
  from.params.forEach((param, i) => copies[param.id] = params[i]);
  for (const block of from.blocks) {
    b.atEnd(blocks[block.id]).block.name = block.name;
    for (const source of block.predecessors) b.block.predecessors.push(blocks[source.id]);
    for (const target of block.successors) b.block.successors.push(blocks[target.id]);
    for (let inst = block.first; inst !== null; inst = inst.next) {
      const imm = inst.op === Op.call && calleeOf !== undefined ? calleeOf(inst.imm) : inst.imm;
      b.origin = inst.origin;
      copies[inst.id] = b.create(inst.op, inst.type, null, null, null, null, imm, inst.aux);
      copies[inst.id].detail = inst.detail;
      if (inst.op.variadic) copies[inst.id].list = [];
    }
  }
  into.edgesChanged();
  from.forEach((inst) => {
    for (let i = 0, count = inst.operandCount; i < count; i++) {
      const { id, op, type, imm, aux, detail } = inst.operand(i);
      if (op === General.constant) copies[id] ??= into.generalConstant(detail!.constant!);
      copies[id] ??= op === Op.const ? into.constant(type, imm, aux) : into.undef(type);
      copies[inst.id].setOperand(i, copies[id]);
    }
  });
  return blocks;
}
