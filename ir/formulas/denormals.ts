/**
 * f32 and f64 arithmetic that keeps denormals on any host, whether it flushes them always, never or only in some ops.
 * Small numbers are lifted into the normal range on their bits, worked on there, and lowered on their bits again.
 */
import type { Algebra } from "../atomics.ts";
import type { Builder } from "../builder.ts";
import { decodeFloat, smallestNormal } from "../evaluate/float_bits.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { bitWidth, Type } from "../types.ts";
import { bitsOf, layoutOf, signMask, signOf, sizeOf } from "./float_format.ts";

/** Lifting multiplies by two to this power, the least even one that makes half of every denormal normal. */
export function liftOf(type: Type): number {
  return type === Type.f64 ? 54 : 24;
}

/** The bits of `2 ** exponent` in a float type. */
export function powerBits(b: Builder, type: Type, exponent: number): Inst {
  return bitsOf(b, b.constant(type, 2 ** exponent));
}

/** The bits of the smallest normal number. */
export function normalBits(b: Builder, type: Type): Inst {
  return powerBits(b, type, 1 - layoutOf(type).bias);
}

/** The smallest normal number, lifted. From there to twice that, floats lie as far apart as lifted denormals do. */
export function liftedNormal(b: Builder, type: Type): Inst {
  return b.constant(type, smallestNormal(type) * 2 ** liftOf(type));
}

/** From the bits of a size to those of the lifted size, which must not overflow. */
export function lift(b: Builder, type: Type, size: Inst): Inst {
  const base = liftedNormal(b, type);
  const denormal = b.binary(Op.fsub, b.bitcast(b.or(size, bitsOf(b, base)), type), base);
  const normal = b.add(size, liftOf(type) * 2 ** layoutOf(type).fractionBits);
  return b.select(b.ult(size, normalBits(b, type)), bitsOf(b, denormal), normal);
}

/** A float of any sign, lifted. */
export function lifted(b: Builder, x: Inst): Inst {
  return b.bitcast(b.or(lift(b, x.type, sizeOf(b, x)), signOf(b, x)), x.type);
}

/** A lifted float brought back with the sign of `sign`. It is rounded if it becomes a denormal. */
export function lowered(b: Builder, x: Inst, sign: Inst = x): Inst {
  const { type } = x, base = liftedNormal(b, type), size = b.bitcast(sizeOf(b, x), type);
  const denormal = b.sub(bitsOf(b, b.binary(Op.fadd, size, base)), bitsOf(b, base));
  const normal = bitsOf(b, b.binary(Op.fmul, size, 2 ** -liftOf(type)));
  return b.bitcast(b.or(b.select(b.binary(Op.flt, size, base), denormal, normal), signOf(b, sign)), type);
}

/** Whether it is a constant of at least this size, or a NaN. */
function isConstantFrom(x: Inst, size: number): boolean {
  return x.isConstant && !(Math.abs(decodeFloat(x.type, x.imm, x.aux)) < size);
}

/** `fadd` or `fsub`. */
export function keptSum(b: Builder, op: OpInfo, x: Inst, y: Inst): Inst {
  // Beside a number of this size a denormal is below a quarter of the last place, and no difference is a denormal.
  const { type } = x, { bias, fractionBits } = layoutOf(type), safe = 3 - bias + fractionBits;
  const plain = b.binary(op, x, y);
  if (isConstantFrom(x, 2 ** safe) || isConstantFrom(y, 2 ** safe)) return plain;
  const small = b.ult(b.binary(Op.umax, sizeOf(b, x), sizeOf(b, y)), powerBits(b, type, safe));
  // A sum that is a denormal is exact, so lowering it does not round a second time.
  return b.select(small, lowered(b, b.binary(op, lifted(b, x), lifted(b, y))), plain);
}

/** All ones if the sign bit is set. */
function signFill(b: Builder, x: Inst): Inst {
  return b.ashr(bitsOf(b, x), bitWidth(x.type) - 1);
}

/** `feq`, `fne`, `flt` or `fle`. */
export function keptComparison(b: Builder, op: OpInfo, x: Inst, y: Inst): Inst {
  const normal = smallestNormal(x.type);
  if (isConstantFrom(x, normal) || isConstantFrom(y, normal)) return b.binary(op, x, y);
  const rank = (value: Inst): Inst => b.sub(b.xor(sizeOf(b, value), signFill(b, value)), signFill(b, value));
  const onRanks = op === Op.feq ? Op.eq : op === Op.fne ? Op.ne : op === Op.flt ? Op.slt : Op.sle;
  return b.and(b.binary(onRanks, rank(x), rank(y)), b.not(b.binary(Op.unordered, x, y)));
}

/** `fmin` or `fmax`. */
export function keptExtreme(b: Builder, op: OpInfo, x: Inst, y: Inst): Inst {
  // Unlike the ranks of a comparison, these put -0 below +0.
  const rank = (value: Inst): Inst => b.xor(bitsOf(b, value), b.and(signFill(b, value), b.not(signMask(b, x.type))));
  const beats = op === Op.fmin ? b.slt(rank(x), rank(y)) : b.slt(rank(y), rank(x));
  const wins = b.or(b.binary(Op.unordered, y, y), b.and(beats, b.not(b.binary(Op.unordered, x, x))));
  return b.bitcast(b.select(wins, bitsOf(b, x), bitsOf(b, y)), x.type);
}

/** The ops of the float atomics, keeping denormals. */
export function keepingAlgebra(b: Builder): Algebra<Inst> {
  return {
    binary: (op, x, y) =>
      (op === Op.fadd ? keptSum : op === Op.feq ? keptComparison : keptExtreme)(b, op, x, y as Inst),
    select: (condition, x, y) => b.select(condition, x, y),
  };
}
