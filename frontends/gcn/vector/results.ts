/** Writes the results of a vector ALU instruction: `omod`, `clamp`, then the part and the lanes that are written. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { asWord, field, withHalf } from "../../../ir/formulas/fields.ts";
import { innerFlush } from "../../../ir/formulas/float_mode.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { isFloat, Type } from "../../../ir/types.ts";
import { type Instruction, Select, Unused } from "../../../isa/amd/instruction.ts";
import { isVgpr } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { ModeBit } from "../state/mode.ts";
import { dppLanes } from "./dpp.ts";
import { isIeee, limitOverflow } from "./float_mode.ts";
import { selectOffset, selectWidth } from "./sources.ts";

const outputScales = [1, 2, 4, 0.5];
/** The bit of `opSel` that picks the destination's half. */
const highDestination = 1 << 3;

/** The lanes that an instruction writes: the active ones, less any that DPP disables. */
export function writtenLanes(m: Machine, i: Instruction): Inst {
  return i.variant === "dpp16" ? dppLanes(m, i) : m.exec();
}

/** A float result after `omod` and `clamp`. */
export function modifyFloat(m: Machine, i: Instruction, value: Inst): Inst {
  const { b } = m, { type } = value;
  // The hardware skips omod in IEEE mode and where denormal results are kept. Where it applies, -0 becomes +0.
  if (i.omod !== 0 && !isIeee(m) && m.flush(type) & Flush.result) {
    const scaled = b.binary(Op.fmul, value, outputScales[i.omod], m.rounding(type));
    value = b.binary(Op.fadd, limitOverflow(m, scaled, value), 0, m.flush(type));
  }
  if (!i.clamp) return value;
  const flush = innerFlush(m, type);
  const clamped = b.binary(Op.fmin, b.binary(Op.fmax, value, 0, flush), 1, flush);
  return m.modeBits(ModeBit.dx10Clamp, 1) ? clamped : b.select(b.binary(Op.unordered, value, value), value, clamped);
}

/** The register after SDWA has put the low bits of a result in one part of it. */
function placePart(m: Machine, i: Instruction, value: Inst, dst: number): Inst {
  const { b } = m, word = asWord(b, value);
  if (i.dstSel === Select.DWORD) return word;
  const offset = selectOffset(i.dstSel), width = selectWidth(i.dstSel);
  const part = offset + width === 32 ? word : field(b, word, 0, width, i.dstUnused === Unused.SEXT);
  const placed = b.shl(part, offset);
  return i.dstUnused === Unused.PRESERVE ? b.or(b.and(m.vector(dst), ~((1 << width) - 1 << offset)), placed) : placed;
}

/**
 * Writes the vector result. An integer one ignores `omod`, as on the hardware, and its formula has dealt with `clamp`.
 * `dst` is for instructions that choose the register to write.
 */
export function writeResult(
  m: Machine,
  i: Instruction,
  value: Inst,
  lanes: Inst = writtenLanes(m, i),
  dst: number = i.dst,
): void {
  if ((i.clamp || i.omod !== 0) && isFloat(value.type)) value = modifyFloat(m, i, value);
  const narrow = value.type === Type.i16 || value.type === Type.f16, high = (i.opSel & highDestination) !== 0;
  if (high && !narrow) m.refuse("op_sel has no known meaning for a result that is not of 16 bits");
  if (!isVgpr(dst)) return m.setScalar(dst, asWord(m.b, value));
  if (i.variant === "sdwa" && (narrow || i.dstSel !== Select.DWORD)) value = placePart(m, i, value, dst);
  else if (narrow) {
    value = high || i.opcode.keepsHighHalf ? withHalf(m.b, m.vector(dst), value, high) : asWord(m.b, value);
  }
  m.setVector(dst, value, lanes);
}

/** Writes a lane mask whole: the bits of the lanes that are not written become 0. */
export function writeMask(m: Machine, code: number, condition: Inst, lanes: Inst): void {
  m.setMask(code, m.b.and(lanes, condition));
}
