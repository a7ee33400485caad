/** The bit patterns of floats. */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { bitWidth, intType, Type } from "../../ir/types.ts";

/** A float's bits, as an integer. */
export function bitsOf(b: Builder, x: Inst): Inst {
  return b.bitcast(x, intType(bitWidth(x.type)));
}

/** The sign bit of a float type, as an integer constant. */
export function signMask(b: Builder, type: Type): Inst {
  return b.constant(intType(bitWidth(type)), 2 ** (bitWidth(type) - 1));
}

/** The greatest exponent of f32 or f64, which is also its bias. */
export function greatestExponent(type: Type): number {
  return type === Type.f64 ? 1023 : 127;
}

/** `2 ** exponent` as an f32 or f64, for an i32 in the range of its normal numbers. */
export function powerOfTwo(b: Builder, type: Type, exponent: Inst): Inst {
  const biased = b.add(exponent, greatestExponent(type));
  return b.bitcast(type === Type.f64 ? b.pack(b.i32(0), b.shl(biased, 20)) : b.shl(biased, 23), type);
}

/** A float, or a zero of its sign if it is a denormal. */
export function flushDenormal(b: Builder, x: Inst): Inst {
  const bits = bitsOf(b, x), exponent = b.and(bits, bitsOf(b, b.constant(x.type, Infinity)));
  return b.bitcast(b.select(b.eq(exponent, 0), b.and(bits, signMask(b, x.type)), bits), x.type);
}
