/** Arithmetic that must round once where JavaScript would round twice. */
import { Type } from "../types.ts";
import { decodeFloat, encodeFloatHigh, encodeFloatLow } from "./float_bits.ts";

/**
 * `x + y` rounded to odd: an inexact sum gets a last bit of one. Rounding that to f32 or f16 gives what rounding the
 * exact sum would (Boldo and Melquiond, "Emulation of FMA and correctly rounded sums").
 */
export function sumToOdd(x: number, y: number): number {
  const sum = x + y, part = sum - x, error = (x - (sum - part)) + (y - part);
  const low = encodeFloatLow(Type.f64, sum);
  if (!Number.isFinite(sum) || error === 0 || low & 1) return sum;
  const high = encodeFloatHigh(Type.f64, sum);
  if (error > 0 === sum > 0) return decodeFloat(Type.f64, low + 1, high);
  return decodeFloat(Type.f64, low - 1, low === 0 ? high - 1 : high);
}

/** A finite double as `significand * 2 ** exponent`. */
function split(x: number): [significand: bigint, exponent: number] {
  const high = encodeFloatHigh(Type.f64, x), field = high >>> 20 & 2047;
  const top = high & 0xfffff | (field === 0 ? 0 : 0x100000);
  const significand = BigInt(top) << 32n | BigInt(encodeFloatLow(Type.f64, x) >>> 0);
  return [high < 0 ? -significand : significand, Math.max(field, 1) - 1075];
}

/** The double nearest to `significand * 2 ** exponent`, ties to even. */
function join(significand: bigint, exponent: number): number {
  const magnitude = significand < 0n ? -significand : significand;
  const drop = Math.max(magnitude.toString(2).length - 53, -1074 - exponent, 0);
  let kept = magnitude >> BigInt(drop);
  const twiceRest = (magnitude - (kept << BigInt(drop))) << 1n, unit = 1n << BigInt(drop);
  if (twiceRest > unit || (twiceRest === unit && (kept & 1n) === 1n)) kept++;
  const scale = exponent + drop, half = scale >> 1;
  return (significand < 0n ? -1 : 1) * Number(kept) * 2 ** half * 2 ** (scale - half);
}

/** `a * b + c` on doubles, rounded once. */
export function fusedDouble(a: number, b: number, c: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const [x, xExponent] = split(a), [y, yExponent] = split(b), [z, zExponent] = split(c);
  const exponent = Math.min(xExponent + yExponent, zExponent);
  const sum = (x * y << BigInt(xExponent + yExponent - exponent)) + (z << BigInt(zExponent - exponent));
  return sum === 0n ? 0 : join(sum, exponent);
}

/** The sign of the exact `a * b + c + d`, of which only `d` may be infinite. */
export function signOfSum(a: number, b: number, c: number, d: number): number {
  if (!Number.isFinite(d)) return Math.sign(d);
  const [x, xExponent] = split(a), [y, yExponent] = split(b), [z, zExponent] = split(c), [w, wExponent] = split(d);
  const least = Math.min(xExponent + yExponent, zExponent, wExponent);
  const sum = (x * y << BigInt(xExponent + yExponent - least)) + (z << BigInt(zExponent - least)) +
    (w << BigInt(wExponent - least));
  return sum > 0n ? 1 : sum < 0n ? -1 : 0;
}

/** `x * 2 ** power` on doubles, rounded once. */
export function scaleDouble(x: number, power: number): number {
  if (!Number.isFinite(x) || x === 0) return x;
  const [significand, exponent] = split(x);
  return join(significand, exponent + Math.max(-2200, Math.min(power, 2200)));
}
