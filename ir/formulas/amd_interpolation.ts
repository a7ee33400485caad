/** AMD's interpolation instructions, in the form that `resolve-inputs` turns back into inputs. */
import type { Builder } from "../builder.ts";
import { parameter } from "../graphics/ports.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";

const { i32, f32 } = Type;

/** `v_interp_p1_f32`. */
export function interpolateFirst(b: Builder, slot: number, i: Inst): Inst {
  return b.emit(Op.fma, f32, parameter(b, slot, "p10"), i, parameter(b, slot, "p0"));
}

/** `v_interp_p2_f32`. */
export function interpolateSecond(b: Builder, slot: number, j: Inst, first: Inst): Inst {
  return b.emit(Op.fma, f32, parameter(b, slot, "p20"), j, first);
}

function fromLane(b: Builder, value: Inst, lane: number): Inst {
  return b.bitcast(b.create(Op.quadBroadcast, i32, b.bitcast(value, i32), null, null, null, lane), f32);
}

/** `v_interp_p10_f32`, where `a` and `c` are what `lds_param_load` gave: the parameter `quad`. */
export function interpolateFirstInQuad(b: Builder, a: Inst, i: Inst, c: Inst): Inst {
  return b.emit(Op.fma, f32, fromLane(b, a, 1), i, fromLane(b, c, 0));
}

/** The second step of that. */
export function interpolateSecondInQuad(b: Builder, a: Inst, j: Inst, first: Inst): Inst {
  return b.emit(Op.fma, f32, fromLane(b, a, 2), j, first);
}
