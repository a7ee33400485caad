/** Instructions on the bytes of a word: permutes, averages, and sums of absolute differences. */
import type { Builder } from "../../../ir/builder.ts";
import { field, half, joinHalves } from "../../../ir/formulas/fields.ts";
import { addUnsigned, saturate } from "../../../ir/formulas/saturation.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { funnelShift } from "./integer.ts";
import { alu, type Formula, inRange, type Row, type Rows } from "./row.ts";
import { source, sourcesOf } from "./sources.ts";

/** Selectors 0 to 7 pick a byte of `high:low`, 8 to 11 the sign of one of its halves, 12 zeros, and the rest ones. */
function pickByte(b: Builder, high: Inst, low: Inst, selector: Inst): Inst {
  const byte = b.lshr(b.select(b.ult(selector, 4), low, high), b.shl(selector, 3));
  const sign = b.ashr(b.shl(b.select(b.ult(selector, 10), low, high), b.shl(b.not(selector), 4)), 31);
  const fill = b.select(b.ult(selector, 12), sign, b.select(b.eq(selector, 12), 0, -1));
  return b.and(b.select(b.ult(selector, 8), byte, fill), 0xff);
}

/** Moves `count` bytes of a word from one place to another, and clears the rest. */
function moveBytes(b: Builder, word: Inst, from: number, to: number, count: number): Inst {
  const moved = from > to ? b.lshr(word, (from - to) * 8) : b.shl(word, (to - from) * 8);
  return count + Math.abs(from - to) === 4 ? moved : b.and(moved, 2 ** (count * 8) - 1 << to * 8);
}

function permuteByConstant(b: Builder, high: Inst, low: Inst, selectors: number): Inst {
  let result = b.i32(0);
  for (let to = 0, count; to < 4; to += count) {
    const rest = selectors >>> to * 8, first = rest & 0xff;
    // Neighbours in one word that stay neighbours move together.
    count = 1;
    while (first < 8 && (first + count) % 4 !== 0 && (rest >>> count * 8 & 0xff) === first + count) count++;
    if (first < 8) result = b.or(result, moveBytes(b, first < 4 ? low : high, first % 4, to, count));
    else if (first !== 12) result = b.or(result, b.shl(pickByte(b, high, low, b.i32(first)), to * 8));
  }
  return result;
}

function permute(b: Builder, high: Inst, low: Inst, selectors: Inst): Inst {
  if (selectors.isConstant) return permuteByConstant(b, high, low, selectors.imm);
  let result = b.i32(0);
  for (let offset = 0; offset < 32; offset += 8) {
    result = b.or(result, b.shl(pickByte(b, high, low, field(b, selectors, offset, 8)), offset));
  }
  return result;
}

/** Each byte's average, rounded up where the lowest bit of that byte of `rounding` is set. No sum leaves its byte. */
function average(b: Builder, x: Inst, y: Inst, rounding: Inst): Inst {
  const differing = b.xor(x, y), roundedDown = b.add(b.and(x, y), b.and(b.lshr(differing, 1), 0x7f7f7f7f));
  return b.add(roundedDown, b.and(b.and(differing, rounding), 0x01010101));
}

/** A sum of absolute differences, from `x` to a reference. */
type Distance = (b: Builder, x: Inst, reference: Inst) => Inst;

/** The distance over elements of this width. If `masked`, an element whose reference is 0 does not count. */
const distance = (width: number, masked = false): Distance => (b, x, reference) => {
  let sum = b.i32(0);
  for (let offset = 0; offset < 32; offset += width) {
    const p = field(b, x, offset, width), q = field(b, reference, offset, width);
    const difference = b.sub(b.binary(Op.umax, p, q), b.binary(Op.umin, p, q));
    sum = b.add(sum, masked ? b.select(b.eq(q, 0), 0, difference) : difference);
  }
  return sum;
};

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
  // Unlike the other 16-bit results, this one clears the high half.
  v_sat_pk_u8_i16: inRange(({ b }, x) => b.or(saturatedByte(b, x, false), b.shl(saturatedByte(b, x, true), 8))),
  v_sad_u8: sad(byteDistance),
  v_sad_hi_u8: sad(byteDistance, 16),
  v_sad_u16: sad(distance(16)),
  v_sad_u32: sad(distance(32)),
  v_msad_u8: sad(maskedDistance),
  v_qsad_pk_u16_u8: inRange(packedQuadSad(byteDistance)),
  v_mqsad_pk_u16_u8: inRange(packedQuadSad(maskedDistance)),
  v_mqsad_u32_u8: wideQuadSad,
};
