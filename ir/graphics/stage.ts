/** Vertex and fragment stages: their record, and the names of what they read and write. */
import { Type } from "../types.ts";

/** How the 32 bits of a vertex attribute, a colour target or a texel are read. */
export const numberTypes = ["float", "sint", "uint"] as const;
/** One of {@link numberTypes}. */
export type NumberType = typeof numberTypes[number];

/** The stages of a draw. */
export const stageKinds = ["vertex", "fragment"] as const;

/**
 * What makes a kernel a stage of a draw. A lane is a vertex or a fragment, and there is no workgroup. A wave holds any
 * number of vertices, or of quads: lanes 4n to 4n + 3 are the top left, top right, bottom left and bottom right pixel.
 * A pixel that the primitive misses runs as a helper, which has no effect outside private memory.
 */
export interface Stage {
  readonly kind: typeof stageKinds[number];
  /** By location, the types of a vertex stage's attributes or a fragment stage's targets. The rest are floats. */
  readonly types: readonly NumberType[];
  /** Whether the depth and stencil tests come before a fragment stage, whatever it does. */
  readonly earlyTests: boolean;
  /** Whether output 1 of a fragment stage is the second source for blending target 0. */
  readonly dualSource: boolean;
}

/** A stage record from the fields that differ from a plain one. */
export function stage(kind: Stage["kind"], fields: Partial<Omit<Stage, "kind">> = {}): Stage {
  return { kind, types: [], earlyTests: false, dualSource: false, ...fields };
}

/** How many locations of four components a stage has on each side. A fragment stage writes only the first 8. */
export const locationCount = 32;

/** The names of the slots. A slot is `4 * location + component`. */
export const slotNames: readonly string[] = Array.from(
  { length: 4 * locationCount },
  (_, slot) => `${slot >> 2}.${"xyzw"[slot & 3]}`,
);

/** How a fragment's input comes from the vertices, and where in the pixel. A vertex's attributes are `flat`. */
export const interpolations = [
  "flat",
  "perspective",
  "perspective.centroid",
  "perspective.sample",
  "linear",
  "linear.centroid",
  "linear.sample",
] as const;
/** One of {@link interpolations}. */
export type Interpolation = typeof interpolations[number];

/**
 * What AMD's hardware interpolates from: the provoking vertex's value, and the second's and third's less that. `quad`
 * gives those three in the first three lanes of each quad.
 */
export const parameters = ["p0", "p10", "p20", "quad"] as const;

/** A built-in's type, and the stage that has it. */
type BuiltInRow = readonly [type: Type, stage: Stage["kind"] | "both"];

const { i1, i32, f32 } = Type;

function each<Name extends string>(names: readonly Name[], row: BuiltInRow): Record<Name, BuiltInRow> {
  return Object.fromEntries(names.map((name) => [name, row])) as Record<Name, BuiltInRow>;
}

const eight = [0, 1, 2, 3, 4, 5, 6, 7] as const;

/**
 * What a stage can read, as in Vulkan. The two indices count from the draw's bases. `fragCoord.w` is the reciprocal of
 * the position's w. `helper` says whether the lane started as one.
 */
export const builtInInputs = {
  ...each(["vertexIndex", "instanceIndex", "baseVertex", "baseInstance", "drawIndex"], [i32, "vertex"]),
  ...each(["viewIndex"], [i32, "both"]),
  ...each(["fragCoord.x", "fragCoord.y", "fragCoord.z", "fragCoord.w"], [f32, "fragment"]),
  ...each(["pointCoord.x", "pointCoord.y", "samplePosition.x", "samplePosition.y"], [f32, "fragment"]),
  ...each(["frontFacing", "helper"], [i1, "fragment"]),
  ...each(["sampleIndex", "sampleMask", "primitiveId", "layer", "viewport"], [i32, "fragment"]),
} as const;
/** The name of one of {@link builtInInputs}. */
export type BuiltInInput = keyof typeof builtInInputs;
/** Those names, by an instruction's `imm`. */
export const builtInInputNames = Object.keys(builtInInputs) as readonly BuiltInInput[];

/** What a stage can write, as in Vulkan. */
export const builtInOutputs = {
  ...each(["position.x", "position.y", "position.z", "position.w", "pointSize"], [f32, "vertex"]),
  ...each(eight.map((n) => `clipDistance.${n}` as const), [f32, "vertex"]),
  ...each(eight.map((n) => `cullDistance.${n}` as const), [f32, "vertex"]),
  ...each(["layer", "viewport"], [i32, "vertex"]),
  ...each(["depth"], [f32, "fragment"]),
  ...each(["stencil", "sampleMask"], [i32, "fragment"]),
} as const;
/** The name of one of {@link builtInOutputs}. */
export type BuiltInOutput = keyof typeof builtInOutputs;
/** Those names, by an instruction's `imm`. */
export const builtInOutputNames = Object.keys(builtInOutputs) as readonly BuiltInOutput[];
