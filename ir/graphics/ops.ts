/** The rows of the op table for stages, images and the resource plan. docs/graphics.md describes the model. */
import type { OpRow } from "../op_info.ts";
import { Type } from "../types.ts";
import { builtInInputNames, builtInOutputNames, interpolations, parameters, slotNames } from "./stage.ts";

const { i1, i32, i64, f32 } = Type;
const none = Type.void;

type Traits = NonNullable<OpRow["traits"]>;

/** An op whose lanes each have their own result or effect. */
function perLane(needs: OpRow["needs"], row: OpRow): OpRow {
  return { ...row, needs, uniform: "never", attribute: row.choices === undefined ? "none" : "choice" };
}

function quad(row: OpRow): OpRow {
  return perLane("fragment", { ...row, traits: ["convergent"] });
}

function imageRead(needs: OpRow["needs"], T: Type[], summary: string, ...traits: Traits): OpRow {
  return { summary, result: "T", T, attribute: "image", needs, traits: ["variadic", ...traits] };
}

function resource(summary: string, result: OpRow["result"], T?: Type[]): OpRow {
  return { summary, result, T, attribute: "index", needs: "resources" };
}

/** The rows, by name. */
export const graphicsRows = {
  input: perLane("stage", {
    summary: "The bits of a vertex's attribute, or a fragment's varying.",
    result: f32,
    choices: [slotNames, interpolations],
  }),
  inputAt: perLane("fragment", {
    summary: "A varying at `a` and `b` pixels right of and below the pixel's centre, each from -0.5 to 0.4375.",
    result: f32,
    operands: [f32, f32],
    choices: [slotNames, interpolations],
  }),
  barycentric: perLane("fragment", {
    summary: "The weight of the second (`i`) or third (`j`) vertex: a varying is `p0 + i * p10 + j * p20`.",
    result: f32,
    choices: [["i", "j"], interpolations],
  }),
  parameter: perLane("fragment", {
    summary: "A varying before it is interpolated.",
    result: f32,
    choices: [slotNames, parameters],
  }),
  builtIn: perLane("stage", {
    summary: "One of the values that a stage is given.",
    result: "T",
    T: [i1, i32, f32],
    choices: [builtInInputNames],
  }),
  output: perLane("stage", {
    summary: "Sets a vertex's varying or a fragment's colour to the bits of `b`. The last one counts; none gives zero.",
    result: none,
    operands: [i1, f32],
    choices: [slotNames],
    traits: ["guarded", "effect"],
  }),
  setBuiltIn: perLane("stage", {
    summary: "The same for a result that has a fixed meaning.",
    result: none,
    operands: [i1, "T"],
    T: [i32, f32],
    choices: [builtInOutputNames],
    traits: ["guarded", "effect"],
  }),
  discard: perLane("fragment", {
    summary: "Drops the fragment. Unlike after `demote`, the lane goes on, as a helper.",
    result: none,
    operands: [i1],
    traits: ["guarded", "effect"],
  }),
  isHelper: perLane("fragment", {
    summary: "Whether the lane started as a helper, or has been discarded.",
    result: i1,
    traits: ["reads"],
  }),

  quadLane: perLane("fragment", { summary: "The lane's place in its quad.", result: i32 }),
  quadBallot: quad({
    summary: "A bit for each lane of the quad, set if it is here with `a` true.",
    result: i32,
    operands: [i1],
  }),
  quadSwap: quad({
    summary: "`a` in the lane across the quad. It is unspecified if that lane is not here.",
    result: i32,
    operands: [i32],
    choices: [["x", "y", "diagonal"]],
  }),
  quadBroadcast: quad({
    summary: "`a` in one lane of the quad. It is unspecified if that lane is not here.",
    result: i32,
    operands: [i32],
    choices: [["0", "1", "2", "3"]],
  }),
  derivative: quad({
    summary: "The change in `a` for each pixel, in the lane's own row or column, or for the whole quad.",
    result: f32,
    operands: [f32],
    choices: [["x", "y"], ["fine", "coarse"]],
  }),

  sample: imageRead("fragment", [i32, f32], "A component of a sample, at the level of the quad's rates.", "convergent"),
  sampleAt: imageRead("resources", [i32, f32], "The same at a given level, or at that of given gradients."),
  gather: imageRead(
    "resources",
    [i32, f32],
    "A channel of one of the four texels that level 0 would be filtered from.",
  ),
  fetch: imageRead(
    "resources",
    [i32, f32],
    "A component of a texel; outside the image, zero or an alpha of 1.",
    "reads",
  ),
  imageSize: imageRead("resources", [i32], "The width, the height, the depth or layers, or the levels or samples."),
  imageLevel: imageRead("fragment", [f32], "The level that `sample` would use, or that before clamping.", "convergent"),
  imageStore: {
    summary: "Writes a texel. Outside the image it does nothing.",
    result: none,
    operands: [i1],
    attribute: "image",
    needs: "resources",
    traits: ["variadic", "guarded", "writes"],
  },
  imageAtomic: {
    summary: "Updates a texel of one 32-bit integer in one step, and gives the old value.",
    result: i32,
    operands: [i1],
    attribute: "image",
    needs: "resources",
    uniform: "never",
    traits: ["variadic", "guarded", "reads", "writes"],
  },

  planned: resource("A value of the resource plan.", "T", [i32, i64]),
  bufferAddress: resource("The global address at which the host has put a buffer of the plan.", i64),
  bufferBytes: resource("The size that the host has given that buffer.", i32),
} satisfies Record<string, OpRow>;
