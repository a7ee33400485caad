/** The descriptor sets of a drawing. Every descriptor is visible to every stage. */
import { choices } from "../../scene/choices.ts";
import type { Sampler } from "../../scene/schema.ts";
import { descriptorTypes, type PlacedDescriptor } from "../protocol.ts";
import { call, create, type Handle } from "./api.ts";
import type { Arena } from "./arena.ts";
import { checkFormat, type DeviceImage, generalLayout } from "./images.ts";
import type { Objects } from "./objects.ts";
import { Vk } from "./structures.ts";

const noLevelClamp = 1000;

function makeSampler(objects: Objects, sampler: Sampler): Handle {
  const { filter = "nearest", mipmaps = "nearest", wrap = "repeat", compare } = sampler;
  const filtering = choices.filter.indexOf(filter), mode = choices.wrap.indexOf(wrap);
  const info = Vk.SamplerCreateInfo({
    magFilter: filtering,
    minFilter: filtering,
    mipmapMode: choices.filter.indexOf(mipmaps),
    addressModes: [mode, mode, mode],
    compareEnable: Number(compare !== undefined),
    compareOp: choices.compare.indexOf(compare ?? "never"),
    maxLod: noLevelClamp,
  });
  return objects.make("Sampler", info);
}

/** The member of `VkWriteDescriptorSet` that says what a descriptor is of. */
function contentsOf(
  objects: Objects,
  arena: Arena,
  images: readonly DeviceImage[],
  { type, view, sampler, range }: PlacedDescriptor,
): Partial<Record<"pImageInfo" | "pBufferInfo" | "pTexelBufferView", BigUint64Array>> {
  if (range === undefined) {
    const seen = view ? images[view.image].view(view.shape) : 0n;
    return { pImageInfo: BigUint64Array.of(sampler ? makeSampler(objects, sampler) : 0n, seen, BigInt(generalLayout)) };
  }
  const { at, bytes, format, where } = range, [buffer, offset] = arena.locate(at);
  if (format === undefined) return { pBufferInfo: BigUint64Array.of(buffer, offset, BigInt(bytes)) };
  checkFormat(objects.queue, `${type === "STORAGE_TEXEL_BUFFER" ? "write" : "read"} a texel buffer of`, format, where);
  const info = Vk.BufferViewCreateInfo({ buffer, format: format.code, offset, range: bytes });
  return { pTexelBufferView: BigUint64Array.of(objects.make("BufferView", info)) };
}

/** Makes and fills each set up to the last that has a descriptor. */
export function makeSets(
  objects: Objects,
  arena: Arena,
  images: readonly DeviceImage[],
  descriptors: readonly PlacedDescriptor[],
  stageFlags: number,
): { layouts: BigUint64Array; sets: BigUint64Array } {
  const { device } = objects.queue, length = descriptors.reduce((count, { set }) => Math.max(count, set + 1), 0);
  const layouts = BigUint64Array.from({ length }, (_, index) => {
    const bindings = descriptors.filter(({ set }) => set === index).map(({ binding, type }) => {
      return { binding, descriptorType: descriptorTypes.indexOf(type), descriptorCount: 1, stageFlags };
    });
    const pBindings = Vk.DescriptorSetLayoutBindings(bindings);
    const info = Vk.DescriptorSetLayoutCreateInfo({ bindingCount: bindings.length, pBindings });
    return objects.make("DescriptorSetLayout", info);
  });
  if (length === 0) return { layouts, sets: layouts };

  const pPoolSizes = Uint32Array.from(descriptors.flatMap(({ type }) => [descriptorTypes.indexOf(type), 1]));
  const poolInfo = Vk.DescriptorPoolCreateInfo({ maxSets: length, poolSizeCount: descriptors.length, pPoolSizes });
  const descriptorPool = objects.make("DescriptorPool", poolInfo);
  const sets = layouts.map((layout) => {
    const info = { descriptorPool, descriptorSetCount: 1, pSetLayouts: BigUint64Array.of(layout) };
    return create("vkAllocateDescriptorSets", device, Vk.DescriptorSetAllocateInfo(info));
  });
  for (const descriptor of descriptors) {
    const write = Vk.WriteDescriptorSet({
      dstSet: sets[descriptor.set],
      dstBinding: descriptor.binding,
      descriptorCount: 1,
      descriptorType: descriptorTypes.indexOf(descriptor.type),
      ...contentsOf(objects, arena, images, descriptor),
    });
    call("vkUpdateDescriptorSets", device, 1, write, 0, null);
  }
  return { layouts, sets };
}
