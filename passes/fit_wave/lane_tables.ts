/** The values that depend on nothing but `laneId`, worked out for every lane of a wave. */
import { Slots } from "../../ir/evaluate/slots.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";

/** For each lane in turn, the low and the high word of a value. */
export type LaneTable = Int32Array;

const slots = new Slots();

function word(value: Inst, table: LaneTable | undefined, index: number): number {
  return table !== undefined ? table[index] : index & 1 ? value.aux : value.imm;
}

/** Tables by instruction. An instruction is added after its operands. */
export class LaneTables {
  /** By value id, one more than its index in `tables`. */
  private readonly index: Int32Array;
  private readonly tables: LaneTable[] = [];

  constructor(fn: Fn, private readonly waveSize: number) {
    this.index = new Int32Array(fn.idLimit);
  }

  /** The table of a value that has been added and has one. */
  of(value: Inst): LaneTable | undefined {
    return value.id < this.index.length && this.index[value.id] > 0 ? this.tables[this.index[value.id] - 1] : undefined;
  }

  /** Works out an instruction's table, if it has one. */
  add(inst: Inst): LaneTable | undefined {
    const { evaluate } = inst.op, count = inst.operandCount;
    if (evaluate === null && inst.op !== Op.laneId) return undefined;
    for (let i = 0; i < count; i++) {
      if (!inst.operand(i).isConstant && this.of(inst.operand(i)) === undefined) return undefined;
    }
    const table = new Int32Array(2 * this.waveSize);
    this.index[inst.id] = this.tables.push(table);
    if (evaluate === null) {
      for (let lane = 0; lane < this.waveSize; lane++) table[2 * lane] = lane;
      return table;
    }
    const { a } = inst, b = count > 1 ? inst.b : a, c = count > 2 ? inst.c : a;
    const as = this.of(a), bs = this.of(b), cs = this.of(c);
    slots.type = inst.type;
    slots.from = a.type;
    slots.imm = inst.imm;
    for (let i = 0; i < table.length; i += 2) {
      slots.aLow = word(a, as, i), slots.aHigh = word(a, as, i + 1);
      slots.bLow = word(b, bs, i), slots.bHigh = word(b, bs, i + 1);
      slots.cLow = word(c, cs, i), slots.cHigh = word(c, cs, i + 1);
      slots.high = 0;
      evaluate(slots);
      table[i] = slots.low;
      table[i + 1] = slots.high;
    }
    return table;
  }
}

/** Whether the `count` lanes from `one` hold the same values as those from `other`. */
export function sameLanes(table: LaneTable, one: number, other: number, count: number): boolean {
  for (let i = 0; i < 2 * count; i++) if (table[2 * one + i] !== table[2 * other + i]) return false;
  return true;
}
