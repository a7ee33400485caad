/** AMD's float operations that its instructions and LLVM's intrinsics for them share. */
import type { Builder } from "../builder.ts";
import { Flush, roundOf } from "../evaluate/float.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { magnitude } from "./float_class.ts";
import { bitsOf, layoutOf } from "./float_format.ts";
import { countsAsZero, type FloatMode, innerFlush, toIntegral } from "./float_mode.ts";

/** The larger of the two that are left when the first source equal to the largest is dropped; with a NaN, `least`. */
export function floatMedian(m: FloatMode, x: Inst, y: Inst, z: Inst, least: Inst): Inst {
  const { b } = m, flush = m.flush(x.type), inner = innerFlush(m, x.type);
  const largest = b.binary(Op.fmax, b.binary(Op.fmax, x, y, inner), z, inner);
  const dropsX = b.binary(Op.feq, largest, x, flush), keepsZ = b.or(dropsX, b.binary(Op.feq, largest, y, flush));
  const middle = b.binary(Op.fmax, b.select(dropsX, y, x), b.select(keepsZ, z, y), flush);
  return b.select(b.or(b.binary(Op.unordered, x, y), b.binary(Op.unordered, z, z)), least, middle);
}

/** `x - floor(x)`, but below 1 where the difference for a tiny negative source would round up to 1. */
export function fraction(m: FloatMode, x: Inst): Inst {
  const { b } = m, flush = m.flush(x.type);
  const difference = b.binary(Op.fsub, x, b.unary(Op.floor, x, flush), m.rounding(x.type));
  return b.select(b.binary(Op.feq, difference, 1, flush), 1 - 2 ** -(layoutOf(x.type).fractionBits + 1), difference);
}

/** An f32 of 1 becomes the largest i16 or u16, a NaN becomes 0, and the rest round to nearest even. */
export function toNormalized(b: Builder, x: Inst, signed: boolean): Inst {
  const number = b.select(b.binary(Op.unordered, x, x), 0, x);
  const clamped = b.binary(Op.fmin, b.binary(Op.fmax, number, signed ? -1 : 0, Flush.both), 1, Flush.both);
  // Adding 1.5 * 2^23 rounds the exact product to an integer, and leaves that in the low bits.
  const largest = b.constant(Type.f32, signed ? 0x7fff : 0xffff), shifter = b.constant(Type.f32, 1.5 * 2 ** 23);
  return b.resize(bitsOf(b, b.emit(Op.fma, Type.f32, clamped, largest, shifter, Flush.both)), Type.i16);
}

/** An f32 as the bits of an f16, rounded toward zero, so that no finite number overflows. */
export function halfTowardZero(m: FloatMode, x: Inst): Inst {
  const { b } = m, size = magnitude(b, x), from = layoutOf(Type.f32), to = layoutOf(Type.f16);
  const rebias = from.bias - to.bias << from.fractionBits, dropped = from.fractionBits - to.fractionBits;
  let result = b.binary(Op.umin, b.lshr(b.sub(size, rebias), dropped), to.infinity - 1);
  // A denormal f16 counts units of 2^-24.
  const denormal = m.flush(Type.f16) & Flush.result
    ? b.i32(0)
    : b.emit(Op.ftou, Type.i32, b.binary(Op.fmul, b.unary(Op.fabs, x), 2 ** 24, Flush.both));
  result = b.select(b.ult(size, rebias + from.normal), denormal, result);
  result = b.select(b.ult(size, from.infinity), result, b.select(b.eq(size, from.infinity), to.infinity, to.quiet));
  return b.or(result, b.and(b.lshr(bitsOf(b, x), 16), 0x8000));
}

/** Rounds as the mode says and saturates, then replaces one byte of `word`. */
export function insertByte(m: FloatMode, x: Inst, byte: Inst, word: Inst): Inst {
  const { b } = m, offset = b.shl(byte, 3);
  const whole = b.unary(toIntegral(roundOf(m.rounding(x.type))), x, m.flush(x.type));
  const value = b.binary(Op.umin, b.emit(Op.ftou, Type.i32, whole), 0xff);
  return b.or(b.and(word, b.not(b.shl(b.i32(0xff), offset))), b.shl(value, offset));
}

/** Factors for Direct3D 9's rule: zero times anything, even infinity or a NaN, is +0. */
export function legacyFactors(m: FloatMode, x: Inst, y: Inst): [Inst, Inst] {
  const { b } = m, zero = countsAsZero(m, x.type, b.binary(Op.umin, magnitude(b, x), magnitude(b, y)));
  return [b.select(zero, 0, x), b.select(zero, 0, y)];
}
