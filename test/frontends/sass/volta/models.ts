/** The integer instructions on unbounded numbers, read from their text. */
import { bank } from "./harness.ts";

const u = BigInt.asUintN, s = BigInt.asIntN;

/** A thread that runs one instruction. Uniform registers and predicates stand for the others of their number. */
export class Thread {
  readonly registers: bigint[];
  predicates: number;
  readonly modifiers: string[];
  readonly operands: string[];

  constructor(text: string, inputs: readonly number[]) {
    const [head, ...operands] = text.split(/,? /);
    this.registers = inputs.slice(0, 8).map(BigInt);
    this.predicates = inputs[8];
    this.modifiers = head.split(".");
    this.operands = operands;
  }

  has(name: string): boolean {
    return this.modifiers.includes(name);
  }

  /** An operand as it is added: `-x` is its complement and 1, which for zero is a carry. */
  read(n: number, width = 32): bigint {
    const [, sign, body] = /^([-~]?)(.*)$/.exec(this.operands[n])!,
      index = Number(/(\w+)\]$/.exec(body)?.[1] ?? body.replace(/^U?R/, ""));
    const word = (k: number) =>
      body.endsWith("Z")
        ? 0n
        : body[0] === "R"
        ? this.registers[index + k]
        : BigInt(bank[(body[0] === "U" ? index - 4 : index / 4 - 6) + k]);
    const x = body.startsWith("0x") ? u(width, s(32, BigInt(body))) : width === 32 ? word(0) : word(0) | word(1) << 32n;
    return sign === "" ? x : u(width, ~x) + (sign === "-" ? 1n : 0n);
  }

  number(n: number): bigint {
    return this.has("U32") ? this.read(n) : s(32, this.read(n));
  }

  test(n: number): boolean {
    const text = this.operands[n];
    return (text.endsWith("T") || (this.predicates >> Number(text.at(-1)) & 1) === 1) !== (text[0] === "!");
  }

  carry(n: number): bigint {
    return this.has("X") && this.test(n) ? 1n : 0n;
  }

  write(value: bigint, width = 32): void {
    this.registers[0] = u(32, value);
    if (width === 64) this.registers[1] = u(32, value >> 32n);
  }

  /** Writes P0, P1, ... */
  set(...values: boolean[]): void {
    values.forEach((value, n) => this.predicates = this.predicates & ~(1 << n) | +value << n);
  }
}

const bitsOf = (make: (bit: bigint) => bigint | boolean) =>
  Array.from({ length: 32 }, (_, n) => BigInt(make(BigInt(n))) << BigInt(n)).reduce((x, y) => x | y);
const count = (t: Thread, n: number, width = 32n) =>
  t.has("W") ? t.read(n) % width : t.read(n) < width ? t.read(n) : width;
const row = (table: bigint, ...inputs: (bigint | boolean)[]) =>
  table >> inputs.reduce<bigint>((x, y) => x << 1n | BigInt(y) & 1n, 0n) & 1n;

function compare(t: Thread): void {
  const x = t.number(2), y = t.number(3), name = t.modifiers[1];
  const own = { F: false, LT: x < y, EQ: x === y, LE: x <= y, GT: x > y, NE: x !== y, GE: x >= y, T: true }[name]!;
  const holds = t.has("EX") && x === y && name.length > 1 ? t.test(5) : own, other = t.test(4);
  t.set(...[holds, !holds].map((p) => t.has("AND") ? p && other : t.has("OR") ? p || other : p !== other));
}

function multiply(t: Thread): void {
  const width = t.has("WIDE") || t.has("HI") ? 64 : 32;
  const total = u(width, t.number(2) * t.number(3)) + t.read(4, width) + t.carry(5);
  t.set(total >> BigInt(width) !== 0n);
  t.write(t.has("HI") ? total >> 32n : total, t.has("WIDE") ? 64 : 32);
}

function shiftAndAdd(t: Thread): void {
  const sign = /^[-~]?/.exec(t.operands[2])![0], given = t.has("HI") && !t.has("SX32");
  t.operands[2] = t.operands[2].slice(sign.length);
  const wide = (given ? t.read(2) | t.read(4) << 32n : s(32, t.read(2))) << t.read(4 + +given);
  const part = u(32, t.has("HI") ? wide >> 32n : wide);
  const total = (sign === "" ? part : u(32, ~part) + BigInt(sign === "-")) + t.read(3) + t.carry(5 + +given);
  t.set(total >> 32n !== 0n);
  t.write(total);
}

function addThree(t: Thread): void {
  const total = t.read(3) + t.read(4) + t.read(5) + t.carry(6) + t.carry(7);
  t.set(total >= 1n << 32n, total >= 2n << 32n);
  t.write(total);
}

function permute(t: Thread): void {
  const bytes = t.read(1) | t.read(3) << 32n, k = Number(t.read(2) & 3n);
  const pick = (n: number) =>
    ({ F4E: k + n, B4E: k - n & 7, RC8: k, ECL: Math.max(k, n), ECR: Math.min(k, n), RC16: 2 * (k & 1) + n % 2 })[
      t.modifiers[1]
    ] ??
      Number(t.read(2) >> BigInt(4 * n) & 15n);
  t.write(bitsOf((bit) => {
    const from = pick(Number(bit / 8n));
    return bytes >> BigInt(8 * (from & 7)) + (from > 7 ? 7n : bit % 8n) & 1n;
  }));
}

/**
 * By a pattern, in which `{x|y}` is a choice, and `$b` or `$c` a source in any form. A sign before one is dropped if it
 * becomes an immediate.
 */
export const models: Record<string, (t: Thread) => void> = {
  "MOV R0, $b": (t) => t.write(t.read(1)),
  "SEL R0, R2, $b, {|!}P3": (t) => t.write(t.read(t.test(3) ? 1 : 2)),
  "PRMT{||||.F4E|.B4E|.RC8|.ECL|.ECR|.RC16} R0, R2, $b, $c": permute,
  "IADD3 R0, P0, P1, {|-}R2, {|-}$b, {|-}$c": addThree,
  "IADD3.X R0, P0, P1, {|~}R2, {|~}$b, {|~}$c, {|!}P{0|3|T}, {|!}P{4|T}": addThree,
  "IMAD{|.WIDE|.HI}{|.U32} R0, P0, R2, $b, {|-}$c": multiply,
  "IMAD{|.WIDE|.HI}{|.U32}.X R0, P0, R2, $b, {|~}$c, {|!}P0": multiply,
  "LEA R0, P0, {|-}R2, {|-}$b, {0x0|0x2|0x1f}": shiftAndAdd,
  "LEA.HI R0, P0, {|-}R2, $b, R6, {0x0|0x2|0x1f}": shiftAndAdd,
  "LEA.HI.X R0, P0, {|~}R2, {|~}$b, R6, {0x0|0x3|0x1f}, {|!}P0": shiftAndAdd,
  "LEA.HI.X.SX32 R0, P0, R2, $b, {0x1|0x1f}, P3": shiftAndAdd,
  "IABS R0, $b": (t) => t.write(t.number(1) < 0n ? -t.number(1) : t.number(1)),
  "IMNMX{|.U32} R0, R2, $b, {|!}P{3|T}": (t) => t.write(t.number(t.number(1) < t.number(2) === t.test(3) ? 1 : 2)),
  "IDP.4A.{U8|S8}.{U8|S8} R0, R2, $b, $c"(t) {
    const byte = (n: number, at: bigint) => (t.modifiers[n + 1] === "S8" ? s : u)(8, t.read(n) >> at);
    t.write([0n, 8n, 16n, 24n].reduce((sum, at) => sum + byte(1, at) * byte(2, at), t.read(3)));
  },
  "ISETP.{F|LT|EQ|LE|GT|NE|GE|T}{|.U32}.{AND|OR|XOR} P0, P1, R2, $b, {|!}P{0|3|T}": compare,
  "ISETP.{F|LT|EQ|LE|GT|NE|GE|T}{|.U32}.{AND|OR|XOR}.EX P0, P1, R2, $b, P3, {|!}P{0|4}": compare,
  "LOP3.LUT{|.PAND} P0, R0, R2, $b, $c, {0xca|0x96|0xe8|0x80|0x1b|0x0|0xc0}, {|!}P{3|T}"(t) {
    const result = bitsOf((bit) => row(t.read(5), t.read(2) >> bit, t.read(3) >> bit, t.read(4) >> bit));
    t.set(t.has("PAND") ? result !== 0n && t.test(6) : result !== 0n || t.test(6));
    t.write(result);
  },
  "PLOP3.LUT P0, P1, {|!}P{0|3}, {|!}P{1|T}, {|!}P5, {0xca|0x96|0x80|0x1b}, {0x0|0xe8|0x2d}": (t) =>
    t.set(...[5, 6].map((n) => row(t.read(n), t.test(2), t.test(3), t.test(4)) === 1n)),
  "SHF.{L|R}{|.W}.{S64|U64|S32|U32}{|.HI} R0, R2, $b, $c"(t) {
    const by = count(t, 2, t.has("S64") || t.has("U64") ? 64n : 32n), x = t.read(1) | t.read(3) << 32n;
    const shifted = t.has("L") ? x << by : (t.has("S64") || t.has("S32") ? s(64, x) : x) >> by;
    t.write(t.has("HI") ? shifted >> 32n : shifted);
  },
  "BMSK{|.W} R0, R2, $b": (t) => t.write((1n << count(t, 2)) - 1n << count(t, 1)),
  "SGXT{|.W}{|.U32} R0, R2, $b": (t) => t.write((t.has("U32") ? u : s)(Number(count(t, 2)), t.read(1))),
  "BREV R0, $b": (t) => t.write(bitsOf((bit) => t.read(1) >> 31n - bit & 1n)),
  "POPC R0, {|~}$b": (t) => t.write(BigInt(t.read(1).toString(2).replaceAll("0", "").length)),
  "FLO{|.U32}{|.SH} R0, {|~}$b"(t) {
    const x = t.number(1) < 0n ? ~t.number(1) : t.number(1), place = BigInt(x.toString(2).length - 1);
    t.write(x === 0n ? -1n : t.has("SH") ? 31n - place : place);
  },
  "P2R.{B0|B2} R0, PR, R2, $b"(t) {
    const at = t.has("B2") ? 16n : 0n, mask = u(8, t.read(3)) << at;
    t.write(t.read(2) & ~mask | BigInt(t.predicates) << at & mask);
  },
  "R2P PR, R2, $b": (t) =>
    void (t.predicates = Number((BigInt(t.predicates) & ~t.read(2) | t.read(1) & t.read(2)) & 127n)),
};
