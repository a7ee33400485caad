/** The driver process: it serves requests from its standard input until that closes. Nothing imports this file. */
import process from "node:process";
import { frame, unframe } from "../framing.ts";
import type { Arena } from "./driver/arena.ts";
import type { Queue } from "./driver/queue.ts";
import { VulkanError } from "./error.ts";
import type { Reply, Request } from "./protocol.ts";

let queue: Queue | undefined, arena: Arena | undefined;

async function serve({ name, input }: Request): Promise<unknown> {
  // Imported here, so that a missing native module or loader is an answer rather than a crash.
  const driver = await import("./driver/mod.ts");
  if (name === "open") {
    const physical = driver.chooseDevice(input);
    queue = new driver.Queue(physical);
    return physical.facts;
  }
  if (name === "dispatch") return driver.dispatch(queue!, arena!, input);
  arena?.destroy();
  arena = new driver.Arena(queue!, input);
  return String(arena.address);
}

function failure(error: unknown): Reply {
  if (error instanceof VulkanError) return { message: error.message, help: error.help };
  return { message: `the Vulkan runner failed: ${error instanceof Error ? error.message : error}` };
}

process.stdin.on(
  "data",
  unframe<Request>(async (request) => {
    process.stdout.write(frame(await serve(request).then((output) => ({ output }), failure)));
  }),
);
// The pipe closes however the parent ends. An orderly exit would wait for a thread that may be stuck in the driver.
process.stdin.on("end", () => process.kill(process.pid, "SIGKILL"));
