/** What each optional piece of SPIR-V takes: a capability in the module, and something of the Vulkan device. */
import { Capability } from "./enums.ts";
import type { Requirements } from "./reflection.ts";

/** Writers note a need as they emit what has it, so a module asks for nothing that it does not use. */
export interface Need extends Partial<Record<keyof Requirements, string>> {
  readonly capability: number;
  /** The SPIR-V extension that defines the capability, where version 1.5 does not. */
  readonly definedBy?: string;
}

const subgroup = (capability: number, name: string): Need => ({
  capability,
  subgroupOperations: `VK_SUBGROUP_FEATURE_${name}_BIT`,
});

/** Every need but the float controls. */
export const Need = {
  shader: { capability: Capability.Shader },
  memoryModel: { capability: Capability.VulkanMemoryModel, features: "vulkanMemoryModel" },
  addresses: { capability: Capability.PhysicalStorageBufferAddresses, features: "bufferDeviceAddress" },
  int64: { capability: Capability.Int64, features: "shaderInt64" },
  float64: { capability: Capability.Float64, features: "shaderFloat64" },
  storage8: { capability: Capability.StorageBuffer8BitAccess, features: "storageBuffer8BitAccess" },
  storage16: { capability: Capability.StorageBuffer16BitAccess, features: "storageBuffer16BitAccess" },
  sharedViews: {
    capability: Capability.WorkgroupMemoryExplicitLayoutKHR,
    definedBy: "SPV_KHR_workgroup_memory_explicit_layout",
    features: "workgroupMemoryExplicitLayout",
    extensions: "VK_KHR_workgroup_memory_explicit_layout",
  },
  shared8: {
    capability: Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
    features: "workgroupMemoryExplicitLayout8BitAccess",
  },
  shared16: {
    capability: Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
    features: "workgroupMemoryExplicitLayout16BitAccess",
  },
  globalAtomics64: { capability: Capability.Int64Atomics, features: "shaderBufferInt64Atomics" },
  sharedAtomics64: { capability: Capability.Int64Atomics, features: "shaderSharedInt64Atomics" },
  floatAtomicAdd: {
    capability: Capability.AtomicFloat32AddEXT,
    definedBy: "SPV_EXT_shader_atomic_float_add",
    features: "shaderBufferFloat32AtomicAdd",
    extensions: "VK_EXT_shader_atomic_float",
  },
  subgroups: subgroup(Capability.GroupNonUniform, "BASIC"),
  vote: subgroup(Capability.GroupNonUniformVote, "VOTE"),
  ballot: subgroup(Capability.GroupNonUniformBallot, "BALLOT"),
  shuffle: subgroup(Capability.GroupNonUniformShuffle, "SHUFFLE"),
  quads: subgroup(Capability.GroupNonUniformQuad, "QUAD"),

  vertexStores: { capability: Capability.Shader, features: "vertexPipelineStoresAndAtomics" },
  fragmentStores: { capability: Capability.Shader, features: "fragmentStoresAndAtomics" },
  drawParameters: { capability: Capability.DrawParameters, features: "shaderDrawParameters" },
  multiview: { capability: Capability.MultiView, features: "multiview" },
  clipDistance: { capability: Capability.ClipDistance, features: "shaderClipDistance" },
  cullDistance: { capability: Capability.CullDistance, features: "shaderCullDistance" },
  layer: { capability: Capability.ShaderLayer, features: "shaderOutputLayer" },
  viewport: { capability: Capability.ShaderViewportIndex, features: "shaderOutputViewportIndex" },
  primitiveId: { capability: Capability.Geometry, features: "geometryShader" },
  sampleRate: { capability: Capability.SampleRateShading, features: "sampleRateShading" },
  interpolation: { capability: Capability.InterpolationFunction, features: "sampleRateShading" },
  derivativeControl: { capability: Capability.DerivativeControl },
  dualSource: { capability: Capability.Shader, features: "dualSrcBlend" },
  demote: {
    capability: Capability.DemoteToHelperInvocation,
    definedBy: "SPV_EXT_demote_to_helper_invocation",
    features: "shaderDemoteToHelperInvocation",
    extensions: "VK_EXT_shader_demote_to_helper_invocation",
  },
  stencilExport: {
    capability: Capability.StencilExportEXT,
    definedBy: "SPV_EXT_shader_stencil_export",
    extensions: "VK_EXT_shader_stencil_export",
  },
  barycentrics: {
    capability: Capability.FragmentBarycentricKHR,
    definedBy: "SPV_KHR_fragment_shader_barycentric",
    features: "fragmentShaderBarycentric",
    extensions: "VK_KHR_fragment_shader_barycentric",
  },

  sampled1d: { capability: Capability.Sampled1D },
  storage1d: { capability: Capability.Image1D },
  sampledTexels: { capability: Capability.SampledBuffer },
  storageTexels: { capability: Capability.ImageBuffer },
  cubeArrays: { capability: Capability.SampledCubeArray, features: "imageCubeArray" },
  multisampleStorage: { capability: Capability.StorageImageMultisample, features: "shaderStorageImageMultisample" },
  multisampleStorageArrays: { capability: Capability.ImageMSArray, features: "shaderStorageImageMultisample" },
  readWithoutFormat: {
    capability: Capability.StorageImageReadWithoutFormat,
    features: "shaderStorageImageReadWithoutFormat",
  },
  writeWithoutFormat: {
    capability: Capability.StorageImageWriteWithoutFormat,
    features: "shaderStorageImageWriteWithoutFormat",
  },
  imageQuery: { capability: Capability.ImageQuery },
  gatherOffsets: { capability: Capability.ImageGatherExtended, features: "shaderImageGatherExtended" },
  minLevel: { capability: Capability.MinLod, features: "shaderResourceMinLod" },
  robustImages: { capability: Capability.Shader, features: "robustImageAccess", extensions: "VK_EXT_image_robustness" },
  robustTexels: { capability: Capability.Shader, features: "robustBufferAccess" },
} satisfies Record<string, Need>;

/** The needs of IEEE behaviour for floats of one width: without them a driver may truncate, and ignore NaNs. */
export function floatControls(bits: number): Need[] {
  return [
    { capability: Capability.SignedZeroInfNanPreserve, properties: `shaderSignedZeroInfNanPreserveFloat${bits}` },
    { capability: Capability.RoundingModeRTE, properties: `shaderRoundingModeRTEFloat${bits}` },
  ];
}

/** What a module with these needs asks of a device. */
export function requirementsOf(needs: readonly Need[]): Requirements {
  const names = (key: keyof Requirements): string[] =>
    [...new Set(needs.map((need) => need[key]))].filter((name) => name !== undefined).sort();
  return {
    features: names("features"),
    properties: names("properties"),
    subgroupOperations: names("subgroupOperations"),
    extensions: names("extensions"),
  };
}
