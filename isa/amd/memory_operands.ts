/** Settles the operands of memory instructions whose presence or width depends on other fields. */
import type { Generation } from "./generation.ts";
import { Flag, type Instruction } from "./instruction.ts";
import { EXEC_HI, EXEC_LO, INLINE_ZERO, isVgpr, LITERAL, M0, NONE, NULL, VGPR0, VGPR_COUNT } from "./operand.ts";
import { lacksOperand, operandCode } from "./operand_codes.ts";
import { checkOperand, checkVgprs, refuse, reject } from "./validity.ts";

/** The bit of a gfx12 atomic's `hint` that asks for the old value. */
const RETURN_HINT = 1;

/** Completes an instruction that is not a vector ALU or an image one, once its fields are read. */
export function completeMemoryOperands(instruction: Instruction): void {
  switch (instruction.opcode.format) {
    case "smem":
      return completeScalar(instruction);
    case "ds":
      instruction.addrDwords = instruction.opcode.addr.dwords;
      return;
    case "flat":
    case "global":
    case "scratch":
      return completeFlat(instruction);
    case "mubuf":
    case "mtbuf":
      return completeBuffer(instruction);
    case "exp":
      return completeExport(instruction);
  }
}

/** The dwords that an instruction other than an image one sends to memory from `data`. */
export function dataDwords({ opcode, data, flags }: Instruction): number {
  return data === NONE ? 0 : opcode.data.dwords + (flags & Flag.TFE ? 1 : 0);
}

/** A field that this instruction has no use for may hold 0 or the assemblers' filler. */
export function checkUnused(instruction: Instruction, code: number): void {
  if (code !== NONE && code !== VGPR0 && code !== VGPR0 + INLINE_ZERO) {
    refuse(instruction, `v${code - VGPR0} is named in a field that is not in use`);
  }
}

function dropAddress(instruction: Instruction): void {
  checkUnused(instruction, instruction.addr);
  instruction.addr = NONE;
  instruction.addrDwords = 0;
}

/** An atomic returns the old value only when asked to, and a load to LDS returns nothing. */
export function dropUnusedResult(instruction: Instruction): void {
  const { dst, data, flags, hint } = instruction;
  if (data === NONE ? (flags & Flag.LDS) === 0 : (flags & Flag.GLC | hint & RETURN_HINT) !== 0) return;
  if (flags & Flag.LDS && flags & Flag.ACC) reject(instruction, "a load to LDS names no accumulation register");
  if (dst !== data) checkUnused(instruction, dst);
  instruction.dst = NONE;
  instruction.dstDwords = 0;
}

/** Moves the operands that the flags `ACC`, `ACC0` and `ACC1` stand for to the accumulation registers. */
export function useAccumulators(instruction: Instruction): void {
  const moved = (code: number, flag: number): number =>
    instruction.flags & flag && isVgpr(code) ? code + VGPR_COUNT : code;
  instruction.dst = moved(instruction.dst, Flag.ACC);
  instruction.data = moved(instruction.data, Flag.ACC);
  instruction.data1 = moved(instruction.data1, Flag.ACC);
  if (instruction.opcode.name.startsWith("ds_gws")) instruction.addr = moved(instruction.addr, Flag.ACC);
  instruction.src0 = moved(instruction.src0, Flag.ACC0);
  instruction.src1 = moved(instruction.src1, Flag.ACC1);
  // The third source of a sparse product is an index, and no accumulator.
  if (instruction.opcode.src2.dwords > 1) instruction.src2 = moved(instruction.src2, Flag.ACC);
}

/** Whether the offset of a gfx7 scalar load is in a word of its own. */
export function hasLiteralOffset({ flags, offset }: Instruction): boolean {
  return (flags & Flag.IMM) === 0 && offset === LITERAL;
}

function checkBufferOffset(instruction: Instruction): void {
  if (instruction.offset < 0) reject(instruction, "the offset into a buffer is negative");
}

function completeScalar(instruction: Instruction): void {
  const { dst, opcode } = instruction;
  if (dst === M0 || dst >= EXEC_LO) refuse(instruction, "a scalar load cannot write M0 or EXEC");
  dropUnusedResult(instruction);
  if (opcode.generation.major === 12 && opcode.base.dwords > 2) checkBufferOffset(instruction);
  if (opcode.generation.major < 10 && instruction.base !== NONE) completeScalarOffset(instruction, opcode.generation);
}

/** Before gfx10 one field holds either a register or a constant, which gfx7 counts in dwords. */
function completeScalarOffset(instruction: Instruction, generation: Generation): void {
  const { flags, offset, soffset } = instruction;
  if ((flags & Flag.SOE) === 0) {
    if (soffset > 0) refuse(instruction, "a register is named in a field that is not in use");
    instruction.soffset = NULL;
  }
  if (flags & Flag.IMM) {
    if (generation.major === 7) instruction.offset *= 4;
  } else if (generation.major === 7 && offset === LITERAL) {
    instruction.offset = (instruction.literal >>> 0) * 4;
  } else {
    instruction.offset = 0;
    if (offset >>> (flags & Flag.SOE ? 0 : 7) !== 0) refuse(instruction, "the offset has bits that are not in use");
    if (flags & Flag.SOE) return;
    instruction.soffset = operandCode(generation, offset & EXEC_HI);
    if (lacksOperand(generation, instruction.soffset)) refuse(instruction, "the offset's register does not exist");
  }
}

function completeFlat(instruction: Instruction): void {
  const { base, opcode } = instruction;
  const { major, flatScratch } = opcode.generation;
  instruction.addrDwords = opcode.addr.dwords;
  dropUnusedResult(instruction);
  if (major < 9 && instruction.offset !== 0) refuse(instruction, "a flat access has no offset before gfx9");
  const off = base === NONE || base === (major < 10 ? EXEC_HI : NULL);
  if (off) instruction.base = NONE;
  else if (opcode.format === "global") {
    instruction.addrDwords = Math.min(instruction.addrDwords, 1);
    checkOperand(instruction, base, "scalar", opcode.base.dwords);
  }
  if (opcode.format === "scratch") {
    // Without SVE, an address has a scalar or a vector part, never both. On gfx10, EXEC_HI stands for neither.
    if (flatScratch === "architected" ? (instruction.flags & Flag.SVE) === 0 : !off) dropAddress(instruction);
    if (base === EXEC_HI && major === 10) {
      instruction.base = NONE;
      if (opcode.generation.name !== "gfx1030") refuse(instruction, "a scratch access needs an address before gfx1030");
    }
  }
  checkVgprs(instruction, instruction.addr, instruction.addrDwords);
}

function completeBuffer(instruction: Instruction): void {
  const { flags } = instruction;
  dropUnusedResult(instruction);
  instruction.addrDwords = (flags & Flag.OFFEN ? 1 : 0) + (flags & Flag.IDXEN ? 1 : 0);
  if (flags & Flag.ADDR64) {
    if (instruction.addrDwords > 0) reject(instruction, "addr64 cannot go with an index or an offset");
    instruction.addrDwords = 2;
  }
  if (instruction.addrDwords === 0) dropAddress(instruction);
  checkVgprs(instruction, instruction.addr, instruction.addrDwords);
  checkBufferOffset(instruction);
  if (instruction.soffset === LITERAL) refuse(instruction, "a buffer's scalar offset cannot be a literal");
  if ((flags & Flag.TFE) === 0) return;
  if (flags & Flag.LDS) reject(instruction, "a load to LDS cannot have tfe");
  if (instruction.dst !== NONE) instruction.dstDwords++;
  checkVgprs(instruction, instruction.dst, instruction.dstDwords);
  checkVgprs(instruction, instruction.data, dataDwords(instruction));
}

/** A compressed export packs two channels in each of its first two registers. */
function completeExport(instruction: Instruction): void {
  const { dmask, src0, src1, src2, src3 } = instruction;
  const compressed = (instruction.flags & Flag.COMPR) !== 0;
  instruction.src0 = dmask & 1 ? src0 : NONE;
  instruction.src1 = dmask & 2 ? (compressed ? src0 : src1) : NONE;
  instruction.src2 = dmask & 4 ? (compressed ? src1 : src2) : NONE;
  instruction.src3 = dmask & 8 ? (compressed ? src1 : src3) : NONE;
  if (exportTargetName(instruction) === undefined) refuse(instruction, "the export target is reserved");
}

/** The assembler's name for the target of an export. */
export function exportTargetName({ opcode: { generation: { major } }, target }: Instruction): string | undefined {
  if (target <= 8) return target < 8 ? `mrt${target}` : "mrtz";
  if (target >= 12 && target <= (major < 10 ? 15 : 16)) return `pos${target - 12}`;
  if (target === 20) return major >= 10 ? "prim" : undefined;
  if (major >= 11) return target === 21 || target === 22 ? `dual_src_blend${target - 21}` : undefined;
  return target >= 32 ? `param${target - 32}` : target === 9 ? "null" : undefined;
}
