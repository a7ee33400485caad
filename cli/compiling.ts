/** The commands that run the compiler in their own thread. */
import * as Effect from "effect/Effect";
import type { Invocation } from "./arguments.ts";
import { checkCommand } from "./commands/check.ts";
import { compileCommand } from "./commands/compile.ts";
import { disasmCommand } from "./commands/disasm.ts";
import { drawCommand } from "./commands/draw.ts";
import { pluginsCommand } from "./commands/plugins.ts";
import { runCommand } from "./commands/run.ts";
import type { ExitStatus } from "./exit_status.ts";
import type { CommandName } from "./grammar.ts";
import { type Command, prepareJob } from "./job.ts";
import type { Reporter } from "./reporter.ts";
import { reporting } from "./reporting.ts";

const handlers: Readonly<Record<Exclude<CommandName, "batch" | "cache">, Command>> = {
  compile: reporting(compileCommand),
  run: reporting(runCommand),
  draw: drawCommand,
  check: checkCommand,
  disasm: disasmCommand,
  reduce: (job) =>
    Effect.flatMap(Effect.promise(() => import("./commands/reduce.ts")), ({ reduceCommand }) => reduceCommand(job)),
  plugins: pluginsCommand,
};

/** Loads the plugins, checks the options, and carries out one of these commands. */
export function compilingCommand(
  invocation: Invocation,
  reporter: Reporter,
  signal?: AbortSignal,
): Promise<ExitStatus> {
  const handler = handlers[invocation.command as keyof typeof handlers];
  return Effect.runPromise(Effect.flatMap(prepareJob(invocation, reporter), handler), { signal });
}
