/** What the runner and its driver process say to each other, and how it travels over a pipe. */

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

/** One run of a compute shader on the arena. */
export interface Dispatch {
  readonly code: Uint8Array;
  readonly entryPoint: string;
  readonly specialization: readonly { readonly id: number; readonly value: number }[];
  readonly pushConstants: Uint8Array;
  /** The subgroup size to require of the pipeline; null to leave it to the driver. */
  readonly subgroupSize: number | null;
  readonly fullSubgroups: boolean;
  readonly groups: readonly number[];
  /** The arena's contents beforehand. */
  readonly memory: Uint8Array;
}

/** What the driver process does. New kinds of work, such as drawing, are new members. */
export interface Service {
  /** Opens the best device, or the one whose index or part of whose name is `choice`. It comes first, and once. */
  open(choice: string | null): DeviceFacts;
  /** Replaces the arena, the one stretch of device memory. Gives its address, a multiple of 256, in decimal. */
  allocate(bytes: number): string;
  /** Gives the arena's contents afterwards. */
  dispatch(dispatch: Dispatch): Uint8Array;
}

/** A call of a member of {@link Service}. */
export type Request = { [Name in keyof Service]: { name: Name; input: Parameters<Service[Name]>[0] } }[keyof Service];

/** The answer to a {@link Request}. */
export type Reply = { output: unknown } | { message: string; help?: string };
