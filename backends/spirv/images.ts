/** Images and samplers. Each is a binding of its own, and they are joined where they are used. */
import {
  componentOf,
  continuesRead,
  type ImageAccess,
  imageAccessOf,
  imageFields,
  imageUpdateOf,
} from "../../ir/graphics/images.ts";
import { type ImageUse, imageUses } from "../../ir/graphics/interface.ts";
import { hasLevels, imageShapes, isCube, type PlannedImage, type ResourcePlan } from "../../ir/graphics/plan.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { Decoration, Dim, ImageFormat, ImageOperand, Semantics, Spv, SpvScope, Storage } from "./enums.ts";
import type { FunctionWriter, Printer, Printers } from "./function_writer.ts";
import { atomicOpcodes } from "./memory.ts";
import { Need } from "./needs.ts";
import { descriptorSet } from "./reflection.ts";

const { i32, f32 } = Type;

function dimensionOf(image: PlannedImage): number {
  return image.shape === "buffer" ? Dim.Buffer : isCube(image) ? Dim.Cube : imageShapes[image.shape].axes - 1;
}

function needsOf(image: PlannedImage, use: ImageUse): Need[] {
  const { layers, samples } = imageShapes[image.shape],
    dimension = dimensionOf(image),
    stores = image.usage === "storage";
  return [
    dimension === Dim["1D"] && (stores ? Need.storage1d : Need.sampled1d),
    dimension === Dim.Buffer && (stores ? Need.storageTexels : Need.sampledTexels),
    dimension === Dim.Cube && layers && Need.cubeArrays,
    stores && samples && Need.multisampleStorage,
    stores && samples && layers && Need.multisampleStorageArrays,
    stores && !use.atomic && use.read && Need.readWithoutFormat,
    stores && !use.atomic && use.written && Need.writeWithoutFormat,
  ].filter((need) => need !== false);
}

/** The bindings of one kernel. Each is declared when it is first used. */
export class ImageVariables {
  readonly plan: ResourcePlan;
  /** The vector that the last read gave. */
  lastRead = 0;
  private readonly uses: readonly ImageUse[];
  /** By binding. */
  private readonly variables: number[] = [];

  constructor(private readonly w: FunctionWriter) {
    this.plan = w.kernel.resources!;
    this.uses = imageUses(w.fn);
  }

  private declare(binding: number, type: number, ...decorations: number[]): number {
    const { module, kernel, variables } = this.w, id = module.variable(Storage.UniformConstant, type);
    module.decorate(id, Decoration.DescriptorSet, descriptorSet(kernel));
    module.decorate(id, Decoration.Binding, binding);
    for (const decoration of decorations) module.decorate(id, decoration);
    variables.add(id);
    return id;
  }

  typeOf(index: number): number {
    const { module } = this.w, image = this.plan.images[index], { layers, samples } = imageShapes[image.shape];
    const { texel, usage } = image, atomic = texel === "sint" ? ImageFormat.R32i : ImageFormat.R32ui;
    const form = [dimensionOf(image), +(usage === "compared"), +layers, +samples, usage === "storage" ? 2 : 1];
    return module.opaque(
      Spv.TypeImage,
      module.numberType(texel),
      ...form,
      this.uses[index].atomic ? atomic : ImageFormat.Unknown,
    );
  }

  variableOf(index: number): number {
    if (this.variables[index] !== undefined) return this.variables[index];
    const image = this.plan.images[index], use = this.uses[index], isPlain = image.usage === "storage" && !use.atomic;
    for (const need of needsOf(image, use)) this.w.module.needs.add(need);
    const limits = [...use.read ? [] : [Decoration.NonReadable], ...use.written ? [] : [Decoration.NonWritable]];
    return this.variables[index] = this.declare(index, this.typeOf(index), ...isPlain ? limits : []);
  }

  load(index: number): number {
    return this.w.typed1(Spv.Load, this.typeOf(index), this.variableOf(index));
  }

  loadSampled({ image, sampler }: ImageAccess): number {
    const { w } = this, binding = this.plan.images.length + sampler!, type = w.module.opaque(Spv.TypeSampler);
    const loaded = w.typed1(Spv.Load, type, this.variables[binding] ??= this.declare(binding, type));
    return w.typed2(
      Spv.SampledImage,
      w.module.opaque(Spv.TypeSampledImage, this.typeOf(image)),
      this.load(image),
      loaded,
    );
  }
}

/** One value, or a vector of several. */
function joined(w: FunctionWriter, values: readonly Inst[]): number {
  const ids = values.map((value) => w.value(value));
  return ids.length === 1
    ? ids[0]
    : w.typedAll(Spv.CompositeConstruct, w.module.vector(values[0].type, ids.length), ids);
}

function coordinates(w: FunctionWriter, { at, layer }: ImageAccess): number {
  return joined(w, layer === undefined ? at! : [...at!, layer]);
}

function offsetOperand(w: FunctionWriter, inst: Inst, offset: readonly Inst[]): [bit: number, id: number] {
  if (offset.every((value) => value.isConstant)) {
    return [ImageOperand.ConstOffset, w.module.signedConstant(offset.map(({ imm }) => imm))];
  }
  if (inst.op !== Op.gather) throw new Refusal({ message: "Vulkan samples only at a constant offset", inst });
  w.module.needs.add(Need.gatherOffsets);
  return [
    ImageOperand.Offset,
    w.typed1(Spv.Bitcast, w.module.vectorOf(w.module.numberType("sint"), 2), joined(w, offset)),
  ];
}

/** The mask of optional operands and their ids; nothing if there are none. */
function optionalOperands(w: FunctionWriter, inst: Inst, access: ImageAccess): number[] {
  const { bias, level, dx, dy, offset, sample, minLevel } = access, present: number[][] = [];
  if (bias !== undefined) present.push([ImageOperand.Bias, w.value(bias)]);
  if (level !== undefined) present.push([ImageOperand.Lod, w.value(level)]);
  if (dx !== undefined) present.push([ImageOperand.Grad, joined(w, dx), joined(w, dy!)]);
  if (offset?.some((value) => !value.isZero)) present.push(offsetOperand(w, inst, offset));
  if (sample !== undefined) present.push([ImageOperand.Sample, w.value(sample)]);
  if (minLevel !== undefined) {
    w.module.needs.add(Need.minLevel);
    present.push([ImageOperand.MinLod, w.value(minLevel)]);
  }
  // Barriers order only the accesses that are marked so.
  if (w.images!.plan.images[access.image].usage === "storage") present.push([ImageOperand.NonPrivateTexel]);
  const mask = present.reduce((bits, [bit]) => bits | bit, 0);
  return mask === 0 ? [] : [mask, ...present.flatMap((each) => each.slice(1))];
}

function texelType(w: FunctionWriter, { texel }: PlannedImage): number {
  return w.module.vectorOf(w.module.numberType(texel), 4);
}

function placeWithoutSampler(w: FunctionWriter, access: ImageAccess): number {
  w.module.needs.add(w.images!.plan.images[access.image].shape === "buffer" ? Need.robustTexels : Need.robustImages);
  return coordinates(w, access);
}

function readTexel(w: FunctionWriter, inst: Inst, access: ImageAccess, image: PlannedImage): number {
  const { op } = inst, images = w.images!, { compare } = access, rest = optionalOperands(w, inst, access);
  if (op === Op.fetch) {
    const operands = [images.load(access.image), placeWithoutSampler(w, access), ...rest];
    return w.typedAll(image.usage === "storage" ? Spv.ImageRead : Spv.ImageFetch, texelType(w, image), operands);
  }
  const place = coordinates(w, access), operands = [images.loadSampled(access), place];
  if (compare !== undefined) operands.push(w.value(compare));
  else if (op === Op.gather) operands.push(w.word(access.channel!));
  const opcode = op === Op.gather
    ? compare === undefined ? Spv.ImageGather : Spv.ImageDrefGather
    : op === Op.sample
    ? compare === undefined ? Spv.ImageSampleImplicitLod : Spv.ImageSampleDrefImplicitLod
    : compare === undefined
    ? Spv.ImageSampleExplicitLod
    : Spv.ImageSampleDrefExplicitLod;
  return w.typedAll(opcode, isOneValue(inst, image) ? w.module.type(f32) : texelType(w, image), [...operands, ...rest]);
}

function isOneValue({ op }: Inst, { usage }: PlannedImage): boolean {
  return usage === "compared" && (op === Op.sample || op === Op.sampleAt);
}

const read: Printer = (w, inst) => {
  const images = w.images!, image = images.plan.images[imageFields(inst.imm).image];
  if (!continuesRead(inst)) images.lastRead = readTexel(w, inst, imageAccessOf(inst), image);
  if (isOneValue(inst, image)) return images.lastRead;
  const value = w.typed2(Spv.CompositeExtract, w.module.numberType(image.texel), images.lastRead, componentOf(inst));
  return image.texel === "sint" ? w.op1(Spv.Bitcast, i32, value) : value;
};

function imageSize(w: FunctionWriter, inst: Inst): number {
  const images = w.images!, access = imageAccessOf(inst), image = images.plan.images[access.image];
  const { layers, samples } = imageShapes[image.shape], axes = isCube(image) ? 2 : imageShapes[image.shape].axes;
  const component = componentOf(inst), length = axes + +layers, index = component === 2 && layers ? axes : component;
  if (component === 3 ? !samples && !hasLevels(image) : component >= axes && !(component === 2 && layers)) {
    return w.word(1);
  }
  w.module.needs.add(Need.imageQuery);
  const loaded = images.load(access.image);
  if (component === 3) return w.op1(samples ? Spv.ImageQuerySamples : Spv.ImageQueryLevels, i32, loaded);
  const type = length === 1 ? w.module.type(i32) : w.module.vector(i32, length);
  const size = access.level === undefined
    ? w.typed1(Spv.ImageQuerySize, type, loaded)
    : w.typed2(Spv.ImageQuerySizeLod, type, loaded, w.value(access.level));
  return length === 1 ? size : w.extract(i32, size, index);
}

function imageAtomic(w: FunctionWriter, inst: Inst): number {
  const images = w.images!, access = imageAccessOf(inst), { texel } = images.plan.images[access.image];
  const type = w.module.numberType(texel), relaxed = w.word(Semantics.Relaxed), { sample, expected } = access;
  const typed = (value: Inst): number =>
    texel === "sint" ? w.typed1(Spv.Bitcast, type, w.value(value)) : w.value(value);
  const place = [images.variableOf(access.image), placeWithoutSampler(w, access), sample ? w.value(sample) : w.word(0)];
  const pointer = w.typedAll(Spv.ImageTexelPointer, w.module.pointer(Storage.Image, type), place);
  const value = typed(access.texel![0]), rest = expected === undefined ? [value] : [relaxed, value, typed(expected)];
  const old = w.typedAll(atomicOpcodes[imageUpdateOf(inst).id]!, type, [
    pointer,
    w.word(SpvScope.QueueFamily),
    relaxed,
    ...rest,
  ]);
  return texel === "sint" ? w.op1(Spv.Bitcast, i32, old) : old;
}

/** The printers of the image ops. */
export const imagePrinters: Printers = {
  sample: read,
  sampleAt: read,
  gather: read,
  fetch: read,
  imageSize,
  imageLevel(w, inst) {
    const images = w.images!, access = imageAccessOf(inst), place = coordinates(w, access);
    w.module.needs.add(Need.imageQuery);
    const levels = w.typed2(Spv.ImageQueryLod, w.module.vector(f32, 2), images.loadSampled(access), place);
    return w.extract(f32, levels, componentOf(inst));
  },
  imageStore(w, inst) {
    const images = w.images!, access = imageAccessOf(inst), image = images.plan.images[access.image];
    const bits = joined(w, access.texel!),
      texel = image.texel === "sint" ? w.typed1(Spv.Bitcast, texelType(w, image), bits) : bits;
    const operands = [images.load(access.image), placeWithoutSampler(w, access), texel];
    w.out.putAll(Spv.ImageWrite, [...operands, ...optionalOperands(w, inst, access)]);
  },
  imageAtomic,
};
