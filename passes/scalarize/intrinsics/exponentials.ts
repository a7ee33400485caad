/** Exponentials, logarithms and what follows from them, from their power series. Special cases are C's. */
import { isNegative } from "../../../ir/formulas/float_class.ts";
import { copySign, layoutOf, normalize } from "../../../ir/formulas/float_format.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { factorial, type Pair, type Reals } from "./reals.ts";

/** The natural logarithms of the bases, and their reciprocals, each as the sum of two doubles. */
const logOf = { 2: [Math.LN2, 2.3190468138462996e-17], 10: [Math.LN10, -2.1707562233822494e-16] };
const logOfE = { 2: [Math.LOG2E, 2.0355273740931033e-17], 10: [Math.LOG10E, 1.098319650216765e-17] };
const twoThirds = [2 / 3, 3.700743415417188e-17];

/** A base other than e. */
type Base = 2 | 10;

/** `e ** x` as `(1 + rest) * 2 ** scale`, where `rest` is below a half in size. A NaN gives anything. */
function reduceExponential(r: Reals, [high, low]: readonly [Inst, Inst?]): { rest: Inst; scale: Inst } {
  const limit = 2 * layoutOf(r.type).bias, inRange = r.less(r.abs(high), limit), [ln2, ln2Low] = r.pair(logOf[2]);
  const x = r.select(inRange, high, copySign(r.b, r.of(limit), high));
  const whole = r.unary(Op.rint, r.mul(x, Math.LOG2E)), exact = r.fma(r.neg(whole), ln2, x);
  const error = r.fma(r.neg(whole), ln2Low, low === undefined ? 0 : r.select(inRange, low, 0)), t = r.add(exact, error);
  const tail = r.fma(r.mul(t, t), r.series(t, [7, 13], (n) => 1 / factorial(n + 2)), error);
  return { rest: r.add(exact, tail), scale: r.b.emit(Op.ftos, Type.i32, whole) };
}

/** `e ** x * 2 ** shift`. */
function scaledExponential(r: Reals, x: readonly [Inst, Inst?], shift = 0): Inst {
  const { rest, scale } = reduceExponential(r, x);
  return r.select(r.isNaN(x[0]), NaN, r.binary(Op.ldexp, r.add(rest, 1), r.b.add(scale, shift)));
}

/** A base to the power of `x`. */
export function exponential(r: Reals, x: Inst, base?: Base): Inst {
  return scaledExponential(r, base === undefined ? [x] : r.times(x, r.pair(logOf[base])));
}

/** `e ** x - 1`. */
export function exponentialLessOne(r: Reals, x: Inst): Inst {
  const { rest, scale } = reduceExponential(r, [x]), unit = r.binary(Op.ldexp, 1, scale);
  const result = r.select(r.less(x, 40), r.fma(unit, rest, r.sub(unit, 1)), r.binary(Op.ldexp, r.add(rest, 1), scale));
  return r.select(r.less(2 ** -60, r.abs(x)), result, x);
}

/**
 * The natural logarithm of a finite number above zero: `2 atanh(s)`, with `s = (m - 1) / (m + 1)` for a significand `m`
 * near 1. A power multiplies its error, and asks for the `precise` one.
 */
function logarithmPair(r: Reals, x: Inst, precise: boolean): Pair {
  const { b } = r, { significand, exponent } = normalize(b, x), { fractionBits, bias } = layoutOf(r.type);
  const upToTwo = b.bitcast(b.add(significand, (bias - 1) * 2 ** fractionBits), r.type);
  const halves = r.less(Math.SQRT2, upToTwo), f = r.fma(upToTwo, r.select(halves, 0.5, 1), -1);
  const [d, dLow] = r.orderedSum(2, f), inverse = r.unary(Op.rcp, d), rough = r.mul(f, inverse);
  const s = r.orderedSum(rough, r.mul(r.fma(r.neg(rough), dLow, r.fma(r.neg(rough), d, f)), inverse));
  const square = r.times(s, s), [z] = square;
  const fromFifth = r.mul(z, r.series(z, precise ? [5, 11] : [4, 9], (n) => 2 / (2 * n + 5)));
  const fromThird: Pair = precise
    ? r.times(r.times(square, s), r.plus(r.pair(twoThirds), [fromFifth, r.of(0)]))
    : [r.mul(r.mul(z, s[0]), r.add(fromFifth, 2 / 3)), r.of(0)];
  const whole = b.emit(Op.stof, r.type, b.add(exponent, b.resize(halves, Type.i32)));
  return r.plus(r.times(whole, r.pair(logOf[2])), r.plus([r.mul(s[0], 2), r.mul(s[1], 2)], fromThird));
}

/** A logarithm, unless `x` is not a finite number above zero. */
function unlessSpecial(r: Reals, x: Inst, result: Inst): Inst {
  const above = r.select(r.less(x, Infinity), result, x);
  return r.select(r.less(0, x), above, r.select(r.equal(x, 0), -Infinity, NaN));
}

/** The logarithm to a base. */
export function logarithm(r: Reals, x: Inst, base?: Base): Inst {
  const natural = logarithmPair(r, x, false);
  return unlessSpecial(r, x, base === undefined ? natural[0] : r.add(...r.times(natural, r.pair(logOfE[base]))));
}

/** `log(1 + x)`. */
export function logarithmOfOnePlus(r: Reals, x: Inst): Inst {
  const [sum, lost] = r.sum(x, r.of(1)), [high, low] = logarithmPair(r, sum, false);
  return r.select(r.less(2 ** -60, r.abs(x)), unlessSpecial(r, sum, r.add(high, r.add(low, r.div(lost, sum)))), x);
}

/** C's `pow`. */
export function raise(r: Reals, x: Inst, y: Inst): Inst {
  const { b } = r, size = r.abs(x), isWhole = (value: Inst): Inst => r.equal(r.unary(Op.floor, value), value);
  const ordinary = b.and(r.less(0, size), r.less(size, Infinity));
  const atLimit = r.select(b.xor(r.less(size, 1), r.less(y, 0)), 0, Infinity);
  const unsigned = r.select(ordinary, scaledExponential(r, r.times(y, logarithmPair(r, size, true))), atLimit);
  const whole = isWhole(y), odd = b.and(whole, b.not(isWhole(r.mul(y, 0.5))));
  const result = r.negateIf(b.and(isNegative(b, x), odd), r.select(r.equal(size, 1), 1, unsigned));
  const invalid = b.or(r.isNaN(x, y), b.and(b.and(ordinary, r.less(x, 0)), b.not(whole)));
  return r.select(b.or(r.equal(x, 1), r.equal(y, 0)), 1, r.select(invalid, NaN, result));
}

/** From here on `e ** -x` is lost beside `e ** x`. */
const oneSided = 20;

/** The hyperbolic sine. */
export function hyperbolicSine(r: Reals, x: Inst): Inst {
  const size = r.abs(x), t = exponentialLessOne(r, size), near = r.mul(r.add(t, r.div(t, r.add(t, 1))), 0.5);
  return copySign(r.b, r.select(r.less(size, oneSided), near, scaledExponential(r, [size], -1)), x);
}

/** The hyperbolic cosine. */
export function hyperbolicCosine(r: Reals, x: Inst): Inst {
  const rising = scaledExponential(r, [r.abs(x)], -1);
  return r.add(rising, r.div(0.25, rising));
}

/** The hyperbolic tangent. */
export function hyperbolicTangent(r: Reals, x: Inst): Inst {
  const size = r.abs(x), t = exponentialLessOne(r, r.mul(size, 2));
  return copySign(r.b, r.select(r.less(oneSided, size), 1, r.div(t, r.add(t, 2))), x);
}
