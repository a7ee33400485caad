/** Images on the device, which stay in the general layout, and what the device can do with a format. */
import type { Format } from "../../scene/formats.ts";
import type { ImageLayout } from "../../scene/images.ts";
import { choices } from "../../scene/choices.ts";
import { VulkanError } from "../error.ts";
import type { PlacedImage } from "../protocol.ts";
import { call, type Handle } from "./api.ts";
import { type Arena, backImage } from "./arena.ts";
import type { Objects } from "./objects.ts";
import { allCommands, memoryAccess, type Queue } from "./queue.ts";
import { Vk } from "./structures.ts";

/** `VK_IMAGE_LAYOUT_GENERAL`. */
export const generalLayout = 1;

const Usage = { transfer: 0x1 | 0x2, sampled: 0x4, storage: 0x8, colour: 0x10, depth: 0x20 };
const cubeCompatible = 0x10, noFamily = 0xffffffff;

/** For each ability, the word of `VkFormatProperties` that tells of it, and its bit. */
const abilities = {
  "blend": [1, 0x100],
  "read a texel buffer of": [2, 0x8],
  "write a texel buffer of": [2, 0x10],
  "read a vertex attribute of": [2, 0x40],
} as const;

/** Throws a `VulkanError` unless the device can do this with a format. */
export function checkFormat({ physical }: Queue, ability: keyof typeof abilities, format: Format, where: string): void {
  const features = new Uint32Array(3), [word, bit] = abilities[ability];
  call("vkGetPhysicalDeviceFormatProperties", physical, format.code, features);
  if (!(features[word] & bit)) throw new VulkanError(`${where}: the device cannot ${ability} ${format.name}`);
}

/** An image with memory of its own. */
export class DeviceImage {
  private readonly handle: Handle;
  /** Its `VkImageSubresourceRange`. */
  private readonly whole: readonly number[];

  constructor(private readonly objects: Objects, readonly placed: PlacedImage) {
    const { shape, format, size, layers, samples, uses, where } = placed, mipLevels = placed.levels.length || 1;
    const imageType = shape === "3d" ? 2 : shape.startsWith("1d") ? 0 : 1;
    const flags = shape.startsWith("cube") ? cubeCompatible : 0, asTarget = format.isDepth ? Usage.depth : Usage.colour;
    const usage = uses.reduce((bits, use) => bits | (use === "target" ? asTarget : Usage[use]), Usage.transfer);
    // VkImageFormatProperties: the largest extent, the most levels and layers, and a bit for each count of samples.
    const most = new Uint32Array(8), { physical } = objects.queue;
    const result = call(
      "vkGetPhysicalDeviceImageFormatProperties",
      physical,
      format.code,
      imageType,
      0,
      usage,
      flags,
      most,
    );
    if (result !== 0 || [...size, mipLevels, layers].some((wanted, n) => wanted > most[n]) || !(most[5] & samples)) {
      const form = `${size.join("x")} ${shape} image of ${format.name}${samples > 1 ? ` with ${samples} samples` : ""}`;
      throw new VulkanError(`${where}: the device has no ${form} for use as ${uses.join(" and ") || "a copy"}`);
    }
    const info = {
      flags,
      imageType,
      format: format.code,
      extent: size,
      mipLevels,
      arrayLayers: layers,
      samples,
      usage,
    };
    this.handle = objects.make("Image", Vk.ImageCreateInfo(info));
    objects.own("vkFreeMemory", backImage(objects.queue, this.handle));
    this.whole = [format.isDepth ? 2 : 1, 0, mipLevels, 0, layers];
  }

  /** Makes a view of all of it. */
  view(shape: ImageLayout["shape"] = this.placed.shape): Handle {
    const viewType = choices.shape.indexOf(shape), format = this.placed.format.code;
    const info = Vk.ImageViewCreateInfo({ image: this.handle, viewType, format, subresourceRange: this.whole });
    return this.objects.make("ImageView", info);
  }

  private region(arena: Arena, level: number): [buffer: Handle, region: unknown] {
    const { levels, layers, size } = this.placed, [buffer, bufferOffset] = arena.locate(levels[level]);
    const imageExtent = size.map((side) => Math.max(side >> level, 1));
    return [
      buffer,
      Vk.BufferImageCopy({ bufferOffset, imageSubresource: [this.whole[0], level, 0, layers], imageExtent }),
    ];
  }

  /** Records its change to the general layout, and its filling from the arena. */
  recordUpload(commands: Handle, arena: Arena): void {
    const barrier = Vk.ImageMemoryBarrier({
      dstAccessMask: memoryAccess,
      newLayout: generalLayout,
      queueFamilyIndices: [noFamily, noFamily],
      image: this.handle,
      subresourceRange: this.whole,
    });
    call("vkCmdPipelineBarrier", commands, allCommands, allCommands, 0, 0, null, 0, null, 1, barrier);
    for (const level of this.placed.filled ? this.placed.levels.keys() : []) {
      const [buffer, region] = this.region(arena, level);
      call("vkCmdCopyBufferToImage", commands, buffer, this.handle, generalLayout, 1, region);
    }
  }

  /** Records a copy of its first level to the arena, if it is to be read back. */
  recordDownload(commands: Handle, arena: Arena): void {
    if (!this.placed.readBack) return;
    const [buffer, region] = this.region(arena, 0);
    call("vkCmdCopyImageToBuffer", commands, this.handle, generalLayout, buffer, 1, region);
  }
}
