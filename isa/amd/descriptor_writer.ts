/** Writes a kernel descriptor for gfx9 and later, as bytes or as the assembler's directives for the same bytes. */
import type { Generation } from "./generation.ts";
import type { WaveSize } from "./instruction.ts";
import { DESCRIPTOR_SIZE } from "./kernel_descriptor.ts";

/** What a compiler decides of a descriptor. Names are those of `KernelDescriptor`. */
export interface KernelSettings {
  readonly groupSegmentSize: number;
  readonly privateSegmentSize: number;
  readonly kernargSize: number;
  readonly userSgprCount: number;
  readonly dispatchPtr: boolean;
  readonly kernargSegmentPtr: boolean;
  /** The wave's offset in scratch, and where that is not architected, the user SGPRs with the base of scratch too. */
  readonly scratch: boolean;
  readonly workgroupIds: readonly [boolean, boolean, boolean];
  readonly workitemIds: number;
  readonly waveSize: WaveSize;
  /** One more than the highest numbered register of each file. */
  readonly vgprs: number;
  readonly sgprs: number;
  readonly floatRoundMode32: number;
  readonly floatRoundMode16And64: number;
  readonly floatDenormMode32: number;
  readonly floatDenormMode16And64: number;
  readonly dx10Clamp: boolean;
  readonly ieeeMode: boolean;
}

/** A directive without its `.amdhsa_`, its value, and the bit of the descriptor where that goes, if it does. */
type Setting = readonly [name: string, value: number | boolean, bit?: number];

const [RSRC1, RSRC2, PROPERTIES] = [48 * 8, 52 * 8, 56 * 8];

function settingsOf({ major, flatScratch }: Generation, kernel: KernelSettings): Setting[] {
  const when = (condition: boolean, ...settings: Setting[]): Setting[] => condition ? settings : [];
  const architected = flatScratch === "architected";
  return [
    ["group_segment_fixed_size", kernel.groupSegmentSize, 0],
    ["private_segment_fixed_size", kernel.privateSegmentSize, 32],
    ["kernarg_size", kernel.kernargSize, 64],
    ["user_sgpr_count", kernel.userSgprCount, RSRC2 + 1],
    ["user_sgpr_dispatch_ptr", kernel.dispatchPtr, PROPERTIES + 1],
    ["user_sgpr_kernarg_segment_ptr", kernel.kernargSegmentPtr, PROPERTIES + 3],
    ...when(!architected, ["user_sgpr_flat_scratch_init", kernel.scratch, PROPERTIES + 5]),
    ...when(major >= 10, ["wavefront_size32", kernel.waveSize === 32, PROPERTIES + 10]),
    [architected ? "enable_private_segment" : "system_sgpr_private_segment_wavefront_offset", kernel.scratch, RSRC2],
    ...kernel.workgroupIds.map((
      on,
      axis,
    ): Setting => [`system_sgpr_workgroup_id_${"xyz"[axis]}`, on, RSRC2 + 7 + axis]),
    ["system_vgpr_workitem_id", kernel.workitemIds - 1, RSRC2 + 11],
    ["next_free_vgpr", kernel.vgprs],
    ["next_free_sgpr", kernel.sgprs],
    ["float_round_mode_32", kernel.floatRoundMode32, RSRC1 + 12],
    ["float_round_mode_16_64", kernel.floatRoundMode16And64, RSRC1 + 14],
    ["float_denorm_mode_32", kernel.floatDenormMode32, RSRC1 + 16],
    ["float_denorm_mode_16_64", kernel.floatDenormMode16And64, RSRC1 + 18],
    ...when(major < 12, ["dx10_clamp", kernel.dx10Clamp, RSRC1 + 21], ["ieee_mode", kernel.ieeeMode, RSRC1 + 23]),
    ...when(
      major >= 10,
      ["workgroup_processor_mode", true, RSRC1 + 29],
      ["memory_ordered", true, RSRC1 + 30],
      ["forward_progress", true, RSRC1 + 31],
    ),
  ];
}

/** The scalar registers that a kernel is given: those that it numbers, VCC, and on gfx9 XNACK_MASK and FLAT_SCRATCH. */
export function totalSgprs({ major }: Generation, numbered: number): number {
  return numbered + (major < 10 ? 6 : 2);
}

/** The lines between `.amdhsa_kernel` and `.end_amdhsa_kernel`. */
export function descriptorDirectives(generation: Generation, kernel: KernelSettings): string[] {
  return settingsOf(generation, kernel).map(([name, value]) => `.amdhsa_${name} ${Number(value)}`);
}

/** The descriptor, with 0 for the offset of its entry. */
export function descriptorBytes(generation: Generation, kernel: KernelSettings): Uint8Array {
  const words = new Int32Array(DESCRIPTOR_SIZE / 4);
  for (const [, value, bit] of settingsOf(generation, kernel)) {
    if (bit !== undefined) words[bit >> 5] |= Number(value) << bit;
  }
  const blocks = (count: number, granule: number): number => Math.ceil(Math.max(count, 1) / granule) - 1;
  words[RSRC1 >> 5] |= blocks(kernel.vgprs, kernel.waveSize === 32 ? 8 : 4);
  if (generation.major < 10) words[RSRC1 >> 5] |= blocks(totalSgprs(generation, kernel.sgprs), 8) << 6;
  return new Uint8Array(words.buffer);
}
