/** The formats that buffer and image descriptors name, and where a descriptor keeps them. */
import type { Generation } from "./generation.ts";
import type { Opcode } from "./instruction.ts";
import { tableFor } from "./table.ts";

/** How a channel's bits stand for a number. `ogl` is gfx7's signed form that has no exact zero. */
export type NumberFormat = "unorm" | "snorm" | "uscaled" | "sscaled" | "uint" | "sint" | "ogl" | "float";

/** An element of a buffer. */
export interface ElementFormat {
  /** The bits of each channel, from x in the lowest. None for the format that marks an unbound buffer. */
  readonly widths: readonly number[];
  readonly number: NumberFormat;
}

/** A generation, with its names for formats. */
type Named = Pick<Opcode, "generation" | "names">;

/** As AMD names them: from the highest channel down. */
// deno-fmt-ignore
export const DATA_FORMATS: readonly string[] = [
  "INVALID", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10", "8_8_8_8", "32_32",
  "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15",
];
const NUMBER_FORMATS: readonly NumberFormat[] = [
  "unorm",
  "snorm",
  "uscaled",
  "sscaled",
  "uint",
  "sint",
  "ogl",
  "float",
];

/** A field of a descriptor. */
export interface DescriptorField {
  readonly word: number;
  readonly first: number;
  readonly width: number;
}

/** The format of a buffer descriptor (V#), and of an image descriptor (T#). Before gfx10 each spans two fields. */
function formatFields(major: number): { buffer: DescriptorField; image: DescriptorField } {
  return {
    buffer: { word: 3, first: 12, width: major < 11 ? 7 : 6 },
    image: { word: 1, first: 20, width: major < 10 ? 10 : major === 10 ? 9 : 8 },
  };
}

/** The field of a V#, in the order that a typed instruction has it. */
function bufferFormatOf(major: number, field: number): number {
  return major < 10 ? field >> 3 | (field & 7) << 4 : field;
}

/** The same for a T#; undefined for a format that only images have. */
function imageFormatOf(major: number, field: number): number | undefined {
  if (major >= 10) return field;
  return (field & 63) < 15 && field >> 6 < 8 ? field & 15 | field >> 6 << 4 : undefined;
}

function element(data: string, number: NumberFormat): ElementFormat | undefined {
  if (data === "INVALID") return { widths: [], number: "uint" };
  const widths = data.split("_").map(Number).reverse();
  const isFloat = number === "float";
  if (widths.some(Number.isNaN) || isFloat && !widths.includes(11) && widths[0] < 16) return undefined;
  return widths[0] === 32 && !isFloat && !number.endsWith("int") ? undefined : { widths, number };
}

/** What the format of a typed instruction means; undefined if it is reserved. */
function elementFormat({ generation: { major }, names }: Named, format: number): ElementFormat | undefined {
  if (major < 10) {
    const number = NUMBER_FORMATS[format >> 4];
    return number === "ogl" && major > 7 ? undefined : element(DATA_FORMATS[format & 15], number);
  }
  // An assembler does not name the default.
  const name = format === 1 ? "BUF_FMT_8_UNORM" : names.bufferFormats[format];
  const [, data, number] = /^BUF_FMT_([\d_]+)_([A-Z]+)$/.exec(name ?? "") ?? [];
  if (format === 0) return element("INVALID", "uint");
  return data === undefined ? undefined : element(data, number.toLowerCase() as NumberFormat);
}

/** The integer formats that only images have: stencil, subsampled and video. All are unsigned. */
const UNSIGNED_IMAGES: Readonly<Record<number, readonly number[]>> = {
  10: [142, 144, 145, 149, 153, 266, 268, 270, 272, 274, 276, 278, 280, 282, 284],
  11: [77, 79, 80, 84, 88, 91, 93, 95, 208, 210, 212, 214, 216, 218, 220, 222, 224, 226],
};

/** From gfx10, the values of a T#'s format whose texels are integers of this kind. */
function integerImageFormats({ generation: { major }, names }: Named, kind: "uint" | "sint"): number[] {
  const suffix = `_${kind.toUpperCase()}`;
  const shared = Object.entries(names.bufferFormats).filter(([, name]) => name.endsWith(suffix));
  return [...shared.map(([value]) => Number(value)), ...kind === "uint" ? UNSIGNED_IMAGES[major] ?? [] : []];
}

/** One generation's formats. Each function gives undefined for a number that is reserved. */
export interface FormatTable {
  readonly bufferField: DescriptorField;
  readonly imageField: DescriptorField;
  ofInstruction(format: number): ElementFormat | undefined;
  inBuffer(field: number): number;
  ofImage(field: number): ElementFormat | undefined;
  integerImages(kind: "uint" | "sint"): readonly number[];
}

/** The formats of a generation. Its table is loaded only once a format is looked up. */
export function formatsOf(generation: Generation): FormatTable {
  const { major, processors } = generation, { buffer, image } = formatFields(major);
  const named = (): Named => tableFor(processors[0])!.opcodes[0];
  return {
    bufferField: buffer,
    imageField: image,
    ofInstruction: (format) => elementFormat(named(), format),
    inBuffer: (field) => bufferFormatOf(major, field),
    ofImage(field) {
      const format = imageFormatOf(major, field);
      return format === undefined ? undefined : elementFormat(named(), format);
    },
    integerImages: (kind) => integerImageFormats(named(), kind),
  };
}
