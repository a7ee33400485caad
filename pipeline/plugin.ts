/** Invariants and plugins: plain objects that declare what they need and what they leave. */
import type { Fn } from "../ir/function.ts";
import type { Guest, GuestAnswers } from "../ir/graphics/guest.ts";
import type { Module } from "../ir/module.ts";
import type { Host } from "./host.ts";
import { type Configurable, configurable, type OptionSchema, type OptionValues } from "./options.ts";
import type { Problem } from "./refusal.ts";

/** What every plugin is given. */
export interface Context {
  readonly host: Host;
  /** The processor to compile for. With a back end that lists its `targets`, it is always one of those. */
  readonly target?: string;
  /** `exact` asks for denormals to be emulated where the code keeps them and the host may not. */
  readonly denormals?: "host" | "exact";
  /** Asks for the 64-bit atomics that the host lacks to be emulated with a lock, instead of refused. */
  readonly slowAtomics?: boolean;
  /** `ends` asks a plugin that has steps of its own not to check between them. */
  readonly verify?: "each" | "ends";
  /** Reports something that may change a result but does not stop the compile. */
  warn(problem: Problem): void;
  /** Tells the user of something that was done on their behalf. It is absent when nobody listens. */
  note?(problem: Problem): void;
}

/** What a pass or a checker is given. */
export interface ModuleContext extends Context {
  readonly module: Module;
}

/** A property of a function that can be checked. */
export interface Invariant<Name extends string = string> {
  readonly name: Name;
  /** What holds, in a sentence. */
  readonly summary: string;
  /** Every violation in a function that has a body. It changes nothing. */
  check(fn: Fn, context: ModuleContext): readonly Problem[];
}

/** A relation between a function before a pass and after it. */
export interface Guarantee {
  readonly name: string;
  readonly summary: string;
  /** Looks at the function before the pass, and gives the check to run after it. */
  watch(fn: Fn, context: ModuleContext): () => readonly Problem[];
}

/** An input. */
export interface Source {
  /** What to call it in messages. */
  readonly name: string;
  readonly bytes: Uint8Array;
  /** The machine that it is for, where the bytes do not say. */
  readonly arch?: string;
  /** What raw code cannot say about itself, as parsed JSON. The front end validates it. */
  readonly environment?: unknown;
  /** What to call the environment in messages. */
  readonly environmentName?: string;
  /** Where a front end reads the descriptors that decide what the code means. Only answers can be cached. */
  readonly guest?: Guest | GuestAnswers;
}

/** An input that has been opened. Kernels are read one by one, so that one's failure does not stop the others. */
export interface Program {
  readonly kernels: readonly string[];
  /** A fresh module with these kernels and all that they use. */
  load(kernels: readonly string[], context: Context): Module;
  /** The machine code as text, in its vendor's syntax: all of it, or one kernel's. */
  disassemble?(kernel?: string): string;
}

/** Reads an input into IR. */
export interface Frontend<Establishes extends string = string> {
  readonly kind: "frontend";
  readonly name: string;
  readonly summary: string;
  readonly options?: OptionSchema;
  readonly establishes: readonly Invariant<Establishes>[];
  /**
   * Whether it gives the input's own IR as it stands, so that a violation straight after it is the input's fault. The
   * input is then not held to an invariant that a pass establishes before any step requires it.
   */
  readonly verbatim: boolean;
  /** Those of `establishes` that sound input may lack. The input is held to one only if a step requires it. */
  readonly onDemand?: readonly Invariant<Establishes>[];
  /** Whether an input looks like one of its own. */
  recognizes(source: Source): boolean;
  open(source: Source): Program;
}

/** How a pass does its work: on each function that has a body, or on the whole module. */
export type PassBody<Rest extends unknown[] = []> =
  | { run(fn: Fn, context: ModuleContext, ...rest: Rest): boolean | void; runModule?: undefined }
  | { runModule(module: Module, context: ModuleContext, ...rest: Rest): boolean | void; run?: undefined };

/**
 * A place in a pipeline, next to a step: a pass's name, `frontend` or `backend`. Of a pass that runs several times it is
 * before the first or after the last, unless a number says which, as in `dce#2`.
 */
export interface Position {
  readonly before?: string;
  readonly after?: string;
}

/**
 * Changes IR. Whatever held before it, and is not in `breaks`, must hold after it. Its body may return whether it
 * changed anything, but the runner goes by the functions' own change counts.
 */
export type Pass<
  Requires extends string = string,
  Establishes extends string = string,
  Breaks extends string = string,
> =
  & PassBody
  & Position
  & {
    readonly kind: "pass";
    readonly name: string;
    readonly summary: string;
    readonly options?: OptionSchema;
    readonly requires: readonly Invariant<Requires>[];
    readonly establishes: readonly Invariant<Establishes>[];
    readonly breaks: readonly Invariant<Breaks>[];
    readonly promises: readonly Guarantee[];
  };

/** What a back end makes. */
export interface Artifact<Reflection = unknown> {
  readonly code: Uint8Array | string;
  /** For each kernel, in the module's order, what a host program needs to launch it. Plain JSON data. */
  readonly reflection: readonly Reflection[];
}

/** Prints IR in another language. */
export interface Backend<Requires extends string = string, Output extends Artifact = Artifact> {
  readonly kind: "backend";
  readonly name: string;
  readonly summary: string;
  readonly options?: OptionSchema;
  /** The file name extension of its output, with the dot. */
  readonly extension: string;
  /** Whether its code is bytes, not text. */
  readonly binary: boolean;
  readonly requires: readonly Invariant<Requires>[];
  /** What it can do without, but would have the default passes establish in scalar code. */
  readonly prefers?: readonly Invariant[];
  /** The processors that it can compile for, if there is a choice. */
  readonly targets?: readonly string[];
  /** The one of them to take when the user names none. Without it, naming none is a usage error. */
  readonly defaultTarget?: string;
  /** The host that the passes are to fit the code to, where its language or target decides that and not the user. */
  host?(given: Host, target?: string): Host;
  emit(module: Module, context: ModuleContext): Output;
}

/** Any of the three kinds of plugin. */
export type Plugin = Frontend | Pass | Backend;

/** Ops and invariants are compared by identity, so a plugin that has those of another copy would match nothing. */
const copy = Symbol.for("crosslane.copy"), stamp = { [copy]: Symbol() };

/** False if a value came from the `define` functions of another copy of crosslane. */
export function isOfThisCopy(value: object): boolean {
  return !(copy in value) || value[copy] === stamp[copy];
}

/** The schema of a plugin that takes no options. */
type NoOptions = Record<never, never>;

/** Defines an invariant. Its name becomes part of the type of every pipeline in which it holds. */
export function defineInvariant<const Name extends string>(invariant: Invariant<Name>): Invariant<Name> {
  return { ...invariant, ...stamp };
}

/** Defines a promise about before and after, for a pass's `promises`. */
export function defineGuarantee(guarantee: Guarantee): Guarantee {
  return guarantee;
}

/** Defines a front end. */
export function defineFrontend<Establishes extends string = never, Schema extends OptionSchema = NoOptions>(
  definition: Pick<Frontend, "name" | "recognizes"> & {
    readonly summary?: string;
    readonly options?: Schema;
    readonly establishes?: readonly Invariant<Establishes>[];
    readonly verbatim?: boolean;
    readonly onDemand?: readonly Invariant<NoInfer<Establishes>>[];
    open(source: Source, options: OptionValues<Schema>): Program;
  },
): Frontend<NoInfer<Establishes>> & Configurable<NoInfer<Schema>> {
  const blank = { kind: "frontend", summary: "", establishes: [], verbatim: false };
  return configurable({ ...blank, ...definition, ...stamp });
}

/** Defines a pass. */
export function definePass<
  Requires extends string = never,
  Establishes extends string = never,
  Breaks extends string = never,
  Schema extends OptionSchema = NoOptions,
>(
  definition: PassBody<[options: OptionValues<NoInfer<Schema>>]> & Position & {
    readonly name: string;
    readonly summary?: string;
    readonly options?: Schema;
    readonly requires?: readonly Invariant<Requires>[];
    readonly establishes?: readonly Invariant<Establishes>[];
    readonly breaks?: readonly Invariant<Breaks>[];
    readonly promises?: readonly Guarantee[];
  },
): Pass<NoInfer<Requires>, NoInfer<Establishes>, NoInfer<Breaks>> & Configurable<NoInfer<Schema>> {
  const blank = { kind: "pass", summary: "", requires: [], establishes: [], breaks: [], promises: [] };
  return configurable({ ...blank, ...definition, ...stamp });
}

/** Defines a back end. */
export function defineBackend<
  Output extends Artifact,
  Requires extends string = never,
  Schema extends OptionSchema = NoOptions,
>(
  definition: Pick<Backend, "name" | "extension" | "targets" | "defaultTarget" | "host"> & {
    readonly summary?: string;
    readonly options?: Schema;
    readonly requires?: readonly Invariant<Requires>[];
    readonly prefers?: readonly Invariant[];
    readonly binary?: boolean;
    emit(module: Module, context: ModuleContext, options: OptionValues<Schema>): Output;
  },
): Backend<NoInfer<Requires>, Output> & Configurable<NoInfer<Schema>> {
  const blank = { kind: "backend", summary: "", requires: [], binary: false };
  return configurable({ ...blank, ...definition, ...stamp });
}
