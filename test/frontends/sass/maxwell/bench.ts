/**
 * Runs single instructions on many inputs and compares them with models. Words are put together here from bit positions,
 * and models read those bits themselves, so neither rests on the decoder's tables.
 */
import { expect } from "vitest";
import { Decoder } from "../../../../isa/sass/decoder.ts";
import { printInstruction } from "../../../../isa/sass/printer.ts";
import { sm50 } from "../../../../isa/sass/sm50/mod.ts";
import { compile, run, type RunOptions } from "../../../../mod.ts";
import type { Random } from "../../../random.ts";

/** A word from its top 16 bits and the values at other positions. It is not guarded. */
export function encode(top: number, fields: Record<number, number | bigint>): bigint {
  const all = Object.entries({ 16: 7, ...fields });
  return all.reduce((word, [position, value]) => word | BigInt(value) << BigInt(position), BigInt(top) << 48n);
}

/** Code with a scheduling word before every three instructions. */
export function layOut(words: readonly bigint[]): Uint8Array {
  return new Uint8Array(BigUint64Array.from(words.flatMap((word, n) => n % 3 === 0 ? [0n, word] : [word])).buffer);
}

/** What a thread holds. Each operand is a pair of registers: `d` is R0, `a` R2, `b` R4 and `c` R6. */
export class Thread {
  /** The types of the floats in `d`, whose NaNs all count as one. */
  floats: 0 | 16 | 32 | 64 = 0;
  private readonly pairs: bigint[];
  /** P0 to P6, then from bit 8 zero, sign, carry and overflow. */
  flags: number;

  constructor(
    readonly form: string,
    private readonly word: bigint,
    inputs: number[],
    bank: bigint,
    readonly lane: number,
  ) {
    const [d, a, b, c] = [0, 2, 4, 6].map((n) => BigInt(inputs[n]) | BigInt(inputs[n + 1]) << 32n);
    const short = this.field(20, 19) | this.field(56, 1) << 19n, long = this.field(20, 32);
    const second: Record<string, bigint> = {
      bank,
      swapped: c,
      int: BigInt.asUintN(64, BigInt.asIntN(20, short)),
      f32: short << 12n,
      f64: short << 44n,
      halves: (short & 0x3ffn) << 6n | short >> 10n << 22n,
      long,
      u16: long & 0xffffn,
      u6: long & 63n,
    };
    this.pairs = [d, a, second[form] ?? b, form === "swapped" ? bank : c];
    this.flags = inputs[8];
  }

  private field(position: number, width: number): bigint {
    return BigInt.asUintN(width, this.word >> BigInt(position));
  }

  /** Bits of the instruction. */
  bits(position: number, width = 1): number {
    return Number(this.field(position, width));
  }

  /** The low bits of an operand. */
  read(slot: "d" | "a" | "b" | "c", width = 32): bigint {
    return BigInt.asUintN(width, this.pairs["dabc".indexOf(slot)]);
  }

  get a(): bigint {
    return this.read("a");
  }

  get b(): bigint {
    return this.read("b");
  }

  get c(): bigint {
    return this.read("c");
  }

  write(value: bigint, width = 32): void {
    this.pairs[0] = this.pairs[0] >> BigInt(width) << BigInt(width) | BigInt.asUintN(width, value);
  }

  flag(index: number): boolean {
    return (this.flags >> index & 1) === 1;
  }

  setFlag(index: number, value: boolean): void {
    if (index !== 7) this.flags = this.flags & ~(1 << index) | +value << index;
  }

  /** The predicate that the instruction names at a position, after its negation. */
  test(position: number): boolean {
    const index = this.bits(position, 3);
    return (index === 7 || this.flag(index)) !== (this.bits(position + 3) === 1);
  }

  setCodes(zero: boolean, sign: boolean, carry = false, overflow = false): void {
    [zero, sign, carry, overflow].forEach((value, n) => this.setFlag(8 + n, value));
  }

  /** Writes an integer, and if `cc` its flags. */
  result(value: bigint, cc: number, extended = 0, carry = false, overflow = false): void {
    this.write(value);
    const word = BigInt.asIntN(32, value);
    if (cc) this.setCodes(word === 0n && (!extended || this.flag(8)), word < 0n, carry, overflow);
  }

  /** AND, OR or XOR by the two bits at a position. */
  join(x: boolean, y = this.test(39), position = 45): boolean {
    return [x && y, x || y, x !== y][this.bits(position, 2)];
  }

  setPredicates(first: boolean, second: boolean): void {
    this.setFlag(this.bits(0, 3), second);
    this.setFlag(this.bits(3, 3), first);
  }

  setp(holds: boolean): void {
    this.setPredicates(this.join(holds), this.join(!holds));
  }

  set(holds: boolean, asFloat: number): void {
    this.result(!this.join(holds) ? 0n : this.bits(asFloat) ? 0x3f800000n : -1n, this.bits(47));
  }
}

/** What a model gives for a combination that must be refused. */
export const refused = "refused";

/** An instruction in some of its forms, and what it does. */
export interface Model {
  readonly name: string;
  /** The top 16 bits by what `b` is: `reg`, `bank`, `swapped`, or a kind of immediate. */
  readonly forms: Record<string, number>;
  /** Which of `d`, `a`, `b` and `c` it has. */
  readonly operands: string;
  /** The bits to try, as in `39-42 47`. */
  readonly vary: string;
  readonly fixed?: Record<number, number>;
  /** How its inputs are drawn. */
  readonly inputs?: "integers" | "floats" | "halves" | "doubles";
  run(t: Thread): void | typeof refused;
}

/** One instruction to try. */
export interface Case {
  readonly model: Model;
  readonly form: string;
  readonly word: bigint;
}

const edges = {
  integers: [
    0,
    0,
    1,
    2,
    8,
    31,
    32,
    33,
    63,
    64,
    0x80,
    0xff,
    0x804,
    0x1810,
    0x2000,
    0x7fff,
    0x8000,
    0xffff,
    0x10000,
    0x7fffffff,
    2 ** 31,
    0xffff0000,
    2 ** 32 - 1,
    2 ** 32 - 1,
  ],
  floats: [
    0,
    2 ** 31,
    1,
    0x807fffff,
    0x800000,
    0x3f800000,
    0xbf800000,
    0x3f000000,
    0x40200000,
    0x4f000000,
    0xcf000001,
    0x5f000000,
    0x7f7fffff,
    0x7f800000,
    0xff800000,
    0x7fc00000,
  ],
  halves: [0, 0x8000, 1, 0x83ff, 0x400, 0x3c00, 0xbc00, 0x3800, 0x7bff, 0x7c00, 0xfc00, 0x7e00],
  doubles: [
    0,
    0,
    0,
    2 ** 31,
    0x100000,
    0x3ff00000,
    0xbff00000,
    0x40040000,
    0x41e00000,
    0x43e00000,
    0x7fefffff,
    0x7ff00000,
    0x7ff80000,
  ],
};

function draw(random: Random, kind: Model["inputs"] = "integers"): number {
  if (random.chance(0.3)) return random.word();
  if (kind === "halves") {
    return [0, 1].reduce(
      (word) => word * 65536 + (random.chance(0.5) ? random.pick(edges.halves) : random.word() & 0x8fff | 0x3000),
      0,
    );
  }
  if (kind === "integers" || random.chance(0.6)) return random.pick(edges[kind]);
  return (random.word() & 0x80ffffff | (kind === "floats" ? 0x3f000000 : 0x40000000)) >>> 0;
}

const decoder = new Decoder(sm50, 61), lanes = 32, bankOffset = 16;
const decoded = (word: bigint) => decoder.decode(new Int32Array(BigUint64Array.of(0n, word).buffer), 8);
const textOf = (word: bigint) => `${printInstruction(decoded(word))} (0x${word.toString(16)})`;

function randomWord(model: Model, form: string, random: Random): bigint {
  const has = (slot: string) => model.operands.includes(slot), value = draw(random, model.inputs);
  const fields: Record<number, number | bigint> = { ...has("a") && { 8: 2 }, ...has("c") && { 39: 6 }, ...model.fixed };
  const short = form === "int" ? value & 0xfffff : value >>> 12;
  if (form === "reg" && has("b")) fields[20] = 4;
  if (form === "bank" || form === "swapped") fields[20] = bankOffset / 4;
  if (["int", "f32", "f64", "halves"].includes(form)) fields[20] = BigInt(short & 0x7ffff) | BigInt(short >> 19) << 36n;
  if (["long", "u16", "u6"].includes(form)) fields[20] = form === "long" ? value : value & 2 ** +form.slice(1) - 1;
  let word = encode(model.forms[form], { ...fields, 16: random.chance(0.2) ? random.below(16) : 7 });
  for (const range of model.vary.split(" ").filter(Boolean)) {
    const [first, last = first] = range.split("-").map(Number);
    word |= BigInt(random.below(2 ** (last - first + 1))) << BigInt(first);
  }
  return word;
}

const environment = { arch: "sm_61", block: [lanes], args: { bank: 0, offset: 0, bytes: 24 } };
const exit = encode(0xe300, { 0: 15 });

/** `count` random instructions of each form. The first that the model says is refused must be. */
export function casesOf(model: Model, count: number, random: Random): Case[] {
  let checked = false;
  return Object.keys(model.forms).flatMap((form) => {
    const cases: Case[] = [];
    for (let tries = 0; cases.length < count; tries++) {
      if (tries > 100 * count) throw new Error(`${model.name} has no valid ${form} form`);
      const word = randomWord(model, form, random), { invalid } = decoded(word);
      if (invalid.startsWith("the value")) continue;
      if (invalid !== "") throw new Error(`${textOf(word)}: ${invalid}`);
      if (model.run(new Thread(form, word, Array(9).fill(0), 0n, 0)) !== refused) cases.push({ model, form, word });
      else if (!checked) {
        const bytes = layOut([word & ~0xf0000n | 0x70000n, exit]);
        const [result] = compile({ name: "refused", bytes, environment }, { to: "ir" });
        expect(result.ok || result.error.message, textOf(word)).toMatch(/\+0x8/);
        checked = true;
      }
    }
    return cases;
  });
}

function withOneNan(value: bigint, type: number): bigint {
  if (type === 0) return value;
  const infinity = { 16: 0x7c00n, 32: 0x7f800000n, 64: 0x7ffn << 52n }[type]!, all = (1n << BigInt(type)) - 1n;
  for (const shift of type === 16 ? [0n, 16n] : [0n]) {
    if ((value >> shift & all >> 1n) > infinity) value |= all << shift;
  }
  return value;
}

function kernel(cases: readonly Case[], constants: number[][] | null): bigint[] {
  // R14:15 points to this thread's inputs and R16:17 to its results. R8:9 keeps the first `d`, and R10 the flags.
  const words = [encode(0xf0c8, { 0: 13, 20: 0x21 })], homes = [8, 9, 2, 3, 4, 5, 6, 7, 10];
  for (const [pointer, shift] of [[14, 6], [16, 4]]) {
    words.push(encode(0x4c18, { 0: pointer, 8: 13, 20: pointer - 14, 39: shift, 47: 1 }));
    words.push(encode(0x4c10, { 0: pointer + 1, 8: 255, 20: pointer - 13, 43: 1 }));
  }
  words.push(...homes.map((home, n) => encode(0xeed4, { 0: home, 8: 14, 20: 4 * n, 45: 1 })));
  cases.forEach(({ word }, n) => {
    if (constants) {
      words.push(...homes.map((home, k) => encode(0x0100, { 0: home, 12: 15, 20: constants[n % lanes][k] })));
    }
    words.push(
      ...[0, 1].map((k) => encode(0x5c98, { 0: k, 20: 8 + k, 39: 15 })),
      ...[0, 1].map((k) => encode(0x38f0, { 8: 10, 20: 0xff, 40: k, 41: k })),
      word,
      ...[0, 1].map((k) => encode(0x38e8, { 0: 12, 8: k ? 12 : 255, 20: 0xff, 40: k, 41: k })),
      ...[0, 1, 12].map((from, k) => encode(0xeedc, { 0: from, 8: 16, 20: 16 * lanes * n + 4 * k, 45: 1 })),
    );
  });
  return [...words, exit];
}

/** Expects each case to do what its model does, with operands that are loaded or else constant. */
export async function check(cases: readonly Case[], random: Random, options: RunOptions, constant = false) {
  const kind = cases[0].model.inputs, bank = [draw(random, kind), draw(random, kind)];
  const inputs = Array.from({ length: lanes }, () => {
    const words = Array.from({ length: 8 }, () => draw(random, kind));
    if (random.chance(0.15)) words.copyWithin(4, 2, 4);
    return [...words, random.word() & 0xf7f, ...Array(7).fill(0)];
  });
  const args = [
    { type: "u32[]", data: inputs.flat() },
    { type: "u32[]", length: 4 * lanes * cases.length },
    ...bank.map((value) => ({ type: "u32", value })),
  ];
  const source = { name: "cases", bytes: layOut(kernel(cases, constant ? inputs : null)), environment };
  const [result] = await run(source, [{ name: "launch", content: { grid: [1], block: [lanes], args } }], options);
  if (!result.ok) throw result.error;
  const actual = new BigUint64Array(Uint8Array.from(result.buffers[1].bytes).buffer), wrong: string[] = [];
  cases.forEach(({ model, form, word }, n) => {
    for (let lane = 0; lane < lanes; lane++) {
      const own = inputs[constant ? n % lanes : lane], at = 2 * (lanes * n + lane);
      const t = new Thread(form, word, own, BigInt(bank[0]) | BigInt(bank[1]) << 32n, lane);
      if (t.test(16)) model.run(t);
      const got = withOneNan(actual[at], t.floats), wanted = withOneNan(t.read("d", 64), t.floats);
      if (got === wanted && Number(actual[at + 1]) === t.flags) continue;
      const hex = (...values: (number | bigint)[]) => values.map((value) => value.toString(16)).join(" ");
      wrong.push(
        `${textOf(word)} on ${hex(...own.slice(0, 9))}, c ${hex(...bank)}: ${hex(got, actual[at + 1])}, not ${
          hex(wanted, t.flags)
        }`,
      );
      break;
    }
  });
  expect(wrong.slice(0, 4)).toEqual([]);
}

/** The three usual forms of an instruction with two sources. */
export const two = (low: number, kind = "int") => ({ reg: 0x5c00 | low, bank: 0x4c00 | low, [kind]: 0x3800 | low });
/** Those of a comparison. */
export const comparing = (low: number, kind = "int") => ({
  reg: 0x5b00 | low,
  bank: 0x4b00 | low,
  [kind]: 0x3600 | low,
});
/** The four of one with three sources. */
export const three = (low: number, kind = "int") => ({ ...comparing(low, kind), swapped: 0x5300 | low });

/** A model. */
export function model(
  name: string,
  forms: Model["forms"],
  operands: string,
  vary: string,
  run: Model["run"],
  rest: Partial<Model> = {},
): Model {
  return { name, forms, operands, vary, run, ...rest };
}
