/** Carries out one drawing: its images and descriptors, and then a draw or a dispatch. */
import type { Drawing } from "../protocol.ts";
import { call, type Handle } from "./api.ts";
import type { Arena } from "./arena.ts";
import { createPipeline } from "./compute.ts";
import { makeSets } from "./descriptors.ts";
import { DeviceImage } from "./images.ts";
import { Objects } from "./objects.ts";
import { type Queue, recordBarrier } from "./queue.ts";
import { prepareRaster, stageBits } from "./raster.ts";
import { computeStage, Vk } from "./structures.ts";

/** Gives the arena's contents afterwards. A failure leaves its objects to the end of the process. */
export async function draw(queue: Queue, arena: Arena, drawing: Drawing): Promise<Uint8Array> {
  const { work, pushConstants } = drawing, objects = new Objects(queue), computes = "groups" in work;
  const stageFlags = computes ? computeStage : stageBits.vertex | stageBits.fragment, bindPoint = Number(computes);
  const images = drawing.images.map((placed) => new DeviceImage(objects, placed));
  const { layouts, sets } = makeSets(objects, arena, images, drawing.descriptors, stageFlags);
  const layout = objects.make(
    "PipelineLayout",
    Vk.PipelineLayoutCreateInfo({
      setLayoutCount: layouts.length,
      pSetLayouts: layouts,
      pushConstantRangeCount: 1,
      pPushConstantRanges: Vk.PushConstantRange({ stageFlags, size: pushConstants.length }),
    }),
  );
  const [pipeline, record] = computes
    ? [
      await createPipeline(queue.device, layout, work),
      (commands: Handle) => call("vkCmdDispatch", commands, ...work.groups),
    ]
    : await prepareRaster(objects, arena, images, layout, work);
  objects.own("vkDestroyPipeline", pipeline);

  arena.contents.set(drawing.memory);
  await queue.run((commands) => {
    arena.recordUpload(commands);
    for (const image of images) image.recordUpload(commands, arena);
    recordBarrier(commands);
    call("vkCmdBindPipeline", commands, bindPoint, pipeline);
    if (sets.length > 0) call("vkCmdBindDescriptorSets", commands, bindPoint, layout, 0, sets.length, sets, 0, null);
    call("vkCmdPushConstants", commands, layout, stageFlags, 0, pushConstants.length, pushConstants);
    record(commands);
    recordBarrier(commands);
    for (const image of images) image.recordDownload(commands, arena);
    arena.recordDownload(commands);
  });
  objects.destroy();
  return arena.contents;
}
