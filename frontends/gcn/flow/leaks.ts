/**
 * Finds the code addresses that a kernel uses as values. A direct call computes its callee's address too, but that one
 * cannot turn up in a pointer. Counting it would make every function that calls through a pointer look recursive.
 */
import { loops } from "../../../ir/analyses/loops.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";

/** The addresses in the executable that go into anything but a comparison, another address or a jump. */
export function leakedAddresses(fn: Fn): Set<number> {
  /** By value id, the address in the executable that its low word is; NaN if it is not always the same one. */
  const addressOf = new Float64Array(fn.idLimit).fill(NaN), leaked = new Set<number>();
  const isAddress = ({ id }: Inst): boolean => !Number.isNaN(addressOf[id]);
  for (const block of loops(fn).order) {
    for (let inst = block.first; inst !== null; inst = inst.next) {
      const { op, id } = inst;
      if (op === Op.data) addressOf[id] = 0;
      else if (op === Op.add && inst.b.isConstant) addressOf[id] = addressOf[inst.a.id] + inst.b.imm;
      else if (op === Op.trunc) addressOf[id] = addressOf[inst.a.id];
    }
  }
  fn.forEach((inst) => {
    // A jump goes by its target's distance from the start of the executable.
    if (isAddress(inst) || inst.type === Type.i1 || (inst.op === Op.sub && isAddress(inst.b))) return;
    for (let i = inst.operandCount - 1; i >= 0; i--) {
      if (isAddress(inst.operand(i))) leaked.add(addressOf[inst.operand(i).id]);
    }
  });
  return leaked;
}
