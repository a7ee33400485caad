/** Where a kernel may have written global memory, which decides what scalar loads may read and what a barrier must do. */
import { accessesTo } from "../../../ir/accesses.ts";
import { loops } from "../../../ir/analyses/loops.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { alignmentOf, isVolatile, Scope, Space, spaceOf } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { uint8Table } from "../../../ir/side_tables.ts";

/** The facts about one function. */
export class Interference {
  /** Whether it writes global memory at all. */
  readonly writes: boolean;
  /** Whether a write to global memory may come before a barrier or a fence. */
  readonly publishes: boolean;
  /** By id, 1 for a load of global memory that comes before every write, and before all that could reveal another's. */
  private readonly early: Uint8Array;

  constructor(fn: Fn) {
    const { order, loopOf } = loops(fn), isGlobal = (inst: Inst): boolean => spaceOf(inst.aux) === Space.global;
    // A function's caller may write anything.
    const isCalled = fn.kernel!.registers?.convention === "function";
    this.writes = isCalled || [...accessesTo(fn, Space.global), ...fn.find(Op.amdWrite)].some(({ op }) => op.writes);
    this.early = uint8Table(fn.idLimit);
    let written = isCalled, revealed = false, publishes = false;
    // The whole of an outermost loop comes before each of its instructions.
    let loads: Inst[] = [], syncs = false, loopEnd = 0;
    const settle = (): void => {
      if (!written && !revealed) { for (const load of loads) this.early[load.id] = 1; }
      publishes ||= syncs && written;
      if (loads.length > 0) loads = [];
      syncs = false;
    };
    order.forEach((block, position) => {
      loopEnd = Math.max(loopEnd, loopOf[block.id]?.end ?? 0);
      for (let inst = block.first; inst !== null; inst = inst.next) {
        const { op } = inst;
        if (op.pure) continue;
        if (op.guarded && isGlobal(inst)) {
          if (op.writes) written = true;
          else if (isVolatile(inst.aux)) revealed = true;
          else loads.push(inst);
        } else if (op === Op.barrier || op === Op.fence) {
          syncs = true;
          revealed ||= op === Op.fence && inst.imm === Scope.device;
        }
        if (position >= loopEnd) settle();
      }
      if (position + 1 === loopEnd) settle();
    });
    this.publishes = publishes;
    if (publishes) this.forgetAfterSync(fn);
  }

  /** Another wave may be ahead, on a path that comes later in the order, when this one passes a barrier. */
  private forgetAfterSync(fn: Fn): void {
    const { order, loopOf } = loops(fn);
    let synced = false;
    for (const block of order) {
      synced ||= loopOf[block.id] !== null;
      for (let inst = block.first; inst !== null; inst = inst.next) {
        synced ||= inst.op === Op.barrier || inst.op === Op.fence;
        if (synced) this.early[inst.id] = 0;
      }
    }
  }

  /** Whether the scalar cache, which no write updates, may serve a load if its address is uniform. */
  suitsScalarCache(load: Inst): boolean {
    const { aux } = load;
    return !isVolatile(aux) && alignmentOf(aux) >= 4 && (spaceOf(aux) === Space.constant || this.early[load.id] === 1);
  }
}
