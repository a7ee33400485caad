#!/usr/bin/env node
/**
 * The `crosslane` command. A command's work is synchronous, and a thread that is busy cannot see Ctrl-C, so work that
 * may keep it busy runs in a worker while this thread only waits. Help and wrong usage are answered here, without
 * loading the compiler.
 */
import process from "node:process";
import { type Invocation, parseCommandLine } from "./arguments.ts";
import { isBrief } from "./brief.ts";
import { carryOut, scriptOf } from "./carry_out.ts";
import { ExitStatus } from "./exit_status.ts";
import { standardTerminal } from "./terminal.ts";
import type { Assignment } from "./worker.ts";

/** How long an interrupted command has to finish the file that it is writing and let go of its device. */
const graceMilliseconds = 300;
/** A batch is never stuck, and has its workers' drafts to clear away. */
const batchGraceMilliseconds = 800;

function giveUp(error: unknown): ExitStatus {
  standardTerminal.err(`error: crosslane had to stop: ${String(error).split("\n")[0]}\n`);
  return ExitStatus.failed;
}

async function inWorker(invocation: Invocation, signal: AbortSignal): Promise<number> {
  const { Worker } = await import("node:worker_threads"), { isatty } = await import("node:tty");
  const columns = isatty(2) && process.env.TERM !== "dumb" ? process.stderr.columns || 80 : undefined;
  const worker = new Worker(scriptOf("worker"), { workerData: { invocation, columns } satisfies Assignment });
  const interrupt = (): void => worker.postMessage("interrupt");
  if (signal.aborted) interrupt();
  else signal.addEventListener("abort", interrupt);
  return new Promise((resolve, reject) =>
    worker.on("message", resolve).on("exit", (status) => resolve(status || ExitStatus.failed)).on("error", reject)
  );
}

async function supervise(invocation: Invocation): Promise<never> {
  const interruption = new AbortController();
  let stopped: ExitStatus | undefined;
  const exit = (status: number): never => process.exit(stopped ?? status);

  function stop(status: ExitStatus): void {
    stopped ??= status;
    interruption.abort();
    setTimeout(exit, invocation.command === "batch" ? batchGraceMilliseconds : graceMilliseconds, status);
  }

  process.on("SIGINT", () => stop(ExitStatus.interrupted));
  if (process.platform !== "win32") process.on("SIGTERM", () => stop(ExitStatus.terminated));
  const perform = isBrief(invocation) ? carryOut : inWorker;
  return exit(await perform(invocation, interruption.signal).catch(giveUp));
}

const request = parseCommandLine(process.argv.slice(2));
if ("command" in request) void supervise(request);
else {
  standardTerminal[request.status === ExitStatus.ok ? "out" : "err"](request.text);
  process.exitCode = request.status;
}
