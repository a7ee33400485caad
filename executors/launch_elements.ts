/** The element types of launch files: numbers and strings to bytes, and back. */
import { decodeFloat, encodeFloatHigh, encodeFloatLow } from "../ir/evaluate/float_bits.ts";
import { floatType } from "../ir/types.ts";

/** Every element type's name. */
export const elementTypes = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"] as const;

/** One of {@link elementTypes}. */
export type ElementType = typeof elementTypes[number];

/** The size of an element in bytes. */
export function elementBytes(type: ElementType): number {
  return Number(type.slice(1)) / 8;
}

const namedFloats = new Map([["nan", NaN], ["inf", Infinity], ["-inf", -Infinity], ["-0", -0]]);

/** Bytes seen as little-endian elements of one type. */
export class Elements {
  readonly type: ElementType;
  readonly bytes: Uint8Array;
  readonly length: number;
  readonly isFloat: boolean;
  /** The bits in an element. */
  readonly width: number;
  private readonly view: DataView;

  /** Over existing bytes, or over a number of new zero elements. */
  constructor(type: ElementType, contents: Uint8Array | number) {
    const size = elementBytes(type);
    this.type = type;
    this.bytes = typeof contents === "number" ? new Uint8Array(contents * size) : contents;
    this.length = Math.floor(this.bytes.length / size);
    this.isFloat = type.startsWith("f");
    this.width = size * 8;
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  private low(index: number): number {
    if (this.width === 8) return this.bytes[index];
    return this.width === 16 ? this.view.getUint16(index * 2, true) : this.view.getUint32(index * this.width / 8, true);
  }

  private high(index: number): number {
    return this.width === 64 ? this.view.getUint32(index * 8 + 4, true) : 0;
  }

  private setWords(index: number, low: number, high: number): void {
    if (this.width === 8) this.bytes[index] = low;
    else if (this.width === 16) this.view.setUint16(index * 2, low, true);
    else this.view.setUint32(index * this.width / 8, low, true);
    if (this.width === 64) this.view.setUint32(index * 8 + 4, high, true);
  }

  /** Stores a number: rounded for a float type, wrapped for an integer type. */
  setNumber(index: number, value: number): void {
    if (!this.isFloat) return this.setWords(index, value, Math.floor(value / 2 ** 32));
    const type = floatType(this.width);
    this.setWords(index, encodeFloatLow(type, value), encodeFloatHigh(type, value));
  }

  /** Stores an element as a launch file writes it. Gives null, or what is wrong with it. */
  set(index: number, written: number | string): string | null {
    if (typeof written === "string") return this.setText(index, written);
    this.setNumber(index, written);
    if (this.isFloat) return Number.isFinite(this.float(index)) ? null : `${written} is out of range for ${this.type}`;
    if (!Number.isInteger(written)) return `${written} is not an integer, as ${this.type} requires`;
    const limit = 2 ** this.width, least = this.type.startsWith("i") ? -limit / 2 : 0;
    if (written < least || written >= least + limit) return `${written} is out of range for ${this.type}`;
    return Math.abs(written) <= 2 ** 53 ? null : `an integer past 2^53 loses digits in JSON: write it as "0x..."`;
  }

  private setText(index: number, text: string): string | null {
    const named = this.isFloat ? namedFloats.get(text) : undefined;
    if (named !== undefined) {
      this.setNumber(index, named);
      return null;
    }
    if (!/^0x[\da-f]+$/i.test(text)) {
      return `expected a number, or raw bits as "0x..."${this.isFloat ? `, "nan", "inf", "-inf" or "-0"` : ""}`;
    }
    const bits = BigInt(text);
    if (bits >> BigInt(this.width) !== 0n) return `these bits do not fit in the ${this.width} of ${this.type}`;
    this.setWords(index, Number(bits & 0xffffffffn), Number(bits >> 32n));
    return null;
  }

  /** Whether an element has the same bits as the one at that index in `other`. */
  same(index: number, other: Elements): boolean {
    return this.low(index) === other.low(index) && this.high(index) === other.high(index);
  }

  /** An element's raw bits. */
  bits(index: number): bigint {
    return BigInt(this.high(index)) << 32n | BigInt(this.low(index));
  }

  /** An element of a float type. */
  float(index: number): number {
    return decodeFloat(floatType(this.width), this.low(index), this.high(index));
  }

  /** An element's place among its type's values, counted from zero. For an integer, that is its value. */
  rank(index: number): bigint {
    const bits = this.bits(index);
    if (this.type.startsWith("u")) return bits;
    const signed = BigInt.asIntN(this.width, bits);
    return this.isFloat && signed < 0n ? -BigInt.asUintN(this.width - 1, bits) : signed;
  }

  /** An element for people to read. A float gets the fewest digits that identify it. */
  format(index: number): string {
    if (!this.isFloat) return String(this.rank(index));
    const value = this.float(index), type = floatType(this.width);
    for (const [name, named] of namedFloats) if (Object.is(value, named)) return name;
    for (let digits = 1; this.width < 64; digits++) {
      const short = Number(value.toPrecision(digits));
      if (encodeFloatLow(type, short) >>> 0 === this.low(index)) return String(short);
    }
    return String(value);
  }
}
