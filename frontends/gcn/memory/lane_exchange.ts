/** The DS instructions that touch no memory. Each stays within a group of 32 lanes, and an inactive lane supplies 0. */
import { sendersOf, swizzled } from "../../../ir/formulas/amd_lanes.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine, Semantics } from "../machine.ts";

/** A vector register in lane `lane`, from 0 to 31, of this lane's group. */
function gather(m: Machine, vgpr: number, lane: Inst): Inst {
  const { b } = m, value = b.select(m.exec(), m.vector(vgpr), 0);
  return b.binary(Op.shuffle, value, m.waveSize === 32 ? lane : b.or(lane, b.and(m.laneId(), 32)));
}

/** The lane that a permute's byte address names. */
function addressedLane(m: Machine, i: Instruction): Inst {
  return m.b.and(m.b.lshr(m.b.add(m.vector(i.addr), i.offset), 2), 31);
}

/** Each lane sends to the lane that it names. A lane finds its senders by five ballots, and the highest one wins. */
const permute: Semantics = (m, i) => {
  const { b } = m, receiver = addressedLane(m, i), lane = m.laneId();
  const group = (predicate: Inst): Inst => {
    const all = b.ballot(b.and(m.exec(), predicate), m.waveSize);
    return m.waveSize === 32 ? all : b.low(b.lshr(all, b.and(lane, 32)));
  };
  const senders = sendersOf(m, receiver, 5, group);
  const sender = b.and(b.xor(b.unary(Op.clz, senders), 31), 31);
  m.setVector(i.dst, b.select(b.eq(senders, 0), 0, gather(m, i.data, sender)));
};

/** The semantics, by mnemonic. */
export const laneExchanges: Readonly<Record<string, Semantics>> = {
  ds_swizzle_b32: (m, i) => m.setVector(i.dst, gather(m, i.addr, swizzled(m.b, m.laneId(), i.offset))),
  ds_bpermute_b32: (m, i) => m.setVector(i.dst, gather(m, i.data, addressedLane(m, i))),
  ds_permute_b32: permute,
};
