/**
 * A worker's second thread. It kills the process when a job passes a limit or the parent has gone, neither of which
 * the thread that is stuck in the job could notice. Nothing imports this file.
 */
import process from "node:process";
import { parentPort, workerData } from "node:worker_threads";
import { Gauge, sleep, watchdogMark, writeAll } from "./gauge.ts";
import type { Loss, Setup } from "./protocol.ts";

const tickMilliseconds = 20, ticksPerHeartbeat = 10;
/** Plugins may take this many seconds to load, however little a job gets. */
const loadingSeconds = 5;

const { memory, timeLimit, memoryLimit } = workerData as Setup & { memory: SharedArrayBuffer };
const gauge = new Gauge(memory);

function say(text: string): void {
  writeAll(2, new TextEncoder().encode(`${watchdogMark}${text}\n`));
}

function watch(): Loss["cause"] {
  for (let ticks = 1, lap = 0, spent = 0;; ticks++) {
    const start = performance.now(), current = (sleep(tickMilliseconds), gauge.awaitWork());
    // A long tick is a machine that slept or a process that was stopped, which is not the job's doing.
    spent = current === lap ? spent + Math.min(performance.now() - start, 10 * tickMilliseconds) : 0;
    lap = current;
    if (spent > 1000 * (lap === 1 ? Math.max(timeLimit, loadingSeconds) : timeLimit)) return "time";
    if (process.memoryUsage.rss() > gauge.base + memoryLimit) return "memory";
    if (ticks % ticksPerHeartbeat === 0) say("");
  }
}

parentPort!.postMessage("watching");
try {
  say(JSON.stringify({ cause: watch(), ...gauge.position } satisfies Loss));
} finally {
  // A write throws once the parent has gone, however it went.
  process.kill(process.pid, "SIGKILL");
}
