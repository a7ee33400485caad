/** Runs launches of an input's kernels, and compares what they leave with what was expected. */
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { type Buffers, decodeLaunch, type Launch, parseLaunch } from "../executors/launch.ts";
import { chooseKernel } from "../executors/launch_binding.ts";
import { compareBuffers } from "../executors/launch_comparison.ts";
import type { ElementType } from "../executors/launch_elements.ts";
import { CompileError, type UsageError } from "../pipeline/diagnostic.ts";
import { runPlan } from "../pipeline/runner.ts";
import { attemptEffect, toEffect } from "../pipeline/work.ts";
import type { Executor, LaunchSite } from "./executors/executor.ts";
import { explainLaunchThrow } from "./executors/launch_error.ts";
import { checkOptions, type RunOptions } from "./options.ts";
import type { PluginSet } from "./plugin_set.ts";
import { openSession, type SourceLike } from "./session.ts";

/** A launch to run. */
export interface LaunchSource {
  /** What to call it in messages. */
  readonly name: string;
  /** The text of a launch file, or the object that it would hold. */
  readonly content: string | object;
}

/** A buffer after its launch. */
export interface FinalBuffer {
  /** Its index among the launch's arguments. */
  readonly argument: number;
  readonly type: ElementType;
  readonly bytes: Uint8Array;
  /** Whether the launch has an `expect` for it. */
  readonly compared: boolean;
  /** Whether it differs from what it held at the start. */
  readonly changed: boolean;
}

/** What came of one launch. A launch that ran has its buffers, even if they were not as expected. */
export type LaunchResult =
  & { readonly launch: string; readonly buffers: readonly FinalBuffer[] }
  & ({ readonly ok: true } | { readonly ok: false; readonly error: CompileError });

/** Runs one launch of an opened input. A launch that fails is a result like any other. */
export type Launcher = (launch: LaunchSource) => Effect.Effect<LaunchResult>;

function differ(a: Uint8Array, b: Uint8Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return true;
  return false;
}

function judge(name: string, launch: Launch, final: Buffers, help: readonly string[] = []): LaunchResult {
  const buffers = launch.args.flatMap(({ type, buffer, expect, bytes: first }, argument) => {
    if (!buffer) return [];
    const bytes = final.get(argument)!;
    return [{ argument, type, bytes, compared: expect !== null, changed: differ(first, bytes) }];
  });
  const findings = compareBuffers(launch, final).map(({ message }) => ({ message, input: name }));
  if (findings.length === 0) return { launch: name, ok: true, buffers };
  const error = new CompileError("input", { title: "the result is not the expected one", findings, help });
  return { launch: name, ok: false, error, buffers };
}

const launcherOn = Effect.fnUntraced(function* <Code>(
  executor: Executor<Code>,
  source: SourceLike,
  plugins: PluginSet,
  options: RunOptions,
): Effect.fn.Return<Launcher, CompileError | UsageError, Scope.Scope> {
  const session = yield* attemptEffect(() => openSession(source, plugins, executor.consumer, options, executor.fitted));
  const { input, plan } = session;
  if (options.kernel !== undefined) yield* attemptEffect(() => input.expectKernel(options.kernel!));
  const device = yield* executor.open, runner = { ...session.options, host: device.host };
  const compiled = new Map<string, Effect.Effect<Code, CompileError>>();

  const compileOnce = Effect.fnUntraced(function* (kernel: string): Effect.fn.Return<Code, CompileError> {
    if (!compiled.has(kernel)) {
      const compiling = toEffect(() => runPlan(plan, input, [kernel], runner), options.trace);
      compiled.set(kernel, yield* Effect.exit(Effect.catchTag(compiling, "UsageError", Effect.die)));
    }
    return yield* compiled.get(kernel)!;
  });

  const validator = options.validate ? yield* Effect.promise(() => import("./validate/mod.ts")) : undefined;

  /** Each launch takes its own way through the passes, as it is the launch that shows a pass to be wrong. */
  const runValidated = Effect.fnUntraced(function* (launch: Launch, site: LaunchSite) {
    const validation = new validator!.Validation({ ...session, options: runner }, launch, site, options.maxSteps);
    const code = yield* toEffect(() => validation.compile(), options.trace);
    const final = yield* device.run(code, launch, site);
    yield* toEffect(() => validation.checkExecutor(final));
    return judge(site.launch, launch, final, validation.acquittal());
  }, Effect.catchTag("UsageError", Effect.die));

  function read({ content }: LaunchSource): Launch & { readonly kernel: string } {
    const launch = typeof content === "string" ? parseLaunch(content) : decodeLaunch(content);
    return { ...launch, kernel: options.kernel ?? chooseKernel(input.program.kernels, launch) };
  }

  return (source) =>
    Effect.gen(function* () {
      const { name } = source;
      const launch = yield* Effect.try({
        try: () => read(source),
        catch: (thrown) => explainLaunchThrow(thrown, name, plan.consumer.name),
      });
      const { kernel } = launch, site = { input: input.name, launch: name, kernel };
      if (validator !== undefined) return yield* runValidated(launch, site);
      return judge(name, launch, yield* device.run(yield* compileOnce(kernel), launch, site));
    }).pipe(Effect.catch((error) => Effect.succeed({ launch: source.name, ok: false, error, buffers: [] } as const)));
});

/**
 * Opens an input and an executor for as long as the scope lasts. Each kernel is compiled when it is first launched, and
 * only then. An executor's code is not loaded until it is chosen.
 */
export const openLauncher: (
  source: SourceLike,
  options?: RunOptions,
) => Effect.Effect<Launcher, CompileError | UsageError, Scope.Scope> = Effect.fnUntraced(
  function* (source: SourceLike, options: RunOptions = {}) {
    const plugins = yield* attemptEffect(() => checkOptions(options));
    if (options.on === "vulkan") {
      const { onVulkan } = yield* Effect.promise(() => import("./executors/vulkan.ts"));
      return yield* launcherOn(onVulkan(options), source, plugins, options);
    }
    if (options.on === "msl-cpu") {
      const { onMslCpu } = yield* Effect.promise(() => import("./executors/msl_cpu.ts"));
      return yield* launcherOn(onMslCpu(options), source, plugins, options);
    }
    if (options.on === "amdgpu") {
      const { onAmdgpu } = yield* Effect.promise(() => import("./executors/amdgpu.ts"));
      return yield* launcherOn(onAmdgpu(options), source, plugins, options);
    }
    const { onInterpreter } = yield* Effect.promise(() => import("./executors/interpreter.ts"));
    return yield* launcherOn(onInterpreter(options), source, plugins, options);
  },
);

/**
 * Runs launches one after another; one's failure does not stop the others. It rejects with a `UsageError` for wrong
 * options, and with a `CompileError` if the input or the device cannot be opened.
 *
 * ```ts
 * const [result] = await run(bytes, [{ name: "saxpy.json", content: text }], { on: "interpreter" });
 * console.log(result.ok ? "as expected" : result.error.message);
 * ```
 */
export function run(
  source: SourceLike,
  launches: readonly LaunchSource[],
  options: RunOptions = {},
): Promise<LaunchResult[]> {
  const all = Effect.flatMap(openLauncher(source, options), (launch) => Effect.forEach(launches, launch));
  return Effect.runPromise(Effect.scoped(all), { signal: options.signal });
}
