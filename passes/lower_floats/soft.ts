/** Conversions and `ldexp` in integers alone, so in any direction and with denormals, on any host. */
import type { Builder } from "../../ir/builder.ts";
import { isBetween, isNegative, magnitude } from "../../ir/formulas/float_class.ts";
import { bitsOf, layoutOf, normalize } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { encode, withSign } from "../../ir/formulas/encode.ts";

/** A power of two that takes any number out of any range. */
const boundlessPower = 4096;

/** `x * 2 ** power` for any signed i32, in `x`'s own type or a narrower one. */
export function softScale(b: Builder, type: Type, x: Inst, power: Inst, round: number): Inst {
  const { fractionBits, infinity } = layoutOf(x.type), parts = normalize(b, x), size = magnitude(b, x);
  const exponent = b.add(parts.exponent, b.binary(Op.smin, b.binary(Op.smax, power, -boundlessPower), boundlessPower));
  const negative = isNegative(b, x), significand = b.shl(parts.significand, 2);
  const ordinary = encode(b, type, { negative, significand, top: fractionBits + 2, exponent }, round);
  const unbounded = b.select(
    b.eq(size, infinity),
    bitsOf(b, b.constant(type, Infinity)),
    bitsOf(b, b.constant(type, NaN)),
  );
  return withSign(
    b,
    type,
    b.select(isBetween(b, size, 1, infinity), ordinary, b.select(b.eq(size, 0), 0, unbounded)),
    negative,
  );
}

/** An integer as a float. */
export function softFromInteger(b: Builder, type: Type, x: Inst, signed: boolean, round: number): Inst {
  const word = x.type === Type.i64 || type === Type.f64 ? Type.i64 : Type.i32, top = bitWidth(word) - 1;
  const value = b.resize(x, word, signed), negative = signed ? b.slt(value, 0) : b.fn.false;
  const size = b.select(negative, b.sub(b.constant(word, 0), value), value), zeros = b.unary(Op.clz, size);
  const unrounded = { negative, significand: b.shl(size, zeros), top, exponent: b.sub(b.i32(top), zeros) };
  return withSign(b, type, b.select(b.eq(size, 0), 0, encode(b, type, unrounded, round)), negative);
}
