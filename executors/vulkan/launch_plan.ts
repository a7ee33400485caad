/** Turns a launch into a dispatch, from the SPIR-V and its reflection alone. This is all that a host program must do. */
import { Buffer } from "node:buffer";
import type { Specialized, SpirvReflection } from "../../backends/spirv/reflection.ts";
import { laneCount } from "../../ir/kernel.ts";
import { dataOf } from "../../ir/reflected_data.ts";
import type { Buffers, Launch } from "../launch.ts";
import {
  argumentBlock,
  argumentBlockBytes,
  checkLaunch,
  checkUnbound,
  dataImage,
  threadsInGroup,
} from "../launch_binding.ts";
import { checkFit, checkNeeds } from "./limits.ts";
import type { Compute, DeviceFacts, Dispatch } from "./protocol.ts";

/** Each thing in the arena starts at a multiple of this, and is followed by at least this many unused bytes. */
const spacing = 256;

/** A launch that fits its kernel and its device, waiting for an address. */
export interface LaunchPlan {
  /** The size of the arena. */
  readonly bytes: number;
  /** The dispatch for an arena at this address. */
  dispatch(address: bigint): Dispatch;
  /** The launch's buffers, out of the arena's final contents. */
  buffers(memory: Uint8Array): Buffers;
}

/** How to build and run a kernel's pipeline. Throws a `VulkanError` if the device has no room for this shape. */
export function planCompute(
  facts: DeviceFacts,
  code: Uint8Array,
  reflection: SpirvReflection,
  launch: Omit<Launch, "args">,
): Compute {
  const invocations = laneCount(reflection, threadsInGroup(launch)), [x, y, z] = launch.block;
  const sharedBytes = reflection.sharedBytes + launch.sharedBytes;
  checkFit(facts, reflection.subgroupSize, { invocations, sharedBytes, grid: launch.grid });
  const values: Record<Specialized, number> = {
    invocations,
    sharedBytes,
    "groupSize.x": x,
    "groupSize.y": y,
    "groupSize.z": z,
  };
  return {
    code,
    entryPoint: reflection.entryPoint,
    specialization: reflection.specializationConstants.map(({ id, holds }) => ({ id, value: values[holds] })),
    subgroupSize: facts.subgroupChoice === null ? null : reflection.subgroupSize,
    // Vulkan allows the flag only on a workgroup of whole subgroups.
    fullSubgroups: reflection.fullSubgroups && invocations % reflection.subgroupSize! === 0 &&
      facts.offers.includes("computeFullSubgroups"),
    groups: launch.grid,
  };
}

/** Checks a launch and lays out its memory. Throws a `LaunchError` or a `VulkanError`. */
export function planLaunch(
  facts: DeviceFacts,
  code: Uint8Array,
  reflection: SpirvReflection,
  launch: Launch,
): LaunchPlan {
  checkNeeds(facts, reflection);
  checkUnbound(reflection);
  checkLaunch(reflection, launch);
  const compute = planCompute(facts, code, reflection, launch);

  let bytes = 0;
  const place = (size: number): number => {
    const offset = bytes;
    bytes += (Math.ceil(size / spacing) + 1) * spacing;
    return offset;
  };
  const blockAt = place(argumentBlockBytes(reflection)), dataAt = place(reflection.data?.size ?? 0);
  const buffers = launch.args.flatMap(({ buffer, bytes }, index) =>
    buffer ? [{ index, bytes, at: place(bytes.length) }] : []
  );

  function dispatch(address: bigint): Dispatch {
    const addresses = { arguments: address + BigInt(blockAt), data: address + BigInt(dataAt) };
    const memory = new Uint8Array(bytes),
      byIndex = new Map(buffers.map(({ index, at }) => [index, address + BigInt(at)]));
    memory.set(
      argumentBlock(reflection, launch, { block: addresses.arguments, buffer: (index) => byIndex.get(index)! }),
      blockAt,
    );
    if (reflection.data !== null) memory.set(dataImage(dataOf(reflection.data), addresses.data), dataAt);
    for (const buffer of buffers) memory.set(buffer.bytes, buffer.at);

    const pushConstants = Buffer.alloc(
      Math.max(...reflection.pushConstants.map((field) => field.offset + field.bytes)),
    );
    for (const { offset, holds } of reflection.pushConstants) pushConstants.writeBigUInt64LE(addresses[holds], offset);
    return { ...compute, pushConstants, memory };
  }

  return {
    bytes,
    dispatch,
    buffers: (memory) =>
      new Map(buffers.map(({ index, bytes, at }) => [index, new Uint8Array(memory.subarray(at, at + bytes.length))])),
  };
}
