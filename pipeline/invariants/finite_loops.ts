/**
 * The invariant that a back end needs if its language, like C++, leaves a loop that never ends undefined: a compiler
 * may then take the exit's condition for true, and drop the checks that follow.
 */
import { accessesTo } from "../../ir/accesses.ts";
import { inLoop, type Loop, loops } from "../../ir/analyses/loops.ts";
import { structure } from "../../ir/analyses/structure.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { isVolatile } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth } from "../../ir/types.ts";
import { defineInvariant } from "../plugin.ts";

/** How far to look into the `and`, `or` and `not` of a condition. */
const deepestCondition = 4;
/** A bound and a step below this leave room for a counter to pass the bound before it wraps. */
const modest = 2 ** 30;

/** A value that is `start` plus a multiple of `step`, one more in each iteration. */
interface Counter {
  readonly start: Inst;
  readonly step: Inst;
}

function counterOf(value: Inst, header: Block, latch: Block): Counter | null {
  const phi = value.op === Op.add && value.b.isConstant ? value.a : value;
  if (phi.op !== Op.phi || phi.block !== header) return null;
  const back = header.predecessors.indexOf(latch), next = phi.operand(back);
  if (next.op !== Op.add || next.a !== phi || !next.b.isConstant || next.b.imm === 0) return null;
  return value === phi || value === next ? { start: phi.operand(1 - back), step: next.b } : null;
}

/** Whether a counter, which wraps, is sure to equal `bound` some time. */
function meets({ start, step }: Counter, bound: Inst): boolean {
  const stride = step.imm & -step.imm;
  return stride === 1 || (start.isConstant && bound.isConstant && (bound.imm - start.imm & stride - 1) === 0);
}

const isModest = (x: Inst): boolean => x.isConstant && x.aux === 0 && x.imm >= 0 && x.imm < modest;

/** Whether a loop that goes on while `condition` is `repeats` is sure to end. */
function ends(condition: Inst, repeats: boolean, loop: Loop, latch: Block, depth: number): boolean {
  const { op } = condition;
  if (condition.isConstant) return condition.isZero === repeats;
  if (op === Op.not) return depth > 0 && ends(condition.a, !repeats, loop, latch, depth - 1);
  if (op === (repeats ? Op.and : Op.or)) {
    return depth > 0 && [condition.a, condition.b].some((part) => ends(part, repeats, loop, latch, depth - 1));
  }
  const strict = op === Op.ult || op === Op.slt, ordered = strict || op === Op.ule || op === Op.sle;
  if (!ordered && op !== (repeats ? Op.ne : Op.eq)) return false;
  return [0, 1].some((side) => {
    const counter = counterOf(condition.operand(side), loop.header, latch), bound = condition.operand(1 - side);
    if (counter === null || (bound.block !== null && inLoop(loops(latch.fn), loop, bound.block))) return false;
    if ((!ordered || strict === repeats) && meets(counter, bound)) return true;
    return ordered && side === (repeats ? 0 : 1) && bitWidth(bound.type) >= 32 && isModest(bound) &&
      isModest(counter.step);
  });
}

/** The loops of a structured function that may never end, and have no effect that C++ counts as progress. */
export function findEndless(fn: Fn): Loop[] {
  const { all, loopOf } = loops(fn), { latch, depth, fault } = structure(fn);
  if (all.length === 0 || fault !== null) return [...all];
  const progresses = new Uint8Array(all.length);
  const watched = accessesTo(fn).filter(({ op, aux, a }) =>
    (op.attribute === "atomic" || isVolatile(aux)) && a.isAllOnes
  );
  for (const { block } of [...watched, ...fn.find(Op.barrier)]) {
    const loop = loopOf[block!.id];
    if (loop !== null && depth[block!.id] === depth[loop.header.id]) progresses[loop.id] = 1;
  }
  return all.filter((loop) => {
    const last = latch[loop.header.id]!;
    return !progresses[loop.id] &&
      !ends(last.last!.a, last.successors[0] === loop.header, loop, last, deepestCondition);
  });
}

/** Every loop is sure to end, or makes progress. */
export const finiteLoops = defineInvariant({
  name: "finite-loops",
  summary: "Every loop is sure to end, or has an atomic, a volatile access or a barrier in each iteration.",
  check: (fn) =>
    findEndless(fn).map(({ header }) => ({ message: "is in a loop that may never end", inst: header.last! })),
});
