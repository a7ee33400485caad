/** The DS instructions that touch no memory. An inactive lane supplies 0. */
import { sendersOf, swizzled } from "../../../ir/formulas/amd_lanes.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine, Semantics } from "../machine.ts";

const activeData = (m: Machine, vgpr: number): Inst => m.b.select(m.exec(), m.vector(vgpr), 0);

/** `value` in lane `lane` of this lane's group of `width`. */
function gather(m: Machine, value: Inst, lane: Inst, width: number): Inst {
  const { b } = m;
  return b.binary(Op.shuffle, value, m.waveSize === width ? lane : b.or(lane, b.and(m.laneId(), width)));
}

/** On gfx10 and gfx11 a permute stays within 32 lanes. */
function permuteWidth({ generation: { major }, waveSize }: Machine): number {
  return major === 10 || major === 11 ? 32 : waveSize;
}

/** The lane that a permute's byte address names. */
function addressedLane(m: Machine, i: Instruction): Inst {
  return m.b.and(m.b.lshr(m.b.add(m.vector(i.addr), i.offset), 2), permuteWidth(m) - 1);
}

/** Each lane sends to the lane that it names. A lane finds its senders by ballots, and the highest one wins. */
const permute: Semantics = (m, i) => {
  const { b } = m, receiver = addressedLane(m, i), lane = m.laneId(), width = permuteWidth(m);
  const group = (predicate: Inst): Inst => {
    const all = b.ballot(b.and(m.exec(), predicate), m.waveSize);
    return m.waveSize === width ? all : b.low(b.lshr(all, b.and(lane, width)));
  };
  const senders = sendersOf(m, receiver, Math.log2(width), group);
  const sender = b.and(b.not(b.unary(Op.clz, senders)), width - 1);
  m.setVector(i.dst, b.select(b.eq(senders, 0), 0, gather(m, activeData(m, i.data), sender, width)));
};

const pull = (data: (m: Machine, vgpr: number) => Inst): Semantics => (m, i) =>
  m.setVector(i.dst, gather(m, data(m, i.data), addressedLane(m, i), permuteWidth(m)));

/** Rotations and the FFT pattern came with gfx9. Before it, their offsets permute quads. */
const swizzle: Semantics = (m, i) => {
  const pattern = m.generation.major < 9 && i.offset >= 0x8000 ? i.offset & 0x80ff : i.offset;
  m.setVector(i.dst, gather(m, activeData(m, i.addr), swizzled(m.b, m.laneId(), pattern), 32));
};

/** The semantics, by meaning. */
export const laneExchanges: Readonly<Record<string, Semantics>> = {
  ds_swizzle_b32: swizzle,
  ds_bpermute_b32: pull(activeData),
  ds_bpermute_fi_b32: pull((m, vgpr) => m.vectorInAllLanes(vgpr)),
  ds_permute_b32: permute,
};
