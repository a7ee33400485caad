#!/usr/bin/env node
/**
 * The `crosslane` command. A command's work is synchronous, and a thread that is busy cannot see Ctrl-C, so the work
 * runs in a worker while this thread only waits. Help and wrong usage are answered here, without loading the compiler.
 */
import process from "node:process";
import { Worker } from "node:worker_threads";
import { type Invocation, parseCommandLine } from "./arguments.ts";
import { ExitStatus } from "./exit_status.ts";
import { standardTerminal } from "./terminal.ts";

/** How long an interrupted command has to finish the file that it is writing and let go of its device. */
const graceMilliseconds = 300;

function giveUp(error: unknown): ExitStatus {
  standardTerminal.err(`error: crosslane had to stop: ${String(error).split("\n")[0]}\n`);
  return ExitStatus.failed;
}

function supervise(invocation: Invocation): void {
  const entry = new URL(import.meta.url.endsWith(".ts") ? "worker.ts" : "worker.js", import.meta.url);
  const worker = new Worker(entry, { workerData: invocation });
  let interrupted = false;
  const exit = (status: number): never => process.exit(interrupted ? ExitStatus.interrupted : status);

  process.on("SIGINT", () => {
    interrupted = true;
    worker.postMessage("interrupt");
    setTimeout(exit, graceMilliseconds, ExitStatus.interrupted);
  });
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
