/** A generation's opcodes, indexed for decoding. Each generation's table is built when it is first asked for. */
import { type Encoding, type Family, type OpcodeData, positionsOf, rawField, type SymbolicNames } from "./encoding.ts";
import { gfx10Encodings } from "./generations/gfx10_encodings.ts";
import { gfx1030Opcodes } from "./generations/gfx1030_opcodes.ts";
import type { Format, Opcode, OperandFile, OperandInfo, Variant } from "./instruction.ts";
import { buildLayout, type Layout, type Operands } from "./layout.ts";
import type { OperandType } from "./operand.ts";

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
  /** Where in `#forms` the encoding announced by a marker begins; 0 for the ordinary ones. */
  readonly #starts = new Uint16Array(MARKER_MASK + 1);

  constructor(family: Family, encodings: readonly Encoding[]) {
    this.family = family;
    this.dwords = encodings[0].dwords;
    this.#size = 2 ** positionsOf(family.opcode).length;
    const extensions = encodings.flatMap(({ markers }) => markers ? [markers] : []);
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
    const number = rawField(this.family.opcode, word0, word1);
    return this.#forms[number + this.#starts[word0 & MARKER_MASK]] ?? this.#forms[number];
  }
}

const ABSENT: OperandInfo = { file: "any", type: "none", dwords: 0 };

function parseOperands(text: string): Operands {
  return Object.fromEntries((text.match(/\S+/g) ?? []).map((operand) => {
    const [role, file, type, dwords] = operand.split(":");
    return [role, { file: file as OperandFile, type: type as OperandType, dwords: Number(dwords) }];
  }));
}

/** The opcodes of one generation. */
export class Table {
  /** By id. The first stands for words that are no instruction. */
  readonly opcodes: Opcode[] = [];
  readonly byName = new Map<string, Opcode>();
  /** Every opcode in every encoding that it has. */
  readonly forms: Form[] = [];
  readonly #names: SymbolicNames;
  readonly #byPrefix: (FamilyIndex | undefined)[] = new Array(2 ** PREFIX_BITS).fill(undefined);

  constructor(encodings: Record<string, Encoding>, data: OpcodeData) {
    this.#names = data.names;
    const indices = this.#indexFamilies(Object.values(encodings));
    this.#addOpcode("invalid", "invalid", {}, []);
    for (const [formIndices, operandText, opcodeText] of data.opcodes) {
      const operands = parseOperands(operandText);
      const rows = formIndices.map((index) => data.forms[index]);
      const usages = rows.map(([encoding, , letters]) => new Usage(encodings[encoding], letters, operands));
      const variants = usages.map(({ encoding }) => encoding.variant);
      for (const [, ownNumber, name] of opcodeText.matchAll(/(\d+)=(\w+)/g)) {
        const opcode = this.#addOpcode(name, usages[0].encoding.format, operands, variants);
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
      this.#byPrefix.fill(index, first, first + span);
      return [family, index];
    }));
  }

  #addOpcode(name: string, format: Format, operands: Operands, variants: readonly Variant[]): Opcode {
    const opcode: Opcode = {
      id: this.opcodes.length,
      name,
      format,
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

interface Generation {
  readonly processors: readonly string[];
  readonly load: () => Table;
  table?: Table;
}

const GENERATIONS: readonly Generation[] = [{
  processors: ["gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036", "gfx10-3-generic"],
  load: () => new Table(gfx10Encodings(), gfx1030Opcodes()),
}];

/** The processors that `tableFor` knows. */
export const supportedProcessors: readonly string[] = GENERATIONS.flatMap(({ processors }) => processors);

/** The table for a processor such as `gfx1030`, if it is supported. Processors of one generation share a table. */
export function tableFor(processor: string): Table | undefined {
  const generation = GENERATIONS.find(({ processors }) => processors.includes(processor));
  return generation && (generation.table ??= generation.load());
}
