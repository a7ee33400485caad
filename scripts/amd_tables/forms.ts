/** Finds which opcodes each encoding has, and what each bit does for each of them, by flipping one bit at a time. */
import {
  blankWords,
  type Encoding,
  type Encodings,
  type Field,
  flagFields,
  type Member,
  positionsOf,
  setRawField,
} from "../../isa/amd/encoding.ts";
import type { Generation } from "../../isa/amd/generation.ts";
import { EXEC_HI, EXEC_LO, NULL, VGPR0 } from "../../isa/amd/operand.ts";
import { operandCode } from "../../isa/amd/operand_codes.ts";
import { CRASH, type Disassembler } from "./llvm_mc.ts";
import { meaningOf } from "./meanings.ts";

/** An opcode in one encoding. */
export interface FoundForm {
  readonly name: string;
  readonly meaning: string;
  readonly encodingName: string;
  readonly encoding: Encoding;
  readonly number: number;
  /** A valid instance, and its text. */
  readonly words: readonly number[];
  readonly text: string;
}

/** Encodings that share a family with a more general one, by the meanings that use them. The first match wins. */
const SPECIALISED: readonly (readonly [encoding: string, mnemonics: RegExp])[] = [
  ["sop1_message", /^s_sendmsg_rtn/],
  ["sop2_mk", /^s_fmamk/],
  ["sopc_index", /^s_set_gpr_idx_on/],
  ["smem_probe", /^s_(atc_probe|(buffer_)?prefetch)/],
  ["vop2_lane", /^v_(read|write)lane/],
  ["vopd_x_mk", /^v_fmamk/],
  ["vopd_y_mk", /^v_fmamk/],
  ["vop2_mk", /^v_(fma|mad)mk/],
  ["vintrp_mov", /^v_interp_mov/],
  ["vop3_interp_mov", /^v_interp_mov/],
  ["vop3_interp", /^v_interp/],
  ["vop3_compare", /^v_cmp/],
  ["vop3_carry", /_co_|div_scale|mad_[iu]64/],
  ["vop3p_mix", /_mix/],
  ["vop3p_matrix", /mfma/],
  ["mtbuf", /^tbuffer/],
  ["ds_pair", /(read|write|wrxchg)2/],
  ["scratch", /^scratch_/],
  ["global", /^global_/],
];

type Seed = Readonly<Record<string, number>>;

/** Raw values of fields and flags to try in turn, where all zeros would be invalid or would hide an operand. */
function seedsOf(generation: Generation, encodingName: string): readonly Seed[] {
  const off = generation.major < 10 ? EXEC_HI : operandCode(generation, NULL);
  const returning = { GLC: 1, hint: 1 };
  const vectors = { src0: VGPR0, src1: VGPR0, src2: VGPR0 };
  const images: Seed[] = [{ dmask: 1 }, { dmask: 15, UNORM: 1, R128: 1 }, { dmask: 15, R128: 1 }];
  const seeds: Readonly<Record<string, readonly Seed[]>> = {
    smem: [{ IMM: 1, SOE: 1 }, {}],
    smem_probe: [{ IMM: 1, SOE: 1 }],
    vopc_sdwa: [{ sdst: 0x80 }, {}],
    // From gfx11 on, some bits of op_sel show only as the half of a vector register.
    vop3: generation.major < 11 ? [{}] : [{ src0: VGPR0, src1: VGPR0 }, {}],
    vop3_compare: generation.major < 11 ? [{}] : [{ src0: VGPR0, src1: VGPR0 }, { sdst: EXEC_LO }],
    vop3p: [{}, { opSelHi: 7 }, vectors, { ...vectors, opSelHi: 7 }],
    vop3p_matrix: [vectors, { ...vectors, ACC: 1 }],
    vinterp: [vectors],
    ds: [{}, { GDS: 1 }],
    flat: [{ ...returning, base: generation.major < 10 ? 0 : off }],
    scratch: [{ base: off, SVE: 1 }],
    global: [{ ...returning, base: off }, { base: off }, {}],
    mubuf: [{ ...returning, OFFEN: 1 }, { OFFEN: 1 }, {}, { LDS: 1 }],
    mtbuf: [{ OFFEN: 1 }],
    mimg: images,
    vsample: images,
    exp: [{ dmask: 15 }],
  };
  return seeds[encodingName.replace(/_dpp\d+$/, "")] ?? [{}];
}

/** Fields of which an opcode may use only some bits, such as those with one for each source. */
const PARTIAL: readonly Member[] = ["abs", "neg", "negHi", "opSel", "opSelHi", "sext", "broadcast"];
const MARKER_BITS = 9;
const S_NOP = 0xbf800000;

/** Words to ask about, and the encoding that they are meant to have. */
export type Trial = readonly [encoding: Encoding, words: readonly number[]];

/** The text of each trial, or "" if it is invalid. A padding word stands in for any literal. */
export function textsOf(disassemble: Disassembler, trials: readonly Trial[]): string[] {
  return disassemble(trials.map(([, words]) => [...words, S_NOP, S_NOP])).map(([line = ""], index) =>
    line === CRASH ? "" : line.split(" :: ")[trials[index][0].family.second ? 1 : 0] ?? ""
  );
}

function mnemonicOf(text: string): string {
  return text.split(" ")[0].replace(/(_e32|_e64)?(_sdwa|_dpp)?$/, "");
}

/** An opcode with no source ignores a marker that it cannot honour, and is then its plain self, with no modifiers. */
function isInstance(encoding: Encoding, text: string): boolean {
  return encoding.markers === undefined ? text !== "" : /src0_sel:|row_mask:|dpp8:/.test(text);
}

/** The name of the encoding that an opcode with this meaning has, among those with the family of `encodingName`. */
export function specialisation(encodings: Encodings, encodingName: string, meaning: string): string | undefined {
  const { family } = encodings[encodingName];
  const siblings = SPECIALISED.filter(([name]) => encodings[name]?.family === family);
  const own = encodingName.replace(/_(dpp\d+|sdwa)$/, "");
  const special = siblings.find(([, meanings]) => meanings.test(meaning))?.[0];
  return special === own || special === undefined && !siblings.some(([name]) => name === own) ? encodingName : special;
}

function seededWords(encoding: Encoding, number: number, seed: Seed): number[] {
  const words = blankWords(encoding, number);
  for (const [name, field] of Object.entries(encoding.fields)) {
    if (name in seed) setRawField(field, words, seed[name]);
  }
  // An odd destination in the first half makes that of the second half even.
  if (encoding.family.second) words[1] |= 1 << 24;
  for (const [name, bit] of Object.entries(encoding.flags ?? {})) words[bit >> 5] |= (seed[name] ?? 0) << bit;
  return words;
}

/** Every valid pair of an opcode and an encoding, in the order of `encodings`. */
export function findForms(disassemble: Disassembler, generation: Generation, encodings: Encodings): FoundForm[] {
  const prefixes = Object.values(encodings).map(({ family }) => family.prefix);
  const trials = Object.entries(encodings).flatMap(([encodingName, encoding]) => {
    const longer = prefixes.filter((prefix) => prefix.length > encoding.family.prefix.length);
    const seeds = seedsOf(generation, encodingName);
    return Array.from({ length: 2 ** positionsOf(encoding.family.opcode).length }, (_, number) => number)
      .flatMap((number) =>
        seeds.map((seed) => ({ encodingName, encoding, number, words: seededWords(encoding, number, seed) }))
      )
      .filter(({ words }) =>
        !longer.some((prefix) => (words[0] >>> 0).toString(2).padStart(32, "0").startsWith(prefix))
      );
  });
  const found = new Map<string, FoundForm>();
  textsOf(disassemble, trials.map(({ encoding, words }) => [encoding, words])).forEach((text, index) => {
    const { encodingName, encoding, number } = trials[index];
    const key = `${encodingName} ${number}`;
    if (!isInstance(encoding, text) || found.has(key)) return;
    const name = mnemonicOf(text);
    const meaning = meaningOf(name, generation.major);
    if (specialisation(encodings, encodingName, meaning) !== encodingName) return;
    found.set(key, { name, meaning, text, ...trials[index] });
  });
  return [...found.values()];
}

/** For each form, the letters of a `FormRow`. */
export function classifyBits(disassemble: Disassembler, forms: readonly FoundForm[]): string[] {
  const plans = forms.map(({ encoding }) => planFor(encoding));
  const answers = textsOf(
    disassemble,
    forms.flatMap(({ encoding, words }, index) =>
      plans[index].flatMap((tried, bit): Trial[] =>
        tried === bit ? [[encoding, words.with(bit >> 5, words[bit >> 5] ^ 1 << bit)]] : []
      )
    ),
  );
  let next = 0;
  return forms.map(({ encoding, words, text }, index) => {
    const flipped = plans[index].map((tried, bit) => tried === bit ? answers[next++] : "");
    const letters = plans[index].map((tried, bit): string => {
      if (tried === undefined) return ".";
      const answer = flipped[tried];
      // With op_sel set for a source that is not there, llvm-mc falls back to a reading that has no halves.
      if (answer !== "" && text.includes(".l") && !/\.[lh]/.test(answer)) return "-";
      const allowed = isInstance(encoding, answer) && mnemonicOf(answer) === mnemonicOf(text);
      return !allowed ? String(words[bit >> 5] >>> bit & 1) : answer === text ? "-" : "u";
    });
    for (const positions of wholeFields(encoding).map(positionsOf)) {
      if (positions.some((bit) => letters[bit] === "u")) positions.forEach((bit) => letters[bit] = "u");
    }
    // llvm-mc prints some bits that only other generations have.
    const described = [...Object.values(encoding.fields), ...flagFields(encoding)].flatMap(positionsOf);
    letters.forEach((letter, bit) => letters[bit] = letter === "u" && !described.includes(bit) ? "-" : letter);
    // One flip cannot show these: DPP8 has FI in its marker, only some counts of image addresses are valid, and a 64-bit
    // instruction has only a few DPP controls.
    const { nsa, addresses, dppControl, fetchInactive } = encoding.fields;
    for (const hidden of [nsa, addresses, dppControl, encoding.variant === "dpp8" ? fetchInactive : undefined]) {
      if (hidden) positionsOf(hidden).forEach((bit) => letters[bit] = "u");
    }
    return letters.reverse().join("");
  });
}

/** Fields whose bits all fare alike, so that flipping the lowest is enough. */
const UNIFORM: readonly Member[] = ["dppControl", "rowMask", "bankMask", "offset", "offset1", "addresses"];

/** For each bit, the one whose flip shows what it does; none for those that tell what instruction this is. */
export function planFor(encoding: Encoding): (number | undefined)[] {
  const { family, markers, fields, dwords } = encoding;
  const plan: (number | undefined)[] = Array.from({ length: 32 * dwords }, (_, bit) => bit);
  for (const field of UNIFORM.flatMap((member) => fields[member] ?? [])) {
    for (const bit of positionsOf(field)) plan[bit] = field.bit;
  }
  if (encoding.variant === "dual") {
    const own = Object.values(fields).flatMap(positionsOf);
    return plan.map((tried, bit) => own.includes(bit) ? tried : undefined);
  }
  for (const bit of positionsOf(family.opcode)) plan[bit] = undefined;
  const marker = 32 * (family.markerWord ?? 0);
  if (markers) plan.fill(undefined, marker, marker + MARKER_BITS);
  return plan.fill(undefined, 32 - family.prefix.length, 32);
}

/** The fields that an opcode uses either whole or not at all. */
function wholeFields(encoding: Encoding): Field[] {
  const partial: readonly string[] = encoding.format === "smem" ? ["simm16"] : PARTIAL;
  const fields = Object.entries(encoding.fields).filter(([member]) => !partial.includes(member));
  return [...fields.map(([, field]) => field), ...flagFields(encoding)];
}
