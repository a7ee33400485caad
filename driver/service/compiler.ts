/** A compiler that lives as long as a program does, and compiles on other cores. */
import { UsageError } from "../../pipeline/diagnostic.ts";
import type { Source } from "../../pipeline/plugin.ts";
import { digestOf } from "../cache/key.ts";
import type { SourceLike } from "../session.ts";
import type { Ticket } from "../workers/backlog.ts";
import { Pool } from "../workers/pool.ts";
import type { PlainOptions } from "../workers/protocol.ts";
import { settle, type WorkerOptions } from "../workers/settings.ts";
import { type CachedResult, kernelResults } from "./results.ts";

/** The options of `compile`, as far as they are data, and when and whether the result is wanted. */
export interface RequestOptions extends PlainOptions {
  /** A request overtakes all that wait with a lower one. The default is 0. */
  readonly priority?: number;
  /** Withdraws the request when it aborts. */
  readonly signal?: AbortSignal;
}

/** Worker processes with a cache. While idle, it does not keep the program from ending. */
export interface BackgroundCompiler {
  /**
   * Compiles each kernel, as `compile` does. A kernel that hangs or crashes is a result that is not `ok`. It rejects
   * with a `UsageError` for wrong options, a `CompileError` for an input that cannot be opened, or the signal's reason.
   * Equal requests in flight share one compile, at the highest of their priorities.
   */
  compile(source: SourceLike, options?: RequestOptions): Promise<CachedResult[]>;
  /** Ends the workers. Requests that are still in flight reject. */
  close(): Promise<void>;
}

/** A compile, and how many requests wait for it. */
interface Flight {
  readonly ticket: Ticket;
  waiters: number;
}

function toSource(source: SourceLike): Source {
  if (source instanceof Uint8Array) return { name: "input", bytes: source };
  if (source?.bytes instanceof Uint8Array) return source;
  throw new UsageError("the input must be a Uint8Array, or an object with `name` and `bytes`");
}

/**
 * Starts a compiler. It rejects with a `UsageError` for wrong options, and with a `CompileError` if a plugin cannot be
 * loaded.
 *
 * ```ts
 * const compiler = await openCompiler({ jobs: 2 });
 * const [result] = await compiler.compile(bytes, { to: "spirv", priority: 1 });
 * await compiler.close();
 * ```
 */
export async function openCompiler(options: WorkerOptions = {}): Promise<BackgroundCompiler> {
  const pool = new Pool(settle(options)), flights = new Map<string, Flight>();
  await pool.start();

  async function compile(source: SourceLike, request: RequestOptions = {}): Promise<CachedResult[]> {
    const { priority = 0, signal, ...options } = request, { bytes, ...about } = toSource(source);
    if (typeof priority !== "number" || Number.isNaN(priority)) throw new UsageError("the priority must be a number");
    signal?.throwIfAborted();
    const key = digestOf({ source: { ...about, bytes }, options });
    let flight = flights.get(key);
    if (flight === undefined) {
      // Copies, because the caller's memory may change while the job waits, and may be far larger than this view of it.
      const input = { ...structuredClone(about), bytes: new Uint8Array(bytes) };
      flight = { ticket: pool.submit({ input, options: structuredClone(options) }, priority), waiters: 0 };
      flights.set(key, flight);
    }
    const joined = flight, { ticket } = joined;
    pool.raise(ticket, priority);
    joined.waiters++;
    const answers = await new Promise<Awaited<Ticket["answers"]>>((resolve, reject) => {
      function withdraw(): void {
        reject(signal!.reason);
        if (--joined.waiters > 0) return;
        flights.delete(key);
        pool.cancel(ticket, signal!.reason);
      }
      signal?.addEventListener("abort", withdraw, { once: true });
      ticket.answers.finally(() => {
        signal?.removeEventListener("abort", withdraw);
        if (flights.get(key) === joined) flights.delete(key);
      }).then(resolve, reject);
    });
    return kernelResults(answers);
  }

  return { compile, close: () => pool.close() };
}
