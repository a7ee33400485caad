/** The float ops' results: IEEE 754, to nearest even and with denormals kept unless the instruction says otherwise. */
import { bitWidth, Type } from "../types.ts";
import { decodeFloat, encodeFloatHigh, encodeFloatLow, roundToEven, smallestNormal } from "./float_bits.ts";
import { fusedDouble, scaleDouble, signOfSum, sumToOdd } from "./fused.ts";
import { setInteger, signedHigh, signedLow } from "./integer.ts";
import type { Evaluator, Slots } from "./slots.ts";

/** The bits of a float instruction's `imm`. A flushed denormal becomes a zero of the same sign. */
export const Flush = { none: 0, operands: 1, result: 2, both: 3 } as const;

/** The next two bits: where a result that is not exact goes. Ops that are approximate, or never round, ignore them. */
export const Round = { nearest: 0, up: 4, down: 8, zero: 12 } as const;

/** The member of {@link Round} in a float instruction's `imm`. */
export function roundOf(imm: number): number {
  return imm & Round.zero;
}

function operand(s: Slots, low: number, high: number): number {
  const x = decodeFloat(s.from, low, high);
  return s.imm & Flush.operands && Math.abs(x) < smallestNormal(s.from) ? x * 0 : x;
}

const first = (s: Slots): number => operand(s, s.aLow, s.aHigh);
const second = (s: Slots): number => operand(s, s.bLow, s.bHigh);

function setFloat(s: Slots, x: number): void {
  s.low = encodeFloatLow(s.type, x);
  s.high = encodeFloatHigh(s.type, x);
  if (s.imm & Flush.result && x !== 0) {
    const rounded = decodeFloat(s.type, s.low, s.high);
    if (Math.abs(rounded) < smallestNormal(s.type)) setFloat(s, rounded * 0);
  }
}

/**
 * Sets the result of an op that rounds.
 *
 * @param x The exact result, or a number that rounds to nearest as it does.
 * @param shortfall A number with the sign of the exact result less `nearest`; zero or a NaN if they are the same.
 */
function setRounded(s: Slots, x: number, shortfall: (s: Slots, nearest: number) => number): void {
  const { type } = s, round = roundOf(s.imm);
  if (round === Round.nearest || Number.isNaN(x)) return setFloat(s, x);
  const low = encodeFloatLow(type, x), high = encodeFloatHigh(type, x), nearest = decodeFloat(type, low, high);
  const sign = nearest < 0 || Object.is(nearest, -0) ? -1 : 1, side = Math.sign(shortfall(s, nearest));
  if (side !== (round === Round.up ? 1 : round === Round.down ? -1 : -sign)) return setFloat(s, nearest);
  const next = (low >>> 0) + side * sign;
  setFloat(s, decodeFloat(type, next | 0, high + Math.floor(next / 2 ** 32)));
}

/** Sets `a * b + c`, of which `x` rounds to the nearest. */
function setSum(s: Slots, x: number, a: number, b: number, c: number): void {
  if (roundOf(s.imm) === Round.nearest || !(Number.isFinite(a) && Number.isFinite(b) && Number.isFinite(c))) {
    return setFloat(s, x);
  }
  // Terms that cancel give -0 when rounding down, as they give +0 otherwise.
  if (x === 0 && roundOf(s.imm) === Round.down && signOfSum(a, b, c, 0) === 0) return setFloat(s, -(-a * b - c));
  setRounded(s, x, (_s, nearest) => signOfSum(a, b, c, -nearest));
}

const add = (s: Slots, x: number, y: number): void => setSum(s, x + y, x, 1, y);
const isOrdinary = (x: number): boolean => Number.isFinite(x) && x !== 0;

function quotientShortfall(s: Slots, nearest: number): number {
  const x = first(s), y = second(s);
  if (!isOrdinary(x) || !isOrdinary(y)) return 0;
  return Number.isFinite(nearest) ? signOfSum(-nearest, y, x, 0) * y : -nearest;
}

const rootShortfall = (s: Slots, root: number): number => isOrdinary(root) ? signOfSum(-root, root, first(s), 0) : 0;
const scaleShortfall = (s: Slots, nearest: number): number => first(s) - scaleDouble(nearest, -s.bLow);
const convertShortfall = (s: Slots, nearest: number): number => first(s) - nearest;

// A double has over twice the digits of an f32, so rounding a sum, product, quotient or root twice is harmless.
const unary = (f: (x: number) => number): Evaluator => (s) => setFloat(s, f(first(s)));
const binary = (f: (x: number, y: number) => number): Evaluator => (s) => setFloat(s, f(first(s), second(s)));
const compare = (f: (x: number, y: number) => boolean): Evaluator => (s) => setInteger(s, +f(first(s), second(s)), 0);

/** The sine of `turns` revolutions and `quarters` right angles, exact at the multiples of a right angle. */
function sine(turns: number, quarters: number): number {
  if (turns === 0 && quarters === 0) return turns;
  const nearest = Math.round(turns % 1 * 4), angle = (turns % 1 - nearest / 4) * 2 * Math.PI;
  const quadrant = (nearest + quarters) & 3, value = quadrant & 1 ? Math.cos(angle) : Math.sin(angle);
  return quadrant & 2 ? 0 - value : value;
}

function toInteger(signed: boolean): Evaluator {
  return (s) => {
    const limit = 2 ** (bitWidth(s.type) - +signed), x = Math.max(Math.trunc(first(s)) || 0, signed ? -limit : 0);
    if (x >= limit) return setInteger(s, s.type === Type.i64 ? -1 : limit - 1, limit / 2 ** 32 - 1);
    setInteger(s, x, Math.floor(x / 2 ** 32));
  };
}

function fromInteger(s: Slots, low: number, high: number): void {
  const top = high * 2 ** 32, bottom = low >>> 0;
  setSum(s, s.type === Type.f64 ? top + bottom : sumToOdd(top, bottom), top, 1, bottom);
}

const lowSign = (type: Type): number => type === Type.f64 ? 0 : 1 << bitWidth(type) - 1;

/** The evaluators, by the name of their op. */
export const float = {
  fadd: (s) => add(s, first(s), second(s)),
  fsub: (s) => add(s, first(s), -second(s)),
  fmul(s) {
    const x = first(s), y = second(s);
    setSum(s, x * y, x, y, x * 0 * y);
  },
  fdiv: (s) => setRounded(s, first(s) / second(s), quotientShortfall),
  fsqrt: (s) => setRounded(s, Math.sqrt(first(s)), rootShortfall),
  fma(s) {
    const x = first(s), y = second(s), z = operand(s, s.cLow, s.cHigh);
    setSum(s, s.type === Type.f64 ? fusedDouble(x, y, z) : sumToOdd(x * y, z), x, y, z);
  },
  fneg: (s) => setInteger(s, s.aLow ^ lowSign(s.type), s.aHigh ^ 0x80000000),
  fabs: (s) => setInteger(s, s.aLow & ~lowSign(s.type), s.aHigh & 0x7fffffff),
  fmin: binary((x, y) => Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.min(x, y)),
  fmax: binary((x, y) => Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.max(x, y)),
  floor: unary(Math.floor),
  ceil: unary(Math.ceil),
  ftrunc: unary(Math.trunc),
  rint: unary(roundToEven),
  ldexp: (s) => setRounded(s, scaleDouble(first(s), s.bLow), scaleShortfall),
  rcp: unary((x) => 1 / x),
  rsqrt: unary((x) => 1 / Math.sqrt(x)),
  sqrt: unary(Math.sqrt),
  exp2: unary((x) => 2 ** x),
  log2: unary(Math.log2),
  sin: unary((x) => sine(x, 0)),
  cos: unary((x) => sine(x, 1)),
  feq: compare((x, y) => x === y),
  fne: compare((x, y) => x < y || x > y),
  flt: compare((x, y) => x < y),
  fle: compare((x, y) => x <= y),
  unordered: compare((x, y) => Number.isNaN(x) || Number.isNaN(y)),
  fconvert: (s) => setRounded(s, first(s), convertShortfall),
  ftos: toInteger(true),
  ftou: toInteger(false),
  stof: (s) => fromInteger(s, signedLow(s.from, s.aLow), signedHigh(s.from, s.aLow, s.aHigh)),
  utof: (s) => fromInteger(s, s.aLow, s.aHigh >>> 0),
} satisfies Record<string, Evaluator>;
