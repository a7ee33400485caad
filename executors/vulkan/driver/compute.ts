/** Builds a compute pipeline, and runs it once. */
import type { Compute, Dispatch } from "../protocol.ts";
import { call, checkSlow, create, type Handle } from "./api.ts";
import type { Arena } from "./arena.ts";
import type { Queue } from "./queue.ts";
import { computeStage, shaderStageType, Vk } from "./structures.ts";

const requireFullSubgroups = 0x2, computeBindPoint = 1;

/** Makes a shader module, which the caller destroys. */
export function createModule(device: Handle, code: Uint8Array): Handle {
  // Copied, because the words must be aligned.
  const info = Vk.ShaderModuleCreateInfo({ codeSize: code.length, pCode: new Uint8Array(code) });
  return create("vkCreateShaderModule", device, info, null);
}

/** Makes a compute pipeline, which the caller destroys. */
export async function createPipeline(device: Handle, layout: Handle, work: Compute): Promise<Handle> {
  const { specialization, subgroupSize } = work, module = createModule(device, work.code);
  // A VkSpecializationMapEntry is an id, an offset and a 64-bit size.
  const pMapEntries = Uint32Array.from(specialization.flatMap(({ id }, index) => [id, index * 4, 4, 0]));
  const pData = Uint32Array.from(specialization, ({ value }) => value);
  const stage = {
    sType: shaderStageType,
    pNext: subgroupSize === null
      ? null
      : Vk.PipelineShaderStageRequiredSubgroupSizeCreateInfo({ requiredSubgroupSize: subgroupSize }),
    flags: work.fullSubgroups ? requireFullSubgroups : 0,
    stage: computeStage,
    module,
    pName: work.entryPoint,
    pSpecializationInfo: Vk.SpecializationInfo({
      mapEntryCount: pData.length,
      pMapEntries,
      dataSize: pData.byteLength,
      pData,
    }),
  };
  const info = Vk.ComputePipelineCreateInfo({ stage, layout }), pipelines = new BigUint64Array(1);
  await checkSlow("vkCreateComputePipelines", device, 0n, 1, info, null, pipelines);
  call("vkDestroyShaderModule", device, module, null);
  return pipelines[0];
}

/** A dispatch whose pipeline the driver has compiled. */
export interface Prepared {
  record(commands: Handle): void;
  destroy(): void;
}

/** Compiles a dispatch's pipeline. */
export async function prepare({ device }: Queue, work: Dispatch): Promise<Prepared> {
  const { pushConstants } = work;
  const pPushConstantRanges = Vk.PushConstantRange({ stageFlags: computeStage, size: pushConstants.length });
  const layoutInfo = Vk.PipelineLayoutCreateInfo({ pushConstantRangeCount: 1, pPushConstantRanges });
  const layout = create("vkCreatePipelineLayout", device, layoutInfo, null);
  const pipeline = await createPipeline(device, layout, work);
  return {
    record(commands) {
      call("vkCmdBindPipeline", commands, computeBindPoint, pipeline);
      call("vkCmdPushConstants", commands, layout, computeStage, 0, pushConstants.length, pushConstants);
      call("vkCmdDispatch", commands, ...work.groups);
    },
    destroy() {
      call("vkDestroyPipeline", device, pipeline, null);
      call("vkDestroyPipelineLayout", device, layout, null);
    },
  };
}

/** Runs a dispatch, and gives the arena's contents afterwards. A failure leaves its objects to the end of the process. */
export async function dispatch(queue: Queue, arena: Arena, work: Dispatch): Promise<Uint8Array> {
  const prepared = await prepare(queue, work);
  arena.contents.set(work.memory);
  await queue.run((commands) => {
    arena.recordUpload(commands);
    prepared.record(commands);
    arena.recordDownload(commands);
  });
  prepared.destroy();
  return arena.contents;
}
