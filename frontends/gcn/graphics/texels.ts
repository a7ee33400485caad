/** The image instructions that have no sampler: loads, stores, atomics and the query of a size. */
import { field } from "../../../ir/formulas/fields.ts";
import { type ImageAccess, readImage, updateImage, writeImage } from "../../../ir/graphics/images.ts";
import { hasLevels, imageShapes, isCube } from "../../../ir/graphics/plan.ts";
import type { NumberType } from "../../../ir/graphics/stage.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Flag, type Instruction, type Opcode } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { atomicOf, isCoherent } from "../memory/transfer.ts";
import { type Packing, readChannels, writeChannels } from "./channels.ts";
import { ImageAddress } from "./image_address.ts";
import { type ImageDescriptor, imageOf } from "./image_descriptor.ts";

const { i32, f32 } = Type;

const channelsOf = (dmask: number): number[] => [0, 1, 2, 3].filter((channel) => dmask >> channel & 1);
const packingOf = ({ flags }: Instruction): Packing => flags & Flag.D16 ? "halves" : "whole";

/** Writes the channels that a `dmask` has to consecutive registers. One that the texel lacks is zero. */
export function deliverTexel(m: Machine, i: Instruction, texel: readonly Inst[], dmask: number = i.dmask): void {
  if (i.flags & Flag.LWE) m.refuse("`lwe` warns of levels that are not resident, which is not supported");
  if (dmask === 0) m.refuse("an image is read with a `dmask` of no channel");
  writeChannels(m, i, channelsOf(dmask).map((channel) => texel[channel] ?? m.b.i32(0)), packingOf(i));
}

/** The channel that an instruction reads from each of four texels. */
export function onlyChannel(m: Machine, i: Instruction): number {
  const channels = channelsOf(i.dmask);
  return channels.length === 1 ? channels[0] : m.refuse("the `dmask` must have exactly one channel");
}

/** Binds the image, and reads which of its texels is meant. */
function texelAt(
  m: Machine,
  i: Instruction,
  descriptor: ImageDescriptor,
  texel: NumberType,
  mip: boolean,
): ImageAccess {
  const { b, resources } = m, shape = descriptor.shapeFor(i), { axes, layers, samples } = imageShapes[shape];
  if (mip && samples) m.refuse("a multisampled image has no levels");
  const values = new ImageAddress(m, i).take(axes + +layers + +(samples || mip), i32, (i.flags & Flag.A16) !== 0);
  const place = { at: values.slice(0, axes), layer: layers ? values[axes] : undefined };
  const sample = samples ? values.at(-1) : undefined, level = mip ? values.at(-1)! : b.i32(0);
  if (!resources.isStorage(descriptor.words, i.data !== NONE) && !(isCoherent(i) && !mip)) {
    return { image: descriptor.bind(shape, texel, "sampled"), ...place, sample, level: samples ? undefined : level };
  }
  // A host binds one level for writing.
  const words = level.isZero ? descriptor.words : descriptor.fromLevel(
    resources.valueOf(i, i.addr, level) ?? m.refuse("the level of an image that is written must follow from user data"),
  );
  return { image: descriptor.bind(shape, texel, "storage", words), ...place, sample };
}

/** Each channel's first bit in a packed texel. */
const startsOf = (widths: readonly number[]): number[] =>
  widths.map((_, channel) => widths.slice(0, channel).reduce((sum, width) => sum + width, 0));

const load = (mip: boolean): Semantics => (m, i) => {
  const descriptor = imageOf(m, i);
  if (descriptor.isNull) return deliverTexel(m, i, []);
  const texel = descriptor.texelFor(i.opcode), access = texelAt(m, i, descriptor, texel, mip);
  deliverTexel(m, i, readImage(m.b, Op.fetch, texel === "float" ? f32 : i32, access));
};

/** Gives the texel's own bits, which a host gives as channels of unsigned integers. */
const loadPacked = (mip: boolean, signed: boolean): Semantics => (m, i) => {
  const { b } = m, descriptor = imageOf(m, i), words: Inst[] = [];
  if (descriptor.isNull) return deliverTexel(m, i, []);
  const widths = descriptor.widthsFor(i.opcode), starts = startsOf(widths), bits = starts.at(-1)! + widths.at(-1)!;
  const channels = readImage(b, Op.fetch, i32, texelAt(m, i, descriptor, "uint", mip));
  starts.forEach((start, k) => words[start >> 5] = b.or(words[start >> 5] ?? b.i32(0), b.shl(channels[k], start & 31)));
  deliverTexel(m, i, signed && bits < 32 ? [field(b, words[0], 0, bits, true)] : words);
};

/** Four samples of one channel, from a multiple of four. */
const loadSamples: Semantics = (m, i) => {
  const { b } = m, descriptor = imageOf(m, i), channel = onlyChannel(m, i);
  if (descriptor.isNull) return deliverTexel(m, i, [], 15);
  const texel = descriptor.texelFor(i.opcode), access = texelAt(m, i, descriptor, texel, false);
  const first = b.and(access.sample ?? m.refuse("the image is not multisampled"), -4);
  const read = (k: number): Inst =>
    readImage(b, Op.fetch, texel === "float" ? f32 : i32, { ...access, sample: b.add(first, k) })[channel];
  deliverTexel(m, i, [0, 1, 2, 3].map(read), 15);
};

/** A store writes the whole texel, with zero in the channels that its `dmask` lacks. */
const store = (mip: boolean, packed: boolean): Semantics => (m, i) => {
  const { b } = m, descriptor = imageOf(m, i), channels = channelsOf(i.dmask);
  if (descriptor.isNull) return;
  const type = packed ? "uint" : descriptor.texelFor(i.opcode), zero = b.constant(type === "float" ? f32 : i32, 0);
  const sent = readChannels(m, i.data, channels.length, packingOf(i), type);
  let texel = [0, 1, 2, 3].map((channel) => sent[channels.indexOf(channel)] ?? zero);
  if (packed) {
    const widths = descriptor.widthsFor(i.opcode), starts = startsOf(widths), words = texel;
    texel = words.map((_, k) => k < widths.length ? field(b, words[starts[k] >> 5], starts[k] & 31, widths[k]) : zero);
  }
  writeImage(b, m.exec(), { ...texelAt(m, i, descriptor, type, mip), texel });
};

/** An atomic works on a texel's bits, so an image of floats is bound as one of unsigned integers. */
function atomic(meaning: string): Semantics | undefined {
  const update = atomicOf(meaning)?.update, isPair = update?.op === Op.atomic2;
  return update && ((m, i) => {
    if (i.dmask !== (isPair ? 3 : 1)) m.refuse("an atomic on an image of 64 bits is not supported");
    const descriptor = imageOf(m, i);
    let old = m.b.i32(0);
    if (!descriptor.isNull) {
      const access = texelAt(m, i, descriptor, descriptor.texelFor(i.opcode) === "sint" ? "sint" : "uint", false);
      const expected = isPair ? m.vector(i.data + 1) : undefined;
      old = updateImage(m.b, m.exec(), update, { ...access, texel: [m.vector(i.data)], expected });
    }
    if (i.dst === NONE) return;
    m.setVector(i.dst, old);
    if (i.flags & Flag.TFE) m.setVector(i.dst + i.dstDwords - 1, m.b.i32(0));
  });
}

/** The width, the height, the depth or layers, and the levels. A cube has six layers, and a row's come second. */
const size: Semantics = (m, i) => {
  const { b } = m, descriptor = imageOf(m, i);
  if (descriptor.isNull) return deliverTexel(m, i, []);
  const shape = descriptor.shapeFor(i), [asked] = new ImageAddress(m, i).take(1, i32, (i.flags & Flag.A16) !== 0);
  const isStorage = !isCube({ shape }) && asked.isZero && m.resources.isStorage(descriptor.words, false);
  const usage = isStorage ? "storage" : "sampled", level = hasLevels({ shape, usage }) ? asked : undefined;
  const image = descriptor.bind(shape, descriptor.texelFor(i.opcode), usage);
  const [width, height, layers, levels] = readImage(b, Op.imageSize, i32, { image, level });
  const depth = isCube({ shape }) ? b.mul(layers, 6) : layers;
  deliverTexel(m, i, [width, shape === "1dArray" ? layers : height, depth, level === undefined ? b.i32(1) : levels]);
};

/** The semantics of such an opcode. */
export function texelSemantics({ meaning, generation }: Opcode): Semantics | undefined {
  if (meaning === "image_get_resinfo") return size;
  if (meaning === "image_msaa_load") return generation.major > 10 ? loadSamples : undefined;
  const [, operation, mip, packed, signed] = /^image_(load|store)(_mip)?(_pck)?(_sgn)?$/.exec(meaning) ?? [];
  if (operation === undefined) return atomic(meaning);
  return operation === "store" ? store(!!mip, !!packed) : packed ? loadPacked(!!mip, !!signed) : load(!!mip);
}
