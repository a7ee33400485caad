/** The formats of texels and vertex attributes, by Vulkan's names, and their bits. */
import { decodeFloat, encodeFloatLow } from "../../ir/evaluate/float_bits.ts";
import type { NumberType } from "../../ir/graphics/stage.ts";
import { floatType } from "../../ir/types.ts";

/** A channel's place in a texel. It never crosses a 32-bit boundary. */
interface Channel {
  /** 0 to 3 for red, green, blue and alpha. Depth is red. */
  readonly component: number;
  readonly offset: number;
  readonly bits: number;
}

/** How the bits of a channel are read. An `SRGB` channel is written and shown as it is stored. */
type Encoding = typeof narrow[number] | "SRGB" | "SFLOAT";

/** An uncompressed format. */
export interface Format {
  readonly name: string;
  /** Its `VkFormat`. */
  readonly code: number;
  readonly bytes: number;
  readonly channels: readonly Channel[];
  readonly encoding: Encoding;
  /** What a shader sees. */
  readonly type: NumberType;
  readonly isDepth: boolean;
}

const narrow = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT"] as const;
const vectors = (bits: number): string[] => [1, 2, 3, 4].map((n) => [..."RGBA".slice(0, n), ""].join(String(bits)));
const [r8, rg8, rgb8, rgba8] = vectors(8);

/** Vulkan numbers each layout's encodings in a row. A family is its first code, its layouts and their encodings. */
const families: readonly (readonly [number, readonly string[], readonly Encoding[], packed?: string])[] = [
  [2, ["R4G4B4A4", "B4G4R4A4", "R5G6B5", "B5G6R5", "R5G5B5A1", "B5G5R5A1", "A1R5G5B5"], ["UNORM"], "_PACK16"],
  [9, [r8, rg8, rgb8, "B8G8R8", rgba8, "B8G8R8A8"], [...narrow, "SRGB"]],
  [51, ["A8B8G8R8"], [...narrow, "SRGB"], "_PACK32"],
  [58, ["A2R10G10B10", "A2B10G10R10"], narrow, "_PACK32"],
  [70, vectors(16), [...narrow, "SFLOAT"]],
  [98, vectors(32), ["UINT", "SINT", "SFLOAT"]],
  [124, ["D16"], ["UNORM"]],
  [126, ["D32"], ["SFLOAT"]],
];

/** The format of this name, such as `R8G8B8A8_UNORM`. */
export function findFormat(name: string): Format | undefined {
  const [layout, encoding] = name.split("_") as [string, Encoding];
  const [first, layouts, encodings, packed = ""] = families.find((family) => family[1].includes(layout)) ?? [0, [], []];
  if (!encodings.includes(encoding) || name !== `${layout}_${encoding}${packed}`) return undefined;
  // The name of a packed format starts with its highest bits.
  const fields = [...layout.matchAll(/(\D)(\d+)/g)];
  let end = 0;
  const channels = (packed ? fields.reverse() : fields).map(([, letter, width]) => {
    end += Number(width);
    return { component: Math.max("RGBA".indexOf(letter), 0), offset: end - Number(width), bits: Number(width) };
  });
  return {
    name,
    code: first + layouts.indexOf(layout) * encodings.length + encodings.indexOf(encoding),
    bytes: end / 8,
    channels,
    encoding,
    type: encoding === "UINT" ? "uint" : encoding === "SINT" ? "sint" : "float",
    isDepth: layout.startsWith("D"),
  };
}

const isSigned = (encoding: Encoding): boolean => encoding.startsWith("S") && encoding !== "SRGB";
const isNormalised = (encoding: Encoding): boolean => encoding.endsWith("NORM") || encoding === "SRGB";

/** The least and the most that an integer channel holds. */
function limitsOf(encoding: Encoding, bits: number): [number, number] {
  return isSigned(encoding) ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
}

/** Whether a format's channel for this component can hold a number, after rounding if it is not an integer channel. */
export function canHold({ encoding, channels }: Format, component: number, value: number): boolean {
  const { bits } = channels.find((channel) => channel.component === component)!;
  if (encoding === "SFLOAT") return Math.abs(value) <= (bits === 16 ? 65504 : 3.4028235e38);
  if (isNormalised(encoding)) return value <= 1 && value >= -Number(isSigned(encoding));
  const [least, most] = limitsOf(encoding, bits);
  return Number.isInteger(value) && value >= least && value <= most;
}

/** Writes a texel over zeros, from the numbers that a shader would see. */
export function putTexel(format: Format, bytes: Uint8Array, at: number, values: ArrayLike<number>): void {
  const { encoding } = format;
  for (const { component, offset, bits } of format.channels) {
    const value = values[component], scale = isNormalised(encoding) ? limitsOf(encoding, bits)[1] : 1;
    const raw = encoding === "SFLOAT" ? encodeFloatLow(floatType(bits), value) : Math.round(value * scale);
    const placed = (raw & -1 >>> 32 - bits) << (offset & 7);
    for (let n = 0; 8 * n < (offset & 7) + bits; n++) bytes[at + (offset >> 3) + n] |= placed >>> 8 * n;
  }
}

/** Reads the numbers of a texel into `values`, leaving alone the components that the format lacks. */
export function getTexel(format: Format, bytes: Uint8Array, at: number, values: number[]): void {
  const { encoding } = format;
  for (const { component, offset, bits } of format.channels) {
    let word = 0;
    for (let n = 0; 8 * n < (offset & 7) + bits; n++) word |= bytes[at + (offset >> 3) + n] << 8 * n;
    const high = word << 32 - bits - (offset & 7), unsigned = high >>> 32 - bits;
    const raw = isSigned(encoding) ? high >> 32 - bits : unsigned;
    if (encoding === "SFLOAT") values[component] = decodeFloat(floatType(bits), unsigned, 0);
    else values[component] = isNormalised(encoding) ? Math.max(raw / limitsOf(encoding, bits)[1], -1) : raw;
  }
}

/** The number that stands for a brightness from 0 to 1. For integers, the range is that of a byte. */
export function fromBrightness({ encoding, channels }: Format, brightness: number): number {
  if (encoding === "SFLOAT" || isNormalised(encoding)) return brightness;
  const [least, most] = limitsOf(encoding, Math.min(8, ...channels.map(({ bits }) => bits)));
  return Math.round(least + brightness * (most - least));
}

/** The byte that shows a number. An integer shows its low byte, counted from -128 if it is signed. */
export function toByte({ encoding }: Format, value: number): number {
  if (encoding === "SFLOAT" || isNormalised(encoding)) return Math.round(255 * Math.min(Math.max(value, 0), 1)) || 0;
  return value + (isSigned(encoding) ? 128 : 0) & 255;
}
