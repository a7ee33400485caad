/** Pictures to and from PNG files. */
import { decode, encode, hasPngSignature } from "fast-png";
import { type Picture, pixelLimit } from "./picture.ts";

/** The bytes of a picture's PNG file. */
export function encodePng({ width, height, pixels }: Picture): Uint8Array {
  return encode({ width, height, data: pixels, channels: 4 }, { zlib: { level: 9 } });
}

/** The picture in a PNG file of any colour type and depth. Throws an `Error` that says what is wrong with it. */
export function decodePng(bytes: Uint8Array): Picture {
  if (!hasPngSignature(bytes) || bytes.length < 24) throw new Error("it is not a PNG file");
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  if (header.getUint32(16) * header.getUint32(20) > pixelLimit) {
    throw new Error(`it has more than ${pixelLimit} pixels`);
  }
  const { width, height, data, depth, channels, palette, transparency } = decode(bytes, { checkCrc: true });
  const most = 2 ** depth - 1, rowBytes = Math.ceil(width * depth / 8), pixels = new Uint8Array(4 * width * height);
  const indexed = palette !== undefined && channels === 1, samples = [0, 0, 0, 0].slice(0, channels);
  for (let n = 0; n < width * height; n++) {
    const bit = n % width * depth;
    if (depth < 8) samples[0] = data[Math.floor(n / width) * rowBytes + (bit >> 3)] >> 8 - depth - (bit & 7) & most;
    else for (let channel = 0; channel < channels; channel++) samples[channel] = data[n * channels + channel];
    for (let channel = 0; channel < 4; channel++) {
      if (indexed) pixels[4 * n + channel] = palette[samples[0]][channel] ?? 255;
      else if (channel < 3) pixels[4 * n + channel] = Math.round(255 * samples[channels > 2 ? channel : 0] / most);
      else if (channels % 2 === 0) pixels[4 * n + 3] = Math.round(255 * samples[channels - 1] / most);
      else pixels[4 * n + 3] = transparency?.every((key, at) => key === samples[at]) ? 0 : 255;
    }
  }
  return { width, height, pixels };
}
