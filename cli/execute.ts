/** Carries out a command, and turns however it ends into an exit status. */
import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import { oneLine } from "../mod.ts";
import type { Invocation } from "./arguments.ts";
import { checkCommand } from "./commands/check.ts";
import { compileCommand } from "./commands/compile.ts";
import { disasmCommand } from "./commands/disasm.ts";
import { pluginsCommand } from "./commands/plugins.ts";
import { runCommand } from "./commands/run.ts";
import { ExitStatus } from "./exit_status.ts";
import type { CommandName } from "./grammar.ts";
import { type Command, prepareJob } from "./job.ts";
import { Reporter } from "./reporter.ts";
import type { Terminal } from "./terminal.ts";

const handlers: Readonly<Record<CommandName, Command>> = {
  compile: compileCommand,
  run: runCommand,
  check: checkCommand,
  disasm: disasmCommand,
  plugins: pluginsCommand,
};

/** Runs a command to its end, or until the signal aborts. It never prints a stack trace unasked. */
export async function execute(invocation: Invocation, terminal: Terminal, signal?: AbortSignal): Promise<ExitStatus> {
  const reporter = new Reporter(terminal, invocation.flags.json ?? false);
  const program = prepareJob(invocation, reporter).pipe(
    Effect.flatMap(handlers[invocation.command]),
    Effect.catch((error) => {
      reporter.error(error);
      return Effect.succeed(error._tag === "UsageError" ? ExitStatus.usage : ExitStatus.failed);
    }),
  );
  const exit = await Effect.runPromiseExit(program, { signal });
  if (signal?.aborted) return ExitStatus.interrupted;
  reporter.printTimes();
  if (Exit.isSuccess(exit)) return exit.value;
  const defect = Cause.squash(exit.cause);
  terminal.err(`error: crosslane had to stop: ${oneLine(String(defect))}\n`);
  terminal.err("help: set CROSSLANE_DEBUG=1 to see where\n");
  reporter.trace(defect);
  return ExitStatus.failed;
}
