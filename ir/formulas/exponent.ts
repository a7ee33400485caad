/** Taking a float apart into fraction and exponent, and the table for reducing large angles. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { field, funnelShift } from "./fields.ts";
import { isBetween, magnitude } from "./float_class.ts";
import { bitsOf, layoutOf, normalize, signMask } from "./float_format.ts";
import { type FloatMode, flushed } from "./float_mode.ts";

/** Whether frexp changes it: it is finite and not zero. */
function isOrdinary(b: Builder, x: Inst): Inst {
  return isBetween(b, magnitude(b, x), 1, layoutOf(x.type).infinity);
}

/** The fraction of C's `frexp`, from a half to 1 in size. A zero, an infinity or a NaN stays. */
export function frexpMantissa(m: FloatMode, source: Inst): Inst {
  const { b } = m, x = flushed(m, source), { fractionBits, bias } = layoutOf(x.type), original = bitsOf(b, x);
  const size = b.add(b.resize(normalize(b, x).significand, original.type), (bias - 2) * 2 ** fractionBits);
  return b.select(isOrdinary(b, x), b.bitcast(b.or(size, b.and(original, signMask(b, x.type))), x.type), x);
}

/** The i32 exponent that goes with it, or 0. */
export function frexpExponent(m: FloatMode, source: Inst): Inst {
  const { b } = m, x = flushed(m, source);
  return b.select(isOrdinary(b, x), b.add(normalize(b, x).exponent, 1), 0);
}

// deno-fmt-ignore
/** The 1201 bits after the point of 2/π that AMD's hardware holds. */
export const twoOverPi = [
  0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a,
  0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41,
  0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf,
  0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08,
  0x56033046, 0xfc7b0000,
];

/** The 53 bits of 2/π that follow the first `skipped`, as an i64. */
function bitsOfTwoOverPi(b: Builder, skipped: Inst): Inst {
  // The bits end within the word at `last`, and begin at most two words before it.
  const end = b.add(skipped, 52), last = b.lshr(end, 5), spare = b.not(end);
  const words = [b.i32(0), b.i32(0), b.i32(0)];
  for (let index = 1; index < twoOverPi.length + 2; index++) {
    const here = b.eq(last, index);
    for (let back = 0; back < 3; back++) words[back] = b.select(here, twoOverPi[index - back] ?? 0, words[back]);
  }
  return b.pack(funnelShift(b, words[1], words[0], spare), field(b, funnelShift(b, words[2], words[1], spare), 0, 21));
}

/** One 53-bit segment of 2/π. The bits that would only add whole turns to a large `x` are passed over. */
export function trigPreop(m: FloatMode, x: Inst, segment: Inst): Inst {
  const { b } = m, exponent = field(b, b.high(bitsOf(b, x)), 20, 11);
  const skipped = b.add(b.binary(Op.smax, b.sub(exponent, 1077), 0), b.mul(b.and(segment, 31), 53));
  // For the largest sources the result is 2^128 times too big, which keeps it clear of the denormals.
  const scale = b.sub(b.select(b.ult(exponent, 1968), -53, 128 - 53), skipped);
  return b.binary(Op.ldexp, b.emit(Op.utof, Type.f64, bitsOfTwoOverPi(b, skipped)), scale, m.rounding(Type.f64));
}
