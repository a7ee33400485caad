/**
 * A structured loop is left only from its latch, so the IR has a `break` as a flag. Printed as a `break` again, it saves
 * the host a join and a test in every trip, and shows it the loop's count:
 *
 *     do { if (c) { body } } while (c && again)     →     do { if (!c) break; body } while (again)
 */
import type { Block } from "../../ir/block.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";

/** The most instructions that a latch may have beside its phis. They are printed again after the loop. */
const mostRepeated = 8;

/** A side of an `if` that ends at a loop's latch, and from which every lane leaves the loop. */
export interface Break {
  readonly latch: Block;
  readonly exit: Block;
  /** Which of the latch's two predecessors ends that side. */
  readonly edge: number;
}

function onlyComputes(latch: Block): boolean {
  let inst = latch.last!.previous;
  for (let count = 0; inst !== null && inst.op.pure && count < mostRepeated; count++) inst = inst.previous;
  return inst === null || inst.op === Op.phi;
}

/** What an i1 is in the latch for a lane that came along an edge, given the condition of its `if`; null if not known. */
function truthAlong(
  value: Inst,
  latch: Block,
  edge: number,
  condition: Inst,
  taken: boolean,
  depth = 4,
): boolean | null {
  if (value.isConstant) return !value.isZero;
  if (value === condition) return taken;
  if (condition.op === Op.not && condition.a === value) return !taken;
  if (depth === 0) return null;
  const of = (operand: Inst): boolean | null => truthAlong(operand, latch, edge, condition, taken, depth - 1);
  if (value.op === Op.phi) return value.block === latch ? of(value.operand(edge)) : null;
  if (value.op !== Op.not && value.op !== Op.and && value.op !== Op.or) return null;
  const first = of(value.a), settling = value.op === Op.or;
  if (value.op === Op.not) return first === null ? null : !first;
  return first === settling || of(value.b) === settling ? settling : null;
}

/** The break in an `if` whose join is the latch of the loop at `header`; null if it has none. */
export function findBreak(header: Block, head: Block, latch: Block, position: Int32Array): Break | null {
  if (!onlyComputes(latch)) return null;
  const leavesIf = latch.successors[0] !== header, [ifTrue, ifFalse] = head.successors;
  const edge = latch.predecessors.findIndex((end, edge) => {
    const taken = end === head ? ifTrue === latch : position[end.id] < position[ifFalse.id];
    return truthAlong(latch.last!.a, latch, edge, head.last!.a, taken) === leavesIf;
  });
  return edge < 0 ? null : { latch, exit: latch.successors[leavesIf ? 0 : 1], edge };
}
