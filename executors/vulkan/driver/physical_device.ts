/** Chooses a device, and asks it what it has. Structures that the driver fills are read by their 64-bit layout. */
import { VulkanError } from "../error.ts";
import type { DeviceFacts } from "../protocol.ts";
import { call, check, create, type Handle, installHelp, pinned } from "./api.ts";
import { computeStage, Vk } from "./structures.ts";

/** A device that has not been opened yet. */
export interface PhysicalDevice {
  readonly handle: Handle;
  readonly facts: DeviceFacts;
  /** A queue family that can compute, and draw too if any can. */
  readonly family: number;
  /** The extensions to enable. */
  readonly extensions: readonly string[];
  /** A `VkPhysicalDeviceFeatures2` chain with the features to enable: those of `facts.offers`, robustness on request. */
  features(robust: boolean): bigint;
}

/** A structure of a `pNext` chain. `flags` has the booleans that matter here, by their index after `pNext`. */
interface Link {
  readonly sType: number;
  readonly extension?: string;
  readonly flags?: Readonly<Record<string, number>>;
}

const vulkan12 = 1 << 22 | 2 << 12;
const sizeControl = "VK_EXT_subgroup_size_control", atomicFloat = "VK_EXT_shader_atomic_float";
/** The size of `sType` and `pNext`, and a size that holds any structure of a chain. */
const linkHeader = 16, linkBytes = 1024;

const featureLinks = {
  core: {
    sType: 1000059000,
    flags: {
      robustBufferAccess: 0,
      fullDrawIndexUint32: 1,
      imageCubeArray: 2,
      independentBlend: 3,
      geometryShader: 4,
      sampleRateShading: 6,
      dualSrcBlend: 7,
      largePoints: 16,
      vertexPipelineStoresAndAtomics: 25,
      fragmentStoresAndAtomics: 26,
      shaderImageGatherExtended: 28,
      shaderStorageImageExtendedFormats: 29,
      shaderStorageImageMultisample: 30,
      shaderStorageImageReadWithoutFormat: 31,
      shaderStorageImageWriteWithoutFormat: 32,
      shaderClipDistance: 37,
      shaderCullDistance: 38,
      shaderFloat64: 39,
      shaderInt64: 40,
      shaderInt16: 41,
      shaderResourceMinLod: 43,
    },
  },
  vulkan11: { sType: 49, flags: { storageBuffer16BitAccess: 0, multiview: 4, shaderDrawParameters: 11 } },
  vulkan12: {
    sType: 51,
    flags: {
      storageBuffer8BitAccess: 2,
      shaderBufferInt64Atomics: 5,
      shaderSharedInt64Atomics: 6,
      shaderFloat16: 7,
      shaderInt8: 8,
      scalarBlockLayout: 31,
      bufferDeviceAddress: 38,
      vulkanMemoryModel: 41,
      vulkanMemoryModelDeviceScope: 42,
      shaderOutputViewportIndex: 44,
      shaderOutputLayer: 45,
    },
  },
  sizeControl: {
    sType: 1000225002,
    extension: sizeControl,
    flags: { subgroupSizeControl: 0, computeFullSubgroups: 1 },
  },
  atomicFloat: { sType: 1000260000, extension: atomicFloat, flags: { shaderBufferFloat32AtomicAdd: 1 } },
  sharedViews: {
    sType: 1000336000,
    extension: "VK_KHR_workgroup_memory_explicit_layout",
    flags: {
      workgroupMemoryExplicitLayout: 0,
      workgroupMemoryExplicitLayout8BitAccess: 2,
      workgroupMemoryExplicitLayout16BitAccess: 3,
    },
  },
  demote: {
    sType: 1000276000,
    extension: "VK_EXT_shader_demote_to_helper_invocation",
    flags: { shaderDemoteToHelperInvocation: 0 },
  },
  robustImages: { sType: 1000335000, extension: "VK_EXT_image_robustness", flags: { robustImageAccess: 0 } },
  barycentrics: {
    sType: 1000203000,
    extension: "VK_KHR_fragment_shader_barycentric",
    flags: { fragmentShaderBarycentric: 0 },
  },
} satisfies Record<string, Link>;

const knownExtensions = [
  "VK_EXT_shader_stencil_export",
  ...Object.values<Link>(featureLinks).map((link) => link.extension),
];

const propertyLinks = {
  core: { sType: 1000059001 },
  subgroup: { sType: 1000094000 },
  driver: { sType: 1000196000 },
  floatControls: {
    sType: 1000197000,
    flags: {
      shaderSignedZeroInfNanPreserveFloat32: 3,
      shaderSignedZeroInfNanPreserveFloat64: 4,
      shaderRoundingModeRTEFloat32: 12,
      shaderRoundingModeRTEFloat64: 13,
    },
  },
  sizeControl: { sType: 1000225000, extension: sizeControl },
} satisfies Record<string, Link>;

/** Offsets in `VkPhysicalDeviceProperties`. */
const at = {
  apiVersion: 0,
  deviceType: 16,
  deviceName: 20,
  sharedSize: 512,
  groupCount: 516,
  invocations: 528,
  groupSize: 532,
};
/** The bits of `VkSubgroupFeatureFlags`, from the lowest. */
const subgroupOperations = [
  "BASIC",
  "VOTE",
  "ARITHMETIC",
  "BALLOT",
  "SHUFFLE",
  "SHUFFLE_RELATIVE",
  "CLUSTERED",
  "QUAD",
];
const graphicsQueue = 0x1, computeQueue = 0x2;
/** By `VkPhysicalDeviceType` (other, integrated, discrete, virtual, CPU), how good a choice it is. */
const ranks = [1, 3, 4, 2, 0];

const wordAt = (view: DataView, offset: number): number => view.getUint32(offset, true);

function textAt(view: DataView, offset: number): string {
  const bytes = new Uint8Array(view.buffer, view.byteOffset + offset, 256);
  return new TextDecoder().decode(bytes.slice(0, bytes.indexOf(0)));
}

/** Links the structures whose extension is there. Each view starts after `pNext`, and one that is left out stays zero. */
function chain<Name extends string>(links: Record<Name, Link>, extensions: readonly string[]) {
  const views = {} as Record<Name, DataView>;
  let head = 0n;
  for (const [name, { sType, extension }] of (Object.entries(links) as [Name, Link][]).reverse()) {
    const { address, view } = pinned(linkBytes);
    views[name] = new DataView(view.buffer, linkHeader);
    if (extension !== undefined && !extensions.includes(extension)) continue;
    view.setUint32(0, sType, true);
    view.setBigUint64(8, head, true);
    head = address;
  }
  const flags = (Object.entries(links) as [Name, Link][]).flatMap(([link, { flags = {} }]) =>
    Object.entries(flags).map(([name, index]) => ({ name, view: views[link], offset: index * 4 }))
  );
  return {
    head,
    views,
    trueFlags: (): string[] => flags.filter(({ view, offset }) => wordAt(view, offset) !== 0).map(({ name }) => name),
    setFlags(names: readonly string[]): void {
      for (const { name, view, offset } of flags) view.setUint32(offset, +names.includes(name), true);
    },
  };
}

/** Vulkan's two calls for a list: one for the count, and one for the items. */
function enumerate(itemBytes: number, list: (count: Uint32Array, items: Uint8Array | null) => void): DataView[] {
  const count = new Uint32Array(1);
  list(count, null);
  const items = new Uint8Array(count[0] * itemBytes);
  if (count[0] > 0) list(count, items);
  return Array.from({ length: count[0] }, (_, index) => new DataView(items.buffer, index * itemBytes, itemBytes));
}

function listDevices(): Handle[] {
  try {
    const pApplicationInfo = Vk.ApplicationInfo({ pApplicationName: "crosslane", apiVersion: vulkan12 });
    const instance = create("vkCreateInstance", Vk.InstanceCreateInfo({ pApplicationInfo }), null);
    const devices = enumerate(8, (count, items) => check("vkEnumeratePhysicalDevices", instance, count, items));
    if (devices.length === 0) throw new VulkanError("the loader lists none");
    return devices.map((device) => device.getBigUint64(0, true));
  } catch (error) {
    if (!(error instanceof VulkanError)) throw error;
    throw new VulkanError(`found no Vulkan driver with a device (${error.message})`, installHelp);
  }
}

function describe(handle: Handle, name: string, family: number, draws: boolean): PhysicalDevice {
  const listed = enumerate(
    260,
    (count, items) => check("vkEnumerateDeviceExtensionProperties", handle, null, count, items),
  );
  const extensions = listed.map((item) => textAt(item, 0)).filter((known) => knownExtensions.includes(known));
  const supported = chain(featureLinks, extensions), properties = chain(propertyLinks, extensions);
  call("vkGetPhysicalDeviceFeatures2", handle, supported.head);
  call("vkGetPhysicalDeviceProperties2", handle, properties.head);
  const features = supported.trueFlags();
  if (!features.includes("bufferDeviceAddress")) {
    throw new VulkanError(`${name} lacks bufferDeviceAddress`, installHelp);
  }

  const { core, subgroup, driver, sizeControl: sizes } = properties.views;
  const operations = subgroupOperations.filter((_, bit) => wordAt(subgroup, 8) >> bit & 1);
  const [least, most, perGroup, stages] = [0, 4, 8, 12].map((offset) => wordAt(sizes, offset));
  const choosable = features.includes("subgroupSizeControl") && (stages & computeStage) !== 0 && least < most;
  const facts: DeviceFacts = {
    name,
    driverId: wordAt(driver, 0),
    driverInfo: textAt(driver, 260),
    offers: [
      ...features,
      ...properties.trueFlags(),
      ...operations.map((bit) => `VK_SUBGROUP_FEATURE_${bit}_BIT`),
      ...extensions,
      ...draws ? ["VK_QUEUE_GRAPHICS_BIT"] : [],
    ],
    subgroupSize: wordAt(subgroup, 0),
    subgroupChoice: choosable ? { least, most, perGroup } : null,
    maxSharedBytes: wordAt(core, at.sharedSize),
    maxInvocations: Math.min(wordAt(core, at.invocations), wordAt(core, at.groupSize)),
    maxGroups: [0, 4, 8].map((offset) => wordAt(core, at.groupCount + offset)),
  };
  function enabling(robust: boolean): bigint {
    const enabled = chain(featureLinks, extensions);
    enabled.setFlags(features.filter((feature) => robust || !feature.startsWith("robust")));
    return enabled.head;
  }
  return { handle, facts, family, extensions, features: enabling };
}

/** The best device that has Vulkan 1.2 and can compute, among all or those whose index or part of whose name is given. */
export function chooseDevice(choice: string | null): PhysicalDevice {
  const devices = listDevices().map((handle, index) => {
    const { address, view } = pinned(linkBytes);
    call("vkGetPhysicalDeviceProperties", handle, address);
    const families = enumerate(
      24,
      (count, items) => call("vkGetPhysicalDeviceQueueFamilyProperties", handle, count, items),
    );
    const having = (bits: number): number => families.findIndex((item) => (wordAt(item, 0) & bits) === bits);
    const draws = having(graphicsQueue | computeQueue) >= 0,
      family = having(computeQueue | (draws ? graphicsQueue : 0));
    const usable = family >= 0 && wordAt(view, at.apiVersion) >= vulkan12;
    return {
      handle,
      index,
      family,
      draws,
      usable,
      name: textAt(view, at.deviceName),
      rank: ranks[wordAt(view, at.deviceType)] ?? 0,
    };
  });
  const chosen = devices.filter(({ index, name }) =>
    choice === null ||
    (/^\d+$/.test(choice) ? index === Number(choice) : name.toLowerCase().includes(choice.toLowerCase()))
  );
  const [best] = chosen.filter(({ usable }) => usable).sort((a, b) => b.rank - a.rank);
  if (best !== undefined) return describe(best.handle, best.name, best.family, best.draws);
  const list = (chosen.length > 0 ? chosen : devices).map(({ index, name }) => `${index}: ${name}`).join(", ");
  if (chosen.length > 0) throw new VulkanError(`no device has Vulkan 1.2 and a compute queue (${list})`, installHelp);
  throw new VulkanError(`there is no Vulkan device ${JSON.stringify(choice)}`, `the devices are ${list}`);
}
