/**
 * Draws one scene's own SPIR-V on RADV, which prints its code and its command stream, and then prints the descriptor
 * sets as one line of JSON. `scripts/radv_scenes.ts` runs it, on a driver that talks to no GPU.
 */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { decodePng } from "../../executors/scene/png.ts";
import { decodeScene } from "../../executors/scene/scene.ts";
import { planDrawing } from "../../executors/vulkan/drawing_plan.ts";
import { call, type Handle, mapped } from "../../executors/vulkan/driver/api.ts";
import { createPipeline } from "../../executors/vulkan/driver/compute.ts";
import { makeSets } from "../../executors/vulkan/driver/descriptors.ts";
import { DeviceImage } from "../../executors/vulkan/driver/images.ts";
import { Arena, chooseDevice, Queue } from "../../executors/vulkan/driver/mod.ts";
import { Objects } from "../../executors/vulkan/driver/objects.ts";
import { prepareRaster, stageBits } from "../../executors/vulkan/driver/raster.ts";
import { computeStage, Vk } from "../../executors/vulkan/driver/structures.ts";
import { Marker, type Recording } from "./recording.ts";

/** Where Mesa 26.1's `radv_descriptor_set` has its size, its address and its mapping. */
const Member = { size: 76, address: 88, mapping: 96, end: 104 };

const path = process.argv[2],
  read = (file: string): Uint8Array => new Uint8Array(readFileSync(join(dirname(path), file)));
const scene = decodeScene(JSON.parse(readFileSync(path, "utf8")), (file) => decodePng(read(file)));
const { vertex, fragment, compute } = scene.shaders.spirv, physical = chooseDevice(null), queue = new Queue(physical);
const plan = planDrawing(
  physical.facts,
  scene,
  ((compute ? [compute] : [vertex, fragment]) as string[]).map((name) => ({ name, code: read(name) })),
);
const arena = new Arena(queue, plan.bytes), drawing = plan.at(arena.address), objects = new Objects(queue);

const { work } = drawing, computes = "groups" in work;
const stageFlags = computes ? computeStage : stageBits.vertex | stageBits.fragment;
const images = drawing.images.map((placed) => new DeviceImage(objects, placed));
const { layouts, sets } = makeSets(objects, arena, images, drawing.descriptors, stageFlags);
const constants = Uint32Array.from({ length: 32 }, (_, k) => Marker.constants + 4 * k);
const layout = objects.make(
  "PipelineLayout",
  Vk.PipelineLayoutCreateInfo({
    setLayoutCount: layouts.length,
    pSetLayouts: layouts,
    pushConstantRangeCount: 1,
    pPushConstantRanges: Vk.PushConstantRange({ stageFlags, size: constants.byteLength }),
  }),
);
const { baseVertex, baseInstance } = Marker;
const [pipeline, record] = computes
  ? [
    await createPipeline(queue.device, layout, work),
    (commands: Handle) => call("vkCmdDispatch", commands, ...work.groups),
  ]
  : await prepareRaster(objects, arena, images, layout, { ...work, baseVertex, baseInstance });
await queue.run((commands) => {
  call("vkCmdBindPipeline", commands, +computes, pipeline);
  if (sets.length > 0) call("vkCmdBindDescriptorSets", commands, +computes, layout, 0, sets.length, sets, 0, null);
  call("vkCmdPushConstants", commands, layout, stageFlags, 0, constants.byteLength, constants);
  record(commands);
});

const recording: Recording = {
  computes,
  sets: Array.from(sets, (handle, index) => {
    const view = new DataView(mapped(handle, Member.end).buffer), size = view.getUint32(Member.size, true);
    const bytes = size === 0 ? new Uint8Array() : mapped(view.getBigUint64(Member.mapping, true), size).slice();
    return {
      address: Number(BigInt.asUintN(48, view.getBigUint64(Member.address, true))),
      words: [...new Uint32Array(bytes.buffer)],
      bindings: drawing.descriptors.filter(({ set }) => set === index).sort((x, y) => x.binding - y.binding)
        .map(({ binding, type }) => {
          return { type, name: scene.resources.find(({ slot }) => slot?.join() === `${index},${binding}`)!.name };
        }),
    };
  }),
  vertices: scene.vertices.map(({ name, stride, buffer }) => ({ name, stride, bytes: buffer.length })),
  targets: scene.targets.map(({ format }) => format.type),
};
console.error(`recording ${JSON.stringify(recording)}`);
