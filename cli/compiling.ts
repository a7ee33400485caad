/** The commands that run the compiler in their own thread. */
import * as Effect from "effect/Effect";
import type { Invocation } from "./arguments.ts";
import { compileCommand } from "./commands/compile.ts";
import type { ExitStatus } from "./exit_status.ts";
import type { CommandName } from "./grammar.ts";
import { type Command, prepareJob } from "./job.ts";
import type { Reporter } from "./reporter.ts";
import { reporting } from "./reporting.ts";

const handlers: Readonly<Record<Exclude<CommandName, "batch" | "cache">, () => Command | Promise<Command>>> = {
  compile: () => reporting(compileCommand),
  run: async () => reporting((await import("./commands/run.ts")).runCommand),
  draw: async () => (await import("./commands/draw.ts")).drawCommand,
  check: async () => (await import("./commands/check.ts")).checkCommand,
  disasm: async () => (await import("./commands/disasm.ts")).disasmCommand,
  reduce: async () => (await import("./commands/reduce.ts")).reduceCommand,
  plugins: async () => (await import("./commands/plugins.ts")).pluginsCommand,
};

/** Loads the plugins, checks the options, and carries out one of these commands. */
export async function compilingCommand(
  invocation: Invocation,
  reporter: Reporter,
  signal?: AbortSignal,
): Promise<ExitStatus> {
  const handler = await handlers[invocation.command as keyof typeof handlers]();
  return Effect.runPromise(Effect.flatMap(prepareJob(invocation, reporter), handler), { signal });
}
