/** A worker process: it carries out the orders on its standard input until that closes. Nothing imports this file. */
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { readSync } from "node:fs";
import process from "node:process";
import { format } from "node:util";
import { Worker } from "node:worker_threads";
import { frame, unframe } from "../../executors/framing.ts";
import { CompileError, UsageError } from "../../pipeline/diagnostic.ts";
import { fingerprint } from "../cache/fingerprint.ts";
import { Store } from "../cache/store.ts";
import { loadPlugins } from "../files/plugins.ts";
import { checkOptions } from "../options.ts";
import { idlePasses } from "../placement.ts";
import { Gauge, patiently, writeAll } from "./gauge.ts";
import { loadingStage, type Order, type Report, type Setup, toFailure } from "./protocol.ts";
import { Workshop } from "./workshop.ts";

/** An orderly exit would wait for the watchdog, which is asleep. */
function die(): never {
  process.kill(process.pid, "SIGKILL");
  throw new Error("unreachable");
}

/** Answers from the cache wait here, since waking the parent for each costs more than finding them does. */
const outbox: Uint8Array[] = [];

function flush(): void {
  try {
    writeAll(1, Buffer.concat(outbox.splice(0)));
  } catch {
    die();
  }
}

function send(report: Report): void {
  outbox.push(frame(report));
  flush();
}

const inbox: (Setup | Order[])[] = [], take = unframe<Setup | Order[]>((message) => inbox.push(message));
const chunk = Buffer.allocUnsafe(1 << 16);

function receive(): Setup | Order[] {
  while (inbox.length === 0) {
    const length = patiently(() => readSync(0, chunk));
    if (length === 0) die();
    take(Buffer.from(chunk.subarray(0, length)));
  }
  return inbox.shift()!;
}

async function start(setup: Setup, gauge: Gauge): Promise<Workshop> {
  const entry = new URL(import.meta.url.endsWith(".ts") ? "watchdog.ts" : "watchdog.js", import.meta.url);
  // With streams of its own, the thread leaves ours alone, and blocking.
  const watchdog = new Worker(entry, { workerData: { ...setup, memory: gauge.memory }, stdout: true, stderr: true });
  await once(watchdog, "message");
  gauge.base = process.memoryUsage.rss();
  gauge.enter(loadingStage);
  gauge.begin(-1);
  const plugins = await loadPlugins(setup.plugins), warn = (text: string): void => send({ kind: "warning", text });
  checkOptions({ ...setup.options, plugins });
  for (const name of setup.options === undefined ? [] : idlePasses({ ...setup.options, plugins })) {
    warn(`the pass \`${name}\` will not run; name it in \`--passes\``);
  }
  gauge.rest();
  const code = setup.cacheDir === undefined ? undefined : fingerprint(setup.plugins, performance.timeOrigin);
  if (code !== undefined && "obstacle" in code) warn(`the cache is not used, because ${code.obstacle}`);
  const cache = code && "digest" in code ? { code: code.digest, store: new Store(setup.cacheDir!, warn) } : undefined;
  return new Workshop({ setup, plugins, cache, gauge, send, flush });
}

// Ctrl-C reaches every process of a terminal, and what it means is for the parent to say.
process.on("SIGINT", () => {});
for (const level of ["log", "info", "debug", "warn", "error"] as const) {
  console[level] = (...values: unknown[]) => send({ kind: "log", text: format(...values) });
}

const gauge = new Gauge();
const workshop = await start(receive() as Setup, gauge).catch((thrown) => {
  if (!(thrown instanceof CompileError || thrown instanceof UsageError)) throw thrown;
  send({ kind: "refused", failure: toFailure(thrown) });
  return die();
});
send({ kind: "ready" });
for (;;) {
  const orders = receive() as Order[];
  for (const [index, order] of orders.entries()) {
    outbox.push(frame({ kind: "answer", answer: workshop.carryOut(order) } satisfies Report));
    gauge.rest();
    // The one in the middle gives the parent time to send more.
    if (index === orders.length - 1 || index === orders.length >> 1) flush();
  }
}
