/** Carries out a command, and turns however it ends into an exit status. */
import { CompileError, oneLine, UsageError } from "../driver/host.ts";
import type { Invocation } from "./arguments.ts";
import { ExitStatus } from "./exit_status.ts";
import type { CommandName } from "./grammar.ts";
import { Reporter } from "./reporter.ts";
import type { Terminal } from "./terminal.ts";

/** Carries out a command line. An error that it rejects with is printed for it. */
export type HostCommand = (invocation: Invocation, reporter: Reporter, signal?: AbortSignal) => Promise<ExitStatus>;

/** `batch` leaves the compiler to its workers and `cache` has no use for it, so neither waits for it to load. */
async function load(command: CommandName): Promise<HostCommand> {
  if (command === "batch") return (await import("./commands/batch.ts")).batchCommand;
  if (command === "cache") return (await import("./commands/cache.ts")).cacheCommand;
  return (await import("./compiling.ts")).compilingCommand;
}

function explain(thrown: unknown, reporter: Reporter): ExitStatus {
  if (thrown instanceof CompileError || thrown instanceof UsageError) {
    reporter.error(thrown);
    return thrown instanceof UsageError ? ExitStatus.usage : ExitStatus.failed;
  }
  reporter.terminal.err(`error: crosslane had to stop: ${oneLine(String(thrown))}\n`);
  reporter.terminal.err("help: set CROSSLANE_DEBUG=1 to see where\n");
  reporter.trace(thrown);
  return ExitStatus.failed;
}

/** Runs a command to its end, or until the signal aborts. It never prints a stack trace unasked. */
export async function execute(invocation: Invocation, terminal: Terminal, signal?: AbortSignal): Promise<ExitStatus> {
  const reporter = new Reporter(terminal, invocation.flags.json ?? false);
  const status = await load(invocation.command).then((command) => command(invocation, reporter, signal))
    .catch((thrown) => signal?.aborted ? ExitStatus.interrupted : explain(thrown, reporter));
  if (signal?.aborted) return ExitStatus.interrupted;
  reporter.printTimes();
  return status;
}
