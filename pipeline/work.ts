/**
 * Work that can be paused between its steps. It is written once, as a generator, and driven either by a plain loop or
 * by Effect, which adds typed errors, spans and interruption.
 */
import * as Effect from "effect/Effect";
import { CompileError, UsageError } from "./diagnostic.ts";

/** Yields the name of each step just before doing it, and returns the result. */
export type Work<Result> = Generator<string, Result, void>;

/** Does all of the work now. */
export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** How long work may keep the thread before timers, signals and other fibers get a turn. */
const sliceMilliseconds = 20;

/** A plain call as an effect. An error of ours that it throws is the effect's failure, and anything else a defect. */
export function attemptEffect<Result>(call: () => Result): Effect.Effect<Result, CompileError | UsageError> {
  return Effect.suspend(() => {
    try {
      return Effect.succeed(call());
    } catch (thrown) {
      return thrown instanceof CompileError || thrown instanceof UsageError ? Effect.fail(thrown) : Effect.die(thrown);
    }
  });
}

/**
 * The work as an effect that can be interrupted between any two steps. With `trace`, each step has a span of its name;
 * that costs more than a pass over a small kernel does, so it is off unless asked for.
 */
export function toEffect<Result>(
  start: () => Work<Result>,
  trace = false,
): Effect.Effect<Result, CompileError | UsageError> {
  return Effect.suspend(() => {
    const work = start();
    let step: IteratorResult<string, Result> | undefined, sliceStart = performance.now();
    const pause = Effect.map(Effect.yieldNow, () => void (sliceStart = performance.now()));
    const advance = Effect.flatMap(
      attemptEffect(() => step = work.next()),
      () => performance.now() - sliceStart < sliceMilliseconds ? Effect.void : pause,
    );
    const loop = Effect.whileLoop({
      while: () => !step?.done,
      body: () => trace && step !== undefined ? Effect.withSpan(advance, step.value as string) : advance,
      step() {},
    });
    return Effect.map(loop, () => step!.value as Result);
  });
}
