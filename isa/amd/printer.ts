/** Prints an instruction as `llvm-objdump` does. */
import { isDppControl } from "./decoder.ts";
import { simm16Text } from "./immediate_text.ts";
import {
  Dpp,
  Flag,
  type Instruction,
  type Opcode,
  type OperandInfo,
  Select,
  Unused,
  type WaveSize,
} from "./instruction.ts";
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
import { isConstant, LITERAL, NONE } from "./operand.ts";
import { hex, immediateText, isInlinable, operandText } from "./operand_text.ts";

const SUFFIXES = { plain: "", e32: "_e32", e64: "_e64", sdwa: "_sdwa", dpp16: "_dpp", dpp8: "_dpp" } as const;
const OUTPUT_MODIFIERS = ["", " mul:2", " mul:4", " div:2"];
const SELECTS = Object.keys(Select);
const UNUSED = Object.keys(Unused);
const PARAMETERS = ["p10", "p20", "p0"];
const ROW_CONTROLS: Readonly<Record<number, string>> = {
  [Dpp.ROW_SHL]: "row_shl",
  [Dpp.ROW_SHR]: "row_shr",
  [Dpp.ROW_ROR]: "row_ror",
  [Dpp.ROW_SHARE]: "row_share",
  [Dpp.ROW_XMASK]: "row_xmask",
};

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
      return name + aluOperands(instruction, waveSize);
    case "sopk":
    case "sopp":
      return name + immediateOperands(instruction);
    case "vop1":
    case "vop2":
    case "vopc":
    case "vop3":
    case "vop3p":
      return mnemonic(instruction) + aluOperands(instruction, waveSize) + vectorModifiers(instruction);
    case "vintrp":
      return mnemonic(instruction) + interpolationText(instruction, waveSize) + outputModifiers(instruction);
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
function mnemonic({ opcode, variant, dst, src0 }: Instruction): string {
  const other = variant === "e32" ? "e64" : variant === "e64" ? "e32" : variant;
  return opcode.variants.includes(other) && (dst !== NONE || src0 !== NONE)
    ? opcode.name + SUFFIXES[variant]
    : opcode.name;
}

function immediateOperands(instruction: Instruction): string {
  const { opcode, dst, dstDwords, src0 } = instruction;
  const register = src0 === LITERAL
    ? immediateText(instruction.literal)
    : optionalText(dst, dstDwords) || optionalText(src0, 1);
  const immediate = simm16Text(instruction);
  return opcode.name.startsWith("s_setreg") ? operandList(immediate, register) : operandList(register, immediate);
}

function aluOperands(instruction: Instruction, waveSize: WaveSize): string {
  const { opcode } = instruction;
  return operandList(
    optionalText(instruction.dst, instruction.dstDwords),
    optionalText(instruction.sdst, instruction.sdstDwords),
    sourceText(instruction, 0, instruction.src0, opcode.src0, waveSize),
    sourceText(instruction, 1, instruction.src1, opcode.src1, waveSize),
    sourceText(instruction, 2, instruction.src2, opcode.src2, waveSize),
  );
}

function isMixed({ name }: Opcode): boolean {
  return name.includes("_mix");
}

function sourceText(
  instruction: Instruction,
  index: number,
  code: number,
  info: OperandInfo,
  waveSize: WaveSize,
): string {
  const { opcode, literal } = instruction;
  if (code === NONE || info.file === "dst") return "";
  if (info.file === "literal") return hex(literal);
  const dwords = info.type === "mask" ? waveSize / 32 : info.dwords;
  const text = operandText(code, dwords, info.type, literal);
  if (instruction.sext >> index & 1) return `sext(${text})`;
  const negated = instruction.neg >> index & 1 && (opcode.format !== "vop3p" || isMixed(opcode));
  if (instruction.abs >> index & 1) return `${negated ? "-" : ""}|${text}|`;
  if (!negated) return text;
  // A minus sign before a number would be read as part of it.
  const isNumber = isConstant(code) && !(code === LITERAL && isInlinable(literal, info.type, dwords));
  return isNumber ? `neg(${text})` : `-${text}`;
}

function interpolationText(instruction: Instruction, waveSize: WaveSize): string {
  const { opcode, src0, src1, target } = instruction;
  return operandList(
    operandText(instruction.dst, 1),
    src0 === NONE
      ? PARAMETERS[target] ?? `invalid_param_${target}`
      : sourceText(instruction, 0, src0, opcode.src0, waveSize),
    `attr${instruction.attribute}.${"xyzw"[instruction.channel]}`,
    sourceText(instruction, 1, src1, opcode.src1, waveSize),
  ) + (instruction.flags & Flag.HIGH ? " high" : "");
}

function outputModifiers({ clamp, omod }: Instruction): string {
  return (clamp ? " clamp" : "") + OUTPUT_MODIFIERS[omod];
}

function vectorModifiers(instruction: Instruction): string {
  const { dppControl, fetchInactive } = instruction;
  switch (instruction.variant) {
    case "sdwa":
      return outputModifiers(instruction) + selectsText(instruction);
    case "dpp16":
      return ` ${dppControlText(dppControl)} row_mask:${hex(instruction.rowMask)} bank_mask:${
        hex(instruction.bankMask)
      }` +
        (instruction.boundCtrl ? " bound_ctrl:1" : "") + (fetchInactive ? " fi:1" : "");
    case "dpp8":
      return ` dpp8:${listText(dppControl, 8, 3)}${fetchInactive ? " fi:1" : ""}`;
    case "e64":
      return halvesText(instruction) + outputModifiers(instruction);
    default:
      return "";
  }
}

/** The first `count` fields of `width` bits each, as `[a,b,c]`. */
function listText(bits: number, count: number, width = 1): string {
  return `[${Array.from({ length: count }, (_, index) => bits >> index * width & (1 << width) - 1).join(",")}]`;
}

function halvesText({ opcode, src2, opSel, opSelHi, neg, negHi }: Instruction): string {
  const sources = src2 === NONE ? 2 : 3;
  if (opcode.format !== "vop3p") {
    if (opSel === 0) return "";
    if (opcode.name.startsWith("v_permlane")) return ` op_sel:${listText(opSel, 2)}`;
    return ` op_sel:${listText(opSel & 7 | opSel >> 3 << sources, sources + 1)}`;
  }
  const modifier = (name: string, bits: number, usual = 0): string =>
    bits === usual ? "" : ` ${name}:${listText(bits, sources)}`;
  const usualHigh = opcode.src0.type.startsWith("pk_") ? (1 << sources) - 1 : 0;
  const selects = modifier("op_sel", opSel) + modifier("op_sel_hi", opSelHi, usualHigh);
  return isMixed(opcode) ? selects : selects + modifier("neg_lo", neg) + modifier("neg_hi", negHi);
}

function selectsText({ dst, src1, dstSel, dstUnused, src0Sel, src1Sel }: Instruction): string {
  const select = (name: string, value: number): string => ` ${name}_sel:${SELECTS[value] ?? value}`;
  const result = dst === NONE ? "" : `${select("dst", dstSel)} dst_unused:UNUSED_${UNUSED[dstUnused] ?? UNUSED[0]}`;
  return result + select("src0", src0Sel) + (src1 === NONE ? "" : select("src1", src1Sel));
}

function dppControlText(control: number): string {
  if (!isDppControl(control)) return "/* Invalid dpp_ctrl value */";
  if (control < Dpp.ROW_SHL) return `quad_perm:${listText(control, 4, 2)}`;
  if (control === Dpp.ROW_MIRROR) return "row_mirror";
  if (control === Dpp.ROW_HALF_MIRROR) return "row_half_mirror";
  return `${ROW_CONTROLS[control & ~15]}:${control & 15}`;
}
