/** Pictures: what a scene shows, and how two differ. */
import { getTexel, toByte } from "./formats.ts";
import type { ImageLayout } from "./images.ts";

/** Rows of pixels from the top, each a byte of red, green, blue and alpha. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

/** The most pixels that a picture may have. */
export const pixelLimit: number = 2 ** 26;

/** A target, an image or a buffer after a draw. Texels that are past the end of `bytes` show as transparent. */
export interface Panel extends Omit<ImageLayout, "shape"> {
  readonly bytes: Uint8Array;
}

/** The width and the height of the picture that {@link compose} makes. */
export function extentOf(panels: readonly Pick<Panel, "size" | "layers">[]): [width: number, height: number] {
  const width = panels.reduce((sum, { size }) => sum + size[0], 0);
  return [width, Math.max(...panels.map(({ size, layers }) => size[1] * size[2] * layers))];
}

/** Sets panels side by side, each with its layers or slices one below another. */
export function compose(panels: readonly Panel[]): Picture {
  const [width, height] = extentOf(panels);
  const pixels = new Uint8Array(4 * width * height), values = [0, 0, 0, 0];
  let left = 0;
  for (const { format, size: [columns], bytes } of panels) {
    for (let n = 0; (n + 1) * format.bytes <= bytes.length; n++) {
      const at = 4 * (Math.floor(n / columns) * width + left + n % columns);
      getTexel(format, bytes, n * format.bytes, values);
      pixels[at + 3] = 255;
      for (const { component } of format.channels) pixels[at + component] = toByte(format, values[component]);
      if (format.isDepth) pixels.fill(pixels[at], at, at + 3);
    }
    left += columns;
  }
  return { width, height, pixels };
}

/** How two pictures of one size differ. */
export interface Difference {
  /** The most by which a channel differs, out of 255. */
  readonly largest: number;
  /** The first pixel where it does. */
  readonly at: readonly [x: number, y: number];
  /** How many pixels have a channel that differs by more than the tolerance. */
  readonly pixels: number;
}

/** Compares two pictures. Gives null if their sizes differ. */
export function comparePictures(a: Picture, b: Picture, tolerance = 0): Difference | null {
  if (a.width !== b.width || a.height !== b.height) return null;
  let largest = 0, worst = 0, pixels = 0;
  for (let n = 0; n < a.width * a.height; n++) {
    let apart = 0;
    for (let at = 4 * n; at < 4 * n + 4; at++) apart = Math.max(apart, Math.abs(a.pixels[at] - b.pixels[at]));
    if (apart > tolerance) pixels++;
    if (apart > largest) [largest, worst] = [apart, n];
  }
  return { largest, at: [worst % a.width, Math.floor(worst / a.width)], pixels };
}
