/** Modules: functions, the data that they share, and the way back to the input. */
import type { Fn } from "./function.ts";
import type { ModuleDetail } from "./general/detail.ts";
import type { AmdSource } from "./graphics/amd/source.ts";

/** A stretch of the module's data. */
export interface Segment {
  readonly offset: number;
  readonly size: number;
  /** Its first contents; zeros follow up to `size`. */
  readonly bytes: Uint8Array;
  readonly writable: boolean;
}

/** The 64-bit word at `offset` is to hold the address of `target`. Both count from the start of the data. */
export interface Relocation {
  readonly offset: number;
  readonly target: number;
}

/** Global memory that comes with the code. The host places it at a multiple of 256, which the `data` op gives. */
export interface Data {
  readonly size: number;
  readonly segments: readonly Segment[];
  readonly relocations: readonly Relocation[];
}

/** A place in the input. */
export interface Place {
  /** Such as `+0x1a4` or `12:5`. */
  readonly where: string;
  /** The guest instruction or source line there. */
  readonly text: string;
}

/** Turns an instruction's `origin` into words. It is asked only for messages and stored forms, so it may be slow. */
export type Origins = (origin: number, fn: Fn) => Place | null;

/** The unit that a pipeline works on. */
export interface Module {
  /** A `call` names its callee by its index here. */
  functions: Fn[];
  data: Data | null;
  origins: Origins;
  /** Set while its functions are general ones. */
  detail?: ModuleDetail;
  /** Set if it was read from LLVM IR. The stored forms do not keep it. */
  amd?: AmdSource;
}
