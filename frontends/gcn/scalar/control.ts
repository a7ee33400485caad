/** Branches, calls, barriers, hardware registers, and the instructions that only affect timing. */
import type { Inst } from "../../../ir/instruction.ts";
import { Aperture, Scope } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { EXEC_HI, EXEC_LO, VCC_LO } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { readMode, writeMode } from "../mode_register.ts";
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

const HardwareRegister = { mode: 1, memoryBases: 15, flatScratchLow: 20, flatScratchHigh: 21 } as const;

/** The register, first bit and mask that `s_getreg` and `s_setreg` name. */
function hardwareField({ simm16 }: Instruction): [register: number, first: number, mask: number] {
  const first = simm16 >> 6 & 31;
  return [simm16 & 63, first, -1 >>> 31 - (simm16 >> 11 & 31) << first];
}

const setRegister: Semantics = (m, i) => {
  const [register, first, mask] = hardwareField(i), value = m.scalar(i.src0);
  if (register === HardwareRegister.mode) {
    writeMode(m, value, first, mask);
  } else if (register !== HardwareRegister.flatScratchLow && register !== HardwareRegister.flatScratchHigh) {
    m.refuse("writing this hardware register is not supported");
  } else if (!value.isZero && m.b.fn.kernel!.privateBytes > 0) {
    // In a kernel with no scratch memory, LLVM may add an offset that the hardware was never asked for.
    m.refuse("flat scratch is set to something other than the wave's own scratch memory");
  }
};

const getRegister: Semantics = (m, i) => {
  const [register, first, mask] = hardwareField(i);
  if (register === HardwareRegister.mode) return m.setScalar(i.dst, readMode(m, first, mask));
  const bits = register === HardwareRegister.memoryBases
    ? Aperture.shared | Aperture.private >>> 16
    : register === HardwareRegister.flatScratchLow || register === HardwareRegister.flatScratchHigh
    ? 0
    : m.refuse("reading this hardware register is not supported");
  m.setScalar(i.dst, m.b.i32((bits & mask) >>> first));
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

/** The semantics, by mnemonic. */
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
  // Waiting for stores to land is how this hardware releases them to the rest of the device.
  s_waitcnt_vscnt: (m) => void m.b.nullary(Op.fence, Scope.device),

  s_getreg_b32: getRegister,
  s_setreg_b32: setRegister,
  s_setreg_imm32_b32: setRegister,
  s_round_mode: (m, i) => writeMode(m, m.b.i32(i.simm16), ModeBit.round, 15 << ModeBit.round),
  s_denorm_mode: (m, i) => writeMode(m, m.b.i32(i.simm16), ModeBit.denormals, 15 << ModeBit.denormals),

  // These change when things happen, not what: every IR op is complete before the next.
  s_nop: nothing,
  s_waitcnt: nothing,
  s_waitcnt_vmcnt: nothing,
  s_waitcnt_expcnt: nothing,
  s_waitcnt_lgkmcnt: nothing,
  s_waitcnt_depctr: nothing,
  s_wait_idle: nothing,
  s_clause: nothing,
  s_inst_prefetch: nothing,
  s_icache_inv: nothing,
  s_sleep: nothing,
  s_wakeup: nothing,
  s_setprio: nothing,
  s_version: nothing,
  s_incperflevel: nothing,
  s_decperflevel: nothing,
  s_ttracedata: nothing,
  s_ttracedata_imm: nothing,
};
