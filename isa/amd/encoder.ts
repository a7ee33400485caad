/** Encodes an instruction: the inverse of `decoder.ts`, from the same forms and fields. */
import { blankWords, type Field, type Role } from "./encoding.ts";
import { addressGroups } from "./image_operands.ts";
import { Flag, type Instruction } from "./instruction.ts";
import type { Layout, ModifierField } from "./layout.ts";
import { AGPR0, EXEC_HI, INLINE_ZERO, LITERAL, NONE, NULL, VCC_LO, VGPR0 } from "./operand.ts";
import { type Form, LACKING, type Table } from "./table.ts";

/** The most words in an instruction: an image one that lists 13 addresses. */
export const MAX_DWORDS = 5;

const HIGH_HALF = 0x80;

// A load by a computed key would be several times slower than these switches.
// deno-fmt-ignore
/** The operand that an instruction has in a role. */
export function operandIn(instruction: Instruction, role: Role): number {
  switch (role) {
    case "dst": return instruction.dst;
    case "src0": return instruction.src0;
    case "src1": return instruction.src1;
    case "src2": return instruction.src2;
    case "sdst": return instruction.sdst;
    case "addr": return instruction.addr;
    case "data": return instruction.data;
    case "base": return instruction.base;
    case "soffset": return instruction.soffset;
    case "data1": return instruction.data1;
    case "sampler": return instruction.sampler;
    case "src3": return instruction.src3;
  }
}

// deno-fmt-ignore
/** The value that an instruction has for a field other than an operand's or a list of addresses. */
export function modifierIn(instruction: Instruction, member: ModifierField["member"]): number {
  switch (member) {
    case "flags": return instruction.flags;
    case "simm16": return instruction.simm16;
    case "offset": return instruction.offset;
    case "clamp": return instruction.clamp ? 1 : 0;
    case "neg": return instruction.neg;
    case "abs": return instruction.abs;
    case "omod": return instruction.omod;
    case "opSel": return instruction.opSel;
    case "nsa": case "addresses": return 0;
    default: return Number(instruction[member]);
  }
}

function put(field: Field, value: number, words: Int32Array, at: number): void {
  const raw = (value ^ field.flip) >> field.scale;
  words[at + (field.bit >> 5)] |= (raw & (1 << field.width) - 1) << field.bit;
  if (field.upperWidth === 0) return;
  words[at + (field.upperBit >> 5)] |= (raw >> field.width & (1 << field.upperWidth) - 1) << field.upperBit;
}

/** Whether a word of its own follows the instruction with its `literal`. */
export function hasLiteral({ src0, src1, src2 }: Instruction): boolean {
  return src0 === LITERAL || src1 === LITERAL || src2 === LITERAL;
}

/**
 * Turns instructions of gfx9 and later into words. An instruction is as the decoder gives it, but needs neither `size`
 * nor the flags that only say how its operands were encoded. Dual issue and accumulation registers are not supported.
 */
export class Encoder {
  readonly table: Table;
  /** By opcode id. */
  readonly #forms: Form[][];
  /** By operand code, what stands for it in a field. */
  readonly #fields = new Uint16Array(AGPR0);

  /** By opcode id and encoding, the words that it takes, once that has been asked. SDWA and DPP take the same. */
  readonly #dwords: Uint8Array;

  constructor(table: Table) {
    this.table = table;
    this.#dwords = new Uint8Array(4 * table.opcodes.length);
    this.#forms = table.opcodes.map(() => []);
    for (const form of table.forms) this.#forms[form.opcode.id].push(form);
    table.codes.forEach((code, field) => this.#fields[code & ~LACKING] = field);
  }

  /** The form of an opcode with this `variant` and `long`, if the opcode is this table's and has one. */
  formOf(opcode: Instruction["opcode"], variant: Instruction["variant"], long: boolean): Form | undefined {
    if (opcode.generation !== this.table.generation) return undefined;
    const forms = this.#forms[opcode.id];
    for (let i = 0; i < forms.length; i++) {
      const { layout } = forms[i].usage;
      if (layout.variant === variant && layout.long === long) return forms[i];
    }
    return undefined;
  }

  /** The bytes that an instruction takes. */
  sizeOf(instruction: Instruction): number {
    const { opcode, variant, long } = instruction,
      at = 4 * opcode.id + (long ? 2 : 0) + (variant === "e32" || variant === "e64" ? 1 : 0);
    const dwords = this.#dwords[at] ||= this.#required(instruction).usage.layout.dwords;
    return 4 * (dwords + (hasLiteral(instruction) ? 1 : this.#addressDwords(instruction)));
  }

  /** Writes an instruction that keeps the rules of `legality.ts` from `words[at]` on, and gives the index after it. */
  encode(instruction: Instruction, words: Int32Array, at: number): number {
    const form = this.#required(instruction), { encoding, layout } = form.usage;
    const end = at + this.sizeOf(instruction) / 4, { operands, modifiers } = layout;
    words.fill(0, at, end);
    let { opSel } = instruction;
    for (let i = 0; i < operands.length; i++) {
      const { role, field, highHalf } = operands[i], code = this.#operand(instruction, role);
      if (code !== NONE) put(field, code | (opSel & highHalf ? HIGH_HALF : 0), words, at);
      opSel &= ~highHalf;
    }
    for (let i = 0; i < modifiers.length; i++) {
      put(modifiers[i].field, this.#modifier(instruction, modifiers[i].member), words, at);
    }
    blankWords(encoding, form.number).forEach((blank, i) => {
      words[at + i] = words[at + i] & layout.used[i] | layout.fixedValue[i] | blank;
    });
    // DPP8 has a second marker for FI.
    if (layout.variant === "dpp8" && instruction.fetchInactive) words[at + (encoding.family.markerWord ?? 0)] ^= 1;
    this.#fill(instruction, layout, words, at);
    if (hasLiteral(instruction)) words[end - 1] = instruction.literal;
    else if (instruction.nsa !== undefined) this.#listAddresses(instruction, words, at);
    return end;
  }

  #required({ opcode, variant, long }: Instruction): Form {
    const form = variant === "dual" ? undefined : this.formOf(opcode, variant, long);
    if (form === undefined) {
      throw new Error(`cannot encode ${opcode.name} as ${variant} for ${this.table.generation.name}`);
    }
    return form;
  }

  /** What goes in an operand's field, or `NONE` to leave it clear. */
  #operand(instruction: Instruction, role: Role): number {
    const { opcode: { format, generation: { major } }, addr, base, soffset } = instruction;
    let code = operandIn(instruction, role);
    if (role === "base" && base === NONE) {
      code = major < 10 || major === 10 && format === "scratch" && addr === NONE ? EXEC_HI : NULL;
    } else if (role === "soffset" && format === "smem") {
      if (major < 10 && (this.#flags(instruction) & Flag.SOE) === 0) return NONE;
      if (soffset === NONE) code = NULL;
    } else if (role === "sdst" && instruction.variant === "sdwa") {
      return code === VCC_LO ? NONE : this.#fields[code] | INLINE_ZERO;
    } else if (format === "exp" && instruction.flags & Flag.COMPR) {
      const { src0, src1, src2, src3 } = instruction;
      code = role === "src0" ? Math.max(src0, src1) : role === "src1" ? Math.max(src2, src3) : NONE;
    }
    return code === NONE ? NONE : this.#fields[code];
  }

  /** The flags, with those that follow from the operands. */
  #flags({ opcode: { format, generation }, flags, addr, soffset, offset }: Instruction): number {
    if (format === "scratch") return addr === NONE ? flags : flags | Flag.SVE;
    if (format !== "smem" || generation.major >= 10) return flags;
    if (soffset === NULL || soffset === NONE) return flags | Flag.IMM;
    return offset === 0 ? flags : flags | Flag.IMM | Flag.SOE;
  }

  #modifier(instruction: Instruction, member: ModifierField["member"]): number {
    if (member === "flags") return this.#flags(instruction);
    if (member === "nsa") return this.#addressDwords(instruction);
    const { format, generation } = instruction.opcode;
    // Before gfx10, the field for a scalar load's offset holds its register when there is no constant.
    if (member === "offset" && format === "smem" && generation.major < 10) {
      const flags = this.#flags(instruction);
      if ((flags & (Flag.IMM | Flag.SOE)) === 0) return this.#fields[instruction.soffset];
    }
    return modifierIn(instruction, member);
  }

  /** Gives the fields that are not in use what LLVM's assembler does. */
  #fill({ opcode }: Instruction, { fillers, long, format }: Layout, words: Int32Array, at: number): void {
    for (let i = 0; i < fillers.length; i++) {
      const { word, value } = fillers[i];
      if (
        long && (word === 0 || format === "vop3p" && value >>> 27 !== 0) || format === "mubuf" && opcode.base.dwords > 0
      ) {
        words[at + word] |= value;
      }
    }
  }

  #addressDwords(instruction: Instruction): number {
    if (instruction.nsa === undefined || this.table.generation.major === 12) return 0;
    return addressGroups(instruction).length + 2 >> 2;
  }

  /** The first address is in its own field. The rest are a byte each, and gfx12 has its fifth in the second word. */
  #listAddresses(instruction: Instruction, words: Int32Array, at: number): void {
    const start = this.table.generation.major === 12 ? 8 : 7;
    let next = 0;
    addressGroups(instruction).forEach((dwords, index) => {
      const byte = start === 8 && index === 4 ? 7 : start + index;
      if (index > 0) words[at + (byte >> 2)] |= instruction.nsa![next] - VGPR0 << 8 * byte;
      next += dwords;
    });
  }
}

const encoders = new WeakMap<Table, Encoder>();

/** The encoder for a table. */
export function encoderFor(table: Table): Encoder {
  if (!encoders.has(table)) encoders.set(table, new Encoder(table));
  return encoders.get(table)!;
}
