/** The HSA ABI: how a code object's descriptor and metadata say that a kernel starts. */
import { kernelFault } from "../../ir/checks/records.ts";
import { dispatchPacket, packetBytes } from "../../ir/formulas/dispatch_packet.ts";
import { type ArgumentField, type Holding, kernel } from "../../ir/kernel.ts";
import { Aperture } from "../../ir/memory.ts";
import type { Kernel as HsaKernel } from "../../isa/amd/code_object.ts";
import { alignUp } from "../../isa/elf.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import {
  type Chip,
  constants,
  type EntryPoint,
  flatScratchInit,
  type MissingField,
  modeOf,
  registersOf,
  type UserData,
  vgprCountOf,
} from "./entry_point.ts";
import { scratchDescriptor } from "./memory/buffer.ts";

/** The most shared memory that a workgroup can have. */
export const maxSharedBytes = 65536;
/** The most private memory that a lane can have. */
export const maxPrivateBytes = 262144;
/** The largest argument block. Runtimes stop at 4 KiB. */
const maxArgumentBytes = 65536;

/** Code that preloads its arguments starts with this many bytes for firmware that cannot. */
const preloadHeaderBytes = 256;

/** The kinds of argument that the host fills in, or null for those that are zero in every launch. */
const holdingOf: Readonly<Record<string, Holding | null | undefined>> = {
  by_value: "value",
  global_buffer: "buffer",
  dynamic_shared_pointer: "value",
  hidden_block_count_x: "groupCount.x",
  hidden_block_count_y: "groupCount.y",
  hidden_block_count_z: "groupCount.z",
  hidden_group_size_x: "groupSize.x",
  hidden_group_size_y: "groupSize.y",
  hidden_group_size_z: "groupSize.z",
  hidden_grid_dims: "dimensions",
  hidden_dynamic_lds_size: "dynamicSharedBytes",
  hidden_remainder_x: null,
  hidden_remainder_y: null,
  hidden_remainder_z: null,
  hidden_global_offset_x: null,
  hidden_global_offset_y: null,
  hidden_global_offset_z: null,
  hidden_none: null,
};

const apertureOf: Readonly<Record<string, number | undefined>> = {
  hidden_shared_base: Aperture.shared,
  hidden_private_base: Aperture.private,
};

/** The argument block: the kernarg segment, then the runtime's structures that the kernel asks to be pointed at. */
class ArgumentBlock {
  readonly fields: ArgumentField[] = [];
  readonly missing: MissingField[] = [];
  bytes: number;

  constructor({ descriptor, metadata }: HsaKernel) {
    this.bytes = Math.max(descriptor.kernargSize, metadata?.kernargSize ?? 0);
    const { kernargPreloadDwords: preloaded, kernargPreloadOffset, userSgprs } = descriptor;
    if (metadata === undefined && (userSgprs.kernargSegmentPtr || preloaded > 0)) {
      this.bytes ||= 4096;
      this.fields.push({ offset: 0, bytes: this.bytes, holds: "packed" });
    }
    if (preloaded > 0) this.bytes = Math.max(this.bytes, 4 * (kernargPreloadOffset + preloaded));
    for (const { offset, size: bytes, valueKind } of metadata?.args ?? []) {
      const holds = Object.hasOwn(holdingOf, valueKind) ? holdingOf[valueKind] : undefined;
      const value = Object.hasOwn(apertureOf, valueKind) ? apertureOf[valueKind] : undefined;
      if (value !== undefined) this.fields.push({ offset, bytes, holds: "constant", value });
      else if (holds === undefined) {
        if (!valueKind.startsWith("hidden_")) {
          throw new Refusal(`arguments of the kind \`${valueKind}\` are not supported`);
        }
        this.missing.push({ offset, bytes, name: `the argument \`${valueKind}\`` });
      } else if (holds !== null) this.fields.push({ offset, bytes, holds });
    }
  }

  private append(bytes: number): number {
    const start = alignUp(this.bytes, 16);
    this.bytes = start + bytes;
    return start;
  }

  addPacket(privateBytes: number): number {
    const start = this.append(packetBytes);
    this.fields.push(...dispatchPacket(start, privateBytes));
    return start;
  }

  /** Compilers read a queue only for the apertures. */
  addQueue(): number {
    const start = this.append(0x50);
    this.missing.push({ offset: start, bytes: 0x40, name: "the HSA queue" });
    this.fields.push(
      { offset: start + 0x40, bytes: 4, holds: "constant", value: Aperture.shared },
      { offset: start + 0x44, bytes: 4, holds: "constant", value: Aperture.private },
    );
    return start;
  }
}

function limited(what: string, bytes: number, limit: number): number {
  if (bytes > limit) throw new Refusal(`the kernel asks for ${bytes} bytes of ${what}; the limit is ${limit}`);
  return bytes;
}

/** How a kernel of a code object starts. `stackBytes` is added to its private memory if its stack has no known bound. */
export function hsaEntryPoint(chip: Chip, hsa: HsaKernel, size: number, stackBytes: number): EntryPoint {
  const { descriptor, metadata } = hsa, { generation } = chip;
  const { userSgprs, waveSize, kernargPreloadDwords: preloaded, kernargPreloadOffset } = descriptor;
  if (!generation.waveSizes.includes(waveSize)) throw new Refusal(`${generation.name} has no waves of ${waveSize}`);
  if (preloaded > 0 && generation.accumulators !== "unified") {
    throw new Refusal("this processor cannot preload kernel arguments");
  }
  if (descriptor.exceptions !== 0) throw new Refusal("the kernel enables exceptions, which are not supported");
  const guessedStackBytes = descriptor.usesDynamicStack ? stackBytes : 0;
  const privateBytes = limited(
    "private memory",
    alignUp(descriptor.privateSegmentSize + guessedStackBytes, 4),
    maxPrivateBytes,
  );

  const block = new ArgumentBlock(hsa), userData: UserData[] = [];
  if (userSgprs.privateSegmentBuffer) userData.push(...constants(scratchDescriptor(waveSize)));
  if (userSgprs.dispatchPtr) userData.push({ holds: "address", offset: block.addPacket(privateBytes) });
  if (userSgprs.queuePtr) userData.push({ holds: "address", offset: block.addQueue() });
  if (userSgprs.kernargSegmentPtr) userData.push({ holds: "address", offset: 0 });
  if (userSgprs.dispatchId) userData.push(...constants([0, 0]));
  if (userSgprs.flatScratchInit) userData.push(...flatScratchInit(generation, privateBytes));
  if (userSgprs.privateSegmentSize) userData.push(...constants([privateBytes]));
  for (let k = 0; k < preloaded; k++) userData.push({ holds: "argument", offset: 4 * (kernargPreloadOffset + k) });
  if (registersOf(userData) > 32) throw new Refusal("the kernel asks for more than 32 user SGPRs");
  const skipped = preloaded > 0 ? preloadHeaderBytes : 0;
  // In a unified file, the accumulation registers start where the others end.
  const vgprLimit = generation.accumulators === "unified" ? descriptor.accumOffset : Infinity;

  const entry: EntryPoint = {
    ...chip,
    name: hsa.name,
    address: descriptor.entry + skipped,
    skipped,
    size,
    waveSize,
    mode: modeOf(generation, descriptor),
    vgprCount: Math.min(vgprCountOf(generation, descriptor, waveSize), vgprLimit),
    userData,
    userSgprCount: descriptor.userSgprCount,
    systemSgprs: descriptor.systemSgprs,
    workitemIds: descriptor.workitemIds,
    missingFields: block.missing,
    guessedStackBytes,
    kernel: kernel({
      waveSize,
      padding: waveSize,
      lockstep: true,
      sharedBytes: limited("shared memory", descriptor.groupSegmentSize, maxSharedBytes),
      privateBytes,
      maxThreads: Math.min(metadata?.maxFlatWorkgroupSize || 1024, 1024),
      block: metadata?.requiredWorkgroupSize ?? null,
      argumentBytes: limited("arguments", block.bytes, maxArgumentBytes),
      arguments: block.fields,
    }),
  };
  const fault = kernelFault(entry.kernel);
  if (fault !== null) throw new Refusal(`the kernel's metadata is wrong: ${fault}`);
  return entry;
}
