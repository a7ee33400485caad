/** The minimum and maximum of two pairs of f16 values, in integer ops. */
import type { Algebra } from "./atomics.ts";
import { Op } from "./ops.ts";

/** For each half of two i32 values, the lesser or the greater. A NaN loses to a number; -0 is below +0. */
export function packedExtreme<V>(m: Algebra<V>, least: boolean, x: V, y: V): V {
  const { and, or, xor, shl, lshr, ashr, slt, ult } = Op, on = m.binary.bind(m);
  // With a half at the top of a word, this orders the numbers as signed integers.
  const rank = (z: V): V => on(xor, z, on(lshr, on(ashr, z, 31), 1));
  const isNumber = (z: V): V => on(ult, on(and, z, 0x7fffffff), 0x7c010000);
  const pick = (p: V, q: V): V => {
    const better = least ? on(slt, rank(q), rank(p)) : on(slt, rank(p), rank(q));
    return m.select(isNumber(p), m.select(on(and, isNumber(q), better), q, p), q);
  };
  const low = pick(on(shl, x, 16), on(shl, y, 16)), high = pick(on(and, x, ~0xffff), on(and, y, ~0xffff));
  return on(or, on(lshr, low, 16), high);
}
