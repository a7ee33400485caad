/** Times dispatches by the device's timestamps, on its own memory. The driver runs in this process. */
import { call, check, create, type Handle, pinned } from "../../executors/vulkan/driver/api.ts";
import { prepare } from "../../executors/vulkan/driver/compute.ts";
import { Arena, chooseDevice, Queue } from "../../executors/vulkan/driver/mod.ts";
import { recordBarrier } from "../../executors/vulkan/driver/queue.ts";
import { Vk } from "../../executors/vulkan/driver/structures.ts";
import { type LaunchPlan, planLaunch } from "../../executors/vulkan/launch_plan.ts";
import type { DeviceFacts } from "../../executors/vulkan/protocol.ts";
import type { Launch } from "../../executors/launch.ts";
import type { SpirvReflection } from "../../mod.ts";
import { batches, launchesInBatch, type Measurement, median } from "./measurement.ts";

const timestampQuery = 2, bottomOfPipe = 0x2000, wideResults = 0x1, waitForResults = 0x2;
/** Where `VkPhysicalDeviceProperties` has `limits.timestampPeriod`. */
const timestampPeriodAt = 720;

/** A shader that takes a launch's arguments as its push constants, each at its natural alignment. */
function planNative(code: Uint8Array, launch: Launch): LaunchPlan {
  let bytes = 0, pushed = 0;
  const places = launch.args.map((argument) => {
    const size = argument.buffer ? 8 : argument.bytes.length, offset = Math.ceil(pushed / size) * size, at = bytes;
    pushed = offset + size;
    if (argument.buffer) bytes += Math.ceil(argument.bytes.length / 256) * 256;
    return { ...argument, offset, at };
  });
  return {
    bytes,
    dispatch(address) {
      const memory = new Uint8Array(bytes), pushConstants = new Uint8Array(pushed);
      for (const { buffer, bytes, offset, at } of places) {
        if (buffer) memory.set(bytes, at);
        pushConstants.set(buffer ? new Uint8Array(BigUint64Array.of(address + BigInt(at)).buffer) : bytes, offset);
      }
      const plain = { entryPoint: "main", specialization: [], subgroupSize: null, fullSubgroups: false };
      return { ...plain, code, pushConstants, groups: launch.grid, memory };
    },
    buffers: (memory) =>
      new Map(places.flatMap(({ buffer, bytes, at }, i) => buffer ? [[i, memory.slice(at, at + bytes.length)]] : [])),
  };
}

/** An open device. */
export class VulkanTimer {
  private readonly facts: DeviceFacts;
  private readonly queue: Queue;
  private readonly pool: Handle;
  private readonly tickMs: number;
  private arena: Arena | null = null;

  /** @param choice As for `openVulkan`. */
  constructor(choice: string | null) {
    const physical = chooseDevice(choice), properties = pinned(1024);
    this.facts = physical.facts;
    this.queue = new Queue(physical);
    const info = Vk.QueryPoolCreateInfo({ queryType: timestampQuery, queryCount: batches + 1 });
    this.pool = create("vkCreateQueryPool", this.queue.device, info, null);
    call("vkGetPhysicalDeviceProperties", physical.handle, properties.address);
    this.tickMs = properties.view.getFloat32(timestampPeriodAt, true) / 1e6;
  }

  /** Measures crosslane's output. */
  translated(code: Uint8Array, reflection: SpirvReflection, launch: Launch): Promise<Measurement> {
    return this.measure(planLaunch(this.facts, code, reflection, launch));
  }

  /** Measures a shader's own SPIR-V. */
  native(code: Uint8Array, launch: Launch): Promise<Measurement> {
    return this.measure(planNative(code, launch));
  }

  /** An arena with room for this much. Allocating is slow, so the last one serves if it is about the right size. */
  private arenaFor(bytes: number): Arena {
    const size = Math.ceil(bytes / 2 ** 20 + 0.5) * 2 ** 20;
    if (this.arena?.contents.length === size) return this.arena;
    this.arena?.destroy();
    return this.arena = new Arena(this.queue, size);
  }

  private async measure(plan: LaunchPlan): Promise<Measurement> {
    const { queue, pool } = this, arena = this.arenaFor(plan.bytes), work = plan.dispatch(arena.address);
    const start = performance.now(), prepared = await prepare(queue, work), compileMs = performance.now() - start;
    arena.contents.set(work.memory);
    await queue.run((commands) => {
      call("vkCmdResetQueryPool", commands, pool, 0, batches + 1);
      arena.recordUpload(commands);
      prepared.record(commands);
      arena.recordDownload(commands);
      for (let launch = 0; launch <= batches * launchesInBatch; launch++) {
        prepared.record(commands);
        recordBarrier(commands);
        const batch = launch / launchesInBatch;
        if (Number.isInteger(batch)) call("vkCmdWriteTimestamp", commands, bottomOfPipe, pool, batch);
      }
    });
    prepared.destroy();
    const stamps = new BigUint64Array(batches + 1), flags = wideResults | waitForResults;
    check("vkGetQueryPoolResults", queue.device, pool, 0, stamps.length, stamps.byteLength, stamps, 8, flags);
    const ticks = Array.from({ length: batches }, (_, batch) => Number(stamps[batch + 1] - stamps[batch]));
    return { runMs: median(ticks) * this.tickMs / launchesInBatch, compileMs, buffers: plan.buffers(arena.contents) };
  }
}
