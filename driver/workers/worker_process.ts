/**
 * A pool's end of one worker. Workers are processes because a thread cannot be made to fail alone: its memory limit
 * misses typed arrays, and V8 answers some failed allocations by aborting the whole process.
 */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { frame, unframe } from "../../executors/framing.ts";
import { watchdogMark } from "./gauge.ts";
import type { Loss, Order, Position, Report, Setup } from "./protocol.ts";

/** What a worker tells its pool. */
export interface Listener {
  report(report: Report): void;
  /** The process has gone. */
  ended(loss: Loss): void;
}

/** The heap that the compiler's own code and tables take. */
const baseHeapMegabytes = 48;
/** How long past the time limit a worker may be silent. Its watchdog would have spoken if it could. */
const silentSeconds = 20;
/** How long a dead worker's pipes are read. Something that it started may hold them open for ever. */
const drainMilliseconds = 250;
const keptLogCharacters = 16_000;

function command({ memoryLimit }: Setup): [string, string[]] {
  const isSource = import.meta.url.endsWith(".ts"), onDeno = "deno" in process.versions;
  const script = fileURLToPath(new URL(isSource ? "./child.ts" : "./child.js", import.meta.url));
  // Knowing the limit, V8 collects garbage before the watchdog would count it.
  const heap = `--max-old-space-size=${Math.ceil(memoryLimit / 2 ** 20) + baseHeapMegabytes}`;
  // There is a worker for each core, so a collector's helper threads would only keep it waiting.
  const flags = [heap, "--single-threaded-gc"];
  if (!onDeno && !isSource) return [process.execPath, [...flags, script]];
  // On some hundreds of kernels, the top tier of V8 takes longer to compile us than it saves. Deno has one cache of
  // bytecode, which would be of no use to its other programs if it were written under this flag.
  const tiering = ["--no-code-cache", `--v8-flags=${flags},--invocation-count-for-turbofan=100000`];
  // Node 20 meets the TypeScript sources only under a test runner, and cannot run them in a process of their own.
  return [onDeno ? process.execPath : "deno", ["run", "--allow-all", "--quiet", ...tiering, script]];
}

/** One worker process. */
export class WorkerProcess {
  /** Resolves when it has gone. */
  readonly gone: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private position: Position | undefined;
  private log = "";
  private silence = 0;
  private stalled = false;
  private timer: ReturnType<typeof setInterval> | undefined;

  /** Starts it. If that fails, it ends like any other. */
  constructor(private readonly setup: Setup, listener: Listener) {
    const child = this.child = spawn(...command(setup), { windowsHide: true });
    this.gone = new Promise<string>((resolve) => {
      const how = (status: number | null, signal: string | null): string => signal ?? `status ${status}`;
      child.on("error", ({ message }) => resolve(message));
      child.on("close", (status, signal) => resolve(how(status, signal)));
      child.on("exit", (status, signal) => {
        const timer = setTimeout(() => setImmediate(resolve, how(status, signal)), drainMilliseconds);
        child.on("close", () => clearTimeout(timer));
      });
    }).then((how) => {
      clearInterval(this.timer);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      listener.ended(this.inquest(how));
    });
    // With no descriptors left for them, there are no streams.
    if (!child.stdout) return;
    child.stdout.on(
      "data",
      unframe<Report>((report) => {
        this.silence = 0;
        if (report.kind === "step") this.position = report.position;
        if (report.kind === "answer") this.position = undefined;
        listener.report(report);
      }),
    );
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.silence = 0;
      this.log = (this.log + text).replaceAll(`${watchdogMark}\n`, "").slice(-keptLogCharacters);
    });
    // A write fails only when the process has gone, which is reported anyway.
    child.stdin.on("error", () => {});
    child.stdin.write(frame(setup));
    this.setBusy(true);
  }

  /** Its process id, which its drafts carry. */
  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Sends orders, which it answers one by one. */
  send(orders: readonly Order[]): void {
    this.child.stdin.write(frame(orders));
  }

  /** Says whether anything is expected of it. An idle worker may be silent, and does not keep this process alive. */
  setBusy(busy: boolean): void {
    const { child } = this;
    if (busy === (this.timer !== undefined) || !child.stdout) return;
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) {
      if (busy) handle.ref();
      else handle.unref();
    }
    clearInterval(this.timer);
    this.silence = 0;
    this.timer = busy ? setInterval(() => this.countSilence(), 1000) : undefined;
  }

  /** Kills it. */
  kill(): void {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    this.setBusy(true);
    this.child.kill("SIGKILL");
  }

  private countSilence(): void {
    if (++this.silence < this.setup.timeLimit + silentSeconds) return;
    this.stalled = true;
    this.kill();
  }

  private inquest(how: string): Loss {
    const verdict = this.log.match(new RegExp(`${watchdogMark}(\\{.*\\})\\n`));
    if (verdict !== null) return JSON.parse(verdict[1]);
    const position = this.position ?? { kernel: -1, stage: "start" };
    if (this.stalled) return { ...position, cause: "time" };
    if (/out of memory|allocation failed|invalid size error/i.test(this.log)) {
      return { ...position, cause: "memory" };
    }
    const lastWords = this.log.match(/^.*error.*$/im)?.[0].trim().slice(0, 300);
    return { ...position, cause: "crash", detail: lastWords ? `${how}: ${lastWords}` : how };
  }
}
