/** What the meanings of AMD's graphics instructions need of whoever lifts them: from machine code, or from LLVM IR. */
import type { Wave } from "../../formulas/amd_lanes.ts";
import type { FloatMode } from "../../formulas/float_mode.ts";
import type { ChannelKind } from "../../formulas/texel_formats.ts";
import type { Inst } from "../../instruction.ts";
import type { Descriptors } from "./descriptors.ts";
import type { StageSetup } from "./stage_setup.ts";

/** A field of a descriptor. */
export interface DescriptorField {
  readonly word: number;
  readonly first: number;
  readonly width: number;
}

/** An element of a buffer, or a texel. */
export interface ElementFormat {
  /** The bits of each channel, from x in the lowest. None for the format that marks an unbound buffer. */
  readonly widths: readonly number[];
  readonly number: ChannelKind;
}

/** A generation's numbers for formats. Each function gives undefined for one that is reserved. */
export interface Formats {
  readonly bufferField: DescriptorField;
  readonly imageField: DescriptorField;
  /** By the number that a typed instruction has. */
  ofInstruction(format: number): ElementFormat | undefined;
  /** The number that such an instruction would have for a V#'s field. */
  inBuffer(field: number): number;
  /** By a T#'s field. */
  ofImage(field: number): ElementFormat | undefined;
  /** From gfx10, the values of that field whose texels are integers of this kind. */
  integerImages(kind: "uint" | "sint"): readonly number[];
}

/** The place at which an instruction is being lifted. */
export interface Site extends Wave, FloatMode {
  readonly generation: { readonly major: number; readonly packedD16: boolean };
  readonly formats: Formats;
  /** Null in a compute kernel. */
  readonly stage: StageSetup | null;
  readonly resources: Descriptors;
  /** Whether the lane takes part. */
  exec(): Inst;
}
