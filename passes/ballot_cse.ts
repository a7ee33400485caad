/**
 * Replaces a ballot, or another cross-lane op, by an equal earlier one that the same lanes took. It never merges across
 * a change in the lanes: a divergent branch, a loop that lanes leave one by one, a call or a demote.
 *
 *     %a = ballot %p                  %a = ballot %p
 *     %b = ballot %p             →    branch %divergent, ^then, ^join
 *     branch %divergent, ...          ^then:  %c = ballot %p      ; fewer lanes
 *     ^then:  %c = ballot %p          ^join:                      ; %d is %a
 *     ^join:  %d = ballot %p
 */
import { dominators } from "../ir/analyses/dominators.ts";
import { loops } from "../ir/analyses/loops.ts";
import { meetingPoints } from "../ir/analyses/meeting_points.ts";
import { uniformity } from "../ir/analyses/uniformity.ts";
import type { Fn } from "../ir/function.ts";
import type { Inst } from "../ir/instruction.ts";
import type { OpInfo } from "../ir/op_info.ts";
import { ops } from "../ir/ops.ts";
import { int32Table } from "../ir/side_tables.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalarValues } from "../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The pass `ballot-cse`. */
export const ballotCse: Pass<"dominance" | "scalar-values", "unique-ballots", never> = definePass({
  name: "ballot-cse",
  summary: "Merges ballots, votes and shuffles that the same lanes take of the same values.",
  requires: [dominance, scalarValues],
  establishes: [uniqueBallots],
  run(fn) {
    if (!hasRepeats(fn)) return;
    const tree = dominators(fn), { sets, count } = laneSets(fn), earlier = new Map<string, Inst>();
    let fresh = count;
    for (const block of [...tree.preorder, ...fn.blocks.filter((block) => !tree.contains(block))]) {
      let lanes = sets[block.id];
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (inst.op.changesLanes) lanes = fresh++;
        if (!isLaneQuery(inst.op)) continue;
        const key = `${lanes} ${questionOf(inst)}`;
        const twin = earlier.get(key);
        if (twin !== undefined && (twin.block === block || tree.dominates(twin.block!, block))) fn.replace(inst, twin);
        else earlier.set(key, inst);
      }
    }
  },
});

/** Whether its result depends only on its operands and on which lanes are there. */
function isLaneQuery(op: OpInfo): boolean {
  return op.convergent && !op.effect;
}

const laneQueries = ops.filter(isLaneQuery);

function hasRepeats(fn: Fn): boolean {
  const queries = fn.find(...laneQueries);
  return new Set(queries.map(questionOf)).size < queries.length;
}

function questionOf(inst: Inst): string {
  let question = `${inst.op.id} ${inst.imm} ${inst.aux}`;
  for (let i = 0; i < inst.operandCount; i++) question += ` ${inst.operand(i).id}`;
  return question;
}

/** Numbers the blocks so that, of two with one number, the dominated one starts with the lanes that the other did. */
function laneSets(fn: Fn): { sets: Int32Array; count: number } {
  const { order, position, loopOf } = loops(fn),
    tree = dominators(fn),
    points = meetingPoints(fn),
    facts = uniformity(fn);
  const wholeWave = fn.blocks.length, sets = Int32Array.from(fn.blocks, ({ id }) => id);
  // By position, how many earlier blocks can lose lanes.
  const losses = int32Table(order.length + 1);
  order.forEach((block, at) => {
    let inst = block.first;
    while (inst !== null && !inst.op.changesLanes) inst = inst.next;
    losses[at + 1] = losses[at] + +(inst !== null);
  });
  for (const block of order) {
    if (facts.wholeWave(block)) sets[block.id] = wholeWave;
    const at = position[block.id], point = points[block.id], loop = loopOf[block.id];
    if (loop?.irreducible || losses[at + 1] > losses[at]) continue;
    if (point !== null && tree.dominates(block, point) && losses[position[point.id]] === losses[at]) {
      sets[point.id] = sets[block.id];
    }
    for (const next of facts.isDivergent(block) ? [] : block.successors) {
      if (next.predecessors.length === 1 && loopOf[next.id] === loop) sets[next.id] = sets[block.id];
    }
  }
  return { sets, count: wholeWave + 1 };
}
