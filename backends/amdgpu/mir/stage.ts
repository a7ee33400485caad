/** The stages of the back end, and the invariants that they declare. */
import type { MachineInst } from "./instruction.ts";
import type { Program } from "./program.ts";

/** Something wrong with a program. The runner adds the target, the stage and the invariant's name. */
export interface MachineViolation {
  readonly message: string;
  readonly inst?: MachineInst;
}

/** A property of a program that can be checked. */
export interface MachineInvariant {
  readonly name: string;
  /** What holds, in a sentence. */
  readonly summary: string;
  /** Every violation. It changes nothing. */
  check(program: Program): readonly MachineViolation[];
}

/** A relation between a program before a stage and after it. */
export interface MachineGuarantee {
  readonly name: string;
  readonly summary: string;
  /** Looks at the program before the stage, and gives the check to run after it. */
  watch(program: Program): () => readonly MachineViolation[];
}

/** Changes a program. Whatever held before it, and is not in `breaks`, must hold after it. */
export interface Stage {
  readonly name: string;
  readonly requires?: readonly MachineInvariant[];
  readonly establishes?: readonly MachineInvariant[];
  readonly breaks?: readonly MachineInvariant[];
  readonly promises?: readonly MachineGuarantee[];
  /** It may return false to say that it changed nothing, which spares checking again what held before. */
  run(program: Program): boolean | void;
}
