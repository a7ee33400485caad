/** Makes single instructions act as if only the lanes of a mask were there. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { byOp, Op } from "../ops.ts";
import { Type } from "../types.ts";

/** The value of a cross-lane op among the lanes of `mask`, built from ops that see the whole wave. */
type CrossLane = (b: Builder, inst: Inst, mask: Inst, waveSize: number) => Inst;

const crossLane = byOp<CrossLane>({
  ballot: (b, inst, mask) => b.emit(Op.ballot, inst.type, b.and(mask, inst.a)),
  any: (b, inst, mask) => b.unary(Op.any, b.and(mask, inst.a)),
  shuffle: (b, inst, mask) => b.binary(Op.shuffle, b.emit(Op.select, Type.i32, mask, inst.a, b.i32(0)), inst.b),
  first(b, inst, mask, waveSize) {
    const lowest = b.unary(Op.ctz, b.ballot(mask, waveSize));
    if (waveSize < 128) return b.binary(Op.shuffle, inst.a, lowest);
    // Each half finds its own first lane, and then one of the halves is asked.
    const half = b.and(b.nullary(Op.laneId), 64), own = b.binary(Op.shuffle, inst.a, b.add(half, lowest));
    return b.binary(Op.shuffle, own, b.select(b.unary(Op.any, b.and(mask, b.eq(half, 0))), 0, 64));
  },
});

/** Narrows a guarded instruction to the lanes in which `condition` holds. */
export function guard(b: Builder, inst: Inst, condition: Inst): void {
  inst.setOperand(0, b.before(inst).and(condition, inst.a));
}

/** Hides the lanes outside `mask` from a convergent instruction that has a result. Other instructions are left alone. */
export function hideLanes(b: Builder, inst: Inst, mask: Inst, waveSize: number): void {
  const rewrite = crossLane[inst.op.id];
  if (rewrite !== undefined) b.fn.replace(inst, rewrite(b.before(inst), inst, mask, waveSize));
}
