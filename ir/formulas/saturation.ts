/** Integer arithmetic under the clamp modifier: a result out of range becomes the nearest one in range. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { bitWidth, type Type } from "../types.ts";

/** The nearest value of a narrower type. Both are signed, or neither is. */
export function saturate(b: Builder, wide: Inst, type: Type, signed: boolean): Inst {
  const limit = 2 ** (bitWidth(type) - +signed);
  if (!signed) return b.resize(b.binary(Op.umin, wide, limit - 1), type);
  return b.resize(b.binary(Op.smax, b.binary(Op.smin, wide, limit - 1), -limit), type);
}

/** The unsigned sum, or all ones. */
export function addUnsigned(b: Builder, x: Inst, y: Inst): Inst {
  return b.add(b.binary(Op.umin, x, b.not(y)), y);
}

/** The unsigned difference, or zero. */
export function subtractUnsigned(b: Builder, x: Inst, y: Inst): Inst {
  return b.sub(b.binary(Op.umax, x, y), y);
}

/** `wrapped`, unless the sign bit of `overflow` is set: then the limit on the other side of zero. */
function unlessOverflowed(b: Builder, wrapped: Inst, overflow: Inst): Inst {
  const top = bitWidth(wrapped.type) - 1;
  return b.select(b.slt(overflow, 0), b.xor(b.ashr(wrapped, top), -(2 ** top)), wrapped);
}

/** The signed sum, or the limit that it passed. */
export function addSigned(b: Builder, x: Inst, y: Inst): Inst {
  const sum = b.add(x, y);
  return unlessOverflowed(b, sum, b.and(b.xor(sum, x), b.xor(sum, y)));
}

/** The signed difference, or the limit that it passed. */
export function subtractSigned(b: Builder, x: Inst, y: Inst): Inst {
  const difference = b.sub(x, y);
  return unlessOverflowed(b, difference, b.and(b.xor(difference, x), b.xor(x, y)));
}
