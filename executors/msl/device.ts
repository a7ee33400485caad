/** Runs MSL on the CPU. Each launch is a process of its own, so a crash or a hang fails that launch alone. */
import { Buffer } from "node:buffer";
import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { promisify } from "node:util";
import type { MslReflection } from "../../backends/msl/reflection.ts";
import type { Buffers, Launch } from "../launch.ts";
import { findClang, Toolchain } from "./build.ts";
import { MslError } from "./error.ts";
import { type Dispatch, planLaunch } from "./launch_plan.ts";

/** How to run MSL on the CPU. */
export interface MslCpuOptions {
  /** The compiler. The default is `CROSSLANE_CLANG`, or else a clang on the path. */
  readonly clang?: string;
  /** Builds with `-O2`, which takes longer and runs faster. The default is whether `CROSSLANE_MSL_OPTIMIZE` is 1. */
  readonly optimize?: boolean;
  /** Flushes f32 denormals, as an Apple GPU may. */
  readonly flushDenormals?: boolean;
  /** How long a launch may take. The default is `CROSSLANE_MSL_TIME_LIMIT`, or else 120. */
  readonly timeLimitSeconds?: number;
  /** Stops whatever is running when it aborts. */
  readonly signal?: AbortSignal;
}

/** A stand-in for a Metal device. */
export interface MslCpu {
  /** Builds a kernel if it has not been built, and launches it. Rejects with a `LaunchError` or an `MslError`. */
  run(code: string, reflection: MslReflection, launch: Launch): Promise<Buffers>;
  /** Only compiles, which is all that it can do with a stage or a texture. Rejects with an `MslError`. */
  check(code: string, reflection: MslReflection): Promise<void>;
  /** Stops whatever is running, and removes what was built. */
  close(): Promise<void>;
}

const bufferCount = 31;

function timeLimit({ timeLimitSeconds }: MslCpuOptions): number {
  const given = timeLimitSeconds ?? (process.env.CROSSLANE_MSL_TIME_LIMIT || 120), seconds = Number(given);
  if (!(seconds > 0)) throw new MslError(`the time limit must be a positive number of seconds, not ${given}`);
  return seconds;
}

/** The scheduler's standard input. */
function encode(dispatch: Dispatch, stackBytes: number, flushes: boolean, seconds: number): Uint8Array {
  const { groups, threads, threadgroupBytes, regions, bound } = dispatch;
  const integers = (...values: (number | bigint)[]): Uint8Array =>
    new Uint8Array(BigUint64Array.from(values, BigInt).buffer);
  const buffers = Array.from({ length: bufferCount }, (_, index) => bound.get(index) ?? 0n);
  return Buffer.concat([
    integers(...groups, threads, threadgroupBytes, stackBytes, Number(flushes), seconds, regions.length, ...buffers),
    ...regions.flatMap(({ address, bytes }) => [integers(address, bytes.length), bytes]),
  ]);
}

function decode({ regions }: Dispatch, output: Uint8Array): Buffers {
  const buffers = new Map<number, Uint8Array>();
  let at = 0;
  for (const { bytes, argument } of regions) {
    if (argument !== undefined) buffers.set(argument, new Uint8Array(output.subarray(at, at + bytes.length)));
    at += bytes.length;
  }
  return buffers;
}

function explain(
  { signal, stderr, code }: { signal?: string; stderr?: Uint8Array; code?: unknown },
  seconds: number,
): MslError {
  const where = "`--on interpreter` shows where";
  if (signal === "SIGTERM" || signal === "SIGALRM") {
    const help =
      "the kernel may never end; if it is only slow, raise CROSSLANE_MSL_TIME_LIMIT or set CROSSLANE_MSL_OPTIMIZE=1";
    return new MslError(`the kernel did not finish within ${seconds} s`, help);
  }
  if (signal === "SIGSEGV" || signal === "SIGBUS") return new MslError("the kernel reached outside its memory", where);
  if (signal === "SIGILL" || signal === "SIGTRAP") {
    return new MslError(
      "the kernel did something that is undefined in MSL",
      `a null or misaligned address does; ${where}`,
    );
  }
  return new MslError(`the kernel's process failed: ${String(stderr ?? "") || (signal ?? code)}`);
}

/** Gets ready to run MSL on the CPU. Rejects with an `MslError` that says what to install if there is no clang. */
export async function openMslCpu(options: MslCpuOptions = {}): Promise<MslCpu> {
  const { optimize = process.env.CROSSLANE_MSL_OPTIMIZE === "1", flushDenormals = false } = options;
  const clang = findClang(options.clang ?? process.env.CROSSLANE_CLANG), seconds = timeLimit(options);
  const folder = await mkdtemp(join(tmpdir(), "crosslane-msl-")), stopper = new AbortController(), { signal } = stopper;
  const stop = (): void => stopper.abort(options.signal?.reason);
  options.signal?.addEventListener("abort", stop);
  const toolchain = new Toolchain(clang, folder, signal), programs = new Map<string, Promise<string>>();

  async function run(code: string, reflection: MslReflection, launch: Launch): Promise<Buffers> {
    const dispatch = planLaunch(reflection, launch),
      key = `${reflection.entryPoint} ${reflection.languageVersion} ${code}`;
    if (!programs.has(key)) programs.set(key, toolchain.build(code, reflection, optimize));
    // Without optimisation every temporary has a place on the stack, so the text's length bounds their size.
    const stackBytes = 2 ** 16 * (2 + Math.ceil((reflection.privateBytes + 8 * code.length) / 2 ** 16));
    const timeout = Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1);
    const limits = { encoding: "buffer", maxBuffer: Infinity, timeout, signal } as const;
    const running = promisify(execFile)(await programs.get(key)!, [], limits);
    // A write fails only when the process has gone, which its status reports.
    running.child.stdin!.on("error", () => {}).end(
      encode(dispatch, stackBytes, flushDenormals, Math.ceil(timeout / 1000)),
    );
    try {
      return decode(dispatch, (await running).stdout);
    } catch (thrown) {
      signal.throwIfAborted();
      throw explain(thrown as object, seconds);
    }
  }

  async function close(): Promise<void> {
    options.signal?.removeEventListener("abort", stop);
    stop();
    await rm(folder, { recursive: true, force: true });
  }

  try {
    options.signal?.throwIfAborted();
    await toolchain.prepare();
  } catch (thrown) {
    await close();
    throw thrown;
  }
  return { run, check: (code, reflection) => toolchain.check(code, reflection), close };
}
