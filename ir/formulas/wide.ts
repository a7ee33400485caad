/** 128-bit integers, as pairs of i64 values. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Type } from "../types.ts";

/** The halves of a 128-bit integer. */
export interface Wide {
  readonly low: Inst;
  readonly high: Inst;
}

const widen = (b: Builder, x: Inst): Inst => b.resize(x, Type.i64);

/** `condition ? x : y`. */
export function selectWide(b: Builder, condition: Inst, x: Wide, y: Wide): Wide {
  return { low: b.select(condition, x.low, y.low), high: b.select(condition, x.high, y.high) };
}

/** The wrapping sum. */
export function addWide(b: Builder, x: Wide, y: Wide): Wide {
  const low = b.add(x.low, y.low);
  return { low, high: b.add(b.add(x.high, y.high), widen(b, b.ult(low, x.low))) };
}

/** `condition ? -x : x`. */
export function negateWideIf(b: Builder, condition: Inst, x: Wide): Wide {
  const negated = { low: b.add(b.not(x.low), 1), high: b.add(b.not(x.high), widen(b, b.eq(x.low, 0))) };
  return selectWide(b, condition, negated, x);
}

/** The product of two i64 values below `2 ** 63`, whose middle terms therefore add up with no carry. */
export function multiplyWide(b: Builder, x: Inst, y: Inst): Wide {
  const x0 = widen(b, b.low(x)), x1 = b.lshr(x, 32), y0 = widen(b, b.low(y)), y1 = b.lshr(y, 32);
  const middle = b.add(b.mul(x0, y1), b.mul(x1, y0));
  return addWide(b, { low: b.mul(x0, y0), high: b.mul(x1, y1) }, { low: b.shl(middle, 32), high: b.lshr(middle, 32) });
}

/** Shifts an integer right by less than its width, and sets the last bit if any one was lost. */
export function shiftRightSticky(b: Builder, x: Inst, count: Inst): Inst {
  const shifted = b.lshr(x, count);
  return b.or(shifted, b.resize(b.ne(b.shl(shifted, count), x), x.type));
}

/** The same for 128 bits, by up to 127. An i64 shift takes its count modulo 64. */
export function shiftWideRightSticky(b: Builder, x: Wide, count: Inst): Wide {
  const folded = { low: b.or(x.high, widen(b, b.ne(x.low, 0))), high: b.constant(Type.i64, 0) };
  const { low, high } = selectWide(b, b.ult(count, 64), x, folded);
  return { low: b.or(shiftRightSticky(b, low, count), b.shl(b.shl(high, 1), b.not(count))), high: b.lshr(high, count) };
}
