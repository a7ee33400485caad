/** The thread in which a command runs. It hears of Ctrl-C from the main thread, and answers with the exit status. */
import { parentPort, workerData } from "node:worker_threads";
import type { Invocation } from "./arguments.ts";
import { carryOut } from "./carry_out.ts";

/** What the thread is given. */
export interface Assignment {
  readonly invocation: Invocation;
  readonly columns?: number;
}

const { invocation, columns } = workerData as Assignment, interruption = new AbortController();
parentPort!.on("message", () => interruption.abort());
parentPort!.postMessage(await carryOut(invocation, interruption.signal, columns));
