/** Instructions that move values between lanes, or count lanes. */
import { countHigh, countLow, inGroup, pickedLane } from "../../../ir/formulas/amd_lanes.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { EXEC_LO, isVgpr } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { fetchFrom, isActive } from "./dpp.ts";
import { alu, type Row, type Rows } from "./row.ts";

/** With no lane active this is the wave's size, which names lane 0. */
function firstActiveLane(m: Machine): Inst {
  if (m.exec().isConstant) return m.b.i32(0);
  return m.b.unary(Op.ctz, m.waveSize === 64 ? m.scalar64(EXEC_LO) : m.scalar(EXEC_LO));
}

/** The source may also be `lds_direct`, which is the same in every lane. */
function readLane(m: Machine, i: Instruction, lane: Inst): void {
  if (isVgpr(i.src0)) m.readLane(i.dst, i.src0, lane);
  else m.setScalar(i.dst, m.scalar(i.src0));
}

/** Each lane picks a lane of its own row, or of the other row of its 32: from a table, or by a register of its own. */
const permuteRow = (across: boolean): Row => () => (m, i) => {
  const { b } = m, fetchInactive = (i.opSel & 1) !== 0, boundControl = (i.opSel & 2) !== 0;
  const picked = isVgpr(i.src1)
    ? inGroup(m, 16, m.vector(i.src1))
    : pickedLane(m, 4, m.scalar(i.src1), m.scalar(i.src2));
  const lane = b.xor(picked, across ? 16 : 0);
  const lanes = fetchInactive || boundControl ? m.exec() : b.and(m.exec(), isActive(m, lane));
  m.setVector(i.dst, fetchFrom(m, i.src0, lane, fetchInactive), lanes);
};

/** It reads inactive lanes too, and does nothing in a wave of 32. */
const exchangeHalves: Row = () => (m, i) => {
  if (m.waveSize === 64) m.setVector(i.dst, fetchFrom(m, i.src0, m.b.xor(m.laneId(), 32), true));
};

/** The rows of this family. */
export const laneRows: Rows = {
  v_readlane_b32: () => (m, i) => readLane(m, i, m.scalar(i.src1)),
  v_readfirstlane_b32: () => (m, i) => readLane(m, i, firstActiveLane(m)),
  v_writelane_b32: () => (m, i) => m.writeLane(i.dst, i.src0, m.scalar(i.src1)),
  v_permlane16_b32: permuteRow(false),
  v_permlanex16_b32: permuteRow(true),
  v_permlane16_var_b32: permuteRow(false),
  v_permlanex16_var_b32: permuteRow(true),
  v_permlane64_b32: exchangeHalves,
  v_mbcnt_lo_u32_b32: alu(countLow),
  v_mbcnt_hi_u32_b32: alu(countHigh),
};
