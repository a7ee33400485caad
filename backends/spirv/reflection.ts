/** What a host program needs to bind and launch a kernel, as plain JSON. docs/vulkan.md describes it. */
import type { Fn } from "../../ir/function.ts";
import type { StageInterface } from "../../ir/graphics/interface.ts";
import type { PlannedImage, ResourcePlan } from "../../ir/graphics/plan.ts";
import { type ArgumentField, type Kernel, laneCount, launchShape } from "../../ir/kernel.ts";
import type { ReflectedData } from "../../ir/reflected_data.ts";

/** What a module asks of a device, by Vulkan's names. It covers every kernel of the module. */
export interface Requirements {
  /** Members of the `VkPhysicalDevice*Features` structures to enable. */
  readonly features: readonly string[];
  /** Members of `VkPhysicalDeviceFloatControlsProperties` that must be true. */
  readonly properties: readonly string[];
  /** Bits that `subgroupSupportedOperations` must have. */
  readonly subgroupOperations: readonly string[];
  /** Device extensions to enable. */
  readonly extensions: readonly string[];
}

/** The specialisation constants, by id. Each is a 32-bit unsigned integer. */
export const specialized = ["invocations", "groupSize.x", "groupSize.y", "groupSize.z", "sharedBytes"] as const;

/**
 * What a specialisation constant holds. `groupSize` is the launch's block, `sharedBytes` its static and dynamic shared
 * memory together, and `invocations` is `ceil(threads in the block / padding) * padding / threadsPerLane`.
 */
export type Specialized = typeof specialized[number];

/** The push constants, in order: 64-bit device addresses of the argument block and of the module's data. */
export const pushed = ["arguments", "data"] as const;

/** Where a kernel's push constants start. The two stages of a draw share one range. */
export function pushOffset({ stage }: Kernel): number {
  return stage?.kind === "fragment" ? 8 * pushed.length : 0;
}

/** The descriptor set of a kernel's bindings. Each stage of a draw has its own. */
export function descriptorSet({ stage }: Kernel): number {
  return stage?.kind === "fragment" ? 1 : 0;
}

/** A descriptor to bind, and the item of the resource plan that says what it is. */
export interface Binding {
  readonly set: number;
  readonly binding: number;
  readonly descriptorType: `VK_DESCRIPTOR_TYPE_${
    | "SAMPLER"
    | "SAMPLED_IMAGE"
    | "STORAGE_IMAGE"
    | "UNIFORM_TEXEL_BUFFER"
    | "STORAGE_TEXEL_BUFFER"}`;
  readonly of: "images" | "samplers";
  readonly index: number;
}

function descriptorTypeOf({ shape, usage }: PlannedImage): Binding["descriptorType"] {
  if (shape === "buffer") return `VK_DESCRIPTOR_TYPE_${usage === "storage" ? "STORAGE" : "UNIFORM"}_TEXEL_BUFFER`;
  return `VK_DESCRIPTOR_TYPE_${usage === "storage" ? "STORAGE" : "SAMPLED"}_IMAGE`;
}

function bindingsOf({ images, samplers }: ResourcePlan, set: number): Binding[] {
  return [
    ...images.map((image, index): Binding => {
      return { set, binding: index, descriptorType: descriptorTypeOf(image), of: "images", index };
    }),
    ...samplers.map((_, index): Binding => {
      return {
        set,
        binding: images.length + index,
        descriptorType: "VK_DESCRIPTOR_TYPE_SAMPLER",
        of: "samplers",
        index,
      };
    }),
  ];
}

/** One kernel of a SPIR-V module. The keys that it shares with `Kernel` mean the same. */
export interface SpirvReflection
  extends Pick<Kernel, "padding" | "threadsPerLane" | "maxThreads" | "block" | "sharedBytes" | "privateBytes"> {
  readonly format: "crosslane-spirv";
  /** Rises when a key changes its meaning or a host must do something new. */
  readonly version: 1;
  readonly entryPoint: string;
  readonly requires: Requirements;
  /** The one subgroup size at which the code is right; null if it is right at any. */
  readonly subgroupSize: number | null;
  /** Whether the code counts on every subgroup being full, but for the last where `invocations` leaves a remainder. */
  readonly fullSubgroups: boolean;
  readonly pushConstants: readonly {
    readonly offset: number;
    readonly bytes: number;
    readonly holds: typeof pushed[number];
  }[];
  readonly specializationConstants: readonly {
    readonly id: number;
    readonly holds: Specialized;
    readonly default: number;
  }[];
  readonly argumentBytes: number;
  readonly arguments: readonly ArgumentField[];
  /** The depth of its deepest nest of selections or of loops, whichever is more. Some drivers have a limit. */
  readonly nesting: number;
  /** Null if the kernel does not use the module's data. */
  readonly data: ReflectedData | null;
  /** For a stage of a draw, what it reads and writes. */
  readonly stage?: StageInterface;
  /** How its bindings, and some fields of its argument block, derive from the guest. */
  readonly resources?: ResourcePlan;
  /** There whenever `resources` is. */
  readonly bindings?: readonly Binding[];
}

/** What writing a kernel found out about it. */
export interface Findings {
  readonly usesSubgroups: boolean;
  readonly usesData: boolean;
  readonly nesting: number;
  readonly stage: StageInterface | undefined;
}

/**
 * The default of each specialisation constant. A module has one workgroup size for all its entry points, so they suit
 * the first kernel's block: the one that it fixes, or else 64 threads in a row.
 */
export function defaultSpecialization(kernels: readonly Kernel[]): number[] {
  if (kernels.length === 0) return [];
  const [first] = kernels, [x, y, z] = first.block ?? [Math.min(first.maxThreads, 64), 1, 1];
  const sharedBytes = kernels.reduce((most, kernel) => Math.max(most, kernel.sharedBytes), 0);
  return [laneCount(first, x * y * z), x, y, z, sharedBytes];
}

/** The reflection of a kernel. `module` holds what is the same for all kernels of its module. */
export function reflect(
  fn: Fn,
  { usesSubgroups, usesData, nesting, stage }: Findings,
  module: { requires: Requirements; defaults: readonly number[]; data: ReflectedData | null },
): SpirvReflection {
  const kernel = fn.kernel!, { resources } = kernel;
  return {
    format: "crosslane-spirv",
    version: 1,
    entryPoint: fn.name,
    requires: module.requires,
    subgroupSize: usesSubgroups ? kernel.waveSize : null,
    fullSubgroups: usesSubgroups,
    pushConstants: pushed.map((holds, index) => ({ offset: pushOffset(kernel) + index * 8, bytes: 8, holds })),
    specializationConstants: stage ? [] : specialized.map((holds, id) => ({ id, holds, default: module.defaults[id] })),
    ...launchShape(kernel),
    nesting,
    data: usesData ? module.data : null,
    ...stage && { stage },
    ...resources && { resources, bindings: bindingsOf(resources, descriptorSet(kernel)) },
  };
}
