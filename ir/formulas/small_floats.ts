/** Floats narrower than f32 that the IR has no type for: bfloat16, and the two 8-bit formats of the OCP standard. */
import type { Builder } from "../builder.ts";
import { Flush } from "../evaluate/float.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { asWord } from "./fields.ts";
import { magnitude } from "./float_class.ts";
import { layoutOf } from "./float_format.ts";

/** An 8-bit float. Its magnitudes from `special` on are infinite or NaN. */
export interface ByteFormat {
  readonly fractionBits: number;
  readonly bias: number;
  readonly special: number;
  readonly nan: number;
}

/** AMD's `fp8`. It has no infinity, so what overflows becomes its NaN. */
export const e4m3: ByteFormat = { fractionBits: 3, bias: 7, special: 0x7f, nan: 0x7f };
/** AMD's `bf8`. */
export const e5m2: ByteFormat = { fractionBits: 2, bias: 15, special: 0x7c, nan: 0x7e };

const single = layoutOf(Type.f32);

/** A word without its low bits, rounded to nearest even. */
function dropBits(b: Builder, word: Inst, count: number): Inst {
  return b.lshr(b.add(b.add(word, (1 << count - 1) - 1), b.and(b.lshr(word, count), 1)), count);
}

/** The low byte of a word, as an f32. */
export function fromByteFloat(b: Builder, word: Inst, { fractionBits, bias, special }: ByteFormat): Inst {
  const size = b.and(word, 0x7f), placed = b.shl(size, single.fractionBits - fractionBits);
  const denormal = b.binary(Op.fmul, b.emit(Op.utof, Type.f32, size), 2 ** (1 - bias - fractionBits), Flush.both);
  const rebiased = b.select(
    b.ult(size, special),
    b.add(placed, single.bias - bias << single.fractionBits),
    b.or(placed, single.infinity),
  );
  const unsigned = b.select(b.ult(size, 1 << fractionBits), asWord(b, denormal), rebiased);
  return b.bitcast(b.or(unsigned, b.shl(b.and(word, 0x80), 24)), Type.f32);
}

/** An f32 as a byte in an i32, rounded to nearest even. */
export function toByteFloat(b: Builder, x: Inst, { fractionBits, bias, special, nan }: ByteFormat): Inst {
  const size = magnitude(b, x), rebias = single.bias - bias << single.fractionBits;
  const normal = b.binary(Op.umin, dropBits(b, b.sub(size, rebias), single.fractionBits - fractionBits), special);
  const units = b.binary(Op.fmul, b.unary(Op.fabs, x), 2 ** (bias + fractionBits - 1), Flush.both);
  const denormal = b.emit(Op.ftou, Type.i32, b.unary(Op.rint, units, Flush.both));
  const number = b.select(b.ult(size, rebias + single.normal), denormal, normal);
  return b.or(b.select(b.ult(size, single.infinity + 1), number, nan), b.and(b.lshr(asWord(b, x), 24), 0x80));
}

/** The i16 of a bfloat16, as an f32. */
export function fromBfloat(b: Builder, x: Inst): Inst {
  return b.bitcast(b.shl(asWord(b, x), 16), Type.f32);
}

/** An f32 as the i16 of a bfloat16, rounded to nearest even. */
export function toBfloat(b: Builder, x: Inst): Inst {
  const word = asWord(b, x), quiet = b.lshr(b.or(word, single.quiet), 16);
  return b.resize(b.select(b.ult(magnitude(b, x), single.infinity + 1), dropBits(b, word, 16), quiet), Type.i16);
}
