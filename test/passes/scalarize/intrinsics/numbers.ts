/** The bits of LLVM's numbers: choosing hard ones, and comparing them. */
import type { Random } from "../../../random.ts";

/** The width and the fraction's width of each float type. */
const formats: Record<string, [number, number] | undefined> = {
  half: [16, 10],
  bfloat: [16, 7],
  float: [32, 23],
  double: [64, 52],
};

/** What a scalar or vector type is made of. */
export function elementsOf(type: string): { element: string; bits: number; count: number } {
  const [, count = 1, element = type] = /^<(\d+) x (\w+)>$/.exec(type) ?? [];
  return { element, bits: formats[element]?.[0] ?? Number(element.slice(1)), count: Number(count) };
}

/** Bits for a scalar: often a limit, a tie or a special value, and else of any size. */
export function randomBits(random: Random, type: string, denormals: boolean): bigint {
  const { bits } = elementsOf(type), top = 1n << BigInt(bits - 1);
  let any = 0n;
  for (let i = 0; i < bits; i += 32) any = any << 32n | BigInt(random.word());
  if (formats[type] === undefined) {
    const small = BigInt(random.below(70));
    return BigInt.asUintN(
      bits,
      random.pick([0n, -1n, top, top - 1n, small, -small, small, any >> small, any, any, any]),
    );
  }
  const fractionBits = BigInt(formats[type][1]),
    unit = 1n << fractionBits,
    last = Number(top / unit) - 1,
    bias = last >> 1;
  const fraction = random.pick([0n, unit - 1n, 1n, any % 8n * unit / 8n, any % unit, any % unit, any % unit]);
  const near = (spread: number) => Math.min(Math.max(bias + random.below(2 * spread) - spread, 0), last - 1);
  const exponent = random.pick([
    0,
    last,
    1,
    last - 1,
    random.below(last),
    near(70),
    near(12),
    near(6),
    near(3),
    near(2),
    near(1),
  ]);
  // No signalling NaN: LLVM leaves open what most intrinsics make of one.
  const quiet = exponent === last && fraction !== 0n ? unit / 2n : 0n;
  if (!denormals && exponent < 2) return random.pick([0n, top]);
  return random.pick([0n, top]) | BigInt(exponent) * unit |
    (exponent === last && random.chance(0.5) ? 0n : fraction | quiet);
}

/** A float's value; NaN for another type. */
export function floatOf(type: string, value: bigint): number {
  if (formats[type] === undefined) return NaN;
  const [bits, fractionBits] = formats[type], last = 2 ** (bits - fractionBits - 1) - 1;
  const exponent = Number(value >> BigInt(fractionBits)) & last, fraction = Number(BigInt.asUintN(fractionBits, value));
  const finite = (fraction / 2 ** fractionBits + +(exponent > 0)) * 2 ** (Math.max(exponent, 1) - (last >> 1));
  return (value >> BigInt(bits - 1) ? -1 : 1) * (exponent < last ? finite : fraction === 0 ? Infinity : NaN);
}

/** The bits of the nearest f32. */
export function singleBits(value: number): bigint {
  return BigInt(new Uint32Array(Float32Array.of(value).buffer)[0]);
}

/** A value for a message. */
export function toNumber(type: string, value: bigint): string {
  return `0x${value.toString(16)}${formats[type] ? ` (${floatOf(type, value)})` : ""}`;
}

/** Whether two scalars agree. All NaNs do; a zero's sign and an infinity always count. */
export function isSame(type: string, x: bigint, y: bigint, ulp: number, denormals: boolean): boolean {
  if (x === y || formats[type] === undefined) return x === y;
  const [p, q] = [floatOf(type, x), floatOf(type, y)], least = floatOf(type, 2n << BigInt(formats[type][1]));
  if (!Number.isFinite(p) || !Number.isFinite(q)) return Object.is(p, q);
  return (x > y ? x - y : y - x) <= ulp || (!denormals && Math.abs(p) < least && Math.abs(q) < least);
}
