/** Loads the compiler into the calling thread, and carries out a command there. */
import { format } from "node:util";
import type { Invocation } from "./arguments.ts";
import { type Bundle, loadBundle } from "./bundle.ts";
import { standardTerminal } from "./terminal.ts";

const isSource = import.meta.url.endsWith(".ts");

/** One of the command's modules. Named by a plain specifier, Deno would read all of it even to print the help. */
export function scriptOf(name: string): URL {
  return new URL(`${name}.${isSource ? "ts" : "js"}`, import.meta.url);
}

/** Gives the exit status. `columns` is the width of stderr, if it is a screen. */
export async function carryOut(invocation: Invocation, signal: AbortSignal, columns?: number): Promise<number> {
  // What a plugin logs must keep its place among our own lines, and stay off stdout, which holds code or JSON.
  for (const level of ["log", "info", "debug", "warn", "error"] as const) {
    console[level] = (...values: unknown[]) => standardTerminal.err(`${format(...values)}\n`);
  }
  // A plugin imports the package's modules, and must find in them the very objects that the command uses.
  const { execute }: Pick<Bundle, "execute"> = isSource || invocation.flags.plugin
    ? await import(scriptOf("execute").href)
    : loadBundle(new URL("..", import.meta.url));
  return execute(invocation, { ...standardTerminal, columns }, signal);
}
