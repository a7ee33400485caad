/** Records why an instruction must not be executed, and decides which operands are sound. */
import type { Instruction, OperandFile } from "./instruction.ts";
import {
  EXEC_HI,
  EXEC_LO,
  INLINE_INV_2PI,
  INLINE_MINUS_16,
  isConstant,
  LDS_DIRECT,
  NULL,
  SGPR_COUNT,
  SHARED_BASE,
  TTMP0,
  TTMP_COUNT,
  VCC_LO,
  VCCZ,
  VGPR0,
  VGPR_COUNT,
} from "./operand.ts";

/** Refuses an instruction that a disassembler still shows, because it passes over the fault. */
export function refuse(instruction: Instruction, reason: string): void {
  instruction.invalid ||= reason;
}

/** Refuses an instruction that a disassembler shows only as data. */
export function reject(instruction: Instruction, reason: string): void {
  if (!instruction.malformed) instruction.invalid = reason;
  instruction.malformed = true;
}

/** The code of the first register of the aligned group that `dwords` scalar registers from `code` would have to be. */
export function alignedScalar(code: number, dwords: number): number {
  return code & (dwords > 2 ? -4 : -dwords);
}

/** Checks that `dwords` vector registers from `code` all exist. `NONE` passes. */
export function checkVgprs(instruction: Instruction, code: number, dwords: number): void {
  if (dwords < 2 || code < VGPR0) return;
  if (code % VGPR_COUNT + dwords > VGPR_COUNT) refuse(instruction, "an operand runs past the last vector register");
  else if (code & 1 && instruction.opcode.generation.alignsVgprs) {
    refuse(instruction, "a group of vector registers does not begin at an even one");
  }
}

/** Checks an operand that is read or written as `dwords` dwords from a place of the kind `file`. */
export function checkOperand(instruction: Instruction, code: number, file: OperandFile, dwords: number): void {
  if (code >= VGPR0) {
    checkVgprs(instruction, code, dwords);
    if (file === "scalar") refuse(instruction, "an operand that must be scalar is a vector register");
    return;
  }
  if (file === "accumulator" && (dwords === 1 || !isConstant(code))) {
    refuse(instruction, "an operand must be an accumulation register");
  }
  if (file === "addend" && !isConstant(code)) refuse(instruction, "an operand must be a vector register or a constant");
  if (file === "vector" && !(code === LDS_DIRECT && instruction.opcode.dst.file === "scalar")) {
    refuse(instruction, "an operand must be a vector register");
  }
  if (code <= EXEC_HI) {
    if (dwords > 1) checkScalarGroup(instruction, code, dwords);
    return;
  }
  if (file === "register") refuse(instruction, "an operand must be a scalar register");
  if (code === LDS_DIRECT) {
    if (dwords > 1) reject(instruction, "lds_direct is used as a wide operand");
    else if (file === "scalar") refuse(instruction, "lds_direct is used as a scalar");
  } else if (code > INLINE_MINUS_16 && code < SHARED_BASE || code > INLINE_INV_2PI && code < VCCZ) {
    reject(instruction, `operand code ${code} is reserved`);
  } else if (dwords > 2 && !isConstant(code)) {
    reject(instruction, "a special value is used as a wide operand");
  }
}

function checkScalarGroup(instruction: Instruction, code: number, dwords: number): void {
  if (code === NULL || dwords === 2 && (code === VCC_LO || code === EXEC_LO)) return;
  const { major, sgprs } = instruction.opcode.generation;
  const first = alignedScalar(code, dwords);
  // FLAT_SCRATCH, XNACK_MASK, TBA and TMA are pairs, and no part of a larger group.
  const ttmps = major < 9 ? TTMP_COUNT - 4 : TTMP_COUNT;
  if (code >= sgprs && code < SGPR_COUNT || code >= TTMP0 + ttmps && code < TTMP0 + TTMP_COUNT) {
    if (dwords > 2 || first !== code) reject(instruction, "an operand runs past the end of a pair of registers");
    return;
  }
  const end = code < SGPR_COUNT ? SGPR_COUNT : code >= TTMP0 ? TTMP0 + TTMP_COUNT : 0;
  const pastTheEnd = "an operand runs past the last scalar register of its kind";
  if (first + dwords > end) reject(instruction, pastTheEnd);
  else if (first + dwords > (code < SGPR_COUNT ? sgprs : TTMP0 + ttmps)) refuse(instruction, pastTheEnd);
  else if (first !== code) refuse(instruction, `a group of ${dwords} scalar registers is not aligned`);
}
