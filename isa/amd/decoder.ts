/**
 * Decodes one instruction: finds its form in the table, copies each field of that form to its member of
 * `Instruction`, and then makes the implicit operands explicit.
 */
import { readField, type Role } from "./encoding.ts";
import { Dpp, Instruction, Select, Unused, type WaveSize } from "./instruction.ts";
import type { Layout, ModifierField } from "./layout.ts";
import { completeMemoryOperands, readImageAddresses } from "./memory_operands.ts";
import { EXEC_HI, INLINE_ZERO, LITERAL, VCC_LO, VGPR0 } from "./operand.ts";
import type { Table } from "./table.ts";
import { checkOperand, refuse, reject } from "./validity.ts";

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
  const { encoding, layout } = form.usage;
  const instruction = new Instruction(form.opcode, address);
  instruction.variant = encoding.variant;
  let dwords: number = encoding.dwords;

  const wrong0 = word0 & layout.fixed[0] ^ layout.fixedValue[0];
  const wrong1 = word1 & layout.fixed[1] ^ layout.fixedValue[1];
  if ((wrong0 | wrong1) !== 0) {
    reject(instruction, `${bitName(wrong0, wrong1)} has a value that ${form.opcode.name} does not allow`);
  }

  const used0 = word0 & layout.used[0];
  const used1 = word1 & layout.used[1];
  const hasLiteral = readOperands(instruction, layout, used0, used1, waveSize);
  const { modifiers } = layout;
  for (let i = 0; i < modifiers.length; i++) {
    const { member, field } = modifiers[i];
    const value = readField(field, used0, used1);
    if (member === "nsa") dwords += value;
    else setModifier(instruction, member, value);
  }
  if (hasLiteral) {
    if (!encoding.takesLiteral) reject(instruction, "this encoding takes no literal");
    else if (++dwords <= available) instruction.literal = words[index + dwords - 1];
  }
  if (dwords > available) {
    return unknown(table, word0, available, address, `the code ends in the middle of ${form.opcode.name}`);
  }
  instruction.size = 4 * dwords;

  if ((word0 & layout.idle[0] | word1 & layout.idle[1]) !== 0) checkIdleBits(instruction, layout, word0, word1);
  if (encoding.variant === "plain") {
    if (encoding.dwords > 1) completeMemoryOperands(instruction);
    if (dwords > 2 && encoding.format === "mimg") {
      readImageAddresses(instruction, words.subarray(index + 2, index + dwords));
    }
  } else if (encoding.variant === "sdwa") checkSdwa(instruction);
  else if (encoding.variant === "dpp16" && !isDppControl(instruction.dppControl)) {
    refuse(instruction, `DPP control 0x${instruction.dppControl.toString(16)} is reserved`);
  }
  if (encoding.format === "vintrp" && instruction.target > LAST_PARAMETER) {
    refuse(instruction, "the parameter is reserved");
  }
  if (form.opcode.src0.type === "pk_f16" && encoding.variant !== "e64") instruction.opSelHi = 0b111;
  return instruction;
}

function unknown(table: Table, word: number, dwords: number, address: number, reason: string): Instruction {
  const instruction = new Instruction(table.opcodes[0], address);
  instruction.size = 4 * dwords;
  instruction.literal = word;
  reject(instruction, reason);
  return instruction;
}

function bitName(bits0: number, bits1: number): string {
  return `encoding bit ${bits0 !== 0 ? 31 - Math.clz32(bits0 & -bits0) : 63 - Math.clz32(bits1 & -bits1)}`;
}

/** Fills in every operand, and returns whether any is the literal. */
function readOperands(
  instruction: Instruction,
  layout: Layout,
  word0: number,
  word1: number,
  waveSize: WaveSize,
): boolean {
  const { operands, implicit } = layout;
  const { opcode } = instruction;
  const maskDwords = waveSize >> 5;
  let hasLiteral = false;
  for (let i = 0; i < operands.length; i++) {
    const { role, field, info } = operands[i];
    let code = readField(field, word0, word1);
    if (role === "sdst" && instruction.variant === "sdwa") code = sdwaResult(instruction, code);
    if (code > EXEC_HI && code < VGPR0 && (role === "dst" || role === "sdst")) {
      refuse(instruction, "the destination is not a register");
    }
    checkOperand(instruction, code, info.file, info.type === "mask" ? maskDwords : info.dwords);
    if (code === LITERAL) hasLiteral = true;
    setOperand(instruction, role, code);
  }
  for (let i = 0; i < implicit.length; i++) {
    const role = implicit[i] as "sdst" | "src0" | "src1" | "src2";
    const { file } = opcode[role];
    if (file === "literal") hasLiteral = true;
    setOperand(instruction, role, file === "literal" ? LITERAL : file === "dst" ? instruction.dst : VCC_LO);
  }
  instruction.dstDwords = opcode.dst.dwords;
  instruction.sdstDwords = opcode.sdst.dwords * maskDwords;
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
  }
}

function checkIdleBits(instruction: Instruction, layout: Layout, word0: number, word1: number): void {
  let stray0 = word0 & layout.idle[0];
  let stray1 = word1 & layout.idle[1];
  for (const { bits, value } of layout.fillers) {
    if ((stray0 & bits[0]) !== value[0] || (stray1 & bits[1]) !== value[1]) continue;
    stray0 ^= value[0];
    stray1 ^= value[1];
  }
  // Some compilers spell the accumulator out in the field of the third source.
  const { accumulator } = layout;
  if (accumulator !== undefined && readField(accumulator, stray0, stray1) === instruction.dst) {
    stray1 ^= instruction.dst << accumulator.bit;
  }
  if ((stray0 | stray1) !== 0) {
    refuse(instruction, `${bitName(stray0, stray1)} is set, and means nothing for ${instruction.opcode.name}`);
  }
}

function checkSdwa(instruction: Instruction): void {
  const { dstSel, src0Sel, src1Sel, dstUnused } = instruction;
  if (Math.max(dstSel, src0Sel, src1Sel) > Select.DWORD) reject(instruction, "an SDWA select is reserved");
  if (dstUnused > Unused.PRESERVE) refuse(instruction, "the SDWA value of dst_unused is reserved");
}

/** Whether a value of `dppControl` has a meaning in DPP16. */
export function isDppControl(control: number): boolean {
  if (control < Dpp.ROW_SHL) return true;
  if (control < Dpp.ROW_ROR + 16) return (control & 15) !== 0;
  return control === Dpp.ROW_MIRROR || control === Dpp.ROW_HALF_MIRROR ||
    control >= Dpp.ROW_SHARE && control < Dpp.ROW_XMASK + 16;
}
