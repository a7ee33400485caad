/** The channels of 16 bits that an instruction with `d16` moves. */
import type { Builder } from "../../builder.ts";
import { halfTowardZero } from "../../formulas/amd_float.ts";
import { field } from "../../formulas/fields.ts";
import type { FloatMode } from "../../formulas/float_mode.ts";
import { floatToHalf, halfToFloat } from "../../formulas/texel_formats.ts";
import type { Inst } from "../../instruction.ts";
import { Type } from "../../types.ts";
import type { NumberType } from "../stage.ts";

/** The channel at `offset` in a word, as f32 or i32. */
export function widenChannel(b: Builder, word: Inst, offset: number, type: NumberType): Inst {
  return type === "float" ? halfToFloat(b, b.lshr(word, offset)) : field(b, word, offset, 16, type === "sint");
}

/**
 * An f32 or an i32 in the low half of a word.
 *
 * @param truncates Whether a float is rounded toward zero, as one of 32 bits in a buffer is.
 */
export function narrowChannel(m: FloatMode, value: Inst, truncates: boolean): Inst {
  if (value.type === Type.i32) return m.b.and(value, 0xffff);
  return truncates ? halfTowardZero(m, value) : floatToHalf(m.b, value);
}
