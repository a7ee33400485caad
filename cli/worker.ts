/** The thread in which a command runs. It hears of Ctrl-C from the main thread, and answers with the exit status. */
import { readFileSync } from "node:fs";
import { format } from "node:util";
import { parentPort, workerData } from "node:worker_threads";
import type { Invocation } from "./arguments.ts";
import { codeCachePath, loadBundle } from "./bundle.ts";
import { standardTerminal } from "./terminal.ts";

/** What the thread is given. */
export interface Assignment {
  readonly invocation: Invocation;
  /** The width of stderr, if it is a screen. */
  readonly columns?: number;
}

const { invocation, columns } = workerData as Assignment, interruption = new AbortController();

// What a plugin logs must keep its place among our own lines, and stay off stdout, which holds code or JSON.
console.log =
  console.info =
  console.debug =
  console.warn =
  console.error =
    (...values: unknown[]) => standardTerminal.err(`${format(...values)}\n`);

parentPort!.on("message", () => interruption.abort());

// A plugin imports the package's modules, and must find in them the very objects that the command uses.
const root = new URL("..", import.meta.url), fromBundle = import.meta.url.endsWith(".js") && !invocation.flags.plugin;
const { execute } = fromBundle
  ? loadBundle(root, readFileSync(new URL(codeCachePath, root)))
  : await import("./execute.ts");
parentPort!.postMessage(await execute(invocation, { ...standardTerminal, columns }, interruption.signal));
