/** Writes a kernel descriptor for gfx9 and later, as bytes or as the assembler's directives for the same bytes. */
import type { Generation } from "./generation.ts";
import type { WaveSize } from "./instruction.ts";
import { DESCRIPTOR_SIZE, type FloatModeFields } from "./kernel_descriptor.ts";

/** What a compiler decides of a descriptor. Names are those of `KernelDescriptor`. */
export interface KernelSettings extends FloatModeFields {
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
}

/** A directive without its `.amdhsa_`, its value, and the bit of the descriptor where that goes, if it does. */
type Setting = readonly [name: string, valueOf: (kernel: KernelSettings) => number | boolean, bit?: number];

const [RSRC1, RSRC2, PROPERTIES] = [48 * 8, 52 * 8, 56 * 8];

function settingsOf({ major, flatScratch }: Generation): Setting[] {
  const when = (condition: boolean, ...settings: Setting[]): Setting[] => condition ? settings : [];
  const architected = flatScratch === "architected";
  return [
    ["group_segment_fixed_size", (k) => k.groupSegmentSize, 0],
    ["private_segment_fixed_size", (k) => k.privateSegmentSize, 32],
    ["kernarg_size", (k) => k.kernargSize, 64],
    ["user_sgpr_count", (k) => k.userSgprCount, RSRC2 + 1],
    ["user_sgpr_dispatch_ptr", (k) => k.dispatchPtr, PROPERTIES + 1],
    ["user_sgpr_kernarg_segment_ptr", (k) => k.kernargSegmentPtr, PROPERTIES + 3],
    ...when(!architected, ["user_sgpr_flat_scratch_init", (k) => k.scratch, PROPERTIES + 5]),
    ...when(major >= 10, ["wavefront_size32", (k) => k.waveSize === 32, PROPERTIES + 10]),
    [architected ? "enable_private_segment" : "system_sgpr_private_segment_wavefront_offset", (k) => k.scratch, RSRC2],
    ["system_sgpr_workgroup_id_x", (k) => k.workgroupIds[0], RSRC2 + 7],
    ["system_sgpr_workgroup_id_y", (k) => k.workgroupIds[1], RSRC2 + 8],
    ["system_sgpr_workgroup_id_z", (k) => k.workgroupIds[2], RSRC2 + 9],
    ["system_vgpr_workitem_id", (k) => k.workitemIds - 1, RSRC2 + 11],
    ["next_free_vgpr", (k) => k.vgprs],
    ["next_free_sgpr", (k) => k.sgprs],
    ["float_round_mode_32", (k) => k.floatRoundMode32, RSRC1 + 12],
    ["float_round_mode_16_64", (k) => k.floatRoundMode16And64, RSRC1 + 14],
    ["float_denorm_mode_32", (k) => k.floatDenormMode32, RSRC1 + 16],
    ["float_denorm_mode_16_64", (k) => k.floatDenormMode16And64, RSRC1 + 18],
    ...when(major < 12, ["dx10_clamp", (k) => k.dx10Clamp, RSRC1 + 21], ["ieee_mode", (k) => k.ieeeMode, RSRC1 + 23]),
    ...when(
      major >= 10,
      ["workgroup_processor_mode", () => true, RSRC1 + 29],
      ["memory_ordered", () => true, RSRC1 + 30],
      ["forward_progress", () => true, RSRC1 + 31],
    ),
  ];
}

/** By generation, each setting with the start of its line. */
const directives = new Map<Generation, { readonly start: string; readonly valueOf: Setting[1] }[]>();

/** The scalar registers that a kernel is given: those that it numbers, VCC, and on gfx9 XNACK_MASK and FLAT_SCRATCH. */
export function totalSgprs({ major }: Generation, numbered: number): number {
  return numbered + (major < 10 ? 6 : 2);
}

/** The lines between `.amdhsa_kernel` and `.end_amdhsa_kernel`, each after a line break and its indent. */
export function descriptorDirectives(generation: Generation, kernel: KernelSettings): string {
  if (!directives.has(generation)) {
    const settings = settingsOf(generation);
    directives.set(generation, settings.map(([name, valueOf]) => ({ start: `\n\t\t.amdhsa_${name} `, valueOf })));
  }
  let text = "";
  for (const { start, valueOf } of directives.get(generation)!) text += start + Number(valueOf(kernel));
  return text;
}

/** The descriptor, with 0 for the offset of its entry. */
export function descriptorBytes(generation: Generation, kernel: KernelSettings): Uint8Array {
  const words = new Int32Array(DESCRIPTOR_SIZE / 4);
  for (const [, valueOf, bit] of settingsOf(generation)) {
    if (bit !== undefined) words[bit >> 5] |= Number(valueOf(kernel)) << bit;
  }
  const blocks = (count: number, granule: number): number => Math.ceil(Math.max(count, 1) / granule) - 1;
  words[RSRC1 >> 5] |= blocks(kernel.vgprs, kernel.waveSize === 32 ? 8 : 4);
  if (generation.major < 10) words[RSRC1 >> 5] |= blocks(totalSgprs(generation, kernel.sgprs), 8) << 6;
  return new Uint8Array(words.buffer);
}
