/** Integer ops of up to 32 bits, with the three-operand instructions that do two or three of them at once. */
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, lowMask, Type } from "../../../ir/types.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { choose } from "./booleans.ts";
import { ONES, ZERO } from "./builder.ts";
import { Fact, type Rule, type Rules, type Selector } from "./selector.ts";
import { apply, commuted, complement, extract, subtract, unary, Word, type WordOp } from "./words.ts";

/** Gives the word of `inst`, which is some op on `inner` and `other`, as one vector instruction; or `NONE`. */
type Fusion = (s: Selector, inner: Inst, other: Inst, inst: Inst) => number;

const isShift = (op: OpInfo): boolean => op === Op.shl || op === Op.lshr || op === Op.ashr;

/** A shift's count. The hardware takes it modulo 32, which is right only for a whole word. */
export function shiftCount(s: Selector, { type, b: count }: Inst): number {
  const mask = bitWidth(type) - 1;
  if (count.isConstant) return s.constant(count.imm & mask);
  if (mask < 31) return s.significantBits(count) <= 32 - Math.clz32(mask) ? s.low(count) : and(s, count, mask);
  return s.low(s.is(count, Op.and) && count.b.isConstant && (count.b.imm & mask) === mask ? count.a : count);
}

const and = (s: Selector, value: Inst, mask: number): number => apply(s, Word.and, s.low(value), s.constant(mask));

const secondOf = (s: Selector, inst: Inst): number => isShift(inst.op) ? shiftCount(s, inst) : s.low(inst.b);

/** The instruction that applies `op` to its first two sources, and the outer op to that and the third. */
const chain = (op: OpInfo, meaning: string): Fusion => (s, inner, other) => {
  if (!s.absorbs(inner, op) || !s.inVector(inner) || !s.program.target.has(meaning)) return NONE;
  return s.vector(meaning, s.low(inner.a), secondOf(s, inner), s.low(other));
};

/** Whether a factor may go to a 24-bit multiplier. The bits above a narrow product do not matter. */
const fits24 = (s: Selector, value: Inst): boolean => value.type !== Type.i32 || s.significantBits(value) <= 24;

function fitsSigned24(s: Selector, value: Inst): boolean {
  if (value.isConstant) return value.imm << 8 >> 8 === value.imm;
  if (value.op === Op.ashr) return value.b.isConstant && (value.b.imm & 31) >= 8;
  return value.op === Op.sext || s.significantBits(value) < 24;
}

const multiplyAdd: Fusion = (s, inner, other) => {
  if (!s.absorbs(inner, Op.mul) || !s.inVector(inner)) return NONE;
  const { a, b } = inner, unsigned = fits24(s, a) && fits24(s, b);
  if (!unsigned && !(fitsSigned24(s, a) && fitsSigned24(s, b))) return NONE;
  return s.vector(unsigned ? "v_mad_u32_u24" : "v_mad_i32_i24", s.low(a), s.low(b), s.low(other));
};

/** `other + zext(boolean)` takes the boolean as a carry, and `other + sext(boolean)` as a borrow. */
const addCarry: Fusion = (s, inner, other) => {
  const borrows = s.absorbs(inner, Op.sext);
  if (!(borrows || s.absorbs(inner, Op.zext)) || inner.a.type !== Type.i1 || !s.inVector(inner)) return NONE;
  return s.vector(borrows ? "v_subrev_co_ci_u32" : "v_add_co_ci_u32", ZERO, s.low(other), s.low(inner.a));
};

/** `(x >> k) | (y << 32 - k)`. */
const funnelShift: Fusion = (s, inner, other, { type }) => {
  if (type !== Type.i32 || !s.is(inner, Op.lshr) || !s.is(other, Op.shl)) return NONE;
  const right = inner.b, left = other.b;
  if (!right.isConstant || !left.isConstant || (right.imm & 31) + (left.imm & 31) !== 32) return NONE;
  return s.vector("v_alignbit_b32", s.low(other.a), s.low(inner.a), s.constant(right.imm & 31));
};

function areComplements(s: Selector, mask: Inst, opposite: Inst): boolean {
  if (mask.isConstant) return opposite.isConstant && (mask.imm ^ opposite.imm) === lowMask(mask.type);
  return s.is(opposite, Op.not) && opposite.a === mask;
}

/** `(x & mask) | (y & ~mask)`. */
const insertField: Fusion = (s, inner, other) => {
  if (!s.is(inner, Op.and) || !s.is(other, Op.and)) return NONE;
  for (let i = 0; i < 4; i++) {
    const mask = inner.operand(i & 1);
    if (!areComplements(s, mask, other.operand(i >> 1))) continue;
    return s.vector("v_bfi_b32", s.low(mask), s.low(inner.operand(1 - (i & 1))), s.low(other.operand(1 - (i >> 1))));
  }
  return NONE;
};

/** `~x & y` and `~x | y` are insertions under the mask `x`. */
const withComplement = (isOr: boolean): Fusion => (s, inner, other) => {
  if (!s.absorbs(inner, Op.not) || !s.inVector(inner)) return NONE;
  return s.vector("v_bfi_b32", s.low(inner.a), isOr ? s.low(other) : ZERO, isOr ? ONES : s.low(other));
};

/** `min(max(x, low), high)` with constant bounds in order. */
const median = (op: OpInfo, meaning: string): Fusion => (s, inner, high) => {
  if (!s.absorbs(inner, op) || !inner.b.isConstant || !high.isConstant) return NONE;
  const low = inner.b, ordered = op === Op.smax ? low.imm <= high.imm : low.imm >>> 0 <= high.imm >>> 0;
  return ordered ? s.vector(meaning, s.low(inner.a), s.low(low), s.low(high)) : NONE;
};

function fuse(s: Selector, inst: Inst, fusions: readonly Fusion[]): number {
  const { a, b } = inst;
  if (!s.inVector(a) && !s.inVector(b)) return NONE;
  for (const fusion of fusions) {
    let word = fusion(s, a, b, inst);
    if (word === NONE && b.block !== null) word = fusion(s, b, a, inst);
    if (word !== NONE) return word;
  }
  return NONE;
}

function commutative(s: Selector, inst: Inst, op: WordOp, fusions: readonly Fusion[]): number {
  const fused = fuse(s, inst, fusions);
  return fused !== NONE ? fused : apply(s, op, s.low(inst.a), s.low(inst.b));
}

const sums = [
  addCarry,
  multiplyAdd,
  chain(Op.shl, "v_lshl_add_u32"),
  chain(Op.add, "v_add3_u32"),
  chain(Op.xor, "v_xad_u32"),
];
const unions = [
  funnelShift,
  insertField,
  chain(Op.shl, "v_lshl_or_b32"),
  chain(Op.and, "v_and_or_b32"),
  chain(Op.or, "v_or3_b32"),
  withComplement(true),
];
const intersections = [withComplement(false)], differences = [insertField, chain(Op.xor, "v_xor3_b32")];

/** The facts that hold of both operands, which a choice between them keeps. */
function commonFacts(s: Selector, a: Inst, b: Inst): number {
  if (bitWidth(a.type) >= 32) return 0;
  const holds = (value: Inst, fact: number): boolean =>
    value.block !== null ? s.has(value, fact) : fact === Fact.signExtended || s.bitsOf(s.low(value)) >= 0;
  const kept = (fact: number): number => holds(a, fact) && holds(b, fact) ? fact : 0;
  return a.type === Type.f16 ? 0 : kept(Fact.zeroExtended) | kept(Fact.signExtended);
}

function masked(s: Selector, { a, b, type }: Inst): number {
  const mask = b.imm;
  if (type === Type.i32 && (~s.known.zeros(a) & ~mask) === 0) return s.low(a);
  if ((mask & mask + 1) === 0 && mask > 0 && s.absorbs(a, Op.lshr) && a.b.isConstant) {
    const offset = a.b.imm & bitWidth(type) - 1, width = Math.min(32 - Math.clz32(mask), bitWidth(type) - offset);
    return extract(s, s.low(a.a), offset, width, false);
  }
  return and(s, a, mask);
}

const extremum = (op: WordOp, signed: boolean, fusions: readonly Fusion[]): Rule => (s, inst) => {
  if (inst.type === Type.i32) return s.define(inst, commutative(s, inst, op, fusions));
  const word = apply(s, op, s.extended(inst.a, signed), s.extended(inst.b, signed));
  s.define(inst, word, signed ? Fact.signExtended : Fact.zeroExtended);
};

const shiftRight = (signed: boolean): Rule => (s, inst) => {
  const { a, b, type } = inst, width = bitWidth(type), fact = signed ? Fact.signExtended : Fact.zeroExtended;
  const count = b.imm & width - 1;
  if (b.isConstant && count > 0) {
    const spare = s.absorbs(a, Op.shl) && a.b.isConstant ? a.b.imm & width - 1 : width;
    if (spare <= count) return s.define(inst, extract(s, s.low(a.a), count - spare, width - count, signed), fact);
    if (width < 32) return s.define(inst, extract(s, s.low(a), count, width - count, signed), fact);
  }
  s.define(inst, apply(s, signed ? Word.ashr : Word.lshr, s.extended(a, signed), shiftCount(s, inst)), fact);
};

function product(s: Selector, a: Inst, b: Inst): number {
  const x = s.low(a), y = s.low(b);
  if (b.isConstant && b.imm !== 0 && (b.imm & b.imm - 1) === 0) {
    return apply(s, Word.shl, x, s.constant(31 - Math.clz32(b.imm)));
  }
  if (s.isVector(x) || s.isVector(y)) {
    if (fits24(s, a) && fits24(s, b)) return commuted(s, "v_mul_u32_u24", x, y);
    if (fitsSigned24(s, a) && fitsSigned24(s, b)) return commuted(s, "v_mul_i32_i24", x, y);
    // A full multiplication takes four times as long as other instructions.
    if (b.isConstant && b.imm > 2 && (b.imm - 1 & b.imm - 2) === 0) {
      return s.vector("v_lshl_add_u32", x, s.constant(31 - Math.clz32(b.imm)), x);
    }
  }
  return apply(s, Word.mul, x, y);
}

/** The position that a bit search gives, or -1 if the word is zero. */
export function findBit(s: Selector, word: number, leading: boolean): number {
  return leading ? unary(s, "s_flbit_i32_b32", "v_ffbh_u32", word) : unary(s, "s_ff1_i32_b32", "v_ffbl_b32", word);
}

/** The ones in a word, plus another word. */
export function countOnes(s: Selector, word: number, addend: number): number {
  if (s.isVector(word)) return s.vector("v_bcnt_u32_b32", word, addend);
  return apply(s, Word.add, s.scalar("s_bcnt1_i32_b32", word), addend);
}

const countZeros = (leading: boolean): Rule => (s, inst) =>
  s.define(inst, apply(s, Word.umin, findBit(s, s.low(inst.a), leading), s.constant(32)));

/** A boolean or a narrower integer as a word. */
export function widened(s: Selector, value: Inst, signed: boolean): number {
  return value.type === Type.i1 ? choose(s, value, s.constant(signed ? -1 : 1), ZERO) : s.extended(value, signed);
}

/** The rules for the integer ops of up to 32 bits, and for moving any such value about. */
export const integerRules: Rules = {
  add: (s, inst) => s.define(inst, commutative(s, inst, Word.add, sums)),
  sub: (s, inst) => s.define(inst, subtract(s, s.low(inst.a), s.low(inst.b))),
  mul: (s, inst) => s.define(inst, product(s, inst.a, inst.b)),
  umulh: (s, inst) => s.define(inst, apply(s, Word.umulh, s.low(inst.a), s.low(inst.b))),
  smulh: (s, inst) => s.define(inst, apply(s, Word.smulh, s.low(inst.a), s.low(inst.b))),
  and(s, inst) {
    if (inst.b.isConstant) s.define(inst, masked(s, inst), Fact.zeroExtended);
    else s.define(inst, commutative(s, inst, Word.and, intersections));
  },
  or: (s, inst) => s.define(inst, commutative(s, inst, Word.or, unions)),
  xor: (s, inst) => s.define(inst, commutative(s, inst, Word.xor, differences)),
  not: (s, inst) => s.define(inst, complement(s, s.low(inst.a))),
  shl(s, inst) {
    const { a } = inst, count = shiftCount(s, inst);
    if (!s.absorbs(a, Op.add) || !s.inVector(a)) s.define(inst, apply(s, Word.shl, s.low(a), count));
    else s.define(inst, s.vector("v_add_lshl_u32", s.low(a.a), s.low(a.b), count));
  },
  lshr: shiftRight(false),
  ashr: shiftRight(true),
  umin: extremum(Word.umin, false, [median(Op.umax, "v_med3_u32"), chain(Op.umin, "v_min3_u32")]),
  umax: extremum(Word.umax, false, [chain(Op.umax, "v_max3_u32")]),
  smin: extremum(Word.smin, true, [median(Op.smax, "v_med3_i32"), chain(Op.smin, "v_min3_i32")]),
  smax: extremum(Word.smax, true, [chain(Op.smax, "v_max3_i32")]),
  popcount: (s, inst) => s.define(inst, countOnes(s, s.low(inst.a), ZERO)),
  clz: countZeros(true),
  ctz: countZeros(false),
  bitreverse: (s, inst) => s.define(inst, unary(s, "s_brev_b32", "v_bfrev_b32", s.low(inst.a))),
  zext: (s, inst) => s.define(inst, widened(s, inst.a, false), Fact.zeroExtended | Fact.signExtended),
  sext: (s, inst) => s.define(inst, widened(s, inst.a, true), Fact.signExtended),
  trunc(s, inst) {
    const { a } = inst, isWord = bitWidth(a.type) >= 32 || s.has(a, Fact.zeroExtended);
    s.define(inst, s.low(a), isWord && s.significantBits(a) <= bitWidth(inst.type) ? Fact.zeroExtended : 0);
  },
  bitcast: (s, inst) => s.define(inst, s.low(inst.a), s.has(inst.a, Fact.zeroExtended) ? Fact.zeroExtended : 0),
  high: (s, inst) => s.define(inst, s.high(inst.a)),
  select(s, inst) {
    const { a, b, c } = inst, facts = commonFacts(s, b, c), x = s.low(b), y = s.low(c);
    s.define(inst, choose(s, a, x, y), facts);
  },
};
