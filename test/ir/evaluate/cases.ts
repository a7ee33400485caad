/** Every typing of every op that has an evaluator, and operands for them as raw bits. */
import { Slots } from "../../../ir/evaluate/slots.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { ops } from "../../../ir/ops.ts";
import { bitWidth, isFloat, type Type, typeNames } from "../../../ir/types.ts";
import type { Random } from "../../random.ts";

/** An op with its type variables filled in. */
export interface Typing {
  op: OpInfo;
  result: Type;
  operands: Type[];
  name: string;
}

/** Every typing that the op table allows. */
export const typings: Typing[] = ops.filter((op) => op.evaluate !== null).flatMap((op) =>
  op.T.flatMap((T) =>
    op.U.filter((U) => op.relation?.(T, U) ?? true).map((U) => {
      const [result, ...operands] = [op.result, ...op.operands].map((rule) =>
        rule === "T" ? T : rule === "U" ? U : rule as Type
      );
      return { op, result, operands, name: [op.name, ...[result, ...operands].map((t) => typeNames[t])].join("_") };
    })
  )
);

/** The bits in a float type's fraction. */
export const fractionBits = (type: Type): number => ({ 16: 10, 32: 23, 64: 52 })[bitWidth(type)]!;

const cut = (type: Type, x: bigint): bigint => BigInt.asUintN(bitWidth(type), x);

function floatBits(type: Type, power: number, fraction: bigint): bigint {
  const fractionWidth = fractionBits(type), bias = 2 ** (bitWidth(type) - fractionWidth - 2) - 1;
  const field = Math.max(0, Math.min(power + bias, 2 * bias + 1));
  return BigInt(field) << BigInt(fractionWidth) | BigInt.asUintN(fractionWidth, fraction);
}

/** The values at which implementations tend to go wrong. */
export function edgeValues(type: Type): bigint[] {
  const top = 1n << BigInt(bitWidth(type) - 1);
  if (!isFloat(type)) {
    const small = [0n, 1n, 2n, 7n, 8n, 31n, 32n, 33n, 63n, 64n, 0xffffn, 1n << 31n, 0xffffffffn, 1n << 32n];
    return [...new Set([...small, -1n, -2n, top, top - 1n, top + 1n].map((x) => cut(type, x)))];
  }
  const half = 1n << BigInt(fractionBits(type) - 1), infinity = floatBits(type, 9999, 0n);
  const powers = [-1, 0, 1, 7, 15, 31, 32, 63, 64, fractionBits(type)].map((power) => floatBits(type, power, 0n));
  const magnitudes = [0n, 1n, 2n * half - 1n, 2n * half, infinity - 1n, infinity, infinity + 1n, infinity + half];
  magnitudes.push(...powers, powers[0] - 1n, powers[1] + 1n, powers[1] + half, powers[2] + half / 2n, powers[5] - 1n);
  return [...new Set(magnitudes)].flatMap((x) => [x, x | top]);
}

/** Random bits, often in long runs, which is what makes ties and carries. */
function runs(random: Random): bigint {
  const wide = (): bigint => BigInt(random.word()) << 32n | BigInt(random.word());
  const bit = (): bigint => 1n << BigInt(random.below(64));
  return random.pick([
    wide,
    () => wide() >> BigInt(random.below(64)),
    () => wide() * bit(),
    () => bit() + bit() - bit(),
  ])();
}

/** A random value. Floats cluster round 1, and round the limits of each narrower type. */
export function randomValue(random: Random, type: Type): bigint {
  if (!isFloat(type)) return cut(type, random.chance(0.5) ? runs(random) : -runs(random));
  const power = random.pick([0, 0, 0, 10, 30, 60, -14, -22, -70, -126, -145, 125, -520, -1022, 1020]);
  const sign = BigInt(random.below(2)) << BigInt(bitWidth(type) - 1);
  return random.chance(0.15)
    ? cut(type, runs(random))
    : sign | floatBits(type, power + random.below(13) - 6, runs(random));
}

/** All pairs of edge values, each with some third, and then random operands. */
export function operandSets({ operands }: Typing, random: Random, randomCount: number): bigint[][] {
  const [first, second, third] = operands.map(edgeValues);
  const sets = first.flatMap((a) => second?.map((b) => third ? [a, b, random.pick(third)] : [a, b]) ?? [[a]]);
  for (let i = 0; i < randomCount; i++) sets.push(operands.map((type) => randomValue(random, type)));
  return sets;
}

/** The slots are shared, as they are in the compiler, so that an evaluator which reads a stale one is caught. */
const slots = new Slots();
const low = (x: bigint): number => Number(BigInt.asIntN(32, x));

/** What the op table's evaluator gives. */
export function evaluate({ op, result, operands }: Omit<Typing, "name">, [a, b, c]: bigint[], imm = 0): bigint {
  Object.assign(slots, { type: result, from: operands[0], imm, aLow: low(a), aHigh: low(a >> 32n) });
  if (b !== undefined) slots.bLow = low(b), slots.bHigh = low(b >> 32n);
  if (c !== undefined) slots.cLow = low(c), slots.cHigh = low(c >> 32n);
  op.evaluate!(slots);
  if (!Object.is(slots.low, slots.low | 0) || !Object.is(slots.high, slots.high | 0)) {
    throw new Error(`${op.name} left ${slots.low} and ${slots.high}, which are not signed words`);
  }
  return BigInt(slots.high >>> 0) << 32n | BigInt(slots.low >>> 0);
}

/** Whether a typing does float arithmetic, rather than moving bits. */
export function isFloatArithmetic({ op, result, operands }: Typing): boolean {
  return [result, ...operands].some(isFloat) && op.name !== "select" && op.name !== "bitcast";
}

/** A failed case, for a test's message. */
export function describeCase({ name }: Typing, values: bigint[], got: bigint, wanted: bigint): string {
  return `${name}(${values.map((x) => x.toString(16))}) gave ${got.toString(16)}, not ${wanted.toString(16)}`;
}
