/** What the lifter needs to know about the code and about how a kernel starts, from a code object or an environment. */
import type { StageSetup } from "../../ir/graphics/amd/stage_setup.ts";
import type { BuiltInInput } from "../../ir/graphics/stage.ts";
import type { Kernel } from "../../ir/kernel.ts";
import type { Generation } from "../../isa/amd/generation.ts";
import { lastAtOrBefore, type LoadedSection, type Pointer, type Unresolved } from "../../isa/amd/image.ts";
import type { WaveSize } from "../../isa/amd/instruction.ts";
import type { Rsrc1, Rsrc2 } from "../../isa/amd/kernel_descriptor.ts";
import type { Table } from "../../isa/amd/table.ts";
import { initialMode } from "./state/mode.ts";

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
  /** One register: the dword at this offset in the argument block, perhaps with another high half. */
  | { readonly holds: "argument"; readonly offset: number; readonly highHalf?: number }
  /** Two registers: the address of this offset in the argument block. */
  | { readonly holds: "address"; readonly offset: number }
  /** Two registers: the address of this offset in the executable. */
  | { readonly holds: "code"; readonly offset: number }
  /** One register: this word of the guest's user data, which a plan reads. */
  | { readonly holds: "guest"; readonly index: number }
  /** One register: a value that is the same for a whole draw. */
  | { readonly holds: "builtIn"; readonly name: BuiltInInput };

/** A field of the argument block that no host fills in. A kernel that reads it is refused. */
export interface MissingField {
  readonly offset: number;
  readonly bytes: number;
  readonly name: string;
}

/** What the code was built for. */
export interface Chip {
  readonly generation: Generation;
  /** Whether it is known to run with ECC on its registers. */
  readonly sramEcc: boolean;
}

/** How one kernel starts. */
export interface EntryPoint extends Chip, Pick<Rsrc2, "userSgprCount" | "systemSgprs" | "workitemIds"> {
  readonly name: string;
  readonly address: number;
  /** The bytes of its own code before `address`, which the hardware skips. */
  readonly skipped: number;
  /** The bytes of its own code, where known: places past them are named by their address, not their offset. */
  readonly size: number;
  readonly waveSize: WaveSize;
  readonly mode: number;
  readonly vgprCount: number;
  /** From s0 on. The system SGPRs follow at `userSgprCount`. */
  readonly userData: readonly UserData[];
  readonly kernel: Kernel;
  /** Set if it is a stage of a draw. */
  readonly stage?: StageSetup;
  readonly missingFields: readonly MissingField[];
  /** The part of private memory that is a guess at how deep the stack gets; 0 if the size is known. */
  readonly guessedStackBytes: number;
}

/** User data for these numbers. */
export function constants(values: readonly number[]): UserData[] {
  return values.map((value) => ({ holds: "constant", value }));
}

/** How many registers this user data fills. */
export function registersOf(userData: readonly UserData[]): number {
  return userData.length + userData.filter(({ holds }) => holds === "address" || holds === "code").length;
}

/** What FLAT_SCRATCH is set up from: an offset and the size for each lane before gfx9, and since then an address. */
export function flatScratchInit({ major }: Generation, privateBytes: number): UserData[] {
  return constants([0, major < 9 ? privateBytes : 0]);
}

/** The vector registers that a kernel is given. They are counted in eights in a wave of 32 or a unified file, else in fours. */
export function vgprCountOf(generation: Generation, rsrc1: Rsrc1, waveSize: WaveSize): number {
  const granule = waveSize === 32 || generation.accumulators === "unified" ? 8 : 4;
  return Math.min((rsrc1.granulatedVgprCount + 1) * granule, 256);
}

/** The mode that a kernel starts in. gfx12 always clamps a NaN to zero and has no IEEE mode, and reuses their bits. */
export function modeOf({ major }: Generation, rsrc1: Rsrc1): number {
  return initialMode(major < 12 ? rsrc1 : { ...rsrc1, dx10Clamp: true, ieeeMode: false });
}
