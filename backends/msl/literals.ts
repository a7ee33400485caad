/** MSL's types, and constants that have exactly their type and bits. */
import { decodeFloat } from "../../ir/evaluate/float_bits.ts";
import { bitWidth, Type } from "../../ir/types.ts";

/** By IR type, the type that holds it. Integers are unsigned, so that they wrap. An f16 or f64 is only carried. */
export const typeName: readonly string[] = "void bool uchar ushort uint ulong ushort float ulong".split(" ");

/** By integer type, the signed type of its width. */
export const signedName: readonly string[] = "void bool char short int long".split(" ");

/** The digits of an unsigned word: in hexadecimal where it is more likely a mask than a count. */
export function digits(word: number): string {
  word >>>= 0;
  return word > 0xffff || (word >= 0xff && (word & word + 1) === 0) ? `0x${word.toString(16)}` : `${word}`;
}

/** The shortest decimal that is a normal f32 or a zero. One near a tie is passed over, as it is read here through an f64. */
function decimal(size: number): string {
  if (Number.isInteger(size) && size < 1e10) return `${size}.0`;
  for (let precision = 1;; precision++) {
    const near = Number(size.toPrecision(precision));
    if (Math.fround(near * (1 - 2 ** -50)) !== size || Math.fround(near * (1 + 2 ** -50)) !== size) continue;
    return near >= 1e10 ? near.toExponential() : Number.isInteger(near) ? `${near}.0` : `${near}`;
  }
}

function floatLiteral(bits: number): string {
  const size = Math.abs(decodeFloat(Type.f32, bits, 0));
  if (size !== 0 && !(size >= 2 ** -126 && size < Infinity)) return `as_type<float>(0x${(bits >>> 0).toString(16)}u)`;
  return `${bits < 0 ? "-" : ""}${decimal(size)}f`;
}

/** The constant with these bits. Only that of a negative float is more than a primary expression. */
export function literal(type: Type, low: number, high = 0): string {
  if (type === Type.i32) return `${digits(low)}u`;
  if (type === Type.i1) return low === 0 ? "false" : "true";
  if (type === Type.f32) return floatLiteral(low);
  if (bitWidth(type) < 32) return `${typeName[type]}(${digits(low)})`;
  if (high === 0) return `${digits(low)}ul`;
  return `0x${(high >>> 0).toString(16)}${(low >>> 0).toString(16).padStart(8, "0")}ul`;
}
