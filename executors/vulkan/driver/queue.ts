/** An open device with one queue, on which work is recorded, submitted and waited for. */
import { call, check, checkSlow, create, type Handle } from "./api.ts";
import type { PhysicalDevice } from "./physical_device.ts";
import { Vk } from "./structures.ts";

const host = 0x4000, memoryRead = 0x8000, memoryWrite = 0x10000, hostRead = 0x2000;
/** `VK_PIPELINE_STAGE_ALL_COMMANDS_BIT`. */
export const allCommands = 0x10000;
/** Every read and write by the device, as `VkAccessFlags`. */
export const memoryAccess: number = memoryRead | memoryWrite;

/** Makes every write of the commands so far visible to those that follow, and to the host. */
export function recordBarrier(commands: Handle): void {
  const barrier = Vk.MemoryBarrier({ srcAccessMask: memoryWrite, dstAccessMask: memoryAccess | hostRead });
  call("vkCmdPipelineBarrier", commands, allCommands, allCommands | host, 0, 1, barrier, 0, null, 0, null);
}

/** It lives as long as the process. */
export class Queue {
  readonly physical: Handle;
  readonly device: Handle;
  private readonly queue: Handle;
  private readonly pool: Handle;
  /** The one command buffer, as a list. */
  private readonly commands: BigUint64Array;

  /** @param robust Whether accesses through descriptors are to be checked, which would slow a launch. */
  constructor({ handle, family, extensions, features }: PhysicalDevice, robust = false) {
    const queues = Vk.DeviceQueueCreateInfo({
      queueFamilyIndex: family,
      queueCount: 1,
      pQueuePriorities: Float32Array.of(1),
    });
    const info = Vk.DeviceCreateInfo({
      pNext: features(robust),
      queueCreateInfoCount: 1,
      pQueueCreateInfos: queues,
      enabledExtensionCount: extensions.length,
      ppEnabledExtensionNames: extensions,
    });
    this.physical = handle;
    this.device = create("vkCreateDevice", handle, info, null);
    const queue = new BigUint64Array(1);
    call("vkGetDeviceQueue", this.device, family, 0, queue);
    this.queue = queue[0];
    this.pool = create(
      "vkCreateCommandPool",
      this.device,
      Vk.CommandPoolCreateInfo({ queueFamilyIndex: family }),
      null,
    );
    const allocation = Vk.CommandBufferAllocateInfo({ commandPool: this.pool, commandBufferCount: 1 });
    this.commands = BigUint64Array.of(create("vkAllocateCommandBuffers", this.device, allocation));
  }

  /** Runs the commands that `record` writes, and resolves when they are done. */
  async run(record: (commands: Handle) => void): Promise<void> {
    const [commands] = this.commands;
    check("vkBeginCommandBuffer", commands, Vk.CommandBufferBeginInfo({}));
    record(commands);
    check("vkEndCommandBuffer", commands);
    await checkSlow(
      "vkQueueSubmit",
      this.queue,
      1,
      Vk.SubmitInfo({ commandBufferCount: 1, pCommandBuffers: this.commands }),
      0n,
    );
    await checkSlow("vkQueueWaitIdle", this.queue);
    check("vkResetCommandPool", this.device, this.pool, 0);
  }
}
