/** Conversions and dot products of 8-bit floats. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { half } from "../../../ir/formulas/fields.ts";
import { type ByteFormat, e4m3, e5m2, fromByteFloat, toByteFloat } from "../../../ir/formulas/small_floats.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { limitsOverflow } from "./float_mode.ts";
import { writeResult } from "./results.ts";
import { alu, noClamp, type Row, type Rows } from "./row.ts";
import { source, sourceAt, wholeSource } from "./sources.ts";

const [first, second] = [0, 1].map((index) => sourceAt(index, "b32")), addend = sourceAt(2, "f32");

/** The two bits of `op_sel` name the byte, the high one first. */
const widen = (format: ByteFormat): Row => () => (m, i) => {
  const byte = (i.opSel & 1) << 1 | i.opSel >> 1 & 1;
  writeResult(m, i, fromByteFloat(m.b, m.b.lshr(wholeSource(m, i, first), 8 * byte), format));
};

const widenPair = (format: ByteFormat): Row => () => (m, i) => {
  if (i.clamp) noClamp(m);
  const { b } = m, pair = b.resize(half(b, wholeSource(m, i, first), (i.opSel & 1) === 1), Type.i32);
  const [low, high] = [pair, b.lshr(pair, 8)].map((byte) => b.bitcast(fromByteFloat(b, byte, format), Type.i32));
  writeResult(m, i, b.pack(low, high));
};

const narrowPair = (format: ByteFormat): Row =>
  alu((m, x, y) => {
    const { b } = m;
    if (limitsOverflow(m, Type.f16)) m.refuse("what FP16_OVFL does to an infinite 8-bit float is not known");
    return b.resize(b.or(toByteFloat(b, x, format), b.shl(toByteFloat(b, y, format), 8)), Type.i16);
  }, noClamp);

/** Each product is exact. */
const dot = (left: ByteFormat, right: ByteFormat): Row => () => (m, i) => {
  if ((i.neg & 3 | i.negHi) !== 0) m.refuse("this negation has no known meaning for a dot product of bytes");
  const { b } = m, x = wholeSource(m, i, first), y = wholeSource(m, i, second);
  let sum = source(m, i, addend);
  for (let shift = 0; shift < 32; shift += 8) {
    const p = fromByteFloat(b, b.lshr(x, shift), left), q = fromByteFloat(b, b.lshr(y, shift), right);
    sum = b.binary(Op.fadd, sum, b.binary(Op.fmul, p, q, Flush.both), m.rounding(Type.f32));
  }
  writeResult(m, i, sum);
};

/** The rows of this family. */
export const byteFloatRows: Rows = {
  v_cvt_f32_fp8: widen(e4m3),
  v_cvt_f32_bf8: widen(e5m2),
  v_cvt_pk_f32_fp8: widenPair(e4m3),
  v_cvt_pk_f32_bf8: widenPair(e5m2),
  v_cvt_pk_fp8_f32: narrowPair(e4m3),
  v_cvt_pk_bf8_f32: narrowPair(e5m2),
  v_dot4_f32_fp8_fp8: dot(e4m3, e4m3),
  v_dot4_f32_fp8_bf8: dot(e4m3, e5m2),
  v_dot4_f32_bf8_fp8: dot(e5m2, e4m3),
  v_dot4_f32_bf8_bf8: dot(e5m2, e5m2),
};
