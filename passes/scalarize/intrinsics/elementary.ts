/** The elementary functions: to a few units in the last place, or by the approximate ops where the call allows that. */
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { narrow } from "../floats.ts";
import { arcTangent, otherLeg, sineAndCosine, sineAndCosineOfHalfTurns } from "./angles.ts";
import {
  exponential,
  exponentialLessOne,
  hyperbolicCosine,
  hyperbolicSine,
  hyperbolicTangent,
  logarithm,
  logarithmOfOnePlus,
  raise,
} from "./exponentials.ts";
import { twoResults } from "./float.ts";
import { Reals } from "./reals.ts";
import { type Call, floats, type Formula, type Row, type Rows } from "./row.ts";

/** A half is worked out as an f32. */
function working(c: Call, x: Inst): Inst {
  return x.type === Type.f16 ? c.b.emit(Op.fconvert, Type.f32, x) : x;
}

/** A function of one or two floats. `quick` is its form for an f32 with `afn`. */
function elementary(accurate: RealFormula, quick?: RealFormula): Row {
  const formula: Formula = (c, ...operands) => {
    const [x, y] = operands.map((operand) => working(c, operand)), r = new Reals(c, x.type);
    return (quick !== undefined && !r.isDouble && c.mayApproximate ? quick : accurate)(r, x, y);
  };
  return floats(formula, accurate.length - 1);
}

type RealFormula = (r: Reals, x: Inst, y: Inst) => Inst;

const both = (formula: (r: Reals, x: Inst) => Inst[]): Row =>
  twoResults((c, source) => {
    const x = working(c, source), [first, second] = formula(new Reals(c, x.type), x);
    return [[narrow(c.cx, first, c.element)], [narrow(c.cx, second, c.element)]];
  });

const quickExponential = (scale: number): RealFormula => (r, x) => r.unary(Op.exp2, scale === 1 ? x : r.mul(x, scale));
const quickLogarithm = (scale: number): RealFormula => (r, x) => r.mul(r.unary(Op.log2, x), scale);
const ofRadians = (op: OpInfo): RealFormula => (r, x) => r.unary(op, r.mul(x, 0.5 / Math.PI));

/** The rows of this family. */
export const elementaryRows: Rows = {
  exp: elementary((r, x) => exponential(r, x), quickExponential(Math.LOG2E)),
  exp2: elementary((r, x) => exponential(r, x, 2), quickExponential(1)),
  exp10: elementary((r, x) => exponential(r, x, 10), quickExponential(Math.log2(10))),
  log: elementary((r, x) => logarithm(r, x), quickLogarithm(Math.LN2)),
  log2: elementary((r, x) => logarithm(r, x, 2), quickLogarithm(1)),
  log10: elementary((r, x) => logarithm(r, x, 10), quickLogarithm(Math.log10(2))),
  pow: elementary(raise),
  sinh: elementary(hyperbolicSine),
  cosh: elementary(hyperbolicCosine),
  tanh: elementary(hyperbolicTangent),

  sin: elementary((r, x) => sineAndCosine(r, x)[0], ofRadians(Op.sin)),
  cos: elementary((r, x) => sineAndCosine(r, x)[1], ofRadians(Op.cos)),
  tan: elementary((r, x) => r.div(...sineAndCosine(r, x))),
  sincos: both(sineAndCosine),
  sincospi: both(sineAndCosineOfHalfTurns),
  asin: elementary((r, x) => arcTangent(r, x, otherLeg(r, x))),
  acos: elementary((r, x) => arcTangent(r, otherLeg(r, x), x)),
  atan: elementary((r, x) => arcTangent(r, x, r.of(1))),
  atan2: elementary(arcTangent),
};

/** The functions that the vendors' libraries have, and LLVM has no intrinsic for. */
export const libraryFunctions: Rows = {
  expm1: elementary(exponentialLessOne),
  log1p: elementary(logarithmOfOnePlus),
  sinpi: elementary((r, x) => sineAndCosineOfHalfTurns(r, x)[0]),
  cospi: elementary((r, x) => sineAndCosineOfHalfTurns(r, x)[1]),
  rsqrt: elementary((r, x) => r.div(1, r.unary(Op.fsqrt, x))),
};

/** The same functions by the approximate ops. */
export const quickFunctions: Rows = {
  exp: elementary(quickExponential(Math.LOG2E)),
  exp10: elementary(quickExponential(Math.log2(10))),
  log: elementary(quickLogarithm(Math.LN2)),
  log2: elementary(quickLogarithm(1)),
  log10: elementary(quickLogarithm(Math.log10(2))),
  sin: elementary(ofRadians(Op.sin)),
  cos: elementary(ofRadians(Op.cos)),
};
