/** Shrinks a failing input to a small IR file that fails in the same way. The search is loaded on first use. */
import type { CompileError } from "../../pipeline/diagnostic.ts";
import type { CompileOptions, RunOptions } from "../options.ts";
import type { LaunchSource } from "../run.ts";
import type { SourceLike } from "../session.ts";

/** The options that decide how IR is compiled or run. */
export type Recipe =
  & Pick<RunOptions, "on" | "passes" | "place" | "assume" | "pluginOptions" | "subgroupSize">
  & Pick<CompileOptions, "to" | "target" | "host" | "denormals" | "slowAtomics">;

/** The options of `reduce`. With neither `launch` nor `rejects`, the failure is that of `compile`. */
export interface ReduceOptions extends Recipe, Pick<CompileOptions, "from" | "kernels" | "plugins"> {
  /** The failure is that of this launch, when it is run with `validate`. */
  readonly launch?: LaunchSource;
  /** The failure is that this says so of the IR's text. If the input is sound IR, it is only ever given sound IR. */
  readonly rejects?: (text: string, extension: string) => boolean | Promise<boolean>;
  /** Stops the search when it aborts. */
  readonly signal?: AbortSignal;
}

/** A small case. */
export interface Reduction {
  readonly text: string;
  /** `.ll` if it is LLVM IR, because the failure comes before that is lowered. */
  readonly extension: ".ir" | ".ll";
  /** What its launch file is to hold, if it takes a launch to fail. */
  readonly launch?: object;
  /** With the same plugins, these make it fail: in `run` with `validate` if it has a launch, or else in `compile`. */
  readonly options: Recipe;
  /** How it fails, unless it was `rejects` that said so. */
  readonly error?: CompileError;
  readonly instructions: number;
  /** How many instructions the search began with. */
  readonly originally: number;
}

/**
 * Shrinks a violation, a crash, a refusal or a wrong result. It rejects with a `CompileError` if nothing fails, or if
 * the failure lies outside the IR, as one in a front end does.
 *
 * ```ts
 * const { text, error } = await reduce(bytes, { plugins: [myPass], launch: { name: "launch.json", content } });
 * ```
 */
export async function reduce(source: SourceLike, options: ReduceOptions = {}): Promise<Reduction> {
  const { reduceFailure, reduceRejected } = await import("./search.ts");
  return await (options.rejects === undefined ? reduceFailure : reduceRejected)(source, options);
}
