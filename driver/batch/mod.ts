/** Compiles every input under a folder, in parallel and through the cache. */
import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { CompileError, type Diagnostic, inputError, UsageError } from "../../pipeline/diagnostic.ts";
import { digestOf } from "../cache/key.ts";
import { entriesFolder } from "../cache/location.ts";
import { access, inspect, makeFolder, readText } from "../files/access.ts";
import { sweepDrafts } from "../files/drafts.ts";
import type { SourceHints } from "../files/source.ts";
import { parseEnvironment } from "../environment.ts";
import { Pool } from "../workers/pool.ts";
import { type Answer, fromFailure, type PlainOptions, toFailure } from "../workers/protocol.ts";
import { settle, type WorkerOptions } from "../workers/settings.ts";
import { type Cause, Causes } from "./causes.ts";
import { type Found, walk } from "./walk.ts";

/** What came of one input. */
export interface InputResult {
  readonly input: string;
  /** Where its outputs are. */
  readonly folder: string;
  /** Whether all of it came from the cache. */
  readonly cached: boolean;
  /** How many of its kernels were written. */
  readonly written: number;
  /** An error for each kernel that failed, or one for the whole input. */
  readonly errors: readonly (CompileError | UsageError)[];
}

/** The options of {@link batch}. */
export interface BatchOptions extends WorkerOptions, SourceHints {
  /** How to compile each input. */
  readonly compile?: PlainOptions;
  /** Stops the batch when it aborts, leaving no partial file. */
  readonly signal?: AbortSignal;
  /** Hears of each input, in the order of their paths. */
  readonly onInput?: (result: InputResult) => void;
  /** Hears how many of the files are done, with a fraction for one that is under way. */
  readonly onProgress?: (done: number, total: number) => void;
  /** Hears what a plugin did on the user's behalf. */
  readonly onNote?: (note: Diagnostic) => void;
  /** Hears how long steps took. What comes from the cache takes none. */
  readonly onTime?: (step: string, milliseconds: number) => void;
}

/** What came of a batch. All but the last two are counts. */
export interface BatchSummary {
  readonly inputs: number;
  readonly cached: number;
  readonly failed: number;
  /** The kernels that were written. */
  readonly written: number;
  /** The files that are not inputs. */
  readonly passedOver: number;
  readonly failures: readonly Cause[];
  readonly warnings: readonly Cause[];
}

/** How many files are sent to a worker at once, and how many are submitted for each worker. */
const depth = 32, filesPerWorker = 128;

/** Lists the files under `top`, but for the outputs and the cache of an earlier run. */
async function listFiles(top: string, output: string, cacheDir?: string, signal?: AbortSignal): Promise<Found[]> {
  const from = access("read", top, () => realpathSync(top));
  if (!inspect(from)?.isDirectory()) throw inputError(top, "this is not a folder", "`compile` takes a single file");
  const [to, entries] = [output, cacheDir && entriesFolder(cacheDir)]
    .map((path) => path && inspect(path) && realpathSync(path));
  const way = to ? relative(to, from) : "..";
  if (way.split(sep)[0] !== ".." && !isAbsolute(way) && inspect(join(from, way)) !== undefined) {
    throw new UsageError("the outputs would land among the inputs", "give `-o` a folder of its own");
  }
  return await walk(top, [to, entries].filter((path) => path !== undefined), signal);
}

/** Adds up the inputs' answers. */
class Ledger {
  private readonly counts = { inputs: 0, cached: 0, failed: 0, written: 0, passedOver: 0 };
  private readonly failures = new Causes();
  private readonly warnings = new Causes();

  constructor(private readonly options: BatchOptions) {}

  enter(input: string, folder: string, answers: readonly Answer[]): void {
    const { counts, options } = this, [{ failure }] = answers;
    if (failure === undefined && answers[0].outcomes === undefined) return void counts.passedOver++;
    const outcomes = answers.flatMap((answer) => answer.outcomes ?? []);
    const errors = [failure, ...outcomes.map((it) => it.failure)].filter((it) => it !== undefined).map(fromFailure);
    for (const error of errors) {
      const whole = { title: error.message, findings: [], help: [] };
      this.failures.add(error instanceof CompileError ? error.diagnostic : whole, input);
    }
    for (const { warnings, notes } of outcomes) {
      for (const warning of warnings) this.warnings.add(warning, input);
      for (const note of notes) options.onNote?.(note);
    }
    for (const { times = [] } of answers) for (const [step, time] of times) options.onTime?.(step, time);
    const cached = errors.length === 0 && outcomes.every((outcome) => outcome.cached);
    const written = outcomes.filter((outcome) => outcome.failure === undefined).length;
    counts.inputs++;
    counts.written += written;
    if (cached) counts.cached++;
    if (errors.length > 0) counts.failed++;
    options.onInput?.({ input, folder, cached, written, errors });
  }

  summary(): BatchSummary {
    return { ...this.counts, failures: this.failures.list(), warnings: this.warnings.list() };
  }
}

/**
 * Compiles every input under `top`. The input `top/a/b.hsaco` gets the folder `output/a/b.hsaco/`, and one input's
 * failure does not stop the others. It rejects with a `UsageError` for wrong options, a `CompileError` if a folder or a
 * plugin cannot be opened, or the signal's reason.
 */
export async function batch(top: string, output: string, options: BatchOptions = {}): Promise<BatchSummary> {
  const { compile = {}, arch, env, signal, onProgress } = options, timed = options.onTime !== undefined;
  const settings = settle(options, compile), ledger = new Ledger(options);
  // Refuses what is not plain data, which would be lost on the way to the workers.
  digestOf({ compile });
  signal?.throwIfAborted();
  if (env !== undefined) parseEnvironment(env, readText(env));
  const pool = new Pool(settings, depth), abort = (): void => void pool.abort(signal!.reason);
  signal?.addEventListener("abort", abort);
  try {
    const [, files] = await Promise.all([pool.start(), listFiles(top, output, settings.setup.cacheDir, signal)]);
    access("write", output, () => makeFolder(output));
    sweepDrafts(output);
    onProgress?.(0, files.length);
    const finished = new Map<number, () => void>(), shares = new Map<number, number>();
    let taken = 0, entered = 0, done = 0;

    const progress = (index: number, share: number): void => {
      done += share - (shares.get(index) ?? 0);
      if (share < 1) shares.set(index, share);
      else shares.delete(index);
      onProgress?.(shares.size === 0 ? done = Math.round(done) : done, files.length);
    };

    const feed = async (): Promise<void> => {
      for (let index = taken++; index < files.length; index = taken++) {
        const file = files[index], name = typeof file === "string" ? file : file.path;
        const path = join(top, name), folder = join(output, name);
        let answers: readonly Answer[];
        if (typeof file === "string") {
          const ticket = pool.submit({ input: { path, folder, drafts: output, arch, env }, options: compile, timed });
          ticket.onProgress = (share) => progress(index, share);
          answers = await ticket.answers;
        } else answers = [{ failure: toFailure(file.error), stored: 0 }];
        finished.set(index, () => ledger.enter(path, folder, answers));
        for (let next; (next = finished.get(entered)) !== undefined; finished.delete(entered++)) next();
        progress(index, 1);
      }
    };

    await Promise.all(Array.from({ length: Math.min(files.length, filesPerWorker * settings.jobs) }, feed));
    await pool.close(options.cacheLimit !== undefined);
    signal?.throwIfAborted();
    return ledger.summary();
  } catch (thrown) {
    await pool.abort(thrown);
    throw thrown;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
