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
import { encode, withSign } from "./encode.ts";

const times = (b: Builder, x: Inst, y: Inst | number): Inst => b.binary(Op.fmul, x, y);

/** A normalized significand as a float from 1 to 2, or from 2 to 4 where the i32 `doubled` is 1. */
function asFloat(b: Builder, type: Type, significand: Inst, doubled: Inst): Inst {
  const { bias, fractionBits } = layoutOf(type);
  return b.bitcast(b.add(significand, b.shl(b.resize(b.add(doubled, bias - 1), significand.type), fractionBits)), type);
}

/** `rcp` or `rsqrt` of a number from 1 to 4. A host's f64 may be no better than its f32, so Newton's method takes over. */
function inverse(b: Builder, op: OpInfo, x: Inst): Inst {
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
  // That is less than one unit off, so the residual's sign says all that is left to say.
  return b.add(b.shl(fine, 1), b.binary(Op.smax, b.binary(Op.smin, residual(fine, places + 4), 1), -1));
}

/** `x / y`, rounded once. */
export function quotient(b: Builder, x: Inst, y: Inst, round: number): Inst {
  const { type } = x, { fractionBits, infinity } = layoutOf(type), n = normalize(b, x), d = normalize(b, y);
  const doubled = b.resize(b.ult(n.significand, d.significand), Type.i32), numerator = b.shl(n.significand, doubled);
  const reciprocal = inverse(b, Op.rcp, asFloat(b, type, d.significand, b.i32(0)));
  const estimate = times(b, asFloat(b, type, n.significand, doubled), reciprocal);
  const exact = correct(
    b,
    estimate,
    reciprocal,
    (q, places) => b.sub(b.shl(numerator, places), b.mul(q, d.significand)),
  );
  const negative = b.xor(isNegative(b, x), isNegative(b, y)), exponent = b.sub(b.sub(n.exponent, d.exponent), doubled);
  const ordinary = encode(b, type, { negative, significand: exact, top: fractionBits + 2, exponent }, round);
  const sizeX = magnitude(b, x), sizeY = magnitude(b, y);
  const infinite = b.or(b.eq(sizeX, infinity), b.eq(sizeY, 0)), zero = b.or(b.eq(sizeX, 0), b.eq(sizeY, infinity));
  const size = b.select(infinite, bitsOf(b, b.constant(type, Infinity)), b.select(zero, 0, ordinary));
  return b.select(b.or(b.binary(Op.unordered, x, y), b.and(infinite, zero)), NaN, withSign(b, type, size, negative));
}

/** The square root, rounded once. */
export function squareRoot(b: Builder, x: Inst, round: number): Inst {
  const { type } = x, { bias, fractionBits, infinity } = layoutOf(type), { significand, exponent } = normalize(b, x);
  const odd = b.and(exponent, 1), square = b.shl(significand, odd), reduced = asFloat(b, type, significand, odd);
  const reciprocal = inverse(b, Op.rsqrt, reduced);
  const residual = (root: Inst, places: number): Inst =>
    b.sub(b.shl(square, 2 * places - fractionBits), b.mul(root, root));
  const exact = correct(b, times(b, reduced, reciprocal), times(b, reciprocal, 4), residual);
  // A root is never a tie, a denormal or too large.
  const field = b.shl(b.resize(b.add(b.ashr(exponent, 1), bias - 1), exact.type), fractionBits);
  const increment = round === Round.nearest ? 2 : round === Round.up ? 3 : 0;
  const ordinary = b.bitcast(b.add(field, b.lshr(b.add(exact, increment), 2)), type), size = magnitude(b, x);
  const invalid = b.or(b.ult(b.i32(infinity), size), b.and(isNegative(b, x), b.ne(size, 0)));
  return b.select(invalid, NaN, b.select(isBetween(b, size, 1, infinity), ordinary, x));
}
