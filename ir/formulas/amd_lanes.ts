/**
 * Which lanes AMD's cross-lane operations read. Each is written as the lane's own number with only low bits changed, so
 * that known-bits analysis can see how far a value travels.
 */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";

/** A builder, and the wave that it builds for. */
export interface Wave {
  readonly b: Builder;
  readonly waveSize: number;
  laneId(): Inst;
  refuse(message: string): never;
}

/** The first control of each kind of DPP16. Those below `shiftLeft` permute a quad. */
const Control = {
  shiftLeft: 0x100,
  shiftRight: 0x110,
  rotate: 0x120,
  waveShiftLeft: 0x130,
  waveRotateLeft: 0x134,
  waveShiftRight: 0x138,
  waveRotateRight: 0x13c,
  mirror: 0x140,
  halfMirror: 0x141,
  broadcast15: 0x142,
  broadcast31: 0x143,
  share: 0x150,
  xor: 0x160,
} as const;

/** The lane at `place` in this lane's aligned group of `size`. */
export function inGroup(m: Wave, size: number, place: Inst): Inst {
  return m.b.or(m.b.and(m.laneId(), -size), m.b.and(place, size - 1));
}

/**
 * The lane that a table picks within each group of `2 ** bits` lanes. The table has a field of that many bits for each
 * place in the group: up to eight in `low`, and the rest in `high`.
 */
export function pickedLane(m: Wave, bits: number, low: Inst, high: Inst = low): Inst {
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

/** The lane that DPP16 reads. A shift wraps round its row or its wave here, and `isInRow` tells when. */
export function dppLane(m: Wave, control: number): Inst {
  const { b } = m, lane = m.laneId(), amount = control & 15;
  if (control < Control.shiftLeft) return pickedLane(m, 2, b.i32(control));
  if (control === Control.mirror) return b.xor(lane, 15);
  if (control === Control.halfMirror) return b.xor(lane, 7);
  if (control === Control.waveShiftLeft || control === Control.waveRotateLeft) return inGroup(m, 64, b.add(lane, 1));
  if (control === Control.waveShiftRight || control === Control.waveRotateRight) return inGroup(m, 64, b.sub(lane, 1));
  // The rows that have no row before them to hear from read their own lanes.
  if (control === Control.broadcast15) return b.select(b.ult(lane, 16), lane, b.sub(b.and(lane, 48), 1));
  if (control === Control.broadcast31) return b.binary(Op.umin, lane, 31);
  switch (control - amount) {
    case Control.shiftLeft:
      return inGroup(m, 16, b.add(lane, amount));
    case Control.shiftRight:
    case Control.rotate:
      return inGroup(m, 16, b.sub(lane, amount));
    case Control.share:
      return inGroup(m, 16, b.i32(amount));
    case Control.xor:
      return b.xor(lane, amount);
    default:
      return m.refuse("this DPP control is not supported");
  }
}

/** Whether the lane that DPP16 reads is there without wrapping. */
export function isInRow(m: Wave, control: number): Inst {
  const { b } = m, amount = control & 15;
  if (control - amount === Control.shiftLeft) return b.ult(b.and(m.laneId(), 15), 16 - amount);
  if (control - amount === Control.shiftRight) return b.binary(Op.ule, b.i32(amount), b.and(m.laneId(), 15));
  if (control === Control.waveShiftLeft) return b.ne(m.laneId(), 63);
  return control === Control.waveShiftRight ? b.ne(m.laneId(), 0) : b.fn.true;
}

/** Whether DPP16's masks let this lane be written. A row is 16 lanes, and a bank is the same quad of every row. */
export function isEnabled(m: Wave, rowMask: number, bankMask: number): Inst {
  const { b } = m;
  let quads = 0;
  for (let row = 0; row * 16 < m.waveSize; row++) quads |= (rowMask >> row & 1 ? bankMask & 15 : 0) << row * 4;
  if (quads === (1 << m.waveSize / 4) - 1) return b.fn.true;
  return b.ne(b.and(b.lshr(b.i32(quads), b.lshr(m.laneId(), 2)), 1), 0);
}

/** `addend` plus the bits of `mask` that stand for lower lanes, among lanes 0 to 31. */
export function countLow(m: Wave, mask: Inst, addend: Inst): Inst {
  const { b } = m, lane = m.laneId(), narrow = m.waveSize === 32;
  if (mask.isAllOnes) return b.add(narrow ? lane : b.binary(Op.umin, lane, 32), addend);
  const below = b.not(b.shl(b.i32(-1), lane));
  return b.add(b.unary(Op.popcount, b.and(mask, narrow ? below : b.select(b.ult(lane, 32), below, -1))), addend);
}

/** The same among lanes 32 to 63. Counting all ones in both halves is how code asks for its lane's number. */
export function countHigh(m: Wave, mask: Inst, addend: Inst): Inst {
  if (m.waveSize === 32) return addend;
  const { b } = m, lane = m.laneId();
  if (mask.isAllOnes) {
    const countsLow = addend.op === Op.umin && addend.a === lane && addend.b === b.i32(32);
    return countsLow ? lane : b.add(b.sub(b.binary(Op.umax, lane, 32), 32), addend);
  }
  const below = b.select(b.ult(lane, 32), 0, b.not(b.shl(b.i32(-1), lane)));
  return b.add(b.unary(Op.popcount, b.and(mask, below)), addend);
}

/** The lane that a `ds_swizzle_b32` pattern has `lane` read. */
export function swizzled(b: Builder, lane: Inst, pattern: number): Inst {
  const mask = pattern & 31;
  if (pattern >= 0xe000) {
    const butterfly = b.lshr(b.lshr(b.unary(Op.bitreverse, lane), 27), b.unary(Op.popcount, b.i32(mask)));
    return b.or(butterfly, b.and(lane, mask));
  }
  if (pattern >= 0xc000) {
    const rotation = (pattern >> 5 & 31) * (pattern & 0x400 ? -1 : 1);
    return b.or(b.and(lane, mask), b.and(b.add(lane, rotation), 31 & ~mask));
  }
  if (pattern >= 0x8000) return b.or(b.and(lane, 28), b.and(b.lshr(b.i32(pattern), b.shl(b.and(lane, 3), 1)), 3));
  return b.xor(b.or(b.and(lane, mask), pattern >> 5 & 31), pattern >> 10 & 31);
}

/** For a push between lanes: the lanes whose `receiver`, of `bits` bits, is this lane. `group` takes a ballot. */
export function sendersOf(m: Wave, receiver: Inst, bits: number, group: (predicate: Inst) => Inst): Inst {
  const { b } = m, lane = m.laneId();
  let senders = group(b.fn.true);
  for (let bit = 1; bit < 1 << bits; bit *= 2) {
    const set = group(b.ne(b.and(receiver, bit), 0));
    senders = b.and(senders, b.select(b.eq(b.and(lane, bit), 0), b.not(set), set));
  }
  return senders;
}
