/** Instructions on the bytes of a word: permutes, averages, and sums of absolute differences. */
import type { Builder } from "../../../ir/builder.ts";
import { average, type Distance, distance, permute } from "../../../ir/formulas/bytes.ts";
import { funnelShift, half, joinHalves } from "../../../ir/formulas/fields.ts";
import { addUnsigned, saturate } from "../../../ir/formulas/saturation.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { alu, type Formula, inRange, type Row, type Rows } from "./row.ts";
import { source, sourcesOf } from "./sources.ts";

const byteDistance = distance(8), maskedDistance = distance(8, true);

function accumulate(b: Builder, x: Inst, y: Inst, clamp: boolean): Inst {
  return clamp ? addUnsigned(b, x, y) : b.add(x, y);
}

function sad(measure: Distance, shift = 0): Row {
  return inRange(({ b }, x, y, z, i) => accumulate(b, b.shl(measure(b, x, y), shift), z, i.clamp));
}

/** The four bytes of an i64 that start at this byte. */
function window(b: Builder, x: Inst, byte: number): Inst {
  return funnelShift(b, b.high(x), b.low(x), b.i32(byte * 8));
}

const packedQuadSad = (measure: Distance): Formula => ({ b }, x, reference, sums, i) => {
  const [p, q, r, s] = [0, 1, 2, 3].map((byte) => {
    const sum = half(b, byte < 2 ? b.low(sums) : b.high(sums), byte % 2 === 1);
    return accumulate(b, b.resize(measure(b, window(b, x, byte), reference), Type.i16), sum, i.clamp);
  });
  return b.pack(joinHalves(b, p, q), joinHalves(b, r, s));
};

const wideQuadSad: Row = (opcode) => {
  const [first, second] = sourcesOf(opcode);
  return (m, i) => {
    const { b } = m, x = source(m, i, first), reference = source(m, i, second);
    [0, 1, 2, 3]
      .map((byte) => accumulate(b, maskedDistance(b, window(b, x, byte), reference), m.vector(i.src2 + byte), i.clamp))
      .forEach((sum, byte) => m.setVector(i.dst + byte, sum));
  };
};

function saturatedByte(b: Builder, word: Inst, high: boolean): Inst {
  return b.resize(saturate(b, b.binary(Op.smax, half(b, word, high), 0), Type.i8, false), Type.i32);
}

/** The rows of this family. */
export const byteRows: Rows = {
  v_perm_b32: alu(({ b }, high, low, selectors) => permute(b, high, low, selectors)),
  v_lerp_u8: alu(({ b }, x, y, rounding) => average(b, x, y, rounding)),
  // Before gfx11 its result is a whole word.
  v_sat_pk_u8_i16: inRange(({ b, generation }, x) => {
    const pair = b.or(saturatedByte(b, x, false), b.shl(saturatedByte(b, x, true), 8));
    return generation.major < 11 ? pair : b.resize(pair, Type.i16);
  }),
  v_sad_u8: sad(byteDistance),
  v_sad_hi_u8: sad(byteDistance, 16),
  v_sad_u16: sad(distance(16)),
  v_sad_u32: sad(distance(32)),
  v_msad_u8: sad(maskedDistance),
  v_qsad_pk_u16_u8: inRange(packedQuadSad(byteDistance)),
  v_mqsad_pk_u16_u8: inRange(packedQuadSad(maskedDistance)),
  v_mqsad_u32_u8: wideQuadSad,
};
