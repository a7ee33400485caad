/** Every float op at every type, on edge and random operands, as kernels whose results can be held to the op table. */
import { expect } from "vitest";
import { type Buffers, decodeLaunch } from "../../../executors/launch.ts";
import { Builder } from "../../../ir/builder.ts";
import { decodeFloat, encodeFloatHigh, encodeFloatLow, smallestNormal } from "../../../ir/evaluate/float_bits.ts";
import { Slots } from "../../../ir/evaluate/slots.ts";
import { Fn } from "../../../ir/function.ts";
import { kernel } from "../../../ir/kernel.ts";
import { access, Space } from "../../../ir/memory.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op, ops } from "../../../ir/ops.ts";
import { bitWidth, isFloat, lowMask, Type, typeNames } from "../../../ir/types.ts";
import type { RandomProgram } from "../../programs.ts";
import type { Random } from "../../random.ts";

/** One op with its types and its `Flush`. */
export interface FloatCase {
  readonly name: string;
  readonly op: OpInfo;
  readonly type: Type;
  readonly operands: readonly Type[];
  readonly flush: number;
}

/** The ops that compute on floats, with each of these `Flush` values where they take one. */
export function floatCases(flushes: readonly number[]): FloatCase[] {
  return ops.filter((op) => op.evaluate !== null && op !== Op.select && op !== Op.bitcast).flatMap((op) =>
    op.T.flatMap((T) =>
      op.U.filter((U) => (isFloat(T) || isFloat(U)) && (op.relation?.(T, U) ?? true)).flatMap((U) => {
        const [type, ...operands] = [op.result, ...op.operands].map((rule) =>
          rule === "T" ? T : rule === "U" ? U : rule as Type
        );
        const name = `${op.name} ${typeNames[operands[0]]} to ${typeNames[type]}`;
        return (op.attribute === "flush" ? flushes : [0]).map((flush) => ({
          name: `${name} flush ${flush}`,
          op,
          type,
          operands,
          flush,
        }));
      })
    )
  );
}

type Bits = readonly [low: number, high: number];

const encode = (type: Type, x: number): Bits => [encodeFloatLow(type, x), encodeFloatHigh(type, x)];
const fractionBits = (type: Type) => type === Type.f16 ? 10 : type === Type.f32 ? 23 : 52;

function edges(type: Type): number[] {
  const least = smallestNormal(type), ulp = 2 ** -fractionBits(type), greatest = 2 / least * (2 - ulp);
  const sizes = [0, least * ulp, least * (1 - ulp), least, 0.25, 0.5, 0.75, 1, 1 + ulp, 1.5, 2.5, 65519.99, 65520];
  return [NaN, ...[...sizes, 2 ** -25, 2 ** 31, 2 ** 63, 1 / ulp - 0.5, greatest, Infinity].flatMap((x) => [x, -x])];
}

/** Long runs of equal bits, which lead to ties and carries far more often than even odds do. */
function streaky(random: Random): number {
  const run = () => -1 << random.below(32);
  return random.pick([() => random.word(), () => 0, () => -1, () => run() ^ run(), () => run() ^ run() ^ run()])() | 0;
}

function randomValue(random: Random, type: Type): Bits {
  const bits: Bits = [streaky(random) & lowMask(type), bitWidth(type) === 64 ? streaky(random) : 0];
  if (!isFloat(type) || random.chance(0.25)) return bits;
  if (random.chance(0.3)) return encode(type, random.pick(edges(type)));
  const reach = random.chance(0.6) ? 14 : fractionBits(type) - Math.log2(smallestNormal(type));
  const significand = 1 + (streaky(random) >>> 0) / 2 ** 32 + (streaky(random) >>> 12) / 2 ** 52;
  return encode(type, random.pick([1, -1]) * significand * 2 ** (random.below(2 * reach) - reach));
}

/** Six words for each of `count` threads: its operands. The first threads get each edge value. */
export function randomOperands(random: Random, { op, operands }: FloatCase, count: number): Int32Array {
  const words = new Int32Array(count * 6), [type] = operands, special = isFloat(type) ? edges(type) : [];
  for (let i = 0; i < count; i++) {
    const values = operands.map((operand) => randomValue(random, operand));
    if (i < special.length) values[0] = encode(type, special[i]);
    if (op === Op.ldexp && random.chance(0.9)) {
      values[1] = [random.below(200) - 100 << random.below(6) ^ random.below(32), 0];
    }
    if (op === Op.fma && random.chance(0.6)) {
      // An addend near the product, or near its last place.
      const product = decodeFloat(type, ...values[0]) * decodeFloat(type, ...values[1]);
      const near = random.pick([-product, product, 2 ** Math.floor(Math.log2(Math.abs(product)))]);
      values[2] = encode(type, near * 2 ** random.pick([0, 0, 1, -1, random.below(240) - 120, 1 + fractionBits(type)]));
    }
    words.set(values.flat(), i * 6);
  }
  return words;
}

/** The same, with most threads' operands or results moved to where denormals matter. */
export function operandsNearDenormals(random: Random, each: FloatCase, count: number): Int32Array {
  const words = randomOperands(random, each, count), { op, operands } = each, [type] = operands;
  if (!isFloat(type)) return words;
  const digits = fractionBits(type),
    least = Math.log2(smallestNormal(op === Op.fconvert ? Math.min(type, each.type) as Type : type));
  const at = (power: number) => {
    const significand = 1 + (streaky(random) >>> 0) / 2 ** 32 + (streaky(random) >>> 12) / 2 ** 52;
    return decodeFloat(type, ...encode(type, random.pick([1, -1]) * significand * 2 ** power));
  };
  const low = () => least + random.pick([0, -1, 1, -random.below(digits + 3), random.below(digits + 6), digits + 1]);
  for (let i = edges(type).length; i < count; i++) {
    if (random.chance(0.3)) continue;
    const share = random.pick([0, 1, -1, random.below(60) - 30, random.below(-2 * least) + least]);
    let values = [at(low()), at(low()), random.chance(0.1) ? random.pick([0, -0]) : at(low())];
    if (op === Op.fmul || op === Op.fma) {
      values = [at(share), at(low() - (random.chance(0.8) ? share : 0)), values[2]];
      if (random.chance(0.3)) values[2] -= values[0] * values[1];
      // A product of few digits is often a tie, which the addend must break.
      else if (random.chance(0.2)) values = [1.5 * 2 ** share, at(random.below(-least) + least), values[2]];
    } else if (op === Op.fdiv) values = [at(low() + share), at(share)];
    else if (op === Op.rcp && i & 1) values = [at(1 - least - random.below(4))];
    else if (op === Op.exp2) values = [least + 3 - random.below(64 * (digits + 6)) / 64];
    operands.forEach((operand, k) => isFloat(operand) && words.set(encode(type, values[k]), 6 * i + 2 * k));
    if (op === Op.ldexp) words[6 * i + 2] = random.below(4 * digits) - 2 * digits;
  }
  return words;
}

/** A kernel in which each thread computes every case, from operands of its own for each. */
export function floatProgram(cases: readonly FloatCase[], inputs: readonly Int32Array[]): RandomProgram {
  const fields = [0, 8].map((offset) => ({ offset, bytes: 8, holds: "buffer" as const })), count = inputs[0].length / 6;
  const fn = new Fn("floats", kernel({ argumentBytes: 16, arguments: fields })),
    b = new Builder(fn).atEnd(fn.addBlock());
  const thread = b.add(b.mul(b.nullary(Op.groupId), 64), b.nullary(Op.threadIndex));
  const [input, output] = [24, 8].map((stride, i) =>
    b.add(
      b.load(Type.i64, fn.true, b.nullary(Op.arguments), 8 * i, access(Space.constant, 8)),
      b.resize(b.mul(thread, stride), Type.i64),
    )
  );
  cases.forEach(({ op, type, operands, flush }, i) => {
    const [x, y, z] = operands.map((operand, k) =>
      b.load(operand, fn.true, input, i * count * 24 + 8 * k, access(Space.global, 8))
    );
    const result = b.create(op, type, x, y ?? null, z ?? null, null, flush);
    b.store(
      fn.true,
      output,
      i * count * 8,
      type === Type.i1 ? b.resize(result, Type.i8) : result,
      access(Space.global, 8),
    );
  });
  b.return();
  const args = [6, 2].map((words) => ({ type: "u32[]", length: cases.length * count * words }));
  const launch = decodeLaunch({ grid: [count / 64], block: [64], args });
  inputs.forEach((words, i) => launch.args[0].bytes.set(new Uint8Array(words.buffer), i * count * 24));
  return { module: { functions: [fn], data: null, origins: () => null }, launch };
}

/** How far a result may be from the table's. */
export interface Leeway {
  /** For an approximate op, in units in the last place. */
  readonly ulps: number;
  /** For a sine, cosine or logarithm, whose error a host states in absolute terms. */
  readonly absolute: number;
  /** The types whose denormals the host loses: an op that keeps one is not compared. */
  readonly flushed: readonly Type[];
}

/** Expects the results of a `floatProgram` to be those of the op table's evaluators. Any NaN matches any other. */
export function expectTableResults(
  cases: readonly FloatCase[],
  inputs: readonly Int32Array[],
  buffers: Buffers,
  leeway: Leeway,
) {
  const output = new Int32Array(buffers.get(1)!.slice().buffer), s = new Slots(), wrong: string[] = [];
  const number = (type: Type, low: number, high: number) =>
    isFloat(type) ? decodeFloat(type, low, high) : high * 2 ** 32 + (low >>> 0);
  cases.forEach(({ name, op, type, operands, flush }, index) => {
    const words = inputs[index], count = words.length / 6;
    const lost = (type: Type, x: number) =>
      leeway.flushed.includes(type) && x !== 0 && Math.abs(x) <= smallestNormal(type);
    for (let i = 0, reported = 0; i < count && reported < 3; i++) {
      [s.aLow, s.aHigh, s.bLow, s.bHigh, s.cLow, s.cHigh] = words.subarray(6 * i, 6 * i + 6);
      s.type = type, s.from = operands[0], s.imm = flush;
      op.evaluate!(s);
      const at = 2 * (index * count + i);
      if (output[at] === s.low && output[at + 1] === s.high) continue;
      const expected = number(type, s.low, s.high), actual = number(type, output[at], output[at + 1]);
      const values = operands.map((operand, k) => number(operand, words[6 * i + 2 * k], words[6 * i + 2 * k + 1]));
      if (Number.isNaN(expected) && Number.isNaN(actual)) continue;
      if (op.attribute === "flush" && !(flush & 1) && values.some((x, k) => lost(operands[k], x))) continue;
      if (op.attribute === "flush" && lost(type, expected) && actual === 0) continue;
      if (op.approximate && expected !== 0 && Number.isFinite(expected)) {
        const ulp = Math.max(Math.abs(expected), smallestNormal(type)) * 2 ** -fractionBits(type);
        const absolute = [Op.sin, Op.cos, Op.log2].includes(op) ? leeway.absolute : 0;
        if (Math.abs(actual - expected) <= Math.max((type === Type.f16 ? 1 : leeway.ulps) * ulp, absolute)) continue;
      }
      const show = (x: number) => Object.is(x, -0) ? "-0" : `${x}`;
      wrong.push(`${name} of ${values.map(show).join(", ")}: ${show(actual)}, not ${show(expected)}`);
      reported++;
    }
  });
  expect(wrong).toEqual([]);
}
