/** Learns a generation's opcodes and names by disassembling. */
import { type Member, setRawField, type SymbolicNames } from "../../isa/amd/encoding.ts";
import type { Generation } from "../../isa/amd/generation.ts";
import { encodingsOf } from "../../isa/amd/generations/encodings.ts";
import { classifyBits, findForms, type FoundForm, textsOf, type Trial } from "./forms.ts";
import { type Disassembler, llvmDisassembler } from "./llvm_mc.ts";
import { findOperands } from "./operands.ts";

/** A form with the letters of its `FormRow`. */
export interface ClassifiedForm extends FoundForm {
  readonly letters: string;
}

/** An opcode's forms, the shortest first, and the operands of its `OpcodeRow`. */
export interface FoundOpcode {
  readonly forms: readonly ClassifiedForm[];
  readonly operands: string;
}

/** One of the assembler's names for a number. */
export type FoundName = readonly [kind: keyof SymbolicNames, value: number, name: string];

/** All that is learnt of a generation. */
export interface Findings {
  readonly opcodes: readonly FoundOpcode[];
  readonly names: readonly FoundName[];
}

/** The items that share a key, in the order of their first appearance. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(keyOf(item), [...groups.get(keyOf(item)) ?? [], item]);
  return groups;
}

const NAMED_FIELDS: readonly (readonly [keyof SymbolicNames, opcode: string, Member, values: number, RegExp])[] = [
  ["hardwareRegisters", "s_getreg_b32", "simm16", 64, /HW_REG_\w+/],
  ["messages", "s_sendmsg", "simm16", 256, /MSG_\w+(?=\))/],
  ["bufferFormats", "tbuffer_load_format_x", "bufferFormat", 128, /BUF_FMT_\w+/],
];

function findNames(disassemble: Disassembler, { major }: Generation, forms: readonly FoundForm[]): FoundName[] {
  return NAMED_FIELDS.flatMap(([kind, opcode, member, values, pattern]) => {
    const { encoding, words } = forms.find(({ name }) => name === opcode)!;
    // Before gfx11 a message has four bits, and those above are its operation.
    const trials = Array.from({ length: kind === "messages" && major < 11 ? 16 : values }, (_, value): Trial => {
      const copy = [...words];
      setRawField(encoding.fields[member]!, copy, value);
      return [encoding, copy];
    });
    return textsOf(disassemble, trials).flatMap((text, value): FoundName[] => {
      const name = pattern.exec(text)?.[0];
      return name === undefined ? [] : [[kind, value, name]];
    });
  });
}

/** Flipping bits is most of the work, so a form that looks the same in related generations is flipped once. */
const lettersSeen = new Map<string, string>();

function classify(disassemble: Disassembler, generation: Generation, forms: readonly FoundForm[]): ClassifiedForm[] {
  const layouts = new Map(forms.map(({ encoding }) => [encoding, ""]));
  for (const encoding of layouts.keys()) layouts.set(encoding, JSON.stringify(encoding));
  const kin = `${generation.major} ${generation.alignsVgprs} ${generation.flatScratch}`;
  const keyOf = ({ encoding, words, text }: FoundForm): string => `${kin} ${words} ${text} ${layouts.get(encoding)}`;
  const unseen = forms.filter((form) => !lettersSeen.has(keyOf(form)));
  classifyBits(disassemble, unseen).forEach((letters, index) => lettersSeen.set(keyOf(unseen[index]), letters));
  return forms.map((form) => ({ ...form, letters: lettersSeen.get(keyOf(form))! }));
}

/** Probes a generation that `llvm-mc` can disassemble. */
export function probe(program: string, generation: Generation): Findings {
  // Without this feature, llvm-mc does not show the halves of registers on gfx12.
  const halves = generation.major >= 11 ? ",+real-true16" : "";
  const [disassemble, inWave64] = [generation.waveSizes[0], 64].map((waveSize) =>
    llvmDisassembler(program, generation.name, `+wavefrontsize${waveSize}${halves}`)
  );
  const forms = classify(disassemble, generation, findForms(disassemble, generation, encodingsOf(generation)));
  const byName = [...groupBy(forms, ({ name }) => name).values()];
  const explicit = byName.map((own) => own.find(({ encoding }) => encoding.variant === "e64") ?? own[0]);
  const operands = findOperands(disassemble, inWave64, explicit);
  return {
    opcodes: byName.map((forms, index) => ({ forms, operands: operands[index] })),
    names: findNames(disassemble, generation, forms),
  };
}
