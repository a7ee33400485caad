/** Turns a launch into a dispatch, from the reflection alone. This is all that a host program must do. */
import type { MslReflection } from "../../backends/msl/reflection.ts";
import { laneCount } from "../../ir/kernel.ts";
import { dataOf } from "../../ir/reflected_data.ts";
import type { Dimensions, Launch } from "../launch.ts";
import {
  argumentBlock,
  argumentBlockBytes,
  checkLaunch,
  checkUnbound,
  dataImage,
  threadsInGroup,
} from "../launch_binding.ts";
import { MslError } from "./error.ts";

/** The memory of one `MTLBuffer`. */
export interface Region {
  readonly address: bigint;
  readonly bytes: Uint8Array;
  /** The index of the launch's argument that it is, if it is one. */
  readonly argument?: number;
}

/** What a command encoder would be told. */
export interface Dispatch {
  readonly groups: Dimensions;
  readonly threads: number;
  readonly threadgroupBytes: number;
  readonly regions: readonly Region[];
  /** By buffer index, the address that is bound. */
  readonly bound: ReadonlyMap<number, bigint>;
}

const maxThreadgroupBytes = 32768;
/** An address that is free in a fresh process on Linux and on macOS. Regions lie a gap apart, so a stray access faults. */
const firstAddress = 0x71_0000_0000, gap = 2 ** 20;

/** Checks a launch and lays out its memory. Throws a `LaunchError` or an `MslError`. */
export function planLaunch(reflection: MslReflection, launch: Launch): Dispatch {
  if (reflection.format !== "crosslane-msl" || reflection.version !== 1) {
    throw new MslError("the reflection is not version 1 of crosslane's for MSL", "compile the kernel again");
  }
  checkUnbound(reflection);
  checkLaunch(reflection, launch);
  const threads = laneCount(reflection, threadsInGroup(launch)),
    sharedBytes = reflection.sharedBytes + launch.sharedBytes;
  if (threads > reflection.maxThreadgroupSize) {
    throw new MslError(
      `the launch needs ${threads} threads in a threadgroup, and Metal allows ${reflection.maxThreadgroupSize}`,
    );
  }
  const threadgroupBytes = reflection.threadgroupMemory === null ? 0 : Math.max(Math.ceil(sharedBytes / 16), 1) * 16;
  if (threadgroupBytes > maxThreadgroupBytes) {
    throw new MslError(
      `the launch needs ${sharedBytes} bytes of threadgroup memory, and Metal allows ${maxThreadgroupBytes}`,
    );
  }

  let next = firstAddress;
  const place = (size: number): bigint => {
    const address = next;
    next += (Math.ceil(size / gap) + 1) * gap;
    return BigInt(address);
  };
  const at = {
    arguments: place(argumentBlockBytes(reflection)),
    shape: place(16),
    data: place(reflection.data?.size ?? 0),
  };
  const addresses = launch.args.map(({ buffer, bytes }) => buffer ? place(bytes.length) : 0n);
  const block = argumentBlock(reflection, launch, { block: at.arguments, buffer: (index) => addresses[index] });
  const regions: Region[] = [
    { address: at.arguments, bytes: block },
    { address: at.shape, bytes: new Uint8Array(Uint32Array.of(...launch.block, sharedBytes).buffer) },
    ...reflection.data === null ? [] : [{ address: at.data, bytes: dataImage(dataOf(reflection.data), at.data) }],
    ...launch.args.flatMap(({ buffer, bytes }, argument) =>
      buffer ? [{ address: addresses[argument], bytes, argument }] : []
    ),
  ];
  const bound = new Map(reflection.buffers.map(({ index, holds }) => [index, at[holds as keyof typeof at]]));
  return { groups: launch.grid, threads, threadgroupBytes, regions, bound };
}
