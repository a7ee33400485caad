/**
 * Removes what cannot affect the result: unused values (cycles of phis too), blocks that cannot be reached, and branches
 * whose sides do nothing. What has an effect comes from the op table, and stays whether or not its result is used. Loops
 * stay too, since one may never end. A general function keeps its empty branches.
 *
 *     %old = atomic add global %p, 1       %old = atomic add global %p, 1
 *     %c = eq %old, 0                 →    jump ^join
 *     branch %c, ^empty, ^join
 */
import { depthFirst } from "../ir/analyses/depth_first.ts";
import { LiveValues } from "../ir/analyses/live_values.ts";
import { loops } from "../ir/analyses/loops.ts";
import { meetingPoints } from "../ir/analyses/meeting_points.ts";
import type { Block } from "../ir/block.ts";
import { Builder } from "../ir/builder.ts";
import type { Fn } from "../ir/function.ts";
import { hasAddressedBlock } from "../ir/general/labels.ts";
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { effectsPreserved } from "../pipeline/invariants/effects_preserved.ts";
import { structured } from "../pipeline/invariants/structured.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The pass `dce`. */
export const dce: Pass<"dominance", never, "structured"> = definePass({
  name: "dce",
  summary: "Removes unused values, unreachable blocks and empty branches.",
  requires: [dominance],
  breaks: [structured],
  promises: [effectsPreserved],
  run(fn, { module }) {
    if (hasAddressedBlock(fn, module)) return LiveValues.sweep(fn);
    for (const block of fn.blocks) {
      const { op } = block.last!;
      if (op === Op.branch && block.last!.a.isConstant) jumpInstead(block, block.successors[1 - block.last!.a.imm]);
    }
    removeUnreachable(fn);
    if (fn.detail !== null) return LiveValues.sweep(fn);

    const points = meetingPoints(fn), live = findLive(fn, points);
    live.removeRest();
    for (const block of fn.blocks) {
      if (block.successors.length === 2 && !live.has(block.last!)) jumpInstead(block, points[block.id]!);
    }
    removeUnreachable(fn);
  },
});

/** Ends a block with a jump. `target` is one of its successors, or has no phis. */
function jumpInstead(block: Block, target: Block): void {
  const { fn } = block, branch = block.last!;
  new Builder(fn).before(branch).create(Op.jump, Type.void);
  fn.remove(branch);
  for (const successor of [...block.successors]) if (successor !== target) fn.removeEdge(block, successor);
  if (block.successors.length === 0) fn.addEdge(block, target);
}

function removeUnreachable(fn: Fn): void {
  const { number, preorder } = depthFirst(fn);
  if (preorder.length < fn.blocks.length) fn.removeBlocks(({ id }) => number[id] < 0);
}

/** A branch is live if anything live stands between it and where its lanes meet again. */
function findLive(fn: Fn, points: readonly (Block | null)[]): LiveValues {
  const { order, position } = loops(fn), live = new LiveValues(fn);
  // By block id, the innermost branch whose lanes have not met again by then.
  const within = fn.blocks.map((): Block | null => null), open: Block[] = [];
  for (const block of order) {
    const at = position[block.id];
    while (open.length > 0 && position[points[open[open.length - 1].id]!.id] <= at) open.pop();
    within[block.id] = open.at(-1) ?? null;
    if (points[block.id] === null) live.add(block.last!);
    else if (block.successors.length === 2) open.push(block);
  }
  live.addEffects(false);
  live.close((inst) => {
    const branch = within[inst.block!.id];
    if (branch !== null) live.add(branch.last!);
    if (inst.op === Op.phi) { for (const from of inst.block!.predecessors) live.add(from.last!); }
  });
  return live;
}
