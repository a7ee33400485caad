/** What a pool and its worker processes say to each other. It is all plain data. */
import { CompileError, type Diagnostic, UsageError } from "../../pipeline/diagnostic.ts";
import type { Source } from "../../pipeline/plugin.ts";
import type { SourceHints } from "../files/source.ts";
import type { CompileOptions } from "../options.ts";

/** The options of `compile` that are data, which is all that can reach another process. */
export type PlainOptions = {
  readonly [
    Name in keyof CompileOptions as Name extends "plugins" | "trace" ? never
      : NonNullable<CompileOptions[Name]> extends (...values: never[]) => unknown ? never
      : Name
  ]: CompileOptions[Name];
};

/**
 * How many of an input's kernels go to one worker, and into one cache entry. A large library is thus shared among the
 * workers, at a fraction of the messages and files that single kernels would cost.
 */
export const sliceSize = 16;

/** The first message to a worker. */
export interface Setup {
  readonly plugins: readonly string[];
  readonly cacheDir?: string;
  /** In seconds and in bytes. */
  readonly timeLimit: number;
  readonly memoryLimit: number;
  /** The options of all jobs, if they are known, to be checked before any. */
  readonly options?: PlainOptions;
}

/** A file that may be an input, and the folder for its outputs. */
export interface FileInput extends SourceHints {
  readonly path: string;
  readonly folder: string;
  /** Where outputs lie while they are written. A batch has one such folder, so that one look finds what is left. */
  readonly drafts?: string;
}

/** An input to compile. Code goes to the folder of a file, and comes back for a source. */
export interface Job {
  readonly input: FileInput | Source;
  readonly options: PlainOptions;
  /** Whether to time the steps. */
  readonly timed?: boolean;
}

/** Where a worker is: the kernel's index in its input, or -1, and the name of the step. */
export interface Position {
  readonly kernel: number;
  readonly stage: string;
}

/** How a worker ended in the middle of its work. */
export interface Loss extends Position {
  readonly cause: "time" | "memory" | "crash";
  /** Of a crash: the signal or status, and any last words. */
  readonly detail?: string;
}

/** A slice of a job, for a worker to do. */
export interface Order {
  /** Absent if it is the job of the order before. */
  readonly job?: Job;
  readonly slice: number;
  /** The input's key when its first slice was done. */
  readonly key?: string;
  /** The kernels that have cost a worker. They fail without another try. */
  readonly losses: readonly Loss[];
  /** Whether the input has cost so many workers that only the cache is to be asked. */
  readonly abandoned: boolean;
  /** Whether to report each step before doing it, so that a sudden death can be placed. */
  readonly narrate: boolean;
}

/** An error on its way between processes. */
export type Failure = Pick<CompileError, "fault" | "diagnostic"> & { readonly stack?: string } | {
  readonly usage: string;
};

/** What came of a kernel. `kernel` is `null` for the whole of an input that has none. */
export interface Outcome {
  readonly kernel: string | null;
  readonly cached: boolean;
  readonly warnings: readonly Diagnostic[];
  readonly notes: readonly Diagnostic[];
  readonly failure?: Failure;
  readonly code?: Uint8Array | string;
  /** As the text of its file. */
  readonly reflection?: string;
}

/** What came of an order. A file that is no input has neither outcomes nor a failure. */
export interface Answer {
  readonly outcomes?: readonly Outcome[];
  readonly failure?: Failure;
  /** The bytes that it added to the cache. */
  readonly stored: number;
  readonly times?: readonly (readonly [step: string, milliseconds: number])[];
}

/** A message from a worker. */
export type Report =
  | { readonly kind: "ready" }
  | { readonly kind: "refused"; readonly failure: Failure }
  | { readonly kind: "log" | "warning"; readonly text: string }
  | { readonly kind: "step"; readonly position: Position }
  | { readonly kind: "more"; readonly slices: number; readonly key: string }
  | { readonly kind: "answer"; readonly answer: Answer };

/** The stage before any job. */
export const loadingStage = "load plugins";

/** An error as data. */
export function toFailure(error: CompileError | UsageError): Failure {
  if (error instanceof UsageError) return { usage: error.message };
  const { fault, diagnostic, cause } = error;
  return { fault, diagnostic, stack: cause instanceof Error ? cause.stack : undefined };
}

/** The error that a failure was. */
export function fromFailure(failure: Failure): CompileError | UsageError {
  // The message has been formatted once already.
  if ("usage" in failure) return Object.assign(new UsageError(""), { message: failure.usage });
  const { fault, diagnostic, stack } = failure;
  return new CompileError(fault, diagnostic, stack && Object.assign(new Error(diagnostic.title), { stack }));
}

/** The failure of a kernel, or of a whole input, that its worker did not survive. */
export function explainLoss(loss: Loss, setup: Setup, input: string, kernel?: string | null): Failure {
  const [what, help] = {
    time: [`did not finish within ${setup.timeLimit} s`, "if it is only slow, raise `--time-limit`"],
    memory: [
      `ran out of memory, with a limit of ${Math.round(setup.memoryLimit / 2 ** 20)} MiB`,
      "if it is only large, raise `--memory-limit`",
    ],
    crash: [`crashed its worker (${loss.detail})`, "`crosslane compile` on this input alone may show more"],
  }[loss.cause];
  const title = `the stage \`${loss.stage}\` ${what}`, within = kernel ? `kernel ${kernel}` : undefined;
  return {
    fault: loss.cause === "crash" ? "plugin" : "host",
    diagnostic: { title, findings: [{ message: title, input, within }], help: [help], plugin: loss.stage },
  };
}
