/** LLVM's float intrinsics whose results are exact or correctly rounded. */
import type { Builder } from "../../../ir/builder.ts";
import { Flush } from "../../../ir/evaluate/float.ts";
import { frexpExponent, frexpMantissa } from "../../../ir/formulas/exponent.ts";
import { isInClass, isInfinite } from "../../../ir/formulas/float_class.ts";
import { bitsOf, copySign } from "../../../ir/formulas/float_format.ts";
import { flushed } from "../../../ir/formulas/float_mode.ts";
import { saturate } from "../../../ir/formulas/saturation.ts";
import { isScalarType, shapeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { repeat, type Turn } from "../control.ts";
import { floatToInt, narrow, widen } from "../floats.ts";
import { elementOf, type Pieces } from "../pieces.ts";
import { binary, type Call, floats, type Formula, fused, identity, type Row, type Rows, scalar, unary } from "./row.ts";

/** To the nearest integer, with ties away from zero. The fraction is exact, where `x + 0.5` is not. */
const roundAway: Formula = (c, x) => {
  const { b } = c, flush = c.flush(x.type), size = b.unary(Op.fabs, x), whole = b.unary(Op.floor, size, flush);
  const up = b.binary(Op.fle, b.constant(x.type, 0.5), b.binary(Op.fsub, size, whole, flush), flush);
  return copySign(b, b.select(up, b.binary(Op.fadd, whole, 1, flush), whole), x);
};

/** A minimum or maximum in which a NaN wins. */
export const propagating = (op: OpInfo): Formula => (c, x, y) =>
  c.b.select(c.b.binary(Op.unordered, x, y), NaN, binary(op)(c, x, y));

/** An integer operand as an i32 that scales a float just as far. */
function asExponent(b: Builder, power: Inst): Inst {
  return power.type === Type.i64 ? saturate(b, power, Type.i32, true) : power;
}

/** The square root, correctly rounded unless the call allows less. */
const squareRoot: Formula = (c, x) =>
  x.type === Type.f32 && c.cx.mayApproximate(c.inst) ? approximateRoot(c, x) : unary(Op.fsqrt)(c, x);

/** A host's own root may take a denormal for zero. */
function approximateRoot(c: Call, x: Inst): Inst {
  const { b } = c;
  if (c.flush(x.type) & Flush.operands) return unary(Op.sqrt)(c, x);
  const small = b.binary(Op.flt, x, 2 ** -126), one = b.constant(x.type, 1);
  const root = b.unary(Op.sqrt, b.binary(Op.fmul, x, b.select(small, 2 ** 32, one)));
  return b.binary(Op.fmul, root, b.select(small, 2 ** -16, one));
}

/** By squaring, in the order of compiler-rt's `__powisf2`. */
const integerPower: Formula = (c, x, power) => {
  const { b } = c, times = binary(Op.fmul), one = b.constant(x.type, 1), negative = b.slt(power, 0);
  const step = ([product, square, rest]: Pieces): Turn => {
    const left = b.lshr(rest, 1), odd = b.ne(b.and(rest, 1), 0);
    return {
      next: [b.select(odd, times(c, product, square), product), times(c, square, square), left],
      again: b.ne(left, 0),
    };
  };
  let state: Pieces = [one, x, b.select(negative, b.add(b.not(power), 1), power)];
  if (!power.isConstant) state = repeat(b, state, step);
  else while (!state[2].isZero) state = step(state).next;
  return b.select(negative, binary(Op.fdiv)(c, one, state[0]), state[0]);
};

/** A float, rounded by a formula, as an integer of the result's width. */
export const toInteger = (round: Formula, signed = true): Row => (c) =>
  c.columns(1).flatMap(([x]) =>
    floatToInt(c.cx, round(c, widen(c.cx, x)), c.cx.flattener.bitsOf(c.element), signed).pieces
  );

const saturating = (signed: boolean): Row => (c) =>
  c.columns(1).flatMap(([value]) => {
    const { b, cx } = c, n = cx.ints, bits = cx.flattener.bitsOf(c.element), source = widen(cx, value);
    if (isScalarType(c.element) && bits > 1) return [b.emit(signed ? Op.ftos : Op.ftou, c.element, source)];
    // A limit that is too large for the float is an infinity, which is just as good.
    const limit = 2 ** (bits - +signed), greatest = n.constant(bits, (1n << BigInt(bits - +signed)) - 1n);
    const high = b.binary(Op.fle, b.constant(source.type, limit), source);
    const low = b.binary(Op.fle, source, signed ? -limit : 0), inRange = floatToInt(cx, source, bits, signed);
    const number = n.select(high, greatest, n.select(low, n.not(greatest), inRange));
    return n.select(b.binary(Op.unordered, source, source), n.constant(bits, 0), number).pieces;
  });

/** An intrinsic that gives a struct of two values, or of two vectors. */
export const twoResults = (formula: (c: Call, x: Inst) => [Pieces, Pieces]): Row => (c) => {
  const results = c.columns(1).map(([x]) => formula(c, widen(c.cx, x)));
  return [...results.flatMap(([first]) => first), ...results.flatMap(([, second]) => second)];
};

const frexp = twoResults((c, x) => {
  const { cx } = c, shape = shapeOf(c.inst.type), type = shape.kind === "struct" ? shape.fields?.[1] : undefined;
  const bits = cx.flattener.bitsOf(elementOf(type ?? c.refuse("its result must be a pair")));
  return [
    [narrow(cx, frexpMantissa(c, x), c.element)],
    cx.ints.resize(cx.ints.of(frexpExponent(c, x)), bits, true).pieces,
  ];
});

const modf = twoResults((c, x) => {
  const { b, cx } = c, whole = unary(Op.ftrunc)(c, x);
  const rest = copySign(b, b.select(isInfinite(b, x), 0, binary(Op.fsub)(c, x, whole)), x);
  return [[narrow(cx, rest, c.element)], [narrow(cx, whole, c.element)]];
});

/** The rows of this family. */
export const floatRows: Rows = {
  fabs: floats(({ b }, x) => b.unary(Op.fabs, x)),
  copysign: floats(({ b }, x, sign) => copySign(b, x, sign)),
  canonicalize: floats((c, x) => c.b.select(c.b.binary(Op.unordered, x, x), NaN, flushed(c, x, Flush.both))),
  "arithmetic.fence": identity,
  sqrt: floats(squareRoot),
  fma: floats(fused),
  fmuladd: floats(fused),
  powi: floats(integerPower),

  floor: floats(unary(Op.floor)),
  ceil: floats(unary(Op.ceil)),
  trunc: floats(unary(Op.ftrunc)),
  rint: floats(unary(Op.rint)),
  nearbyint: floats(unary(Op.rint)),
  roundeven: floats(unary(Op.rint)),
  round: floats(roundAway),
  lrint: toInteger(unary(Op.rint)),
  llrint: toInteger(unary(Op.rint)),
  lround: toInteger(roundAway),
  llround: toInteger(roundAway),
  "fptosi.sat": saturating(true),
  "fptoui.sat": saturating(false),

  minnum: floats(binary(Op.fmin)),
  minimumnum: floats(binary(Op.fmin)),
  maxnum: floats(binary(Op.fmax)),
  maximumnum: floats(binary(Op.fmax)),
  minimum: floats(propagating(Op.fmin)),
  maximum: floats(propagating(Op.fmax)),

  ldexp: floats((c, x, power) => binary(Op.ldexp)(c, x, asExponent(c.b, power))),
  frexp,
  modf,
  "is.fpclass": floats(({ b }, x, mask) => isInClass(b, x, mask)),
  "convert.to.fp16": scalar(({ b, cx }, x) => bitsOf(b, narrow(cx, x, Type.f16))),
  "convert.from.fp16": scalar((c, bits) => narrow(c.cx, c.b.bitcast(bits, Type.f16), c.element)),
};
