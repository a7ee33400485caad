/** Between the bits of a channel in memory and the 32 that a register holds, as a GPU's format conversion goes. */
import type { Builder } from "../builder.ts";
import { Flush } from "../evaluate/float.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { asWord, field } from "./fields.ts";

const { i16, i32, f16, f32 } = Type;

/** How a channel's bits stand for a number. `ogl` maps the signed integers evenly on -1 to 1, so has no zero. */
export type ChannelKind = "unorm" | "snorm" | "uscaled" | "sscaled" | "uint" | "sint" | "ogl" | "float";

/** Whether a register holds such a channel as an integer. */
export function isIntegerKind(kind: ChannelKind): boolean {
  return kind === "uint" || kind === "sint";
}

const isSigned = (kind: ChannelKind): boolean => kind === "ogl" || kind.startsWith("s");

/** The low 16 bits of a word as an f16, widened. */
export function halfToFloat(b: Builder, word: Inst): Inst {
  return b.emit(Op.fconvert, f32, b.bitcast(b.resize(word, i16), f16));
}

/** An f32 as the nearest f16, in the low bits of a word. */
export function floatToHalf(b: Builder, value: Inst): Inst {
  return asWord(b, b.emit(Op.fconvert, f16, value));
}

/** `x / (2 ** n - 1)` for a small integer, rounded once: the product's error is put right by a second step. */
function normalized(b: Builder, x: Inst, largest: number): Inst {
  const inverse = Math.fround(1 / largest), rest = b.binary(Op.fmul, x, 1 / largest - inverse, Flush.both);
  return b.emit(Op.fma, f32, x, b.constant(f32, inverse), rest, Flush.both);
}

/** The channel of `width` bits at `offset` in a word: an i32 for an integer kind, and else an f32. */
export function unpackChannel(b: Builder, word: Inst, offset: number, width: number, kind: ChannelKind): Inst {
  const signed = isSigned(kind), bits = field(b, word, offset, width, signed);
  if (isIntegerKind(kind)) return bits;
  // Floats of 10 and 11 bits are halves with no sign and a shorter fraction.
  if (kind === "float") {
    return width === 32 ? b.bitcast(bits, f32) : halfToFloat(b, b.shl(bits, Math.max(15 - width, 0)));
  }
  if (kind === "ogl") return normalized(b, b.emit(Op.stof, f32, b.or(b.shl(bits, 1), 1)), 2 ** width - 1);
  if (kind === "snorm") {
    const largest = 2 ** (width - 1) - 1;
    return normalized(b, b.emit(Op.stof, f32, b.binary(Op.smax, bits, -largest)), largest);
  }
  const number = b.emit(signed ? Op.stof : Op.utof, f32, bits);
  return kind === "unorm" ? normalized(b, number, 2 ** width - 1) : number;
}

/** Rounds toward zero. Numbers below zero become zero, and none overflows. */
function toUnsignedFloat(b: Builder, value: Inst, width: number): Inst {
  const fraction = width - 5, bits = b.bitcast(value, i32), infinity = 31 << fraction;
  const normal = b.binary(Op.umin, b.lshr(b.sub(bits, 112 << 23), 23 - fraction), infinity - 1);
  const denormal = b.emit(Op.ftou, i32, b.binary(Op.fmul, value, 2 ** (14 + fraction), Flush.both));
  const finite = b.select(b.slt(bits, 113 << 23), denormal, normal);
  const special = b.select(b.binary(Op.unordered, value, value), (1 << width) - 1, finite);
  return b.select(b.eq(bits, 0x7f800000), infinity, special);
}

/** The bits of a register's value in a channel of `width`, in the low bits of a word. What does not fit saturates. */
export function packChannel(b: Builder, register: Inst, width: number, kind: ChannelKind): Inst {
  if (width === 32) return b.bitcast(register, i32);
  const signed = isSigned(kind), mask = 2 ** width - 1, largest = signed ? mask >> 1 : mask;
  let value = b.bitcast(register, isIntegerKind(kind) ? i32 : f32);
  if (kind === "float") return width === 16 ? floatToHalf(b, value) : toUnsignedFloat(b, value, width);
  if (!isIntegerKind(kind)) {
    if (kind === "ogl") {
      value = b.emit(Op.fma, f32, value, b.constant(f32, mask / 2), b.constant(f32, -0.5), Flush.both);
    } else if (kind.endsWith("norm")) value = b.binary(Op.fmul, value, largest, Flush.both);
    value = b.emit(
      signed ? Op.ftos : Op.ftou,
      i32,
      kind.endsWith("scaled") ? value : b.unary(Op.rint, value, Flush.both),
    );
  }
  if (!signed) return b.binary(Op.umin, value, largest);
  return b.and(b.binary(Op.smax, b.binary(Op.smin, value, largest), kind === "snorm" ? -largest : ~largest), mask);
}
