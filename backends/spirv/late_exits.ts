/**
 * Loops for a host that goes on computing a loop's values in the lanes that have left it. Only phis keep each lane's
 * own, so a lane goes round once more with its results in phis, and leaves from the header:
 *
 * ```
 * do { x = ... } while (again)      →     for (left = false; !left; left = !again, kept = x) { x = ... }
 * use(x)                                  use(kept)
 * ```
 */
import { structure } from "../../ir/analyses/structure.ts";
import type { Block } from "../../ir/block.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { Type } from "../../ir/types.ts";
import type { FunctionWriter } from "./function_writer.ts";

/** A phi of an open loop, and where in the body its operand from the latch is to be filled in. */
interface Carried {
  readonly id: number;
  readonly hole: number;
}

/** Prints the two ends of each loop of one kernel. */
export class LateExits {
  private readonly w: FunctionWriter;
  private readonly order: readonly Block[];
  /** By block id, its index in `order`. */
  private readonly position: Int32Array;
  /** By instruction id, the position of the last block that needs it. */
  private readonly lastUse: Int32Array;
  private readonly loops: { readonly left: Carried; readonly results: readonly (readonly [Inst, Carried])[] }[] = [];

  constructor(w: FunctionWriter) {
    const { fn } = w, position = this.position = int32Table(fn.blocks.length);
    const lastUse = this.lastUse = int32Table(fn.idLimit);
    this.w = w;
    this.order = structure(fn).order;
    this.order.forEach((block, index) => position[block.id] = index);
    fn.forEach((inst) => {
      const block = inst.block!;
      for (let i = 0; i < inst.operandCount; i++) {
        const { id } = inst.operand(i), from = inst.op === Op.phi ? block.predecessors[i] : block;
        lastUse[id] = Math.max(lastUse[id], position[block.id], position[from.id]);
      }
    });
  }

  /** Ends a header, which was entered from the label `from` and has its own phis, and starts the body. */
  open(header: Block, latch: Block, from: number, exit: number, back: number): void {
    const { w } = this, end = this.position[latch.id], results: [Inst, Carried][] = [];
    const carry = (type: Type): Carried => ({
      id: w.phi(type, w.module.constant(type, 0), from, 0, back),
      hole: w.body.length - 2,
    });
    for (const block of this.order.slice(this.position[header.id], end + 1)) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (this.lastUse[inst.id] > end) results.push([inst, carry(inst.type)]);
      }
    }
    const left = carry(Type.i1), stay = w.id();
    this.loops.push({ left, results });
    w.openLoop(exit, back);
    w.branch(left.id, exit, stay);
    w.begin(stay);
  }

  /** Ends the latch of the innermost loop. From here on, the loop's results are its phis. */
  close(leaves: number, back: number, header: number): void {
    const { w } = this, { left, results } = this.loops.pop()!;
    w.body.data[left.hole] = leaves;
    for (const [inst, { id, hole }] of results) {
      w.body.data[hole] = w.value(inst);
      w.ids[inst.id] = id;
    }
    w.jump(back);
    w.closeLoop(back, header);
  }
}
