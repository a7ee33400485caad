/** Data-parallel primitives: reading the first source from a nearby lane. */
import { dppLane, isEnabled, isInRow, pickedLane } from "../../../ir/formulas/amd_lanes.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine } from "../machine.ts";

/** A vector register in another lane. An inactive lane gives 0 unless `fetchInactive`. */
export function fetchFrom(m: Machine, code: number, lane: Inst, fetchInactive: boolean): Inst {
  const offered = fetchInactive ? m.vectorInAllLanes(code) : m.b.select(m.exec(), m.vector(code), 0);
  return lane === m.laneId() ? offered : m.b.binary(Op.shuffle, offered, lane);
}

/** Whether another lane is active. */
export function isActive(m: Machine, lane: Inst): Inst {
  const { b } = m, exec = m.exec();
  if (exec.isConstant || lane === m.laneId()) return exec;
  return b.ne(b.binary(Op.shuffle, b.resize(exec, Type.i32), lane), 0);
}

/** The first source of a DPP16 or DPP8 instruction, right in the lanes that it writes. */
export function dppSource(m: Machine, i: Instruction, code: number): Inst {
  if (i.variant === "dpp8") return fetchFrom(m, code, pickedLane(m, 3, m.b.i32(i.dppControl)), i.fetchInactive);
  const parameter = m.fragment?.broadcast(i, code);
  if (parameter !== undefined) {
    return i.fetchInactive ? parameter : m.b.select(isActive(m, dppLane(m, i.dppControl)), parameter, 0);
  }
  const value = fetchFrom(m, code, dppLane(m, i.dppControl), i.fetchInactive);
  return i.boundCtrl ? m.b.select(isInRow(m, i.dppControl), value, 0) : value;
}

/** The lanes that a DPP16 instruction writes. */
export function dppLanes(m: Machine, i: Instruction): Inst {
  const { b } = m;
  let lanes = b.and(m.exec(), isEnabled(m, i.rowMask, i.bankMask));
  if (i.boundCtrl) return lanes;
  lanes = b.and(lanes, isInRow(m, i.dppControl));
  return i.fetchInactive ? lanes : b.and(lanes, isActive(m, dppLane(m, i.dppControl)));
}
