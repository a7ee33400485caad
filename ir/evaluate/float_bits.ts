/** Floats of each width to and from raw bits. A JavaScript number holds any of them exactly. */
import { Type } from "../types.ts";

const words = new Int32Array(2);
const single = new Float32Array(words.buffer);
const double = new Float64Array(words.buffer);

/** The smallest normal number of a float type. */
export function smallestNormal(type: Type): number {
  return type === Type.f32 ? 2 ** -126 : type === Type.f64 ? 2 ** -1022 : 2 ** -14;
}

/** Rounds to the nearest integer, ties to even, keeping the sign of zero. */
export function roundToEven(x: number): number {
  const magnitude = Math.abs(x);
  return magnitude < 2 ** 52 && x !== 0 ? Math.sign(x) * (magnitude + 2 ** 52 - 2 ** 52) : x;
}

/** The number that these bits stand for. */
export function decodeFloat(type: Type, low: number, high: number): number {
  if (type === Type.f16) {
    const exponent = low >>> 10 & 31, fraction = low & 1023;
    const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
    const magnitude = exponent < 31 ? finite : fraction === 0 ? Infinity : NaN;
    return low & 0x8000 ? -magnitude : magnitude;
  }
  words[0] = low;
  words[1] = high;
  return type === Type.f32 ? single[0] : double[0];
}

function encodeHalf(x: number): number {
  const sign = x < 0 || Object.is(x, -0) ? 0x8000 : 0, magnitude = Math.abs(x);
  if (magnitude >= 65520) return sign | 0x7c00;
  double[0] = magnitude;
  const exponent = Math.max((words[1] >>> 20) - 1023, -14);
  // The significand's leading one, and a carry out of it, both add into the exponent field.
  return sign | ((exponent + 14 << 10) + roundToEven(magnitude * 2 ** (10 - exponent)));
}

/** The low word of `x` rounded to the nearest float of a type, ties to even. Every NaN gives the canonical quiet one. */
export function encodeFloatLow(type: Type, x: number): number {
  if (Number.isNaN(x)) return type === Type.f32 ? 0x7fc00000 : type === Type.f16 ? 0x7e00 : 0;
  if (type === Type.f16) return encodeHalf(x);
  if (type === Type.f32) single[0] = x;
  else double[0] = x;
  return words[0];
}

/** The high word that goes with {@link encodeFloatLow}: zero for all but f64. */
export function encodeFloatHigh(type: Type, x: number): number {
  if (type !== Type.f64) return 0;
  if (Number.isNaN(x)) return 0x7ff80000;
  double[0] = x;
  return words[1];
}
