/** Rewrites of ops that give an i1. They undo the mask algebra that compilers wrap round every branch. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { integerRules, isSameInAllLanes } from "./integer.ts";
import { excludes, implies, opposite } from "./logic.ts";
import { rejoined } from "./truth_table.ts";
import type { Rules } from "./rule.ts";

/** If `pair` is `op(known, other)` in either order, `other`. */
function partner(pair: Inst, op: OpInfo, known: Inst): Inst | null {
  return pair.op !== op ? null : pair.a === known ? pair.b : pair.b === known ? pair.a : null;
}

/** `x & !(x & c)` is `x & !c`. */
function without(b: Builder, x: Inst, y: Inst): Inst | null {
  const condition = y.op === Op.not ? partner(y.a, Op.and, x) : null;
  return condition && b.and(x, b.not(condition));
}

function equality(b: Builder, equal: boolean, x: Inst, y: Inst): Inst | null {
  if (x === y) return equal ? b.fn.true : b.fn.false;
  if (!y.isConstant) return null;
  const op = equal ? Op.eq : Op.ne;
  if (x.op === Op.select && x.b.isConstant && x.c.isConstant) {
    return b.select(x.a, b.binary(op, x.b, y), b.binary(op, x.c, y));
  }
  if (x.op === Op.zext && x.a.type === Type.i1) return equality(b, equal, b.select(x.a, b.constant(x.type, 1), 0), y);
  return null;
}

/** The rules, by op. */
export const booleanRules: Rules = {
  and(b, _type, x, y) {
    if (implies(x, y)) return x;
    if (implies(y, x)) return y;
    if (excludes(x, y)) return b.fn.false;
    return without(b, x, y) ?? without(b, y, x);
  },
  or(b, _type, x, y) {
    if (implies(x, y)) return y;
    if (implies(y, x)) return x;
    return rejoined(b.fn, x, y);
  },
  xor(b, _type, x, y) {
    if (implies(x, y)) return b.and(y, b.not(x));
    if (implies(y, x)) return b.and(x, b.not(y));
    return opposite(x, y) ? b.fn.true : null;
  },
  select(b, type, condition, x, y) {
    const simpler = integerRules.select!(b, type, condition, x, y, 0);
    if (simpler !== null) return simpler;
    if (x.isConstant) return x.isZero ? b.and(b.not(condition), y) : b.or(condition, y);
    if (y.isConstant) return y.isZero ? b.and(condition, x) : b.or(b.not(condition), x);
    return null;
  },
  eq: (b, _type, x, y) => equality(b, true, x, y),
  ne: (b, _type, x, y) => equality(b, false, x, y),
  ult: (b, _type, x, y) => x === y || y.isZero ? b.fn.false : null,
  ule: (b, _type, x, y) => x === y || x.isZero || y.isAllOnes ? b.fn.true : null,
  slt: (b, _type, x, y) => x === y ? b.fn.false : null,
  sle: (b, _type, x, y) => x === y ? b.fn.true : null,
  // The lane that asks is itself here.
  any: (b, _type, x) => isSameInAllLanes(b, x) ? x : null,
};
