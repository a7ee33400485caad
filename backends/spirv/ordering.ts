/**
 * Which barriers must order global memory as well as shared. That costs a host far more, and most barriers only guard
 * a tile in shared memory:
 *
 *     %x = load global %p    store shared %a, %x    barrier    ...    store global %q, %y
 *
 * A barrier orders global memory if a write since the last barrier may meet an access after it, or a read that is still
 * in use may meet a write. A read whose value has gone into shared memory, and is needed no more, is over.
 */
import { isAccess } from "../../ir/accesses.ts";
import { defineAnalysis } from "../../ir/analyses/analysis.ts";
import { structure } from "../../ir/analyses/structure.ts";
import { hasUnevenBarrier } from "../../ir/analyses/wave_dependence.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Scope, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table, uint8Table } from "../../ir/side_tables.ts";

/** What lies on one side of a point: as far as the nearest barrier, and for the last, beyond it too. */
const Seen = { read: 1, write: 2, liveRead: 4, anyRead: 8, anyWrite: 16 };

const isGlobal = (inst: Inst): boolean => isAccess(inst) && spaceOf(inst.aux) === Space.global;

function meetsBarrier(from: Inst, direction: "previous" | "next"): boolean {
  let inst = from[direction];
  for (let steps = 0; inst !== null && inst.op.pure && steps < 64; steps++) inst = inst[direction];
  return inst?.op === Op.barrier;
}

/** Whether a fence only repeats what a barrier beside it does. Machine code has the two as separate instructions. */
export function repeatsBarrier(fence: Inst): boolean {
  return fence.imm === Scope.workgroup && (meetsBarrier(fence, "previous") || meetsBarrier(fence, "next"));
}

/** A function cut at its barriers into numbered stretches, from 1, in the order in which it is written. */
class Stretches {
  /** By block id, its global accesses, barriers and `waveSync`s in order. */
  readonly events: Inst[][];
  /** By instruction id, the stretch whose global reads its value may come from; 0 for none. */
  readonly source: Int32Array;
  /** The stretches whose reads are still in use after their end. */
  readonly live: Set<number> = new Set();
  private current = 1;

  constructor(fn: Fn) {
    const { order, join, latch } = structure(fn), barriersTo = int32Table(order.length);
    const heads: Block[] = [], loops: Block[] = [];
    this.events = order.map(() => []);
    this.source = int32Table(fn.idLimit);
    for (const { block } of fn.find(Op.barrier)) barriersTo[block!.id]++;
    let barriers = 0;
    for (const { id } of order) barriersTo[id] = barriers += barriersTo[id];
    for (const block of order) {
      const last = latch[block.id];
      let chosenBy = 0;
      if (last !== null) {
        const entry = block.predecessors.find((from) => from !== last)!;
        if (barriersTo[last.id] === barriersTo[entry.id]) chosenBy = this.current;
        else this.current++, loops.push(block);
      } else if (block.predecessors.length === 2) chosenBy = this.use(heads.pop()!.last!.a);
      this.walk(block, chosenBy);
      if (join[block.id] !== null) heads.push(block);
      if (loops.length > 0 && latch[loops.at(-1)!.id] === block) this.goRound(loops.pop()!, block);
    }
  }

  /** Gives the current stretch if a value comes from its reads, and else 0. */
  private use({ id }: Inst): number {
    const stretch = this.source[id];
    if (stretch === 0 || stretch === this.current) return stretch;
    this.live.add(stretch);
    return 0;
  }

  /** `chosenBy` is the source of whatever picks the operands of the block's phis. */
  private walk(block: Block, chosenBy: number): void {
    for (let inst = block.first; inst !== null; inst = inst.next) {
      const { op } = inst;
      let source = op === Op.phi ? chosenBy : 0;
      for (let i = inst.operandCount - 1; i >= 0; i--) source |= this.use(inst.operand(i));
      if (op === Op.barrier) this.current++;
      if (op === Op.barrier || op === Op.waveSync) this.events[block.id].push(inst);
      else if (isGlobal(inst)) this.events[block.id].push(inst), source = this.current;
      // A driver may turn private memory back into values.
      else if (op === Op.store && source !== 0 && spaceOf(inst.aux) === Space.private) this.live.add(source);
      this.source[inst.id] = source;
    }
  }

  private goRound(header: Block, latch: Block): void {
    const edge = header.predecessors.indexOf(latch);
    for (let phi = header.first!; phi.op === Op.phi; phi = phi.next!) this.live.add(this.source[phi.operand(edge).id]);
  }
}

/** By the id of each barrier and `waveSync`, what is {@link Seen} before it, or after it. */
function look(fn: Fn, { events, source, live }: Stretches, forward: boolean): Uint8Array {
  const seen = uint8Table(fn.idLimit), arriving = uint8Table(fn.blocks.length), work = fn.blocks.slice();
  for (let block = work.pop(); block !== undefined; block = work.pop()) {
    let state = arriving[block.id];
    for (const inst of forward ? events[block.id] : events[block.id].toReversed()) {
      seen[inst.id] = state;
      if (inst.op === Op.barrier) state &= Seen.anyRead | Seen.anyWrite;
      else if (inst.op.writes) state |= Seen.write | Seen.anyWrite;
      else if (inst.op.reads) state |= Seen.read | Seen.anyRead | (live.has(source[inst.id]) ? Seen.liveRead : 0);
    }
    for (const next of forward ? block.successors : block.predecessors) {
      if ((state & ~arriving[next.id]) === 0) continue;
      arriving[next.id] |= state;
      work.push(next);
    }
  }
  return seen;
}

/** Tells whether a barrier or a `waveSync` of a structured kernel must order global memory. */
export const ordersGlobal: (fn: Fn) => (sync: Inst) => boolean = defineAnalysis("code", (fn) => {
  // Through a fence, a barrier passes on what other waves have released or acquired.
  if (fn.kernel!.resources !== undefined || !fn.find(Op.fence).every(repeatsBarrier)) return () => true;
  const stretches = new Stretches(fn), before = look(fn, stretches, true), after = look(fn, stretches, false);
  const meets = ({ id, op }: Inst): boolean => {
    const [earlier, read, write] = op === Op.barrier
      ? [Seen.liveRead, Seen.anyRead, Seen.anyWrite]
      : [Seen.read, Seen.read, Seen.write];
    return ((before[id] & Seen.write ? read | write : before[id] & earlier ? write : 0) & after[id]) !== 0;
  };
  // Waves that meet at different barriers must agree on what is ordered.
  const barriers = fn.find(Op.barrier);
  return barriers.some(meets) && !barriers.every(meets) && hasUnevenBarrier(fn) ? () => true : meets;
});
