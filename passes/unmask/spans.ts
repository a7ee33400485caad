/** How far each value's uses reach. */
import { loops } from "../../ir/analyses/loops.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";

/** By value id: how often it is used, and the first and last position in the block order at which it is. */
export class Spans {
  readonly count: Int32Array;
  readonly first: Int32Array;
  readonly last: Int32Array;
  private readonly position: Int32Array;

  constructor(fn: Fn) {
    this.position = loops(fn).position;
    this.count = int32Table(fn.idLimit);
    this.first = int32Table(fn.idLimit).fill(fn.blocks.length);
    this.last = int32Table(fn.idLimit);
    for (const block of fn.blocks) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        for (let i = inst.operandCount - 1; i >= 0; i--) {
          this.add(inst.operand(i), inst.op === Op.phi ? block.predecessors[i] : block);
        }
      }
    }
  }

  /** Counts a use in a block. A phi's is in the predecessor that it goes with. */
  add({ id }: Inst, block: Block): void {
    this.count[id]++;
    this.first[id] = Math.min(this.first[id], this.position[block.id]);
    this.last[id] = Math.max(this.last[id], this.position[block.id]);
  }
}
