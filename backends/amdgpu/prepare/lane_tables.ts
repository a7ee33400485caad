/** Works out, lane by lane, the values that depend on nothing but the lane's number. */
import { Slots } from "../../../ir/evaluate/slots.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { int32Table } from "../../../ir/side_tables.ts";
import { bitWidth } from "../../../ir/types.ts";

/** The most instructions that are looked at for one value. */
const budget = 24;

const slots = new Slots();

/** A value in each lane of a wave, if it is a short formula of `laneId` and constants. */
export function laneTable(value: Inst, waveSize: number): Int32Array | null {
  let left = budget;
  function tableOf(inst: Inst): Int32Array | null {
    const { op } = inst, table = int32Table(waveSize);
    if (--left < 0 || bitWidth(inst.type) > 32) return null;
    if (op === Op.const) return table.fill(inst.imm);
    if (op === Op.laneId) return table.map((_, lane) => lane);
    if (op.evaluate === null) return null;
    const count = inst.operandCount, a = tableOf(inst.a);
    const b = count > 1 ? a && tableOf(inst.b) : a, c = count > 2 ? b && tableOf(inst.c) : b;
    if (a === null || b === null || c === null) return null;
    Object.assign(slots, { type: inst.type, from: inst.a.type, imm: inst.imm });
    for (let lane = 0; lane < waveSize; lane++) {
      slots.aLow = a[lane];
      slots.bLow = b[lane];
      slots.cLow = c[lane];
      op.evaluate(slots);
      table[lane] = slots.low;
    }
    return table;
  }
  return tableOf(value);
}
