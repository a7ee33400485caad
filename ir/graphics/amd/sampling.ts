/** The image instructions that have a sampler. A mnemonic lists what its address holds besides the coordinates. */
import { extentOf, gatherAtLevel, inImage, movedBy, nearestLevel } from "../../formulas/amd_images.ts";
import { unprojectCube } from "../../formulas/cube_faces.ts";
import { field } from "../../formulas/fields.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { type ImageAccess, readImage } from "../images.ts";
import { type ImageShape, imageShapes, isCube } from "../plan.ts";
import { directionOf } from "./cubes.ts";
import { type ImageDescriptor, samplerOf } from "./image_descriptor.ts";
import { ImageAddress, type ImageMeaning, type ImageUse, masked, onlyChannel } from "./image_use.ts";
import type { Site } from "./site.ts";

const { i32, f32 } = Type;

/** What a mnemonic says. */
interface Form {
  readonly operation: "sample" | "gather4" | "get";
  readonly offset: boolean;
  readonly bias: boolean;
  readonly compare: boolean;
  readonly clamp: boolean;
  /** Where the level comes from. */
  readonly level: "quad" | "gradients" | "address" | "zero";
}

/** One instruction's operands. For a cube, `at` is on a face, and `slice` says which. */
class Sampling {
  private readonly shape: ImageShape;
  private readonly type: Type;
  private readonly image: number;
  private readonly sampler: number;
  private at: Inst[];
  private readonly slice?: Inst;
  /** What a cube's coordinates were projected from, if that is known. */
  private readonly direction?: readonly Inst[];
  private offset?: Inst[];
  private readonly bias?: Inst;
  private readonly compare?: Inst;
  private readonly minLevel?: Inst;
  private gradients?: [Inst[], Inst[]];
  /** Undefined where the quad or the gradients decide. */
  private level?: Inst;

  constructor(
    private readonly m: Site,
    i: ImageUse,
    form: Form,
    private readonly descriptor: ImageDescriptor,
  ) {
    const { b } = m, shape = this.shape = descriptor.shapeFor(i), texel = descriptor.texelType();
    const cube = isCube({ shape }), { layers, samples } = imageShapes[shape], axes = cube ? 2 : imageShapes[shape].axes;
    if (samples) m.refuse("a multisampled image cannot be sampled");
    if (form.compare && (texel !== "float" || axes === 3)) {
      m.refuse("only floats in one or two dimensions can be compared");
    }
    if (form.operation === "gather4" && axes !== 2) m.refuse("only an image of two dimensions can be gathered from");
    const { sampler, unnormalized } = samplerOf(m, i, form.compare);
    this.sampler = sampler;
    this.image = descriptor.bind(shape, texel, form.compare ? "compared" : "sampled");
    this.type = texel === "float" ? f32 : i32;

    const address = new ImageAddress(m, i), { a16 } = i, inQuads = m.stage?.kind === "fragment";
    if (form.offset) {
      const [packed] = address.take(1, i32, false);
      this.offset = Array.from({ length: axes }, (_, axis) => field(b, packed, 8 * axis, 6, true));
    }
    if (form.bias) [this.bias] = address.take(1, f32, a16);
    if (form.compare) [this.compare] = address.take(1, f32, false);
    if (form.level === "gradients") {
      this.gradients = [address.take(axes, f32, i.g16), address.take(axes, f32, i.g16)];
    }
    const hasSlice = cube || layers, hasLast = form.clamp || form.level === "address";
    if (cube && !a16 && !unnormalized && !form.offset && form.level !== "gradients") {
      this.direction = directionOf(i, address.copy().take(3, f32, false));
    }
    const body = address.take(axes + +hasSlice + +hasLast, f32, a16, inQuads && form.level === "quad");
    this.at = body.slice(0, axes);
    if (hasSlice) this.slice = body[axes];
    if (form.clamp) this.minLevel = body.at(-1);
    if (form.level === "address") this.level = body.at(-1);
    else if (form.level === "zero") this.level = b.constant(f32, 0);
    else if (form.level === "quad" && !inQuads) this.level = this.adjusted(b.constant(f32, 0), false);

    if (unnormalized) {
      const extent = extentOf(b, this.image);
      this.at = inImage(b, this.at, extent);
      this.gradients &&= [inImage(b, this.gradients[0], extent), inImage(b, this.gradients[1], extent)];
    }
  }

  private adjusted(level: Inst, biased: boolean): Inst {
    const { b } = this.m;
    if (biased && this.bias !== undefined) level = b.binary(Op.fadd, level, this.bias);
    return this.minLevel === undefined ? level : b.binary(Op.fmax, level, this.minLevel);
  }

  /** The members of an access that say where it goes. */
  private place(at: Inst[]): Partial<ImageAccess> {
    const { shape, slice, gradients } = this;
    if (!isCube({ shape })) return { at, layer: slice, dx: gradients?.[0], dy: gradients?.[1] };
    const direction = at === this.at ? this.direction : undefined;
    if (direction !== undefined && shape === "cube") return { at: direction };
    const place = unprojectCube(this.m.b, [...at, slice!], gradients);
    return { ...place, at: direction ?? place.at, layer: shape === "cube" ? undefined : place.layer };
  }

  /** Moves the coordinates by the offset, in texels of the level that is nearest. */
  private applyOffset(level: Inst): void {
    const { b } = this.m,
      extent = extentOf(b, this.image, level.isZero ? b.i32(0) : nearestLevel(b, this.image, level));
    this.at = movedBy(b, this.at, this.offset!.map((texels) => b.emit(Op.stof, f32, texels)), extent);
    this.offset = undefined;
  }

  /** The level that is used, and the level before it is clamped. */
  levels(): Inst[] {
    const { m: { b }, image, sampler } = this, zero = b.constant(f32, 0);
    if (this.level !== undefined) return [zero, zero];
    return readImage(b, Op.imageLevel, f32, { image, sampler, at: this.place(this.at).at });
  }

  sample(): Inst[] {
    const { m: { b }, image, sampler, compare, level, type } = this;
    // A host has no offsets on a cube, and only constant ones elsewhere.
    if (this.offset !== undefined) {
      const cube = isCube({ shape: this.shape });
      if (cube && level === undefined && this.gradients !== undefined) {
        this.m.refuse("a cube has no offset with gradients");
      }
      if (cube || level !== undefined && this.offset.some((texels) => !texels.isConstant)) {
        this.applyOffset(level ?? this.adjusted(this.levels()[1], true));
      }
    }
    const access = { image, sampler, compare, offset: this.offset, ...this.place(this.at) };
    const { bias, minLevel } = this;
    const texel = level !== undefined
      ? readImage(b, Op.sampleAt, type, { ...access, level })
      : readImage(b, this.gradients ? Op.sampleAt : Op.sample, type, { ...access, bias, minLevel });
    return compare === undefined ? texel : [texel[0], texel[0], texel[0], texel[0]];
  }

  gather(channel: number): Inst[] {
    const { m: { b, generation }, image, sampler, compare, type } = this, cube = isCube({ shape: this.shape });
    const isFirst = this.level?.isZero || this.descriptor.hasOneLevel();
    const level = isFirst ? b.i32(0) : nearestLevel(b, image, this.level ?? this.adjusted(this.levels()[1], true));
    // Before gfx9 integers are gathered from the texel that the point is in, and compilers take half a texel off.
    if (generation.major < 9 && type === i32 && !cube) {
      this.at = movedBy(b, this.at, [b.constant(f32, 0.5), b.constant(f32, 0.5)], extentOf(b, image, level));
    }
    if (compare !== undefined) channel = 0;
    if (!isFirst) {
      const access = { image, sampler, compare, channel, level, offset: this.offset, at: this.at };
      return gatherAtLevel(b, type, access, (at) => this.place(at));
    }
    if (cube && this.offset !== undefined) this.applyOffset(b.constant(f32, 0));
    return readImage(b, Op.gather, type, {
      image,
      sampler,
      compare,
      channel,
      offset: this.offset,
      ...this.place(this.at),
    });
  }
}

/** The meaning of `image_sample`, `image_gather4` or `image_get_lod`, with any suffixes. */
export function samplingMeaning(meaning: string): ImageMeaning | undefined {
  const [, operation, ...parts] = meaning.split("_"), has = (part: string): boolean => parts.includes(part);
  if (operation !== "sample" && operation !== "gather4" && meaning !== "image_get_lod") return undefined;
  const form: Form = {
    operation: operation as Form["operation"],
    offset: has("o"),
    bias: has("b"),
    compare: has("c"),
    clamp: has("cl"),
    level: has("l") ? "address" : has("lz") ? "zero" : has("d") || has("cd") ? "gradients" : "quad",
  };
  return (m, i) => {
    const { descriptor } = i, gathers = operation === "gather4", channel = gathers ? onlyChannel(m, i) : 0;
    if (descriptor.isNull) return masked(m, [], gathers ? 15 : i.dmask);
    const sampling = new Sampling(m, i, form, descriptor);
    if (gathers) return masked(m, sampling.gather(channel), 15);
    return masked(m, operation === "sample" ? sampling.sample() : sampling.levels(), i.dmask);
  };
}
