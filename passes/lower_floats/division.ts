/**
 * Correctly rounded quotients and square roots of f32 and f64. The host's approximation only gives an estimate between
 * 1 and 2, which may be some tens of units in the last place off. Integers then find its exact residual, so nothing
 * rests on a fused multiply-add or on a denormal.
 */
import type { Builder } from "../../ir/builder.ts";
import { Round } from "../../ir/evaluate/float.ts";
import { isBetween, isNegative, magnitude } from "../../ir/formulas/float_class.ts";
import { bitsOf, layoutOf, normalize } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { encode, withSign } from "../../ir/formulas/encode.ts";

const times = (b: Builder, x: Inst, y: Inst | number): Inst => b.binary(Op.fmul, x, y);

/** A normalized significand as a float from 1 to 2, or from 2 to 4 where the i32 `doubled` is 1. */
function asFloat(b: Builder, type: Type, significand: Inst, doubled: Inst): Inst {
  const { bias, fractionBits } = layoutOf(type);
  return b.bitcast(b.add(significand, b.shl(b.resize(b.add(doubled, bias - 1), significand.type), fractionBits)), type);
}

/** `rcp` or `rsqrt` of a number that an f32 can hold. A host's f64 may be no better than its f32, so Newton's method takes over. */
export function inverse(b: Builder, op: OpInfo, x: Inst): Inst {
  if (x.type === Type.f32) return b.unary(op, x);
  let estimate = b.emit(Op.fconvert, Type.f64, b.unary(op, b.emit(Op.fconvert, Type.f32, x)));
  const target = b.constant(Type.f64, op === Op.rcp ? 2 : 1.5), factor = op === Op.rcp ? x : times(b, x, 0.5);
  for (let step = 0; step < 2; step++) {
    const power = op === Op.rcp ? estimate : times(b, estimate, estimate);
    estimate = times(b, estimate, b.binary(Op.fsub, target, times(b, factor, power)));
  }
  return estimate;
}

/** A float as a count of units of `2 ** -places`. Beside a large number, that is what its last place is worth. */
function toFixed(b: Builder, x: Inst, places: number): Inst {
  const large = b.constant(x.type, 1.5 * 2 ** (layoutOf(x.type).fractionBits - places));
  return b.sub(bitsOf(b, b.binary(Op.fadd, x, large)), bitsOf(b, large));
}

/**
 * The exact result, from 1 to 2, with two bits more than a float and rounded to odd.
 *
 * @param residual For a candidate with this many binary places, an integer with the sign of what it falls short by. Its
 * terms wrap, which does no harm as their difference is small.
 * @param slope The units in the candidate's last place that each `2 ** fractionBits` of the first residual stand for.
 */
function correct(b: Builder, estimate: Inst, slope: Inst, residual: (candidate: Inst, places: number) => Inst): Inst {
  const { type } = estimate, { fractionBits, exponentShift } = layoutOf(type), places = fractionBits - 3;
  const coarse = toFixed(b, estimate, places), error = residual(coarse, places);
  const shortfall = times(b, b.emit(Op.stof, type, type === Type.f64 ? b.high(error) : error), slope);
  const fine = b.add(b.shl(coarse, 4), toFixed(b, shortfall, 4 - exponentShift));
  return toOdd(b, fine, residual(fine, places + 4));
}

/** The highest digits of an i64 of at most `bits` bits and a sign, as an f32 that counts units of `2 ** units`. */
function roughly(b: Builder, x: Inst, bits: number, units: number): Inst {
  const dropped = Math.max(bits - 30, 0);
  return times(b, b.emit(Op.stof, Type.f32, b.low(b.ashr(x, dropped))), 2 ** (dropped - units));
}

/** `candidate` with `places` more binary places, and the nearest integer to an f32 added. */
function extend(b: Builder, candidate: Inst, places: number, shortfall: Inst): Inst {
  return b.add(b.shl(candidate, places), b.resize(toFixed(b, shortfall, 0), Type.i64, true));
}

/** Appends to a candidate that is less than one unit off a bit for its residual, which rounds it to odd. */
function toOdd(b: Builder, candidate: Inst, residual: Inst): Inst {
  return b.add(b.shl(candidate, 1), b.binary(Op.smax, b.binary(Op.smin, residual, 1), -1));
}

/** What {@link correct} gives for an f64 quotient, with no f64 op: a long division whose digits come from an f32. */
function longQuotient(b: Builder, numerator: Inst, divisor: Inst): Inst {
  const reciprocal = b.unary(Op.rcp, roughly(b, divisor, 53, 52));
  let candidate = b.constant(Type.i64, 0), remainder = numerator, places = 0;
  for (const step of [14, 13, 13, 13]) {
    candidate = extend(b, candidate, step, times(b, roughly(b, remainder, 54, 52 - step), reciprocal));
    remainder = b.sub(b.shl(numerator, places += step), b.mul(candidate, divisor));
  }
  return toOdd(b, candidate, remainder);
}

/** The same for a square root. The residual of a candidate with `places` places has `max(2 * places, 52)` of them. */
function longRoot(b: Builder, square: Inst): Inst {
  const reduced = roughly(b, square, 54, 52), reciprocal = b.unary(Op.rsqrt, reduced);
  const residual = (root: Inst, places: number): Inst =>
    b.sub(b.shl(square, Math.max(2 * places - 52, 0)), b.shl(b.mul(root, root), Math.max(52 - 2 * places, 0)));
  let places = 16, candidate = b.resize(toFixed(b, times(b, reduced, reciprocal), places), Type.i64);
  for (const step of [12, 13, 12]) {
    const unit = Math.max(2 * places, 52) - places;
    const shortfall = roughly(b, residual(candidate, places), unit + 4, unit + 1 - step);
    candidate = extend(b, candidate, step, times(b, shortfall, reciprocal));
    places += step;
  }
  return toOdd(b, candidate, residual(candidate, places));
}

function correctedQuotient(b: Builder, type: Type, dividend: Inst, doubled: Inst, divisor: Inst): Inst {
  const numerator = b.shl(dividend, doubled), reciprocal = inverse(b, Op.rcp, asFloat(b, type, divisor, b.i32(0)));
  const estimate = times(b, asFloat(b, type, dividend, doubled), reciprocal);
  return correct(b, estimate, reciprocal, (q, places) => b.sub(b.shl(numerator, places), b.mul(q, divisor)));
}

function correctedRoot(b: Builder, type: Type, significand: Inst, odd: Inst): Inst {
  const square = b.shl(significand, odd), reduced = asFloat(b, type, significand, odd);
  const reciprocal = inverse(b, Op.rsqrt, reduced), { fractionBits } = layoutOf(type);
  const residual = (root: Inst, places: number): Inst =>
    b.sub(b.shl(square, 2 * places - fractionBits), b.mul(root, root));
  return correct(b, times(b, reduced, reciprocal), times(b, reciprocal, 4), residual);
}

/** `x / y`, rounded once. `soft` is for f64 on a host that has none. */
export function quotient(b: Builder, x: Inst, y: Inst, round: number, soft = false): Inst {
  const { type } = x, { fractionBits, infinity } = layoutOf(type), n = normalize(b, x), d = normalize(b, y);
  const doubled = b.resize(b.ult(n.significand, d.significand), Type.i32);
  const exact = soft
    ? longQuotient(b, b.shl(n.significand, doubled), d.significand)
    : correctedQuotient(b, type, n.significand, doubled, d.significand);
  const negative = b.xor(isNegative(b, x), isNegative(b, y)), exponent = b.sub(b.sub(n.exponent, d.exponent), doubled);
  const ordinary = encode(b, type, { negative, significand: exact, top: fractionBits + 2, exponent }, round);
  const sizeX = magnitude(b, x), sizeY = magnitude(b, y);
  const infinite = b.or(b.eq(sizeX, infinity), b.eq(sizeY, 0)), zero = b.or(b.eq(sizeX, 0), b.eq(sizeY, infinity));
  const size = b.select(infinite, bitsOf(b, b.constant(type, Infinity)), b.select(zero, 0, ordinary));
  const unordered = soft ? b.ult(b.i32(infinity), b.binary(Op.umax, sizeX, sizeY)) : b.binary(Op.unordered, x, y);
  return b.select(b.or(unordered, b.and(infinite, zero)), NaN, withSign(b, type, size, negative));
}

/** The square root, rounded once. `soft` is for f64 on a host that has none. */
export function squareRoot(b: Builder, x: Inst, round: number, soft = false): Inst {
  const { type } = x, { bias, fractionBits, infinity } = layoutOf(type), { significand, exponent } = normalize(b, x);
  const odd = b.and(exponent, 1);
  const exact = soft ? longRoot(b, b.shl(significand, odd)) : correctedRoot(b, type, significand, odd);
  // A root is never a tie, a denormal or too large.
  const field = b.shl(b.resize(b.add(b.ashr(exponent, 1), bias - 1), exact.type), fractionBits);
  const increment = round === Round.nearest ? 2 : round === Round.up ? 3 : 0;
  const ordinary = b.bitcast(b.add(field, b.lshr(b.add(exact, increment), 2)), type), size = magnitude(b, x);
  const invalid = b.or(b.ult(b.i32(infinity), size), b.and(isNegative(b, x), b.ne(size, 0)));
  return b.select(invalid, NaN, b.select(isBetween(b, size, 1, infinity), ordinary, x));
}
