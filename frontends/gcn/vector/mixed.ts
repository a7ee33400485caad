/** Arithmetic whose sources are narrower than its result: dot products and the mixed-precision multiply-add. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { dot } from "../../../ir/formulas/bytes.ts";
import { withHalf } from "../../../ir/formulas/fields.ts";
import { addSigned, addUnsigned, saturate } from "../../../ir/formulas/saturation.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine } from "../machine.ts";
import { convertFloat, limitOverflow } from "./float_mode.ts";
import { modifyFloat, writeResult } from "./results.ts";
import { inRange, type Row, type Rows } from "./row.ts";
import { packedSource, source, sourceAt, sourcesOf } from "./sources.ts";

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

const halfDot = (signed: boolean): Row => (opcode) => {
  const [first, second, third] = sourcesOf(opcode);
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

/** The product of two f16 is exact as an f32. Denormal addends and results are flushed in every mode. */
function addProduct(m: Machine, sum: Inst, x: Inst, y: Inst): Inst {
  const product = m.b.binary(Op.fmul, convertFloat(m, x, Type.f32), convertFloat(m, y, Type.f32), Flush.both);
  return m.b.binary(Op.fadd, sum, product, m.rounding(Type.f32) | Flush.both);
}

const floatDot: Row = (opcode) => {
  const [first, second] = sourcesOf(opcode), third = sourceAt(2, "f32");
  return (m, i) => {
    if (i.negHi & ~i.neg & 4) m.refuse("neg_hi alone has no known meaning for the addend of a dot product");
    const x = packedSource(m, i, first), y = packedSource(m, i, second);
    writeResult(m, i, addProduct(m, addProduct(m, source(m, i, third), x.low, y.low), x.high, y.high));
  };
};

const asHalf = [0, 1, 2].map((index) => sourceAt(index, "f16"));
const asSingle = [0, 1, 2].map((index) => sourceAt(index, "f32"));

function mixedSource(m: Machine, i: Instruction, index: number): Inst {
  return convertFloat(m, source(m, i, (i.opSelHi >> index & 1 ? asHalf : asSingle)[index]), Type.f32);
}

/** An f32 multiply-add, then rounded again if the result is an f16. `opSelHi` marks the sources that are f16. */
function mixedFma(m: Machine, i: Instruction, type: Type): Inst {
  const x = mixedSource(m, i, 0), y = mixedSource(m, i, 1), z = mixedSource(m, i, 2);
  const sum = m.b.emit(Op.fma, Type.f32, x, y, z, m.rounding(Type.f32));
  return limitOverflow(m, convertFloat(m, sum, type), x, y, z);
}

const mixedFmaToHalf = (high: boolean): Row => () => (m, i) => {
  const result = modifyFloat(m, i, mixedFma(m, i, Type.f16));
  writeResult(m, i, withHalf(m.b, m.vector(i.dst), result, high));
};

/** The rows of this family. */
export const mixedRows: Rows = {
  v_dot2_f32_f16: floatDot,
  v_dot2c_f32_f16: floatDot,
  v_dot2_i32_i16: halfDot(true),
  v_dot2_u32_u16: halfDot(false),
  v_dot4_i32_i8: narrowDot(8, true),
  v_dot4c_i32_i8: narrowDot(8, true),
  v_dot4_u32_u8: narrowDot(8, false),
  v_dot8_i32_i4: narrowDot(4, true),
  v_dot8_u32_u4: narrowDot(4, false),
  v_fma_mix_f32: () => (m, i) => writeResult(m, i, mixedFma(m, i, Type.f32)),
  v_fma_mixlo_f16: mixedFmaToHalf(false),
  v_fma_mixhi_f16: mixedFmaToHalf(true),
};
