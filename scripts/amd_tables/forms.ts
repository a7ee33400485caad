/** Finds which opcodes each encoding has, and what each bit does for each of them, by flipping one bit at a time. */
import {
  blankWords,
  type Encoding,
  type Field,
  flagFields,
  type Member,
  positionsOf,
  setRawField,
} from "../../isa/amd/encoding.ts";
import { NULL } from "../../isa/amd/operand.ts";
import type { Disassembler } from "./llvm_mc.ts";

/** An opcode in one encoding. */
export interface FoundForm {
  readonly name: string;
  readonly encodingName: string;
  readonly encoding: Encoding;
  readonly number: number;
  /** A valid instance, and its text. */
  readonly words: readonly number[];
  readonly text: string;
}

/** Encodings that share a family with a more general one, by the mnemonics that use them. The first match wins. */
const SPECIALISED: readonly (readonly [encoding: string, mnemonics: RegExp])[] = [
  ["smem_probe", /^s_atc_probe/],
  ["vop2_mk", /^v_(fma|mad)mk/],
  ["vintrp_mov", /^v_interp_mov/],
  ["vop3_interp_mov", /^v_interp_mov/],
  ["vop3_interp", /^v_interp/],
  ["vop3_compare", /^v_cmp/],
  ["vop3_carry", /_co_|div_scale|mad_[iu]64/],
  ["vop3p_mix", /_mix/],
  ["ds_pair", /(read|write|wrxchg)2/],
  ["scratch", /^scratch_/],
  ["global", /^global_/],
];

type Seed = Readonly<Record<string, number>>;

/** Raw values of fields and flags to try in turn, where all zeros would be invalid or would hide an operand. */
const SEEDS: Readonly<Record<string, readonly Seed[]>> = {
  vopc_sdwa: [{ sdst: 0x80 }, {}],
  ds: [{}, { GDS: 1 }],
  flat: [{ base: NULL, GLC: 1 }],
  scratch: [{ base: NULL }],
  global: [{ base: NULL, GLC: 1 }],
  mubuf: [{ OFFEN: 1, GLC: 1 }, {}],
  mtbuf: [{ OFFEN: 1 }],
  mimg: [{ dmask: 1 }, { dmask: 15, UNORM: 1, R128: 1 }],
  exp: [{ dmask: 15 }],
};

/** Fields that hold one bit for each source, of which an opcode may use only some. */
const PER_SOURCE: readonly Member[] = ["abs", "neg", "negHi", "opSel", "opSelHi", "sext"];
const MARKER_BITS = 9;
const S_NOP = 0xbf800000;

/** The text of each case, or "" if it is invalid. A padding word stands in for any literal. */
export function firstLines(disassemble: Disassembler, cases: readonly (readonly number[])[]): string[] {
  return disassemble(cases.map((words) => [...words, S_NOP, S_NOP, S_NOP])).map((lines) => lines[0] ?? "");
}

function mnemonicOf(text: string): string {
  return text.split(" ")[0].replace(/_(e32|e64|sdwa|dpp)$/, "");
}

/** An opcode with no source ignores a marker that it cannot honour, and is then its plain self, with no modifiers. */
function isInstance(encoding: Encoding, text: string): boolean {
  return encoding.markers === undefined ? text !== "" : text.includes(":");
}

function seededWords(encoding: Encoding, number: number, seed: Seed): number[] {
  const words = blankWords(encoding, number);
  for (const [name, field] of Object.entries(encoding.fields)) {
    if (name in seed) setRawField(field, words, seed[name]);
  }
  for (const [name, bit] of Object.entries(encoding.flags ?? {})) words[bit >> 5] |= (seed[name] ?? 0) << bit;
  return words;
}

/** Every valid pair of an opcode and an encoding, in the order of `encodings`. */
export function findForms(disassemble: Disassembler, encodings: Record<string, Encoding>): FoundForm[] {
  const prefixes = Object.values(encodings).map(({ family }) => family.prefix);
  return Object.entries(encodings).flatMap(([encodingName, encoding]) => {
    const { family } = encoding;
    const longer = prefixes.filter((prefix) => prefix.length > family.prefix.length);
    const siblings = SPECIALISED.filter(([name]) => encodings[name].family === family);
    const isGeneral = !siblings.some(([name]) => name === encodingName);
    const trials = Array.from({ length: 2 ** positionsOf(family.opcode).length }, (_, number) => number)
      .flatMap((number) =>
        (SEEDS[encodingName] ?? [{}]).map((seed) => ({ number, words: seededWords(encoding, number, seed) }))
      )
      .filter(({ words }) =>
        !longer.some((prefix) => (words[0] >>> 0).toString(2).padStart(32, "0").startsWith(prefix))
      );
    const found = new Map<number, FoundForm>();
    firstLines(disassemble, trials.map(({ words }) => words)).forEach((text, index) => {
      const name = mnemonicOf(text);
      const specialised = siblings.find(([, mnemonics]) => mnemonics.test(name))?.[0];
      const belongs = specialised === undefined ? isGeneral : specialised === encodingName;

      if (!isInstance(encoding, text) || !belongs || found.has(trials[index].number)) return;
      found.set(trials[index].number, { name, encodingName, encoding, text, ...trials[index] });
    });
    return [...found.values()];
  });
}

/** For each form, the letters of a `FormRow`. */
export function classifyBits(disassemble: Disassembler, forms: readonly FoundForm[]): string[] {
  const identities = forms.map(({ encoding }) => identityBits(encoding));
  const flips = forms.flatMap(({ words }, index) =>
    Array.from({ length: 32 * words.length }, (_, bit) => bit)
      .filter((bit) => !identities[index].has(bit))
      .map((bit) => words.with(bit >> 5, words[bit >> 5] ^ 1 << bit))
  );
  const answers = firstLines(disassemble, flips);
  let next = 0;
  return forms.map(({ encoding, words, text }, index) => {
    const letters = Array.from({ length: 32 * words.length }, (_, bit): string => {
      if (identities[index].has(bit)) return ".";
      const answer = answers[next++];
      return !isInstance(encoding, answer) ? String(words[bit >> 5] >>> bit & 1) : answer === text ? "-" : "u";
    });
    for (const positions of wholeFields(encoding).map(positionsOf)) {
      if (positions.some((bit) => letters[bit] === "u")) positions.forEach((bit) => letters[bit] = "u");
    }
    // One flip cannot show these: DPP8 has FI in its marker, and only some counts of image addresses are valid.
    const hidden = encoding.variant === "dpp8" ? encoding.fields.fetchInactive : encoding.fields.nsa;
    if (hidden) positionsOf(hidden).forEach((bit) => letters[bit] = "u");
    return letters.reverse().join("");
  });
}

function identityBits({ family, markers }: Encoding): Set<number> {
  const prefix = Array.from(family.prefix, (_, index) => 31 - index);
  const marker = Array.from({ length: markers ? MARKER_BITS : 0 }, (_, index) => index);
  return new Set([...prefix, ...marker, ...positionsOf(family.opcode)]);
}

/** The fields that an opcode uses either whole or not at all. */
function wholeFields(encoding: Encoding): Field[] {
  const fields = Object.entries(encoding.fields).filter(([member]) => !PER_SOURCE.includes(member as Member));
  return [...fields.map(([, field]) => field), ...flagFields(encoding)];
}
