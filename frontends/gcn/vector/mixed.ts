/** Arithmetic whose sources are narrower than its result: dot products and the mixed-precision multiply-add. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { dot } from "../../../ir/formulas/bytes.ts";
import { withHalf } from "../../../ir/formulas/fields.ts";
import { addSigned, addUnsigned, saturate } from "../../../ir/formulas/saturation.ts";
import { fromBfloat, toBfloat } from "../../../ir/formulas/small_floats.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import type { OperandType } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { unfused } from "./float.ts";
import { convertFloat, limitOverflow } from "./float_mode.ts";
import { modifyFloat, writeResult } from "./results.ts";
import { inRange, noClamp, type Row, type Rows } from "./row.ts";
import { packedSource, source, sourceAt, sourcesOf, wholeSource } from "./sources.ts";

function refuseNegation(m: Machine, i: Instruction): void {
  if ((i.neg | i.negHi) !== 0) m.refuse("neg_lo and neg_hi have no known meaning for an integer dot product");
}

/** Over bytes or nibbles, whose products cannot overflow before the addend joins them. */
function narrowDot(width: number, signed: boolean): Row {
  return inRange((m, x, y, addend, i) => {
    const { b } = m;
    refuseNegation(m, i);
    const sum = dot(b, x, y, width, signed);
    return !i.clamp ? b.add(sum, addend) : signed ? addSigned(b, sum, addend) : addUnsigned(b, sum, addend);
  });
}

/** `neg_lo` says which of the factors are signed. */
const mixedSignDot = (width: number): Row => (opcode) => {
  const sources = sourcesOf(opcode);
  return (m, i) => {
    if ((i.neg & 4 | i.negHi) !== 0) refuseNegation(m, i);
    const { b } = m, [x, y, addend] = sources.map((source) => wholeSource(m, i, source));
    const sum = dot(b, x, y, width, (i.neg & 1) !== 0, (i.neg & 2) !== 0);
    writeResult(m, i, i.clamp ? addSigned(b, sum, addend) : b.add(sum, addend));
  };
};

const halfDot = (signed: boolean): Row => () => {
  const first = sourceAt(0, "pk_b16"), second = sourceAt(1, "pk_b16"), third = sourceAt(2, "b32");
  return (m, i) => {
    refuseNegation(m, i);
    const { b } = m,
      x = packedSource(m, i, first),
      y = packedSource(m, i, second),
      type = i.clamp ? Type.i64 : Type.i32;
    const low = b.mul(b.resize(x.low, type, signed), b.resize(y.low, type, signed));
    const high = b.mul(b.resize(x.high, type, signed), b.resize(y.high, type, signed));
    const sum = b.add(b.add(low, high), b.resize(source(m, i, third), type, signed));
    writeResult(m, i, i.clamp ? saturate(b, sum, Type.i32, signed) : sum);
  };
};

/** An f16, the i16 of a bfloat16, or an f32, as an f32. */
function widened(m: Machine, x: Inst): Inst {
  return x.type === Type.i16 ? fromBfloat(m.b, x) : convertFloat(m, x, Type.f32);
}

/** The product of two f16 is exact as an f32. Denormal addends and results are flushed in every mode. */
function addProduct(m: Machine, sum: Inst, x: Inst, y: Inst): Inst {
  const product = m.b.binary(Op.fmul, widened(m, x), widened(m, y), Flush.both);
  return m.b.binary(Op.fadd, sum, product, m.rounding(Type.f32) | Flush.both);
}

/** The sum is formed as an f32, and a result of 16 bits is rounded from that. */
const floatDot = (factors: OperandType, result: OperandType): Row => () => {
  const first = sourceAt(0, factors), second = sourceAt(1, factors), third = sourceAt(2, result);
  return (m, i) => {
    if (i.negHi & ~i.neg & 4) m.refuse("neg_hi alone has no known meaning for the addend of a dot product");
    if (i.clamp && result === "bf16") noClamp(m);
    const x = packedSource(m, i, first), y = packedSource(m, i, second), z = widened(m, source(m, i, third));
    const sum = addProduct(m, addProduct(m, z, x.low, y.low), x.high, y.high);
    writeResult(m, i, result === "bf16" ? toBfloat(m.b, sum) : convertFloat(m, sum, third.type));
  };
};

const asHalf = [0, 1, 2].map((index) => sourceAt(index, "f16"));
const asSingle = [0, 1, 2].map((index) => sourceAt(index, "f32"));

function mixedSource(m: Machine, i: Instruction, index: number): Inst {
  return convertFloat(m, source(m, i, (i.opSelHi >> index & 1 ? asHalf : asSingle)[index]), Type.f32);
}

/** An f32 multiply-add, then rounded again if the result is an f16. `opSelHi` marks the sources that are f16. */
function mixedFma(m: Machine, i: Instruction, type: Type, fused: boolean): Inst {
  const x = mixedSource(m, i, 0), y = mixedSource(m, i, 1), z = mixedSource(m, i, 2);
  const sum = fused ? m.b.emit(Op.fma, Type.f32, x, y, z, m.rounding(Type.f32)) : unfused(m, x, y, z);
  return limitOverflow(m, convertFloat(m, sum, type), x, y, z);
}

const mixedFmaToHalf = (high: boolean, fused: boolean): Row => () => (m, i) => {
  const result = modifyFloat(m, i, mixedFma(m, i, Type.f16, fused));
  writeResult(m, i, withHalf(m.b, m.vector(i.dst), result, high));
};

/** The rows of this family. */
export const mixedRows: Rows = {
  v_dot2_f32_f16: floatDot("pk_f16", "f32"),
  v_dot2c_f32_f16: floatDot("pk_f16", "f32"),
  v_dot2_f32_bf16: floatDot("pk_bf16", "f32"),
  v_dot2c_f32_bf16: floatDot("pk_bf16", "f32"),
  v_dot2_f16_f16: floatDot("pk_f16", "f16"),
  v_dot2_bf16_bf16: floatDot("pk_bf16", "bf16"),
  v_dot2_i32_i16: halfDot(true),
  v_dot2c_i32_i16: halfDot(true),
  v_dot2_u32_u16: halfDot(false),
  v_dot4_i32_i8: narrowDot(8, true),
  v_dot4c_i32_i8: narrowDot(8, true),
  v_dot4_u32_u8: narrowDot(8, false),
  v_dot4_i32_iu8: mixedSignDot(8),
  v_dot8_i32_i4: narrowDot(4, true),
  v_dot8c_i32_i4: narrowDot(4, true),
  v_dot8_u32_u4: narrowDot(4, false),
  v_dot8_i32_iu4: mixedSignDot(4),
  v_fma_mix_f32: () => (m, i) => writeResult(m, i, mixedFma(m, i, Type.f32, true)),
  v_fma_mixlo_f16: mixedFmaToHalf(false, true),
  v_fma_mixhi_f16: mixedFmaToHalf(true, true),
  v_mad_mix_f32: () => (m, i) => writeResult(m, i, mixedFma(m, i, Type.f32, false)),
  v_mad_mixlo_f16: mixedFmaToHalf(false, false),
  v_mad_mixhi_f16: mixedFmaToHalf(true, false),
};
