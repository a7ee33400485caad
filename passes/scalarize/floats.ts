/** The float operations that no one core op does: bfloat, conversions of odd and wide integers, and the remainder. */
import { Flush } from "../../ir/evaluate/float.ts";
import { printType } from "../../ir/general/print/types.ts";
import { typeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, intType, isFloat, Type } from "../../ir/types.ts";
import { repeat } from "./control.ts";
import type { Int } from "./integers.ts";
import type { Lowering } from "./lowering.ts";
import { carrierOf, type Value } from "./pieces.ts";

/** The high half of an f32. */
export const bfloat: Type = typeOf({ kind: "float", bits: 16, name: "bfloat" });

/** The core type in which arithmetic on a float type is done. */
export function workingType(cx: Lowering, type: Type): Type {
  if (isFloat(type)) return type;
  return type === bfloat ? Type.f32 : cx.refuse(`a GPU has no arithmetic on ${printType(type)}`);
}

/** A float as a value of its {@link workingType}. */
export function widen(cx: Lowering, { type, pieces: [piece] }: Value): Inst {
  const { b } = cx;
  return workingType(cx, type) === type ? piece : b.bitcast(b.shl(b.resize(piece, Type.i32), 16), Type.f32);
}

/** The piece of any float type that is nearest to a core float. */
export function narrow(cx: Lowering, x: Inst, type: Type): Inst {
  const { b } = cx;
  if (workingType(cx, type) === type) {
    const flush = cx.flush(x.type) & Flush.operands | cx.flush(type) & Flush.result;
    return x.type === type ? x : b.emit(Op.fconvert, type, x, null, null, flush);
  }
  const single = x.type === Type.f32 ? x : b.emit(Op.fconvert, Type.f32, x);
  let bits = b.bitcast(single, Type.i32);
  if (x.type === Type.f64) {
    // Rounding to odd first makes the second rounding the only one that counts.
    const exact = b.unary(Op.fabs, x), rounded = b.unary(Op.fabs, b.emit(Op.fconvert, Type.f64, single));
    const truncated = b.sub(bits, b.resize(b.binary(Op.flt, exact, rounded), Type.i32));
    bits = b.or(truncated, b.resize(b.binary(Op.fne, exact, rounded), Type.i32));
  }
  const nearest = b.add(b.add(bits, b.and(b.lshr(bits, 16), 1)), 0x7fff), quiet = b.or(bits, 0x400000);
  return b.resize(b.lshr(b.select(b.binary(Op.unordered, single, single), quiet, nearest), 16), Type.i16);
}

/** The piece of a float type that is nearest to an integer. */
export function intToFloat(cx: Lowering, x: Int, type: Type, signed: boolean): Inst {
  const { b, ints } = cx, working = workingType(cx, type), kept = type === bfloat ? 24 : 64;
  if (x.bits <= kept) {
    const [native] = ints.resize(x, Math.max(8, bitWidth(carrierOf(x.bits))), signed).pieces;
    return narrow(cx, b.emit(signed ? Op.stof : Op.utof, working, native), type);
  }
  // The leading bits decide the result, if the lowest of them also tells whether any other was set.
  const magnitude = signed ? ints.abs(x) : x;
  const dropped = b.binary(Op.smax, b.sub(b.i32(x.bits - kept), ints.clz(magnitude)), 0);
  const [leading] = ints.resize(ints.lshr(magnitude, dropped), kept).pieces;
  const sticky = b.resize(b.ult(ints.ctz(magnitude), dropped), leading.type);
  const result = b.binary(Op.ldexp, b.emit(Op.utof, working, b.or(leading, sticky)), dropped);
  return narrow(cx, signed ? b.select(ints.isNegative(x), b.unary(Op.fneg, result), result) : result, type);
}

/** A core float as an integer, toward zero. Out of range it gives anything. */
export function floatToInt(cx: Lowering, x: Inst, bits: number, signed: boolean): Int {
  const { b, ints } = cx;
  if (bits <= 64) {
    return ints.resize(ints.of(b.emit(signed ? Op.ftos : Op.ftou, carrierOf(Math.max(8, bits)), x)), bits);
  }
  const { exponent, significand, sign } = unpack(cx, x), { fraction, bias } = formatOf(x.type);
  const scale = b.sub(exponent, bias + fraction), down = b.binary(Op.smin, b.sub(b.i32(0), scale), fraction + 1);
  const whole = ints.resize(ints.of(b.lshr(significand, b.binary(Op.smax, down, 0))), bits);
  const magnitude = ints.shl(whole, b.binary(Op.smax, scale, 0));
  return signed ? ints.negateIf(b.ne(sign, 0), magnitude) : magnitude;
}

function formatOf(type: Type): { fraction: number; bias: number } {
  return type === Type.f64
    ? { fraction: 52, bias: 1023 }
    : type === Type.f32
    ? { fraction: 23, bias: 127 }
    : { fraction: 10, bias: 15 };
}

/** A finite float's sign bit in its place, its biased exponent, and its significand with the leading bit. */
function unpack(cx: Lowering, x: Inst): { sign: Inst; exponent: Inst; significand: Inst } {
  const { b } = cx, int = intType(bitWidth(x.type)), { fraction } = formatOf(x.type);
  const magnitude = b.bitcast(b.unary(Op.fabs, x), int);
  const exponent = b.binary(Op.umax, b.resize(b.lshr(magnitude, fraction), Type.i32), 1);
  const significand = b.sub(magnitude, b.shl(b.resize(b.sub(exponent, 1), int), fraction));
  return { sign: b.xor(b.bitcast(x, int), magnitude), exponent, significand };
}

/** C's `fmod` of two core floats, exactly: long division of the significands, some bits in each turn. */
export function remainder(cx: Lowering, x: Inst, y: Inst): Inst {
  const { b } = cx, { type } = x;
  if (type === Type.f16) {
    const [wideX, wideY] = [x, y].map((half) => b.emit(Op.fconvert, Type.f32, half));
    return b.emit(Op.fconvert, type, remainder(cx, wideX, wideY));
  }
  const int = intType(bitWidth(type)), { fraction } = formatOf(type), spare = bitWidth(type) - fraction - 1;
  const dividend = unpack(cx, x), divisor = unpack(cx, y);
  const distance = b.binary(Op.smax, b.sub(dividend.exponent, divisor.exponent), 0);
  const [rest] = repeat(b, [dividend.significand, distance], ([rest, left]) => {
    const step = b.binary(Op.umin, left, spare);
    const next = [b.binary(Op.urem, b.shl(rest, step), divisor.significand), b.sub(left, step)];
    return { next, again: b.ne(next[1], 0) };
  });
  const room = b.sub(divisor.exponent, 1), shift = b.binary(Op.umin, b.sub(b.unary(Op.clz, rest), spare), room);
  const normalized = b.add(b.shl(b.resize(b.sub(room, shift), int), fraction), b.shl(rest, shift));
  const result = b.bitcast(b.or(b.select(b.eq(rest, 0), 0, normalized), dividend.sign), type);
  const finite = b.binary(Op.flt, b.unary(Op.fabs, x), Infinity);
  const defined = b.and(b.and(finite, b.not(b.binary(Op.unordered, y, y))), b.ne(divisor.significand, 0));
  return b.select(defined, b.select(b.slt(dividend.exponent, divisor.exponent), x, result), NaN);
}

/** An f32 quotient within 2.5 units in the last place. Scaling keeps the divisor and its reciprocal normal. */
export function approximateQuotient(cx: Lowering, x: Inst, y: Inst): Inst {
  const { b } = cx, flush = cx.flush(Type.f32), size = b.unary(Op.fabs, y);
  const whenModest = b.select(b.binary(Op.flt, size, 2 ** -96), b.constant(Type.f32, 2 ** 32), 1);
  const scale = b.select(b.binary(Op.flt, size, 2 ** 96), whenModest, 2 ** -32);
  const reciprocal = b.unary(Op.rcp, b.binary(Op.fmul, y, scale, flush), flush);
  return b.binary(Op.fmul, b.binary(Op.fmul, x, reciprocal, flush), scale, flush);
}
