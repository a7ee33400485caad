/** Fills the registers that the hardware sets before a wave's first instruction. */
import { builtIn } from "../../ir/graphics/ports.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Instruction } from "../../isa/amd/instruction.ts";
import { EXEC_HI, EXEC_LO, TTMP0, VGPR0 } from "../../isa/amd/operand.ts";
import type { EntryPoint } from "./entry_point.ts";
import { startStage } from "./graphics/stage_start.ts";
import type { Machine } from "./machine.ts";
import { acquires, meets } from "./memory/caches.ts";
import { startInMode } from "./mode_register.ts";

/** The wave's number in its workgroup. */
export function waveNumber({ b, waveSize }: Machine): Inst {
  return b.lshr(b.unary(Op.first, b.nullary(Op.threadIndex)), Math.log2(waveSize));
}

/** The number of waves, this wave's number in the two places where chips put it, and a flag for the first wave. */
function workgroupInfo(m: Machine): Inst {
  const { b, waveSize } = m;
  const threads = [0, 1, 2].map((axis) => b.nullary(Op.groupSize, axis)).reduce((x, y) => b.mul(x, y));
  const waves = b.lshr(b.add(threads, waveSize - 1), Math.log2(waveSize)), wave = waveNumber(m);
  return b.or(b.or(waves, b.mul(wave, 1 << 6 | 1 << 20)), b.select(b.eq(wave, 0), 1 << 31, 0));
}

/** The system SGPRs, and on gfx12 the trap registers that take the place of some. */
function setWorkgroup(m: Machine, { generation, systemSgprs: system, userSgprCount }: EntryPoint): void {
  const { b } = m, id = (axis: number): Inst => b.nullary(Op.groupId, axis);
  let next = userSgprCount;
  if (generation.idsInTrapRegisters) {
    m.setScalar(TTMP0 + 9, id(0));
    m.setScalar(TTMP0 + 7, system.workgroupIdZ ? b.or(id(1), b.shl(id(2), 16)) : id(1));
    m.setScalar(TTMP0 + 8, b.shl(waveNumber(m), 25));
  } else {
    if (system.workgroupIdX) m.setScalar(next++, id(0));
    if (system.workgroupIdY) m.setScalar(next++, id(1));
    if (system.workgroupIdZ) m.setScalar(next++, id(2));
  }
  if (system.workgroupInfo) m.setScalar(next++, workgroupInfo(m));
  // Each lane has private memory of its own, so every wave's share of scratch starts at 0.
  if (system.privateSegmentWaveOffset && generation.flatScratch !== "architected") m.setScalar(next, b.i32(0));
}

function setThread(m: Machine, { generation, workitemIds }: EntryPoint): void {
  const { b } = m, ids = Array.from({ length: workitemIds }, (_, axis) => b.nullary(Op.threadId, axis));
  const words = generation.packedThreadIds ? [ids.reduce((word, id, axis) => b.or(word, b.shl(id, 10 * axis)))] : ids;
  words.forEach((word, index) => m.setVector(VGPR0 + index, word, b.fn.true));
}

/** Sets up a machine that stands in the entry block. All other registers are undefined. */
export function start(m: Machine, entry: EntryPoint, instructions: readonly Instruction[]): void {
  const { b } = m, always = b.fn.true, block = b.nullary(Op.arguments);
  startInMode(m, entry.mode);
  m.sramEcc = entry.sramEcc;
  m.meets = instructions.some(meets);
  m.acquires = (entry.generation.major < 10 || m.meets) && instructions.some(acquires);
  m.rereads = m.resources.hasGuest && instructions.some(({ opcode }) => opcode.meaning.startsWith("s_dcache_inv"));
  m.stage = entry.stage ?? null;
  const { planner } = m.resources;

  let next = 0;
  for (const data of entry.userData) {
    if (data.holds === "constant") m.setScalar(next, b.i32(data.value));
    else if (data.holds === "address") m.setScalar(next++, b.add(block, data.offset));
    else if (data.holds === "code") m.setScalar(next++, b.add(m.executableAddress(), data.offset));
    else if (data.holds === "guest") m.setScalar(next, planner.emit(b, planner.userData(data.index)));
    else if (data.holds === "builtIn") m.setScalar(next, builtIn(b, data.name));
    else {
      const word = b.load(Type.i32, always, block, data.offset, access(Space.constant, 4));
      m.setScalar(next, data.highHalf === undefined ? word : b.or(b.and(word, 0xffff), data.highHalf << 16));
    }
    next++;
  }

  if (entry.stage !== undefined) return startStage(m, entry, entry.stage);
  setWorkgroup(m, entry);
  setThread(m, entry);
  m.setScalar(EXEC_HI, b.i32(0));
  m.setMask(EXEC_LO, b.nullary(Op.threadLive));
}
