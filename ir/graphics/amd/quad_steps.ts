/** The steps of interpolation from gfx11 on, in arithmetic. */
import { halfTowardZero } from "../../formulas/amd_float.ts";
import type { FloatMode } from "../../formulas/float_mode.ts";
import { floatToHalf, halfToFloat } from "../../formulas/texel_formats.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { type AmdCall, AmdFlag } from "./calls.ts";

const { i32, f32 } = Type;

/** Whether an instruction is the second step of an interpolation. */
export function isSecondStep({ name }: AmdCall): boolean {
  return name.includes("_p2_");
}

/** The word that a step leaves, given its f32. The second step on halves gives a half. */
export function stepResult(m: FloatMode, call: AmdCall, value: Inst): Inst {
  if (!isSecondStep(call) || !call.name.includes("_f16")) return m.b.bitcast(value, i32);
  return call.name.includes("_rtz") ? halfTowardZero(m, value) : floatToHalf(m.b, value);
}

/**
 * The result of a `v_interp_inreg`, whose data is a parameter, a weight, and a parameter or the first step's result.
 *
 * @param fromLane Gives a word as it is in one lane of the quad.
 */
export function stepInQuad(m: FloatMode, call: AmdCall, fromLane: (word: Inst, lane: number) => Inst): Inst {
  const { b } = m, { name, flags, data: [spread, weight, base] } = call, second = isSecondStep(call);
  const read = (word: Inst, lane: number): Inst =>
    name.includes("_f16")
      ? halfToFloat(b, b.lshr(fromLane(word, lane), flags & AmdFlag.high ? 16 : 0))
      : b.bitcast(fromLane(word, lane), f32);
  const slope = read(spread, second ? 2 : 1), start = second ? b.bitcast(base, f32) : read(base, 0);
  return stepResult(m, call, b.emit(Op.fma, f32, slope, b.bitcast(weight, f32), start, m.rounding(f32)));
}
