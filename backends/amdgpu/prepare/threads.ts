/**
 * A thread's place, from the ids that the hardware gives. It gives none to the lanes that only pad a wave, so there they
 * follow from lane 0, which always has a thread. Afterwards `threadId` is the hardware's.
 */
import { Builder } from "../../../ir/builder.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";

/** Replaces each `threadIndex`, and in a padded kernel each `threadId`. */
export function placeThreads(fn: Fn): void {
  const { padding, block } = fn.kernel!, isPadded = padding > 1;
  const found = isPadded ? fn.find(Op.threadIndex, Op.threadId) : fn.find(Op.threadIndex);
  if (found.length === 0) return;
  const b = new Builder(fn).before(fn.entry.first!);
  const sizes = [0, 1].map((axis) => block === null ? b.nullary(Op.groupSize, axis) : b.i32(block[axis]));
  const idOf = (axis: number): Inst => {
    if (block?.[axis] === 1) return b.i32(0);
    return isPadded ? b.unary(Op.first, b.nullary(Op.threadId, axis)) : b.nullary(Op.threadId, axis);
  };
  let index = b.add(b.mul(b.add(b.mul(idOf(2), sizes[1]), idOf(1)), sizes[0]), idOf(0));
  if (isPadded) index = b.add(index, b.nullary(Op.laneId));
  const needsRow = found.some(({ op, imm }) => op === Op.threadId && imm > 0);
  const row = needsRow ? b.binary(Op.udiv, index, sizes[0]) : index, ids: Inst[] = [];
  const values = found.map(({ op, imm: axis }) =>
    op === Op.threadIndex
      ? index
      : ids[axis] ??= b.binary(axis === 2 ? Op.udiv : Op.urem, axis === 0 ? index : row, sizes[+(axis > 0)])
  );
  found.forEach((inst, i) => fn.replace(inst, values[i]));
}
