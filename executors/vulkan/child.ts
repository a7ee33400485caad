/** The driver process: it serves requests from its standard input until that closes. Nothing imports this file. */
import process from "node:process";
import { frame, unframe } from "../framing.ts";
import type { Arena } from "./driver/arena.ts";
import type { PhysicalDevice } from "./driver/physical_device.ts";
import type { Queue } from "./driver/queue.ts";
import { VulkanError } from "./error.ts";
import type { Reply, Request } from "./protocol.ts";

let physical: PhysicalDevice | undefined, arena: Arena | undefined;
/** Draws need robust access, which is a property of a logical device, so they have one of their own. */
const queues: { dispatch?: Queue; draw?: Queue } = {};

async function serve({ name, input }: Request): Promise<unknown> {
  // Imported here, so that a missing native module or loader is an answer rather than a crash.
  const driver = await import("./driver/mod.ts");
  if (name === "open") {
    physical = driver.chooseDevice(input);
    queues.dispatch = new driver.Queue(physical);
    return physical.facts;
  }
  if (name === "dispatch") return driver.dispatch(queues.dispatch!, arena!, input);
  if (name === "draw") return driver.draw(queues.draw!, arena!, input);
  arena?.destroy();
  arena = new driver.Arena(queues[input.use] ??= new driver.Queue(physical!, true), input.bytes);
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
