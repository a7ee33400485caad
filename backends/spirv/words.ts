/** A growing buffer of SPIR-V instructions. */
import { int32Table } from "../../ir/side_tables.ts";

/** One stretch of a module. The methods of fixed length are the quick ones: they allocate nothing. */
export class Words {
  /** Valid up to `length`. Growing replaces it. */
  data: Int32Array;
  length = 0;

  constructor(capacity: number) {
    this.data = int32Table(capacity);
  }

  /** Appends the first word of an instruction, and gives the position of its first operand. */
  begin(opcode: number, operands: number): number {
    const at = this.length, end = this.length = at + 1 + operands;
    if (end > this.data.length) {
      const grown = int32Table(end * 2);
      grown.set(this.data);
      this.data = grown;
    }
    this.data[at] = operands + 1 << 16 | opcode;
    return at + 1;
  }

  put1(opcode: number, a: number): void {
    const at = this.begin(opcode, 1);
    this.data[at] = a;
  }

  put2(opcode: number, a: number, b: number): void {
    const at = this.begin(opcode, 2), data = this.data;
    data[at] = a;
    data[at + 1] = b;
  }

  put3(opcode: number, a: number, b: number, c: number): void {
    this.put(opcode, 3, a, b, c, 0, 0, 0, 0);
  }

  put4(opcode: number, a: number, b: number, c: number, d: number): void {
    this.put(opcode, 4, a, b, c, d, 0, 0, 0);
  }

  /** An instruction of the first `count` of these operands, which is 3 to 7. */
  put(opcode: number, count: number, a: number, b: number, c: number, d: number, e: number, f = 0, g = 0): void {
    const at = this.begin(opcode, count), data = this.data;
    data[at] = a;
    data[at + 1] = b;
    data[at + 2] = c;
    if (count > 3) data[at + 3] = d;
    if (count > 4) data[at + 4] = e;
    if (count > 5) data[at + 5] = f;
    if (count > 6) data[at + 6] = g;
  }

  /** An instruction of any length. */
  putAll(opcode: number, operands: readonly number[]): void {
    const at = this.begin(opcode, operands.length);
    for (let i = 0; i < operands.length; i++) this.data[at + i] = operands[i];
  }
}

const encoder = new TextEncoder();

/** A literal string: UTF-8, a zero byte, and padding to a whole word. */
export function literalString(text: string): number[] {
  const bytes = encoder.encode(text), words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  for (let i = 0; i < bytes.length; i++) words[i >> 2] |= bytes[i] << (i & 3) * 8;
  return words;
}

/** The bytes of a header and of the stretches that follow it. */
export function concatenate(header: readonly number[], stretches: readonly Words[]): Uint8Array {
  const all = new Int32Array(stretches.reduce((sum, words) => sum + words.length, header.length));
  all.set(header);
  let at = header.length;
  for (const words of stretches) {
    all.set(words.data.subarray(0, words.length), at);
    at += words.length;
  }
  return new Uint8Array(all.buffer);
}
