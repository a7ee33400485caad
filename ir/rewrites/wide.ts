/** Rebuilds the 64-bit sums and shifts that a machine computed in halves, as it does every address. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";

/** The count of a shift of an i32 by a constant; 0 if it is not that shift. */
const countOf = (x: Inst, op: OpInfo): number => x.op === op && x.b.isConstant ? x.b.imm & 31 : 0;

/** The carry out of `sum` as an i32, as machine code computes it. */
const isCarry = (x: Inst, sum: Inst): boolean =>
  x.op === Op.zext && x.a.op === Op.ult && x.a.a === sum && (x.a.b === sum.a || x.a.b === sum.b);

const isWidened = (x: Inst): boolean => (x.op === Op.zext || x.op === Op.sext) && x.a.type === Type.i32;

/** Whether an i64 is a product of two words plus a pair of others. */
function isMultiplyAdd(x: Inst): boolean {
  return x.op === Op.add && x.b.op === Op.pack && x.a.op === Op.mul && isWidened(x.a.a) && isWidened(x.a.b);
}

/** The low word of such a sum, or else null. Compilers use the instruction for it alone, with junk in the high word. */
export function lowWordOf(b: Builder, x: Inst): Inst | null {
  return isMultiplyAdd(x) ? b.add(b.mul(x.a.a.a, x.a.b.a), x.b.a) : null;
}

function isLowWord(low: Inst, x: Inst): boolean {
  if (low.op === Op.trunc) return low.a === x;
  if (low.op !== Op.add || low.a.op !== Op.mul || !isMultiplyAdd(x)) return false;
  return low.b === x.b.a && low.a.a === x.a.a.a && low.a.b === x.a.b.a;
}

/** Whether two words look like the halves of one value. Any pairing of a sum's terms is right, and this one is short. */
function belong(low: Inst, high: Inst): boolean {
  if (high.op === Op.high) return isLowWord(low, high.a);
  if (high.op === Op.ashr || high.op === Op.lshr) return high.a === low || (low.op === Op.shl && low.a === high.a);
  if (high.op === Op.or) return low.op === Op.shl;
  return low.op === Op.add && (isCarry(high, low) || (high.op === Op.add && isCarry(high.b, low)));
}

function join(b: Builder, low: Inst, high: Inst, depth: number): Inst {
  if (low.op !== Op.add && low.op !== Op.shl) return b.pack(low, high);
  return wholeOf(b, low, high, depth) ?? b.create(Op.pack, Type.i64, low, high);
}

function wideSum(b: Builder, low: Inst, high: Inst, depth: number): Inst | null {
  const rest = isCarry(high, low) ? b.i32(0) : high.op === Op.add && isCarry(high.b, low) ? high.a : null;
  if (rest === null) return null;
  let first = rest, second = b.i32(0);
  if (rest.op === Op.add && !belong(low.a, rest) && !belong(low.b, rest)) first = rest.a, second = rest.b;
  if (belong(low.b, first) || belong(low.a, second)) [first, second] = [second, first];
  return b.add(join(b, low.a, first, depth), join(b, low.b, second, depth));
}

function wideShift(b: Builder, low: Inst, high: Inst, depth: number): Inst | null {
  const count = countOf(low, Op.shl);
  if (count === 0) return null;
  const x = low.a;
  const isRest = (word: Inst, op: OpInfo): boolean => countOf(word, op) === 32 - count && word.a === x;
  if (isRest(high, Op.ashr) || isRest(high, Op.lshr)) return b.shl(b.resize(x, Type.i64, high.op === Op.ashr), count);
  if (high.op !== Op.or) return null;
  const top = isRest(high.b, Op.lshr) ? high.a : isRest(high.a, Op.lshr) ? high.b : null;
  return top !== null && countOf(top, Op.shl) === count ? b.shl(join(b, x, top.a, depth), count) : null;
}

/** The i64 with these halves, if there is a simpler form than their `pack`. It looks through `depth` sums and shifts. */
export function wholeOf(b: Builder, low: Inst, high: Inst, depth = 3): Inst | null {
  if (high.isZero) return b.resize(low, Type.i64);
  if (high.op === Op.high && isLowWord(low, high.a)) return high.a;
  if (countOf(high, Op.ashr) === 31 && high.a === low) return b.resize(low, Type.i64, true);
  if (depth === 0) return null;
  return low.op === Op.add ? wideSum(b, low, high, depth - 1) : wideShift(b, low, high, depth - 1);
}
