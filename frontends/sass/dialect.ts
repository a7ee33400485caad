/** What an encoding adds to the lifter: a meaning for each of its instructions. */
import type { Inst } from "../../ir/instruction.ts";
import type { Encoding } from "../../isa/sass/decoder.ts";
import type { Instruction } from "../../isa/sass/instruction.ts";
import type { Stack } from "./flow/stack.ts";
import type { Machine } from "./machine.ts";

/** Builds what an instruction does. It may throw a `Refusal`, which is reported at the instruction. */
export type Semantics = (m: Machine, i: Instruction) => void;

/** Where the threads that run an instruction go. Those that its guard leaves out go on, with the stack unchanged. */
export interface Transfer {
  /** A byte address; `next`; `exit`; or `indirect`, for which the instruction's `lift` sets the machine's `target`. */
  readonly to: number | "next" | "exit" | "indirect";
  /** The stack there, if it changes. */
  readonly stack?: Stack;
  /** For `indirect`, the one address that it may go to, as for a return. */
  readonly expected?: number;
  /** A second condition, beside the guard. */
  readonly condition?: (m: Machine, i: Instruction) => Inst;
  /** An address at which the threads that are here will wait for each other, with the stack as it was before. */
  readonly meetAt?: number;
}

/** An instruction that steers control, or that cannot be guarded without a branch. */
export interface Control {
  /** It is given the address of the next instruction too. It may throw a `Refusal`. */
  flow(i: Instruction, stack: Stack, next: number): Transfer;
  /** What else it does. Only the threads that pass its guard and condition come to this. */
  readonly lift?: Semantics;
}

/** By `Row.meaning`, or else `Row.name`. An instruction that has none is refused by name. */
export type Meanings = Readonly<Record<string, Semantics | Control | undefined>>;

/** An encoding with its meanings. */
export interface Dialect {
  readonly encoding: Encoding;
  /** As in 75 for sm_75. */
  readonly architectures: readonly number[];
  meanings(): Meanings;
}
