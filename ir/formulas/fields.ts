/** Bit fields of a 32-bit word. Halves that were joined here come apart again with no new instruction. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { bitWidth, intType, Type } from "../types.ts";

const lowBits = 0xffff, highBits = ~0xffff;

/** `width` bits from `offset`, widened with zeros or with their sign. */
export function field(b: Builder, word: Inst, offset: number, width: number, signed = false): Inst {
  if (offset + width >= 32) return signed ? b.ashr(word, offset) : b.lshr(word, offset);
  if (signed) return b.ashr(b.shl(word, 32 - offset - width), 32 - width);
  return b.and(b.lshr(word, offset), (1 << width) - 1);
}

/** The bits of a value of 16 or 32 bits, as an i32. */
export function asWord(b: Builder, value: Inst): Inst {
  return b.resize(b.bitcast(value, intType(bitWidth(value.type))), Type.i32);
}

const applies = (x: Inst, op: OpInfo, constant: number): boolean =>
  x.op === op && x.b.isConstant && x.b.imm === constant;

/** Whether the word is `or(a, b)`, with `a` all in the low half and `b` all in the high one. */
function isJoined(word: Inst): boolean {
  return word.op === Op.or && (word.a.op === Op.zext || applies(word.a, Op.and, lowBits)) &&
    (applies(word.b, Op.shl, 16) || applies(word.b, Op.and, highBits) ||
      (word.b.isConstant && (word.b.imm & lowBits) === 0));
}

/** One half of a word, as an i16. */
export function half(b: Builder, word: Inst, high: boolean): Inst {
  const part = !isJoined(word) ? word : high ? word.b : word.a;
  return b.resize(!high ? part : applies(part, Op.shl, 16) ? part.a : b.lshr(part, 16), Type.i16);
}

/** A word from two values that fit 16 bits. */
export function joinHalves(b: Builder, low: Inst, high: Inst): Inst {
  return b.or(asWord(b, low), b.shl(asWord(b, high), 16));
}

/** The word with one half replaced by a value of 16 bits. */
export function withHalf(b: Builder, word: Inst, value: Inst, high: boolean): Inst {
  const placed = b.shl(asWord(b, value), high ? 16 : 0);
  if (word.op === Op.undef || (!high && word.op === Op.zext)) return placed;
  if (high) return b.or(isJoined(word) ? word.a : b.and(word, lowBits), placed);
  return b.or(placed, isJoined(word) ? word.b : b.and(word, highBits));
}
