/** AMDGPU's intrinsics that each stand for one arithmetic instruction. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { divisionFixup, divisionScale, fusedScale, reciprocalForDivision } from "../../../ir/formulas/amd_division.ts";
import {
  floatMedian,
  fraction,
  halfTowardZero,
  insertByte,
  legacyFactors,
  toNormalized,
} from "../../../ir/formulas/amd_float.ts";
import { average, type Distance, distance, dot, permute } from "../../../ir/formulas/bytes.ts";
import { frexpExponent, frexpMantissa, trigPreop } from "../../../ir/formulas/exponent.ts";
import { field, findBit, funnelShift, ones, signedField } from "../../../ir/formulas/fields.ts";
import { isInfinite } from "../../../ir/formulas/float_class.ts";
import { copySign, layoutOf } from "../../../ir/formulas/float_format.ts";
import { saturate } from "../../../ir/formulas/saturation.ts";
import { callAmd } from "../../../ir/graphics/amd/calls.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { regroup, widthsOf } from "../bits.ts";
import { approximateQuotient, narrow } from "../floats.ts";
import type { Value } from "../pieces.ts";
import { elementaryRows } from "./elementary.ts";
import { floatRows } from "./float.ts";
import { converted } from "./rounding.ts";
import { fromWords, wordOf } from "./amd_words.ts";
import {
  binary,
  type Call,
  floats,
  type Formula,
  fused,
  type Row,
  type Rows,
  scalar,
  unary,
  unitInterval,
} from "./row.ts";

/** The f32 forms of these flush denormals in every mode. */
const approximate = (op: OpInfo): Formula => (c, x) =>
  c.b.unary(op, x, x.type === Type.f32 ? Flush.both : c.flush(x.type));

/** An approximate op whose infinite results become zeros, or the largest finite numbers. */
const finite = (op: OpInfo, toZero: boolean): Row =>
  floats((c, x) => {
    const { b } = c, result = approximate(op)(c, x), { fractionBits, bias } = layoutOf(x.type);
    const limit = b.constant(x.type, toZero ? 0 : (2 - 2 ** -fractionBits) * 2 ** bias);
    return b.select(isInfinite(b, result), copySign(b, limit, result), result);
  });

const scaleForDivision: Row = (c) => {
  const n = c.scalar(0), d = c.scalar(1), ofNumerator = c.immediate(2) !== 0;
  return divisionScale(c, ofNumerator ? n : d, d, n, ofNumerator ? c.b.fn.false : c.b.fn.true);
};

/** Two conversions, whose results make a vector. Nearly every pixel shader ends in these, so it keeps the instruction. */
const pairOf = (name: string, convert: Formula): Row => (c) =>
  c.cx.isNativeStage
    ? fromWords(c, callAmd(c.b, { name, results: 1, data: [wordOf(c, 0), wordOf(c, 1)] }), c.inst.type)
    : [0, 1].map((index) => c.b.bitcast(c.b.resize(convert(c, c.scalar(index)), Type.i16), c.element));

const on24Bits = (high: boolean, signed: boolean): Row =>
  scalar(({ b, element }, x, y) => {
    const p = field(b, x, 0, 24, signed),
      q = field(b, y, 0, 24, signed),
      top = b.binary(signed ? Op.smulh : Op.umulh, p, q);
    return high ? top : element === Type.i64 ? b.pack(b.mul(p, q), top) : b.mul(p, q);
  });

/** LLVM has these at 64 bits too, though no instruction takes such a field from registers. */
const extract = (signed: boolean): Row =>
  scalar((c, x, offset, width) => {
    if (x.type !== Type.i32) c.refuse("it takes an i32");
    return signed ? signedField(c.b, x, offset, width) : c.b.and(c.b.lshr(x, offset), ones(c.b, width));
  });

/** Any function of three bits, by its truth table. */
const byTruthTable: Formula = (c, x, y, z) => {
  const { b } = c, table = c.immediate(3);
  const pick = (by: Inst, set: Inst, clear: Inst): Inst =>
    set === clear ? set : b.or(b.and(by, set), b.and(b.not(by), clear));
  const last = (at: number): Inst => [b.constant(z.type, 0), b.not(z), z, b.constant(z.type, -1)][table >> at & 3];
  return pick(x, pick(y, last(6), last(4)), pick(y, last(2), last(0)));
};

const summing = (measure: Distance, shift = 0): Row =>
  scalar(({ b }, x, y, z) => b.add(b.shl(measure(b, x, y), shift), z));

/** The distances from each of the four words that start in the low half of an i64, added to four sums. */
const quadDistances = (measure: Distance): Row => (c) => {
  const { b } = c,
    x = c.scalar(0),
    sums = c.value(2),
    width = sums.pieces.length === 1 ? 16 : 32,
    widths = [width, width, width, width];
  const results = regroup(b, sums.pieces, widthsOf(c.cx, sums.type), widths).map((sum, byte) =>
    b.add(sum, b.resize(measure(b, funnelShift(b, b.high(x), b.low(x), b.i32(8 * byte)), c.scalar(1)), sum.type))
  );
  return regroup(b, results, widths, widthsOf(c.cx, sums.type));
};

/** Adds the argument at `index` to a dot product, and saturates if the one after it says so. */
function accumulated(c: Call, sum: Inst, index: number, signed: boolean): Inst {
  const { b } = c, total = b.add(b.resize(sum, Type.i64, signed), b.resize(c.scalar(index), Type.i64, signed));
  return c.immediate(index + 1)
    ? saturate(b, total, Type.i32, signed)
    : b.add(b.resize(sum, Type.i32), c.scalar(index));
}

const narrowDot = (width: number, signed: boolean): Row =>
  scalar((c, x, y) => accumulated(c, dot(c.b, x, y, width, signed), 2, signed));

const mixedDot = (width: number): Row => (c) => {
  const sum = dot(c.b, c.scalar(1), c.scalar(3), width, c.immediate(0) !== 0, c.immediate(2) !== 0);
  return [accumulated(c, sum, 4, true)];
};

const halfDot = (signed: boolean): Row => (c) => {
  const { b } = c, wide = (x: Value): Inst => b.resize(x.pieces[0], Type.i64, signed);
  return [
    accumulated(c, c.columns(2).map(([x, y]) => b.mul(wide(x), wide(y))).reduce((x, y) => b.add(x, y)), 2, signed),
  ];
};

/** The products are exact as f32. Denormal addends and results are flushed in every mode. */
const floatDot: Row = (c) => {
  const { b } = c, single = (x: Value): Inst => converted(c, c.float(x), Type.f32);
  const sum = c.columns(2).reduce(
    (sum, [x, y]) => b.binary(Op.fadd, sum, b.binary(Op.fmul, single(x), single(y), Flush.both), Flush.both),
    single(c.value(2)),
  );
  return [narrow(c.cx, c.count > 3 && c.immediate(3) ? unitInterval(c, sum) : sum, c.element)];
};

/** The rows of this family. */
export const amdMathRows: Rows = {
  rcp: floats((c, x) => reciprocalForDivision(c.b, x, approximate(Op.rcp)(c, x))),
  rsq: floats(approximate(Op.rsqrt)),
  sqrt: floats(approximate(Op.sqrt)),
  exp2: floats(approximate(Op.exp2)),
  log: floats(approximate(Op.log2)),
  sin: floats(unary(Op.sin)),
  cos: floats(unary(Op.cos)),
  tanh: elementaryRows.tanh,
  "rcp.legacy": finite(Op.rcp, true),
  "rsq.legacy": finite(Op.rsqrt, true),
  "rsq.clamp": finite(Op.rsqrt, false),
  "log.clamp": finite(Op.log2, false),
  "fdiv.fast": floats(({ cx }, x, y) => approximateQuotient(cx, x, y)),

  "fmul.legacy": floats((c, x, y) => binary(Op.fmul)(c, ...legacyFactors(c, x, y))),
  "fma.legacy": floats((c, x, y, z) => fused(c, ...legacyFactors(c, x, y), z)),
  "fmad.ftz": floats(({ b }, x, y, z) => b.binary(Op.fadd, b.binary(Op.fmul, x, y, Flush.both), z, Flush.both)),
  fmed3: floats((c, x, y, z) => floatMedian(c, x, y, z, binary(Op.fmin)(c, binary(Op.fmin)(c, x, y), z))),
  fract: floats(fraction),
  class: floatRows["is.fpclass"],
  ldexp: floatRows.ldexp,
  "frexp.mant": floats(frexpMantissa),
  "frexp.exp": floats((c, x) => c.b.resize(frexpExponent(c, x), c.element)),
  "trig.preop": floats(trigPreop),
  "div.scale": scaleForDivision,
  "div.fmas": scalar(fusedScale),
  "div.fixup": floats(divisionFixup),

  "cvt.pkrtz": pairOf("v_cvt_pkrtz_f16_f32", halfTowardZero),
  "cvt.pknorm.i16": pairOf("v_cvt_pknorm_i16_f32", ({ b }, x) => toNormalized(b, x, true)),
  "cvt.pknorm.u16": pairOf("v_cvt_pknorm_u16_f32", ({ b }, x) => toNormalized(b, x, false)),
  "cvt.pk.i16": pairOf("v_cvt_pk_i16_i32", ({ b }, x) => saturate(b, x, Type.i16, true)),
  "cvt.pk.u16": pairOf("v_cvt_pk_u16_u32", ({ b }, x) => saturate(b, x, Type.i16, false)),
  "cvt.pk.u8.f32": scalar(insertByte),
  "cvt.off.f32.i4": scalar(({ b }, x) =>
    b.binary(Op.fmul, b.emit(Op.stof, Type.f32, field(b, x, 0, 4, true)), 1 / 16, Flush.both)
  ),

  "mul.i24": on24Bits(false, true),
  "mul.u24": on24Bits(false, false),
  "mulhi.i24": on24Bits(true, true),
  "mulhi.u24": on24Bits(true, false),
  sbfe: extract(true),
  ubfe: extract(false),
  sffbh: scalar(({ b }, x) => findBit(b, Op.clz, b.xor(x, b.ashr(x, 31)))),
  alignbit: scalar(({ b }, high, low, count) => funnelShift(b, high, low, count)),
  alignbyte: scalar(({ b }, high, low, count) => funnelShift(b, high, low, b.shl(count, 3))),
  perm: scalar(({ b }, high, low, selectors) => permute(b, high, low, selectors)),
  bitop3: scalar(byTruthTable),
  lerp: scalar(({ b }, x, y, rounding) => average(b, x, y, rounding)),
  "sad.u8": summing(distance(8)),
  "sad.hi.u8": summing(distance(8), 16),
  "sad.u16": summing(distance(16)),
  "msad.u8": summing(distance(8, true)),
  "qsad.pk.u16.u8": quadDistances(distance(8)),
  "mqsad.{pk.u16,u32}.u8": quadDistances(distance(8, true)),

  sdot2: halfDot(true),
  udot2: halfDot(false),
  sdot4: narrowDot(8, true),
  udot4: narrowDot(8, false),
  sdot8: narrowDot(4, true),
  udot8: narrowDot(4, false),
  sudot4: mixedDot(8),
  sudot8: mixedDot(4),
  "{fdot2,fdot2c}": floatDot,
};
