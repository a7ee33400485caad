/** Formulas on the bytes of a word: permutes, averages, sums of absolute differences and dot products. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { field } from "./fields.ts";

/** Selectors 0 to 7 pick a byte of `high:low`, 8 to 11 the sign of one of its halves, 12 zeros, and the rest ones. */
function pickByte(b: Builder, high: Inst, low: Inst, selector: Inst): Inst {
  const byte = b.lshr(b.select(b.ult(selector, 4), low, high), b.shl(selector, 3));
  const sign = b.ashr(b.shl(b.select(b.ult(selector, 10), low, high), b.shl(b.not(selector), 4)), 31);
  const fill = b.select(b.ult(selector, 12), sign, b.select(b.eq(selector, 12), 0, -1));
  return b.and(b.select(b.ult(selector, 8), byte, fill), 0xff);
}

/** Moves `count` bytes of a word from one place to another, and clears the rest. */
function moveBytes(b: Builder, word: Inst, from: number, to: number, count: number): Inst {
  const moved = from > to ? b.lshr(word, (from - to) * 8) : b.shl(word, (to - from) * 8);
  return count + Math.abs(from - to) === 4 ? moved : b.and(moved, 2 ** (count * 8) - 1 << to * 8);
}

function permuteByConstant(b: Builder, high: Inst, low: Inst, selectors: number): Inst {
  let result = b.i32(0);
  for (let to = 0, count; to < 4; to += count) {
    const rest = selectors >>> to * 8, first = rest & 0xff;
    // Neighbours in one word that stay neighbours move together.
    count = 1;
    while (first < 8 && (first + count) % 4 !== 0 && (rest >>> count * 8 & 0xff) === first + count) count++;
    if (first < 8) result = b.or(result, moveBytes(b, first < 4 ? low : high, first % 4, to, count));
    else if (first !== 12) result = b.or(result, b.shl(pickByte(b, high, low, b.i32(first)), to * 8));
  }
  return result;
}

/** Each byte picked from `high:low` by that byte of `selectors`, as `v_perm_b32` does. */
export function permute(b: Builder, high: Inst, low: Inst, selectors: Inst): Inst {
  if (selectors.isConstant) return permuteByConstant(b, high, low, selectors.imm);
  let result = b.i32(0);
  for (let offset = 0; offset < 32; offset += 8) {
    result = b.or(result, b.shl(pickByte(b, high, low, field(b, selectors, offset, 8)), offset));
  }
  return result;
}

/** Each byte's average, rounded up where the lowest bit of that byte of `rounding` is set. No sum leaves its byte. */
export function average(b: Builder, x: Inst, y: Inst, rounding: Inst): Inst {
  const differing = b.xor(x, y), roundedDown = b.add(b.and(x, y), b.and(b.lshr(differing, 1), 0x7f7f7f7f));
  return b.add(roundedDown, b.and(b.and(differing, rounding), 0x01010101));
}

/** A sum of absolute differences, from `x` to a reference. */
export type Distance = (b: Builder, x: Inst, reference: Inst) => Inst;

/** The distance over elements of this width. If `masked`, an element whose reference is 0 does not count. */
export const distance = (width: number, masked = false): Distance => (b, x, reference) => {
  let sum = b.i32(0);
  for (let offset = 0; offset < 32; offset += width) {
    const p = field(b, x, offset, width), q = field(b, reference, offset, width);
    const difference = b.sub(b.binary(Op.umax, p, q), b.binary(Op.umin, p, q));
    sum = b.add(sum, masked ? b.select(b.eq(q, 0), 0, difference) : difference);
  }
  return sum;
};

/** The dot product of the elements of this width in two words, wrapping. */
export function dot(b: Builder, x: Inst, y: Inst, width: number, signedX: boolean, signedY = signedX): Inst {
  let sum = b.i32(0);
  for (let offset = 0; offset < 32; offset += width) {
    sum = b.add(sum, b.mul(field(b, x, offset, width, signedX), field(b, y, offset, width, signedY)));
  }
  return sum;
}
