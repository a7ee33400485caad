/**
 * Moves within a lane, including those whose registers are offset by M0. Past the kernel's last register a read gives
 * v0 and a write is dropped. An offset that is not constant makes a choice among all the registers that it can reach.
 */
import { asWord, field, half, withHalf } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { M0, VGPR0 } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { writeResult, writtenLanes } from "./results.ts";
import { alu, noClamp, type Row, type Rows } from "./row.ts";
import { packedSource, source, sourceAt } from "./sources.ts";

/** How far from the register that an operand names is the one that it uses. */
type Offset = (m: Machine) => Inst;

const wholeM0: Offset = (m) => m.scalar(M0);
const lowM0: Offset = (m) => field(m.b, m.scalar(M0), 0, 10);
const highM0: Offset = (m) => field(m.b, m.scalar(M0), 16, 10);
const first = sourceAt(0, "b32");

function readRelative(m: Machine, i: Instruction, base: number, offset: Inst): Inst {
  const reach = VGPR0 + m.vgprCount - base;
  if (offset.isConstant) return source(m, i, first, offset.imm >>> 0 < reach ? base + offset.imm : VGPR0);
  let value = source(m, i, first, VGPR0);
  for (let k = 0; k < reach; k++) value = m.b.select(m.b.eq(offset, k), source(m, i, first, base + k), value);
  return value;
}

function writeRelative(m: Machine, i: Instruction, base: number, offset: Inst, value: Inst): void {
  const reach = VGPR0 + m.vgprCount - base, lanes = writtenLanes(m, i);
  if (!offset.isConstant) {
    for (let k = 0; k < reach; k++) writeResult(m, i, value, m.b.and(lanes, m.b.eq(offset, k)), base + k);
  } else if (offset.imm >>> 0 < reach) writeResult(m, i, value, lanes, base + offset.imm);
}

const moveRelative = (from: Offset | null, to: Offset | null): Row => () => (m, i) => {
  const value = from ? readRelative(m, i, i.src0, from(m)) : source(m, i, first);
  if (i.clamp) noClamp(m);
  if (to) writeRelative(m, i, i.dst, to(m), value);
  else writeResult(m, i, value);
};

const swap = (from: Offset, to: Offset): Row => () => (m, i) => {
  const sourceOffset = from(m), destinationOffset = to(m);
  const x = readRelative(m, i, i.src0, sourceOffset), y = readRelative(m, i, i.dst, destinationOffset);
  writeRelative(m, i, i.dst, destinationOffset, x);
  writeRelative(m, i, i.src0, sourceOffset, y);
};

const swapHalves: Row = () => (m, i) => {
  const { b } = m, fromHigh = (i.opSel & 1) !== 0, toHigh = (i.opSel & 8) !== 0;
  const x = half(b, m.vector(i.src0), fromHigh), y = half(b, m.vector(i.dst), toHigh);
  m.setVector(i.dst, withHalf(b, m.vector(i.dst), x, toHigh));
  m.setVector(i.src0, withHalf(b, m.vector(i.src0), y, fromHigh));
};

/** One word of each source, by `op_sel` alone. */
const movePair: Row = () => (m, i) => {
  if (i.clamp || (i.neg | i.negHi) !== 0) m.refuse("neg and clamp have no known meaning for this instruction");
  const [low, high] = [0, 1].map((index) => asWord(m.b, packedSource(m, i, sourceAt(index, "pk_f32")).low));
  writeResult(m, i, m.b.pack(low, high));
};

const noOffset: Offset = (m) => m.b.i32(0);
const nothing: Row = () => () => {};

/** The rows of this family. */
export const moveRows: Rows = {
  v_nop: nothing,
  v_pipeflush: nothing,
  // It clears the exception flags, which no lifted instruction can read.
  v_clrexcp: nothing,
  "v_mov_b*": alu((_m, x) => x),
  v_pk_mov_b32: movePair,
  "v_cndmask_b*": alu(({ b }, x, y, condition) => b.select(condition, y, x)),
  v_movrels_b32: moveRelative(wholeM0, null),
  v_movreld_b32: moveRelative(null, wholeM0),
  v_movrelsd_b32: moveRelative(wholeM0, wholeM0),
  v_movrelsd_2_b32: moveRelative(lowM0, highM0),
  v_swap_b16: swapHalves,
  v_swap_b32: swap(noOffset, noOffset),
  v_swaprel_b32: swap(lowM0, highM0),
};
