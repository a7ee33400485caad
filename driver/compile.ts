/** Compiles an input, kernel by kernel or as one module, by plain calls or as effects. */
import type * as Effect from "effect/Effect";
import { CompileError, type Diagnostic, type UsageError } from "../pipeline/diagnostic.ts";
import type { Artifact } from "../pipeline/plugin.ts";
import { runPlan, unheard } from "../pipeline/runner.ts";
import { finish, toEffect, type Work } from "../pipeline/work.ts";
import { checkOptions, type CompileOptions } from "./options.ts";
import { chosenKernels, openSession, type Session, type SourceLike } from "./session.ts";

/** What came of one kernel. An input that has none gets one result for the whole of it, whose `kernel` is empty. */
export type KernelResult =
  & { readonly kernel: string; readonly warnings: readonly Diagnostic[] }
  & (
    | { readonly ok: true; readonly code: Artifact["code"]; readonly reflection: unknown }
    | { readonly ok: false; readonly error: CompileError }
  );

/** What came of a module. If it failed, `failures` has the kernels that are to blame, each with its own error. */
export type ModuleResult =
  & { readonly kernels: readonly string[]; readonly warnings: readonly Diagnostic[] }
  & (
    | ({ readonly ok: true } & Artifact)
    | { readonly ok: false; readonly error: CompileError; readonly failures: ReadonlyMap<string, CompileError> }
  );

/** One run of a pipeline: its output or its error, and its warnings either way. */
export interface Attempt<Output> {
  readonly outcome: Output | CompileError;
  readonly warnings: readonly Diagnostic[];
}

/** Takes these kernels through a session's pipeline as one module. */
export function* attempt<Output>(session: Session<Output>, kernels: readonly string[]): Work<Attempt<Output>> {
  const warnings: Diagnostic[] = [];
  function onWarning(warning: Diagnostic): void {
    warnings.push(warning);
    session.options.onWarning?.(warning);
  }
  try {
    return {
      outcome: yield* runPlan(session.plan, session.input, kernels, { ...session.options, onWarning }),
      warnings,
    };
  } catch (thrown) {
    if (thrown instanceof CompileError) return { outcome: thrown, warnings };
    throw thrown;
  }
}

/** Checks the options, plans the pipeline and opens the input. */
export function openForCompile(source: SourceLike, options: CompileOptions): Session<Artifact> {
  const plugins = checkOptions(options), backend = plugins.backend(options.to ?? "spirv");
  return openSession(source, plugins, backend, options);
}

/** What is compiled separately: each chosen kernel, or `null` for the whole of an input that has none. */
export function unitsOf({ input }: Session<Artifact>, options: CompileOptions): readonly (string | null)[] {
  return input.program.kernels.length === 0 && options.kernels === undefined ? [null] : chosenKernels(input, options);
}

/** Compiles one of {@link unitsOf}. */
export function* compileUnit(session: Session<Artifact>, unit: string | null): Work<KernelResult> {
  const { outcome, warnings } = yield* attempt(session, unit === null ? [] : [unit]), kernel = unit ?? "";
  if (outcome instanceof CompileError) return { kernel, ok: false, error: outcome, warnings };
  return { kernel, ok: true, code: outcome.code, reflection: outcome.reflection[0], warnings };
}

function* eachKernel(source: SourceLike, options: CompileOptions): Work<KernelResult[]> {
  yield "open";
  const session = openForCompile(source, options), results: KernelResult[] = [];
  for (const unit of unitsOf(session, options)) results.push(yield* compileUnit(session, unit));
  return results;
}

function* wholeModule(source: SourceLike, options: CompileOptions): Work<ModuleResult> {
  yield "open";
  const session = openForCompile(source, options), kernels = chosenKernels(session.input, options);
  const { outcome, warnings } = yield* attempt(session, kernels);
  if (!(outcome instanceof CompileError)) {
    return { kernels, ok: true, code: outcome.code, reflection: outcome.reflection, warnings };
  }
  // A module stops at its first failure. Trying its kernels singly finds all that would fail.
  const unobserved = { ...session, options: unheard(session.options) };
  const failures = new Map<string, CompileError>();
  for (const kernel of kernels.length > 1 ? kernels : []) {
    const alone = yield* attempt(unobserved, [kernel]);
    if (alone.outcome instanceof CompileError) failures.set(kernel, alone.outcome);
  }
  if (failures.size === 0) { for (const kernel of kernels) failures.set(kernel, outcome); }
  return { kernels, ok: false, error: outcome, failures, warnings };
}

/**
 * Compiles each kernel on its own, so that one's failure does not stop the others. It throws a `UsageError` for wrong
 * options, and a `CompileError` for an input that cannot be opened at all.
 *
 * ```ts
 * for (const result of compile(bytes, { to: "spirv", subgroupSize: 32 })) {
 *   console.log(result.kernel, result.ok ? result.code.length : result.error.message);
 * }
 * ```
 */
export function compile(source: SourceLike, options: CompileOptions = {}): KernelResult[] {
  return finish(eachKernel(source, options));
}

/** Compiles the kernels into one module. It throws as {@link compile} does. */
export function compileModule(source: SourceLike, options: CompileOptions = {}): ModuleResult {
  return finish(wholeModule(source, options));
}

/** {@link compile} as an effect, which can be interrupted between any two steps. */
export function compileEffect(
  source: SourceLike,
  options: CompileOptions = {},
): Effect.Effect<KernelResult[], CompileError | UsageError> {
  return toEffect(() => eachKernel(source, options), options.trace);
}

/** {@link compileModule} as an effect, which can be interrupted between any two steps. */
export function compileModuleEffect(
  source: SourceLike,
  options: CompileOptions = {},
): Effect.Effect<ModuleResult, CompileError | UsageError> {
  return toEffect(() => wholeModule(source, options), options.trace);
}
