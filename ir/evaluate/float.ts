/** The float ops' results: IEEE 754, to nearest with ties to even, denormals kept unless the instruction flushes. */
import { bitWidth, Type } from "../types.ts";
import { decodeFloat, encodeFloatHigh, encodeFloatLow, roundToEven, smallestNormal } from "./float_bits.ts";
import { fusedDouble, scaleDouble, sumToOdd } from "./fused.ts";
import { setInteger, signedHigh, signedLow } from "./integer.ts";
import type { Evaluator, Slots } from "./slots.ts";

/** The bits of a float instruction's `imm`. A flushed denormal becomes a zero of the same sign. */
export const Flush = { none: 0, operands: 1, result: 2, both: 3 } as const;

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
  setFloat(s, s.type === Type.f64 ? high * 2 ** 32 + (low >>> 0) : sumToOdd(high * 2 ** 32, low >>> 0));
}

const lowSign = (type: Type): number => type === Type.f64 ? 0 : 1 << bitWidth(type) - 1;

/** The evaluators, by the name of their op. */
export const float = {
  fadd: binary((x, y) => x + y),
  fsub: binary((x, y) => x - y),
  fmul: binary((x, y) => x * y),
  fdiv: binary((x, y) => x / y),
  fma(s) {
    const x = first(s), y = second(s), z = operand(s, s.cLow, s.cHigh);
    setFloat(s, s.type === Type.f64 ? fusedDouble(x, y, z) : sumToOdd(x * y, z));
  },
  fneg: (s) => setInteger(s, s.aLow ^ lowSign(s.type), s.aHigh ^ 0x80000000),
  fabs: (s) => setInteger(s, s.aLow & ~lowSign(s.type), s.aHigh & 0x7fffffff),
  fmin: binary((x, y) => Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.min(x, y)),
  fmax: binary((x, y) => Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.max(x, y)),
  floor: unary(Math.floor),
  ceil: unary(Math.ceil),
  ftrunc: unary(Math.trunc),
  rint: unary(roundToEven),
  ldexp: (s) => setFloat(s, scaleDouble(first(s), s.bLow)),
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
  fconvert: unary((x) => x),
  ftos: toInteger(true),
  ftou: toInteger(false),
  stof: (s) => fromInteger(s, signedLow(s.from, s.aLow), signedHigh(s.from, s.aLow, s.aHigh)),
  utof: (s) => fromInteger(s, s.aLow, s.aHigh >>> 0),
} satisfies Record<string, Evaluator>;
