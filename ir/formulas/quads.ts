/** Lane masks by groups: AMD's operations that widen a mask to whole quads, narrow it, or spread it. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Type } from "../types.ts";

/** For each group of four bits, whether any is set, in its lowest bit. */
export function quads(b: Builder, x: Inst): Inst {
  const pairs = b.or(x, b.lshr(x, 1));
  return b.and(b.or(pairs, b.lshr(pairs, 2)), b.fn.constant(x.type, 0x11111111, 0x11111111));
}

/** For each group of four bits, one bit: whether any is set. */
export function quadMask(b: Builder, x: Inst): Inst {
  if (x.type === Type.i64) return b.pack(b.or(quadMask(b, b.low(x)), b.shl(quadMask(b, b.high(x)), 8)), 0);
  const steps = [[3, 0x03030303], [6, 0x000f000f], [12, 0xff]];
  return steps.reduce((bits, [count, keep]) => b.and(b.or(bits, b.lshr(bits, count)), keep), quads(b, x));
}

/** Each of 16 bits twice. */
function doubled(b: Builder, half: Inst): Inst {
  const steps = [[8, 0x00ff00ff], [4, 0x0f0f0f0f], [2, 0x33333333], [1, 0x55555555]];
  return b.mul(steps.reduce((bits, [count, keep]) => b.and(b.or(bits, b.shl(bits, count)), keep), half), 3);
}

/** Each of 32 bits twice. */
export function replicateBits(b: Builder, x: Inst): Inst {
  return b.pack(doubled(b, b.and(x, 0xffff)), doubled(b, b.lshr(x, 16)));
}
