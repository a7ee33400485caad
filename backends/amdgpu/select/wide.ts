/** Ops on 64 bits, word by word, so that a word that is constant or unused costs nothing. */
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { part } from "../mir/operand.ts";
import { choose } from "./booleans.ts";
import { isConstant, Modifier, ZERO } from "./builder.ts";
import { countOnes, findBit, shiftCount, widened } from "./integer.ts";
import type { Rule, Rules, Selector } from "./selector.ts";
import { apply, complement, funnel, subtract, unary, Word, type WordOp } from "./words.ts";

/** A low and a high word. */
export type Words = readonly [low: number, high: number];

const define = (s: Selector, inst: Inst, [low, high]: Words): void => s.defineWide(inst, low, high);

/** `x + y`, or `x - y`. */
export function sum(s: Selector, xLow: number, xHigh: number, yLow: number, yHigh: number, negated = false): Words {
  if (yLow === ZERO) return [xLow, negated ? subtract(s, xHigh, yHigh) : apply(s, Word.add, xHigh, yHigh)];
  if (xLow === ZERO && !negated) return [yLow, apply(s, Word.add, xHigh, yHigh)];
  if (!s.isVector(xLow) && !s.isVector(xHigh) && !s.isVector(yLow) && !s.isVector(yHigh)) {
    const low = s.scalar(negated ? "s_sub_u32" : "s_add_u32", xLow, yLow);
    return [low, s.scalar(negated ? "s_subb_u32" : "s_addc_u32", xHigh, yHigh)];
  }
  const low = s.vector(negated ? "v_sub_co_u32" : "v_add_co_u32", xLow, yLow), carry = s.last.sdst;
  return [low, s.vector(negated ? "v_sub_co_ci_u32" : "v_add_co_ci_u32", xHigh, yHigh, carry)];
}

/** Whether a value is its low word with zeros above, or with the sign above. */
function isWord(s: Selector, value: Inst, signed: boolean): boolean {
  if (!signed) return s.high(value) === ZERO;
  if (value.isConstant) return value.aux === value.imm >> 31;
  return value.op === Op.sext || (s.high(value) === ZERO && s.significantBits(value) < 32);
}

function multiplyAdd(s: Selector, signed: boolean, x: number, y: number, addend: number): Words {
  const result = s.vector(signed ? "v_mad_i64_i32" : "v_mad_u64_u32", x, y, addend);
  return [part(result, 0), part(result, 1)];
}

/** `term + addend` in one instruction, if the term is a product of two words, as an index into an array is. */
function scaledSum(s: Selector, term: Inst, addend: Inst): Words | null {
  const shifts = s.is(term, Op.shl) && term.b.isConstant && (term.b.imm & 63) < 31;
  if ((!shifts && !s.absorbs(term, Op.mul)) || !s.inVector(term)) return null;
  const { a, b } = term, signed = !isWord(s, a, false) || !(shifts || isWord(s, b, false));
  if (!isWord(s, a, signed) || !(shifts || isWord(s, b, signed))) return null;
  return multiplyAdd(s, signed, s.low(a), shifts ? s.constant(1 << (b.imm & 63)) : s.low(b), s.source(addend));
}

function product(s: Selector, a: Inst, b: Inst): Words {
  const x = s.low(a), y = s.low(b), signed = isWord(s, a, true) && isWord(s, b, true);
  const [low, carried] = s.isVector(x) || s.isVector(y)
    ? multiplyAdd(s, signed, x, y, ZERO)
    : [apply(s, Word.mul, x, y), apply(s, signed ? Word.smulh : Word.umulh, x, y)];
  if (signed) return [low, carried];
  const p = apply(s, Word.mul, x, s.high(b)), q = apply(s, Word.mul, s.high(a), y);
  if (p !== ZERO && q !== ZERO && s.isVector(carried)) return [low, s.vector("v_add3_u32", carried, p, q)];
  return [low, apply(s, Word.add, apply(s, Word.add, p, q), carried)];
}

const bitwise = (op: WordOp, fuse: (s: Selector, inner: Inst, other: Inst) => Words | null): Rule => (s, inst) => {
  const { a, b } = inst, fused = fuse(s, a, b) ?? fuse(s, b, a);
  define(s, inst, fused ?? [apply(s, op, s.low(a), s.low(b)), apply(s, op, s.high(a), s.high(b))]);
};

/** `(x >> k) | (y << 64 - k)`, as in a rotation. */
function funnelled(s: Selector, right: Inst, left: Inst): Words | null {
  if (!s.is(right, Op.lshr) || !s.is(left, Op.shl) || !right.b.isConstant || !left.b.isConstant) return null;
  const count = right.b.imm & 63, x = right.a, y = left.a;
  if (count + (left.b.imm & 63) !== 64 || count === 32) return null;
  const [low, middle, high] = count < 32 ? [s.low(x), s.high(x), s.low(y)] : [s.high(x), s.low(y), s.high(y)];
  return [funnel(s, middle, low, count & 31), funnel(s, high, middle, count & 31)];
}

/** `~x & other`, or `x ^ y ^ other`, with one vector instruction for each word. */
function fusedLogic(s: Selector, op: OpInfo, inner: Inst, other: Inst): Words | null {
  if (!s.absorbs(inner, op) || !s.isVector(s.low(inner)) || !s.isVector(s.high(inner))) return null;
  const half = (word: (value: Inst) => number): number =>
    op === Op.not
      ? s.vector("v_bfi_b32", word(inner.a), ZERO, word(other))
      : s.vector("v_xor3_b32", word(inner.a), word(inner.b), word(other));
  return op === Op.xor && s.major < 10 ? null : [half((value) => s.low(value)), half((value) => s.high(value))];
}

function shiftedBy(s: Selector, op: WordOp, low: number, high: number, count: number): Words {
  const rest = s.constant(count & 31);
  if (count === 0) return [low, high];
  if (op === Word.shl) {
    const moved = apply(s, op, low, rest);
    return count >= 32 ? [ZERO, moved] : [moved, funnel(s, high, low, 32 - count)];
  }
  const moved = apply(s, op, high, rest);
  if (count < 32) return [funnel(s, high, low, count), moved];
  return [moved, op === Word.ashr ? apply(s, op, high, s.constant(31)) : ZERO];
}

const shift = (op: WordOp, scalar: string, vector: string): Rule => (s, inst) => {
  const { a } = inst, count = shiftCount(s, inst), isScalar = !s.inVector(a) && !s.isVector(count);
  if (isConstant(count) && (!isScalar || s.bitsOf(count) >= 32 || s.high(a) === ZERO)) {
    define(s, inst, shiftedBy(s, op, s.low(a), s.high(a), s.bitsOf(count) & 63));
  } else s.defineIn(inst, isScalar ? s.scalar(scalar, s.source(a), count) : s.vector(vector, count, s.source(a)));
};

const countZeros = (leading: boolean): Rule => (s, inst) => {
  const { a } = inst;
  let found: number;
  if (s.inVector(a)) {
    const first = findBit(s, leading ? s.high(a) : s.low(a), leading);
    // The sum saturates, so a word of zeros still gives -1.
    const second = findBit(s, leading ? s.low(a) : s.high(a), leading);
    found = apply(s, Word.umin, first, s.vector("v_add_nc_u32", s.constant(32), second, NONE, Modifier.clamp));
  } else found = s.scalar(leading ? "s_flbit_i32_b64" : "s_ff1_i32_b64", s.source(a));
  s.define(inst, apply(s, Word.umin, found, s.constant(64)));
};

/** The rules for the ops that count the bits of an i64. */
export const wideCountRules: Rules = {
  popcount(s, inst) {
    const { a } = inst;
    if (s.inVector(a)) s.define(inst, countOnes(s, s.high(a), countOnes(s, s.low(a), ZERO)));
    else s.define(inst, s.scalar("s_bcnt1_i32_b64", s.source(a)));
  },
  clz: countZeros(true),
  ctz: countZeros(false),
};

/** The rules for the integer ops whose result has 64 bits, and for moving any such value about. */
export const wideRules: Rules = {
  add(s, inst) {
    const { a, b } = inst;
    define(s, inst, scaledSum(s, b, a) ?? scaledSum(s, a, b) ?? sum(s, s.low(a), s.high(a), s.low(b), s.high(b)));
  },
  sub(s, inst) {
    const { a, b } = inst;
    define(s, inst, sum(s, s.low(a), s.high(a), s.low(b), s.high(b), true));
  },
  mul: (s, inst) => define(s, inst, product(s, inst.a, inst.b)),
  and: bitwise(Word.and, (s, inner, other) => fusedLogic(s, Op.not, inner, other)),
  or: bitwise(Word.or, funnelled),
  xor: bitwise(Word.xor, (s, inner, other) => fusedLogic(s, Op.xor, inner, other)),
  not: (s, inst) => s.defineWide(inst, complement(s, s.low(inst.a)), complement(s, s.high(inst.a))),
  shl: shift(Word.shl, "s_lshl_b64", "v_lshlrev_b64"),
  lshr: shift(Word.lshr, "s_lshr_b64", "v_lshrrev_b64"),
  ashr: shift(Word.ashr, "s_ashr_i64", "v_ashrrev_i64"),
  bitreverse(s, inst) {
    const reverse = (word: number): number => unary(s, "s_brev_b32", "v_bfrev_b32", word);
    s.defineWide(inst, reverse(s.high(inst.a)), reverse(s.low(inst.a)));
  },
  zext: (s, inst) => s.defineWide(inst, widened(s, inst.a, false), ZERO),
  sext(s, inst) {
    const low = widened(s, inst.a, true);
    s.defineWide(inst, low, apply(s, Word.ashr, low, s.constant(31)));
  },
  bitcast: (s, inst) => s.defineWide(inst, s.low(inst.a), s.high(inst.a)),
  pack: (s, inst) => s.defineWide(inst, s.low(inst.a), s.low(inst.b)),
  select(s, inst) {
    const { a, b, c } = inst;
    s.defineWide(inst, choose(s, a, s.low(b), s.low(c)), choose(s, a, s.high(b), s.high(c)));
  },
};
