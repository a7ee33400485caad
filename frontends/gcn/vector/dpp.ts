/**
 * Data-parallel primitives: reading the first source from a nearby lane. Each source lane is written as the lane's own
 * number with only low bits changed, so that known-bits analysis can see how far a value travels.
 */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Dpp, type Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine } from "../machine.ts";

/** The lane at `place` in this lane's aligned group of `size`. */
function inGroup(m: Machine, size: number, place: Inst): Inst {
  return m.b.or(m.b.and(m.laneId(), -size), m.b.and(place, size - 1));
}

/**
 * The lane that a table picks within each group of `2 ** bits` lanes. The table has a field of that many bits for each
 * place in the group: up to eight in `low`, and the rest in `high`.
 */
export function pickedLane(m: Machine, bits: number, low: Inst, high: Inst = low): Inst {
  const { b } = m, lane = m.laneId(), size = 1 << bits;
  if (low.isConstant && high.isConstant) {
    const first = low.imm & size - 1;
    let swaps = true, broadcasts = true;
    for (let place = 1; place < size; place++) {
      const picked = (place < 8 ? low : high).imm >>> (place & 7) * bits & size - 1;
      swaps &&= picked === (place ^ first);
      broadcasts &&= picked === first;
    }
    if (swaps) return b.xor(lane, first);
    if (broadcasts) return inGroup(m, size, b.i32(first));
  }
  const table = low === high ? low : b.select(b.eq(b.and(lane, 8), 0), low, high);
  return inGroup(m, size, b.lshr(table, b.mul(b.and(lane, Math.min(size, 8) - 1), bits)));
}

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

/** The lane that DPP16 reads. A shift wraps round its row here, and `isInRow` tells when. */
function sourceLane(m: Machine, control: number): Inst {
  const { b } = m, lane = m.laneId(), amount = control & 15;
  if (control < Dpp.ROW_SHL) return pickedLane(m, 2, b.i32(control));
  if (control === Dpp.ROW_MIRROR) return b.xor(lane, 15);
  if (control === Dpp.ROW_HALF_MIRROR) return b.xor(lane, 7);
  switch (control - amount) {
    case Dpp.ROW_SHL:
      return inGroup(m, 16, b.add(lane, amount));
    case Dpp.ROW_SHR:
    case Dpp.ROW_ROR:
      return inGroup(m, 16, b.sub(lane, amount));
    case Dpp.ROW_SHARE:
      return inGroup(m, 16, b.i32(amount));
    case Dpp.ROW_XMASK:
      return b.xor(lane, amount);
    default:
      return m.refuse("this DPP control is not supported");
  }
}

function isInRow(m: Machine, control: number): Inst {
  const { b } = m, amount = control & 15;
  if (control - amount === Dpp.ROW_SHL) return b.ult(b.and(m.laneId(), 15), 16 - amount);
  if (control - amount === Dpp.ROW_SHR) return b.binary(Op.ule, b.i32(amount), b.and(m.laneId(), 15));
  return b.fn.true;
}

/** The first source of a DPP16 or DPP8 instruction, right in the lanes that it writes. */
export function dppSource(m: Machine, i: Instruction, code: number): Inst {
  if (i.variant === "dpp8") return fetchFrom(m, code, pickedLane(m, 3, m.b.i32(i.dppControl)), i.fetchInactive);
  const value = fetchFrom(m, code, sourceLane(m, i.dppControl), i.fetchInactive);
  return i.boundCtrl ? m.b.select(isInRow(m, i.dppControl), value, 0) : value;
}

/** The lanes that a DPP16 instruction writes. A row is 16 lanes, and a bank is the same quad of every row. */
export function dppLanes(m: Machine, i: Instruction): Inst {
  const { b } = m;
  let lanes = m.exec(), quads = 0;
  for (let row = 0; row * 16 < m.waveSize; row++) quads |= (i.rowMask >> row & 1 ? i.bankMask : 0) << row * 4;
  if (quads !== (1 << m.waveSize / 4) - 1) {
    lanes = b.and(lanes, b.ne(b.and(b.lshr(b.i32(quads), b.lshr(m.laneId(), 2)), 1), 0));
  }
  if (i.boundCtrl) return lanes;
  lanes = b.and(lanes, isInRow(m, i.dppControl));
  return i.fetchInactive ? lanes : b.and(lanes, isActive(m, sourceLane(m, i.dppControl)));
}
