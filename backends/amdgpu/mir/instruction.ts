/** Instructions and blocks of the machine IR. */
import { listOf } from "../../../ir/lists.ts";
import { Instruction, type Opcode, type Variant } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";

/** A real instruction, or one of the pseudo-instructions that the later stages remove. */
export const Kind = {
  /** `opcode` says what it is. */
  real: 0,
  /**
   * `dst` becomes its `sources` laid end to end; with one it is a copy. One that is not virtual is a single dword: a
   * constant, a physical register, or `NONE` for anything. A vector `dst` may have scalar sources.
   */
  join: 1,
  /**
   * It has a source for each predecessor, logical for a vector `dst` and linear for a scalar: a register of the same
   * width, which may be scalar for a vector `dst`; `NONE` for anything; or a constant, which for two dwords is an inline
   * integer and is sign-extended.
   */
  phi: 2,
  /** The scalar pair `dst` becomes the address of the module's data plus `offset`. It may change SCC. */
  dataAddress: 3,
  /** Waits until the wave's earlier accesses of the kinds in `flags`, which are bits of {@link Drain}, are done. */
  drain: 4,
  /** Ends a function or a shader that has results. Its sources are the values of `Program.outputs`, in order. */
  leave: 5,
} as const;
/** One of the members of {@link Kind}. */
export type Kind = typeof Kind[keyof typeof Kind];

/** What a `drain` waits for. `loads` and `stores` are the vector ones of global memory; an atomic is either. */
export const Drain = { shared: 1, loads: 2, stores: 4, scalar: 8, exports: 16 } as const;

/** Says that a literal is one half of the distance from the end of an `s_getpc_b64` to a block, or into the data. */
export interface Fixup {
  readonly anchor: MachineInst;
  readonly high: boolean;
  /** A block, or an offset in the module's data. */
  readonly to: MachineBlock | number;
}

/**
 * One instruction: a decoded one whose operands may be virtual. A vector instruction is written in its long form, with
 * every mask named, and the shortest encoding that fits is chosen after allocation. `variant` is set before that only
 * for DPP and SDWA. `v_div_fmas` has in `src3` the register, fixed to VCC, that it reads without naming it.
 */
export class MachineInst {
  kind: Kind = Kind.real;
  opcode: Opcode;
  dst = NONE;
  sdst = NONE;
  src0 = NONE;
  src1 = NONE;
  src2 = NONE;
  src3 = NONE;
  /** A value that `dst` holds before it, and may keep in part; or `NONE`. It may be live afterwards. */
  tied = NONE;
  /** The sources of a pseudo-instruction. */
  sources: number[] | null = null;
  /** The members of `Instruction` that are not fields here, once one of them has been set. */
  rare: Instruction | null = null;
  addr = NONE;
  data = NONE;
  data1 = NONE;
  base = NONE;
  soffset = NONE;
  sampler = NONE;
  nsa: readonly number[] | undefined = undefined;
  dstDwords = 0;
  sdstDwords = 0;
  addrDwords = 0;
  variant: Variant = "plain";
  long = false;
  literal = 0;
  simm16 = 0;
  abs = 0;
  neg = 0;
  offset = 0;
  offset1 = 0;
  flags = 0;
  address = 0;
  size = 4;
  /** The `origin` of the IR instruction that it came from. */
  origin: number;
  /** By index in `sources`, the bits of each one that is `LITERAL`. */
  literals: number[] | null = null;
  /** Where a branch goes. */
  destination: MachineBlock | null = null;
  fixup: Fixup | null = null;

  /** @param opcode For a pseudo-instruction, the table's `invalid`. */
  constructor(opcode: Opcode, origin: number) {
    this.opcode = opcode;
    this.origin = origin;
  }

  /** Whether it has an operand other than its results, `tied` and `src0` to `src3`. Most do not. */
  get hasMemoryOperands(): boolean {
    return (this.addr & this.data & this.data1 & this.base & this.soffset & this.sampler) !== NONE;
  }
}

export interface MachineInst extends Instruction {}

// Half of the members of `Instruction` are for DPP, images and the like. As fields they would double the memory that
// every stage walks, so each is an accessor.
Object.setPrototypeOf(MachineInst.prototype, Instruction.prototype);
const fields = new MachineInst(undefined!, 0);
for (const [name, neutral] of Object.entries(new Instruction(undefined!, 0)) as [keyof Instruction, unknown][]) {
  if (name in fields) continue;
  Object.defineProperty(MachineInst.prototype, name, {
    get(this: MachineInst): unknown {
      return this.rare === null ? neutral : this.rare[name];
    },
    set(this: MachineInst, value: unknown): void {
      if (this.rare === null && value === neutral) return;
      Reflect.set(this.rare ??= new Instruction(this.opcode, 0), name, value);
    },
  });
}

/**
 * A block, which is in two graphs. The **linear** one has the paths that the wave takes, and scalar registers live
 * along it. The **logical** one has the paths that a lane takes, and vector registers live along it: the two sides of a
 * divergent `if` follow one another in the first and are alternatives in the second. The block that switches from one
 * side to the other has no logical edge and touches no vector register. Either graph may have critical edges.
 *
 * It runs `head`, `body` and `tail` in turn. EXEC changes only in `head` and `tail`, which have scalar instructions
 * alone, so copies of a phi's result belong at the start of `body`, and copies of its sources at the end of the
 * predecessor's `body`. A source of a scalar phi is never defined in a `tail`, nor its result read in a `head`, but a
 * `tail` may define other registers. Branches come last in `tail`, one for each linear successor, even the next block.
 * SCC may be live from one instruction of a list to a later one of the same list, and no further.
 *
 * Once the code is laid out, only `body` and the linear graph are left, and a block may fall through to the next.
 */
export class MachineBlock {
  /** Its index in `Program.blocks`, which is the order in memory. Only a loop's back edge leads to an earlier block. */
  id: number;
  /** How many loops it is in. A loop's blocks are consecutive. */
  loopDepth = 0;
  phis: MachineInst[] = listOf();
  head: MachineInst[] = listOf();
  body: MachineInst[] = listOf();
  tail: MachineInst[] = listOf();
  linearPredecessors: MachineBlock[] = listOf();
  linearSuccessors: MachineBlock[] = listOf();
  logicalPredecessors: MachineBlock[] = listOf();
  logicalSuccessors: MachineBlock[] = listOf();

  constructor(id: number) {
    this.id = id;
  }
}
