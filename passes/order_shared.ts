/**
 * Spells out the order that a wave running in step gives its accesses to shared memory. Machine code needs no
 * instruction for it, so any write followed by an access, or read followed by a write, may be lanes talking.
 *
 *     store shared %mine, %x          store shared %mine, %x
 *     %y = load shared %other    →    waveSync
 *                                     %y = load shared %other
 */
import { accessesTo } from "../ir/accesses.ts";
import type { Block } from "../ir/block.ts";
import { Builder } from "../ir/builder.ts";
import { type Inst, noOrigin } from "../ir/instruction.ts";
import { Space, spaceOf } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { int8Table } from "../ir/side_tables.ts";
import { fitsHost } from "../pipeline/invariants/fits_host.ts";
import { noCalls } from "../pipeline/invariants/no_calls.ts";
import { orderedWaves } from "../pipeline/invariants/ordered_waves.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { waveFlow } from "../pipeline/invariants/wave_flow.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The strongest access since the lanes were last ordered. */
const nothing = 0, read = 1, write = 2;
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
    const leaves = fn.blocks.map(lastPending), arrives = int8Table(fn.blocks.length);
    const work = fn.blocks.filter(({ id }) => leaves[id] > nothing);
    while (work.length > 0) {
      const { id, successors } = work.pop()!, pending = leaves[id] === unchanged ? arrives[id] : leaves[id];
      for (const next of successors) {
        if (pending <= arrives[next.id]) continue;
        arrives[next.id] = pending;
        if (leaves[next.id] === unchanged) work.push(next);
      }
    }
    const b = new Builder(fn);
    for (const block of fn.blocks) if (leaves[block.id] !== unchanged) order(b, block, arrives[block.id]);
  },
});

function pendingAfter({ op, aux }: Inst): number {
  if (op === Op.barrier || op === Op.waveSync) return nothing;
  if (op.attribute !== "access" && op.attribute !== "atomic") return unchanged;
  return spaceOf(aux) !== Space.shared && spaceOf(aux) !== Space.generic ? unchanged : op.writes ? write : read;
}

function lastPending(block: Block): number {
  let inst = block.last;
  while (inst !== null && pendingAfter(inst) === unchanged) inst = inst.previous;
  return inst === null ? unchanged : pendingAfter(inst);
}

function order(b: Builder, block: Block, pending: number): void {
  let origin = noOrigin;
  for (let inst = block.first; inst !== null; inst = inst.next) {
    const next = pendingAfter(inst);
    if (next === unchanged) continue;
    // The dwords of one guest instruction have no order among them.
    const together = next === pending && inst.origin === origin && origin !== noOrigin;
    if (pending + next > write && !together) b.before(inst).nullary(Op.waveSync);
    pending = next;
    origin = inst.origin;
  }
}
