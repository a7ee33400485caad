/**
 * The float ops that no one instruction does exactly. Afterwards an approximate op stands for the hardware's instruction,
 * `fdiv` keeps denormals and is of f32 or f64, and a conversion has 32 bits or fewer on its integer side.
 */
import type { Builder } from "../../../ir/builder.ts";
import { Flush, roundOf } from "../../../ir/evaluate/float.ts";
import { bitsOf } from "../../../ir/formulas/float_format.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op, type OpName } from "../../../ir/ops.ts";
import { bitWidth, lowMask, Type } from "../../../ir/types.ts";

const { i32, i64, f16, f32, f64 } = Type;

/** The value of an instruction, built before it; or null if it needs no expansion. */
export type Expansion = (b: Builder, inst: Inst, major: number) => Inst | null;

const negated = (b: Builder, x: Inst): Inst => b.unary(Op.fneg, x);
const fused = (b: Builder, x: Inst, y: Inst, z: Inst): Inst => b.emit(Op.fma, x.type, x, y, z);
const scaled = (b: Builder, x: Inst, when: Inst, exponent: number): Inst =>
  b.binary(Op.ldexp, x, b.select(when, exponent, 0));

/** An operand of `inst`, flushed as it says, and in f32 if it is an f16. */
function opened(b: Builder, { imm }: Inst, x: Inst): Inst {
  const flush = imm & Flush.operands;
  if (x.type === f16) return b.emit(Op.fconvert, f32, x, null, null, flush);
  return flush ? b.binary(Op.fmul, x, 1, Flush.both) : x;
}

/** The result of `inst` from one that keeps denormals. An f32 has enough digits for an f16 to be rounded twice. */
function closed(b: Builder, { imm, type }: Inst, x: Inst): Inst {
  const flush = imm & Flush.result;
  if (type === f16) return b.emit(Op.fconvert, f16, x, null, null, flush | roundOf(imm));
  return flush ? b.binary(Op.fmul, x, 1, Flush.both) : x;
}

/** The hardware's root is within one unit, and the signs of two residuals tell whether a neighbour is nearer. */
function singleRoot(b: Builder, operand: Inst): Inst {
  const tiny = b.binary(Op.flt, operand, 2 ** -96),
    x = scaled(b, operand, tiny, 32),
    root = b.unary(Op.sqrt, x, Flush.both);
  const [below, above] = [-1, 1].map((step) => b.bitcast(b.add(bitsOf(b, root), step), f32));
  const tooLarge = b.binary(Op.fle, fused(b, negated(b, below), root, x), 0);
  const tooSmall = b.binary(Op.flt, b.constant(f32, 0), fused(b, negated(b, above), root, x));
  return scaled(b, b.select(tooSmall, above, b.select(tooLarge, below, root)), tiny, -16);
}

/** Goldschmidt's iteration on the root and half its reciprocal, then two steps of Newton's. */
function doubleRoot(b: Builder, operand: Inst): Inst {
  const tiny = b.binary(Op.flt, operand, 2 ** -767), x = scaled(b, operand, tiny, 256), estimate = b.unary(Op.rsqrt, x);
  let root = b.binary(Op.fmul, x, estimate), half = b.binary(Op.fmul, estimate, 0.5);
  const error = fused(b, negated(b, half), root, b.constant(f64, 0.5));
  root = fused(b, root, error, root);
  half = fused(b, half, error, half);
  for (let step = 0; step < 2; step++) root = fused(b, fused(b, negated(b, root), root, x), half, root);
  return b.select(b.or(b.binary(Op.feq, x, 0), b.binary(Op.feq, x, Infinity)), x, scaled(b, root, tiny, -128));
}

const reciprocal = (b: Builder, x: Inst): Inst => b.binary(Op.fdiv, b.constant(x.type, 1), x);
const quick = (b: Builder, op: OpInfo, x: Inst): Inst => b.unary(op, x, Flush.both);
const isTiny = (b: Builder, x: Inst): Inst => b.binary(Op.flt, b.unary(Op.fabs, x), 2 ** -126);

/**
 * The f32 instructions flush denormals, so an op that keeps them is scaled round them. The f64 ones have only the digits
 * of an f32, so the exact op takes their place.
 */
function approximate(single: (b: Builder, x: Inst) => Inst, double?: (b: Builder, x: Inst) => Inst): Expansion {
  return (b, inst) => {
    if (inst.type === f16 || (inst.type === f32 && (inst.imm & Flush.both) === Flush.both)) return null;
    return closed(b, inst, (inst.type === f32 ? single : double!)(b, opened(b, inst, inst.a)));
  };
}

/** Before gfx10 the instruction takes only 256 turns either way. Taking the whole turns off is exact. */
const circular: Expansion = (b, { op, a: x, imm }, major) => {
  if (major >= 10) return null;
  const isSmall = b.binary(Op.flt, b.unary(Op.fabs, x), 256);
  return b.unary(op, b.select(isSmall, x, b.binary(Op.fsub, x, b.unary(Op.ftrunc, x))), imm);
};

/** An f64 rounded to odd at the precision of an f32, which then rounds to the same f16. */
function roundedToOdd(b: Builder, x: Inst): Inst {
  const bits = bitsOf(b, x), low = b.low(bits), lastPlace = 1 << 29;
  const sticky = b.select(b.eq(b.and(low, lastPlace - 1), 0), 0, lastPlace);
  return b.bitcast(b.pack(b.or(b.and(low, -lastPlace), sticky), b.high(bits)), f64);
}

/** An f32 or f64 that is no NaN and not negative, as an unsigned i64. */
function toUnsignedWide(b: Builder, x: Inst): Inst {
  const high = b.unary(Op.floor, b.binary(Op.fmul, x, 2 ** -32));
  const low = b.emit(Op.ftou, i32, fused(b, high, b.constant(x.type, -(2 ** 32)), x));
  return b.pack(b.select(b.binary(Op.fle, b.constant(x.type, 2 ** 64), x), -1, low), b.emit(Op.ftou, i32, high));
}

const toInteger = (signed: boolean): Expansion => (b, { op, type, a }) => {
  if (type === i32 && a.type !== f16) return null;
  const x = a.type === f16 ? b.emit(Op.fconvert, f32, a) : a;
  if (type !== i64) {
    const word = b.emit(op, i32, x), largest = lowMask(type) >>> +signed;
    if (type === i32) return word;
    return b.resize(
      signed ? b.binary(Op.smin, b.binary(Op.smax, word, ~largest), largest) : b.binary(Op.umin, word, largest),
      type,
    );
  }
  if (!signed) return toUnsignedWide(b, b.binary(Op.fmax, x, 0));
  // Any size from 2 ** 63 up has the top bit set, and a NaN converts to 0 word by word.
  const size = toUnsignedWide(b, b.unary(Op.fabs, x));
  const sign = b.resize(b.ashr(x.type === f64 ? b.high(bitsOf(b, x)) : bitsOf(b, x), 31), i64, true);
  return b.select(b.slt(size, 0), b.xor(sign, b.fn.constant(i64, -1, 0x7fffffff)), b.sub(b.xor(size, sign), sign));
};

/** The top 32 bits that are not all zero, with a sticky bit for the rest, round as the whole does. */
function singleFromUnsignedWide(b: Builder, x: Inst): Inst {
  const spare = b.unary(Op.clz, b.high(x)), top = b.shl(x, spare);
  const word = b.or(b.high(top), b.binary(Op.umin, b.low(top), 1));
  return b.binary(Op.ldexp, b.emit(Op.utof, f32, word), b.sub(b.i32(32), spare));
}

const fromInteger = (signed: boolean): Expansion => (b, inst) => {
  const { op, type, a: x, imm } = inst;
  if (bitWidth(x.type) <= 32) {
    return type === f16 ? closed(b, inst, b.emit(op, f32, x, null, null, roundOf(imm))) : null;
  }
  if (type === f64) {
    const high = b.emit(op, f64, b.high(x)), low = b.emit(Op.utof, f64, b.low(x));
    return fused(b, high, b.constant(f64, 2 ** 32), low);
  }
  const sign = signed ? b.ashr(x, 63) : b.constant(i64, 0),
    size = singleFromUnsignedWide(b, b.sub(b.xor(x, sign), sign));
  const single = b.bitcast(b.or(bitsOf(b, size), b.and(b.high(sign), 1 << 31)), f32);
  return type === f16 ? closed(b, inst, single) : single;
};

/** The expansions, by op. */
export const floatExpansions: { readonly [Name in OpName]?: Expansion } = {
  fdiv(b, inst) {
    if (inst.type !== f16 && inst.imm === 0) return null;
    return closed(b, inst, b.binary(Op.fdiv, opened(b, inst, inst.a), opened(b, inst, inst.b)));
  },
  fsqrt: (b, inst) => closed(b, inst, (inst.type === f64 ? doubleRoot : singleRoot)(b, opened(b, inst, inst.a))),
  ldexp(b, inst) {
    if (inst.type !== f16) return null;
    const exponent = b.binary(Op.smin, b.binary(Op.smax, inst.b, -64), 64);
    return closed(b, inst, b.binary(Op.ldexp, opened(b, inst, inst.a), exponent));
  },
  rcp: approximate((b, x) => {
    const exponent = b.select(b.binary(Op.flt, b.unary(Op.fabs, x), 1), 24, -24);
    return b.binary(Op.ldexp, quick(b, Op.rcp, b.binary(Op.ldexp, x, exponent)), exponent);
  }, reciprocal),
  rsqrt: approximate((b, x) => {
    const tiny = isTiny(b, x);
    return scaled(b, quick(b, Op.rsqrt, scaled(b, x, tiny, 24)), tiny, 12);
  }, (b, x) => reciprocal(b, doubleRoot(b, x))),
  sqrt: approximate((b, x) => {
    const tiny = isTiny(b, x);
    return scaled(b, quick(b, Op.sqrt, scaled(b, x, tiny, 24)), tiny, -12);
  }, doubleRoot),
  exp2: approximate((b, x) => {
    const tiny = b.binary(Op.flt, x, -126), offset = b.select(tiny, b.constant(f32, 64), 0);
    return scaled(b, quick(b, Op.exp2, b.binary(Op.fadd, x, offset)), tiny, -64);
  }),
  log2: approximate((b, x) => {
    const tiny = isTiny(b, x);
    return b.binary(Op.fsub, quick(b, Op.log2, scaled(b, x, tiny, 32)), b.select(tiny, b.constant(f32, 32), 0));
  }),
  sin: circular,
  cos: circular,
  fconvert(b, inst) {
    const { type, a: x, imm } = inst;
    if (type === f32 || x.type === f32) return null;
    if (type === f64) return b.emit(Op.fconvert, f64, opened(b, inst, x));
    return closed(b, inst, b.emit(Op.fconvert, f32, roundedToOdd(b, x), null, null, imm & ~Flush.result));
  },
  ftos: toInteger(true),
  ftou: toInteger(false),
  stof: fromInteger(true),
  utof: fromInteger(false),
};
