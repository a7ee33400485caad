/** The memory of one launch: a buffer in the device's own memory, and one that the host can see to fill and read it. */
import { VulkanError } from "../error.ts";
import { call, check, create, type Handle, mapped } from "./api.ts";
import { type Queue, recordBarrier } from "./queue.ts";
import { Vk } from "./structures.ts";

/** `bound` is every use through a descriptor, and as vertices and indices. */
const Usage = { transfer: 0x1 | 0x2, bound: 0xfc, deviceAddress: 0x20000 };
const Memory = { deviceLocal: 0x1, hostCoherent: 0x2 | 0x4, hostCached: 0x8 };
const allocateDeviceAddress = 0x2, alignment = 256;

interface Allocation {
  readonly buffer: Handle;
  readonly memory: Handle;
}

/** The first memory type among `allowed` that has the first possible set of properties in `wishes`. */
function memoryType(physical: Handle, allowed: number, wishes: readonly number[]): number {
  // VkPhysicalDeviceMemoryProperties: a count, then each type's properties and heap.
  const words = new Uint32Array(130);
  call("vkGetPhysicalDeviceMemoryProperties", physical, words);
  for (const wish of wishes) {
    for (let type = 0; type < words[0]; type++) {
      if (allowed >>> type & 1 && (words[1 + 2 * type] & wish) === wish) return type;
    }
  }
  throw new VulkanError("the device has no memory of the kind that a launch needs");
}

function allocate({ physical, device }: Queue, size: number, usage: number, wishes: readonly number[]): Allocation {
  const buffer = create("vkCreateBuffer", device, Vk.BufferCreateInfo({ size, usage }), null);
  // VkMemoryRequirements: size, alignment and allowed types.
  const needs = new BigUint64Array(3);
  call("vkGetBufferMemoryRequirements", device, buffer, needs);
  const info = Vk.MemoryAllocateInfo({
    pNext: usage & Usage.deviceAddress ? Vk.MemoryAllocateFlagsInfo({ flags: allocateDeviceAddress }) : null,
    allocationSize: needs[0],
    memoryTypeIndex: memoryType(physical, Number(needs[2] & 0xffffffffn), wishes),
  });
  const memory = create("vkAllocateMemory", device, info, null);
  check("vkBindBufferMemory", device, buffer, memory, 0);
  return { buffer, memory };
}

/** Gives an image memory of its own, which the caller frees. */
export function backImage({ physical, device }: Queue, image: Handle): Handle {
  const needs = new BigUint64Array(3);
  call("vkGetImageMemoryRequirements", device, image, needs);
  const memoryTypeIndex = memoryType(physical, Number(needs[2] & 0xffffffffn), [Memory.deviceLocal, 0]);
  const memory = create(
    "vkAllocateMemory",
    device,
    Vk.MemoryAllocateInfo({ allocationSize: needs[0], memoryTypeIndex }),
    null,
  );
  check("vkBindImageMemory", device, image, memory, 0);
  return memory;
}

/** A stretch of device memory. */
export class Arena {
  /** Where shaders find it: a multiple of 256. */
  readonly address: bigint;
  /** The host's copy, valid until `destroy`. */
  readonly contents: Uint8Array;
  private readonly device: Handle;
  private readonly local: Allocation;
  private readonly staging: Allocation;
  /** How far `address` is into the local buffer. */
  private readonly offset: bigint;

  constructor(queue: Queue, bytes: number) {
    const device = this.device = queue.device;
    this.local = allocate(queue, bytes + alignment, Usage.transfer | Usage.bound | Usage.deviceAddress, [
      Memory.deviceLocal,
    ]);
    this.staging = allocate(queue, bytes, Usage.transfer, [
      Memory.hostCoherent | Memory.hostCached,
      Memory.hostCoherent,
    ]);
    const start = BigInt(
      call("vkGetBufferDeviceAddress", device, Vk.BufferDeviceAddressInfo({ buffer: this.local.buffer })),
    );
    this.offset = -start & BigInt(alignment - 1);
    this.address = start + this.offset;
    this.contents = mapped(create("vkMapMemory", device, this.staging.memory, 0, bytes, 0), bytes);
  }

  /** The buffer that holds it, and where in that a byte of `contents` is. */
  locate(at: number): [buffer: Handle, offset: bigint] {
    return [this.local.buffer, this.offset + BigInt(at)];
  }

  /** Records a copy of `contents` to the device, for the commands that follow. */
  recordUpload(commands: Handle): void {
    const region = Vk.BufferCopy({ dstOffset: this.offset, size: this.contents.length });
    call("vkCmdCopyBuffer", commands, this.staging.buffer, this.local.buffer, 1, region);
    recordBarrier(commands);
  }

  /** Records a copy back to `contents` of what the commands so far have left. */
  recordDownload(commands: Handle): void {
    const region = Vk.BufferCopy({ srcOffset: this.offset, size: this.contents.length });
    recordBarrier(commands);
    call("vkCmdCopyBuffer", commands, this.local.buffer, this.staging.buffer, 1, region);
    recordBarrier(commands);
  }

  destroy(): void {
    for (const { buffer, memory } of [this.local, this.staging]) {
      call("vkDestroyBuffer", this.device, buffer, null);
      call("vkFreeMemory", this.device, memory, null);
    }
  }
}
