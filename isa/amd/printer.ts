/** Prints an instruction as `llvm-objdump` does. */
import { simm16Text } from "./immediate_text.ts";
import { Flag, type Instruction, type Opcode, type OperandInfo, type WaveSize } from "./instruction.ts";
import {
  bufferText,
  exportText,
  flatText,
  imageText,
  ldsText,
  operandList,
  optionalText,
  scalarMemoryText,
} from "./memory_text.ts";
import { interpolatedHalves, isMixed, outputModifiers, vectorModifiers } from "./modifier_text.ts";
import { isConstant, isVgpr, LITERAL, NONE, type OperandType } from "./operand.ts";
import { hex, immediateText, isInlinable, isPlainOperand, operandText, withOperand, withText } from "./operand_text.ts";

const PARAMETERS = ["p10", "p20", "p0"];
/** The place of the destination among the bits of `opSel`. */
const DESTINATION = 3;

/** A word that is no instruction. */
export function dataWordText(word: number): string {
  return `.long 0x${(word >>> 0).toString(16).padStart(8, "0")}`;
}

/** The text of an instruction that was decoded for `waveSize`. Of an invalid one, as much as was understood. */
export function printInstruction(instruction: Instruction, waveSize: WaveSize): string {
  const { name, format } = instruction.opcode;
  switch (format) {
    case "invalid":
      return dataWordText(instruction.literal);
    case "sop1":
    case "sop2":
    case "sopc":
      return name + withText(aluOperands(instruction, waveSize), simm16Text(instruction));
    case "sopk":
    case "sopp":
      return name + immediateOperands(instruction);
    case "vop1":
    case "vop2":
    case "vopc":
    case "vop3":
    case "vop3p":
    case "vinterp":
      return mnemonic(instruction) + aluOperands(instruction, waveSize) + vectorModifiers(instruction);
    case "vopd":
      return name + aluOperands(instruction, waveSize) +
        (instruction.second ? ` :: ${printInstruction(instruction.second, waveSize)}` : "");
    case "vintrp":
      return mnemonic(instruction) + interpolationText(instruction, waveSize);
    case "ldsdir":
      return name + directLoadText(instruction);
    case "smem":
      return name + scalarMemoryText(instruction);
    case "ds":
      return name + ldsText(instruction);
    case "flat":
    case "global":
    case "scratch":
      return name + flatText(instruction);
    case "mubuf":
    case "mtbuf":
      return name + bufferText(instruction);
    case "mimg":
      return name + imageText(instruction);
    case "exp":
      return name + exportText(instruction);
  }
}

/** `_e32` and `_e64` are written only where an opcode has both, and no suffix where it has no operands. */
function mnemonic({ opcode: { name, variants, format, generation }, variant, long, dst, src0 }: Instruction): string {
  if (dst === NONE && src0 === NONE && generation.major > 7) return name;
  if (format === "vopc" && !long && variant !== "e32" && (variant !== "sdwa" || generation.major === 8)) return name;
  if (variant === "sdwa") return `${name}_sdwa`;
  if (variant === "dpp16" || variant === "dpp8") return name + (long ? "_e64_dpp" : "_dpp");
  if (!variants.includes(long ? "e32" : "e64")) return name;
  return name + (variant === "e32" ? "_e32" : `_${variant}`);
}

function immediateOperands(instruction: Instruction): string {
  const { opcode, dst, dstDwords, src0 } = instruction;
  const register = src0 === LITERAL
    ? (opcode.generation.major === 7 ? hex : immediateText)(instruction.literal)
    : optionalText(instruction, dst, dstDwords) || optionalText(instruction, src0, opcode.src0.dwords);
  const immediate = simm16Text(instruction);
  return opcode.name.startsWith("s_setreg") ? operandList(immediate, register) : operandList(register, immediate);
}

function aluOperands(instruction: Instruction, waveSize: WaveSize): string {
  const { opcode, dst } = instruction;
  let list = withOperand("", instruction, dst, instruction.dstDwords) +
    halfText(instruction, DESTINATION, dst, opcode.dst);
  list = withOperand(list, instruction, instruction.sdst, instruction.sdstDwords);
  list = withSource(list, instruction, 0, instruction.src0, opcode.src0, waveSize);
  list = withSource(list, instruction, 1, instruction.src1, opcode.src1, waveSize);
  return withSource(list, instruction, 2, instruction.src2, opcode.src2, waveSize);
}

function withSource(
  list: string,
  instruction: Instruction,
  index: number,
  code: number,
  info: OperandInfo,
  waveSize: WaveSize,
): string {
  if (code === NONE) return list;
  const { opcode, neg, abs, sext } = instruction;
  const isPlain = isPlainOperand(code) && (neg | abs | sext) === 0 && !info.half && info.file !== "dst" &&
    info.file !== "literal" && opcode.format !== "vopd";
  if (isPlain) return withOperand(list, instruction, code, waveSize === 64 ? info.dwords64 : info.dwords);
  return withText(list, sourceText(instruction, index, code, info, waveSize));
}

/** For gfx12, LLVM has whole registers and `op_sel`, and no text for a high half in a short encoding. */
function halfText({ opcode, opSel, long }: Instruction, index: number, code: number, info: OperandInfo): string {
  if (!info.half || !isVgpr(code)) return "";
  if (opcode.generation.major === 12 && (long || opSel === 0) && !/^v_(mov|swap)_b16/.test(opcode.name)) return "";
  return opSel >> index & 1 ? ".h" : ".l";
}

/** LLVM takes some scalar halves for integers, and a pair of 8-bit floats for a half. */
function shownType({ name, format }: Opcode, { type }: OperandInfo, code: number): OperandType {
  if (type === "f16") return format === "sopc" ? "b16" : format === "sop1" && code === LITERAL ? "b32" : type;
  return type === "b16" && name.startsWith("v_cvt_pk_f32") ? "f16" : type;
}

function sourceText(
  instruction: Instruction,
  index: number,
  code: number,
  info: OperandInfo,
  waveSize: WaveSize,
): string {
  const { opcode, literal } = instruction;
  if (code === NONE || info.file === "dst" || info.type === "mask" && opcode.format === "vopd") return "";
  if (info.file === "literal") return hex(literal);
  const dwords = waveSize === 64 ? info.dwords64 : info.dwords;
  const type = shownType(opcode, info, code);
  const text = operandText(instruction, code, dwords, type) + halfText(instruction, index, code, info);
  if (instruction.sext >> index & 1) return `sext(${text})`;
  const negated = instruction.neg >> index & 1 && (opcode.format !== "vop3p" || isMixed(opcode));
  if (instruction.abs >> index & 1) return `${negated ? "-" : ""}|${text}|`;
  if (!negated) return text;
  // A minus sign before a number would be read as part of it.
  const isNumber = isConstant(code) && !(code === LITERAL && isInlinable(literal, info.type, dwords));
  return isNumber ? `neg(${text})` : `-${text}`;
}

function attributeText({ attribute, channel }: Instruction): string {
  return `attr${attribute}.${"xyzw"[channel]}`;
}

function interpolationText(instruction: Instruction, waveSize: WaveSize): string {
  const { opcode, src0, src1, target } = instruction;
  return operandList(
    operandText(instruction, instruction.dst),
    src0 === NONE
      ? PARAMETERS[target] ?? `invalid_param_${target}`
      : sourceText(instruction, 0, src0, opcode.src0, waveSize),
    attributeText(instruction),
    sourceText(instruction, 1, src1, opcode.src1, waveSize),
  ) + (instruction.flags & Flag.HIGH ? " high" : "") + outputModifiers(instruction) + interpolatedHalves(instruction);
}

function directLoadText(instruction: Instruction): string {
  const { opcode, dst, wait, flags } = instruction;
  const operands = operandList(
    operandText(instruction, dst),
    /param/.test(opcode.name) ? attributeText(instruction) : "",
  );
  if (opcode.generation.major === 11) return `${operands} wait_vdst:${wait}`;
  return `${operands} wait_va_vdst:${wait} wait_vm_vsrc:${flags & Flag.WAIT_VM_VSRC ? 1 : 0}`;
}
