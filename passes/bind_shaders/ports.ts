/** Interpolation and exports. */
import { type AmdCall, AmdFlag, producerOf } from "../../ir/graphics/amd/calls.ts";
import { ExportTarget, performExport } from "../../ir/graphics/amd/exports.ts";
import { isSecondStep, stepInQuad, stepResult } from "../../ir/graphics/amd/quad_steps.ts";
import {
  type Attribute,
  interpolationStep,
  parameterNumbers,
  spreadOverQuad,
  storedAs,
  varyingOf,
  wayOf,
} from "../../ir/graphics/amd/varyings.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Binder } from "./binder.ts";

const { i32, f32 } = Type;

const attributeOf = ({ field }: AmdCall): Attribute => ({ attribute: field >> 2, channel: field & 3 });

/** Gives the word that an instruction for attributes leaves. */
export function lowerInterpolation(m: Binder, call: AmdCall): Inst {
  const { b } = m, { name, flags, data } = call, second = isSecondStep(call), isInQuad = name.includes("inreg");
  if (name === "v_interp_mov_f32") return b.bitcast(storedAs(m, attributeOf(call), parameterNumbers[call.detail]), i32);
  if (name === "lds_param_load") return b.bitcast(spreadOverQuad(m, attributeOf(call)), i32);
  const read = isInQuad ? producerOf(data[0]) : call;
  if (isInQuad && (read?.name !== "lds_param_load" || !second && data[2] !== data[0])) {
    return stepInQuad(m, call, (word, lane) => b.create(Op.quadBroadcast, i32, word, null, null, null, lane));
  }
  const weight = b.bitcast(data[isInQuad || second ? 1 : 0], f32),
    first = second ? b.bitcast(data[isInQuad ? 2 : 0], f32) : undefined;
  const part = !name.includes("_f16") ? "whole" : flags & AmdFlag.high ? "high" : "low";
  const varying = varyingOf(m, attributeOf(read!), part, wayOf(weight));
  return stepResult(m, call, interpolationStep(m, varying, second ? "p20" : "p10", weight, first));
}

/** Makes the first lane's share of what `lds_param_load` gave the flat value that it is. */
export function readProvokingValues(m: Binder): void {
  const { b, fn } = m;
  for (const shuffle of fn.find(Op.shuffle)) {
    const read = producerOf(shuffle.a);
    if (read?.name !== "lds_param_load" || !isFirstOfQuad(shuffle.b)) continue;
    fn.replace(shuffle, b.bitcast(storedAs(m.at(shuffle), attributeOf(read), "p0"), i32));
  }
}

function isFirstOfQuad(lane: Inst): boolean {
  return lane.op === Op.and && lane.a.op === Op.laneId && lane.b.isConstant && (lane.b.imm & 63) === 60;
}

/** Does an export. From gfx11, halves are in its first two registers, with no flag. */
export function lowerExport(m: Binder, { field, flags, dmask, detail, data }: AmdCall): void {
  const isPacked = detail !== 0 && field < ExportTarget.depth && !(flags & AmdFlag.compressed) &&
    !m.source.gives("colFormat");
  const sent = data.map((word, channel) => dmask >> channel & 1 && word.op !== Op.undef ? word : undefined);
  const words = isPacked ? [sent[0], sent[0], sent[1], sent[1]] : sent;
  performExport(m, {
    target: field,
    enabled: dmask,
    compressed: isPacked || (flags & AmdFlag.compressed) !== 0,
    saysValid: false,
    inAllPixels: m.exec().isAllOnes,
    registers: (type) => words.map((word) => word && m.b.bitcast(word, type)),
  });
}
