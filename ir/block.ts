/** Basic blocks. */
import type { Fn } from "./function.ts";
import type { Name } from "./general/detail.ts";
import type { Inst } from "./instruction.ts";
import { listOf } from "./lists.ts";
import { Op } from "./ops.ts";

/**
 * Phis, then other instructions, then one terminator, in a linked list: `for (let i = block.first; i; i = i.next)`.
 * Two blocks have at most one edge in each direction between them, and the entry has no predecessor.
 */
export class Block {
  /** Its index in `fn.blocks`; -1 after removal. */
  id: number;
  readonly fn: Fn;
  /** In a general function, its label. */
  name: Name | null = null;
  first: Inst | null = null;
  last: Inst | null = null;
  /** In the order of its phis' operands. Change edges through the methods of `Fn`. */
  readonly predecessors: Block[] = listOf();
  /** For a branch, the true target and then the false one. */
  readonly successors: Block[] = listOf();

  constructor(id: number, fn: Fn) {
    this.id = id;
    this.fn = fn;
  }

  /** The last instruction, if the block has been ended. */
  get terminator(): Inst | null {
    return this.last !== null && this.last.op.terminator ? this.last : null;
  }

  /** The first instruction that is not a phi. */
  get afterPhis(): Inst | null {
    let inst = this.first;
    while (inst !== null && inst.op === Op.phi) inst = inst.next;
    return inst;
  }
}
