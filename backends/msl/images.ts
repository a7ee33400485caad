/** Textures and samplers. Metal's 1D textures have no levels, offsets or depth, so a 1D image is a 2D one of one row. */
import { Update } from "../../ir/atomics.ts";
import type { Fn } from "../../ir/function.ts";
import { componentOf, continuesRead, type ImageAccess, imageAccessOf, imageFields } from "../../ir/graphics/images.ts";
import { imageOps, imageUpdateOf, takesSampler } from "../../ir/graphics/images.ts";
import { type ImageUse, imageUses } from "../../ir/graphics/interface.ts";
import { hasLevels, type ImageShape, imageShapes, isCube, type PlannedImage } from "../../ir/graphics/plan.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { formula, type FunctionWriter, type Printer, type Printers } from "./function_writer.ts";
import { bindingLimits, type MslBinding } from "./reflection.ts";
import { numberName } from "./stage.ts";

/** By shape, how its type's name ends in MSL, and its `MTLTextureType`. */
const forms: Readonly<Record<ImageShape, readonly [string, NonNullable<MslBinding["textureType"]>]>> = {
  "1d": ["2d", "2D"],
  "1dArray": ["2d_array", "2DArray"],
  "2d": ["2d", "2D"],
  "2dArray": ["2d_array", "2DArray"],
  "2dMultisample": ["2d_ms", "2DMultisample"],
  "2dMultisampleArray": ["2d_ms_array", "2DMultisampleArray"],
  "3d": ["3d", "3D"],
  cube: ["cube", "Cube"],
  cubeArray: ["cube_array", "CubeArray"],
  buffer: ["_buffer", "TextureBuffer"],
};

const isRow = ({ shape }: PlannedImage): boolean => shape === "1d" || shape === "1dArray";
const isDepth = ({ usage, shape }: PlannedImage): boolean => usage === "compared" && shape !== "buffer";

function textureType(image: PlannedImage, { read, written, atomic }: ImageUse): string {
  const access = atomic || (read && written) ? "read_write" : written ? "write" : hasLevels(image) ? "" : "read";
  const name = `${isDepth(image) ? "depth" : "texture"}${forms[image.shape][0]}`;
  return `${name}<${numberName[image.texel]}${access === "" ? "" : `, access::${access}`}>`;
}

/** The textures and samplers of one function. Each has its index in the plan as its index in Metal. */
export class Textures {
  readonly images: readonly PlannedImage[];
  readonly uses: readonly ImageUse[];
  /** The declarations of those that the code uses. */
  readonly parameters: readonly string[];
  readonly bindings: readonly MslBinding[];
  /** The last read, and the variable that holds all of its texel. */
  last: { readonly inst: Inst; readonly name: string } | null = null;

  constructor(fn: Fn) {
    const images = this.images = fn.kernel!.resources!.images, uses = this.uses = imageUses(fn);
    const textures: string[] = [], samplers: string[] = [];
    for (const inst of fn.find(...imageOps)) {
      const { image, sampler } = imageFields(inst.imm), sampled = takesSampler(inst.op);
      if (image >= bindingLimits.textures || (sampled && sampler >= bindingLimits.samplers)) {
        const message = `Metal binds at most ${bindingLimits.textures} textures and ${bindingLimits.samplers} samplers`;
        throw new Refusal({ message, inst });
      }
      if (inst.op.writes && imageShapes[images[image].shape].samples) {
        throw new Refusal({ message: "Metal cannot write to a multisampled texture", inst });
      }
      textures[image] ??= `${textureType(images[image], uses[image])} image${image} [[texture(${image})]]`;
      if (sampled) samplers[sampler] ??= `sampler sampler${sampler} [[sampler(${sampler})]]`;
    }
    this.parameters = [textures, samplers].flat();
    this.bindings = [
      ...textures.flatMap((_, index): MslBinding => ({
        of: "images",
        index,
        textureType: forms[images[index].shape][1],
      })),
      ...samplers.flatMap((_, index): MslBinding => ({ of: "samplers", index })),
    ];
  }

  /** Whether it writes a texture, which a barrier must then order. */
  get writes(): boolean {
    return this.uses.some(({ written, atomic }) => written || atomic);
  }
}

/** The operands of one instruction, as text. */
class Operands {
  readonly access: ImageAccess;
  readonly image: PlannedImage;
  readonly name: string;

  constructor(private readonly w: FunctionWriter, inst: Inst) {
    this.access = imageAccessOf(inst);
    this.image = w.textures!.images[this.access.image];
    this.name = `image${this.access.image}`;
  }

  /** A vector, with `y` as its second component in an image of one row. */
  private vector(type: string, parts: readonly string[], y: string): string {
    const all = isRow(this.image) ? [...parts, y] : parts;
    return all.length === 1 ? all[0] : `${type}${all.length}(${all.join(", ")})`;
  }

  floats(values: readonly Inst[], y = "0.0f"): string {
    return this.vector("float", values.map((value) => this.w.value(value)), y);
  }

  /** The sampler, the coordinates and the layer. */
  get sampled(): string[] {
    const { w } = this, { sampler, at, layer } = this.access, list = [`sampler${sampler}`, this.floats(at!, "0.5f")];
    if (layer === undefined) return list;
    const nearest = "layer > 0.0f ? uint(rint(layer < 65535.0f ? layer : 65535.0f)) : 0u";
    return [
      ...list,
      `${w.helper("nearest_layer", (name) => formula("uint", name, "float layer", nearest))}(${w.value(layer)})`,
    ];
  }

  /** A texel's coordinates, its layer, and its sample or level. */
  place(text: (value: Inst) => string = (value) => this.w.value(value)): string[] {
    const { at, layer, sample, level } = this.access;
    return [
      this.vector("uint", at!.map(text), "0u"),
      ...[layer, sample, level].flatMap((each) => each ? text(each) : []),
    ];
  }

  get offset(): string[] {
    const { offset } = this.access,
      signed = (value: Inst): string => value.isConstant ? `${value.imm}` : `as_type<int>(${this.w.value(value)})`;
    return offset?.some((value) => !value.isZero) ? [this.vector("int", offset.map(signed), "0")] : [];
  }

  get levelOptions(): string[] {
    const { w, image } = this, { bias, level, dx, dy, minLevel } = this.access;
    const gradient = `gradient${isCube(image) ? "cube" : image.shape === "3d" ? "3d" : "2d"}`;
    return [
      ...bias ? [`bias(${w.value(bias)})`] : [],
      ...level ? [`level(${w.value(level)})`] : [],
      ...dx ? [`${gradient}(${this.floats(dx)}, ${this.floats(dy!)})`] : [],
      ...minLevel ? [`min_lod_clamp(${w.value(minLevel)})`] : [],
    ];
  }

  call(method: string, ...list: readonly string[]): string {
    return `${this.name}.${method}(${list.join(", ")})`;
  }
}

function readTexel(w: FunctionWriter, { op }: Inst, o: Operands): string {
  const { compare, channel } = o.access;
  if (op === Op.fetch) {
    const texel = o.call("read", ...o.place());
    return isDepth(o.image) ? `float4(${texel}, 0.0f, 0.0f, 1.0f)` : texel;
  }
  const verb = op === Op.gather ? "gather" : "sample";
  if (compare) return o.call(`${verb}_compare`, ...o.sampled, w.value(compare), ...o.levelOptions, ...o.offset);
  if (op !== Op.gather) return o.call(verb, ...o.sampled, ...o.levelOptions, ...o.offset);
  const offset = isCube(o.image) ? [] : [o.offset[0] ?? "int2(0)"];
  return o.call(verb, ...o.sampled, ...offset, `component::${"xyzw"[channel!]}`);
}

const read: Printer = (w, inst) => {
  const textures = w.textures!, image = textures.images[imageFields(inst.imm).image];
  if (isDepth(image) && (inst.op === Op.sample || inst.op === Op.sampleAt)) {
    return readTexel(w, inst, new Operands(w, inst));
  }
  const isRead = textures.last?.inst === inst.previous && continuesRead(inst),
    name = isRead ? textures.last!.name : w.fresh();
  if (!isRead) w.line(`${numberName[image.texel]}4 ${name} = ${readTexel(w, inst, new Operands(w, inst))};`);
  textures.last = { inst, name };
  return unsigned(image, `${name}.${"xyzw"[componentOf(inst)]}`);
};

const unsigned = ({ texel }: PlannedImage, text: string): string => texel === "sint" ? `as_type<uint>(${text})` : text;
const typed = ({ texel }: PlannedImage, text: string): string => texel === "sint" ? `as_type<int>(${text})` : text;

function imageSize(w: FunctionWriter, inst: Inst): string {
  const o = new Operands(w, inst),
    { image, access: { level } } = o,
    { axes, layers, samples } = imageShapes[image.shape];
  const component = componentOf(inst);
  if (component === 3) {
    return samples ? o.call("get_num_samples") : hasLevels(image) ? o.call("get_num_mip_levels") : "1u";
  }
  if (component === 2 && layers) return o.call("get_array_size");
  if (component >= (isCube(image) ? 2 : axes)) return "1u";
  return o.call(`get_${["width", "height", "depth"][component]}`, ...level ? [w.value(level)] : []);
}

/** A thread sees its own write to a texture only after a fence. */
function written(w: FunctionWriter, o: Operands, statement: string): string {
  const { read, atomic } = w.textures!.uses[o.access.image];
  if (!read && !atomic) return statement;
  w.line(`${statement};`);
  return o.call("fence");
}

function imageAtomic(w: FunctionWriter, inst: Inst): string {
  const o = new Operands(w, inst), { image, access } = o, update = imageUpdateOf(inst), T = numberName[image.texel];
  const once = (value: Inst): string => value.isConstant ? w.value(value) : w.temporary(Type.i32, w.value(value));
  const [, sign, verb] = /^([us](?=min|max))?(.*)/.exec(update.name)!, seen = w.fresh();
  w.module.usesTextureAtomics = true;
  if (update !== Update.compareExchange && (sign === undefined || sign === image.texel[0])) {
    const operand = `${T}4(${typed(image, w.value(access.texel![0]))})`;
    const method = update === Update.exchange ? "atomic_exchange" : `atomic_fetch_${verb}`;
    w.line(`${T}4 ${seen} = ${o.call(method, ...o.place(), operand)};`);
  } else {
    // The exchange may fail for no reason, and a texture's own type decides how its minimum and maximum compare.
    const place = o.place(once), value = once(access.texel![0]), expected = access.expected && once(access.expected);
    const other = sign === "s" ? "int" : "uint";
    const desired = expected
      ? typed(image, value)
      : `as_type<${T}>(${verb}(as_type<${other}>(${seen}.x), as_type<${other}>(${value})))`;
    const exchange = o.call("atomic_compare_exchange_weak", ...place, `&${seen}`, `${T}4(${desired})`);
    w.line(`${T}4 ${seen} = ${T}4(${typed(image, expected ?? "0u")});`);
    w.line(`while (!${exchange}${expected ? ` && ${unsigned(image, `${seen}.x`)} == ${expected}` : ""}) {}`);
  }
  if (w.textures!.uses[access.image].read) w.line(`${o.call("fence")};`);
  return unsigned(image, `${seen}.x`);
}

/** The printers of the image ops. */
export const imagePrinters: Printers = {
  sample: read,
  sampleAt: read,
  gather: read,
  fetch: read,
  imageSize,
  imageLevel(w, inst) {
    const o = new Operands(w, inst);
    return o.call(`calculate_${componentOf(inst) === 0 ? "clamped" : "unclamped"}_lod`, ...o.sampled);
  },
  imageStore(w, inst) {
    const o = new Operands(w, inst), parts = o.access.texel!.map((value) => typed(o.image, w.value(value)));
    return written(w, o, o.call("write", `${numberName[o.image.texel]}4(${parts.join(", ")})`, ...o.place()));
  },
  imageAtomic,
};
