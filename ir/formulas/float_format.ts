/** The bit patterns of floats. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { bitWidth, intType, Type } from "../types.ts";

/** The layout of a float type. */
export interface Layout {
  readonly fractionBits: number;
  readonly bias: number;
  /** Where the exponent starts in a `magnitude`. */
  readonly exponentShift: number;
  /** The `magnitude` of the smallest normal number, of infinity, and of the first quiet NaN. */
  readonly normal: number;
  readonly infinity: number;
  readonly quiet: number;
}

function layout(fractionBits: number, bias: number): Layout {
  const exponentShift = fractionBits % 32, normal = 1 << exponentShift, infinity = (2 * bias + 1) * normal;
  return { fractionBits, bias, exponentShift, normal, infinity, quiet: infinity + normal / 2 };
}

const halfLayout = layout(10, 15), singleLayout = layout(23, 127), doubleLayout = layout(52, 1023);

/** The layout of f16, f32 or f64. */
export function layoutOf(type: Type): Layout {
  return type === Type.f32 ? singleLayout : type === Type.f16 ? halfLayout : doubleLayout;
}

/** A float's bits, as an integer. */
export function bitsOf(b: Builder, x: Inst): Inst {
  return b.bitcast(x, intType(bitWidth(x.type)));
}

/** The sign bit of a float type, as an integer constant. */
export function signMask(b: Builder, type: Type): Inst {
  return b.constant(intType(bitWidth(type)), 2 ** (bitWidth(type) - 1));
}

/** A float's bits without the sign. They order sizes as the numbers do, with NaNs last. */
export function sizeOf(b: Builder, x: Inst): Inst {
  return b.and(bitsOf(b, x), b.not(signMask(b, x.type)));
}

/** A float's sign bit, in its place. */
export function signOf(b: Builder, x: Inst): Inst {
  return b.and(bitsOf(b, x), signMask(b, x.type));
}

/** `2 ** exponent` as an f32 or f64, for an i32 in the range of its normal numbers. */
export function powerOfTwo(b: Builder, type: Type, exponent: Inst): Inst {
  const biased = b.add(exponent, layoutOf(type).bias);
  return b.bitcast(type === Type.f64 ? b.pack(b.i32(0), b.shl(biased, 20)) : b.shl(biased, 23), type);
}

/** A float, or a zero of its sign if it is a denormal. */
export function flushDenormal(b: Builder, x: Inst): Inst {
  const bits = bitsOf(b, x), exponent = b.and(bits, bitsOf(b, b.constant(x.type, Infinity)));
  return b.bitcast(b.select(b.eq(exponent, 0), b.and(bits, signMask(b, x.type)), bits), x.type);
}

/** The magnitude of `x` with the sign of `sign`. */
export function copySign(b: Builder, x: Inst, sign: Inst): Inst {
  return b.bitcast(b.or(sizeOf(b, x), signOf(b, sign)), x.type);
}

/** A finite float other than zero, taken apart. Its magnitude is `significand * 2 ** (exponent - fractionBits)`. */
export interface Normalized {
  /** An integer of the float's width, or an i32 for an f16. Its highest one is at `fractionBits`, even for a denormal. */
  readonly significand: Inst;
  readonly exponent: Inst;
}

/** Takes a float apart on its bits, so that a host's way with denormals does not matter. */
export function normalize(b: Builder, x: Inst): Normalized {
  const { fractionBits, bias } = layoutOf(x.type), unsigned = sizeOf(b, x);
  const size = x.type === Type.f16 ? b.resize(unsigned, Type.i32) : unsigned;
  const shift = b.binary(Op.smax, b.sub(b.unary(Op.clz, size), bitWidth(size.type) - 1 - fractionBits), 0);
  const bits = b.shl(size, shift), field = b.resize(b.lshr(bits, fractionBits), Type.i32);
  return {
    significand: b.or(b.and(bits, 2 ** fractionBits - 1), 2 ** fractionBits),
    exponent: b.sub(b.sub(field, shift), bias),
  };
}
