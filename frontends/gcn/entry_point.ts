/** What the lifter needs to know about the code and about how a kernel starts, from a code object or an environment. */
import type { Kernel } from "../../ir/kernel.ts";
import { lastAtOrBefore, type LoadedSection, type Pointer, type Unresolved } from "../../isa/amd/image.ts";
import type { WaveSize } from "../../isa/amd/instruction.ts";
import type { Rsrc1, Rsrc2 } from "../../isa/amd/kernel_descriptor.ts";
import type { Table } from "../../isa/amd/table.ts";

/** Code and data as they lie in memory, from address 0. */
export interface Executable {
  readonly table: Table;
  readonly sections: readonly LoadedSection[];
  readonly pointers: readonly Pointer[];
  readonly unresolved: readonly Unresolved[];
  /** The addresses of the functions that have symbols, kernels aside. */
  readonly functions: ReadonlySet<number>;
  /** The words of an executable section. */
  words(section: LoadedSection): Int32Array;
}

/** What the loader makes the 8 bytes at `address` point at, if anything. */
export function pointerAt({ pointers }: Executable, address: number): number | undefined {
  const pointer = pointers[lastAtOrBefore(pointers, address)];
  return pointer?.address === address ? pointer.target : undefined;
}

/** What user SGPRs start with. */
export type UserData =
  /** One register: a number. */
  | { readonly holds: "constant"; readonly value: number }
  /** One register: the dword at this offset in the argument block. */
  | { readonly holds: "argument"; readonly offset: number }
  /** Two registers: the address of this offset in the argument block. */
  | { readonly holds: "address"; readonly offset: number };

/** A field of the argument block that no host fills in. A kernel that reads it is refused. */
export interface MissingField {
  readonly offset: number;
  readonly bytes: number;
  readonly name: string;
}

/** How one kernel starts. */
export interface EntryPoint extends Pick<Rsrc2, "userSgprCount" | "systemSgprs" | "workitemIds"> {
  readonly name: string;
  readonly address: number;
  /** The bytes of its own code, where known: places past them are named by their address, not their offset. */
  readonly size: number;
  readonly waveSize: WaveSize;
  readonly mode: number;
  readonly vgprCount: number;
  /** From s0 on. The system SGPRs follow at `userSgprCount`. */
  readonly userData: readonly UserData[];
  readonly kernel: Kernel;
  readonly missingFields: readonly MissingField[];
  /** The part of private memory that is a guess at how deep the stack gets; 0 if the size is known. */
  readonly guessedStackBytes: number;
}

/** User data for these numbers. */
export function constants(values: readonly number[]): UserData[] {
  return values.map((value) => ({ holds: "constant", value }));
}

/** The vector registers that a kernel is given. They are counted in eights for a wave of 32, and in fours for 64. */
export function vgprCountOf(rsrc1: Rsrc1, waveSize: WaveSize): number {
  return Math.min((rsrc1.granulatedVgprCount + 1) * 256 / waveSize, 256);
}
