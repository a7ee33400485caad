import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { comparePictures } from "../../../executors/scene/picture.ts";
import { decodePng, encodePng } from "../../../executors/scene/png.ts";
import { Random } from "../../random.ts";

const bigEndian = (n: number) => [n >>> 24, n >> 16 & 255, n >> 8 & 255, n & 255];

/** A file of one row. */
function png(width: number, depth: number, colourType: number, row: number[], more: Record<string, number[]> = {}) {
  const IHDR = [...bigEndian(width), ...bigEndian(1), depth, colourType, 0, 0, 0];
  const chunks = Object.entries({ IHDR, ...more, IDAT: [...deflateSync(Uint8Array.of(0, ...row))], IEND: [] });
  return Uint8Array.of(
    0x89,
    ...Buffer.from("PNG\r\n\x1a\n"),
    ...chunks.flatMap(([name, data]) => {
      const body = Uint8Array.of(...Buffer.from(name), ...data);
      return [...bigEndian(data.length), ...body, ...bigEndian(crc32(body))];
    }),
  );
}

test.each([
  ["grey of 2 bits", png(2, 2, 0, [0b01110000]), [85, 85, 85, 255, 255, 255, 255, 255]],
  ["grey with alpha", png(1, 8, 4, [7, 9]), [7, 7, 7, 9]],
  [
    "RGB with a transparent colour",
    png(3, 8, 2, [1, 2, 3, 1, 2, 4, 0, 0, 4], { tRNS: [0, 1, 0, 2, 0, 4] }),
    "1 2 3 255 1 2 4 0 0 0 4 255".split(" ").map(Number),
  ],
  ["RGBA of 16 bits", png(1, 16, 6, [255, 255, 128, 128, 0, 0, 1, 1]), [255, 128, 0, 1]],
  ["a palette", png(2, 4, 3, [0x10], { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [9] }), [4, 5, 6, 255, 1, 2, 3, 9]],
])("%s is read", (_, bytes, pixels) => {
  expect([...decodePng(bytes).pixels]).toEqual(pixels);
});

test("a picture comes back as it was written, and a damaged file never as another picture", () => {
  const random = new Random(1),
    picture = { width: 7, height: 5, pixels: new Uint8Array(140).map(() => random.below(256)) };
  const bytes = encodePng(picture);
  expect(decodePng(bytes)).toEqual(picture);
  for (let at = 0; at < bytes.length; at++) {
    expect(() => decodePng(bytes.subarray(0, at))).toThrow();
    expect(() => decodePng(bytes.map((byte, n) => n === at ? byte ^ 1 << random.below(8) : byte))).toThrow();
  }
  expect(() => decodePng(png(2 ** 30, 8, 0, [0]))).toThrow("more than 67108864 pixels");
});

test("a comparison finds the worst pixel, and counts those past the tolerance", () => {
  const black = { width: 2, height: 2, pixels: new Uint8Array(16) };
  const other = { ...black, pixels: Uint8Array.of(2, 0, 0, 0, 0, 3, 3, 0, 0, 0, 0, 9, 0, 0, 0, 0) };
  expect(comparePictures(black, other, 2)).toEqual({ largest: 9, at: [0, 1], pixels: 2 });
  expect(comparePictures(black, { ...black, width: 4, height: 1 })).toBeNull();
});
