/** The thread in which a command runs. It hears of Ctrl-C from the main thread, and answers with the exit status. */
import { parentPort, workerData } from "node:worker_threads";
import { carryOut } from "./carry_out.ts";

const interruption = new AbortController();
parentPort!.on("message", () => interruption.abort());
parentPort!.postMessage(await carryOut(workerData.invocation, interruption.signal, workerData.columns));
