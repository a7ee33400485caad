/** The instructions that combine a register across a warp. */
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import type { Meanings } from "../dialect.ts";
import { swizzledSum } from "../graphics/quads.ts";
import { type Machine, warpSize } from "../machine.ts";
import { any, ballot } from "../shared/lanes.ts";

/** A word as the lowest lane that runs the instruction has it. */
function first(m: Machine, x: Inst): Inst {
  const { b } = m;
  return b.unary(Op.first, m.guard === b.fn.true ? x : b.binary(Op.shuffle, x, b.unary(Op.ctz, ballot(m))));
}

/** The lanes that agree with this one about every bit of a word. */
function peers(m: Machine, x: Inst): Inst {
  const { b } = m;
  let same = ballot(m);
  for (let bit = 0; bit < 32; bit++) {
    const isSet = b.ne(b.and(x, 1 << bit), 0);
    same = b.and(same, b.xor(ballot(m, isSet), b.select(isSet, 0, -1)));
  }
  return same;
}

/** By name: the unsigned and the signed op. */
const reductions: Readonly<Record<string, readonly OpInfo[]>> = {
  AND: [Op.and, Op.and],
  OR: [Op.or, Op.or],
  XOR: [Op.xor, Op.xor],
  SUM: [Op.add, Op.add],
  MIN: [Op.umin, Op.smin],
  MAX: [Op.umax, Op.smax],
};

/** The meanings of this family. */
export const warpMeanings: Meanings = {
  R2UR(m, i) {
    if (m.isKept(i.p)) m.refuse("what it writes to a predicate is not known");
    m.write(i.d, first(m, m.word(i.a)));
  },
  /** Here the first lane's code is the highest. */
  FSWZADD: (m, i) => swizzledSum(m, i, [0, 2, 4, 6].reduce((codes, at) => codes << 2 | i.e.value >> at & 3, 0), -0),
  MATCH(m, i) {
    const { b } = m, words = i.has("U64") ? [m.word(i.a), m.word(i.a, 1)] : [m.word(i.a)];
    if (i.has("ANY")) {
      if (m.isKept(i.p)) m.refuse("what it writes to a predicate is not known");
      return m.write(i.d, words.map((x) => peers(m, x)).reduce((x, y) => b.and(x, y)));
    }
    const same = b.not(any(m, words.map((x) => b.ne(x, first(m, x))).reduce((x, y) => b.or(x, y))));
    if (m.isWritten(i.d)) m.write(i.d, b.select(same, ballot(m), 0));
    m.setPredicate(i.p, same);
  },
  /** A butterfly that bears missing lanes: each lane of a group has its total, so any of them that is here will do. */
  REDUX(m, i) {
    const { b } = m, op = reductions[i.get("reduction")][+i.has("S32")], here = ballot(m), lane = m.fact(Op.laneId);
    let total = m.word(i.a);
    for (let size = 1; size < warpSize; size *= 2) {
      const others = b.and(here, b.shl(b.i32(2 ** size - 1), b.xor(b.and(lane, -size), size)));
      const theirs = b.binary(Op.shuffle, total, b.unary(Op.ctz, others));
      total = b.select(b.eq(others, 0), total, b.binary(op, total, theirs));
    }
    m.write(i.d, first(m, total));
  },
};
