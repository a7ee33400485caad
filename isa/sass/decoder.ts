/** Decodes either encoding from its table. */
import { Instruction, Kind, Operand, PT, RZ, type Slot } from "./instruction.ts";
import type { Bits, Choice, OperandField, Row } from "./row.ts";

/** A family of architectures that share an encoding. */
export interface Encoding {
  /** The size of an instruction: 8 or 16. */
  readonly bytes: number;
  /** If not 0, the word at each multiple of this address only schedules the others. */
  readonly bundleBytes: number;
  /** The position and width of the bits that narrow the search for a row: at most 16, in one word. */
  readonly key: readonly [number, number];
  readonly guard: OperandField;
  /** Bits that change nothing in any instruction. */
  readonly ignored: Bits;
  rows(): readonly Row[];
}

/** A row that is ready to match: its masks have a number for each word of an instruction. */
export class Form {
  readonly row: Row;
  readonly mask: number[] = [0, 0, 0, 0];
  readonly match: number[] = [0, 0, 0, 0];
  readonly known: number[] = [0, 0, 0, 0];
  readonly fixedBits: number = 0;
  readonly guard: OperandField | null;
  readonly slots: readonly Slot[];
  readonly fields: readonly OperandField[];

  constructor(row: Row, encoding: Encoding) {
    this.row = row;
    const guard = row.guard === undefined ? encoding.guard : row.guard;
    this.guard = guard && complete(guard);
    this.slots = Object.keys(row.operands) as Slot[];
    this.fields = Object.values(row.operands).map(complete);
    for (let n = 0; n < row.fixed.length; n += 3) {
      const [position, width, value] = row.fixed.slice(n, n + 3);
      for (let bit = 0; bit < width; bit++) this.match[position + bit >> 5] |= (value >>> bit & 1) << position + bit;
      cover(this.mask, [position, width]);
      cover(this.known, [position, width]);
      this.fixedBits += width;
    }
    for (const bits of [encoding.ignored, row.ignored, ...row.modifiers.map(({ bits }) => bits)]) {
      cover(this.known, bits);
    }
    for (const field of guard ? [guard, ...this.fields] : this.fields) {
      for (const bits of [field.index, field.value, field.bank, field.uniform, field.part?.bits]) {
        cover(this.known, bits);
      }
      for (const bit of [field.negated, field.absolute, field.inverted]) cover(this.known, [bit ?? -1, 1]);
    }
  }
}

/** Every field in one shape, which the decoder reads several times faster. */
function complete(field: OperandField): OperandField {
  const { kind, index, value, bank, uniform, negated, absolute, inverted, part, signed, reversed } = field;
  return { kind, index, value, bank, uniform, negated, absolute, inverted, part, signed, reversed };
}

/** The same for a row. */
function completeRow(row: Row): Row {
  const { name, meaning, fixed, modifiers, operands, ignored, guard, invertsWith, since, until, references } = row;
  return { name, meaning, fixed, modifiers, operands, ignored, guard, invertsWith, since, until, references };
}

function cover(mask: number[], bits: Bits = []): void {
  for (let n = 0; n < bits.length; n += 2) {
    for (let bit = bits[n]; bit >= 0 && bit < bits[n] + bits[n + 1]; bit++) mask[bit >> 5] |= 1 << bit;
  }
}

/** The little-endian words of some code. Bytes past the last whole word are dropped. */
export function wordsOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(new Uint8Array(bytes.subarray(0, bytes.length & ~3)).buffer);
}

/** The decoder of one architecture. */
export class Decoder {
  readonly encoding: Encoding;
  /** 75 for sm_75. */
  readonly sm: number;
  readonly rows: readonly Row[];
  private readonly rowsByKey: (Row[] | undefined)[] = [];
  private readonly formsByKey: (Form[] | undefined)[] = [];
  private words: Int32Array = new Int32Array(0);
  private base = 0;

  constructor(encoding: Encoding, sm: number) {
    this.encoding = encoding;
    this.sm = sm;
    this.rows = encoding.rows().filter(({ since = sm, until = sm }) => since <= sm && sm <= until).map(completeRow);
    const [start, size] = encoding.key;
    for (const row of this.rows) {
      let free = (1 << size) - 1, key = 0;
      for (let n = 0; n < row.fixed.length; n += 3) {
        for (let bit = 0, at = row.fixed[n] - start; bit < row.fixed[n + 1]; bit++, at++) {
          if (at >= 0 && at < size) free &= ~(1 << at), key |= (row.fixed[n + 2] >>> bit & 1) << at;
        }
      }
      // Each subset of the free bits.
      for (let subset = free;; subset = subset - 1 & free) {
        (this.rowsByKey[key | subset] ??= []).push(row);
        if (subset === 0) break;
      }
    }
  }

  /** The address of the first instruction at or after an address. */
  aligned(address: number): number {
    const { bundleBytes, bytes } = this.encoding;
    return bundleBytes !== 0 && address % bundleBytes === 0 ? address + bytes : address;
  }

  /** The instruction at a byte address, all of which must lie in `words`. */
  decode(words: Int32Array, address: number): Instruction {
    this.words = words;
    this.base = address >>> 2;
    const form = this.find(), instruction = new Instruction(address, form?.row ?? null);
    if (form === null) {
      instruction.invalid = `this is not a known sm_${this.sm} instruction`;
      return instruction;
    }
    const { row, slots, fields, known, guard } = form;
    for (const modifier of row.modifiers) instruction.modifiers.push(this.name(instruction, modifier));
    if (guard !== null && (this.number(guard.index!) !== PT || this.bit(guard.inverted))) {
      instruction.guard = this.operand(instruction, guard, false);
    }
    const inverts = row.invertsWith !== undefined && instruction.has(row.invertsWith);
    for (let n = 0; n < slots.length; n++) {
      const slot = slots[n], operand = this.operand(instruction, fields[n], inverts);
      // A store by a computed name is slow, and most operands are in these four.
      if (slot === "d") instruction.d = operand;
      else if (slot === "a") instruction.a = operand;
      else if (slot === "b") instruction.b = operand;
      else if (slot === "c") instruction.c = operand;
      else instruction[slot] = operand;
    }
    for (let word = 0; word < this.encoding.bytes >> 2; word++) {
      const unknown = words[this.base + word] & ~known[word];
      if (unknown !== 0) instruction.invalid = `bit ${32 * word + 31 - Math.clz32(unknown)} is not understood`;
    }
    return instruction;
  }

  private find(): Form | null {
    const { encoding, words, base } = this, key = this.piece(encoding.key[0], encoding.key[1]);
    const forms = this.formsByKey[key] ??= (this.rowsByKey[key] ?? []).map((row) => new Form(row, encoding))
      .sort((x, y) => y.fixedBits - x.fixedBits);
    for (const form of forms) {
      let word = encoding.bytes >> 2;
      while (--word >= 0 && (words[base + word] & form.mask[word]) === form.match[word]);
      if (word < 0) return form;
    }
    return null;
  }

  private piece(position: number, width: number): number {
    const at = this.base + (position >> 5), shift = position & 31;
    const bits = this.words[at] >>> shift | (shift + width > 32 ? this.words[at + 1] << 32 - shift : 0);
    return bits << 32 - width >>> 32 - width;
  }

  private bit(position: number | undefined): boolean {
    return position !== undefined && (this.words[this.base + (position >> 5)] >>> position & 1) === 1;
  }

  private number(bits: Bits, signed = false): number {
    if (bits.length === 2 && !signed) return this.piece(bits[0], bits[1]);
    let value = 0, scale = 1;
    for (let n = 0; n < bits.length; n += 2) {
      if (bits[n] >= 0) value += this.piece(bits[n], bits[n + 1]) * scale;
      scale *= bits[n + 1] < 31 ? 1 << bits[n + 1] : 2 ** bits[n + 1];
    }
    return signed && value >= scale / 2 ? value - scale : value;
  }

  private name(instruction: Instruction, { key, bits, names }: Choice): string {
    const value = this.number(bits), name = names[value];
    if (typeof name === "string") return name;
    instruction.invalid = `the value ${value} of the field \`${key}\` is not understood`;
    return `INVALID${value}`;
  }

  private operand(instruction: Instruction, field: OperandField, inverts: boolean): Operand {
    const operand = new Operand(field.kind, field.index === undefined ? RZ : this.number(field.index));
    if (field.reversed) operand.index = PT - operand.index;
    if (field.value !== undefined) {
      const value = this.number(field.value, field.signed);
      if (field.kind !== Kind.target) operand.value = value | 0;
      else operand.value = field.signed ? instruction.address + this.encoding.bytes + value : value;
    }
    if (field.bank !== undefined) operand.bank = this.number(field.bank);
    if (field.uniform !== undefined) operand.uniform = this.number(field.uniform);
    operand.negated = !inverts && this.bit(field.negated);
    operand.absolute = this.bit(field.absolute);
    operand.inverted = this.bit(field.inverted) || (inverts && this.bit(field.negated));
    if (field.part !== undefined) operand.part = this.name(instruction, field.part);
    return operand;
  }
}
