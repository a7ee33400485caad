/** The integer ops' results, for every width, on pairs of 32-bit words. */
import { bitWidth, lowMask, Type } from "../types.ts";
import type { Evaluator, Slots } from "./slots.ts";

/** Sets the result, cut to its type. */
export function setInteger(s: Slots, low: number, high: number): void {
  s.low = low & lowMask(s.type);
  s.high = bitWidth(s.type) === 64 ? high | 0 : 0;
}

/** The low word of a value, sign-extended from its type. */
export function signedLow(type: Type, low: number): number {
  const spare = 32 - bitWidth(type);
  return spare > 0 ? low << spare >> spare : low;
}

/** The high word of a value, sign-extended from its type. */
export function signedHigh(type: Type, low: number, high: number): number {
  return type === Type.i64 ? high : signedLow(type, low) >> 31;
}

function highProduct(a: number, b: number): number {
  const a0 = a & 0xffff, a1 = a >>> 16, b0 = b & 0xffff, b1 = b >>> 16;
  return (a1 * b1 + Math.floor((a1 * b0 + a0 * b1 + (a0 * b0 >>> 16)) / 65536)) | 0;
}

/** Negative, zero or positive as the first operand is below, equal to or above the second. */
function order(s: Slots, signed: boolean): number {
  if (s.from !== Type.i64) {
    return signed ? signedLow(s.from, s.aLow) - signedLow(s.from, s.bLow) : (s.aLow >>> 0) - (s.bLow >>> 0);
  }
  if (s.aHigh === s.bHigh) return (s.aLow >>> 0) - (s.bLow >>> 0);
  return signed ? s.aHigh - s.bHigh : (s.aHigh >>> 0) - (s.bHigh >>> 0);
}

/** Sets the result to the first operand or the second. */
export function choose(s: Slots, first: boolean): void {
  s.low = first ? s.aLow : s.bLow;
  s.high = first ? s.aHigh : s.bHigh;
}

function divide(signed: boolean, remainder: boolean): Evaluator {
  return (s) => {
    if ((s.bLow | s.bHigh) === 0) return remainder ? choose(s, true) : setInteger(s, -1, -1);
    if (s.type !== Type.i64) {
      const a = signed ? signedLow(s.type, s.aLow) : s.aLow >>> 0;
      const b = signed ? signedLow(s.type, s.bLow) : s.bLow >>> 0;
      return setInteger(s, remainder ? a % b : Math.trunc(a / b), 0);
    }
    const a = BigInt(signed ? s.aHigh : s.aHigh >>> 0) << 32n | BigInt(s.aLow >>> 0);
    const b = BigInt(signed ? s.bHigh : s.bHigh >>> 0) << 32n | BigInt(s.bLow >>> 0);
    const result = remainder ? a % b : a / b;
    setInteger(s, Number(result & 0xffffffffn), Number(result >> 32n & 0xffffffffn));
  };
}

function shiftRight(s: Slots, low: number, high: number, fill: number): void {
  const count = s.bLow & (bitWidth(s.type) - 1);
  if (count >= 32) low = high, high = fill;
  if ((count & 31) === 0) return setInteger(s, low, high);
  setInteger(s, low >>> count | high << -count, high >>> count | fill << -count);
}

function ones(word: number): number {
  word -= word >>> 1 & 0x55555555;
  word = (word & 0x33333333) + (word >>> 2 & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The number of zero bits below a word's lowest one; 32 for zero. */
export function trailingZeros(word: number): number {
  return word === 0 ? 32 : 31 - Math.clz32(word & -word);
}

function reverse(word: number): number {
  word = word >>> 1 & 0x55555555 | (word & 0x55555555) << 1;
  word = word >>> 2 & 0x33333333 | (word & 0x33333333) << 2;
  word = word >>> 4 & 0x0f0f0f0f | (word & 0x0f0f0f0f) << 4;
  return word >>> 24 | word >>> 8 & 0xff00 | (word & 0xff00) << 8 | word << 24;
}

/** The evaluators, by the name of their op. */
export const integer = {
  add: (s) => setInteger(s, s.aLow + s.bLow, s.aHigh + s.bHigh + +((s.aLow >>> 0) + (s.bLow >>> 0) > 0xffffffff)),
  sub: (s) => setInteger(s, s.aLow - s.bLow, s.aHigh - s.bHigh - +(s.aLow >>> 0 < s.bLow >>> 0)),
  mul(s) {
    const high = highProduct(s.aLow, s.bLow) + Math.imul(s.aLow, s.bHigh) + Math.imul(s.aHigh, s.bLow);
    setInteger(s, Math.imul(s.aLow, s.bLow), high);
  },
  umulh: (s) => setInteger(s, highProduct(s.aLow, s.bLow), 0),
  smulh: (s) => setInteger(s, highProduct(s.aLow, s.bLow) - (s.aLow >> 31 & s.bLow) - (s.bLow >> 31 & s.aLow), 0),
  udiv: divide(false, false),
  sdiv: divide(true, false),
  urem: divide(false, true),
  srem: divide(true, true),
  and: (s) => setInteger(s, s.aLow & s.bLow, s.aHigh & s.bHigh),
  or: (s) => setInteger(s, s.aLow | s.bLow, s.aHigh | s.bHigh),
  xor: (s) => setInteger(s, s.aLow ^ s.bLow, s.aHigh ^ s.bHigh),
  not: (s) => setInteger(s, ~s.aLow, ~s.aHigh),
  shl(s) {
    const count = s.bLow & (bitWidth(s.type) - 1);
    if (count >= 32) return setInteger(s, 0, s.aLow << count);
    setInteger(s, s.aLow << count, count === 0 ? s.aHigh : s.aHigh << count | s.aLow >>> -count);
  },
  lshr: (s) => shiftRight(s, s.aLow, s.aHigh, 0),
  ashr(s) {
    const high = signedHigh(s.type, s.aLow, s.aHigh);
    shiftRight(s, signedLow(s.type, s.aLow), high, high >> 31);
  },
  umin: (s) => choose(s, order(s, false) < 0),
  umax: (s) => choose(s, order(s, false) > 0),
  smin: (s) => choose(s, order(s, true) < 0),
  smax: (s) => choose(s, order(s, true) > 0),
  popcount: (s) => setInteger(s, ones(s.aLow) + ones(s.aHigh), 0),
  clz: (s) => setInteger(s, (s.aHigh !== 0 ? Math.clz32(s.aHigh) : 32 + Math.clz32(s.aLow)) + bitWidth(s.from) - 64, 0),
  ctz(s) {
    const count = s.aLow !== 0 ? trailingZeros(s.aLow) : 32 + trailingZeros(s.aHigh);
    setInteger(s, Math.min(count, bitWidth(s.from)), 0);
  },
  bitreverse: (s) => setInteger(s, reverse(s.type === Type.i64 ? s.aHigh : s.aLow), reverse(s.aLow)),
  eq: (s) => setInteger(s, +(s.aLow === s.bLow && s.aHigh === s.bHigh), 0),
  ne: (s) => setInteger(s, +(s.aLow !== s.bLow || s.aHigh !== s.bHigh), 0),
  ult: (s) => setInteger(s, +(order(s, false) < 0), 0),
  ule: (s) => setInteger(s, +(order(s, false) <= 0), 0),
  slt: (s) => setInteger(s, +(order(s, true) < 0), 0),
  sle: (s) => setInteger(s, +(order(s, true) <= 0), 0),
  select: (s) => setInteger(s, s.aLow !== 0 ? s.bLow : s.cLow, s.aLow !== 0 ? s.bHigh : s.cHigh),
  copy: (s) => setInteger(s, s.aLow, s.aHigh),
  sext: (s) => setInteger(s, signedLow(s.from, s.aLow), signedHigh(s.from, s.aLow, s.aHigh)),
  pack: (s) => setInteger(s, s.aLow, s.bLow),
  high: (s) => setInteger(s, s.aHigh, 0),
} satisfies Record<string, Evaluator>;
