/** `crosslane/service`: the long-lived compiler as an Effect service. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { CompileError, UsageError } from "../../pipeline/diagnostic.ts";
import type { SourceLike } from "../session.ts";
import type { WorkerOptions } from "../workers/settings.ts";
import { openCompiler, type RequestOptions } from "./compiler.ts";
import type { CachedResult } from "./results.ts";

/** An error of ours is the effect's failure, and anything else a defect. */
function fromPromise<T>(call: (signal: AbortSignal) => Promise<T>): Effect.Effect<T, CompileError | UsageError> {
  return Effect.catch(
    Effect.tryPromise({ try: (signal) => call(signal), catch: (thrown) => thrown }),
    (thrown) =>
      thrown instanceof CompileError || thrown instanceof UsageError ? Effect.fail(thrown) : Effect.die(thrown),
  );
}

/**
 * Compiles in worker processes, through the cache. Interrupting a request withdraws it.
 *
 * ```ts
 * const program = CompilerService.use((compiler) => compiler.compile(bytes, { to: "spirv", priority: 1 }));
 * const results = await Effect.runPromise(Effect.provide(program, CompilerService.layer({ jobs: 2 })));
 * ```
 */
export class CompilerService extends Context.Service<CompilerService, {
  compile(
    source: SourceLike,
    options?: Omit<RequestOptions, "signal">,
  ): Effect.Effect<CachedResult[], CompileError | UsageError>;
}>()("crosslane/CompilerService") {
  /** The service, whose workers last as long as the layer does. */
  static layer(options?: WorkerOptions): Layer.Layer<CompilerService, CompileError | UsageError> {
    const opened = Effect.acquireRelease(
      fromPromise(() => openCompiler(options)),
      (compiler) => Effect.promise(() => compiler.close()),
    );
    return Layer.effect(
      CompilerService,
      Effect.map(opened, (compiler) =>
        CompilerService.of({
          compile: (source, request) => fromPromise((signal) => compiler.compile(source, { ...request, signal })),
        })),
    );
  }
}
