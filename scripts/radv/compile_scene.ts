/**
 * Has RADV compile one scene's own SPIR-V with no device. `scripts/radv_llvm_scenes.ts` runs it.
 */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { decodePng } from "../../executors/scene/png.ts";
import { decodeScene } from "../../executors/scene/scene.ts";
import { planDrawing } from "../../executors/vulkan/drawing_plan.ts";
import type { Arena } from "../../executors/vulkan/driver/arena.ts";
import { createPipeline } from "../../executors/vulkan/driver/compute.ts";
import type { DeviceImage } from "../../executors/vulkan/driver/images.ts";
import { chooseDevice, Queue } from "../../executors/vulkan/driver/mod.ts";
import { Objects } from "../../executors/vulkan/driver/objects.ts";
import { prepareRaster, stageBits } from "../../executors/vulkan/driver/raster.ts";
import { computeStage, Vk } from "../../executors/vulkan/driver/structures.ts";
import { descriptorTypes } from "../../executors/vulkan/protocol.ts";

/** With no memory there are no images to draw on. */
class PipelineObjects extends Objects {
  override make(...[kind, info]: Parameters<Objects["make"]>): bigint {
    return kind === "Framebuffer" ? 0n : super.make(kind, info);
  }
}

const path = process.argv[2],
  read = (file: string): Uint8Array => new Uint8Array(readFileSync(join(dirname(path), file)));
const scene = decodeScene(JSON.parse(readFileSync(path, "utf8")), (file) => decodePng(read(file)));
const { vertex, fragment, compute } = scene.shaders.spirv, physical = chooseDevice(null), queue = new Queue(physical);
const shaders = ((compute ? [compute] : [vertex, fragment]) as string[]).map((name) => ({ name, code: read(name) }));
const { work, images, descriptors } = planDrawing(physical.facts, scene, shaders).at(0n);
const objects = new PipelineObjects(queue), stageFlags = compute ? computeStage : stageBits.vertex | stageBits.fragment;

const sets = Array.from(
  { length: Math.max(0, ...descriptors.map(({ set }) => set + 1)) },
  (_, index) => descriptors.filter(({ set }) => set === index).sort((x, y) => x.binding - y.binding),
);
const pSetLayouts = BigUint64Array.from(sets, (set) => {
  const pBindings = Vk.DescriptorSetLayoutBindings(set.map(({ binding, type }) => {
    return { binding, descriptorType: descriptorTypes.indexOf(type), descriptorCount: 1, stageFlags };
  }));
  return objects.make("DescriptorSetLayout", Vk.DescriptorSetLayoutCreateInfo({ bindingCount: set.length, pBindings }));
});
const pPushConstantRanges = Vk.PushConstantRange({ stageFlags, size: 128 });
const layout = objects.make(
  "PipelineLayout",
  Vk.PipelineLayoutCreateInfo({
    setLayoutCount: sets.length,
    pSetLayouts,
    pushConstantRangeCount: 1,
    pPushConstantRanges,
  }),
);
const standIns = images.map((placed) => ({ placed, view: () => 0n }) as unknown as DeviceImage);
await ("groups" in work
  ? createPipeline(queue.device, layout, work)
  : prepareRaster(objects, undefined as unknown as Arena, standIns, layout, work));
console.error("compiled");
