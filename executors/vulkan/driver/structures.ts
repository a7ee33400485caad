/** The structures that are passed to Vulkan, each as a function from its members to a pointer. A member left out is zero. */
import koffi from "koffi";

type Layout = Parameters<typeof koffi.pack>[0] & Record<string, unknown>;
type Maker<Members> = (members: { readonly [Name in keyof Members | "pNext"]?: unknown }) => unknown;

const words = (count: number): ReturnType<typeof koffi.array> => koffi.array("uint32_t", count);
const f32 = "float",
  u32 = "uint32_t",
  u64 = "uint64_t",
  pointer = "void *",
  text = "const char *",
  texts = "const char **";

function plain<Members extends Layout>(layout: Members): Maker<Members> {
  const type = koffi.pointer(koffi.struct(layout));
  return (members) => koffi.as(members, type);
}

/** The same for a list of structures in a row. */
function listed<Members extends Layout>(layout: Members): (items: readonly Parameters<Maker<Members>>[0][]) => unknown {
  const type = koffi.pointer(koffi.struct(layout));
  return (items) => items.length === 0 ? null : koffi.as(items, type);
}

function typed<Members extends Layout>(sType: number, layout: Members): Maker<Members> {
  const make = plain({ sType: u32, pNext: pointer, ...layout });
  return (members) => make({ sType, ...members });
}

/** The `sType` of `VkPipelineShaderStageCreateInfo`, which is a member of another structure rather than a pointer. */
export const shaderStageType = 18;

const shaderStage = {
  sType: u32,
  pNext: pointer,
  flags: u32,
  stage: u32,
  module: u64,
  pName: text,
  pSpecializationInfo: pointer,
};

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
    stage: koffi.struct(shaderStage),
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

  ImageCreateInfo: typed(14, {
    flags: u32,
    imageType: u32,
    format: u32,
    extent: words(3),
    mipLevels: u32,
    arrayLayers: u32,
    samples: u32,
    tiling: u32,
    usage: u32,
    sharingMode: u32,
    queueFamilyIndexCount: u32,
    pQueueFamilyIndices: pointer,
    initialLayout: u32,
  }),
  ImageViewCreateInfo: typed(15, {
    flags: u32,
    image: u64,
    viewType: u32,
    format: u32,
    components: words(4),
    subresourceRange: words(5),
  }),
  BufferViewCreateInfo: typed(13, { flags: u32, buffer: u64, format: u32, offset: u64, range: u64 }),
  BufferImageCopy: plain({
    bufferOffset: u64,
    bufferRowLength: u32,
    bufferImageHeight: u32,
    imageSubresource: words(4),
    imageOffset: words(3),
    imageExtent: words(3),
  }),
  ImageMemoryBarrier: typed(45, {
    srcAccessMask: u32,
    dstAccessMask: u32,
    oldLayout: u32,
    newLayout: u32,
    queueFamilyIndices: words(2),
    image: u64,
    subresourceRange: words(5),
  }),
  SamplerCreateInfo: typed(31, {
    flags: u32,
    magFilter: u32,
    minFilter: u32,
    mipmapMode: u32,
    addressModes: words(3),
    mipLodBias: f32,
    anisotropyEnable: u32,
    maxAnisotropy: f32,
    compareEnable: u32,
    compareOp: u32,
    minLod: f32,
    maxLod: f32,
    borderColor: u32,
    unnormalizedCoordinates: u32,
  }),
  DescriptorSetLayoutCreateInfo: typed(32, { flags: u32, bindingCount: u32, pBindings: pointer }),
  DescriptorSetLayoutBindings: listed({
    binding: u32,
    descriptorType: u32,
    descriptorCount: u32,
    stageFlags: u32,
    pImmutableSamplers: pointer,
  }),
  DescriptorPoolCreateInfo: typed(33, { flags: u32, maxSets: u32, poolSizeCount: u32, pPoolSizes: pointer }),
  DescriptorSetAllocateInfo: typed(34, { descriptorPool: u64, descriptorSetCount: u32, pSetLayouts: pointer }),
  WriteDescriptorSet: typed(35, {
    dstSet: u64,
    dstBinding: u32,
    dstArrayElement: u32,
    descriptorCount: u32,
    descriptorType: u32,
    pImageInfo: pointer,
    pBufferInfo: pointer,
    pTexelBufferView: pointer,
  }),

  RenderPassCreateInfo: typed(38, {
    flags: u32,
    attachmentCount: u32,
    pAttachments: pointer,
    subpassCount: u32,
    pSubpasses: pointer,
    dependencyCount: u32,
    pDependencies: pointer,
  }),
  AttachmentDescriptions: listed({
    flags: u32,
    format: u32,
    samples: u32,
    loadOp: u32,
    storeOp: u32,
    stencilOps: words(2),
    initialLayout: u32,
    finalLayout: u32,
  }),
  SubpassDescription: plain({
    flags: u32,
    pipelineBindPoint: u32,
    inputAttachmentCount: u32,
    pInputAttachments: pointer,
    colorAttachmentCount: u32,
    pColorAttachments: pointer,
    pResolveAttachments: pointer,
    pDepthStencilAttachment: pointer,
    preserveAttachmentCount: u32,
    pPreserveAttachments: pointer,
  }),
  FramebufferCreateInfo: typed(37, {
    flags: u32,
    renderPass: u64,
    attachmentCount: u32,
    pAttachments: pointer,
    width: u32,
    height: u32,
    layers: u32,
  }),
  RenderPassBeginInfo: typed(43, {
    renderPass: u64,
    framebuffer: u64,
    renderArea: words(4),
    clearValueCount: u32,
    pClearValues: pointer,
  }),
  PipelineShaderStageCreateInfos: listed(shaderStage),
  PipelineVertexInputStateCreateInfo: typed(19, {
    flags: u32,
    vertexBindingDescriptionCount: u32,
    pVertexBindingDescriptions: pointer,
    vertexAttributeDescriptionCount: u32,
    pVertexAttributeDescriptions: pointer,
  }),
  PipelineInputAssemblyStateCreateInfo: typed(20, { flags: u32, topology: u32, primitiveRestartEnable: u32 }),
  PipelineViewportStateCreateInfo: typed(22, {
    flags: u32,
    viewportCount: u32,
    pViewports: pointer,
    scissorCount: u32,
    pScissors: pointer,
  }),
  PipelineRasterizationStateCreateInfo: typed(23, {
    flags: u32,
    depthClampEnable: u32,
    rasterizerDiscardEnable: u32,
    polygonMode: u32,
    cullMode: u32,
    frontFace: u32,
    depthBias: words(4),
    lineWidth: f32,
  }),
  PipelineMultisampleStateCreateInfo: typed(24, {
    flags: u32,
    rasterizationSamples: u32,
    sampleShadingEnable: u32,
    minSampleShading: f32,
    pSampleMask: pointer,
    alphaToCoverageEnable: u32,
    alphaToOneEnable: u32,
  }),
  PipelineDepthStencilStateCreateInfo: typed(25, {
    flags: u32,
    depthTestEnable: u32,
    depthWriteEnable: u32,
    depthCompareOp: u32,
    depthBoundsTestEnable: u32,
    stencilTestEnable: u32,
    front: words(7),
    back: words(7),
    depthBounds: words(2),
  }),
  PipelineColorBlendStateCreateInfo: typed(26, {
    flags: u32,
    logicOpEnable: u32,
    logicOp: u32,
    attachmentCount: u32,
    pAttachments: pointer,
    blendConstants: words(4),
  }),
  GraphicsPipelineCreateInfo: typed(28, {
    flags: u32,
    stageCount: u32,
    pStages: pointer,
    pVertexInputState: pointer,
    pInputAssemblyState: pointer,
    pTessellationState: pointer,
    pViewportState: pointer,
    pRasterizationState: pointer,
    pMultisampleState: pointer,
    pDepthStencilState: pointer,
    pColorBlendState: pointer,
    pDynamicState: pointer,
    layout: u64,
    renderPass: u64,
    subpass: u32,
    basePipelineHandle: u64,
    basePipelineIndex: "int32_t",
  }),
};

/** `VK_SHADER_STAGE_COMPUTE_BIT`. */
export const computeStage = 0x20;
