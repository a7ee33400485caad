/** The trigonometric functions of any argument, and their inverses, from their power series. Special cases are C's. */
import { twoOverPi } from "../../../ir/formulas/exponent.ts";
import { isNegative } from "../../../ir/formulas/float_class.ts";
import { copySign, layoutOf, normalize } from "../../../ir/formulas/float_format.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { choose } from "../control.ts";
import { factorial, type Reals } from "./reals.ts";

/** As the sum of three doubles. */
const rightAngle = [Math.PI / 2, 6.123233995736766e-17, -1.4973849048591698e-33];

/** An angle: a number of right angles, of which two bits count, and up to half of one more or less, as a pair. */
type Reduced = readonly [quadrant: Inst, high: Inst, low: Inst];

/** Below this, three floats hold enough of π. */
const modestAngle = 2 ** 15;

function reduceModest(r: Reals, x: Inst): Reduced {
  const [first, second, third] = r.parts(rightAngle), whole = r.unary(Op.rint, r.mul(x, 2 / Math.PI));
  const back = r.neg(whole), [step, stepLow] = r.times(back, second), [high, low] = r.sum(r.fma(back, first, x), step);
  return [r.b.emit(Op.ftos, Type.i32, whole), ...r.orderedSum(high, r.fma(back, third, r.add(low, stepLow)))];
}

/** Payne and Hanek's way: the significand times those bits of 2/π that give neither whole turns nor too little to see. */
function reduceLarge(r: Reals, x: Inst): Reduced {
  const { b } = r, n = r.c.cx.ints, { significand, exponent } = normalize(b, x);
  const digits = layoutOf(r.type).fractionBits + 1, width = r.isDouble ? 192 : 96;
  const words = twoOverPi.slice(0, r.isDouble ? undefined : 7).reverse().map((word) => b.i32(word));
  const unused = b.sub(b.i32(32 * words.length - width + digits + 1), exponent);
  const useful = n.resize(n.lshr(n.fromWords(32 * words.length, words), unused), width);
  const product = n.mul(n.resize(n.of(significand), width), useful),
    rest = n.shl(product, 2),
    past = n.isNegative(rest);
  const size = n.abs(rest), zeros = n.clz(size), leading = n.shl(size, zeros);
  const [high, low] = [width - digits, width - 2 * digits].map((place) => {
    const [bits] = n.resize(n.lshr(leading, place), digits).pieces;
    return r.negateIf(past, r.binary(Op.ldexp, b.emit(Op.utof, r.type, bits), b.sub(b.i32(place - width), zeros)));
  });
  const quadrant = b.add(b.lshr(product.pieces.at(-1)!, 30), b.resize(past, Type.i32));
  return [quadrant, ...r.orderedSum(...r.times([high, low], r.pair(rightAngle)))];
}

function ofReduced(r: Reals, [quadrant, x, low]: Reduced): [sine: Inst, cosine: Inst] {
  const { b } = r, z = r.mul(x, x), term = (power: number): number => (-1) ** (power >> 1) / factorial(power);
  const odd = r.add(x, r.fma(r.mul(x, z), r.series(z, [4, 8], (n) => term(2 * n + 3)), r.mul(low, r.fma(z, -0.5, 1))));
  const even = r.add(1, r.fma(z, r.series(z, [5, 8], (n) => term(2 * n + 2)), r.neg(r.mul(x, low))));
  const turned = (by: Inst): Inst => r.negateIf(b.ne(b.and(by, 2), 0), r.select(b.ne(b.and(by, 1), 0), even, odd));
  return [turned(quadrant), turned(b.add(quadrant, 1))];
}

/** The sine and the cosine of radians. */
export function sineAndCosine(r: Reals, x: Inst): [Inst, Inst] {
  const { b } = r, size = r.abs(x), finite = r.less(size, Infinity);
  const [quadrant, high, low] = choose(
    b,
    r.less(size, modestAngle),
    () => reduceModest(r, size),
    () => reduceLarge(r, size),
  );
  const [sine, cosine] = ofReduced(r, [quadrant, high, low]);
  return [r.select(finite, r.negateIf(isNegative(b, x), sine), NaN), r.select(finite, cosine, NaN)];
}

/** The sine and the cosine of `π x`. */
export function sineAndCosineOfHalfTurns(r: Reals, x: Inst): [Inst, Inst] {
  const { b } = r, size = r.abs(x), inTurn = r.fma(r.unary(Op.floor, r.mul(size, 0.5)), -2, size);
  const whole = r.unary(Op.rint, r.mul(inTurn, 2)), angle = r.times(r.fma(inTurn, 2, r.neg(whole)), r.pair(rightAngle));
  const [sine, cosine] = ofReduced(r, [b.emit(Op.ftos, Type.i32, whole), ...angle])
    .map((value) => r.select(r.equal(value, 0), 0, value));
  return [r.negateIf(isNegative(b, x), sine), cosine];
}

/** C's `atan2`. The angle is some eighths of a turn, plus or minus the arc of a tangent below `tan(π/8)`. */
export function arcTangent(r: Reals, y: Inst, x: Inst): Inst {
  const { b } = r, rise = r.abs(y), run = r.abs(x), steep = r.less(run, rise), leftward = isNegative(b, x);
  const least = r.select(steep, run, rise), most = r.select(steep, rise, run);
  const slope = r.select(r.equal(least, 0), 0, r.select(r.equal(least, most), 1, r.div(least, most)));
  const diagonal = r.less(Math.SQRT2 - 1, slope),
    t = r.select(diagonal, r.div(r.sub(slope, 1), r.add(slope, 1)), slope);
  const z = r.mul(t, t), arc = r.fma(r.mul(t, z), r.series(z, [8, 20], (n) => (-1) ** (n + 1) / (2 * n + 3)), t);
  const rightward = r.select(diagonal, 0.5, r.select(steep, 1, 0)),
    turns = r.select(leftward, r.sub(2, rightward), rightward);
  const [high, low] = r.pair(rightAngle),
    angle = r.fma(turns, high, r.fma(turns, low, r.negateIf(b.xor(steep, leftward), arc)));
  return r.select(r.isNaN(x, y), NaN, copySign(b, angle, y));
}

/** The other leg of a right triangle whose hypotenuse is 1. */
export function otherLeg(r: Reals, x: Inst): Inst {
  return r.unary(Op.fsqrt, r.fma(r.neg(x), x, 1));
}
