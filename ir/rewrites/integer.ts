/** Rewrites of ops on integers and raw bits. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { bitWidth, isFloat, lowMask, Type } from "../types.ts";
import type { Rule, Rules } from "./rule.ts";
import { lowWordOf, wholeOf } from "./wide.ts";

const isOne = (x: Inst): boolean => x.isConstant && x.imm === 1 && x.aux === 0;

/** `(x op k1) op k2` is `x op (k1 op k2)`. */
function regrouped(b: Builder, op: OpInfo, x: Inst, y: Inst): Inst | null {
  if (!y.isConstant || x.op !== op || !x.b.isConstant || x.a.op === op) return null;
  return b.binary(op, x.a, b.binary(op, x.b, y));
}

const shift = (op: OpInfo): Rule => (b, type, x, count) => {
  const most = bitWidth(type) - 1;
  if (x.isZero || (count.isConstant && (count.imm & most) === 0)) return x;
  if (!count.isConstant || x.op !== op || !x.b.isConstant || x.a.op === op) return null;
  const both = (count.imm & most) + (x.b.imm & most);
  return both <= most ? b.binary(op, x.a, both) : null;
};

const idempotent: Rule = (_b, _type, x, y) => x === y ? x : null;

/** Whether `x` is a select between two constants. */
const picksConstant = (x: Inst): boolean => x.op === Op.select && x.b.isConstant && x.c.isConstant;

/**
 * Whether the lanes at the builder's position all have one value of `x`. A cross-lane result from another block will
 * not do: lanes that left a loop in different iterations each keep their own.
 */
export function isSameInAllLanes(b: Builder, x: Inst): boolean {
  return x.isConstant || (x.op.uniform === "always" && x.block === b.block);
}

/** `fmax(x, x)` only quiets a NaN, which the next minimum or maximum ignores either way. */
const extreme = (op: OpInfo): Rule => (b, type, x, y, _z, imm) => {
  const plain = (value: Inst): Inst =>
    value.op === Op.fmax && value.a === value.b && value.imm === imm && value.a.op !== Op.fmax ? value.a : value;
  return plain(x) === x && plain(y) === y ? null : b.emit(op, type, plain(x), plain(y), null, imm);
};

/** The rules, by op. */
export const integerRules: Rules = {
  select(b, _type, condition, x, y) {
    if (condition.isConstant) return condition.isZero ? y : x;
    if (x === y || y.op === Op.undef) return x;
    if (x.op === Op.undef) return y;
    if (condition.op === Op.not && condition.a.op !== Op.not) return b.select(condition.a, y, x);
    if (x.op === Op.select && x.a === condition && x.b.op !== Op.select) return b.select(condition, x.b, y);
    if (y.op === Op.select && y.a === condition && y.c.op !== Op.select) return b.select(condition, x, y.c);
    return null;
  },
  add: (b, _type, x, y) => y.isZero ? x : regrouped(b, Op.add, x, y),
  sub(b, type, x, y) {
    if (x === y) return b.fn.constant(type, 0);
    if (y.isConstant) return b.add(x, b.sub(b.fn.constant(type, 0), y));
    return x.op === Op.add && x.a === y ? x.b : null;
  },
  mul: (_b, _type, x, y) => y.isZero ? y : isOne(y) ? x : null,
  umulh: (b, type, _x, y) => y.isZero || isOne(y) ? b.fn.constant(type, 0) : null,
  udiv: (_b, _type, x, y) => isOne(y) ? x : null,
  urem: (b, type, _x, y) => isOne(y) ? b.fn.constant(type, 0) : null,
  and(b, type, x, y) {
    if (y.isZero) return y;
    if (y.isAllOnes || x === y) return x;
    if (!y.isConstant) return null;
    if (x.op === Op.zext && type !== Type.i64 && (lowMask(x.a.type) & ~y.imm) === 0) return x;
    return picksConstant(x) ? b.select(x.a, b.and(x.b, y), b.and(x.c, y)) : regrouped(b, Op.and, x, y);
  },
  or: (b, _type, x, y) => y.isAllOnes ? y : y.isZero || x === y ? x : regrouped(b, Op.or, x, y),
  xor(b, type, x, y) {
    if (x === y) return b.fn.constant(type, 0);
    return y.isZero ? x : y.isAllOnes ? b.not(x) : regrouped(b, Op.xor, x, y);
  },
  not: (_b, _type, x) => x.op === Op.not ? x.a : null,
  shl: shift(Op.shl),
  lshr: shift(Op.lshr),
  ashr: shift(Op.ashr),
  umin: idempotent,
  umax: idempotent,
  smin: idempotent,
  smax: idempotent,
  zext: (b, type, x) => x.op === Op.zext ? b.resize(x.a, type) : null,
  sext: (b, type, x) => x.op === Op.zext || x.op === Op.sext ? b.resize(x.a, type, x.op === Op.sext) : null,
  trunc(b, type, x) {
    if (x.op === Op.undef) return b.fn.undef(type);
    if (x.op === Op.pack || x.op === Op.trunc || x.op === Op.zext) return b.resize(x.a, type);
    return x.op === Op.sext ? b.resize(x.a, type, true) : type === Type.i32 ? lowWordOf(b, x) : null;
  },
  bitcast(b, type, x) {
    if (x.op === Op.undef) return b.fn.undef(type);
    if (x.op === Op.bitcast) return b.bitcast(x.a, type);
    // A choice between floats that was made on their bits.
    if (x.op === Op.select && isFloat(type) && x.b.op === Op.bitcast && x.c.op === Op.bitcast) {
      return x.b.a.type === type && x.c.a.type === type ? b.select(x.a, x.b.a, x.c.a) : null;
    }
    return null;
  },
  pack: (b, _type, low, high) => wholeOf(b, low, high),
  high: (b, _type, x) => x.op === Op.pack ? x.b : x.op === Op.zext ? b.i32(0) : null,
  fmin: extreme(Op.fmin),
  fmax: extreme(Op.fmax),
  fneg: (_b, _type, x) => x.op === Op.fneg ? x.a : null,
  fabs: (b, _type, x) => x.op === Op.fabs ? x : x.op === Op.fneg ? b.unary(Op.fabs, x.a) : null,
  ballot: (b, type, x) => x.isZero ? b.fn.constant(type, 0) : null,
  first: (b, _type, x) => isSameInAllLanes(b, x) ? x : null,
  shuffle: (_b, _type, x) => x.isZero ? x : null,
};
