/** Checks a back end's code for an op against the op table: at every type, on edge and random operands loaded at run time. */
import { expect } from "vitest";
import type { Buffers, Launch } from "../../executors/launch.ts";
import { Builder } from "../../ir/builder.ts";
import { Flush } from "../../ir/evaluate/float.ts";
import { decodeFloat, encodeFloatHigh, encodeFloatLow, smallestNormal } from "../../ir/evaluate/float_bits.ts";
import { Slots } from "../../ir/evaluate/slots.ts";
import { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { kernel } from "../../ir/kernel.ts";
import { access, Space } from "../../ir/memory.ts";
import type { Module } from "../../ir/module.ts";
import type { OpInfo, TypeRule } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, intType, isFloat, lowMask, Type, typeNames } from "../../ir/types.ts";
import { Random } from "../random.ts";

type Bits = readonly [low: number, high: number];

/** An op at one choice of types. `constant` stands for its second operand, which printers may treat specially. */
interface Variant {
  readonly op: OpInfo;
  readonly type: Type;
  readonly operands: readonly Type[];
  readonly flush: number;
  readonly constant?: Bits;
}

/** A case is a row of four 64-bit cells: three operands and the result. */
const cases = 2048, rowWords = 8, block = 64;

const cut = (type: Type, [low, high]: Bits): Bits => [low & lowMask(type), bitWidth(type) === 64 ? high | 0 : 0];
const floatBits = (type: Type, x: number): Bits => [encodeFloatLow(type, x), encodeFloatHigh(type, x)];

function edges(type: Type): Bits[] {
  const width = bitWidth(type);
  if (isFloat(type)) {
    const tiny = smallestNormal(type), huge = type === Type.f16 ? 65504 : type === Type.f32 ? 3.4e38 : 1.7e308;
    const sizes = [
      0,
      tiny / 4,
      tiny,
      0.25,
      0.5,
      1,
      1.5,
      2.5,
      127.5,
      128,
      256,
      32768,
      2 ** 31,
      2 ** 32,
      2 ** 63,
      2 ** 64,
    ];
    const signalling: Bits = type === Type.f64 ? [1, 0x7ff00000] : [type === Type.f32 ? 0x7f800001 : 0x7c01, 0];
    return [...[...sizes, huge, Infinity].flatMap((x) => [x, -x]), NaN].map((x) => floatBits(type, x)).concat([
      signalling,
    ]);
  }
  const top = 1n << BigInt(width - 1), small = [0, 1, 2, 7, 8, 15, 16, 31, 32, 33, 63, 64, 200, 1100].map(BigInt);
  return [
    ...small.flatMap((x) => [x, -x]),
    top,
    top - 1n,
    top + 1n,
    1n << 32n,
    1n << 40n,
    0xf000000000000001n,
    0x1000001n,
  ]
    .map((x) => cut(type, [Number(x & 0xffffffffn), Number(x >> 32n & 0xffffffffn)]));
}

function randomBits(random: Random, type: Type): Bits {
  if (isFloat(type) && random.chance(0.7)) return floatBits(type, (random.word() / 2 ** 31 - 1) * 2 ** random.below(9));
  return cut(type, random.chance(0.3) ? [random.word() >>> random.below(32), 0] : [random.word(), random.word()]);
}

function variantsOf(op: OpInfo): Variant[] {
  const pairs = op.T.flatMap((t) => op.U.map((u) => [t, u])).filter(([t, u]) => op.relation?.(t, u) ?? true);
  return pairs.flatMap(([t, u]) => {
    const resolve = (rule: TypeRule) => rule === "T" ? t : rule === "U" ? u : rule as Type;
    const plain = { op, type: resolve(op.result), operands: op.operands.map(resolve), flush: Flush.none };
    const variants: Variant[] = op.attribute === "flush" ? [plain, { ...plain, flush: Flush.both }] : [plain];
    if (/^and|div|rem|sh[lr]/.test(op.name) || plain.operands[1] >= Type.f32 && op !== Op.select) {
      const type = plain.operands[1];
      const constants = isFloat(type)
        ? [0, -0, 1, -1, Infinity, NaN].map((x) => floatBits(type, x))
        : [0, -1, -7, 77].map((x) => cut(type, [x, x >> 31]));
      variants.push(...constants.map((constant) => ({ ...plain, constant })));
    }
    return variants;
  });
}

/** Every pair of edge values comes first, and random operands after. */
function rowsOf({ operands, constant }: Variant, random: Random): Bits[][] {
  const pools = operands.map(edges);
  return Array.from({ length: cases }, (_, row) => {
    const onEdge = row < pools[0].length * (pools[1]?.length ?? 1);
    return operands.map((type, i) => {
      if (i === 1 && constant !== undefined) return constant;
      if (!onEdge) return randomBits(random, type);
      return i === 2
        ? random.pick(pools[i])
        : pools[i][i === 0 ? row % pools[0].length : Math.floor(row / pools[0].length)];
    });
  });
}

function kernelFor(variants: Variant[]): Fn {
  const fn = new Fn("ops", kernel({ argumentBytes: 8, arguments: [{ offset: 0, bytes: 8, holds: "buffer" }] }));
  const b = new Builder(fn).atEnd(fn.addBlock()), global = access(Space.global, 8);
  b.simplifying = false;
  const row = b.add(b.mul(b.nullary(Op.groupId), block), b.nullary(Op.threadIndex));
  const table = b.load(Type.i64, fn.true, b.nullary(Op.arguments), 0, access(Space.constant, 8));
  const address = b.add(table, b.resize(b.mul(row, rowWords * 4), Type.i64));
  variants.forEach(({ op, type, operands, flush, constant }, index) => {
    const offset = index * cases * rowWords * 4;
    const [x, y, z] = operands.map((operand, i): Inst => {
      if (i === 1 && constant !== undefined) return fn.constant(operand, ...constant);
      const loaded = b.load(operand === Type.i1 ? Type.i32 : operand, fn.true, address, offset + i * 8, global);
      return operand === Type.i1 ? b.ne(loaded, 0) : loaded;
    });
    const result = b.create(op, type, x, y, z, null, flush);
    // Widened, so that stray bits above a narrow result show.
    const bits = isFloat(type) ? b.bitcast(result, intType(bitWidth(type))) : result;
    b.store(fn.true, address, offset + 24, b.resize(bits, Type.i64), global);
  });
  b.return();
  return fn;
}

function evaluate({ op, type, operands }: Variant, [a, b = a, c = a]: Bits[], flush: number): Bits {
  const slots = Object.assign(new Slots(), { type, from: operands[0], imm: flush });
  [slots.aLow, slots.aHigh, slots.bLow, slots.bHigh, slots.cLow, slots.cHigh] = [...a, ...b, ...c];
  op.evaluate!(slots);
  return [slots.low, slots.high];
}

const same = (a: Bits, b: Bits) => a[0] === b[0] && a[1] === b[1];

/** The error that Vulkan allows a host's approximation, which is that of an f32 for doubles too. */
function allowedError({ op, type }: Variant, x: number, exact: number): number {
  const ulp = Math.max(Math.abs(exact), smallestNormal(type)) * (type === Type.f16 ? 2 ** -10 : 2 ** -23);
  if (op === Op.exp2) return (3 + (type === Type.f16 ? 0 : 2 * Math.abs(x))) * ulp;
  return 3 * ulp + (op === Op.log2 && x >= 0.5 && x <= 2 ? 2 ** -21 : 0);
}

function agrees(variant: Variant, row: Bits[], actual: Bits, keepsDenormals: boolean): boolean {
  const { op, type, flush } = variant, expected = evaluate(variant, row, flush);
  if (same(actual, expected)) return true;
  if (op.attribute !== "flush") return false;
  // lavapipe flushes the denormals of f32 and f64, and a kernel that keeps them is warned of that.
  const isDenormal = (of: Type, bits: Bits) =>
    of >= Type.f32 && decodeFloat(of, ...bits) !== 0 && Math.abs(decodeFloat(of, ...bits)) < smallestNormal(of);
  if (
    !keepsDenormals && flush === Flush.none &&
    (isDenormal(type, expected) || row.some((bits, i) => isDenormal(variant.operands[i], bits)))
  ) return true;
  if (!isFloat(type)) return false;
  const got = decodeFloat(type, ...actual), exact = decodeFloat(type, ...expected);
  if (Number.isNaN(exact)) return Number.isNaN(got);
  return op.approximate && exact !== 0 && Number.isFinite(exact) &&
    Math.abs(got - exact) <= allowedError(variant, decodeFloat(type, ...row[0]), exact);
}

const show = ([low, high]: Bits) => `0x${(BigInt(high >>> 0) << 32n | BigInt(low >>> 0)).toString(16)}`;

/** Whatever compiles and runs a module. */
interface Runner {
  run(module: Module, launch: Launch): Buffers | Promise<Buffers>;
}

/** Expects every variant of an op to give the table's results. */
export async function expectTableResults(runner: Runner, op: OpInfo, keepsDenormals = false): Promise<void> {
  const random = new Random(op.id),
    variants = variantsOf(op),
    rows = variants.map((variant) => rowsOf(variant, random));
  const table = new Int32Array(variants.length * cases * rowWords);
  rows.flat().forEach((row, index) => row.forEach((bits, cell) => table.set(bits, index * rowWords + cell * 2)));
  const launch: Launch = {
    grid: [cases / block, 1, 1],
    block: [block, 1, 1],
    sharedBytes: 0,
    args: [{ type: "u32", buffer: true, bytes: new Uint8Array(table.buffer), expect: null }],
  };
  const buffers = await runner.run({ functions: [kernelFor(variants)], data: null, origins: () => null }, launch);
  const results = new Int32Array(buffers.get(0)!.buffer);
  const wrong = variants.flatMap((variant, v) =>
    rows[v].flatMap((row, index) => {
      const at = (v * cases + index) * rowWords + 6, actual: Bits = [results[at], results[at + 1]];
      if (agrees(variant, row, actual, keepsDenormals)) return [];
      const types = `${variant.operands.map((type) => typeNames[type])} -> ${typeNames[variant.type]}`;
      return `${types} flush=${variant.flush}: ${row.map(show)} gave ${show(actual)}, not ${
        show(evaluate(variant, row, variant.flush))
      }`;
    }).slice(0, 3)
  );
  expect(wrong).toEqual([]);
}
