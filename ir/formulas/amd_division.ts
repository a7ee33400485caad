/**
 * AMD's three helpers round which compilers build a correctly rounded quotient `n / d`:
 *
 *     d' = div_scale(d, d, n)    n', vcc = div_scale(n, d, n)    r ≈ 1 / d'    q ≈ n' * r    e = n' - d' * q
 *     div_fixup(div_fmas(e, r, q), d, n)
 *
 * Each has a formula of its own. Where the whole sequence is there, its result is an `fdiv` and the rest goes unused.
 */
import type { Builder } from "../builder.ts";
import { Flush, Round, roundOf } from "../evaluate/float.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { isWholeDivision, noteStep } from "./amd_sequence.ts";
import { isBetween, isNegative, magnitude } from "./float_class.ts";
import { bitsOf, layoutOf, sizeOf } from "./float_format.ts";
import { countsAsZero, type FloatMode, flushed } from "./float_mode.ts";

/** The factor by which operands are moved away from the ends of the range. */
const stepOf = (type: Type): number => type === Type.f32 ? 2 ** 64 : 2 ** 128;

/**
 * Scales both operands if either is near an end of the range. If the quotient is, it scales only one, and sets the
 * lane's flag so that `v_div_fmas` undoes that.
 *
 * The hardware lets `e` be a denormal, and scales a numerator only below 2^-103 (f64: 2^-969) and a denominator from
 * 2^126. Here both margins are wider, so that no step of the sequence meets a denormal that a host could flush.
 * Scaling both operands alike does not change the quotient.
 */
export function divisionScale(m: FloatMode, x: Inst, d: Inst, n: Inst, isDenominator: Inst): [Inst, flag: Inst] {
  const { b } = m, { type } = x, { bias, exponentShift, fractionBits } = layoutOf(type);
  const step = stepOf(type), largeGap = type === Type.f32 ? 96 : 768;
  const sizeD = magnitude(b, d), sizeN = magnitude(b, n);
  const exponentD = b.lshr(sizeD, exponentShift), exponentN = b.lshr(sizeN, exponentShift);
  const gap = b.sub(exponentN, exponentD), large = b.slt(b.i32(largeGap - 1), gap);
  const extreme = b.or(large, b.slt(gap, 2 - bias));
  const hugeD = b.ult(b.i32(2 * bias - 3), exponentD);
  const tiny = b.or(b.eq(exponentD, 0), b.ult(exponentN, 2 * fractionBits + 4));
  const factor = b.select(hugeD, 1 / step, b.select(b.or(extreme, tiny), b.constant(type, step), 1));
  const isOther = b.xor(b.or(large, hugeD), isDenominator);
  const scaled = b.binary(Op.fmul, x, b.select(b.and(extreme, isOther), 1, factor), m.rounding(type));
  const zero = countsAsZero(m, type, b.binary(Op.umin, sizeD, sizeN));
  const flag = b.or(extreme, zero);
  return [noteStep(b.select(zero, NaN, scaled), "scale", m.rounding(type), [x, d, n, flag]), flag];
}

/** Whether a value has the shape that `divisionScale` gives its result. */
function isScaled(b: Builder, x: Inst): boolean {
  return x.op === Op.select && x.c.op === Op.fmul && x.b === b.constant(x.type, NaN);
}

/**
 * A host's `estimate` of `1 / x`, made good enough for the sequence if `x` is its denominator. Just below a power of
 * two the reciprocal is a hair above a tie, where the refinement cannot mend an estimate that is one unit off. There it
 * is as many half units above a power of two, rounded up, as `x` is whole units below one.
 */
export function reciprocalForDivision(b: Builder, x: Inst, estimate: Inst): Inst {
  if (!isScaled(b, x)) return estimate;
  const { bias, fractionBits, normal } = layoutOf(x.type), bits = bitsOf(b, x);
  const top = b.or(bits, 2 ** fractionBits - 1), below = b.xor(top, bits);
  const exact = b.add(b.sub(b.constant(bits.type, 2 * bias * 2 ** fractionBits), top), b.lshr(below, 1));
  const applies = b.and(b.ult(below, 8), isBetween(b, magnitude(b, x), normal, (2 * bias - 1) * normal));
  return noteStep(b.select(applies, b.bitcast(exact, x.type), estimate), "reciprocal", Flush.none, [x]);
}

/**
 * `e * r + q`, and where `flagged`, scaled before it is rounded: up if `q` is 2 or more in size, and else down.
 * Scaling down an overflowing sum, or down into the denormals, relies on `e * r` being a small correction to `q`.
 */
export function fusedScale(m: FloatMode, e: Inst, r: Inst, q: Inst, flagged: Inst): Inst {
  return noteStep(scaledSum(m, e, r, q, flagged), "sum", m.rounding(e.type), [e, r, q, flagged]);
}

function scaledSum(m: FloatMode, e: Inst, r: Inst, q: Inst, flagged: Inst): Inst {
  const { b } = m, { type } = e, { bias, exponentShift, fractionBits } = layoutOf(type), step = stepOf(type);
  const flush = m.rounding(type), sum = b.emit(Op.fma, type, e, r, q, flush);
  if (flagged.isZero) return sum;
  const small = b.ult(magnitude(b, q), bias + 1 << exponentShift);
  const factor = b.select(flagged, b.select(small, b.constant(type, 1 / step), step), 1);
  // One sum rounds up to the smallest normal number, and a host that flushes may take it for a denormal first.
  const edge = bitsOf(b, b.constant(type, step * 2 ** (1 - bias) * (1 - 2 ** -(fractionBits + 1))));
  const atEdge = roundOf(flush) === Round.nearest
    ? b.and(b.and(flagged, small), b.eq(sizeOf(b, sum), edge))
    : b.fn.false;
  const raised = b.bitcast(b.add(bitsOf(b, sum), b.resize(atEdge, edge.type)), type);
  const scaled = b.binary(Op.fmul, raised, factor, flush & Flush.result ? flush : roundOf(flush));
  // Rounding twice in one direction is the same as rounding once.
  if (flush & Flush.result || roundOf(flush) !== Round.nearest) return scaled;
  // A denormal result has now been rounded twice. That is wrong only if the first rounding made a tie, and the second
  // broke it away from the exact value. `q - sum` is exact because the two are close.
  const firstError = b.emit(Op.fma, type, e, r, b.binary(Op.fsub, q, sum));
  const secondError = b.binary(Op.fsub, sum, b.binary(Op.fmul, scaled, step));
  const halfUnit = step * 2 ** -bias * 2 ** -fractionBits;
  const tie = b.select(b.binary(Op.flt, firstError, 0), b.constant(type, -halfUnit), halfUnit);
  const wrong = b.and(b.and(flagged, b.binary(Op.fne, firstError, 0)), b.binary(Op.feq, secondError, tie));
  return b.select(wrong, b.binary(Op.fmul, b.binary(Op.fadd, sum, tie), factor), scaled);
}

/** Gives the quotient its sign, and replaces it where the operands are special or the sequence left the range. */
export function divisionFixup(m: FloatMode, q: Inst, d: Inst, n: Inst): Inst {
  const { b } = m, { type } = q, { bias, exponentShift, fractionBits, infinity } = layoutOf(type);
  const invalidResult = b.unary(Op.fneg, b.constant(type, NaN));
  if (isWholeDivision(q, d, n, m.rounding(type))) {
    const quotient = b.binary(Op.fdiv, n, d, m.rounding(type));
    return b.select(b.binary(Op.unordered, quotient, quotient), invalidResult, quotient);
  }
  const sizeD = magnitude(b, d), sizeN = magnitude(b, n);
  let size = b.unary(Op.fabs, flushed(m, q, Flush.both));
  if (type !== Type.f16) {
    const gap = b.sub(b.lshr(sizeN, exponentShift), b.lshr(sizeD, exponentShift));
    size = b.select(b.slt(gap, -bias - fractionBits), 0, b.select(b.binary(Op.unordered, q, q), Infinity, size));
  }
  const infinite = b.or(countsAsZero(m, type, sizeD), b.eq(sizeN, infinity));
  const zero = b.or(countsAsZero(m, type, sizeN), b.eq(sizeD, infinity));
  size = b.select(infinite, Infinity, b.select(zero, 0, size));
  const signed = b.select(b.xor(isNegative(b, d), isNegative(b, n)), b.unary(Op.fneg, size), size);
  const invalid = b.or(b.binary(Op.unordered, d, n), b.and(infinite, zero));
  return b.select(invalid, invalidResult, signed);
}
