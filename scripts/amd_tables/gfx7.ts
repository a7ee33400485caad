/**
 * Learns gfx7, which `llvm-mc` assembles but cannot disassemble. Each opcode takes its operands and modifiers from a
 * gfx8 opcode of the same shape; assembling that one's text under the gfx7 mnemonic gives its encodings and numbers.
 */
import { type Encoding, type Field, flagFields, positionsOf, rawField } from "../../isa/amd/encoding.ts";
import type { Generation } from "../../isa/amd/generation.ts";
import { encodingsOf } from "../../isa/amd/generations/encodings.ts";
import { planFor, specialisation } from "./forms.ts";
import { llvmAssembler } from "./llvm_mc.ts";
import { meaningOf } from "./meanings.ts";
import { type ClassifiedForm, type Findings, type FoundOpcode, groupBy } from "./probe.ts";

/** How the mnemonics that gfx8 dropped or renamed derive from those of its opcodes with the same operands. */
const RELATIVES: readonly (readonly [gfx8: RegExp, gfx7: string])[] = [
  [/^v_(add|sub|subrev)_u32/, "v_$1_i32"],
  [/^v_cmp(x?)_(?!class)/, "v_cmps$1_"],
  [/^v_(lshl|lshr|ashr)rev_/, "v_$1_"],
  [/^v_(min|max|mac|rcp|rsq)_f32/, "v_$1_legacy_f32"],
  [/^v_(log|rcp|rsq)_f/, "v_$1_clamp_f"],
  [/^v_mad_f32/, "v_mullit_f32"],
  [/^v_mul_lo_u32/, "v_mul_lo_i32"],
  [/_atomic_s(min|max)/, "_atomic_f$1"],
  [/_atomic_cmpswap/, "_atomic_fcmpswap"],
  [/_atomic_sub/, "_atomic_rsub"],
];

interface Candidate {
  readonly name: string;
  readonly operands: string;
  readonly model: ClassifiedForm;
  readonly line: string;
}

/** Ways to write the operands of `model` that each encoding of gfx7 might accept. */
function spellings(name: string, { text, encoding }: ClassifiedForm): string[] {
  const operands = text.replace(/^\S+|\/\*.*?\*\//g, "");
  if (/^image.*cmpswap/.test(name)) return [`${name} v[0:1], v0, s[0:7] dmask:0x3`];
  if (name === "v_mqsad_u32_u8") return [`${name} v[4:7], v[0:1], v0, v[0:3]`];
  if (encoding.variant === "plain") return [name + operands];
  if (/^v_readlane/.test(name)) return [`${name} s0, v0, s0`];
  if (/^v_(lshl|lshr|ashr)_.64/.test(name)) return [`${name} v[0:1], v[0:1], v0`];
  if (/^v_(writelane|interp)/.test(name)) return [name + operands];
  const vectors = operands.replace(/(?<=, )s(0|\[0:1\])/g, "v$1");
  if (/^v_(mad.k|readfirstlane)/.test(name)) return [name + vectors];
  const masked = /cndmask|addc|subb/.test(name) ? vectors.replace(/v\[0:1\]$/, "s[0:1]") : vectors;
  const carried = /add|sub|div_scale|mad_.64/.test(name) ? masked.replace(/^( [^ ]+) v\[0:1\]/, "$1 s[0:1]") : masked;
  return [`${name}_e32${carried.replace(/s\[0:1\]/g, "vcc")}`, `${name}_e64${carried}`];
}

function candidatesFrom({ forms, operands }: FoundOpcode): Candidate[] {
  const model = forms.find(({ encoding }) => encoding.variant === "e64" && encoding.format !== "vintrp") ?? forms[0];
  const relatives = RELATIVES.flatMap(([gfx8, gfx7]) => gfx8.test(model.name) ? [model.name.replace(gfx8, gfx7)] : []);
  return [model.name, ...relatives].flatMap((name) => {
    const shifted = /^v_(lshl|lshr|ashr)_.64/.test(name);
    const own = shifted ? operands.replace(/src0(\S+) src1(\S+)/, "src0$2 src1$1") : operands;
    return spellings(name, model).map((line) => ({ name, operands: own, model, line }));
  });
}

function namedFields(encoding: Encoding): Map<string, Field> {
  const flags = flagFields(encoding);
  return new Map([
    ...Object.entries(encoding.fields),
    ...Object.keys(encoding.flags ?? {}).map((name, index) => [name, flags[index]] as const),
  ]);
}

/** A field is used as the model uses its field of the same name. */
function lettersFor({ model, operands }: Candidate, encoding: Encoding, words: readonly number[]): string {
  const letters: string[] = planFor(encoding).map((tried) => tried === undefined ? "." : "-");
  const models = namedFields(model.encoding);
  for (const [name, field] of namedFields(encoding)) {
    const source = models.get(name === "ADDR64" ? "OFFEN" : name);
    const modelled = source ? positionsOf(source).map((bit) => model.letters.at(-1 - bit)!) : [];
    // Only float results are clamped, and nothing has a modifier that is newer than gfx7.
    const absent = name === "clamp" && (!/(^| )dst:vector:(pk_)?f/.test(operands) || model.name.includes("_u8_"));
    const isOperand = /^(s?dst|src\d)$/.test(name);
    const used = isOperand ? new RegExp(`(^| )${name}:(?!dst|literal)`).test(operands) : modelled.includes("u");
    positionsOf(field).forEach((bit, index) => {
      const letter = absent ? "-" : /^(abs|neg)$/.test(name) ? modelled[index] : used ? "u" : modelled[0];
      if (letters[bit] === "u") return;
      letters[bit] = letter === "u" && (used || !isOperand) ? "u" : words[bit >> 5] >>> bit & 1 ? "1" : "-";
    });
  }
  return letters.reverse().join("");
}

/** The opcodes and names of gfx7, given those of gfx8. */
export function assembleGfx7(program: string, generation: Generation, gfx8: Findings): Findings {
  const assemble = llvmAssembler(program, generation.name, "+wavefrontsize64");
  const encodings = encodingsOf(generation);
  const longestFirst = Object.keys(encodings).sort((a, b) =>
    encodings[b].family.prefix.length - encodings[a].family.prefix.length
  );
  const candidates = gfx8.opcodes.flatMap(candidatesFrom);
  const found = new Map<string, ClassifiedForm & Candidate>();
  assemble(candidates.map(({ line }) => line)).forEach((words, index) => {
    if (words === undefined) return;
    const candidate = candidates[index];
    const meaning = meaningOf(candidate.name, generation.major);
    const bits = (words[0] >>> 0).toString(2).padStart(32, "0");
    const general = longestFirst.find((name) => bits.startsWith(encodings[name].family.prefix))!;
    const encodingName = specialisation(encodings, general, meaning)!;
    const encoding = encodings[encodingName];
    const number = rawField(encoding.family.opcode, words[0], words[1], 0);
    const key = `${encodingName} ${number}`;
    // The assembler takes the names of gfx8 for the carries too, and those of gfx7 come later.
    if (found.has(key) && !/^v_(add|sub|subrev)_i32/.test(candidate.name)) return;
    const letters = lettersFor(candidate, encoding, words);
    found.set(key, { ...candidate, meaning, encodingName, encoding, number, words, text: candidate.line, letters });
  });
  const uses = { hardwareRegisters: "s_getreg_b32 s0, hwreg", messages: "s_sendmsg sendmsg", bufferFormats: "" };
  const accepted = assemble(gfx8.names.map(([kind, , name]) => `${uses[kind]}(${name})`));
  return {
    opcodes: [...groupBy([...found.values()], ({ name }) => name).values()]
      .map((forms) => ({ forms, operands: forms[0].operands })),
    names: gfx8.names.filter((_, index) => accepted[index]),
  };
}
