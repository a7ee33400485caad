/** What the runner and its driver process say to each other, and how it travels over a pipe. */
import type { Format } from "../scene/formats.ts";
import type { ImageLayout } from "../scene/images.ts";
import type { Scene, Target, VertexBuffer } from "../scene/scene.ts";
import type { Sampler } from "../scene/schema.ts";

/** What a device says of itself. */
export interface DeviceFacts {
  readonly name: string;
  /** Its `VkDriverId`. */
  readonly driverId: number;
  /** The driver's own words for its version, such as `Mesa 22.3.6 (LLVM 15.0.6)`. */
  readonly driverInfo: string;
  /** The Vulkan names of the features, properties, subgroup operations and extensions that it has, among those known. */
  readonly offers: readonly string[];
  /** The size that its subgroups have unless a pipeline asks for another. */
  readonly subgroupSize: number;
  /** The sizes that a pipeline can ask for, and how many subgroups its workgroups may then have; null if it cannot. */
  readonly subgroupChoice: { readonly least: number; readonly most: number; readonly perGroup: number } | null;
  readonly maxSharedBytes: number;
  /** In a one-dimensional workgroup. */
  readonly maxInvocations: number;
  readonly maxGroups: readonly number[];
}

/** An entry point of a SPIR-V module. */
export interface Entry {
  readonly code: Uint8Array;
  readonly entryPoint: string;
}

/** A compute shader, and how to run it. */
export interface Compute extends Entry {
  readonly specialization: readonly { readonly id: number; readonly value: number }[];
  /** The subgroup size to require of the pipeline; null to leave it to the driver. */
  readonly subgroupSize: number | null;
  readonly fullSubgroups: boolean;
  readonly groups: readonly number[];
}

/** What any work starts with. */
export interface Start {
  readonly pushConstants: Uint8Array;
  /** The arena's contents beforehand. */
  readonly memory: Uint8Array;
}

/** One run of a compute shader on the arena. */
export interface Dispatch extends Compute, Start {}

/** An image whose texels come from the arena, go back to it, or both. */
export interface PlacedImage extends ImageLayout {
  /** What to call it in messages. */
  readonly where: string;
  readonly samples: number;
  readonly uses: readonly ("sampled" | "storage" | "target")[];
  /** Where each level starts in the arena. An image that is neither filled nor read back has one level, and no place. */
  readonly levels: readonly number[];
  readonly filled: boolean;
  /** Whether its first level is copied back afterwards. */
  readonly readBack: boolean;
}

/** The kinds of descriptor, in the order of `VkDescriptorType`. */
export const descriptorTypes = [
  "SAMPLER",
  "COMBINED_IMAGE_SAMPLER",
  "SAMPLED_IMAGE",
  "STORAGE_IMAGE",
  "UNIFORM_TEXEL_BUFFER",
  "STORAGE_TEXEL_BUFFER",
  "UNIFORM_BUFFER",
  "STORAGE_BUFFER",
] as const;

/** A descriptor, with what its type takes. */
export interface PlacedDescriptor {
  readonly set: number;
  readonly binding: number;
  readonly type: typeof descriptorTypes[number];
  /** An index into the images, and the shape to see it in. */
  readonly view?: { readonly image: number; readonly shape: ImageLayout["shape"] };
  readonly sampler?: Sampler;
  /** A stretch of the arena. It has a format if it is of texels. */
  readonly range?: { readonly at: number; readonly bytes: number; readonly format?: Format; readonly where: string };
}

/** A pair of stages, and what they draw on what. Images are given by index, and buffers by their place in the arena. */
export interface Raster
  extends
    Pick<Scene, "size" | "samples" | "topology" | "cull" | "count" | "instances" | "baseVertex" | "baseInstance"> {
  readonly vertex: Entry;
  readonly fragment: Entry;
  readonly vertices:
    readonly (Pick<VertexBuffer, "where" | "stride" | "perInstance" | "attributes"> & { readonly at: number })[];
  readonly indices: number | null;
  /** `components` has a bit for each that is written. `resolved` is where several samples are averaged to. */
  readonly targets:
    readonly (Target & { readonly image: number; readonly resolved: number | null; readonly components: number })[];
  readonly depth: (NonNullable<Scene["depth"]> & { readonly image: number }) | null;
}

/** One draw, or one dispatch that has descriptors. */
export interface Drawing extends Start {
  readonly images: readonly PlacedImage[];
  readonly descriptors: readonly PlacedDescriptor[];
  readonly work: Raster | Compute;
}

/** What the driver process does. */
export interface Service {
  /** Opens the best device, or the one whose index or part of whose name is `choice`. It comes first, and once. */
  open(choice: string | null): DeviceFacts;
  /** Replaces the arena, the one stretch of device memory. Gives its address, a multiple of 256, in decimal. */
  allocate(arena: { readonly bytes: number; readonly use: "dispatch" | "draw" }): string;
  /** Gives the arena's contents afterwards. */
  dispatch(dispatch: Dispatch): Uint8Array;
  /** Gives the arena's contents afterwards. */
  draw(drawing: Drawing): Uint8Array;
}

/** A call of a member of {@link Service}. */
export type Request = { [Name in keyof Service]: { name: Name; input: Parameters<Service[Name]>[0] } }[keyof Service];

/** The answer to a {@link Request}. */
export type Reply = { output: unknown } | { message: string; help?: string };
