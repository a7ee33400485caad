/** Branches, calls, barriers, hardware registers, and the instructions that only affect timing. */
import { nggMessage } from "../../../ir/graphics/amd/exports.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Aperture } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { EXEC_HI, EXEC_LO, M0, VCC_LO } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { checkScratchBase } from "../memory/flat.ts";
import { readMode, writeMode } from "../mode_register.ts";
import { waveNumber } from "../start.ts";
import { ModeBit } from "../state/mode.ts";

const nothing: Semantics = () => {};
const branchIf = (condition: (m: Machine) => Inst): Semantics => (m) => void (m.transfer = condition(m));
const neverTaken = branchIf((m) => m.b.fn.false);

/** Puts the address of the next instruction in `dst`. */
function link(m: Machine, i: Instruction): void {
  m.setScalar(i.dst, m.b.add(m.executableAddress(), i.address + i.size));
}

/** The trap that the HSA ABI gives to `abort`, and so to a failed assertion. It ends the wave. */
const abortTrap = 2;

/** The message that gives up the vector registers before the last stores have landed, from gfx11. */
const deallocateMessage = 3;
/** The message with which a shader asks for room for the primitives that it builds. */
const allocateMessage = 9;

/** The hardware registers that mean something here: their numbers, and the generations that have them there. */
const hardwareRegisters = [
  { name: "mode", id: 1, first: 7, last: 12 },
  { name: "memoryBases", id: 15, first: 9, last: 11 },
  { name: "flatScratch", id: 20, first: 10, last: 12 },
  { name: "flatScratch", id: 21, first: 10, last: 12 },
  { name: "scheduling", id: 26, first: 12, last: 12 },
] as const;

/** What `s_getreg` and `s_setreg` name. */
interface HardwareField {
  readonly register: typeof hardwareRegisters[number]["name"] | undefined;
  readonly first: number;
  readonly mask: number;
}

function hardwareField({ generation: { major } }: Machine, { simm16 }: Instruction): HardwareField {
  const register = hardwareRegisters.find(({ id, first, last }) =>
    id === (simm16 & 63) && first <= major && major <= last
  );
  const first = simm16 >> 6 & 31, field = -1 >>> 31 - (simm16 >> 11 & 31) << first;
  // gfx12 has no bits for the clamp and IEEE modes.
  const absent = register?.name === "mode" && major === 12 ? 1 << ModeBit.dx10Clamp | 1 << ModeBit.ieee : 0;
  return { register: register?.name, first, mask: field & ~absent };
}

const setRegister: Semantics = (m, i) => {
  const { register, first, mask } = hardwareField(m, i), value = m.scalar(i.src0);
  if (register === "mode") writeMode(m, value, first, mask);
  else if (register === "flatScratch") checkScratchBase(m, value);
  else if (register !== "scheduling") m.refuse("writing this hardware register is not supported");
};

const getRegister: Semantics = (m, i) => {
  const { register, first, mask } = hardwareField(m, i);
  if (register === "mode") return m.setScalar(i.dst, readMode(m, first, mask));
  if (register !== "memoryBases" && register !== "flatScratch") {
    m.refuse("reading this hardware register is not supported");
  }
  const bits = register === "memoryBases" ? Aperture.shared | Aperture.private >>> 16 : 0;
  m.setScalar(i.dst, m.b.i32((bits & mask) >>> first));
};

/** Whether a split barrier's number is the workgroup's. The null barrier and the trap handler's do nothing. */
function isWorkgroupBarrier(m: Machine, id: Inst): boolean {
  if (!id.isConstant || id.imm > 0 || id.imm < -2) m.refuse("named barriers are not supported");
  return id.imm === -1;
}

/** Every wave signals a split barrier once, while only some need wait for it. So the signal is the whole barrier. */
const signal = (tellsFirst: boolean): Semantics => (m, i) => {
  const { b } = m, id = m.scalar(i.src0), isReal = isWorkgroupBarrier(m, i.src0 === M0 ? b.and(id, 31) : id);
  if (isReal) b.nullary(Op.barrier);
  if (tellsFirst) m.setScc(isReal ? b.eq(waveNumber(m), 0) : b.fn.false);
};

/** A loop that runs the low half of a wave of 64 and then the high half, keeping the other half's EXEC in `dst`. */
const subvectorLoop = (end: boolean): Semantics => (m, i) => {
  if (m.waveSize !== 64) m.refuse("a subvector loop needs a wave of 64");
  const { b } = m, low = m.scalar(EXEC_LO), high = m.scalar(EXEC_HI), saved = m.scalar(i.dst);
  if (end) {
    const done = b.ne(high, 0), again = m.transfer = b.and(b.not(done), b.ne(saved, 0));
    m.setScalar(i.dst, b.select(again, low, saved));
    m.setScalar(EXEC_LO, b.select(done, saved, b.select(again, 0, low)));
    m.setScalar(EXEC_HI, b.select(again, saved, high));
  } else {
    const skip = m.transfer = b.eq(b.or(low, high), 0), lowEmpty = b.eq(low, 0);
    m.setScalar(i.dst, b.select(skip, saved, b.select(lowEmpty, 0, high)));
    m.setScalar(EXEC_HI, b.select(lowEmpty, high, 0));
  }
};

/** The semantics, by meaning. */
export const scalarControl: Readonly<Record<string, Semantics>> = {
  s_endpgm: nothing,
  s_code_end: (m) => m.refuse("control reaches the padding after the code"),
  s_trap(m, i) {
    if (i.simm16 !== abortTrap) m.refuse("this trap needs a trap handler");
    m.b.create(Op.trap, Type.void, m.b.fn.true);
  },
  s_branch: nothing,
  s_cbranch_scc0: branchIf((m) => m.b.not(m.scc())),
  s_cbranch_scc1: branchIf((m) => m.scc()),
  s_cbranch_vccz: branchIf((m) => m.b.not(m.nonZero(VCC_LO))),
  s_cbranch_vccnz: branchIf((m) => m.nonZero(VCC_LO)),
  s_cbranch_execz: branchIf((m) => m.b.not(m.nonZero(EXEC_LO))),
  s_cbranch_execnz: branchIf((m) => m.nonZero(EXEC_LO)),
  // No debugger is attached.
  s_cbranch_cdbgsys: neverTaken,
  s_cbranch_cdbguser: neverTaken,
  s_cbranch_cdbgsys_or_user: neverTaken,
  s_cbranch_cdbgsys_and_user: neverTaken,
  s_subvector_loop_begin: subvectorLoop(false),
  s_subvector_loop_end: subvectorLoop(true),

  s_getpc_b64: link,
  s_call_b64: link,
  s_setpc_b64: (m, i) => void (m.transfer = m.scalar(i.src0)),
  s_swappc_b64(m, i) {
    m.transfer = m.scalar(i.src0);
    link(m, i);
  },

  s_barrier: (m) => void m.b.nullary(Op.barrier),
  s_barrier_signal: signal(false),
  s_barrier_signal_isfirst: signal(true),
  s_barrier_wait: (m, i) => void isWorkgroupBarrier(m, m.b.i32(i.simm16)),
  s_get_waveid_in_workgroup: (m, i) => m.setScalar(i.dst, waveNumber(m)),
  s_sendmsg(m, i) {
    if (m.stage?.kind === "vertex" && (i.simm16 & 15) === allocateMessage) m.refuse(nggMessage);
    if (m.generation.major < 11 || i.simm16 !== deallocateMessage) m.refuse("this message is not supported");
  },

  s_getreg_b32: getRegister,
  s_setreg_b32: setRegister,
  s_setreg_imm32_b32: setRegister,
  s_round_mode: (m, i) => writeMode(m, m.b.i32(i.simm16), ModeBit.round, 15 << ModeBit.round),
  s_denorm_mode: (m, i) => writeMode(m, m.b.i32(i.simm16), ModeBit.denormals, 15 << ModeBit.denormals),

  // These change when things happen, not what: every IR op is complete before the next.
  s_nop: nothing,
  s_delay_alu: nothing,
  s_wait_event: nothing,
  s_wait_idle: nothing,
  s_clause: nothing,
  s_inst_prefetch: nothing,
  s_sleep: nothing,
  s_sleep_var: nothing,
  s_wakeup: nothing,
  s_setprio: nothing,
  s_version: nothing,
  s_incperflevel: nothing,
  s_decperflevel: nothing,
  s_ttracedata: nothing,
  s_ttracedata_imm: nothing,
};
