/**
 * Decodes one instruction: finds its form in the table, copies each field of that form to its member of
 * `Instruction`, and then makes the implicit operands explicit.
 */
import { readField, type Role } from "./encoding.ts";
import type { Generation } from "./generation.ts";
import { completeImage } from "./image_operands.ts";
import { Dpp, Flag, Instruction, Select, Unused, type WaveSize } from "./instruction.ts";
import type { Layout, ModifierField } from "./layout.ts";
import { completeMemoryOperands, hasLiteralOffset, useAccumulators } from "./memory_operands.ts";
import { EXEC_HI, INLINE_ZERO, LITERAL, VCC_LO, VGPR0, VGPR_COUNT } from "./operand.ts";
import { type Form, LACKING, type Table } from "./table.ts";
import { checkOperand, refuse, reject } from "./validity.ts";

/** The bit of a vector register's number that picks its high half. */
const HIGH_HALF = 0x80;
const LAST_PARAMETER = 2;

/**
 * Decodes the instruction at `words[index]`, which is loaded at `address`. It never throws: what is not understood, or
 * is cut off by the end of `words`, comes back with the reason in `invalid`.
 */
export function decode(
  table: Table,
  words: Int32Array,
  index: number,
  address: number,
  waveSize: WaveSize,
): Instruction {
  const available = words.length - index;
  if (index < 0 || available <= 0) return unknown(table, 0, 1, address, "there is no code here");
  const word0 = words[index];
  const word1 = available > 1 ? words[index + 1] : 0;
  const form = table.find(word0, word1);
  if (form === undefined) {
    return unknown(table, word0, Math.min(table.dwordsOfUnknown(word0), available), address, "unknown opcode");
  }
  const instruction = decodeForm(table, form, words, index, address, waveSize);
  if (instruction.variant !== "dual") return instruction;
  const second = table.findSecond(word0);
  if (second === undefined) return unknown(table, word0, 2, address, "unknown opcode");
  return pairHalves(instruction, decodeForm(table, second, words, index, address, waveSize), waveSize);
}

function decodeForm(
  table: Table,
  { opcode, usage }: Form,
  words: Int32Array,
  index: number,
  address: number,
  waveSize: WaveSize,
): Instruction {
  const { layout } = usage;
  const available = words.length - index;
  let { dwords } = layout;
  const word0 = words[index];
  const word1 = available > 1 ? words[index + 1] : 0;
  const word2 = available > 2 ? words[index + 2] : 0;
  const instruction = new Instruction(opcode, address);
  instruction.variant = layout.variant;
  instruction.long = layout.long;
  instruction.opSelHi = layout.opSelHi;

  const { fixed, fixedValue, used, idle, modifiers, modifierBits: own } = layout;
  const wrong0 = word0 & fixed[0] ^ fixedValue[0];
  const wrong1 = word1 & fixed[1] ^ fixedValue[1];
  const wrong2 = word2 & fixed[2] ^ fixedValue[2];
  if ((wrong0 | wrong1 | wrong2) !== 0) {
    reject(instruction, `${bitName([wrong0, wrong1, wrong2])} has a value that ${opcode.name} does not allow`);
  }

  const used0 = word0 & used[0];
  const used1 = word1 & used[1];
  const used2 = word2 & used[2];
  let hasLiteral = readOperands(instruction, layout, table.codes, used0, used1, used2, waveSize);
  const modified = own === undefined || (used0 & own[0] | used1 & own[1] | used2 & own[2]) !== 0;
  for (let i = 0; modified && i < modifiers.length; i++) {
    const { member, field } = modifiers[i];
    const value = readField(field, used0, used1, used2);
    if (member === "nsa") dwords += value;
    else setModifier(instruction, member, value);
  }
  if (dwords === 1 && layout.format === "smem") hasLiteral = hasLiteralOffset(instruction);
  if (hasLiteral) {
    if (!layout.takesLiteral) reject(instruction, "this encoding takes no literal");
    else if (++dwords <= available) instruction.literal = words[index + dwords - 1];
  }
  if (dwords > available) {
    return unknown(table, word0, available, address, `the code ends in the middle of ${opcode.name}`);
  }
  instruction.size = 4 * dwords;

  if ((word0 & idle[0] | word1 & idle[1] | word2 & idle[2]) !== 0) {
    checkIdleBits(instruction, layout, [word0 & idle[0], word1 & idle[1], word2 & idle[2]]);
  }
  if (layout.variant !== "plain") completeVector(instruction);
  else if (layout.format === "mimg") completeImage(instruction, words.subarray(index, index + dwords));
  else completeMemoryOperands(instruction);
  if (instruction.flags >= Flag.ACC) useAccumulators(instruction);
  return instruction;
}

function completeVector(instruction: Instruction): void {
  const { opcode, variant } = instruction;
  if (variant === "sdwa") checkSdwa(instruction);
  else if (variant === "dpp16") checkDpp(instruction);
  if (instruction.target > LAST_PARAMETER) refuse(instruction, "the parameter is reserved");
  if (instruction.long) {
    if (
      variant !== "e64" && opcode.generation.name === "gfx1100" && instruction.src1 >= 0 && instruction.src1 < VGPR0
    ) {
      refuse(instruction, "with DPP, the second source must be a vector register");
    }
    return;
  }
  // An accumulator is the same half as the destination.
  if (opcode.src2.file === "dst") instruction.opSel |= instruction.opSel >> 1 & 4;
}

/** The halves share a literal, and write one even register and one odd. */
function pairHalves(first: Instruction, second: Instruction, waveSize: WaveSize): Instruction {
  if (second.variant !== "dual") return second;
  first.second = second;
  first.size = second.size = Math.max(first.size, second.size);
  first.literal = second.literal |= first.literal;
  second.dst |= ~first.dst & 1;
  if (second.opcode.src2.file === "dst") second.src2 = second.dst;
  if (second.malformed) reject(first, second.invalid);
  else refuse(first, second.invalid);
  if (waveSize === 64) refuse(first, "dual issue needs a wave of 32");
  return first;
}

function unknown(table: Table, word: number, dwords: number, address: number, reason: string): Instruction {
  const instruction = new Instruction(table.opcodes[0], address);
  instruction.size = 4 * dwords;
  instruction.literal = word;
  reject(instruction, reason);
  return instruction;
}

function bitName(words: readonly number[]): string {
  const index = words.findIndex((bits) => bits !== 0);
  return `encoding bit ${32 * index + 31 - Math.clz32(words[index] & -words[index])}`;
}

/** Fills in every operand, and returns whether any is the literal. */
function readOperands(
  instruction: Instruction,
  layout: Layout,
  codes: Uint16Array,
  word0: number,
  word1: number,
  word2: number,
  waveSize: WaveSize,
): boolean {
  const { operands, implicit } = layout;
  const { opcode } = instruction;
  const wide = waveSize === 64;
  let hasLiteral = false;
  for (let i = 0; i < operands.length; i++) {
    const { role, field, file, dwords, dwords64, highHalf } = operands[i];
    let code = readField(field, word0, word1, word2);
    if (code < VGPR0) {
      if (role === "sdst" && instruction.variant === "sdwa") code = sdwaResult(instruction, code);
      code = codes[code];
      if (code >= LACKING) {
        code -= LACKING;
        refuse(instruction, `${opcode.generation.name} has no operand with the code ${code}`);
      }
      if (code > EXEC_HI && (role === "dst" || role === "sdst")) {
        refuse(instruction, "the destination is not a register");
      }
      if (code === LITERAL) hasLiteral = true;
    } else if (highHalf !== 0 && (code & HIGH_HALF) !== 0) {
      code -= HIGH_HALF;
      instruction.opSel |= highHalf;
    } else if (file === "accumulator") code += VGPR_COUNT;
    checkOperand(instruction, code, file, wide ? dwords64 : dwords);
    setOperand(instruction, role, code);
  }
  for (let i = 0; i < implicit.length; i++) {
    const role = implicit[i] as "sdst" | "src0" | "src1" | "src2";
    const { file } = opcode[role];
    if (file === "literal") hasLiteral = true;
    setOperand(instruction, role, file === "literal" ? LITERAL : file === "dst" ? instruction.dst : VCC_LO);
  }
  instruction.dstDwords = wide ? opcode.dst.dwords64 : opcode.dst.dwords;
  instruction.sdstDwords = wide ? opcode.sdst.dwords64 : opcode.sdst.dwords;
  return hasLiteral;
}

/** An SDWA compare names a register by setting the top bit of its field. */
function sdwaResult(instruction: Instruction, bits: number): number {
  if (bits >= INLINE_ZERO) return bits - INLINE_ZERO;
  if (bits !== 0 && bits !== VCC_LO) refuse(instruction, "the compare writes VCC but names another register");
  return VCC_LO;
}

// A store by a computed key would be several times slower than these switches.
// deno-fmt-ignore
function setOperand(instruction: Instruction, role: Role, code: number): void {
  switch (role) {
    case "dst": instruction.dst = code; break;
    case "src0": instruction.src0 = code; break;
    case "src1": instruction.src1 = code; break;
    case "src2": instruction.src2 = code; break;
    case "sdst": instruction.sdst = code; break;
    case "addr": instruction.addr = code; break;
    case "data": instruction.data = code; break;
    case "base": instruction.base = code; break;
    case "soffset": instruction.soffset = code; break;
    case "data1": instruction.data1 = code; break;
    case "sampler": instruction.sampler = code; break;
    case "src3": instruction.src3 = code; break;
  }
}

// deno-fmt-ignore
function setModifier(instruction: Instruction, member: ModifierField["member"], value: number): void {
  switch (member) {
    case "flags": instruction.flags |= value; break;
    case "simm16": instruction.simm16 = value; break;
    case "offset": instruction.offset = value; break;
    case "clamp": instruction.clamp = value !== 0; break;
    case "neg": instruction.neg = value; break;
    case "abs": instruction.abs = value; break;
    case "omod": instruction.omod = value; break;
    case "opSel": instruction.opSel = value; break;
    case "offset1": instruction.offset1 = value; break;
    case "opSelHi": instruction.opSelHi = value; break;
    case "negHi": instruction.negHi = value; break;
    case "dstSel": instruction.dstSel = value; break;
    case "dstUnused": instruction.dstUnused = value; break;
    case "src0Sel": instruction.src0Sel = value; break;
    case "src1Sel": instruction.src1Sel = value; break;
    case "sext": instruction.sext = value; break;
    case "dppControl": instruction.dppControl = value; break;
    case "rowMask": instruction.rowMask = value; break;
    case "bankMask": instruction.bankMask = value; break;
    case "boundCtrl": instruction.boundCtrl = value !== 0; break;
    case "fetchInactive": instruction.fetchInactive = value !== 0; break;
    case "bufferFormat": instruction.bufferFormat = value; break;
    case "dmask": instruction.dmask = value; break;
    case "dim": instruction.dim = value; break;
    case "target": instruction.target = value; break;
    case "attribute": instruction.attribute = value; break;
    case "channel": instruction.channel = value; break;
    case "scope": instruction.scope = value; break;
    case "hint": instruction.hint = value; break;
    case "wait": instruction.wait = value; break;
    case "broadcast": instruction.broadcast = value; break;
  }
}

function checkIdleBits(instruction: Instruction, { fillers, accumulator }: Layout, stray: number[]): void {
  for (const { word, bits, value } of fillers) {
    if ((stray[word] & bits) === value) stray[word] ^= value;
  }
  // Some compilers spell the accumulator out in the field of the third source.
  if (accumulator !== undefined && readField(accumulator, 0, stray[1], 0) === instruction.dst) {
    stray[1] ^= instruction.dst << accumulator.bit;
  }
  if ((stray[0] | stray[1] | stray[2]) !== 0) {
    refuse(instruction, `${bitName(stray)} is set, and means nothing for ${instruction.opcode.name}`);
  }
}

function checkSdwa(instruction: Instruction): void {
  const { dstSel, src0Sel, src1Sel, dstUnused } = instruction;
  if (Math.max(dstSel, src0Sel, src1Sel) > Select.DWORD) reject(instruction, "an SDWA select is reserved");
  if (dstUnused > Unused.PRESERVE) refuse(instruction, "the SDWA value of dst_unused is reserved");
}

function checkDpp(instruction: Instruction): void {
  const { opcode, dppControl } = instruction;
  if (!isDppControl(opcode.generation, dppControl)) {
    refuse(instruction, `DPP control 0x${dppControl.toString(16)} is reserved`);
  } else if (isWideDpp(instruction) && (dppControl & ~15) !== Dpp.ROW_SHARE) {
    refuse(instruction, "a 64-bit instruction takes no DPP control but row_newbcast");
  }
}

/** Whether an instruction with DPP has an operand of 64 bits. */
export function isWideDpp({ opcode }: Instruction): boolean {
  return opcode.src0.dwords > 1 || opcode.dst.dwords > 1;
}

/** Whether a value of `dppControl` has a meaning in DPP16. */
export function isDppControl({ major, accumulators }: Generation, control: number): boolean {
  if (control < Dpp.ROW_SHL || control === Dpp.ROW_MIRROR || control === Dpp.ROW_HALF_MIRROR) return true;
  if (control < Dpp.WAVE_SHL) return (control & 15) !== 0;
  if (control < Dpp.ROW_MIRROR) return major < 10 && (control & 3) === 0;
  if (control < Dpp.ROW_SHARE) return major < 10 && control <= Dpp.ROW_BCAST31;
  return major >= 10 ? control < Dpp.ROW_XMASK + 16 : accumulators === "unified" && control < Dpp.ROW_XMASK;
}
