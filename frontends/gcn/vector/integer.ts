/** Integer arithmetic, logic, shifts and bit fields. */
import type { Builder } from "../../../ir/builder.ts";
import { asWord, field, findBit, funnelShift, ones, signedField } from "../../../ir/formulas/fields.ts";
import { addSigned, addUnsigned, saturate, subtractSigned, subtractUnsigned } from "../../../ir/formulas/saturation.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { alu, binary, chained, type Formula, inRange, reversed, type Row, type Rows } from "./row.ts";

const add = binary(Op.add), sub = binary(Op.sub), mul = binary(Op.mul), shl = binary(Op.shl);
const and = binary(Op.and), or = binary(Op.or), xor = binary(Op.xor);
const subClamped: Formula = ({ b }, x, y) => subtractUnsigned(b, x, y);

/** A shift whose count comes first. The IR, like the hardware, takes the count modulo the width. */
function shiftReversed(op: OpInfo): Row {
  return alu(({ b }, count, x) => b.binary(op, x, b.resize(count, Type.i32)));
}

/** gfx7's shifts, whose count comes second. */
function shift(op: OpInfo): Row {
  return alu(({ b }, x, count) => b.binary(op, x, b.resize(count, Type.i32)));
}

function median(min: OpInfo, max: OpInfo): Row {
  return inRange(({ b }, x, y, z) => b.binary(max, b.binary(min, y, z), b.binary(min, b.binary(max, y, z), x)));
}

/** `x * y + z` in the type of `z`. */
function multiplyAdd(b: Builder, x: Inst, y: Inst, z: Inst, signed: boolean): Inst {
  return b.add(b.mul(b.resize(x, z.type, signed), b.resize(y, z.type, signed)), z);
}

const mad = (signed: boolean): Formula => ({ b }, x, y, z) => multiplyAdd(b, x, y, z, signed);

/** The product of two 16-bit values and a third fit 32 bits; anything wider needs 64. */
const madClamped = (signed: boolean): Formula => ({ b }, x, y, z) => {
  const addend = b.resize(z, z.type === Type.i16 ? Type.i32 : Type.i64, signed);
  return saturate(b, multiplyAdd(b, x, y, addend, signed), z.type, signed);
};

const mulClamped = (signed: boolean): Formula => withoutAddend(madClamped(signed));

function withoutAddend(formula: Formula): Formula {
  return (m, x, y, _z, i) => formula(m, x, y, m.b.constant(x.type, 0), i);
}

/** An instruction whose factors are the low 24 bits of its first two sources. */
function on24Bits(signed: boolean, formula: Formula, clamped: Formula = formula): Row {
  const cut = (f: Formula): Formula => (m, x, y, z, i) =>
    f(m, field(m.b, x, 0, 24, signed), field(m.b, y, 0, 24, signed), z, i);
  return alu(cut(formula), cut(clamped));
}

/** The rows of this family. */
export const integerRows: Rows = {
  "v_add_u*": alu(add, ({ b }, x, y) => addUnsigned(b, x, y)),
  "v_add_i*": alu(add, ({ b }, x, y) => addSigned(b, x, y)),
  "v_sub_u*": alu(sub, subClamped),
  "v_sub_i*": alu(sub, ({ b }, x, y) => subtractSigned(b, x, y)),
  "v_subrev_u*": alu(reversed(sub), reversed(subClamped)),

  "v_mul_lo_u*": alu(mul),
  v_mul_lo_i32: alu(mul),
  v_mul_hi_u32: alu(binary(Op.umulh)),
  v_mul_hi_i32: alu(binary(Op.smulh)),
  v_mul_u32_u24: on24Bits(false, mul, mulClamped(false)),
  v_mul_i32_i24: on24Bits(true, mul, mulClamped(true)),
  v_mul_hi_u32_u24: on24Bits(false, binary(Op.umulh)),
  v_mul_hi_i32_i24: on24Bits(true, binary(Op.smulh)),
  v_mad_u32_u24: on24Bits(false, mad(false), madClamped(false)),
  v_mad_i32_i24: on24Bits(true, mad(true), madClamped(true)),
  v_mad_u16: alu(mad(false), madClamped(false)),
  v_mad_i16: alu(mad(true), madClamped(true)),
  v_mad_u32_u16: alu(mad(false), madClamped(false)),
  v_mad_i32_i16: alu(mad(true), madClamped(true)),

  "v_min_u*": inRange(binary(Op.umin)),
  "v_min_i*": inRange(binary(Op.smin)),
  "v_max_u*": inRange(binary(Op.umax)),
  "v_max_i*": inRange(binary(Op.smax)),
  "v_min3_u*": inRange(chained(binary(Op.umin))),
  "v_min3_i*": inRange(chained(binary(Op.smin))),
  "v_max3_u*": inRange(chained(binary(Op.umax))),
  "v_max3_i*": inRange(chained(binary(Op.smax))),
  v_minmax_u32: inRange(chained(binary(Op.umin), binary(Op.umax))),
  v_minmax_i32: inRange(chained(binary(Op.smin), binary(Op.smax))),
  v_maxmin_u32: inRange(chained(binary(Op.umax), binary(Op.umin))),
  v_maxmin_i32: inRange(chained(binary(Op.smax), binary(Op.smin))),
  "v_med3_u*": median(Op.umin, Op.umax),
  "v_med3_i*": median(Op.smin, Op.smax),

  "v_not_b*": alu(({ b }, x) => b.not(x)),
  "v_and_b*": alu(and),
  "v_or_b*": alu(or),
  "v_xor_b*": alu(xor),
  v_xnor_b32: alu(({ b }, x, y) => b.not(b.xor(x, y))),
  "v_lshl_b*": shift(Op.shl),
  "v_lshr_b*": shift(Op.lshr),
  "v_ashr_i*": shift(Op.ashr),
  "v_lshlrev_b*": shiftReversed(Op.shl),
  "v_lshrrev_b*": shiftReversed(Op.lshr),
  "v_ashrrev_i*": shiftReversed(Op.ashr),

  v_add3_u32: alu(chained(add)),
  v_or3_b32: alu(chained(or)),
  v_xor3_b32: alu(chained(xor)),
  v_and_or_b32: alu(chained(and, or)),
  v_xad_u32: alu(chained(xor, add)),
  v_add_lshl_u32: alu(chained(add, shl)),
  v_lshl_add_u32: alu(chained(shl, add)),
  v_lshl_add_u64: alu(({ b }, x, count, z) => b.add(b.shl(x, b.and(count, 7)), z)),
  v_lshl_or_b32: alu(chained(shl, or)),

  v_bfrev_b32: alu(({ b }, x) => b.unary(Op.bitreverse, x)),
  v_bcnt_u32_b32: alu(({ b }, x, y) => b.add(b.unary(Op.popcount, x), y)),
  v_ffbl_b32: alu(({ b }, x) => findBit(b, Op.ctz, x)),
  v_ffbh_u32: alu(({ b }, x) => findBit(b, Op.clz, x)),
  v_ffbh_i32: alu(({ b }, x) => findBit(b, Op.clz, b.xor(x, b.ashr(x, 31)))),
  v_bfe_u32: alu(({ b }, x, offset, width) => b.and(b.lshr(x, offset), ones(b, width))),
  v_bfe_i32: alu(({ b }, x, offset, width) => signedField(b, x, offset, width)),
  v_bfm_b32: alu(({ b }, width, offset) => b.shl(ones(b, width), offset)),
  v_bfi_b32: alu(({ b }, mask, x, y) => b.or(b.and(x, mask), b.and(y, b.not(mask)))),
  v_alignbit_b32: alu(({ b }, high, low, count) => funnelShift(b, high, low, asWord(b, count))),
  v_alignbyte_b32: alu(({ b }, high, low, count) => funnelShift(b, high, low, b.shl(asWord(b, count), 3))),
};
