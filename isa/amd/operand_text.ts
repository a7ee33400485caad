/** Spells registers and constants as LLVM does. */
import type { Generation } from "./generation.ts";
import type { Instruction } from "./instruction.ts";
import {
  AGPR0,
  EXEC_HI,
  EXEC_LO,
  EXECZ,
  INLINE_F16,
  INLINE_F32,
  INLINE_F64_HIGH,
  INLINE_HALF,
  INLINE_INV_2PI,
  inlineInteger,
  isInlineFloat,
  isInlineInteger,
  LDS_DIRECT,
  LITERAL,
  M0,
  NONE,
  NULL,
  type OperandType,
  POPS_EXITING_WAVE_ID,
  PRIVATE_BASE,
  PRIVATE_LIMIT,
  SCC,
  SGPR_COUNT,
  SHARED_BASE,
  SHARED_LIMIT,
  TTMP0,
  TTMP_COUNT,
  VCC_HI,
  VCC_LO,
  VCCZ,
  VGPR0,
  VGPR_COUNT,
  XNACK_MASK_LO,
} from "./operand.ts";
import { alignedScalar } from "./validity.ts";

const SPECIAL_NAMES: Readonly<Record<number, string>> = {
  [NONE]: "off",
  [VCC_LO]: "vcc_lo",
  [VCC_HI]: "vcc_hi",
  [M0]: "m0",
  [NULL]: "null",
  [EXEC_LO]: "exec_lo",
  [EXEC_HI]: "exec_hi",
  [SHARED_BASE]: "src_shared_base",
  [SHARED_LIMIT]: "src_shared_limit",
  [PRIVATE_BASE]: "src_private_base",
  [PRIVATE_LIMIT]: "src_private_limit",
  [POPS_EXITING_WAVE_ID]: "src_pops_exiting_wave_id",
  [VCCZ]: "src_vccz",
  [EXECZ]: "src_execz",
  [SCC]: "src_scc",
  [LDS_DIRECT]: "src_lds_direct",
};

const FLOAT_NAMES = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
const INLINE_BF16 = INLINE_F32.map((bits) => bits >>> 16);
const INV_2PI_F64_NAME = "0.15915494309189532";

/** The 32 bits of a number, in lower-case hexadecimal with `0x`. */
export function hex(value: number): string {
  return `0x${(value >>> 0).toString(16)}`;
}

function range(prefix: string, first: number, dwords: number): string {
  return dwords === 1 ? prefix + first : `${prefix}[${first}:${first + dwords - 1}]`;
}

/** The name of the pair that a code belongs to, where older generations have one in place of numbered registers. */
function pairName({ major, sgprs }: Generation, code: number): string | undefined {
  if (code >= sgprs && code < SGPR_COUNT) return code >> 1 === XNACK_MASK_LO >> 1 ? "xnack_mask" : "flat_scratch";
  return major < 9 ? ["tba", "tma"][(code - M0 >> 1) + 2] : undefined;
}

/** An operand of `dwords` dwords, such as `s[4:5]`, `vcc`, `1.0` or `0xff`. `NONE` is `off`. */
export function operandText(
  { opcode, literal }: Instruction,
  code: number,
  dwords = 1,
  type: OperandType = "b32",
): string {
  if (code >= VGPR0) return code < AGPR0 ? range("v", code - VGPR0, dwords) : range("a", code - AGPR0, dwords);
  const pair = code < XNACK_MASK_LO ? undefined : pairName(opcode.generation, code);
  if (pair !== undefined) return dwords > 1 ? pair : pair + (code & 1 ? "_hi" : "_lo");
  if (code >= 0 && code < SGPR_COUNT) return range("s", alignedScalar(code, dwords), dwords);
  if (code >= TTMP0 && code < TTMP0 + TTMP_COUNT) return range("ttmp", alignedScalar(code, dwords) - TTMP0, dwords);
  if (isInlineInteger(code)) return String(inlineInteger(code));
  if (isInlineFloat(code)) {
    if (type === "b16") return hex(INLINE_F16[code - INLINE_HALF]);
    return code === INLINE_INV_2PI && dwords === 2 && type !== "pk_f32" && type !== "b32"
      ? INV_2PI_F64_NAME
      : FLOAT_NAMES[code - INLINE_HALF];
  }
  // LLVM's own text for such a double would be assembled as an integer, and that of gfx7 is meant to be assembled.
  if (code === LITERAL && type === "f64" && opcode.generation.major === 7 && isSmall(literal)) {
    return `lit(${hex(literal)})`;
  }
  if (code === LITERAL) return literalText(literal, type, dwords);
  if (dwords > 1 && (code === VCC_LO || code === EXEC_LO)) return code === VCC_LO ? "vcc" : "exec";
  return SPECIAL_NAMES[code] ?? `invalid_operand_${code}`;
}

/** Whether an operand is spelled by its code and its width alone, whatever its type and its generation. */
export function isPlainOperand(code: number): boolean {
  return code < XNACK_MASK_LO || code >= VGPR0 || code >= M0 && code < INLINE_HALF || code >> 1 === VCC_LO >> 1;
}

/** By width and code, a plain operand as the first of a list and as a later one. */
const listedTexts: (string | undefined)[][] = [];

/** A list of operands, as it follows a mnemonic, with one more unless that is empty. */
export function withText(list: string, operand: string): string {
  return operand === "" ? list : list + (list === "" ? " " : ", ") + operand;
}

/** The same for an operand's code. `NONE` adds nothing. */
export function withOperand(list: string, instruction: Instruction, code: number, dwords: number): string {
  if (code === NONE) return list;
  if (!isPlainOperand(code)) return withText(list, operandText(instruction, code, dwords));
  const texts = listedTexts[dwords] ??= new Array(2 * (AGPR0 + VGPR_COUNT)).fill(undefined);
  if (list === "") return texts[2 * code] ??= ` ${operandText(instruction, code, dwords)}`;
  return list + (texts[2 * code + 1] ??= `, ${operandText(instruction, code, dwords)}`);
}

function isSmall(value: number): boolean {
  return value >= -16 && value <= 64;
}

/** An immediate that is no operand: by name if an inline constant has its value, else in hexadecimal. */
export function immediateText(value: number): string {
  return isSmall(value) ? String(value) : FLOAT_NAMES[INLINE_F32.indexOf(value >>> 0)] ?? hex(value);
}

/** Whether the assembler would encode this value as an inline constant unless it were written `lit(...)`. */
export function isInlinable(literal: number, type: OperandType, dwords: number): boolean {
  if (type === "f64") return false;
  if (dwords === 2 && type !== "pk_f32") return literal >= 0 && isSmall(literal);
  if (type === "f16") return isSmall(literal << 16 >> 16) || INLINE_F16.includes(literal & 0xffff);
  if (type === "bf16") return isSmall(literal << 16 >> 16) || INLINE_BF16.includes(literal & 0xffff);
  if (type === "pk_bf16") return isSmall(literal) || INLINE_BF16.includes(literal);
  return isSmall(literal) || (type === "pk_f16" ? INLINE_F16 : INLINE_F32).includes(literal >>> 0);
}

function literalText(literal: number, type: OperandType, dwords: number): string {
  if (isInlinable(literal, type, dwords)) return `lit(${hex(literal)})`;
  if (type === "f16" || type === "b16") return hex(literal & 0xffff);
  if (type !== "f64") return hex(literal);
  // The literal is the high half of the double, which for 1/(2*pi) is not all of it.
  const index = INLINE_F64_HIGH.indexOf(literal >>> 0);
  return literal === 0 ? "0" : index >= 0 && index < INLINE_INV_2PI - INLINE_HALF ? FLOAT_NAMES[index] : hex(literal);
}
