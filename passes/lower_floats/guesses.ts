/**
 * A quick try at a correctly rounded quotient or square root, which proves itself right or else takes the long way.
 *
 * For an estimate `q` of `n / d`, the exact answer is `q + e / d`, where `e = fma(-d, q, n)`. Two factors a little
 * either side of `1 / d` give two sums with the answer between them. If both round to one float, so does the answer
 * (Ziv's test). They differ about once in 2 ** 14 times, or for an f64 in 2 ** 39.
 */
import type { Builder } from "../../ir/builder.ts";
import { buildIf } from "../../ir/control.ts";
import { Round, roundOf } from "../../ir/evaluate/float.ts";
import { isBetween, magnitude } from "../../ir/formulas/float_class.ts";
import { bitsOf, layoutOf, sizeOf } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Host } from "../../pipeline/host.ts";
import { isExactOn } from "../../pipeline/invariants/host_floats.ts";
import { inverse } from "./division.ts";

/**
 * `margin` is well over the relative error of `inverse`. The exponents of what is inverted, and of a numerator, must be
 * within these limits, so that no step meets a denormal or overflows.
 */
const singles = { margin: 2 ** -15, inverted: 60, numerator: 60 };
const doubles = { margin: 2 ** -40, inverted: 120, numerator: 800 };
const limitsOf = (type: Type): typeof singles => type === Type.f32 ? singles : doubles;

interface Guess {
  readonly value: Inst;
  readonly proved: Inst;
}

function isModerate(b: Builder, x: Inst, exponents: number, size: Inst = magnitude(b, x)): Inst {
  const { bias, exponentShift } = layoutOf(x.type);
  return isBetween(b, size, bias - exponents << exponentShift, bias + exponents << exponentShift);
}

/** `estimate + residual * factor * scale`, where `factor` is approximate. */
function bracket(b: Builder, estimate: Inst, residual: Inst, factor: Inst, scale: number): Guess {
  const { type } = estimate, { margin } = limitsOf(type);
  const [value, other] = [1 - margin, 1 + margin].map((side) =>
    b.emit(Op.fma, type, residual, b.binary(Op.fmul, factor, side * scale), estimate)
  );
  return { value, proved: b.binary(Op.feq, value, other) };
}

function guessQuotient(b: Builder, n: Inst, d: Inst): Guess {
  const { type } = n, limits = limitsOf(type), reciprocal = inverse(b, Op.rcp, d), q = b.binary(Op.fmul, n, reciprocal);
  const { value, proved } = bracket(b, q, b.emit(Op.fma, type, b.unary(Op.fneg, d), q, n), reciprocal, 1);
  const zero = b.eq(sizeOf(b, n), 0), ordinary = b.and(isModerate(b, n, limits.numerator), proved);
  return { value: b.select(zero, q, value), proved: b.and(isModerate(b, d, limits.inverted), b.or(zero, ordinary)) };
}

function guessRoot(b: Builder, x: Inst): Guess {
  const { type } = x, reciprocal = inverse(b, Op.rsqrt, x), root = b.binary(Op.fmul, x, reciprocal);
  const { value, proved } = bracket(b, root, b.emit(Op.fma, type, b.unary(Op.fneg, root), root, x), reciprocal, 0.5);
  // With its sign bit, a negative number is out of range.
  const top = type === Type.f64 ? b.high(bitsOf(b, x)) : bitsOf(b, x), zero = b.eq(sizeOf(b, x), 0);
  const ordinary = b.and(isModerate(b, x, limitsOf(type).inverted, top), proved);
  return { value: b.select(zero, x, value), proved: b.or(zero, ordinary) };
}

/** Puts each `fdiv` and `fsqrt` that rounds to nearest in a branch, which is taken only if a guess is not proved. */
export function guessFirst(b: Builder, host: Host): void {
  const { fn } = b, exact: Inst[] = [];
  if (!host.fusedMultiplyAdd || fn.find(Op.fdiv, Op.fsqrt).length === 0) return;
  // In order, so that parting their blocks takes linear time.
  fn.forEach((inst) => {
    if ((inst.op !== Op.fdiv && inst.op !== Op.fsqrt) || roundOf(inst.imm) !== Round.nearest) return;
    if (inst.op === Op.fdiv && isExactOn(host, Op.fdiv)) return;
    if (inst.type === Type.f32 || (inst.type === Type.f64 && host.doubles !== false)) exact.push(inst);
  });
  for (const inst of exact) {
    const { op, type, a, imm } = inst, divisor = op === Op.fdiv ? inst.b : null;
    const { value, proved } = divisor === null
      ? guessRoot(b.before(inst), a)
      : guessQuotient(b.before(inst), a, divisor);
    fn.replace(inst, buildIf(b, b.not(proved), () => [b.emit(op, type, a, divisor, null, imm)], [value])[0]);
  }
}
