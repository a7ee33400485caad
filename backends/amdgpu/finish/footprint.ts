/** What waits and hazards need to know of an instruction: its kind, and the registers that it reads and writes. */
import { int32Table } from "../../../ir/side_tables.ts";
import { imageDataDwords } from "../../../isa/amd/image_operands.ts";
import type { Opcode } from "../../../isa/amd/instruction.ts";
import { EXEC_HI, EXEC_LO, NULL, VCC_LO, VGPR0 } from "../../../isa/amd/operand.ts";
import type { MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";

/** Bits that describe an opcode. */
export const Trait = {
  known: 1 << 0,
  valu: 1 << 1,
  salu: 1 << 2,
  smem: 1 << 3,
  /** Flat, global, scratch, buffer and image instructions. */
  vmem: 1 << 4,
  lds: 1 << 5,
  export: 1 << 6,
  transcendental: 1 << 7,
  writesExec: 1 << 8,
  readsVcc: 1 << 9,
  divFmas: 1 << 10,
  selectsLane: 1 << 11,
  permlane: 1 << 12,
  readsM0Early: 1 << 13,
  setsRegister: 1 << 14,
  getsRegister: 1 << 15,
  floatAtomic: 1 << 16,
  setsDenormals: 1 << 17,
  waits: 1 << 18,
  nop: 1 << 19,
  barrier: 1 << 20,
  swaps: 1 << 21,
  /** It loads attributes from LDS, and counts as an export. */
  direct: 1 << 22,
  /** Its waits or hazards are not modelled, so the checkers accept it nowhere. */
  unmodelled: 1 << 23,
} as const;

const BY_MEANING: readonly (readonly [number, RegExp])[] = [
  [Trait.valu, /^v_/],
  [Trait.transcendental, /^v_(s_)?(exp|log|rcp|rsq|sqrt|sin|cos)_/],
  [Trait.writesExec, /^v_cmpx_|^s_\w+_(save|wr)exec_/],
  [Trait.readsVcc, /^v_div_fmas|^s_cbranch_vcc/],
  [Trait.divFmas, /^v_div_fmas/],
  [Trait.selectsLane, /^v_(read|write)lane/],
  [Trait.permlane, /^v_permlane/],
  [Trait.readsM0Early, /^(s_movrel|s_sendmsg|v_interp)|_addtid/],
  [Trait.setsRegister, /^s_setreg/],
  [Trait.getsRegister, /^s_getreg/],
  [Trait.floatAtomic, /_atomic_f(min|max|cmpswap)/],
  [Trait.setsDenormals, /^s_denorm_mode/],
  [Trait.waits, /^s_wait(cnt$|\w+cnt$)/],
  [Trait.nop, /^s_nop$/],
  [Trait.barrier, /^s_barrier$/],
  [Trait.swaps, /^v_swap_/],
  [Trait.direct, /^lds_(param|direct)_load/],
  [Trait.unmodelled, /wmma|mfma|_bvh|^ds_(gws|ordered)|^s_(swappc|call)/],
];

function traitsOf({ meaning, format }: Opcode): number {
  const unit = /^(flat|global|scratch|m[ut]buf|mimg)$/.test(format)
    ? Trait.vmem
    : ({ smem: Trait.smem, ds: Trait.lds, exp: Trait.export } as Record<string, number>)[format] ??
      (format.startsWith("sop") ? Trait.salu : 0);
  return BY_MEANING.reduce((all, [trait, pattern]) => pattern.test(meaning) ? all | trait : all, Trait.known | unit);
}

const traitsByTarget = new Map<string, Int32Array>();

/** The registers of one instruction at a time, a code for each dword. A vector instruction's EXEC is not listed. */
export class Footprint {
  readonly reads = int32Table(64);
  readCount = 0;
  readonly writes = int32Table(24);
  writeCount = 0;
  readonly #maskDwords: number;
  /** By opcode id, filled in on demand. */
  readonly #traits: Int32Array;

  constructor({ target: { name, table }, maskDwords }: Program) {
    if (!traitsByTarget.has(name)) traitsByTarget.set(name, new Int32Array(table.opcodes.length));
    this.#traits = traitsByTarget.get(name)!;
    this.#maskDwords = maskDwords;
  }

  /** The bits of `Trait` that an instruction has. */
  traits({ opcode }: MachineInst): number {
    return this.#traits[opcode.id] ||= traitsOf(opcode);
  }

  /** Lists the registers of an instruction, and gives its traits. */
  take(inst: MachineInst): number {
    const { opcode, nsa } = inst, traits = this.traits(inst), mask = this.#maskDwords;
    this.readCount = this.writeCount = 0;
    this.#write(inst.dst, inst.dstDwords);
    this.#write(inst.sdst, inst.sdstDwords);
    this.#read(inst.src0, opcode.src0.dwords);
    this.#read(inst.src1, opcode.src1.dwords);
    this.#read(inst.src2, mask === 2 ? opcode.src2.dwords64 : opcode.src2.dwords);
    this.#read(inst.tied, inst.dstDwords);
    if (traits & Trait.writesExec) this.#write(EXEC_LO, mask);
    if (traits & Trait.swaps) this.#write(inst.src0, 1);
    if (traits & Trait.swaps) this.#read(inst.dst, 1);
    if (traits & Trait.readsVcc) this.#read(VCC_LO, mask);
    if (traits & (Trait.valu | Trait.salu)) return traits;
    this.#read(inst.src3, 1);
    if (nsa === undefined) this.#read(inst.addr, Math.max(inst.addrDwords, 1));
    else for (const code of nsa) this.#read(code, 1);
    this.#read(inst.data, opcode.format === "mimg" ? imageDataDwords(inst) : opcode.data.dwords);
    this.#read(inst.data1, opcode.data1.dwords);
    this.#read(inst.base, opcode.base.dwords);
    this.#read(inst.soffset, 1);
    this.#read(inst.sampler, 4);
    return traits;
  }

  /** Whether the instruction last taken reads a register. */
  hasRead(code: number): boolean {
    for (let i = 0; i < this.readCount; i++) if (this.reads[i] === code) return true;
    return false;
  }

  /** Whether the instruction last taken writes a register. */
  hasWrite(code: number): boolean {
    for (let i = 0; i < this.writeCount; i++) if (this.writes[i] === code) return true;
    return false;
  }

  #read(code: number, dwords: number): void {
    if (code < 0 || code === NULL || code > EXEC_HI && code < VGPR0) return;
    for (let i = 0; i < dwords; i++) this.reads[this.readCount++] = code + i;
  }

  #write(code: number, dwords: number): void {
    if (code < 0 || code === NULL) return;
    for (let i = 0; i < dwords; i++) this.writes[this.writeCount++] = code + i;
  }
}
