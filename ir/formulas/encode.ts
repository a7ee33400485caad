/** Rounding a result that was worked out in integers. */
import type { Builder } from "../builder.ts";
import { Round } from "../evaluate/float.ts";
import { layoutOf, signMask } from "./float_format.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { bitWidth, intType, type Type } from "../types.ts";
import { shiftRightSticky } from "./wide.ts";

/** A number other than zero whose size is `significand * 2 ** (exponent - top)`. */
export interface Unrounded {
  readonly negative: Inst;
  /** An i32 or i64 with at least two bits more than the float that it is to become. The last is set if it is not exact. */
  readonly significand: Inst;
  /** The place of the significand's highest one. */
  readonly top: number;
  readonly exponent: Inst;
}

/** The bits of the size of the float that a number rounds to, in the way that a member of `Round` names. */
export function encode(
  b: Builder,
  type: Type,
  { negative, significand, top, exponent }: Unrounded,
  round: number,
): Inst {
  const { bias, fractionBits } = layoutOf(type), biased = b.add(exponent, bias), field = b.binary(Op.smax, biased, 1);
  // What stays is the float's bits, fewer for a denormal, and two more to round by.
  const surplus = b.add(b.sub(field, biased), top - fractionBits - 2), word = significand.type;
  const kept = shiftRightSticky(b, significand, b.binary(Op.umin, surplus, bitWidth(word) - 1));
  const inward = round === Round.up
    ? negative
    : round === Round.down
    ? b.not(negative)
    : b.fn.constant(negative.type, +(round === Round.zero));
  const increment = round === Round.nearest
    ? b.add(b.and(b.lshr(kept, 2), 1), 1)
    : b.select(inward, 0, b.constant(word, 3));
  // The significand's leading one, and a carry out of it, both add into the exponent field.
  const below = b.resize(b.sub(b.binary(Op.umin, field, 2 * bias + 1), 1), word);
  const size = b.add(b.shl(below, fractionBits), b.lshr(b.add(kept, increment), 2));
  const infinity = b.constant(word, (2 * bias + 1) * 2 ** fractionBits);
  return b.resize(b.binary(Op.umin, size, b.select(inward, b.sub(infinity, 1), infinity)), intType(bitWidth(type)));
}

/** A float from the bits of its size and an i1. */
export function withSign(b: Builder, type: Type, size: Inst, negative: Inst): Inst {
  return b.bitcast(b.or(size, b.select(negative, signMask(b, type), 0)), type);
}
