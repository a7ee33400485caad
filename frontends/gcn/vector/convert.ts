/** Conversions between integers, floats and normalised integers, and those that pack two results into a word. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { halfTowardZero, insertByte, toNormalized } from "../../../ir/formulas/amd_float.ts";
import { asWord, field, joinHalves } from "../../../ir/formulas/fields.ts";
import { isNegative } from "../../../ir/formulas/float_class.ts";
import { flushed } from "../../../ir/formulas/float_mode.ts";
import { saturate } from "../../../ir/formulas/saturation.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine } from "../machine.ts";
import { convertFloat, limitOverflow } from "./float_mode.ts";
import { alu, type Formula, inRange, noClamp, type Row, type Rows } from "./row.ts";
import { valueType } from "./sources.ts";

/** A conversion of one value. */
type Conversion = (m: Machine, x: Inst) => Inst;

const resultType = (i: Instruction): Type => valueType(i.opcode.dst.type);

function toInteger(op: OpInfo): Row {
  return inRange(({ b }, x, _y, _z, i) => b.emit(op, resultType(i), x));
}

function fromInteger(op: OpInfo): Row {
  return alu((m, x, _y, _z, i) => {
    // Every word is exact as an f64.
    const type = resultType(i), direction = type === Type.f64 ? 0 : m.direction(type);
    return limitOverflow(m, m.b.emit(op, type, x, null, null, direction));
  });
}

function fromByte(byte: number): Row {
  return alu(({ b }, x) => b.emit(Op.utof, Type.f32, field(b, x, byte * 8, 8)));
}

const floorToInteger: Conversion = (m, x) => m.b.emit(Op.ftos, Type.i32, m.b.unary(Op.floor, x, m.flush(x.type)));

/** To nearest with ties upward. Adding a half first would round: 0.49999997 + 0.5 is 1. */
const nearestInteger: Conversion = (m, x) => {
  const { b } = m, below = b.unary(Op.floor, x, Flush.both);
  const up = b.binary(Op.fle, b.constant(x.type, 0.5), b.binary(Op.fsub, x, below, Flush.both), Flush.both);
  return b.add(b.emit(Op.ftos, Type.i32, below), b.resize(up, Type.i32));
};

/** Unlike the conversions toward zero, these take a NaN to the limit on the side of its sign. */
function nanToLimit(convert: Conversion): Row {
  return inRange((m, x) => {
    const { b } = m, limit = b.select(isNegative(b, x), 0x80000000, 0x7fffffff);
    return b.select(b.binary(Op.unordered, x, x), limit, convert(m, x));
  });
}

const normalized = (signed: boolean): Conversion => (m, x) => toNormalized(m.b, convertFloat(m, x, Type.f32), signed);

const both = (convert: Conversion): Formula => (m, x, y) => joinHalves(m.b, convert(m, x), convert(m, y));

/** The rows of this family. */
export const convertRows: Rows = {
  "v_cvt_f*_f*": alu((m, x, _y, _z, i) => convertFloat(m, x, resultType(i))),
  "v_cvt_f*_i*": fromInteger(Op.stof),
  "v_cvt_f*_u*": fromInteger(Op.utof),
  "v_cvt_i*_f*": toInteger(Op.ftos),
  "v_cvt_u*_f*": toInteger(Op.ftou),
  v_cvt_flr_i32_f32: nanToLimit(floorToInteger),
  v_cvt_rpi_i32_f32: nanToLimit(nearestInteger),
  v_cvt_f32_ubyte0: fromByte(0),
  v_cvt_f32_ubyte1: fromByte(1),
  v_cvt_f32_ubyte2: fromByte(2),
  v_cvt_f32_ubyte3: fromByte(3),
  v_cvt_off_f32_i4: alu(({ b }, x) =>
    b.binary(Op.fmul, b.emit(Op.stof, Type.f32, field(b, x, 0, 4, true)), 1 / 16, Flush.both)
  ),
  v_cvt_norm_i16_f16: inRange(normalized(true)),
  v_cvt_norm_u16_f16: inRange(normalized(false)),
  "v_cvt_pknorm_i*_f*": inRange(both(normalized(true))),
  "v_cvt_pknorm_u*_f*": inRange(both(normalized(false))),
  v_cvt_pk_i16_i32: inRange(both(({ b }, x) => saturate(b, x, Type.i16, true))),
  v_cvt_pk_u16_u32: inRange(both(({ b }, x) => saturate(b, x, Type.i16, false))),
  v_cvt_pk_i16_f32: inRange(both(({ b }, x) => saturate(b, b.emit(Op.ftos, Type.i32, x), Type.i16, true))),
  v_cvt_pk_u16_f32: inRange(both(({ b }, x) => saturate(b, b.emit(Op.ftou, Type.i32, x), Type.i16, false))),
  v_cvt_i32_i16: inRange(({ b }, x) => b.resize(x, Type.i32, true)),
  v_cvt_u32_u16: inRange(({ b }, x) => b.resize(x, Type.i32)),
  v_cvt_pkrtz_f16_f32: alu(both(halfTowardZero), noClamp),
  v_cvt_pk_u8_f32: inRange(insertByte),
  v_cvt_pkaccum_u8_f32: inRange((m, x, byte, old) => insertByte(m, x, asWord(m.b, byte), asWord(m.b, old))),
  v_pack_b32_f16: alu(both((m, x) => flushed(m, x))),
};
