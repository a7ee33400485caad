/**
 * The vocabulary in which a generation's machine code is described. Bits are counted from 0, the lowest bit of the
 * first word, to 95, the highest of the third.
 */
import { Flag, type Format, type Variant } from "./instruction.ts";
import { INLINE_ZERO, VGPR0 } from "./operand.ts";

// deno-fmt-ignore
/** The members of `Instruction` that hold operand codes. */
export const ROLES = [
  "dst", "sdst", "src0", "src1", "src2", "src3", "addr", "data", "data1", "base", "soffset", "sampler",
] as const;

/** One of `ROLES`. */
export type Role = typeof ROLES[number];

// deno-fmt-ignore
/** The members of `Instruction` that a field of an encoding can fill. */
export type Member =
  | Role | "simm16" | "abs" | "neg" | "negHi" | "opSel" | "opSelHi" | "clamp" | "omod" | "dstSel" | "dstUnused"
  | "src0Sel" | "src1Sel" | "sext" | "dppControl" | "rowMask" | "bankMask" | "boundCtrl" | "fetchInactive" | "offset"
  | "offset1" | "bufferFormat" | "dmask" | "dim" | "nsa" | "target" | "attribute" | "channel" | "scope"
  | "hint" | "wait" | "broadcast" | "addresses";

/** A run of bits, and perhaps a second run that holds the value's upper bits. Neither crosses a word. */
export interface Field {
  readonly bit: number;
  readonly width: number;
  readonly upperBit: number;
  readonly upperWidth: number;
  /** The value is the bits shifted left by `scale`, then xored with `flip`. */
  readonly scale: number;
  readonly flip: number;
  readonly signed: boolean;
  /** What assemblers put here, besides 0, when the opcode has no use for the field. */
  readonly filler: number;
}

/** The instructions that begin with the same bits, and whose opcodes are numbered together. */
export interface Family {
  /** The leading bits of the first word. The longest prefix that matches wins. */
  readonly prefix: string;
  readonly opcode: Field;
  /** The word that holds the markers of its encodings, if not the first. */
  readonly markerWord?: 1;
  /** Whether these are the second halves of dual instructions, which share their prefix with the first. */
  readonly second?: true;
}

/** Where the members of an instruction lie. */
export type Fields = { readonly [M in Member]?: Field };

/** The position of each bit of `Instruction.flags`. */
export type FlagBits = { readonly [F in keyof typeof Flag]?: number };

/** One way of laying an instruction out. */
export interface Encoding {
  readonly family: Family;
  /** The format of an opcode for which this is the shortest encoding. */
  readonly format: Format;
  readonly variant: Variant;
  /** Its length, before any literal or further image addresses. */
  readonly dwords: number;
  readonly takesLiteral: boolean;
  /** The values of the low nine bits that announce this encoding in place of its family's ordinary one. */
  readonly markers?: readonly number[];
  readonly fields: Fields;
  readonly flags?: FlagBits;
}

/** A generation's encodings, by name. */
export type Encodings = Record<string, Encoding>;

/**
 * An encoding as some opcodes use it: its name, what it adds to their numbers, and a letter for each bit, the highest
 * first. `u` is used; `0` and `1` must be so; `-` means nothing; `.` belongs to the prefix, the opcode, a marker
 * or the other half of a dual instruction.
 */
export type FormRow = readonly [encoding: string, opcodeBase: number, bits: string];

/**
 * Opcodes that are alike: a bit for each generation that has them, the indices of their forms, their operands, and
 * `number=name` each, with `>meaning` where that differs. An operand is `role:file:type:dwords`, then `/dwords` where
 * wave 64 differs, and `:half`.
 */
export type OpcodeRow = readonly [generations: number, forms: readonly number[], operands: string, opcodes: string];

/** The assembler's names for numbers, where it has them. */
export interface SymbolicNames {
  readonly hardwareRegisters: Readonly<Record<number, string>>;
  readonly messages: Readonly<Record<number, string>>;
  readonly bufferFormats: Readonly<Record<number, string>>;
}

/** Names of one kind: a bit for each generation that has them, and `number=name` each. */
export type NameRow = readonly [generations: number, kind: keyof SymbolicNames, names: string];

/** What `scripts/generate_amd_tables.ts` learns of some related generations. */
export interface OpcodeData {
  /** Their names, in the order of their bits. */
  readonly generations: readonly string[];
  readonly forms: readonly FormRow[];
  readonly opcodes: readonly OpcodeRow[];
  readonly names: readonly NameRow[];
}

/** A plain unsigned field, or one with the given differences. */
export function bits(bit: number, width = 1, differences?: Partial<Field>): Field {
  const { upperBit = 0, upperWidth = 0, scale = 0, flip = 0, signed = false, filler = 0 } = differences ?? {};
  return { bit, width, upperBit, upperWidth, scale, flip, signed, filler };
}

/** A field whose highest bit lies apart from the others. */
export function split(bit: number, width: number, upperBit: number, differences?: Partial<Field>): Field {
  return bits(bit, width, { upperBit, upperWidth: 1, ...differences });
}

/** A field that holds an operand code. */
export function source(bit: number, width: number): Field {
  return bits(bit, width, { filler: INLINE_ZERO });
}

/** Eight bits that number a vector register. */
export function vgpr(bit: number): Field {
  return bits(bit, 8, { flip: VGPR0, filler: INLINE_ZERO });
}

/** The bits of a field as they stand in an instruction's first three words. */
export function rawField(field: Field, word0: number, word1: number, word2: number): number {
  const { bit, upperBit } = field;
  const lower = (bit < 32 ? word0 : bit < 64 ? word1 : word2) >>> bit & (1 << field.width) - 1;
  if (field.upperWidth === 0) return lower;
  return lower | ((upperBit < 32 ? word0 : word1) >>> upperBit & (1 << field.upperWidth) - 1) << field.width;
}

/** The value of a field. */
export function readField(field: Field, word0: number, word1: number, word2: number): number {
  const raw = rawField(field, word0, word1, word2);
  return field.signed ? raw << 32 - field.width >> 32 - field.width : raw << field.scale ^ field.flip;
}

/** The positions of a field's bits, the lowest first. */
export function positionsOf(field: Field): number[] {
  const positions: number[] = [];
  for (let i = 0; i < field.width; i++) positions.push(field.bit + i);
  for (let i = 0; i < field.upperWidth; i++) positions.push(field.upperBit + i);
  return positions;
}

/** Replaces the bits of a field: the inverse of `rawField`. */
export function setRawField(field: Field, words: number[], raw: number): void {
  positionsOf(field).forEach((position, index) => {
    words[position >> 5] = words[position >> 5] & ~(1 << position) | (raw >> index & 1) << position;
  });
}

/** The words of an instruction with only its prefix, opcode number and marker filled in. */
export function blankWords(encoding: Encoding, number: number): number[] {
  const { prefix, opcode, markerWord = 0 } = encoding.family;
  const words = [parseInt(prefix, 2) << 32 - prefix.length, 0, 0];
  words[markerWord] |= encoding.markers?.[0] ?? 0;
  setRawField(opcode, words, number);
  return words.slice(0, encoding.dwords);
}

/** An encoding's one-bit flags, as fields whose values are bits of `Flag`. */
export function flagFields(encoding: Encoding): Field[] {
  return Object.entries(encoding.flags ?? {}).map(([name, bit]) =>
    bits(bit, 1, { scale: Math.log2(Flag[name as keyof typeof Flag]) })
  );
}
