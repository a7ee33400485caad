/** The structures that are passed to Vulkan, each as a function from its members to a pointer. A member left out is zero. */
import koffi from "koffi";

type Layout = Parameters<typeof koffi.pack>[0] & Record<string, unknown>;
type Maker<Members> = (members: { readonly [Name in keyof Members | "pNext"]?: unknown }) => unknown;

const u32 = "uint32_t", u64 = "uint64_t", pointer = "void *", text = "const char *", texts = "const char **";

function plain<Members extends Layout>(layout: Members): Maker<Members> {
  const type = koffi.pointer(koffi.struct(layout));
  return (members) => koffi.as(members, type);
}

function typed<Members extends Layout>(sType: number, layout: Members): Maker<Members> {
  const make = plain({ sType: u32, pNext: pointer, ...layout });
  return (members) => make({ sType, ...members });
}

/** The `sType` of `VkPipelineShaderStageCreateInfo`, which is a member of another structure rather than a pointer. */
export const shaderStageType = 18;

const shaderStage = koffi.struct({
  sType: u32,
  pNext: pointer,
  flags: u32,
  stage: u32,
  module: u64,
  pName: text,
  pSpecializationInfo: pointer,
});

/** The makers, by the structure's name without `Vk`. */
export const Vk = {
  ApplicationInfo: typed(0, {
    pApplicationName: text,
    applicationVersion: u32,
    pEngineName: text,
    engineVersion: u32,
    apiVersion: u32,
  }),
  InstanceCreateInfo: typed(1, {
    flags: u32,
    pApplicationInfo: pointer,
    enabledLayerCount: u32,
    ppEnabledLayerNames: texts,
    enabledExtensionCount: u32,
    ppEnabledExtensionNames: texts,
  }),
  DeviceQueueCreateInfo: typed(2, { flags: u32, queueFamilyIndex: u32, queueCount: u32, pQueuePriorities: pointer }),
  DeviceCreateInfo: typed(3, {
    flags: u32,
    queueCreateInfoCount: u32,
    pQueueCreateInfos: pointer,
    enabledLayerCount: u32,
    ppEnabledLayerNames: texts,
    enabledExtensionCount: u32,
    ppEnabledExtensionNames: texts,
    pEnabledFeatures: pointer,
  }),
  SubmitInfo: typed(4, {
    waitSemaphoreCount: u32,
    pWaitSemaphores: pointer,
    pWaitDstStageMask: pointer,
    commandBufferCount: u32,
    pCommandBuffers: pointer,
    signalSemaphoreCount: u32,
    pSignalSemaphores: pointer,
  }),
  MemoryAllocateInfo: typed(5, { allocationSize: u64, memoryTypeIndex: u32 }),
  MemoryAllocateFlagsInfo: typed(1000060000, { flags: u32, deviceMask: u32 }),
  BufferCreateInfo: typed(12, {
    flags: u32,
    size: u64,
    usage: u32,
    sharingMode: u32,
    queueFamilyIndexCount: u32,
    pQueueFamilyIndices: pointer,
  }),
  BufferDeviceAddressInfo: typed(1000244001, { buffer: u64 }),
  BufferCopy: plain({ srcOffset: u64, dstOffset: u64, size: u64 }),
  QueryPoolCreateInfo: typed(11, { flags: u32, queryType: u32, queryCount: u32, pipelineStatistics: u32 }),
  ShaderModuleCreateInfo: typed(16, { flags: u32, codeSize: "size_t", pCode: pointer }),
  SpecializationInfo: plain({ mapEntryCount: u32, pMapEntries: pointer, dataSize: "size_t", pData: pointer }),
  PipelineShaderStageRequiredSubgroupSizeCreateInfo: typed(1000225001, { requiredSubgroupSize: u32 }),
  ComputePipelineCreateInfo: typed(29, {
    flags: u32,
    stage: shaderStage,
    layout: u64,
    basePipelineHandle: u64,
    basePipelineIndex: "int32_t",
  }),
  PushConstantRange: plain({ stageFlags: u32, offset: u32, size: u32 }),
  PipelineLayoutCreateInfo: typed(30, {
    flags: u32,
    setLayoutCount: u32,
    pSetLayouts: pointer,
    pushConstantRangeCount: u32,
    pPushConstantRanges: pointer,
  }),
  CommandPoolCreateInfo: typed(39, { flags: u32, queueFamilyIndex: u32 }),
  CommandBufferAllocateInfo: typed(40, { commandPool: u64, level: u32, commandBufferCount: u32 }),
  CommandBufferBeginInfo: typed(42, { flags: u32, pInheritanceInfo: pointer }),
  MemoryBarrier: typed(46, { srcAccessMask: u32, dstAccessMask: u32 }),
};

/** `VK_SHADER_STAGE_COMPUTE_BIT`. */
export const computeStage = 0x20;
