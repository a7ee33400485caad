/** What the descriptors of an image instruction say about its meaning, and the bindings that they become. */
import { Op } from "../../ops.ts";
import { maxBindings } from "../images.ts";
import type { ImageShape, PlannedImage } from "../plan.ts";
import type { NumberType } from "../stage.ts";
import type { ImageUse } from "./image_use.ts";
import type { Site } from "./site.ts";

/** By an instruction's `dim`, which is also a T#'s type less 8. */
const shapes: readonly ImageShape[] = [
  "1d",
  "2d",
  "3d",
  "cube",
  "1dArray",
  "2dArray",
  "2dMultisample",
  "2dMultisampleArray",
];
/** What messages call a T#. */
export const imageDescriptorName = "the image's descriptor";
const what = imageDescriptorName;
const unnormalizedBit = 1 << 15;
/** Unsigned integers: as a number format before gfx10, and in one channel of 32 bits from then on. */
const unsignedNumbers = 4, unsignedWord = 20;

/** The formats of each kind of integer, and both as a bit set. */
interface IntegerFormats {
  readonly uint: readonly number[];
  readonly bits: readonly number[];
}

const integerFormats: IntegerFormats[] = [];

function integerFormatsOf({ generation: { major }, formats }: Site): IntegerFormats {
  if (integerFormats[major] !== undefined) return integerFormats[major];
  const uint = formats.integerImages("uint"), bits: number[] = [];
  for (const format of [...uint, ...formats.integerImages("sint")]) bits[format >> 5] |= 1 << format;
  return integerFormats[major] = { uint, bits };
}

/** A T# that has been traced. Each question asks the guest for as little as answers it, so that variants are few. */
export class ImageDescriptor {
  /** Whether it describes no image. Reads then give zero, and writes do nothing. */
  readonly isNull: boolean;

  constructor(private readonly m: Site, readonly words: readonly number[]) {
    this.isNull = m.resources.decide(m, words[3], 1 << 31, what, 1 << 31) === 0;
  }

  private holds(condition: number, usually: boolean): boolean {
    return this.m.resources.decide(this.m, condition, 1, what, +usually) === 1;
  }

  private field(word: number, first: number, width: number): number {
    return this.m.resources.field(this.words, { word, first, width });
  }

  private cubeShape: ImageShape | undefined;

  /** A cube and an array of cubes have one type, and differ in how many faces they have. */
  private cube(seemsLayered: boolean): ImageShape {
    const { resources, generation: { major } } = this.m;
    if (this.words.length < 8) return "cube";
    const last = major < 9 ? this.field(5, 13, 13) : this.field(4, 0, 13);
    const faces = resources.planner.apply(Op.sub, 32, last, major < 10 ? this.field(5, 0, 13) : this.field(4, 16, 13));
    return this.holds(resources.with(Op.ult, faces, 6), !seemsLayered) ? "cube" : "cubeArray";
  }

  /** The shape that an instruction addresses. Before gfx10 it says only whether it gives a layer. */
  shapeFor(i: ImageUse): ImageShape {
    const { m } = this;
    let shape = shapes[i.dim ?? 0];
    if (i.dim === undefined) {
      shape = shapes[m.resources.decide(m, this.words[3], 7 << 28, what) >>> 28];
      if (shape !== "3d" && shape !== "cube") {
        shape = shape.replace("Array", "") + (i.layered ? "Array" : "") as ImageShape;
      }
    }
    if (shape !== "cube") return shape;
    return /sample|gather|get_/.test(i.meaning) ? this.cubeShape ??= this.cube(i.layered) : "2dArray";
  }

  private texel: NumberType | undefined;

  /** What its texels are. All formats of floats are one variant. */
  texelType(seemsInteger = false): NumberType {
    if (this.texel !== undefined) return this.texel;
    const { m } = this, { resources, generation: { major } } = m, { planner } = resources, zero = planner.constant(0);
    const usual = !seemsInteger ? 0 : major < 10 ? unsignedNumbers : unsignedWord;
    const ifInteger = (isInteger: number, value: number): number =>
      resources.decide(m, planner.apply(Op.select, 32, isInteger, value, zero), -1, what, usual);
    if (major < 10) {
      const number = ifInteger(resources.with(Op.eq, this.field(1, 27, 3), 2), this.field(1, 26, 4));
      return this.texel = number === 0 ? "float" : number === unsignedNumbers ? "uint" : "sint";
    }
    const { uint, bits } = integerFormatsOf(m), format = resources.field(this.words, m.formats.imageField);
    const row = resources.with(Op.lshr, format, 5);
    const set = bits.reduce((rest, word, k) => {
      return planner.apply(Op.select, 32, resources.with(Op.eq, row, k), planner.constant(word), rest);
    }, zero);
    const found = ifInteger(planner.apply(Op.trunc, 1, planner.apply(Op.lshr, 32, set, format)), format);
    return this.texel = found === 0 ? "float" : uint.includes(found) ? "uint" : "sint";
  }

  /** The bits of each channel, for the instructions that do not convert them. */
  widths(): readonly number[] {
    const { m } = this, { formats } = m;
    const widths = formats.ofImage(m.resources.decideField(m, this.words, formats.imageField, what))?.widths;
    return widths?.length ? widths : m.refuse("a packed access to an image of this format is not supported");
  }

  /** Whether it has no levels but its first. */
  hasOneLevel(): boolean {
    return this.holds(this.m.resources.planner.apply(Op.eq, 1, this.field(3, 12, 4), this.field(3, 16, 4)), true);
  }

  /** The words of the same image from a level on, which is a value of the plan. */
  fromLevel(level: number): number[] {
    const { resources } = this.m, step = resources.with(Op.shl, level, 12);
    return this.words.with(3, resources.planner.apply(Op.add, 32, this.words[3], step));
  }

  private readonly bound: Record<string, number> = {};

  /** Its index in the plan. */
  bind(shape: ImageShape, texel: NumberType, usage: PlannedImage["usage"], words = this.words): number {
    const { m } = this;
    return this.bound[shape + texel + usage + words[3]] ??=
      m.resources.planner.image({ words, slot: null, shape, texel, usage }) ??
        m.refuse(`the shader has over ${maxBindings} images`);
  }
}

/** An S# that has been bound. */
export interface BoundSampler {
  readonly sampler: number;
  /** Whether coordinates count texels, by the S# or by the instruction. */
  readonly unnormalized: boolean;
}

/** The S# of an instruction. */
export function samplerOf(m: Site, i: ImageUse, compares: boolean): BoundSampler {
  const { resources } = m, name = "the sampler's descriptor", words = i.sampler(name);
  return {
    sampler: resources.planner.sampler({ words, slot: null, compares }) ??
      m.refuse(`the shader has over ${maxBindings} samplers`),
    unnormalized: i.unnormalized || resources.decide(m, words[0], unnormalizedBit, name, 0) !== 0,
  };
}
