/** f16 to and from f32, on their bits: exact for denormals too, whatever the host does with its own. */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

/** The difference of the two exponent biases, in an f32's exponent field. */
const rebias = (127 - 15) << 23;

/** An f16 as the f32 of the same value, which is never a denormal. */
export function widenHalf(b: Builder, half: Inst): Inst {
  const bits = b.resize(b.bitcast(half, Type.i16), Type.i32), magnitude = b.and(bits, 0x7fff);
  const normal = b.add(b.shl(magnitude, 13), b.select(b.ult(magnitude, 0x7c00), rebias, 2 * rebias));
  const denormal = b.bitcast(b.binary(Op.fmul, b.emit(Op.utof, Type.f32, magnitude), 2 ** -24), Type.i32);
  const sign = b.shl(b.and(bits, 0x8000), 16);
  return b.bitcast(b.or(b.select(b.ult(magnitude, 0x400), denormal, normal), sign), Type.f32);
}

/** An f32 rounded to the nearest f16, ties to even. */
export function narrowToHalf(b: Builder, single: Inst): Inst {
  const bits = b.bitcast(single, Type.i32), magnitude = b.and(bits, 0x7fffffff), odd = b.and(b.lshr(magnitude, 13), 1);
  const normal = b.binary(Op.umin, b.lshr(b.add(b.add(magnitude, 0xfff - rebias), odd), 13), 0x7c00);
  // Beside 0.5 the last place of an f32 is that of a denormal f16, so the sum does the rounding.
  const denormal = b.and(b.bitcast(b.binary(Op.fadd, b.bitcast(magnitude, Type.f32), 0.5), Type.i32), 0x7ff);
  const finite = b.select(b.ult(magnitude, rebias + (1 << 23)), denormal, normal);
  const signed = b.or(finite, b.and(b.lshr(bits, 16), 0x8000));
  return b.bitcast(b.resize(b.select(b.ult(magnitude, 0x7f800001), signed, 0x7e00), Type.i16), Type.f16);
}

/** An f64 as an f32 rounded to odd, which rounds to the same f16. */
export function narrowToOdd(b: Builder, double: Inst): Inst {
  const bits = b.bitcast(double, Type.i64), low = b.low(bits), lastPlace = 1 << 29;
  const sticky = b.select(b.eq(b.and(low, lastPlace - 1), 0), 0, lastPlace);
  return b.emit(Op.fconvert, Type.f32, b.bitcast(b.pack(b.or(b.and(low, -lastPlace), sticky), b.high(bits)), Type.f64));
}
