/** Where the hardware puts a kernel's inputs, and the code that sets scratch memory up from them. */
import { FLAT_SCRATCH_HI, FLAT_SCRATCH_LO, INLINE_ZERO, NONE, VGPR0 } from "../../isa/amd/operand.ts";
import type { MachineInst } from "./mir/instruction.ts";
import type { Input, KernelInput, Program } from "./mir/program.ts";

/** A wave of 32 on gfx1100 can start with wrong SGPRs unless at least this many are initialised. */
const LEAST_INITIALIZED = 16;
const [HW_REG_FLAT_SCR_LO, ALL_BITS] = [20, 31 << 11];

/** The registers that a program starts with. */
export class Entry {
  readonly dispatch: boolean;
  readonly arguments: boolean;
  readonly groupIds: readonly [boolean, boolean, boolean];
  /** How many of a thread's ids it is given. */
  readonly threadIds: number;
  readonly userSgprs: number;
  /** The scalar registers that a kernel is given. */
  readonly sgprs: number;
  readonly #program: Program;
  /** The pair with the base of scratch, or `NONE` if the code has nothing to set up. */
  readonly #scratchBase: number;

  constructor(program: Program, scratch: boolean) {
    const has = (name: KernelInput): boolean => program.inputs.some(({ from }) => from === name);
    const { name, generation } = program.target, isKernel = program.convention === "kernel";
    this.#program = program;
    this.dispatch = has("dispatch");
    this.arguments = has("arguments");
    this.groupIds = [isKernel, has("groupId.y"), has("groupId.z")];
    this.threadIds = has("threadId.z") ? 3 : has("threadId.y") ? 2 : 1;
    const setsUp = scratch && isKernel && generation.flatScratch !== "architected";
    const pointers = 2 * (Number(this.dispatch) + Number(this.arguments));
    const system = (generation.idsInTrapRegisters ? 0 : this.groupIds.filter(Boolean).length) + Number(setsUp);
    const padded = isKernel && name === "gfx1100" && program.waveSize === 32;
    this.#scratchBase = setsUp ? pointers : NONE;
    this.userSgprs = padded ? LEAST_INITIALIZED - system : pointers + (setsUp ? 2 : 0);
    this.sgprs = this.userSgprs + system;
  }

  /** The code of the register that an input arrives in. */
  codeOf({ from }: Input): number {
    if (typeof from === "number") return from;
    if (from === "dispatch") return 0;
    if (from === "arguments") return this.dispatch ? 2 : 0;
    const axis = "xyz".indexOf(from.at(-1)!);
    if (from.startsWith("groupId")) return this.userSgprs + this.groupIds.slice(0, axis).filter(Boolean).length;
    return VGPR0 + (this.#program.target.generation.packedThreadIds ? 0 : axis);
  }

  /** Adds the wave's offset to the base of scratch, and tells the hardware. */
  prologue(origin: number): MachineInst[] {
    const program = this.#program, base = this.#scratchBase;
    if (base === NONE) return [];
    const direct = program.target.generation.flatScratch === "registers";
    const sums = [
      program.real("s_add_u32", origin, direct ? FLAT_SCRATCH_LO : base, base, this.sgprs - 1),
      program.real("s_addc_u32", origin, direct ? FLAT_SCRATCH_HI : base + 1, base + 1, INLINE_ZERO),
    ];
    return direct ? sums : sums.concat([0, 1].map((half) => {
      const set = program.real("s_setreg_b32", origin, NONE, base + half);
      set.simm16 = (ALL_BITS | HW_REG_FLAT_SCR_LO + half) << 16 >> 16;
      return set;
    }));
  }
}
