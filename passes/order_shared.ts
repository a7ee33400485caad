/**
 * Spells out the order that a wave running in step gives its accesses to shared memory. Machine code needs no
 * instruction for it, so any write followed by an access, or read followed by a write, may be lanes talking.
 *
 *     store shared %mine, %x          store shared %mine, %x
 *     %y = load shared %other    →    waveSync
 *                                     %y = load shared %other
 */
import { accessesTo } from "../ir/accesses.ts";
import { uses } from "../ir/analyses/uses.ts";
import { Update, updateOf } from "../ir/atomics.ts";
import type { Block } from "../ir/block.ts";
import { Builder } from "../ir/builder.ts";
import type { Fn } from "../ir/function.ts";
import { type Inst, noOrigin } from "../ir/instruction.ts";
import { Space, spaceOf } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { int8Table } from "../ir/side_tables.ts";
import { Type } from "../ir/types.ts";
import { fitsHost } from "../pipeline/invariants/fits_host.ts";
import { noCalls } from "../pipeline/invariants/no_calls.ts";
import { orderedWaves } from "../pipeline/invariants/ordered_waves.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { waveFlow } from "../pipeline/invariants/wave_flow.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/**
 * The accesses since the lanes were last ordered, as a set. A count is an atomic sum whose result goes unused. Counts
 * need no order among themselves, any more than reads do, and a write is like both at once.
 */
const nothing = 0, read = 1, count = 2, write = read | count;
/** For an instruction or a block that leaves that as it is. */
const unchanged = -1;

/** The pass `order-shared`. */
export const orderShared: Pass<"no-calls" | "scalar", "ordered-waves", "wave-flow" | "fits-host"> = definePass({
  name: "order-shared",
  summary: "Puts a `waveSync` between the shared accesses that a lockstep wave orders by itself.",
  requires: [noCalls, scalar],
  establishes: [orderedWaves],
  breaks: [waveFlow, fitsHost],
  run(fn) {
    if (!fn.kernel?.lockstep) return;
    fn.kernel = { ...fn.kernel, lockstep: false };
    if (accessesTo(fn, Space.shared, Space.generic).length === 0) return;
    const counts = findCounts(fn),
      leaves = fn.blocks.map((block) => lastPending(block, counts)),
      arrives = int8Table(fn.blocks.length);
    const work = fn.blocks.filter(({ id }) => leaves[id] > nothing);
    while (work.length > 0) {
      const { id, successors } = work.pop()!, pending = leaves[id] === unchanged ? arrives[id] : leaves[id];
      for (const next of successors) {
        if ((pending & ~arrives[next.id]) === 0) continue;
        arrives[next.id] |= pending;
        if (leaves[next.id] === unchanged) work.push(next);
      }
    }
    const b = new Builder(fn);
    for (const block of fn.blocks) if (leaves[block.id] !== unchanged) order(b, block, arrives[block.id], counts);
  },
});

function findCounts(fn: Fn): ReadonlySet<number> {
  const sums = fn.find(Op.atomic).filter(({ aux, type }) =>
    spaceOf(aux) === Space.shared && updateOf(aux) === Update.add && type === Type.i32
  );
  if (sums.length === 0) return new Set();
  const { start } = uses(fn);
  return new Set(sums.map(({ id }) => id).filter((id) => start[id] === start[id + 1]));
}

function pendingAfter({ op, aux, id }: Inst, counts: ReadonlySet<number>): number {
  if (op === Op.barrier || op === Op.waveSync) return nothing;
  if (op.attribute !== "access" && op.attribute !== "atomic") return unchanged;
  if (spaceOf(aux) !== Space.shared && spaceOf(aux) !== Space.generic) return unchanged;
  return !op.writes ? read : counts.has(id) ? count : write;
}

function lastPending(block: Block, counts: ReadonlySet<number>): number {
  let inst = block.last;
  while (inst !== null && pendingAfter(inst, counts) === unchanged) inst = inst.previous;
  return inst === null ? unchanged : pendingAfter(inst, counts);
}

function order(b: Builder, block: Block, pending: number, counts: ReadonlySet<number>): void {
  let origin = noOrigin;
  for (let inst = block.first; inst !== null; inst = inst.next) {
    const next = pendingAfter(inst, counts);
    if (next === unchanged) continue;
    // The dwords of one guest instruction have no order among them.
    const together = next === pending && inst.origin === origin && origin !== noOrigin;
    if (pending !== nothing && next !== nothing && (pending | next) === write && !together) {
      b.before(inst).nullary(Op.waveSync);
    }
    pending = next;
    origin = inst.origin;
  }
}
