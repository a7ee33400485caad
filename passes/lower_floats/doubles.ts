/** Every op on f64 for a host that has none: correctly rounded in any direction, with denormals, and with no branch. */
import type { Builder } from "../../ir/builder.ts";
import { Round, roundOf } from "../../ir/evaluate/float.ts";
import { withSign } from "../../ir/formulas/encode.ts";
import { isBetween, isNegative, magnitude } from "../../ir/formulas/float_class.ts";
import { bitsOf, layoutOf, normalize, signMask, signOf, sizeOf } from "../../ir/formulas/float_format.ts";
import {
  infinityBits,
  softAdd,
  softCompare,
  softExtreme,
  softIsNan,
  softMultiply,
} from "../../ir/formulas/soft_doubles.ts";
import type { Inst } from "../../ir/instruction.ts";
import { byOp, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { quotient, squareRoot } from "./division.ts";
import type { Emulation, Emulations } from "./emulations.ts";
import { softFused } from "./fused.ts";
import { softFromInteger, softScale } from "./soft.ts";

const { i32, i64, f64 } = Type;
const { bias, fractionBits, exponentShift } = layoutOf(f64);

/** The exponent of a normal number. It is negative for a zero or a denormal, and 1024 for an infinity or a NaN. */
function exponentOf(b: Builder, x: Inst): Inst {
  return b.sub(b.lshr(b.high(sizeOf(b, x)), exponentShift), bias);
}

/** `floor`, `ceil`, `ftrunc` or `rint`. A carry out of the fraction goes into the exponent, as it should. */
const integral: Emulation = (b, _type, x, _y, _z, { op }) => {
  const bits = bitsOf(b, x), size = sizeOf(b, x), exponent = exponentOf(b, x), negative = isNegative(b, x);
  const places = b.sub(b.i32(fractionBits), exponent), fraction = b.not(b.shl(b.constant(i64, -1), places));
  const outward = op === Op.floor ? negative : op === Op.ceil ? b.not(negative) : b.fn.false;
  const increment = op === Op.rint
    ? b.add(b.lshr(fraction, 1), b.and(b.lshr(bits, places), 1))
    : b.select(outward, fraction, 0);
  const toOne = op === Op.rint ? b.ult(bitsOf(b, b.constant(f64, 0.5)), size) : b.and(outward, b.ne(size, 0));
  const small = b.or(signOf(b, x), b.select(toOne, bitsOf(b, b.constant(f64, 1)), 0));
  const large = b.select(b.slt(exponent, fractionBits), b.and(b.add(bits, increment), b.not(fraction)), bits);
  return b.select(softIsNan(b, x), NaN, b.bitcast(b.select(b.slt(exponent, 0), small, large), f64));
};

/** `ftos` or `ftou`. */
const toInteger: Emulation = (b, type, x, _y, _z, { op }) => {
  const exponent = exponentOf(b, x), negative = isNegative(b, x), ones = b.constant(i64, -1), signed = op === Op.ftos;
  const significand = b.or(b.shl(bitsOf(b, x), 63 - fractionBits), signMask(b, f64));
  const whole = b.select(b.slt(exponent, 64), b.lshr(significand, b.sub(b.i32(63), exponent)), ones);
  const highest = b.lshr(ones, 64 - bitWidth(type) + Number(signed));
  const size = b.binary(Op.umin, whole, b.select(negative, signed ? b.add(highest, 1) : 0, highest));
  const value = signed ? b.select(negative, b.sub(b.constant(i64, 0), size), size) : size;
  return b.select(b.or(b.slt(exponent, 0), softIsNan(b, x)), 0, b.resize(value, type));
};

/** An f32 as an f64. */
function widen(b: Builder, x: Inst): Inst {
  const single = layoutOf(x.type), { significand, exponent } = normalize(b, x), size = magnitude(b, x);
  const field = b.pack(b.i32(0), b.shl(b.add(exponent, bias - 1), exponentShift));
  const ordinary = b.add(field, b.shl(b.resize(significand, i64), fractionBits - single.fractionBits));
  const bits = b.select(isBetween(b, size, 1, single.infinity), ordinary, b.select(b.eq(size, 0), 0, infinityBits(b)));
  return b.select(b.ult(b.i32(single.infinity), size), NaN, withSign(b, f64, bits, isNegative(b, x)));
}

const compare: Emulation = (b, _type, x, y, _z, { op }) => softCompare(b, op, x, y);
const extreme: Emulation = (b, _type, x, y, _z, { op }) => softExtreme(b, op, x, y);
const fromInteger: Emulation = (b, type, x, _y, _z, { op, imm }) =>
  softFromInteger(b, type, x, op === Op.stof, roundOf(imm));
const reciprocal = (b: Builder, x: Inst): Inst => quotient(b, b.constant(f64, 1), x, Round.nearest, true);

/** The ops whose result or first operand is an f64. Each is given its instruction's own type, be that f16. */
export const softDoubles: Emulations = byOp<Emulation>({
  fadd: (b, _type, x, y, _z, { imm }) => softAdd(b, x, y, roundOf(imm)),
  fsub: (b, _type, x, y, _z, { imm }) =>
    softAdd(b, x, b.bitcast(b.xor(bitsOf(b, y), signMask(b, f64)), f64), roundOf(imm)),
  fmul: (b, _type, x, y, _z, { imm }) => softMultiply(b, x, y, roundOf(imm)),
  fma: (b, _type, x, y, z, { imm }) => softFused(b, x, y, z, roundOf(imm)),
  fdiv: (b, _type, x, y, _z, { imm }) => quotient(b, x, y, roundOf(imm), true),
  fsqrt: (b, _type, x, _y, _z, { imm }) => squareRoot(b, x, roundOf(imm), true),
  ldexp: (b, type, x, y, _z, { imm }) => softScale(b, type, x, y, roundOf(imm)),
  rcp: (b, _type, x) => reciprocal(b, x),
  sqrt: (b, _type, x) => squareRoot(b, x, Round.nearest, true),
  rsqrt: (b, _type, x) => reciprocal(b, squareRoot(b, x, Round.nearest, true)),
  fmin: extreme,
  fmax: extreme,
  floor: integral,
  ceil: integral,
  ftrunc: integral,
  rint: integral,
  feq: compare,
  fne: compare,
  flt: compare,
  fle: compare,
  unordered: compare,
  fconvert: (b, type, x, _y, _z, { imm }) =>
    type === f64 ? widen(b, x) : softScale(b, type, x, b.constant(i32, 0), roundOf(imm)),
  ftos: toInteger,
  ftou: toInteger,
  stof: fromInteger,
  utof: fromInteger,
});
