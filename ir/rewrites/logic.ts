/** What can be told about two i1 values from a short look at their definitions. A false answer proves nothing. */
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";

/** Whether one is the complement of the other. */
export function opposite(x: Inst, y: Inst): boolean {
  return (x.op === Op.not && x.a === y) || (y.op === Op.not && y.a === x);
}

/** Whether `y` is true in every lane where `x` is. */
export function implies(x: Inst, y: Inst, depth = 3): boolean {
  if (x === y || x.isZero || y.isAllOnes) return true;
  if (depth === 0) return false;
  if (x.op === Op.and && (implies(x.a, y, depth - 1) || implies(x.b, y, depth - 1))) return true;
  return y.op === Op.or && (y.a === x || y.b === x);
}

/** Whether they are never both true. */
export function excludes(x: Inst, y: Inst): boolean {
  return (y.op === Op.not && implies(x, y.a, 2)) || (x.op === Op.not && implies(y, x.a, 2));
}
