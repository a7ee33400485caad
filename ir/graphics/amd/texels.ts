/** The image instructions that have no sampler: loads, stores, atomics and the query of a size. */
import { field } from "../../formulas/fields.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { type ImageAccess, readImage, updateImage, writeImage } from "../images.ts";
import { hasLevels, imageShapes, isCube } from "../plan.ts";
import type { NumberType } from "../stage.ts";
import type { ImageDescriptor } from "./image_descriptor.ts";
import { channelsOf, ImageAddress, type ImageMeaning, type ImageUse, masked, onlyChannel } from "./image_use.ts";
import type { Site } from "./site.ts";
import { atomicUpdateOf } from "./updates.ts";

const { i32, f32 } = Type;

/** Binds the image, and reads which of its texels is meant. */
function texelAt(
  m: Site,
  i: ImageUse,
  descriptor: ImageDescriptor,
  texel: NumberType,
  mip: boolean,
  writes = false,
): ImageAccess {
  const { b, resources } = m, shape = descriptor.shapeFor(i), { axes, layers, samples } = imageShapes[shape];
  if (mip && samples) m.refuse("a multisampled image has no levels");
  const values = new ImageAddress(m, i).take(axes + +layers + +(samples || mip), i32, i.a16);
  const place = { at: values.slice(0, axes), layer: layers ? values[axes] : undefined };
  const sample = samples ? values.at(-1) : undefined, level = mip ? values.at(-1)! : b.i32(0);
  if (!resources.isStorage(descriptor.words, writes) && !(i.coherent && !mip)) {
    return { image: descriptor.bind(shape, texel, "sampled"), ...place, sample, level: samples ? undefined : level };
  }
  // A host binds one level for writing.
  const words = level.isZero ? descriptor.words : descriptor.fromLevel(
    i.trace(level) ?? m.refuse("the level of an image that is written must follow from user data"),
  );
  return { image: descriptor.bind(shape, texel, "storage", words), ...place, sample };
}

/** Each channel's first bit in a packed texel. */
const startsOf = (widths: readonly number[]): number[] =>
  widths.map((_, channel) => widths.slice(0, channel).reduce((sum, width) => sum + width, 0));

const load = (mip: boolean): ImageMeaning => (m, i) => {
  const { descriptor } = i;
  if (descriptor.isNull) return masked(m, [], i.dmask);
  const texel = descriptor.texelType(), access = texelAt(m, i, descriptor, texel, mip);
  return masked(m, readImage(m.b, Op.fetch, texel === "float" ? f32 : i32, access), i.dmask);
};

/** Gives the texel's own bits, which a host gives as channels of unsigned integers. */
const loadPacked = (mip: boolean, signed: boolean): ImageMeaning => (m, i) => {
  const { b } = m, { descriptor } = i, words: Inst[] = [];
  if (descriptor.isNull) return masked(m, [], i.dmask);
  const widths = descriptor.widths(), starts = startsOf(widths), bits = starts.at(-1)! + widths.at(-1)!;
  const channels = readImage(b, Op.fetch, i32, texelAt(m, i, descriptor, "uint", mip));
  starts.forEach((start, k) => words[start >> 5] = b.or(words[start >> 5] ?? b.i32(0), b.shl(channels[k], start & 31)));
  return masked(m, signed && bits < 32 ? [field(b, words[0], 0, bits, true)] : words, i.dmask);
};

/** Four samples of one channel, from a multiple of four. */
const loadSamples: ImageMeaning = (m, i) => {
  const { b } = m, { descriptor } = i, channel = onlyChannel(m, i);
  if (descriptor.isNull) return masked(m, [], 15);
  const texel = descriptor.texelType(), access = texelAt(m, i, descriptor, texel, false);
  const first = b.and(access.sample ?? m.refuse("the image is not multisampled"), -4);
  const read = (k: number): Inst =>
    readImage(b, Op.fetch, texel === "float" ? f32 : i32, { ...access, sample: b.add(first, k) })[channel];
  return masked(m, [0, 1, 2, 3].map(read), 15);
};

/** A store writes the whole texel, with zero in the channels that its `dmask` lacks. */
const store = (mip: boolean, packed: boolean): ImageMeaning => (m, i) => {
  const { b } = m, { descriptor } = i, channels = channelsOf(i.dmask);
  if (descriptor.isNull) return [];
  const type = packed ? "uint" : descriptor.texelType(), zero = b.constant(type === "float" ? f32 : i32, 0);
  const sent = i.data(channels.length, type);
  let texel = [0, 1, 2, 3].map((channel) => sent[channels.indexOf(channel)] ?? zero);
  if (packed) {
    const widths = descriptor.widths(), starts = startsOf(widths), words = texel;
    texel = words.map((_, k) => k < widths.length ? field(b, words[starts[k] >> 5], starts[k] & 31, widths[k]) : zero);
  }
  writeImage(b, m.exec(), { ...texelAt(m, i, descriptor, type, mip, true), texel });
  return [];
};

/** An atomic works on a texel's bits, so an image of floats is bound as one of unsigned integers. */
function atomic(meaning: string): ImageMeaning | undefined {
  const update = atomicUpdateOf(meaning), isPair = update?.op === Op.atomic2;
  return update && ((m, i) => {
    if (i.dmask !== (isPair ? 3 : 1)) m.refuse("an atomic on an image of 64 bits is not supported");
    const { descriptor } = i;
    if (descriptor.isNull) return [m.b.i32(0)];
    const access = texelAt(m, i, descriptor, descriptor.texelType(true) === "sint" ? "sint" : "uint", false, true);
    const [value, expected] = i.data(isPair ? 2 : 1, "uint");
    return [updateImage(m.b, m.exec(), update, { ...access, texel: [value], expected })];
  });
}

/** The width, the height, the depth or layers, and the levels. A cube has six layers, and a row's come second. */
const size: ImageMeaning = (m, i) => {
  const { b } = m, { descriptor } = i;
  if (descriptor.isNull) return masked(m, [], i.dmask);
  const shape = descriptor.shapeFor(i), [asked] = new ImageAddress(m, i).take(1, i32, i.a16);
  const isStorage = !isCube({ shape }) && asked.isZero && m.resources.isStorage(descriptor.words, false);
  const usage = isStorage ? "storage" : "sampled", level = hasLevels({ shape, usage }) ? asked : undefined;
  const image = descriptor.bind(shape, descriptor.texelType(), usage);
  const [width, height, layers, levels] = readImage(b, Op.imageSize, i32, { image, level });
  const depth = isCube({ shape }) ? b.mul(layers, 6) : layers;
  return masked(
    m,
    [width, shape === "1dArray" ? layers : height, depth, level === undefined ? b.i32(1) : levels],
    i.dmask,
  );
};

/** The meaning of such an instruction. Before gfx11, `image_msaa_load` is another. */
export function texelMeaning(meaning: string): ImageMeaning | undefined {
  if (meaning === "image_get_resinfo") return size;
  if (meaning === "image_msaa_load") return loadSamples;
  const [, operation, mip, packed, signed] = /^image_(load|store)(_mip)?(_pck)?(_sgn)?$/.exec(meaning) ?? [];
  if (operation === undefined) return atomic(meaning);
  return operation === "store" ? store(!!mip, !!packed) : packed ? loadPacked(!!mip, !!signed) : load(!!mip);
}
