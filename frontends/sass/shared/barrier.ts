/** Workgroup barriers. */
import { Update } from "../../../ir/atomics.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Control, Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import { Cell } from "../registers.ts";
import { asNumber } from "./integer.ts";

/** The shared memory that `BAR.RED` counts in. Its size keeps the guest's own memory aligned. */
export const reductionBytes = 16;

/** Counts the threads with `s` true, or for `AND` those with it false. */
function reduce(m: Machine, i: Instruction): void {
  const { b } = m, all = i.has("AND"), vote = m.test(i.s), zero = b.i32(0), aux = access(Space.shared, 4);
  b.atomic(Update.exchange, Space.shared, b.fn.true, zero, 0, zero);
  b.nullary(Op.barrier);
  b.atomic(Update.add, Space.shared, all ? b.not(vote) : vote, zero, 0, b.i32(1));
  b.nullary(Op.barrier);
  const count = b.load(Type.i32, b.fn.true, zero, 0, aux), holds = all ? b.eq(count, 0) : b.ne(count, 0);
  m.set(Cell.reduction, i.has("POPC") ? count : b.select(holds, -1, 0));
  m.set(Cell.reduction + 1, asNumber(b, holds));
}

/** `BAR.SYNC` or `BAR.RED` on barrier `a`, for `b` threads. All must take part, so which barrier it is does not matter. */
export const barrier: Control = {
  flow: (i) => ({ to: "next", meetAt: i.address }),
  lift(m: Machine, i) {
    const count = m.word(i.b), threads = m.environment.block?.reduce((x, y) => x * y) ?? -1;
    m.requireStage("compute", i);
    if (i.has("ARV") || i.has("SCAN")) m.refuse("a barrier that does not wait is not supported");
    if (!count.isZero && !(count.isConstant && count.imm === (threads + 31 & ~31))) {
      m.refuse("a barrier for part of the workgroup is not supported");
    }
    if (i.has("RED")) reduce(m, i);
    m.b.nullary(Op.barrier);
  },
};

/** `B2R.RESULT d, p`: what the last `BAR.RED` found. */
export const barrierResult: Semantics = (m, i) => {
  if (!i.has("RESULT")) m.refuse("the state of a barrier cannot be read");
  m.setPredicate(i.p, m.b.ne(m.get(Cell.reduction + 1, Type.i32), 0));
  m.write(i.d, m.get(Cell.reduction, Type.i32));
};
