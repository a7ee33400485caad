/** Fills the registers that the hardware sets before a wave's first instruction. */
import type { Inst } from "../../ir/instruction.ts";
import { access, Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { EXEC_HI, EXEC_LO, VGPR0 } from "../../isa/amd/operand.ts";
import type { EntryPoint } from "./entry_point.ts";
import type { Machine } from "./machine.ts";
import { startInMode } from "./mode_register.ts";

/** The number of waves, this wave's number in the two places where chips put it, and a flag for the first wave. */
function workgroupInfo({ b, waveSize }: Machine): Inst {
  const threads = [0, 1, 2].map((axis) => b.nullary(Op.groupSize, axis)).reduce((x, y) => b.mul(x, y));
  const shift = Math.log2(waveSize), waves = b.lshr(b.add(threads, waveSize - 1), shift);
  const wave = b.lshr(b.unary(Op.first, b.nullary(Op.threadIndex)), shift);
  return b.or(b.or(waves, b.mul(wave, 1 << 6 | 1 << 20)), b.select(b.eq(wave, 0), 1 << 31, 0));
}

/** Sets up a machine that stands in the entry block. All other registers are undefined. */
export function start(m: Machine, entry: EntryPoint): void {
  const { b } = m, always = b.fn.true, block = b.nullary(Op.arguments);
  startInMode(m, entry.mode);

  let next = 0;
  for (const data of entry.userData) {
    if (data.holds === "constant") m.setScalar(next, b.i32(data.value));
    else if (data.holds === "address") m.setScalar(next++, b.add(block, data.offset));
    else m.setScalar(next, b.load(Type.i32, always, block, data.offset, access(Space.constant, 4)));
    next++;
  }

  const system = entry.systemSgprs;
  next = entry.userSgprCount;
  if (system.workgroupIdX) m.setScalar(next++, b.nullary(Op.groupId, 0));
  if (system.workgroupIdY) m.setScalar(next++, b.nullary(Op.groupId, 1));
  if (system.workgroupIdZ) m.setScalar(next++, b.nullary(Op.groupId, 2));
  if (system.workgroupInfo) m.setScalar(next++, workgroupInfo(m));
  // Each lane has private memory of its own, so every wave's share of scratch starts at 0.
  if (system.privateSegmentWaveOffset) m.setScalar(next, b.i32(0));

  for (let axis = 0; axis < entry.workitemIds; axis++) m.setVector(VGPR0 + axis, b.nullary(Op.threadId, axis), always);
  m.setScalar(EXEC_HI, b.i32(0));
  m.setMask(EXEC_LO, b.nullary(Op.threadLive));
}
