/** Works out, lane by lane, the values that depend on nothing but the lane's number. */
import { Slots } from "../../../ir/evaluate/slots.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { int32Table } from "../../../ir/side_tables.ts";
import { bitWidth } from "../../../ir/types.ts";

/** The most instructions that are looked at for one value. */
const budget = 24;

const slots = new Slots(), laneNumbers = Int32Array.from({ length: 64 }, (_, lane) => lane);

/** A value in each lane of a wave, if it is a short formula of `laneId` and constants. */
export function laneTable(value: Inst, waveSize: number): Readonly<Int32Array> | null {
  let left = budget;
  function isFormula(inst: Inst): boolean {
    const { op } = inst;
    if (--left < 0 || bitWidth(inst.type) > 32) return false;
    if (op === Op.const || op === Op.laneId) return true;
    const count = inst.operandCount;
    return op.evaluate !== null && isFormula(inst.a) && (count < 2 || isFormula(inst.b)) &&
      (count < 3 || isFormula(inst.c));
  }
  // A value that the formula uses twice is computed once.
  const tables = new Map<number, Int32Array>();
  function tableOf(inst: Inst): Int32Array {
    let table = tables.get(inst.id);
    if (table === undefined) tables.set(inst.id, table = compute(inst));
    return table;
  }
  function compute(inst: Inst): Int32Array {
    const { op } = inst;
    if (op === Op.const) return int32Table(waveSize).fill(inst.imm);
    if (op === Op.laneId) return laneNumbers.subarray(0, waveSize);
    const count = inst.operandCount, a = tableOf(inst.a);
    const b = count > 1 ? tableOf(inst.b) : a, c = count > 2 ? tableOf(inst.c) : b;
    const table = int32Table(waveSize);
    slots.type = inst.type;
    slots.from = inst.a.type;
    slots.imm = inst.imm;
    for (let lane = 0; lane < waveSize; lane++) {
      slots.aLow = a[lane];
      slots.bLow = b[lane];
      slots.cLow = c[lane];
      op.evaluate!(slots);
      table[lane] = slots.low;
    }
    return table;
  }
  return isFormula(value) ? tableOf(value) : null;
}
