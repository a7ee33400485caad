/** Builds a render pass and a graphics pipeline, and records a draw. */
import { choices } from "../../scene/choices.ts";
import type { Raster } from "../protocol.ts";
import { call, checkSlow, type Handle } from "./api.ts";
import type { Arena } from "./arena.ts";
import { createModule } from "./compute.ts";
import { checkFormat, type DeviceImage, generalLayout } from "./images.ts";
import type { Objects } from "./objects.ts";
import { shaderStageType, Vk } from "./structures.ts";

/** The `VkShaderStageFlagBits` of a draw's stages. */
export const stageBits = { vertex: 0x1, fragment: 0x10 } as const;

const loadByClearing = 1, indices32 = 1, one = 1, sourceAlpha = 6, lessSourceAlpha = 7;
/** The first seven words of `VkPipelineColorBlendAttachmentState`. */
const blending = {
  none: [0, 0, 0, 0, 0, 0, 0],
  alpha: [1, sourceAlpha, lessSourceAlpha, 0, one, lessSourceAlpha, 0],
  add: [1, one, one, 0, one, one, 0],
};
const clearWords = { float: Float32Array, sint: Int32Array, uint: Uint32Array };

/** Makes a render pass, and gives it with its `VkRenderPassBeginInfo`. The targets come first, and then the depth. */
function makePass(objects: Objects, images: readonly DeviceImage[], work: Raster): [pass: Handle, begin: unknown] {
  const { targets, depth, size: [width, height] } = work, cleared = [...targets, ...depth ? [depth] : []];
  const resolved = targets.flatMap((target) => target.resolved ?? []);
  const attached = [...cleared.map(({ image }) => image), ...resolved].map((index) => images[index]);
  const references = (first: number, length: number): Uint32Array | null =>
    length === 0 ? null : new Uint32Array(2 * length).map((_, n) => n % 2 ? generalLayout : first + n / 2);
  const attachmentCount = attached.length;
  const renderPass = objects.make(
    "RenderPass",
    Vk.RenderPassCreateInfo({
      attachmentCount,
      pAttachments: Vk.AttachmentDescriptions(attached.map(({ placed: { format, samples } }, n) => ({
        format: format.code,
        samples,
        loadOp: n < cleared.length ? loadByClearing : 0,
        initialLayout: generalLayout,
        finalLayout: generalLayout,
      }))),
      subpassCount: 1,
      pSubpasses: Vk.SubpassDescription({
        colorAttachmentCount: targets.length,
        pColorAttachments: references(0, targets.length),
        pResolveAttachments: references(cleared.length, resolved.length),
        pDepthStencilAttachment: references(targets.length, depth ? 1 : 0),
      }),
    }),
  );
  const pAttachments = BigUint64Array.from(attached, (image) => image.view());
  const frame = Vk.FramebufferCreateInfo({ renderPass, attachmentCount, pAttachments, width, height, layers: 1 });
  const pClearValues = new Float32Array(4 * cleared.length);
  targets.forEach(({ format, clear }, n) => new clearWords[format.type](pClearValues.buffer, 16 * n).set(clear));
  if (depth) pClearValues[4 * targets.length] = depth.clear;
  const begin = Vk.RenderPassBeginInfo({
    renderPass,
    framebuffer: objects.make("Framebuffer", frame),
    renderArea: [0, 0, width, height],
    clearValueCount: cleared.length,
    pClearValues,
  });
  return [renderPass, begin];
}

function vertexInput({ queue }: Objects, { vertices }: Raster): unknown {
  const attributes = vertices.flatMap(({ attributes, where }, binding) =>
    attributes.map(({ location, format, offset }) => {
      checkFormat(queue, "read a vertex attribute of", format, where);
      return [location, binding, format.code, offset];
    })
  );
  const bindings = vertices.map(({ stride, perInstance }, binding) => [binding, stride, Number(perInstance)]);
  return Vk.PipelineVertexInputStateCreateInfo({
    vertexBindingDescriptionCount: bindings.length,
    pVertexBindingDescriptions: Uint32Array.from(bindings.flat()),
    vertexAttributeDescriptionCount: attributes.length,
    pVertexAttributeDescriptions: Uint32Array.from(attributes.flat()),
  });
}

async function makePipeline(objects: Objects, layout: Handle, renderPass: Handle, work: Raster): Promise<Handle> {
  const { queue } = objects, { targets, depth, size } = work;
  targets.forEach(({ format, blend }, n) => blend && checkFormat(queue, "blend", format, `targets[${n}]`));
  const stages = (["vertex", "fragment"] as const).map((kind) => ({
    sType: shaderStageType,
    stage: stageBits[kind],
    module: objects.own("vkDestroyShaderModule", createModule(queue.device, work[kind].code)),
    pName: work[kind].entryPoint,
  }));
  const info = Vk.GraphicsPipelineCreateInfo({
    stageCount: stages.length,
    pStages: Vk.PipelineShaderStageCreateInfos(stages),
    pVertexInputState: vertexInput(objects, work),
    pInputAssemblyState: Vk.PipelineInputAssemblyStateCreateInfo({ topology: choices.topology.indexOf(work.topology) }),
    pViewportState: Vk.PipelineViewportStateCreateInfo({
      viewportCount: 1,
      pViewports: Float32Array.of(0, 0, ...size, 0, 1),
      scissorCount: 1,
      pScissors: Uint32Array.of(0, 0, ...size),
    }),
    pRasterizationState: Vk.PipelineRasterizationStateCreateInfo({
      cullMode: choices.cull.indexOf(work.cull),
      lineWidth: 1,
    }),
    pMultisampleState: Vk.PipelineMultisampleStateCreateInfo({ rasterizationSamples: work.samples }),
    pDepthStencilState: Vk.PipelineDepthStencilStateCreateInfo(
      depth ? { depthTestEnable: 1, depthWriteEnable: 1, depthCompareOp: choices.compare.indexOf(depth.compare) } : {},
    ),
    pColorBlendState: Vk.PipelineColorBlendStateCreateInfo({
      attachmentCount: targets.length,
      pAttachments: Uint32Array.from(
        targets.flatMap(({ blend, components }) => [...blending[blend ?? "none"], components]),
      ),
    }),
    layout,
    renderPass,
  });
  const pipelines = new BigUint64Array(1);
  await checkSlow("vkCreateGraphicsPipelines", queue.device, 0n, 1, info, null, pipelines);
  return pipelines[0];
}

/** Makes a draw's pipeline, which the caller destroys and binds, and gives a function that records the rest. */
export async function prepareRaster(
  objects: Objects,
  arena: Arena,
  images: readonly DeviceImage[],
  layout: Handle,
  work: Raster,
): Promise<[pipeline: Handle, record: (commands: Handle) => void]> {
  const [renderPass, begin] = makePass(objects, images, work);
  const { vertices, indices, count, instances, baseVertex, baseInstance } = work;
  function record(commands: Handle): void {
    vertices.forEach(({ at }, binding) => {
      call("vkCmdBindVertexBuffers", commands, binding, 1, ...arena.locate(at).map((word) => BigUint64Array.of(word)));
    });
    if (indices !== null) call("vkCmdBindIndexBuffer", commands, ...arena.locate(indices), indices32);
    call("vkCmdBeginRenderPass", commands, begin, 0);
    if (indices === null) call("vkCmdDraw", commands, count, instances, baseVertex, baseInstance);
    else call("vkCmdDrawIndexed", commands, count, instances, 0, baseVertex, baseInstance);
    call("vkCmdEndRenderPass", commands);
  }
  return [await makePipeline(objects, layout, renderPass, work), record];
}
