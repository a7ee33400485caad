/** A scene's images: their geometry, and their texels from a PNG, a list or a pattern. */
import { LaunchError } from "../launch.ts";
import type { choices } from "./choices.ts";
import { canHold, findFormat, type Format, fromBrightness, getTexel, putTexel } from "./formats.ts";
import type { Picture } from "./picture.ts";
import type { WrittenImage } from "./schema.ts";

/** The form of an image, without its texels. */
export interface ImageLayout {
  readonly shape: typeof choices.shape[number];
  readonly format: Format;
  readonly size: readonly [width: number, height: number, depth: number];
  /** A cube has six. */
  readonly layers: number;
}

/** An image with its texels. */
export interface Image extends ImageLayout {
  /** For each mipmap level: its layers or slices in order, each row by row with no padding. */
  readonly levels: readonly Uint8Array[];
}

/** Takes a number of bytes out of what the scene may have, or throws. */
export type Budget = (bytes: number, where: string) => void;

/** The format that a key names. Throws a `LaunchError`. */
export function formatAt(where: string, name = "R8G8B8A8_UNORM"): Format {
  const format = findFormat(name);
  if (format !== undefined) return format;
  const reason = `unknown format ${JSON.stringify(name)}; expected an uncompressed one by Vulkan's name`;
  throw new LaunchError(where, `${reason}, such as "R8G8B8A8_UNORM" or "R32G32_SFLOAT"`);
}

/** Writes one texel from a list of numbers, starting at `first`. Throws a `LaunchError` for one that does not fit. */
export function putListed(
  format: Format,
  [bytes, at]: readonly [Uint8Array, number],
  [numbers, first]: readonly [readonly number[], number],
  where: string,
): void {
  const values = numbers.slice(first, first + format.channels.length);
  const wrong = values.findIndex((value, component) => !canHold(format, component, value));
  if (wrong >= 0) {
    throw new LaunchError(`${where}[${first + wrong}]`, `${values[wrong]} does not fit in ${format.name}`);
  }
  putTexel(format, bytes, at, values);
}

/** The width, height and depth of a mipmap level. */
function sizeAt({ size }: Pick<ImageLayout, "size">, level: number): ImageLayout["size"] {
  return size.map((side) => Math.max(side >> level, 1)) as [number, number, number];
}

/** The bytes of a mipmap level. */
function bytesAt(layout: ImageLayout, level: number): number {
  return sizeAt(layout, level).reduce((product, side) => product * side, layout.layers * layout.format.bytes);
}

/** Gives a component of the texel at a place. */
type Painter = (component: number, x: number, y: number, z: number, layer: number) => number;

function paint(layout: ImageLayout, level: number, painter: Painter): Uint8Array {
  const { format } = layout, [width, height, depth] = sizeAt(layout, level);
  const bytes = new Uint8Array(bytesAt(layout, level)), values = [0, 0, 0, 0];
  for (let n = 0; n * format.bytes < bytes.length; n++) {
    const row = Math.floor(n / width), slice = Math.floor(row / height);
    for (const { component } of format.channels) {
      values[component] = painter(component, n % width, row % height, slice % depth, Math.floor(slice / depth));
    }
    putTexel(format, bytes, n * format.bytes, values);
  }
  return bytes;
}

/** A number from 0 to 1 that looks random, and depends on nothing but the keys. */
function scatter(...keys: number[]): number {
  let state = 0x2545f491;
  for (const key of keys) {
    state = Math.imul(state ^ key, 0x9e3779b1);
    state = Math.imul(state ^ state >>> 15, 0x2c1b3c6d);
    state ^= state >>> 13;
  }
  return (state >>> 0) / 2 ** 32;
}

/** Both patterns differ by component, layer, level and seed, so that a read from the wrong one shows. */
function patternOf(layout: ImageLayout, level: number, pattern: "waves" | "noise", seed: number): Painter {
  const [width, height, depth] = sizeAt(layout, level);
  return (component, x, y, z, layer) => {
    if (pattern === "noise") return fromBrightness(layout.format, scatter(seed, level, layer, component, x, y, z));
    const wave = (axis: number, at: number, side: number): number =>
      Math.sin(2 * Math.PI * ((at + 0.5) / side + scatter(seed, level, layer, component, axis)));
    return fromBrightness(
      layout.format,
      0.5 + 0.2 * (wave(0, x, width) + wave(1, y, height)) + 0.1 * wave(2, z, depth),
    );
  };
}

/** Each texel is the mean of those that it covers in the level above. */
function reduced(layout: ImageLayout, level: number, above: Uint8Array): Painter {
  const { format } = layout, [width, height, depth] = sizeAt(layout, level - 1), values = [0, 0, 0, 0];
  return (component, x, y, z, layer) => {
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      const slice = layer * depth + Math.min(2 * z + (corner >> 2), depth - 1);
      const row = slice * height + Math.min(2 * y + (corner >> 1 & 1), height - 1);
      getTexel(format, above, (row * width + Math.min(2 * x + (corner & 1), width - 1)) * format.bytes, values);
      sum += values[component];
    }
    return sum / 8;
  };
}

function layoutOf(written: WrittenImage, picture: Picture | undefined, where: string): ImageLayout {
  const { shape = "2d", layers = 1 } = written, format = formatAt(`${where}.format`, written.format);
  const axes = shape === "3d" ? 3 : shape === "buffer" || shape.startsWith("1d") ? 1 : 2;
  const faces = shape.startsWith("cube") ? 6 : 1;
  const size = written.size ?? (picture && [picture.width, Math.ceil(picture.height / faces / layers)].slice(0, axes));
  if (size?.length !== axes) {
    throw new LaunchError(`${where}.size`, `a ${shape} image needs a size of ${axes} number${axes > 1 ? "s" : ""}`);
  }
  const [width, height = 1, depth = 1] = size;
  if (faces > 1 && width !== height) throw new LaunchError(`${where}.size`, "the faces of a cube must be square");
  if (written.layers !== undefined && !shape.endsWith("Array")) {
    throw new LaunchError(`${where}.layers`, `a ${shape} image has no layers`);
  }
  return { shape, format, size: [width, height, depth], layers: layers * faces };
}

function fromPicture(layout: ImageLayout, { width, height, pixels }: Picture, where: string): Uint8Array {
  const [columns, rows, depth] = layout.size, allRows = rows * depth * layout.layers;
  if (width !== columns || height !== allRows) {
    throw new LaunchError(where, `the picture is ${width}x${height}, but the image needs ${columns}x${allRows}`);
  }
  return paint(layout, 0, (component, x, y, z, layer) => {
    return fromBrightness(layout.format, pixels[4 * (((layer * depth + z) * rows + y) * width + x) + component] / 255);
  });
}

function fromList(layout: ImageLayout, numbers: readonly number[], where: string): Uint8Array {
  const { format } = layout, bytes = new Uint8Array(bytesAt(layout, 0)), each = format.channels.length;
  const texels = bytes.length / format.bytes;
  if (numbers.length !== texels * each) {
    throw new LaunchError(where, `has ${numbers.length} numbers, but the image has ${texels} texels of ${each}`);
  }
  for (let n = 0; n < texels; n++) putListed(format, [bytes, n * format.bytes], [numbers, n * each], where);
  return bytes;
}

/** Makes the image at `where` in a scene's file. `picture` is its PNG, if it names one. Throws a `LaunchError`. */
export function makeImage(
  written: WrittenImage,
  { where, seed, picture, spend }: { where: string; seed: number; picture: Picture | undefined; spend: Budget },
): Image {
  const { png, texels, pattern, levels: count = 1 } = written, layout = layoutOf(written, picture, where);
  if ([png, texels, pattern].filter((source) => source !== undefined).length > 1) {
    throw new LaunchError(where, "an image takes only one of `png`, `texels` and `pattern`");
  }
  const most = layout.shape === "buffer" ? 1 : 32 - Math.clz32(Math.max(...layout.size));
  if (count > most) throw new LaunchError(`${where}.levels`, `an image of this shape and size has at most ${most}`);
  const sizes = Array.from({ length: count }, (_, level) => bytesAt(layout, level)), levels: Uint8Array[] = [];
  spend(sizes.reduce((sum, bytes) => sum + bytes), where);
  for (const [level, bytes] of sizes.entries()) {
    if (pattern !== undefined) levels.push(paint(layout, level, patternOf(layout, level, pattern, seed)));
    else if (picture === undefined && texels === undefined) levels.push(new Uint8Array(bytes));
    else if (level > 0) levels.push(paint(layout, level, reduced(layout, level, levels[level - 1])));
    else if (picture !== undefined) levels.push(fromPicture(layout, picture, `${where}.png`));
    else levels.push(fromList(layout, texels!, `${where}.texels`));
  }
  return { ...layout, levels };
}
