/** Turns the integer and float literals at the cursor into the bits of a type. */
import { type Shape, shapeOf } from "../../ir/general/types.ts";
import type { Type } from "../../ir/types.ts";
import type { Lexer } from "./lexer/lexer.ts";
import { quoted } from "./lexer/quoting.ts";
import { Token } from "./lexer/tokens.ts";
import { maxIntegerBits } from "./limits.ts";
import { showType } from "./types.ts";

const double = new Float64Array(1), doubleBits = new BigUint64Array(double.buffer);

/** The formats narrower than a double that a double's literal may stand for: the bits of exponent and fraction. */
const narrowFormats: Readonly<Record<string, readonly [number, number]>> = {
  half: [5, 10],
  bfloat: [8, 7],
  float: [8, 23],
};

/** The letter after `0x` in a literal that gives a format's own bits. */
const formatLetters: Readonly<Record<string, string>> = {
  H: "half",
  R: "bfloat",
  K: "x86_fp80",
  L: "fp128",
  M: "ppc_fp128",
};

/** A double's bits in a narrower format; null if that would lose any. */
function narrow(bits: bigint, exponentBits: number, fractionBits: number): bigint | null {
  const allOnes = (1 << exponentBits) - 1, wideExponent = Number(bits >> 52n) & 0x7ff;
  let fraction = BigInt.asUintN(52, bits), dropped = 52 - fractionBits, exponent = wideExponent - 1023 + (allOnes >> 1);
  if (wideExponent === 0x7ff) exponent = allOnes;
  else if (exponent >= allOnes) return null;
  else if (exponent <= 0) {
    if (wideExponent !== 0) fraction |= 1n << 52n;
    dropped += 1 - exponent;
    exponent = 0;
  }
  if (BigInt.asUintN(dropped, fraction) !== 0n) return null;
  return (bits >> 63n << BigInt(exponentBits) | BigInt(exponent)) << BigInt(fractionBits) | fraction >> BigInt(dropped);
}

/** A wide literal is two numbers: the high 16 bits of 80 and then the rest, or the low word of 128 and then the high. */
function wideBits(width: number, digits: string): bigint {
  const split = width === 80 ? 4 : digits.length < 16 ? 0 : 16;
  const first = BigInt(`0x0${digits.slice(0, split)}`), second = BigInt(`0x0${digits.slice(split)}`);
  return width === 80 ? first << 64n | second : second << 64n | first;
}

function floatBits(lexer: Lexer, format: Shape & { kind: "float" }): bigint | null {
  const { text } = lexer, hexadecimal = /^0x([HRKLM]?)([\da-fA-F]{1,32})$/.exec(text);
  if (hexadecimal === null) {
    if (!/^[-+]?\d+\.\d*(?:[eE][-+]?\d+)?$/.test(text)) lexer.fail(`${quoted(text)} is not a number`);
    double[0] = Number(text);
  } else {
    const [, letter, digits] = hexadecimal, bits = BigInt(`0x${digits}`);
    if (letter === "" ? bits >> 64n !== 0n : digits.length * 4 > format.bits) return null;
    if (letter !== "" && formatLetters[letter] !== format.name) return null;
    if (format.bits > 64 && letter !== "") return wideBits(format.bits, digits);
    if (letter !== "") return bits;
    doubleBits[0] = bits;
  }
  if (format.bits >= 64) return format.bits === 64 ? doubleBits[0] : null;
  return narrow(doubleBits[0], ...narrowFormats[format.name]);
}

function integerValue(lexer: Lexer): bigint {
  if (!Number.isNaN(lexer.number)) return BigInt(lexer.number);
  if (lexer.end - lexer.start > maxIntegerBits / 3) lexer.fail(`this number has more than ${maxIntegerBits} bits`);
  const { text } = lexer;
  if (text[2] !== "x") return BigInt(text);
  // The sign of `s0x...` is its highest set bit.
  const value = BigInt(text.slice(1));
  return text[0] === "s" && value !== 0n ? BigInt.asIntN(value.toString(2).length, value) : value;
}

/** Reads a number as the unsigned bits of a type. As in LLVM, an integer is cut to fit and a float must be exact. */
export function readNumber(lexer: Lexer, type: Type): bigint {
  const shape = shapeOf(type);
  let bits: bigint | null = null;
  if (lexer.at(Token.float) && shape.kind === "float") bits = floatBits(lexer, shape);
  if (lexer.at(Token.integer) && shape.kind === "int") {
    if (shape.bits >= 512 && !(lexer.number >= 0)) lexer.countItems(shape.bits >> 9);
    bits = BigInt.asUintN(shape.bits, integerValue(lexer));
  }
  if (bits === null) {
    const inexact = lexer.at(Token.float) && shape.kind === "float";
    const help = inexact ? "a float must be exact in its type; write its bits, as in `0x3FB99999A0000000`" : undefined;
    return lexer.fail(`${quoted(lexer.text)} is not a constant of type ${showType(type)}`, lexer.start, help);
  }
  lexer.next();
  return bits;
}
