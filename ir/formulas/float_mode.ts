/** What flushing denormals means for formulas that work on bits. */
import type { Builder } from "../builder.ts";
import { Flush, Round } from "../evaluate/float.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { bitWidth, type Type } from "../types.ts";
import { magnitude } from "./float_class.ts";
import { bitsOf, layoutOf } from "./float_format.ts";

/** A builder, and how the code that it builds treats denormals. */
export interface FloatMode {
  readonly b: Builder;
  /** The member of `Flush` for a float type. */
  flush(type: Type): number;
  /** The same with the member of `Round`, for an op that rounds. */
  rounding(type: Type): number;
}

/** The op that rounds a float to an integer in the way that a member of `Round` names. */
export function toIntegral(round: number): OpInfo {
  return round === Round.nearest ? Op.rint : round === Round.up ? Op.ceil : round === Round.down ? Op.floor : Op.ftrunc;
}

/** Whether a source of this type and `magnitude` counts as zero, which a flushed denormal does. */
export function countsAsZero(m: FloatMode, type: Type, size: Inst): Inst {
  return m.flush(type) & Flush.operands ? m.b.ult(size, layoutOf(type).normal) : m.b.eq(size, 0);
}

/** The `Flush` for a step inside one instruction, which must lose no denormal unless the mode flushes them all. */
export function innerFlush(m: FloatMode, type: Type): number {
  return m.flush(type) === Flush.both ? Flush.both : Flush.none;
}

/** For instructions that work on bits: zero for a denormal, if the mode has any of the flush bits `when`. */
export function flushed(m: FloatMode, x: Inst, when: number = Flush.operands): Inst {
  const { b } = m;
  if (!(m.flush(x.type) & when) || (x.op.attribute === "flush" && x.imm & Flush.result)) return x;
  const signedZero = b.bitcast(b.and(bitsOf(b, x), -(2 ** (bitWidth(x.type) - 1))), x.type);
  return b.select(b.ult(magnitude(b, x), layoutOf(x.type).normal), signedZero, x);
}
