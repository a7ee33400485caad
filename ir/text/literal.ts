/** Constants as text. Every constant has a spelling that gives back its exact bits. */
import { decodeFloat, encodeFloatHigh, encodeFloatLow } from "../evaluate/float_bits.ts";
import { signedHigh, signedLow } from "../evaluate/integer.ts";
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { bitWidth, isFloat, Type } from "../types.ts";

const integer = /^-?(?:\d+|0x[\da-fA-F]+)$/;
const float = /^(?:-?(?:\d+(?:\.\d*)?(?:[eE][+-]?\d+)?|inf)|nan)$/;

function hex({ imm, aux }: Inst): string {
  const low = (imm >>> 0).toString(16);
  return aux === 0 ? `0x${low}` : `0x${(aux >>> 0).toString(16)}${low.padStart(8, "0")}`;
}

function printFloat(constant: Inst): string {
  const { type, imm, aux } = constant, x = decodeFloat(type, imm, aux);
  const exact = (y: number): boolean => encodeFloatLow(type, y) === imm && encodeFloatHigh(type, y) === aux;
  if (Number.isNaN(x)) return exact(NaN) ? "nan" : hex(constant);
  if (!Number.isFinite(x)) return x > 0 ? "inf" : "-inf";
  if (x === 0) return exact(0) ? "0.0" : "-0.0";
  let shortest = x;
  if (type !== Type.f64 && !(Number.isInteger(x) && Math.abs(x) <= 2 ** 32)) {
    for (let digits = 1; !exact(shortest = Number(x.toPrecision(digits)));) digits++;
  }
  const text = String(shortest);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** A constant or an undefined value, without its type. */
export function printLiteral(value: Inst): string {
  const { type, imm, aux } = value;
  if (value.op === Op.undef) return "undef";
  if (type === Type.i1) return imm === 0 ? "false" : "true";
  if (isFloat(type)) return printFloat(value);
  const low = signedLow(type, imm), small = signedHigh(type, imm, aux) === low >> 31 && Math.abs(low) < 0xffff;
  return small ? String(low) : hex(value);
}

/** The type of a literal where nothing gives it one: i1, i32 or f32, by its look. Void if the word is no literal. */
export function plainType(word: string): Type {
  if (integer.test(word) || word === "undef") return Type.i32;
  return word === "true" || word === "false" ? Type.i1 : float.test(word) ? Type.f32 : Type.void;
}

function integerValue(fn: Fn, word: string, type: Type): Inst | null {
  const bits = bitWidth(type), negative = word[0] === "-", digits = negative ? word.slice(1) : word;
  if (Number(digits) > 2 ** bits) return null;
  if (bits < 64 || Number.isSafeInteger(Number(digits))) {
    const x = negative ? -Number(digits) : Number(digits);
    return x >= -(2 ** (bits - 1)) && x < 2 ** bits ? fn.constant(type, x | 0, Math.floor(x / 2 ** 32)) : null;
  }
  const x = negative ? -BigInt(digits) : BigInt(digits);
  if (x < -(2n ** 63n) || x >= 2n ** 64n) return null;
  return fn.constant(type, Number(BigInt.asIntN(32, x)), Number(BigInt.asIntN(32, x >> 32n)));
}

/** The value of a literal in a type; null if the type cannot hold it. For a float type, hexadecimal gives the bits. */
export function literalValue(fn: Fn, word: string, type: Type): Inst | null {
  if (word === "undef") return fn.undef(type);
  if (word === "true" || word === "false") return type === Type.i1 ? fn.constant(type, +(word === "true")) : null;
  if (!isFloat(type) || word.startsWith("0x")) return integer.test(word) ? integerValue(fn, word, type) : null;
  if (!float.test(word)) return null;
  const x = Number(word.replace("inf", "Infinity")), low = encodeFloatLow(type, x), high = encodeFloatHigh(type, x);
  const overflows = Math.abs(decodeFloat(type, low, high)) === Infinity && !word.endsWith("inf");
  return overflows ? null : fn.constant(type, low, high);
}
