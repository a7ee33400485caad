/** Turns a row of the generated tables into the masks and the list of fields that decoding an instruction needs. */
import {
  bits,
  type Encoding,
  type Field,
  flagFields,
  type Member,
  positionsOf,
  type Role,
  ROLES,
  setRawField,
} from "./encoding.ts";
import type { OperandFile, OperandInfo } from "./instruction.ts";

/** A set of bits of an instruction's first three words. */
export type BitSet = readonly [number, number, number];

/** The operands that some opcodes have. */
export type Operands = { readonly [R in Role]?: OperandInfo };

/** Where one operand is encoded. */
export interface OperandField {
  readonly role: Role;
  readonly field: Field;
  readonly file: OperandFile;
  /** Where the width depends on other fields, these have the least. */
  readonly dwords: number;
  readonly dwords64: number;
  /** The bit of `opSel` that the top bit of a vector register's number stands for, or 0. */
  readonly highHalf: number;
}

/** Where anything other than an operand is encoded. */
export interface ModifierField {
  readonly member: Exclude<Member, Role> | "flags";
  readonly field: Field;
}

/** One encoding, as a group of like opcodes uses it. All layouts have one shape, which keeps the decoder fast. */
export interface Layout extends Pick<Encoding, "format" | "variant" | "dwords" | "takesLiteral"> {
  /** See `Instruction.long`. */
  readonly long: boolean;
  /** The `opSelHi` of an opcode that has no such field. */
  readonly opSelHi: number;
  readonly operands: readonly OperandField[];
  readonly modifiers: readonly ModifierField[];
  /** The modifiers need not be read unless one of these is set; none if some have a default other than 0. */
  readonly modifierBits: BitSet | undefined;
  /** The operands that the opcodes have and the encoding has no field for. */
  readonly implicit: readonly Role[];
  readonly used: BitSet;
  /** The bits that must equal those of `fixedValue`. */
  readonly fixed: BitSet;
  readonly fixedValue: BitSet;
  /** The bits that mean nothing. Those of a field may hold its filler. */
  readonly idle: BitSet;
  readonly fillers: readonly { readonly word: number; readonly bits: number; readonly value: number }[];
  /** The idle field of a third source that is always the destination. */
  readonly accumulator: Field | undefined;
}

function bitsWhere(letters: string, wanted: string): BitSet {
  const words: [number, number, number] = [0, 0, 0];
  for (let bit = 0; bit < letters.length; bit++) {
    if (wanted.includes(letters[letters.length - 1 - bit])) words[bit >> 5] |= 1 << bit;
  }
  return words;
}

function placed(field: Field, raw: number, within: BitSet): BitSet {
  const words = [0, 0, 0];
  setRawField(field, words, raw);
  return [words[0] & within[0], words[1] & within[1], words[2] & within[2]];
}

function bitsOf(modifiers: readonly ModifierField[]): BitSet {
  const words: [number, number, number] = [0, 0, 0];
  for (const { field } of modifiers) setRawField(field, words, -1);
  return words;
}

const HALF_SELECTS: { readonly [R in Role]?: number } = { src0: 1, src1: 2, src2: 4, dst: 8 };

/** The layout for the `letters` of a `FormRow`. */
export function buildLayout(encoding: Encoding, letters: string, infos: Operands): Layout {
  const isUsed = (field: Field): boolean => positionsOf(field).some((bit) => letters.at(-1 - bit) === "u");
  const { format, variant, dwords, takesLiteral } = encoding;
  const long = encoding.family.markerWord === 1 || format === "vinterp";
  const operands: OperandField[] = [];
  const modifiers: ModifierField[] = flagFields(encoding)
    .filter((field) => letters.at(-1 - field.bit) !== "-")
    .map((field) => ({ member: "flags", field }));
  const implicit = ROLES.filter((role) => infos[role] !== undefined);
  for (const [member, field] of Object.entries(encoding.fields) as [Member, Field][]) {
    const role = ROLES.find((role) => role === member);
    const info = role && infos[role];
    if (!isUsed(field)) continue;
    if (role === undefined) modifiers.push({ member: member as ModifierField["member"], field });
    else if (info !== undefined) {
      // A field for a vector register holds a plain operand code where the opcode wants a scalar there.
      const isScalar = info.file === "scalar" || info.file === "register";
      const widthVaries = role === "addr" || role === "base" && format === "global" ||
        format === "mimg" && info.file === "vector";
      operands.push({
        role,
        field: isScalar ? bits(field.bit, field.width, { ...field, flip: field.flip & 0xff }) : field,
        file: info.file,
        dwords: widthVaries ? 1 : info.dwords,
        dwords64: widthVaries ? 1 : info.dwords64,
        highHalf: info.half && !long ? HALF_SELECTS[role]! : 0,
      });
      implicit.splice(implicit.indexOf(role), 1);
    }
  }
  const idle = bitsWhere(letters, "-");
  return {
    format,
    variant,
    dwords,
    takesLiteral,
    long,
    opSelHi: format === "vop3p" || !long && infos.src0?.type.startsWith("pk_") ? 0b111 : 0,
    operands,
    modifiers,
    modifierBits: encoding.markers || format === "vop3p" ? undefined : bitsOf(modifiers),
    implicit,
    used: bitsWhere(letters, "u1"),
    fixed: bitsWhere(letters, "01"),
    fixedValue: bitsWhere(letters, "1"),
    idle,
    fillers: Object.values(encoding.fields).filter(({ filler }) => filler !== 0).flatMap((field) => {
      const value = placed(field, field.filler, idle);
      return placed(field, -1, idle).flatMap((mask, word) =>
        mask === 0 ? [] : [{ word, bits: mask, value: value[word] }]
      );
    }),
    accumulator: infos.src2?.file === "dst" ? encoding.fields.src2 : undefined,
  };
}
