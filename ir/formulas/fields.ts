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

/** The position that `clz` or `ctz` finds, or -1 if no bit is set. */
export function findBit(b: Builder, op: OpInfo, x: Inst): Inst {
  return b.select(b.eq(x, 0), -1, b.unary(op, x));
}

/** `count` ones, modulo 32. */
export function ones(b: Builder, count: Inst): Inst {
  return b.sub(b.shl(b.i32(1), count), 1);
}

/** `width` bits from `offset`, both modulo 32, widened with their sign. */
export function signedField(b: Builder, x: Inst, offset: Inst, width: Inst): Inst {
  if (offset.isConstant && width.isConstant && width.imm & 31) {
    return field(b, x, offset.imm & 31, width.imm & 31, true);
  }
  const spare = b.sub(b.i32(32), width);
  return b.select(b.eq(b.and(width, 31), 0), 0, b.ashr(b.shl(b.ashr(x, offset), spare), spare));
}

/** The low word of `high:low` shifted right by `count` modulo 32. */
export function funnelShift(b: Builder, high: Inst, low: Inst, count: Inst): Inst {
  if (!count.isConstant) return b.or(b.lshr(low, count), b.shl(b.shl(high, 1), b.not(count)));
  const bits = count.imm & 31;
  return bits === 0 ? low : b.or(b.lshr(low, bits), b.shl(high, 32 - bits));
}
