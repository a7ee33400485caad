/** Moves, logic, permutes and shifts. */
import type { Builder } from "../../../ir/builder.ts";
import { permuteByNibbles, permuteInMode } from "../../../ir/formulas/byte_modes.ts";
import { findBit, funnelShift } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Semantics } from "../dialect.ts";
import { compareIntegers, setPredicates } from "./compare.ts";

/** Any function of these inputs, as words or as truth values. The first input is the highest bit of a row's number. */
export function lookUp(b: Builder, table: number, ...inputs: Inst[]): Inst {
  const [x, ...rest] = inputs, rows = 1 << rest.length, all = (1 << rows) - 1;
  const clear = table & all, set = table >> rows & all;
  const of = (part: number): Inst => rest.length === 0 ? b.constant(x.type, -part) : lookUp(b, part, ...rest);
  if (clear === set || x.isZero || x.isAllOnes) return of(x.isZero ? clear : set);
  if ((clear ^ set) === all) return b.xor(x, of(clear));
  if (clear === 0) return b.and(x, of(set));
  if (set === all) return b.or(x, of(clear));
  if (set === 0) return b.and(b.not(x), of(clear));
  if (clear === all) return b.or(b.not(x), of(set));
  return b.xor(b.and(x, of(clear ^ set)), of(clear));
}

/** How `funnel` shifts. */
export interface Funnel {
  readonly right: boolean;
  /** Whether a right shift fills with the sign. */
  readonly signed: boolean;
  /** 32 or 64: a count is taken modulo this if `wrap`, and otherwise stops at it. */
  readonly width: number;
  readonly wrap: boolean;
  /** Which word of the result is wanted. */
  readonly high: boolean;
}

/** One word of `high:low`, shifted. */
export function funnel(b: Builder, how: Funnel, low: Inst, high: Inst, count: Inst): Inst {
  const { right, signed, width, wrap } = how, op = !right ? Op.shl : signed ? Op.ashr : Op.lshr;
  const fill = right && signed ? b.ashr(high, 31) : b.i32(0), past = wrap ? b.fn.false : b.ult(b.i32(width - 1), count);
  if (width === 64) {
    const shifted = b.binary(op, b.pack(low, high), count);
    return b.select(past, fill, how.high ? b.high(shifted) : b.low(shifted));
  }
  if (right === how.high) return b.select(past, fill, b.binary(op, right ? high : low, count));
  if (right) return b.select(past, high, high.isZero ? b.lshr(low, count) : funnelShift(b, high, low, count));
  return b.select(past, low, b.or(b.shl(high, count), b.lshr(b.lshr(low, 1), b.not(count))));
}

/** The minimum where `least` holds, and elsewhere the maximum. */
export function extreme(b: Builder, least: Inst, min: OpInfo, max: OpInfo, x: Inst, y: Inst, flush = 0): Inst {
  if (least.isConstant) return b.binary(least.isZero ? max : min, x, y, flush);
  return b.select(least, b.binary(min, x, y, flush), b.binary(max, x, y, flush));
}

/** The meanings of this family. */
export const integerMeanings = {
  MOV: (m, i) => m.write(i.d, m.word(i.b)),
  SEL: (m, i) => m.write(i.d, m.b.select(m.test(i.s), m.word(i.a), m.word(i.b))),
  PRMT(m, i) {
    const mode = i.get("mode"), low = m.word(i.a), selector = m.word(i.b), high = m.word(i.c);
    if (mode === "" || mode === "IDX") m.write(i.d, permuteByNibbles(m.b, low, high, selector));
    else m.write(i.d, permuteInMode(m.b, mode.toLowerCase(), low, high, selector));
  },
  LOP3(m, i) {
    const { b } = m, result = lookUp(b, i.e.value, m.integer(i.a), m.integer(i.b), m.integer(i.c));
    if (m.isKept(i.p)) m.setPredicate(i.p, b.binary(i.has("PAND") ? Op.and : Op.or, b.ne(result, 0), m.test(i.s)));
    m.write(i.d, result);
  },
  POPC: (m, i) => m.write(i.d, m.b.unary(Op.popcount, m.integer(i.b))),
  FLO(m, i) {
    const { b } = m, x = m.integer(i.b), bits = i.has("U32") ? x : b.xor(x, b.ashr(x, 31));
    m.write(i.d, i.has("SH") ? findBit(b, Op.clz, bits) : b.sub(b.i32(31), b.unary(Op.clz, bits)));
    if (m.isKept(i.p)) m.refuse("what it writes to a predicate is not known");
  },
  IMNMX(m, i) {
    const [min, max] = i.has("U32") ? [Op.umin, Op.umax] : [Op.smin, Op.smax];
    m.write(i.d, extreme(m.b, m.test(i.s), min, max, m.word(i.a), m.word(i.b)));
  },
  ISETP(m, i) {
    setPredicates(m, i, compareIntegers(m.b, i.get("compare"), !i.has("U32"), m.word(i.a), m.word(i.b)));
  },
  NOP() {},
} satisfies Record<string, Semantics>;

/** The carry out of `sum = x + y`, in the form that lets two such sums be joined into one of 64 bits. */
export function carryOf(b: Builder, sum: Inst, x: Inst, y: Inst): Inst {
  return x.isZero || y.isZero ? b.fn.false : b.ult(sum, x.isConstant ? y : x);
}

/** A truth value as 0 or 1. */
export function asNumber(b: Builder, bit: Inst): Inst {
  return b.resize(bit, Type.i32);
}
