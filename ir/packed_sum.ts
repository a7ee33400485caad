/** The sum of two pairs of 16-bit floats, in integer ops, so that it keeps denormals on every host. */
import type { Algebra } from "./atomics.ts";
import { Op } from "./ops.ts";

const signBit = 0x8000, magnitudeBits = 0x7fff;

/** `x + y`, rounded to nearest even. Each is in the low half of an i32, and has `fraction` bits of fraction. */
function sum<V>(m: Algebra<V>, fraction: number, x: V, y: V): V {
  const { add, sub, and, or, xor, shl, lshr, umin, umax, ult, ule, eq } = Op, on = m.binary.bind(m);
  const infinity = magnitudeBits & -1 << fraction, spare = fraction + 3, top = fraction + spare + 1;
  const sizeX = on(and, x, magnitudeBits), sizeY = on(and, y, magnitudeBits);
  const large = on(umax, sizeX, sizeY), small = on(umin, sizeX, sizeY), adds = on(ult, on(xor, x, y), signBit);
  const exponentOf = (size: V): V => on(umax, on(lshr, size, fraction), 1);
  const digitsOf = (size: V): V => on(shl, on(sub, size, on(shl, on(sub, exponentOf(size), 1), fraction)), spare);

  // Past `spare` places the smaller is under a quarter of a unit, and how far under changes nothing.
  let exponent = exponentOf(large);
  const aligned = on(lshr, digitsOf(small), on(umin, on(sub, exponent, exponentOf(small)), spare));
  let digits = m.select(adds, on(add, digitsOf(large), aligned), on(sub, digitsOf(large), aligned));
  const isZero = on(eq, digits, 0);
  for (const step of [8, 4, 2, 1]) {
    const moves = on(and, on(ult, digits, 2 ** (top + 1 - step)), on(ule, on(sub, exponent, step), exponent));
    digits = m.select(moves, on(shl, digits, step), digits);
    exponent = m.select(moves, on(sub, exponent, step), exponent);
  }
  const nudge = on(add, on(and, on(lshr, digits, spare + 1), 1), 2 ** spare - 1);
  const rounded = on(add, on(shl, exponent, fraction), on(lshr, on(add, digits, nudge), spare + 1));

  const larger = m.select(on(ult, sizeX, sizeY), y, x);
  const nonZero = on(or, on(and, larger, signBit), on(umin, rounded, infinity));
  const finite = m.select(isZero, on(and, on(and, x, y), signBit), nonZero);
  const isNumber = on(and, on(eq, large, infinity), on(or, adds, on(ult, small, infinity)));
  return m.select(on(ult, large, infinity), finite, m.select(isNumber, larger, infinity | 1 << fraction - 1));
}

/** Adds each half of two i32 values, as floats with `fraction` bits of fraction: 10 for f16, and 7 for bfloat16. */
export function packedSum<V>(m: Algebra<V>, fraction: number, x: V, y: V): V {
  const low = sum(m, fraction, m.binary(Op.and, x, 0xffff), m.binary(Op.and, y, 0xffff));
  const high = sum(m, fraction, m.binary(Op.lshr, x, 16), m.binary(Op.lshr, y, 16));
  return m.binary(Op.or, low, m.binary(Op.shl, high, 16));
}
