/** Sums, products and comparisons of f64 in integers alone, for a host that has no doubles. Denormals are kept. */
import type { Algebra } from "../atomics.ts";
import type { Builder } from "../builder.ts";
import { Round } from "../evaluate/float.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { encode, withSign } from "./encode.ts";
import { isNegative } from "./float_class.ts";
import { bitsOf, layoutOf, normalize, signMask, sizeOf } from "./float_format.ts";
import { multiplyWide, shiftRightSticky } from "./wide.ts";

const { i64, f64 } = Type;
const { bias, fractionBits, exponentShift } = layoutOf(f64);

/** The bits of the positive infinity. */
export function infinityBits(b: Builder): Inst {
  return bitsOf(b, b.constant(f64, Infinity));
}

/** Whether it is a NaN. */
export function softIsNan(b: Builder, x: Inst): Inst {
  return b.ult(infinityBits(b), sizeOf(b, x));
}

/** A size's exponent field, which is 1 for a denormal, and its significand with the units at bit 61. */
function unpack(b: Builder, size: Inst): { field: Inst; significand: Inst } {
  const field = b.binary(Op.umax, b.lshr(b.high(size), exponentShift), 1);
  const above = b.pack(b.i32(0), b.shl(b.sub(field, 1), exponentShift));
  return { field, significand: b.shl(b.sub(size, above), 61 - fractionBits) };
}

/** `x + y`, rounded in the way that a member of `Round` names. */
export function softAdd(b: Builder, x: Inst, y: Inst, round: number): Inst {
  const sizeX = sizeOf(b, x), sizeY = sizeOf(b, y), infinity = infinityBits(b);
  const larger = b.binary(Op.umax, sizeX, sizeY), smaller = b.binary(Op.umin, sizeX, sizeY);
  const subtracts = b.xor(isNegative(b, x), isNegative(b, y));
  const negative = b.select(b.ult(sizeX, sizeY), isNegative(b, y), isNegative(b, x));
  const leading = unpack(b, larger), trailing = unpack(b, smaller);
  const distance = b.binary(Op.umin, b.sub(leading.field, trailing.field), 63);
  const aligned = shiftRightSticky(b, trailing.significand, distance);
  const sum = b.select(subtracts, b.sub(leading.significand, aligned), b.add(leading.significand, aligned));
  const zeros = b.unary(Op.clz, sum), exponent = b.sub(b.add(leading.field, 2 - bias), zeros), zero = b.eq(sum, 0);
  const rounded = encode(b, f64, { negative, significand: b.shl(sum, zeros), top: 63, exponent }, round);
  const size = b.select(b.eq(larger, infinity), infinity, b.select(zero, 0, rounded));
  const sign = b.select(b.and(zero, subtracts), round === Round.down ? b.fn.true : b.fn.false, negative);
  const invalid = b.or(b.ult(infinity, larger), b.and(subtracts, b.eq(smaller, infinity)));
  return b.select(invalid, NaN, withSign(b, f64, size, sign));
}

/** `x * y`, rounded in the way that a member of `Round` names. */
export function softMultiply(b: Builder, x: Inst, y: Inst, round: number): Inst {
  const p = normalize(b, x), q = normalize(b, y), negative = b.xor(isNegative(b, x), isNegative(b, y));
  const { low, high } = multiplyWide(b, b.shl(p.significand, 10), b.shl(q.significand, 10));
  const zeros = b.unary(Op.clz, b.high(high)), significand = b.or(b.shl(high, zeros), b.resize(b.ne(low, 0), i64));
  const exponent = b.sub(b.add(b.add(p.exponent, q.exponent), 3), zeros);
  const rounded = encode(b, f64, { negative, significand, top: 63, exponent }, round);
  const sizeX = sizeOf(b, x),
    sizeY = sizeOf(b, y),
    infinity = infinityBits(b),
    larger = b.binary(Op.umax, sizeX, sizeY);
  const zero = b.eq(b.binary(Op.umin, sizeX, sizeY), 0), infinite = b.eq(larger, infinity);
  const size = b.select(infinite, infinity, b.select(zero, 0, rounded));
  return b.select(b.or(b.ult(infinity, larger), b.and(infinite, zero)), NaN, withSign(b, f64, size, negative));
}

/** `feq`, `fne`, `flt`, `fle` or `unordered`. */
export function softCompare(b: Builder, op: OpInfo, x: Inst, y: Inst): Inst {
  const unordered = b.or(softIsNan(b, x), softIsNan(b, y));
  if (op === Op.unordered) return unordered;
  const rank = (value: Inst): Inst =>
    b.select(isNegative(b, value), b.sub(b.constant(i64, 0), sizeOf(b, value)), sizeOf(b, value));
  const onRanks = op === Op.feq ? Op.eq : op === Op.fne ? Op.ne : op === Op.flt ? Op.slt : Op.sle;
  return b.and(b.binary(onRanks, rank(x), rank(y)), b.not(unordered));
}

/** `fmin` or `fmax`. */
export function softExtreme(b: Builder, op: OpInfo, x: Inst, y: Inst): Inst {
  // Unlike the ranks of a comparison, these put -0 below +0.
  const rank = (value: Inst): Inst =>
    b.xor(bitsOf(b, value), b.select(isNegative(b, value), b.not(signMask(b, f64)), 0));
  const beats = op === Op.fmin ? b.slt(rank(x), rank(y)) : b.slt(rank(y), rank(x));
  return b.select(softIsNan(b, x), b.select(softIsNan(b, y), NaN, y), b.select(b.or(softIsNan(b, y), beats), x, y));
}

/** The ops of the f64 atomics. */
export function softAlgebra(b: Builder): Algebra<Inst> {
  return {
    binary: (op, x, y) =>
      op === Op.fadd
        ? softAdd(b, x, y as Inst, Round.nearest)
        : (op === Op.feq ? softCompare : softExtreme)(b, op, x, y as Inst),
    select: (condition, x, y) => b.select(condition, x, y),
  };
}
