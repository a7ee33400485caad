/** Reads the sources of a vector ALU instruction: DPP, the part that SDWA or `op_sel` picks, `abs`, then `neg`. */
import type { Builder } from "../../../ir/builder.ts";
import { field, half } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, isFloat, Type } from "../../../ir/types.ts";
import { type Instruction, type Opcode, Select } from "../../../isa/amd/instruction.ts";
import { isInlineFloat, isVgpr, type OperandType } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { dppSource } from "./dpp.ts";

/** How an opcode reads one of its sources. */
export interface Source {
  /** 0, 1 or 2: its bit in each modifier. */
  readonly index: number;
  readonly kind: OperandType;
  /** The type of its value, or of each half if it is packed. */
  readonly type: Type;
}

/** The two values of a packed source. */
export interface Halves {
  readonly low: Inst;
  readonly high: Inst;
}

const valueTypes: Readonly<Record<OperandType, Type>> = {
  none: Type.void,
  mask: Type.i1,
  b16: Type.i16,
  pk_b16: Type.i16,
  f16: Type.f16,
  pk_f16: Type.f16,
  bf16: Type.i16,
  pk_bf16: Type.i16,
  pk_f32: Type.f32,
  b32: Type.i32,
  f32: Type.f32,
  b64: Type.i64,
  i64: Type.i64,
  f64: Type.f64,
};

/** The type of an operand's value, or of each half if it is packed. */
export function valueType(kind: OperandType): Type {
  return valueTypes[kind];
}

/** The source at this position, read as this kind of operand. */
export function sourceAt(index: number, kind: OperandType): Source {
  return { index, kind, type: valueType(kind) };
}

/** The sources that an opcode has. */
export function sourcesOf(opcode: Opcode): Source[] {
  return [opcode.src0, opcode.src1, opcode.src2].filter(({ type }) => type !== "none")
    .map(({ type }, index) => sourceAt(index, type));
}

/** The first bit of the part that a `Select` names. */
export function selectOffset(select: number): number {
  return select >= Select.WORD_0 ? (select - Select.WORD_0) * 16 : select * 8;
}

/** The width of the part that a `Select` other than `DWORD` names. */
export function selectWidth(select: number): number {
  return select >= Select.WORD_0 ? 16 : 8;
}

function codeOf(i: Instruction, s: Source): number {
  return s.index === 0 ? i.src0 : s.index === 1 ? i.src1 : i.src2;
}

/** The 32 bits of a source as an i32 or f32, from another lane if DPP says so. */
function word(m: Machine, i: Instruction, s: Source, code: number, type: Type): Inst {
  if (!isVgpr(code)) return m.b.bitcast(m.scalar(code, s.kind), type);
  const moved = s.index === 0 && (i.variant === "dpp16" || i.variant === "dpp8");
  return moved ? m.b.bitcast(dppSource(m, i, code), type) : m.vector(code, type);
}

/** The 32 bits of a source, for an instruction that gives its modifiers meanings of its own. */
export function wholeSource(m: Machine, i: Instruction, s: Source): Inst {
  return word(m, i, s, codeOf(i, s), Type.i32);
}

/** `abs` and `neg` touch the sign bit alone, whatever the other bits mean. */
function withSign(b: Builder, value: Inst, abs: number, neg: number): Inst {
  if (isFloat(value.type)) {
    const magnitude = abs ? b.unary(Op.fabs, value) : value;
    return neg ? b.unary(Op.fneg, magnitude) : magnitude;
  }
  const sign = 1 << bitWidth(value.type) - 1, magnitude = abs ? b.and(value, ~sign) : value;
  return neg ? b.xor(magnitude, sign) : magnitude;
}

function selectedPart(m: Machine, i: Instruction, s: Source, code: number): Inst {
  const { b } = m, { index, type } = s, width = bitWidth(type);
  const select = index === 0 ? i.src0Sel : index === 1 ? i.src1Sel : Select.DWORD;
  const high = (i.opSel >> index & 1) === 1;
  if (high && width !== 16) m.refuse("op_sel has no known meaning for a source that is not of 16 bits");
  if (width === 32 && select === Select.DWORD) return word(m, i, s, code, type);
  if (type === Type.i1) return m.activeMask(code);
  if (width === 64) {
    if (!isVgpr(code)) return b.bitcast(m.scalar64(code, s.kind), type);
    return b.bitcast(b.pack(word(m, i, s, code, Type.i32), word(m, i, s, code + 1, Type.i32)), type);
  }
  const whole = word(m, i, s, code, Type.i32);
  if (width === 16 && select >= Select.WORD_0) return b.bitcast(half(b, whole, high || select === Select.WORD_1), type);
  const part = field(b, whole, selectOffset(select), selectWidth(select), (i.sext >> index & 1) === 1);
  return b.bitcast(width === 16 ? b.resize(part, Type.i16) : part, type);
}

/** A source's value, right in the active lanes. `code` is for instructions that choose the register to read. */
export function source(m: Machine, i: Instruction, s: Source, code: number = codeOf(i, s)): Inst {
  const value = selectedPart(m, i, s, code), bit = 1 << s.index;
  return ((i.abs | i.neg) & bit) === 0 ? value : withSign(m.b, value, i.abs & bit, i.neg & bit);
}

/** One of the two f32 in a pair of registers. A float constant is the low one, and zero the high. */
function singleOfPair(m: Machine, i: Instruction, s: Source, code: number, high: boolean): Inst {
  if (!high || isVgpr(code)) return word(m, i, s, code + +high, Type.f32);
  return m.b.bitcast(isInlineFloat(code) ? m.b.i32(0) : m.scalarHigh(code), Type.f32);
}

/** From gfx11 on, an inline constant fills both halves of a bfloat pair, and of any pair outside VOP3P. */
function repeatsConstant(m: Machine, i: Instruction, s: Source, code: number): boolean {
  return m.generation.major >= 11 && isInlineFloat(code) && (s.kind === "pk_bf16" || i.opcode.format !== "vop3p");
}

/** The values that a packed source gives to the low and the high operation. */
export function packedSource(m: Machine, i: Instruction, s: Source): Halves {
  const { b } = m, bit = 1 << s.index, code = codeOf(i, s), whole = s.type === Type.f32 ? null : wholeSource(m, i, s);
  const part = (high: boolean): Inst =>
    whole === null
      ? singleOfPair(m, i, s, code, high)
      : b.bitcast(half(b, whole, high && !repeatsConstant(m, i, s, code)), s.type);
  // Encodings other than VOP3P keep each half in its place, and their one `neg` is for both.
  const long = i.opcode.format === "vop3p" && i.variant !== "dual";
  const lowPick = long && (i.opSel & bit) !== 0, highPick = !long || (i.opSelHi & bit) !== 0;
  const low = part(lowPick), high = highPick === lowPick ? low : part(highPick);
  return {
    low: withSign(b, low, i.abs & bit, i.neg & bit),
    high: withSign(b, high, i.abs & bit, (long ? i.negHi : i.neg) & bit),
  };
}
