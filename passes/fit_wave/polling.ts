/** Finds loops in which one wave may be waiting for another, such as a spin lock's. */
import { isAccess } from "../../ir/accesses.ts";
import { inLoop, loops } from "../../ir/analyses/loops.ts";
import { structure } from "../../ir/analyses/structure.ts";
import { uniformityAcrossWaves } from "../../ir/analyses/uniformity.ts";
import { Update } from "../../ir/atomics.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Space, spaceOf, updateIdOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { uint8Table } from "../../ir/side_tables.ts";

/** How far to look into arithmetic that a loop repeats, to find that its result stays the same. */
const invariantDepth = 4;

/** Whether an access in a loop reads one place again and again, to see if another wave has changed it. */
function polls(fn: Fn, access: Inst): boolean {
  const forest = loops(fn), loop = forest.loopOf[access.block!.id]!, space = spaceOf(access.aux);
  const varies = (value: Inst, depth = invariantDepth): boolean => {
    if (value.block === null || !inLoop(forest, loop, value.block)) return false;
    if (!value.op.pure || depth === 0) return true;
    for (let i = 0; i < value.operandCount; i++) if (varies(value.operand(i), depth - 1)) return true;
    return false;
  };
  if (space === Space.constant || space === Space.private || varies(access.b)) return false;
  if (access.op === Op.load) return true;
  // Retrying with the value last seen, or drawing tickets, gets on whatever the other waves do.
  if (access.op === Op.atomic2) return !varies(access.d);
  return updateIdOf(access.aux) !== Update.add.id || access.c.isZero;
}

/** Whether a structured kernel has a loop that waves may leave at different times, going by what they poll in it. */
export function mayPoll(fn: Fn): boolean {
  const { all, loopOf } = loops(fn);
  if (all.length === 0) return false;
  const { order, join, latch } = structure(fn), facts = uniformityAcrossWaves(fn);
  const headOf = order.map((): Inst | null => null), seen = uint8Table(fn.idLimit), work: Inst[] = [];
  const visit = (inst: Inst | null): void => {
    if (inst === null || inst.block === null || loopOf[inst.block.id] === null || seen[inst.id]) return;
    seen[inst.id] = 1;
    work.push(inst);
  };
  for (const block of order) {
    const meeting = join[block.id], last = latch[block.id];
    if (meeting !== null) headOf[meeting.id] = block.last;
    if (last !== null && facts.isDivergent(last)) visit(last.last);
  }
  for (let inst = work.pop(); inst !== undefined; inst = work.pop()) {
    if (isAccess(inst) && polls(fn, inst)) return true;
    if (inst.op === Op.phi) visit(headOf[inst.block!.id]);
    for (let i = inst.operandCount - 1; i >= 0; i--) visit(inst.operand(i));
  }
  return false;
}
