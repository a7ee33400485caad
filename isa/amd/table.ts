/** A generation's opcodes, indexed for decoding. Each generation's table is built when it is first asked for. */
import { type Encoding, type Family, type OpcodeData, positionsOf, rawField, type SymbolicNames } from "./encoding.ts";
import { type Generation, generationOf, generations } from "./generation.ts";
import { encodingsOf } from "./generations/encodings.ts";
import { gfx10Opcodes } from "./generations/gfx10_opcodes.ts";
import { gfx11Opcodes } from "./generations/gfx11_opcodes.ts";
import { gfx7Opcodes } from "./generations/gfx7_opcodes.ts";
import { gfx8Opcodes } from "./generations/gfx8_opcodes.ts";
import { type Format, type Opcode, OPERAND_FILES, type OperandInfo, type Variant } from "./instruction.ts";
import { buildLayout, type Layout, type Operands } from "./layout.ts";
import { AGPR0, type OperandType } from "./operand.ts";
import { lacksOperand, operandCode } from "./operand_codes.ts";

/** An encoding as a group of like opcodes uses it. */
export class Usage {
  readonly encoding: Encoding;
  readonly #letters: string;
  readonly #operands: Operands;
  #layout: Layout | undefined = undefined;

  constructor(encoding: Encoding, letters: string, operands: Operands) {
    this.encoding = encoding;
    this.#letters = letters;
    this.#operands = operands;
  }

  get layout(): Layout {
    return this.#layout ??= buildLayout(this.encoding, this.#letters, this.#operands);
  }
}

/** An opcode in one of its encodings. */
export interface Form {
  readonly opcode: Opcode;
  /** The value of the opcode field. */
  readonly number: number;
  readonly usage: Usage;
}

const PREFIX_BITS = 9;
const MARKER_MASK = 0x1ff;

/** The forms of a family, by opcode number and then by marker. */
class FamilyIndex {
  readonly family: Family;
  /** The length of its ordinary encodings. */
  readonly dwords: number;
  readonly #forms: (Form | undefined)[];
  readonly #size: number;
  readonly #markerWord: number;
  /** Where in `#forms` the encoding announced by a marker begins; 0 for the ordinary ones. */
  readonly #starts = new Uint16Array(MARKER_MASK + 1);

  constructor(family: Family, encodings: readonly Encoding[]) {
    this.family = family;
    this.dwords = encodings[0].dwords;
    this.#size = 2 ** positionsOf(family.opcode).length;
    this.#markerWord = family.markerWord ?? 0;
    const extensions = [
      ...new Map(encodings.flatMap(({ markers }) => markers ? [[markers[0], markers]] : [])).values(),
    ];
    extensions.forEach((markers, index) =>
      markers.forEach((marker) => this.#starts[marker] = (index + 1) * this.#size)
    );
    this.#forms = new Array(this.#size * (extensions.length + 1)).fill(undefined);
  }

  add(form: Form): void {
    const { markers } = form.usage.encoding;
    this.#forms[form.number + (markers ? this.#starts[markers[0]] : 0)] = form;
  }

  find(word0: number, word1: number): Form | undefined {
    const number = rawField(this.family.opcode, word0, word1, 0);
    const marker = (this.#markerWord === 0 ? word0 : word1) & MARKER_MASK;
    return this.#forms[number + this.#starts[marker]] ?? this.#forms[number];
  }
}

const ABSENT: OperandInfo = { file: "any", type: "none", dwords: 0, dwords64: 0, half: false };

/** Set in an entry of `Table.codes` for an operand that the generation lacks. */
export const LACKING = 1 << 15;

function parseOperands(text: string): Operands {
  return Object.fromEntries((text.match(/\S+/g) ?? []).map((operand) => {
    const [role, fileText, type, widths, half] = operand.split(":");
    // A string from the source compares faster than one that was cut from another.
    const file = OPERAND_FILES.find((file) => file === fileText)!;
    const [dwords, dwords64 = type === "mask" ? 2 : dwords] = widths.split("/").map((width) => parseInt(width));
    return [role, { file, type: type as OperandType, dwords, dwords64, half: half !== undefined }];
  }));
}

function parseNames({ names }: OpcodeData, member: number): SymbolicNames {
  const parsed: Record<keyof SymbolicNames, string[]> = { hardwareRegisters: [], messages: [], bufferFormats: [] };
  for (const [members, kind, text] of names) {
    if (members & member) {
      for (const [, number, name] of text.matchAll(/(\d+)=(\w+)/g)) parsed[kind][+number] = name;
    }
  }
  return parsed;
}

/** gfx9 began to keep the other half, in its new 16-bit opcodes and in the multiply-adds. */
function keepsHighHalf({ major }: Generation, name: string, format: Format): boolean {
  if (major !== 9) return major > 9;
  return format === "vop3" || format === "vop3p"
    ? !name.includes("legacy")
    : /^v_(mac|mad[am]k|interp_p2)_f16/.test(name);
}

/** The opcodes of one generation: all that `llvm-mc` knows for it. */
export class Table {
  readonly generation: Generation;
  /** By id. The first stands for words that are no instruction. */
  readonly opcodes: Opcode[] = [];
  readonly byName = new Map<string, Opcode>();
  /** Every opcode in every encoding that it has. */
  readonly forms: Form[] = [];
  /** The operand code for each value of an operand's field, perhaps with `LACKING`. */
  readonly codes = new Uint16Array(AGPR0);
  readonly #names: SymbolicNames;
  readonly #byPrefix: (FamilyIndex | undefined)[] = new Array(2 ** PREFIX_BITS).fill(undefined);
  #secondHalves: FamilyIndex | undefined = undefined;

  constructor(generation: Generation, data: OpcodeData) {
    const encodings = encodingsOf(generation);
    const member = 1 << data.generations.indexOf(generation.name);
    this.generation = generation;
    this.#names = parseNames(data, member);
    for (let encoded = 0; encoded < AGPR0; encoded++) {
      const code = operandCode(generation, encoded);
      this.codes[encoded] = lacksOperand(generation, code) ? code | LACKING : code;
    }
    const indices = this.#indexFamilies(Object.values(encodings));
    this.#addOpcode("invalid", "invalid", "invalid", {}, []);
    for (const [members, formIndices, operandText, opcodeText] of data.opcodes) {
      if ((members & member) === 0) continue;
      const operands = parseOperands(operandText);
      const rows = formIndices.map((index) => data.forms[index]);
      const usages = rows.map(([encoding, , letters]) => new Usage(encodings[encoding], letters, operands));
      const variants = usages.map(({ encoding }) => encoding.variant);
      for (const [, ownNumber, name, meaning = name] of opcodeText.matchAll(/(\d+)=(\w+)(?:>(\w+))?/g)) {
        const opcode = this.#addOpcode(name, meaning, usages[0].encoding.format, operands, variants);
        this.byName.set(name, opcode);
        for (let i = 0; i < usages.length; i++) {
          const form = { opcode, number: Number(ownNumber) + rows[i][1], usage: usages[i] };
          this.forms.push(form);
          indices.get(form.usage.encoding.family)!.add(form);
        }
      }
    }
  }

  /** The form of the instruction that begins with these words. */
  find(word0: number, word1: number): Form | undefined {
    return this.#byPrefix[word0 >>> 32 - PREFIX_BITS]?.find(word0, word1);
  }

  /** The form of the second half of the dual instruction that begins with this word. */
  findSecond(word0: number): Form | undefined {
    return this.#secondHalves?.find(word0, 0);
  }

  /** The likely length of an instruction that `find` does not know. */
  dwordsOfUnknown(word0: number): number {
    return this.#byPrefix[word0 >>> 32 - PREFIX_BITS]?.dwords ?? 1;
  }

  #indexFamilies(encodings: readonly Encoding[]): Map<Family, FamilyIndex> {
    const families = [...new Set(encodings.map(({ family }) => family))].sort((a, b) =>
      a.prefix.length - b.prefix.length
    );
    return new Map(families.map((family) => {
      const index = new FamilyIndex(family, encodings.filter((encoding) => encoding.family === family));
      const span = 2 ** (PREFIX_BITS - family.prefix.length);
      const first = parseInt(family.prefix, 2) * span;
      if (family.second) this.#secondHalves = index;
      else this.#byPrefix.fill(index, first, first + span);
      return [family, index];
    }));
  }

  #addOpcode(name: string, meaning: string, format: Format, operands: Operands, variants: readonly Variant[]): Opcode {
    const opcode: Opcode = {
      id: this.opcodes.length,
      name,
      meaning,
      generation: this.generation,
      format,
      keepsHighHalf: keepsHighHalf(this.generation, name, format),
      dst: operands.dst ?? ABSENT,
      sdst: operands.sdst ?? ABSENT,
      src0: operands.src0 ?? ABSENT,
      src1: operands.src1 ?? ABSENT,
      src2: operands.src2 ?? ABSENT,
      data: operands.data ?? ABSENT,
      data1: operands.data1 ?? ABSENT,
      addr: operands.addr ?? ABSENT,
      base: operands.base ?? ABSENT,
      variants,
      names: this.#names,
    };
    this.opcodes.push(opcode);
    return opcode;
  }
}

function opcodesOf({ major }: Generation): OpcodeData {
  return major === 7 ? gfx7Opcodes() : major < 10 ? gfx8Opcodes() : major === 10 ? gfx10Opcodes() : gfx11Opcodes();
}

const tables = new Map<Generation, Table>();

/** The processors that `tableFor` knows. */
export const supportedProcessors: readonly string[] = generations.flatMap(({ processors }) => processors);

/**
 * The table for a processor such as `gfx1030` or `gfx90a:xnack-`, if it is supported. Processors of one generation
 * share a table.
 */
export function tableFor(processor: string): Table | undefined {
  const generation = generationOf(processor);
  if (generation === undefined) return undefined;
  if (!tables.has(generation)) tables.set(generation, new Table(generation, opcodesOf(generation)));
  return tables.get(generation);
}
