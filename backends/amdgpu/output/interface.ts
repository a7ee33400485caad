/** What a code object says of a module besides its code: symbols, kernel descriptors, metadata and data. */
import type { ArgumentField, Holding } from "../../../ir/kernel.ts";
import type { Data } from "../../../ir/module.ts";
import type { ObjectData } from "../../../isa/amd/code_object_writer.ts";
import { type KernelSettings, totalSgprs } from "../../../isa/amd/descriptor_writer.ts";
import { Entry } from "../entry.ts";
import type { Program } from "../mir/program.ts";
import type { Target } from "../mir/target.ts";

/** A value in the metadata. */
export type Metadata = string | number | boolean | readonly Metadata[] | { readonly [key: string]: Metadata };

const VALUE_KINDS: { readonly [H in Holding]?: string } = {
  value: "by_value",
  packed: "by_value",
  buffer: "global_buffer",
  "groupCount.x": "hidden_block_count_x",
  "groupCount.y": "hidden_block_count_y",
  "groupCount.z": "hidden_block_count_z",
  "groupSize.x": "hidden_group_size_x",
  "groupSize.y": "hidden_group_size_y",
  "groupSize.z": "hidden_group_size_z",
  dimensions: "hidden_grid_dims",
  dynamicSharedBytes: "hidden_dynamic_lds_size",
};

function plainName(name: string): string {
  // The assembler defines `UC_VERSION_GFX10` and the like itself.
  if (/^(?!UC_VERSION_)[A-Za-z_]\w*$/.test(name)) return name;
  return name.replace(/[^\w.$]/g, "_").replace(/^(?![A-Za-z_])|^(?=UC_VERSION_)/, "_").replace(/\.kd$/, "_kd");
}

/** The symbol of each program: its name, with `_` for what an assembler could misread, and made distinct. */
export function symbolsOf(programs: readonly Program[]): string[] {
  const taken = new Set<string>(), tried = new Map<string, number>();
  return programs.map(({ name }) => {
    const plain = plainName(name);
    let symbol = plain;
    while (taken.has(symbol)) symbol = `${plain}.${tried.set(plain, (tried.get(plain) ?? 1) + 1).get(plain)}`;
    taken.add(symbol);
    return symbol;
  });
}

/** What goes in a kernel's descriptor. */
export function settingsOf(program: Program): KernelSettings {
  const { mode, waveSize } = program, kernel = program.kernel!, { vgprs, sgprs, scratchBytes } = program.allocation!;
  const entry = new Entry(program, scratchBytes > 0);
  return {
    groupSegmentSize: kernel.sharedBytes,
    privateSegmentSize: scratchBytes,
    kernargSize: kernel.argumentBytes,
    userSgprCount: entry.userSgprs,
    dispatchPtr: entry.dispatch,
    kernargSegmentPtr: entry.arguments,
    scratch: scratchBytes > 0,
    workgroupIds: entry.groupIds,
    workitemIds: entry.threadIds,
    waveSize,
    vgprs,
    sgprs,
    floatRoundMode32: mode.round32,
    floatRoundMode16And64: mode.round64,
    floatDenormMode32: mode.denormals32,
    floatDenormMode16And64: mode.denormals64,
    dx10Clamp: mode.dx10Clamp,
    ieeeMode: mode.ieee,
  };
}

function describeArgument({ offset, bytes, holds }: ArgumentField): Metadata {
  const kind = VALUE_KINDS[holds];
  if (kind === undefined) throw new Error(`HSA has no argument that holds ${holds}`);
  const described: Record<string, Metadata> = { ".offset": offset, ".size": bytes, ".value_kind": kind };
  if (holds === "buffer") described[".address_space"] = "global";
  return described;
}

function describeKernel(program: Program, symbol: string): Metadata {
  const { name, waveSize, target } = program, kernel = program.kernel!, allocation = program.allocation!;
  const { block, maxThreads } = kernel;
  const described: Record<string, Metadata> = {
    ".name": name,
    ".symbol": `${symbol}.kd`,
    ".args": kernel.arguments.map(describeArgument),
    ".kernarg_segment_size": kernel.argumentBytes,
    ".kernarg_segment_align": 16,
    ".group_segment_fixed_size": kernel.sharedBytes,
    ".private_segment_fixed_size": allocation.scratchBytes,
    ".wavefront_size": waveSize,
    ".max_flat_workgroup_size": block === null ? maxThreads : block[0] * block[1] * block[2],
  };
  if (block !== null) described[".reqd_workgroup_size"] = block;
  described[".uniform_work_group_size"] = 1;
  described[".sgpr_count"] = totalSgprs(target.generation, allocation.sgprs);
  described[".vgpr_count"] = allocation.vgprs;
  described[".sgpr_spill_count"] = allocation.scalarSpills;
  described[".vgpr_spill_count"] = allocation.vectorSpills;
  described[".uses_dynamic_stack"] = false;
  if (target.major >= 10) described[".workgroup_processor_mode"] = 1;
  return described;
}

/** The target as a code object names it. */
export function targetId({ name }: Target): string {
  return `amdgcn-amd-amdhsa--${name}`;
}

/** The document that describes a module's kernels to the runtime. */
export function metadataOf(
  programs: readonly Program[],
  symbols: readonly string[],
  target: Target,
): Record<string, Metadata> {
  return {
    "amdhsa.version": [1, 2],
    "amdhsa.target": targetId(target),
    "amdhsa.kernels": programs.flatMap((program, i) =>
      program.convention === "kernel" ? [describeKernel(program, symbols[i])] : []
    ),
  };
}

/** The module's data as one section. The loader must be able to write the addresses in it. */
export function dataOf({ size, segments, relocations }: Data): ObjectData {
  const bytes = new Uint8Array(size);
  for (const segment of segments) bytes.set(segment.bytes, segment.offset);
  for (const { offset } of relocations) bytes.fill(0, offset, offset + 8);
  return { bytes, relocations, writable: relocations.length > 0 || segments.some(({ writable }) => writable) };
}

/** The instruction cache reads ahead, so from gfx10 on the text ends on a line of it, and three more of `s_code_end`. */
export function textPadding({ major }: Target): { readonly line: number; readonly word: number } | null {
  return major < 10 ? null : { line: major < 11 ? 64 : 128, word: 0xbf9f0000 };
}
