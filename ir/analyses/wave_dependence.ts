/** Whether it matters to a function how its threads are grouped into waves. */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { Op, ops } from "../ops.ts";
import { int32Table, uint8Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";
import { structure } from "./structure.ts";
import { uniformityAcrossWaves } from "./uniformity.ts";

const crossLaneOps = ops.filter((op) => op.convergent && op !== Op.barrier);

/** Whether a function has a convergent op other than `barrier`. */
export function dependsOnWave(fn: Fn): boolean {
  return fn.find(...crossLaneOps).length > 0;
}

function touchesMemory(block: Block): boolean {
  for (let inst = block.first; inst !== null; inst = inst.next) if (inst.op.reads || inst.op.effect) return true;
  return false;
}

/**
 * Whether some threads of a workgroup may pass a barrier by and then go on working. A barrier counts waves, so such a
 * function means something else once its threads are grouped differently. Threads that pass a barrier by only to end,
 * as after `if (i >= n) return`, do no harm. A function that is not structured gets no benefit of the doubt.
 */
export const hasUnevenBarrier: (fn: Fn) => boolean = defineAnalysis("code", (fn) => {
  const barriers = fn.find(Op.barrier);
  if (barriers.length === 0) return false;
  const { order, join, latch, fault } = structure(fn);
  if (fault !== null) return true;
  const facts = uniformityAcrossWaves(fn);

  // Running counts over the order, so that any stretch of blocks can be asked about at once.
  const place = int32Table(order.length), waits = uint8Table(order.length);
  const barriersBefore = int32Table(order.length + 1), workBefore = int32Table(order.length + 1);
  for (const { block } of barriers) waits[block!.id] = 1;
  order.forEach((block, at) => {
    place[block.id] = at;
    barriersBefore[at + 1] = barriersBefore[at] + waits[block.id];
    workBefore[at + 1] = workBefore[at] + +touchesMemory(block);
  });

  let loopEnd = 0;
  return order.some((block, at) => {
    const last = latch[block.id], meeting = join[block.id];
    if (last !== null) {
      loopEnd = Math.max(loopEnd, place[last.id] + 1);
      if (facts.isDivergent(last) && barriersBefore[place[last.id] + 1] > barriersBefore[at]) return true;
    }
    if (meeting === null || !facts.isDivergent(block)) return false;
    const end = place[meeting.id], middle = place[block.successors[1].id];
    if (barriersBefore[end] === barriersBefore[at + 1]) return false;
    const bothSidesWork = workBefore[middle] > workBefore[at + 1] && workBefore[end] > workBefore[middle];
    return at < loopEnd || bothSidesWork || workBefore[order.length] > workBefore[end];
  });
});

/** Whether a function is a kernel whose waves must be kept as they are, whatever the host's are. */
export function needsOwnWaves(fn: Fn): boolean {
  return fn.kernel !== null && (dependsOnWave(fn) || hasUnevenBarrier(fn));
}

/** Whether a function is a kernel that needs its waves, and they are wider than a subgroup of this size. */
export function outgrowsSubgroup(fn: Fn, subgroupSize: number): boolean {
  return fn.kernel !== null && fn.kernel.waveSize > subgroupSize && needsOwnWaves(fn);
}
