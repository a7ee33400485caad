/** A function in the machine IR. Until registers are allocated it is in SSA: each register is written once, and whole. */
import type { Fn } from "../../../ir/function.ts";
import type { Kernel } from "../../../ir/kernel.ts";
import type { WaveSize } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { type Kind, type MachineBlock, MachineInst } from "./instruction.ts";
import { File, FIRST_REGISTER, REGISTER_LIMIT, virtual } from "./operand.ts";
import type { Target } from "./target.ts";

/**
 * How it is entered and left. A `kernel` follows the HSA ABI. A `shader` has its arguments in registers, and ends with
 * `s_endpgm`, or with `leave` if it has results: it then runs on into whatever the driver puts after it. A `function`
 * is called with its return address in s[30:31] and its stack pointer in s32, must keep the registers that LLVM's
 * convention has a callee keep, and ends with `leave`.
 */
export type Convention = "kernel" | "shader" | "function";

/**
 * What the hardware can give a kernel in registers. Where it is depends on what else is asked for, scratch included, so
 * the allocator decides. On a generation with `packedThreadIds`, all the `threadId`s are one virtual register. On one
 * with `idsInTrapRegisters`, the code reads those itself, and a `groupId` that it needs has the operand `NONE`.
 */
export type KernelInput =
  | "dispatch"
  | "arguments"
  | "groupId.x"
  | "groupId.y"
  | "groupId.z"
  | "threadId.x"
  | "threadId.y"
  | "threadId.z";

/** A virtual register that is defined on entry, by no instruction. It may be moved elsewhere afterwards. */
export interface Input {
  readonly operand: number;
  /** For a kernel, what it holds; otherwise the code of the physical register that it arrives in. */
  readonly from: KernelInput | number;
}

/** The MODE register on entry, in the numbers of its fields. Doubles and halves share theirs. */
export interface FloatMode {
  readonly round32: number;
  readonly round64: number;
  readonly denormals32: number;
  readonly denormals64: number;
  /** gfx12 has neither of these bits. */
  readonly ieee: boolean;
  readonly dx10Clamp: boolean;
}

/** What allocation has settled. */
export interface Allocation {
  /** One more than the highest numbered register of each file that the code may touch. */
  readonly sgprs: number;
  readonly vgprs: number;
  /** A pair of scalar registers that no value has, for the sequences that later stages insert. */
  readonly spare: number;
  /** The dwords kept in lanes of vector registers, and those kept in scratch. */
  readonly scalarSpills: number;
  readonly vectorSpills: number;
  /** The scratch memory of a lane, with its spills. */
  readonly scratchBytes: number;
}

/** One function for one target. From gfx10 on, a kernel runs in WGP mode. */
export class Program {
  readonly name: string;
  readonly target: Target;
  readonly waveSize: WaveSize;
  readonly convention: Convention;
  /** The function that it is made from. */
  source: Fn | null = null;
  /** For a kernel, its launch interface, with the argument block laid out as the HSA runtime does. */
  kernel: Kernel | null = null;
  mode: FloatMode = { round32: 0, round64: 0, denormals32: 3, denormals64: 3, ieee: true, dx10Clamp: true };
  /**
   * The scratch memory of a lane. The code reaches it by `scratch_` instructions, at addresses from 0 on. The allocator
   * adds its spills after it, and whatever sets scratch up on entry.
   */
  privateBytes = 0;
  inputs: Input[] = [];
  /** For each source of `leave`, the code of the physical register that it must be in. */
  outputs: number[] = [];
  /** The entry is first. */
  blocks: MachineBlock[] = [];
  allocation: Allocation | null = null;
  /** By virtual register, its file. */
  readonly files: File[] = new Array(FIRST_REGISTER).fill(File.scalar);
  /** By virtual register, its width in dwords. A scalar pair must start at an even register, and a wider group at a multiple of 4. */
  readonly widths: number[] = new Array(FIRST_REGISTER).fill(0);
  /**
   * By virtual register, the code of the physical register that it must have, or `NONE`. Such a register lives within
   * one block, and never at the same time as another with that code.
   */
  readonly fixed: number[] = new Array(FIRST_REGISTER).fill(NONE);

  constructor(name: string, target: Target, waveSize: WaveSize, convention: Convention) {
    this.name = name;
    this.target = target;
    this.waveSize = waveSize;
    this.convention = convention;
  }

  /** The width of a lane mask. */
  get maskDwords(): number {
    return this.waveSize >> 5;
  }

  /** Makes a virtual register, and gives the operand for all of it. */
  register(file: File, dwords: number, fixed: number = NONE): number {
    if (this.files.length === REGISTER_LIMIT) throw new Refusal(`it needs over ${REGISTER_LIMIT} virtual registers`);
    this.widths.push(dwords);
    this.fixed.push(fixed);
    return virtual(this.files.push(file) - 1, 0, dwords);
  }

  /** Makes an instruction from the `meaning` of its opcode. */
  real(meaning: string, origin: number, dst: number = NONE, src0: number = NONE, src1: number = NONE): MachineInst {
    const inst = new MachineInst(this.target.opcode(meaning), origin);
    inst.dst = dst;
    inst.dstDwords = dst === NONE ? 0 : inst.opcode.dst.dwords;
    inst.src0 = src0;
    inst.src1 = src1;
    return inst;
  }

  /** Makes a pseudo-instruction. */
  pseudo(kind: Kind, dst: number, sources: number[] | null, origin: number): MachineInst {
    const inst = new MachineInst(this.target.table.opcodes[0], origin);
    inst.kind = kind;
    inst.dst = dst;
    inst.sources = sources;
    return inst;
  }
}
