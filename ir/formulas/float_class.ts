/** What kind of number a float is. It is read from the bits, so a host that flushes denormals gives the same answer. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { asWord } from "./fields.ts";
import { bitsOf, layoutOf } from "./float_format.ts";

/** An i32 that orders the kinds of number: the bits without the sign. An f64's low word only sets the lowest bit. */
export function magnitude(b: Builder, x: Inst): Inst {
  if (x.type !== Type.f64) return b.and(asWord(b, x), x.type === Type.f32 ? 0x7fffffff : 0x7fff);
  const bits = bitsOf(b, x);
  return b.or(b.and(b.high(bits), 0x7fffffff), b.binary(Op.umin, b.low(bits), 1));
}

/** Whether the sign bit is set. */
export function isNegative(b: Builder, x: Inst): Inst {
  return b.slt(x.type === Type.f64 ? b.high(bitsOf(b, x)) : bitsOf(b, x), 0);
}

/** Whether an i32 is at least `from` and below `to`. */
export function isBetween(b: Builder, x: Inst, from: number, to: number): Inst {
  return to === from + 1 ? b.eq(x, from) : b.ult(b.sub(x, from), to - from);
}

/** Whether it is either infinity. */
export function isInfinite(b: Builder, x: Inst): Inst {
  return b.eq(magnitude(b, x), layoutOf(x.type).infinity);
}

function mayBeSignalling(x: Inst, depth: number): boolean {
  if (x.op.attribute === "flush") return false;
  if (x.isConstant) {
    const { infinity, quiet } = layoutOf(x.type);
    return ((x.type === Type.f64 ? x.aux : x.imm) & quiet) === infinity;
  }
  if (depth === 0) return true;
  if (x.op === Op.select) return mayBeSignalling(x.b, depth - 1) || mayBeSignalling(x.c, depth - 1);
  return (x.op !== Op.fneg && x.op !== Op.fabs) || mayBeSignalling(x.a, depth - 1);
}

/** Whether it is a signalling NaN. Arithmetic gives none, so the answer is usually a constant. */
export function isSignalling(b: Builder, x: Inst): Inst {
  if (!mayBeSignalling(x, 3)) return b.fn.false;
  const { infinity, quiet } = layoutOf(x.type);
  return isBetween(b, magnitude(b, x), infinity + 1, quiet);
}

/** For zero, denormal, normal, infinite, signalling and quiet: the class's bit if positive, and if negative. */
const positiveBits = [6, 7, 8, 9, 0, 1], negativeBits = [5, 4, 3, 2, 0, 1];

/** Whether a magnitude is in a class that a constant mask names: one range test for each run of them. */
function inRuns(b: Builder, size: Inst, starts: number[], bits: number[], mask: number): Inst {
  let result = b.fn.false;
  for (let first = 0; first < bits.length; first++) {
    let end = first;
    while (end < bits.length && mask >> bits[end] & 1) end++;
    if (end > first) result = b.or(result, isBetween(b, size, starts[first], starts[end]));
    first = end;
  }
  return result;
}

/** Whether the bit of `mask` is set that `v_cmp_class` and `llvm.is.fpclass` give to this kind of number. */
export function isInClass(b: Builder, x: Inst, mask: Inst): Inst {
  const { normal, infinity, quiet } = layoutOf(x.type), size = magnitude(b, x);
  const starts = [0, 1, normal, infinity, infinity + 1, quiet, 2 ** 31];
  if (mask.isConstant) {
    const positive = inRuns(b, size, starts, positiveBits, mask.imm);
    if (positiveBits.every((bit, kind) => ((mask.imm >> bit ^ mask.imm >> negativeBits[kind]) & 1) === 0)) {
      return positive;
    }
    return b.select(isNegative(b, x), inRuns(b, size, starts, negativeBits, mask.imm), positive);
  }
  const negative = isNegative(b, x);
  let bit = b.i32(positiveBits[5]);
  for (let kind = 4; kind >= 0; kind--) {
    bit = b.select(b.ult(size, starts[kind + 1]), b.select(negative, negativeBits[kind], positiveBits[kind]), bit);
  }
  return b.ne(b.and(b.lshr(mask, bit), 1), 0);
}
