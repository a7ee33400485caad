#!/usr/bin/env node
/**
 * The `crosslane` command. A command's work is synchronous, and a thread that is busy cannot see Ctrl-C, so the work
 * runs in a worker while this thread only waits. Help and wrong usage are answered here, without loading the compiler.
 */
import process from "node:process";
import { isatty } from "node:tty";
import { Worker } from "node:worker_threads";
import { type Invocation, parseCommandLine } from "./arguments.ts";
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

function supervise(invocation: Invocation): void {
  const entry = new URL(import.meta.url.endsWith(".ts") ? "worker.ts" : "worker.js", import.meta.url);
  const columns = isatty(2) && process.env.TERM !== "dumb" ? process.stderr.columns || 80 : undefined;
  const worker = new Worker(entry, { workerData: { invocation, columns } satisfies Assignment });
  let stopped: ExitStatus | undefined;
  const exit = (status: number): never => process.exit(stopped ?? status);

  function stop(status: ExitStatus): void {
    stopped ??= status;
    worker.postMessage("interrupt");
    setTimeout(exit, invocation.command === "batch" ? batchGraceMilliseconds : graceMilliseconds, status);
  }

  process.on("SIGINT", () => stop(ExitStatus.interrupted));
  if (process.platform !== "win32") process.on("SIGTERM", () => stop(ExitStatus.terminated));
  worker.on("message", exit);
  worker.on("exit", (status) => exit(status || ExitStatus.failed));
  worker.on("error", (error) => exit(giveUp(error)));
}

const request = parseCommandLine(process.argv.slice(2));
if ("command" in request) {
  try {
    supervise(request);
  } catch (error) {
    process.exitCode = giveUp(error);
  }
} else {
  standardTerminal[request.status === ExitStatus.ok ? "out" : "err"](request.text);
  process.exitCode = request.status;
}
