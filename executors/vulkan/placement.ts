/** Where a drawing's buffers and images lie in the arena, and which descriptors name them. */
import type { ImageShape } from "../../ir/graphics/plan.ts";
import { LaunchError } from "../launch.ts";
import type { Image, ImageLayout } from "../scene/images.ts";
import type { Resource } from "../scene/scene.ts";
import type { PlacedDescriptor, PlacedImage } from "./protocol.ts";
import type { Wanted } from "./shader.ts";
import { numberNames } from "./stage_fit.ts";

/** Everything starts at a multiple of this, which suits any descriptor and any size of texel. */
const spacing = 768;
/** The descriptor sets that every device has. */
const setCount = 4;

/** The other shapes in which an image can be seen. */
const views: Partial<Record<ImageShape, ImageShape[]>> = {
  "1d": ["1dArray"],
  "2d": ["2dArray"],
  cube: ["cubeArray", "2dArray"],
  cubeArray: ["2dArray"],
};

/** A growing layout. Each thing is placed once, however many stages use it. */
export class Placement {
  /** The size of the arena so far. */
  bytes = 0;
  readonly images: PlacedImage[] = [];
  readonly descriptors: PlacedDescriptor[] = [];
  private readonly contents = new Map<Uint8Array, number>();
  private readonly imageIndices = new Map<Image, number>();
  private readonly rows = new Map<Image, Image>();

  /** Sets aside some zeros, with more to spare behind them, and gives their place. */
  reserve(bytes: number): number {
    const at = this.bytes;
    this.bytes += (Math.ceil(bytes / spacing) + 1) * spacing;
    return at;
  }

  /** The place of these bytes. */
  place(bytes: Uint8Array): number {
    if (!this.contents.has(bytes)) this.contents.set(bytes, this.reserve(bytes.length));
    return this.contents.get(bytes)!;
  }

  /** The arena's first contents. */
  memory(): Uint8Array {
    const memory = new Uint8Array(this.bytes);
    for (const [bytes, at] of this.contents) memory.set(bytes, at);
    return memory;
  }

  /** The resource with its 1D image as a 2D one of a single row. Any other is given back as it is. */
  asRow(resource: Resource): Resource {
    const { image } = resource;
    if (!image?.shape.startsWith("1d")) return resource;
    if (!this.rows.has(image)) this.rows.set(image, { ...image, shape: image.shape === "1d" ? "2d" : "2dArray" });
    return { ...resource, image: this.rows.get(image) };
  }

  private useImage({ image, where, show = false }: Resource, use: "sampled" | "storage"): number {
    const index = this.imageIndices.get(image!) ?? this.images.length;
    const levels = image!.levels.map((level) => this.place(level)),
      uses = [...new Set([...this.images[index]?.uses ?? [], use])];
    this.images[index] = { ...image!, where, samples: 1, uses, levels, filled: true, readBack: show };
    this.imageIndices.set(image!, index);
    return index;
  }

  /** Gives a shader the descriptor that it wants, of this resource. Throws a `LaunchError` if that is of another kind. */
  bind(shader: string, wanted: Wanted, resource: Resource): void {
    const { set, binding, type, compares } = wanted, { name, where, buffer, image, sampler } = resource;
    function refuse(what: string, lack = "is not one"): never {
      throw new LaunchError(where, `${shader} takes ${what}, and ${JSON.stringify(name)} ${lack}`);
    }
    if (set >= setCount) {
      throw new LaunchError("shaders", `${shader} uses set ${set}, and a scene has sets 0 to ${setCount - 1}`);
    }
    let descriptor: PlacedDescriptor = { set, binding, type };
    if (type.endsWith("SAMPLER")) {
      if (sampler === undefined) refuse("a sampler", "has no `sampler`");
      if (compares && !sampler.compare) refuse("a sampler that compares", "has no `compare`");
      descriptor = { ...descriptor, sampler: compares === false ? { ...sampler, compare: undefined } : sampler };
    }
    if (wanted.image !== undefined) {
      const { shape, texel } = wanted.image;
      if (image === undefined) refuse(`a ${shape} image`, "has no `image`");
      if (shape !== image.shape && !views[image.shape]?.includes(shape)) {
        refuse(`a ${shape} image`, `is ${image.shape}`);
      }
      if (texel !== image.format.type) refuse(`an image of ${numberNames[texel]}`, `is ${image.format.name}`);
      if (compares && !image.format.isDepth) refuse("an image of depths", `is ${image.format.name}`);
      const [texels] = image.levels, use = type === "STORAGE_IMAGE" ? "storage" : "sampled";
      descriptor = shape === "buffer"
        ? { ...descriptor, range: { at: this.place(texels), bytes: texels.length, format: image.format, where } }
        : { ...descriptor, view: { image: this.useImage(resource, use), shape: shape as ImageLayout["shape"] } };
    } else if (type !== "SAMPLER") {
      if (buffer === undefined) refuse("a buffer");
      descriptor = { ...descriptor, range: { at: this.place(buffer), bytes: buffer.length, where } };
    }
    const earlier = this.descriptors.find((each) => each.set === set && each.binding === binding);
    if (earlier === undefined) this.descriptors.push(descriptor);
    else if (JSON.stringify(earlier) !== JSON.stringify(descriptor)) {
      throw new LaunchError("shaders", `the stages do not fit: set ${set}, binding ${binding} has two meanings`);
    }
  }
}
