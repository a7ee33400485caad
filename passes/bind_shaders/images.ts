/** The image instructions. */
import { joinHalves } from "../../ir/formulas/fields.ts";
import { type AmdCall, AmdFlag, isCoherentPolicy, producerOf } from "../../ir/graphics/amd/calls.ts";
import { narrowChannel, widenChannel } from "../../ir/graphics/amd/channels.ts";
import type { CubePart } from "../../ir/graphics/amd/cubes.ts";
import { ImageDescriptor, imageDescriptorName } from "../../ir/graphics/amd/image_descriptor.ts";
import { samplingMeaning } from "../../ir/graphics/amd/sampling.ts";
import { texelMeaning } from "../../ir/graphics/amd/texels.ts";
import type { NumberType } from "../../ir/graphics/stage.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Binder } from "./binder.ts";

const { i32, f32 } = Type;
const cubeDim = 3;

function descriptorOf(m: Binder, call: AmdCall): ImageDescriptor {
  const words = m.descriptor(call.descriptor, imageDescriptorName), key = words.join();
  let image = m.images.get(key);
  if (image === undefined) m.images.set(key, image = new ImageDescriptor(m, words));
  return image;
}

/** Tells the plan of a store or an atomic, before any read of that image is bound. */
export function noteWrite(m: Binder, call: AmdCall): void {
  const descriptor = descriptorOf(m, call);
  m.resources.isStorage(descriptor.words, true);
  if (call.name.includes("atomic") && !descriptor.isNull) descriptor.texelType(true);
}

/** The channels that a store sends, as f32 or i32. */
export function sentChannels({ b }: Binder, { flags, data }: AmdCall, count: number, type: NumberType): Inst[] {
  return Array.from(
    { length: count },
    (_, k) =>
      flags & AmdFlag.d16
        ? widenChannel(b, data[k >> 1], 16 * (k & 1), type)
        : b.bitcast(data[k], type === "float" ? f32 : i32),
  );
}

/** The words of a load's results. Every texel of a host is resident, so a status is zero. */
export function deliveredWords(m: Binder, { flags }: AmdCall, channels: readonly Inst[], truncates = false): Inst[] {
  const { b } = m, zero = b.i32(0);
  if (!(flags & AmdFlag.d16)) return [...channels.map((channel) => b.bitcast(channel, i32)), zero];
  const halves = channels.map((channel) => narrowChannel(m, channel, truncates));
  return [...halves.flatMap((low, k) => k & 1 ? [] : [joinHalves(b, low, halves[k + 1] ?? zero)]), zero];
}

function cubePartOf({ b }: Binder, value: Inst): CubePart | undefined {
  const call = producerOf(value);
  if (!call?.name.startsWith("v_cube")) return undefined;
  return { meaning: call.name, direction: call.data.map((word) => b.bitcast(word, f32)) };
}

/** Whether a cube's last coordinate is a sum, as that of a face and a layer is. */
function addsLayer({ name, field, address }: AmdCall): boolean {
  if (field !== cubeDim || name.includes("resinfo")) return false;
  const slice = address.at(/_(l|cl)(_|$)/.test(name) ? -2 : -1)!, { op } = slice.op === Op.bitcast ? slice.a : slice;
  return op === Op.fma || op === Op.fadd;
}

/** Gives the words of an instruction's results. */
export function lowerImage(m: Binder, call: AmdCall): Inst[] {
  const { name, flags, dmask } = call, descriptor = descriptorOf(m, call);
  if (flags & AmdFlag.lwe) m.refuse("`lwe` warns of levels that are not resident, which is not supported");
  const perform = samplingMeaning(name) ?? texelMeaning(name);
  if (perform === undefined || /atomic_(f|add_f|pk)/.test(name)) m.refuse("a host has only integer atomics on images");
  if (flags & AmdFlag.integers && !descriptor.isNull && !/resinfo|pck/.test(name)) descriptor.texelType(true);
  const channels = perform(m, {
    meaning: name,
    descriptor,
    dim: call.field,
    layered: addsLayer(call),
    dmask,
    a16: (flags & AmdFlag.a16) !== 0,
    g16: (flags & AmdFlag.g16) !== 0,
    unnormalized: (flags & AmdFlag.unnormalized) !== 0,
    coherent: isCoherentPolicy(call.detail),
    sampler: (what) => m.descriptor(call.sampler, what),
    address: (index, type) => m.b.bitcast(call.address[index], type),
    data: (count, type) => sentChannels(m, call, count, type),
    trace: (value) => m.trace(value),
    cubePart: (value) => cubePartOf(m, value),
  });
  return deliveredWords(m, call, channels);
}
