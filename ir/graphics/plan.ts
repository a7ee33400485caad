/**
 * The resource plan: how each binding derives from the guest's user data and memory. It is plain JSON, and goes into the
 * reflection as it is.
 */
import type { NumberType } from "./stage.ts";

/**
 * A step of a straight-line program, whose operands are earlier values. `op` is an integer op of the op table, or:
 *
 * - `constant`: the 32 bits of `imm`;
 * - `userData`: word `imm` of the stage's user data;
 * - `bank`: the word of constant bank `imm` at the byte offset that the operand gives;
 * - `load`: the word of the guest's memory at the operand plus `imm`.
 */
export interface PlanValue {
  readonly op: string;
  /** The result's width. */
  readonly bits: number;
  readonly operands: readonly number[];
  readonly imm: number;
}

/** Where a binding comes from. A plan gives either or both. */
export interface Descriptor {
  /** The values that are its words: a T#, S# or V#, a texture handle, or the halves of an address. */
  readonly words: readonly number[];
  /** What the environment calls it: a set and a binding of the guest's own API. */
  readonly slot: readonly [set: number, binding: number] | null;
}

/** The forms of an image: its coordinates, and whether it has layers and samples. A `buffer` is a row of texels. */
export const imageShapes = {
  "1d": { axes: 1, layers: false, samples: false },
  "1dArray": { axes: 1, layers: true, samples: false },
  "2d": { axes: 2, layers: false, samples: false },
  "2dArray": { axes: 2, layers: true, samples: false },
  "2dMultisample": { axes: 2, layers: false, samples: true },
  "2dMultisampleArray": { axes: 2, layers: true, samples: true },
  "3d": { axes: 3, layers: false, samples: false },
  cube: { axes: 3, layers: false, samples: false },
  cubeArray: { axes: 3, layers: true, samples: false },
  buffer: { axes: 1, layers: false, samples: false },
} as const;
/** The name of one of {@link imageShapes}. */
export type ImageShape = keyof typeof imageShapes;

/** An image is only read, or read by comparing depths, or may be written. */
export const imageUsages = ["sampled", "compared", "storage"] as const;

/** An image to bind. One descriptor that is used in two ways is two images. */
export interface PlannedImage extends Descriptor {
  readonly shape: ImageShape;
  readonly texel: NumberType;
  readonly usage: typeof imageUsages[number];
}

/** Whether an image is a cube, or an array of them. */
export function isCube({ shape }: Pick<PlannedImage, "shape">): boolean {
  return shape === "cube" || shape === "cubeArray";
}

/** Whether an image has mipmap levels. */
export function hasLevels({ shape, usage }: Pick<PlannedImage, "shape" | "usage">): boolean {
  return usage !== "storage" && shape !== "buffer" && !imageShapes[shape].samples;
}

/** A sampler to bind. */
export interface PlannedSampler extends Descriptor {
  /** Whether it is used to compare depths. */
  readonly compares: boolean;
}

/** A stretch of the guest's memory that the code reaches by the host's address for it, a multiple of 4. */
export interface PlannedBuffer extends Descriptor {
  /** The value that is its address in the guest; null if only its slot says what it is. */
  readonly address: number | null;
  /** The value that is its size in bytes; null if the code does not know one. */
  readonly bytes: number | null;
  readonly written: boolean;
}

/** What a field of the argument block may hold for a plan. */
export const planHoldings = ["value", "bufferAddress", "bufferBytes"] as const;

/** A field of the argument block that the host fills from the plan. It has 8 bytes for an address or a 64-bit value. */
export interface PlanField {
  readonly offset: number;
  readonly holds: typeof planHoldings[number];
  /** Into `values` or `buffers`. */
  readonly index: number;
}

/** Something that the compile read from the guest. The code is right only while `(value & mask) === equals`. */
export interface Assumption {
  readonly value: number;
  readonly mask: number;
  readonly equals: number;
}

/** All that a kernel needs bound. */
export interface ResourcePlan {
  readonly values: readonly PlanValue[];
  readonly images: readonly PlannedImage[];
  readonly samplers: readonly PlannedSampler[];
  readonly buffers: readonly PlannedBuffer[];
  /** Empty until `place-resources` has run. */
  readonly fields: readonly PlanField[];
  readonly assumptions: readonly Assumption[];
}
