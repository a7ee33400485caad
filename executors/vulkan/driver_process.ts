/** The runner's end of the driver process. A driver that crashes or hangs takes only that process with it. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { frame, unframe } from "../framing.ts";
import { VulkanError } from "./error.ts";
import type { Reply, Request, Service } from "./protocol.ts";

/** How much of the driver's last words an error repeats. */
const keptLogCharacters = 600;

function command(): [string, string[]] {
  const isSource = import.meta.url.endsWith(".ts"), onDeno = "deno" in process.versions;
  const script = fileURLToPath(new URL(isSource ? "./child.ts" : "./child.js", import.meta.url));
  if (!onDeno && !isSource) return [process.execPath, [script]];
  // Node 20 meets the TypeScript sources only under a test runner, and cannot run them in a process of their own.
  return [onDeno ? process.execPath : "deno", ["run", "--allow-all", "--quiet", script]];
}

/** One driver process, which takes one request at a time. Any failure ends it, as the driver's state is then unknown. */
export class DriverProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<void>;
  private pending: { resolve(output: unknown): void; reject(error: unknown): void } | null = null;
  private ending: { readonly error: unknown } | null = null;
  private log = "";

  /** @param environment Variables to set for the driver, over this process's own. */
  constructor(environment: Readonly<Record<string, string>>) {
    // lavapipe's disk cache mixes up code of different vector widths.
    const env = { ...process.env, MESA_SHADER_CACHE_DISABLE: "true", ...environment };
    const child = this.child = spawn(...command(), { env, windowsHide: true });
    child.stdout.on("data", unframe<Reply>((reply) => this.receive(reply)));
    child.stderr.setEncoding("utf8").on("data", (text) => this.log = (this.log + text).slice(-keptLogCharacters));
    // A write fails only when the process has gone, which `close` reports.
    child.stdin.on("error", () => {});
    this.closed = new Promise((resolve) => {
      child.on("error", ({ message }) => {
        this.end(new VulkanError(`cannot start the process for the Vulkan driver: ${message}`));
        resolve();
      });
      child.on("close", (status, signal) => {
        this.end(this.crash(signal ?? `status ${status}`));
        resolve();
      });
    });
  }

  /** Whether it can take a request. */
  get running(): boolean {
    return this.ending === null;
  }

  private crash(cause: string): VulkanError {
    const log = this.log.trim();
    return new VulkanError(
      `the Vulkan driver crashed (${cause})${log === "" ? "" : `: ${log}`}`,
      "invalid SPIR-V can do this, or code that reaches outside its buffers; `run --on interpreter` shows where",
    );
  }

  private receive(reply: Reply): void {
    if ("message" in reply) return this.end(new VulkanError(reply.message, reply.help));
    this.pending?.resolve(reply.output);
    this.pending = null;
  }

  /** An idle driver process does not keep this one alive. */
  private holdOpen(held: boolean): void {
    const { child } = this;
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) {
      if (held) handle.ref();
      else handle.unref();
    }
  }

  /** Sends a request, and gives its answer. Rejects with a `VulkanError`, or with what was given to `end`. */
  async call<Name extends keyof Service>(
    name: Name,
    input: Parameters<Service[Name]>[0],
    timeLimitSeconds: number,
  ): Promise<ReturnType<Service[Name]>> {
    if (this.ending !== null) throw this.ending.error;
    const timer = setTimeout(() => {
      const help = "the kernel may never end; if it is only slow, raise CROSSLANE_VULKAN_TIME_LIMIT";
      this.end(new VulkanError(`the Vulkan driver did not finish within ${timeLimitSeconds} s`, help));
    }, Math.min(timeLimitSeconds * 1000, 2 ** 31 - 1));
    this.holdOpen(true);
    try {
      return await new Promise((resolve, reject) => {
        this.pending = { resolve, reject };
        this.child.stdin.write(frame({ name, input } as Request));
      }) as ReturnType<Service[Name]>;
    } finally {
      clearTimeout(timer);
      if (this.running) this.holdOpen(false);
    }
  }

  /** Kills the process. The request in flight, and any later one, fails with `error`. */
  end(error: unknown): void {
    if (this.ending !== null) return;
    this.ending = { error };
    this.holdOpen(true);
    this.child.stdin.destroy();
    this.child.kill("SIGKILL");
    this.pending?.reject(error);
    this.pending = null;
  }

  /** Resolves when the process has gone. */
  gone(): Promise<void> {
    return this.closed;
  }
}
