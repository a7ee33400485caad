/** NVPTX's float intrinsics. Their names hold PTX's modifiers, which override the kernel's mode. */
import { Flush, Round } from "../../../ir/evaluate/float.ts";
import { field } from "../../../ir/formulas/fields.ts";
import { isNegative } from "../../../ir/formulas/float_class.ts";
import { bitsOf, copySign } from "../../../ir/formulas/float_format.ts";
import { flushed } from "../../../ir/formulas/float_mode.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { approximateQuotient, bfloat } from "../floats.ts";
import { elementaryRows, quickFunctions } from "./elementary.ts";
import { floatRows, propagating } from "./float.ts";
import { converted, directed, fromInteger, integral } from "./rounding.ts";
import {
  binary,
  type Call,
  floats,
  type Formula,
  fused,
  type Row,
  type Rows,
  rowsFor,
  scalar,
  unary,
  unitInterval,
} from "./row.ts";

const directions = { rz: Round.zero, rm: Round.down, rp: Round.up };

/** A row with the direction and the flushing that the name gives. */
const modified = (row: Row): Row => (c) => {
  c.flushes = c.has("ftz") ? Flush.both : Flush.none;
  for (const [name, round] of Object.entries(directions)) if (c.has(name)) c.round = round;
  return row(c);
};

/** What the modifiers `sat` and `relu` make of a result. */
function limited(c: Call, x: Inst): Inst {
  if (c.has("sat")) return unitInterval(c, x);
  return c.has("relu") ? propagating(Op.fmax)(c, x, c.b.constant(x.type, 0)) : x;
}

const arithmetic = (formula: Formula): Row =>
  floats((c, ...operands) => limited(c, formula(c, ...operands)), formula.length - 1);

const extremum = (op: OpInfo): Row =>
  floats((c, x, y) => {
    const { b } = c, pick = c.has("nan") ? propagating(op) : binary(op);
    if (!c.has("xorsign")) return pick(c, x, y);
    const size = pick(c, b.unary(Op.fabs, x), b.unary(Op.fabs, y));
    return b.select(b.xor(isNegative(b, x), isNegative(b, y)), b.unary(Op.fneg, size), size);
  });

/** A NaN gives 0 from an f32 to 32 bits, and else the highest bit alone. */
export const roundedInteger = (signed: boolean): Row =>
  floats((c, x) => {
    const { b, element } = c, result = b.emit(signed ? Op.ftos : Op.ftou, element, integral(c, x));
    if (x.type === Type.f32 && element === Type.i32) return result;
    return b.select(b.binary(Op.unordered, x, x), -(2 ** (bitWidth(element) - 1)), result);
  });

/** With `satfinite`, a number is first brought within the finite ones that have this many digits after the point. */
function withinRange(c: Call, source: Inst, fractionBits: number, bias: number): Inst {
  const { b } = c, x = limited(c, source), largest = b.constant(x.type, (2 - 2 ** -fractionBits) * 2 ** bias);
  return c.has("satfinite") ? b.select(b.binary(Op.flt, largest, b.unary(Op.fabs, x)), copySign(b, largest, x), x) : x;
}

/** To half or bfloat. Of two arguments the first goes to the upper element. */
const toSixteenBits = (type: Type): Row => (c) =>
  (c.count === 1 ? [0] : [1, 0]).map((index) => {
    const x = c.float(c.value(index)),
      inRange = type === bfloat ? withinRange(c, x, 7, 127) : withinRange(c, x, 10, 15);
    return c.b.bitcast(converted(c, inRange, type), c.cx.piecesOf(c.inst.type)[0]);
  });

/** An f32 with ten digits after the point. `rna` takes ties away from zero. */
const toTensorFloat: Formula = (c, x) => {
  const { b } = c, bits = bitsOf(b, withinRange(c, x, 10, 127));
  const bias = c.has("rz") ? b.i32(0) : c.has("rna") ? b.i32(0x1000) : b.add(field(b, bits, 13, 1), 0xfff);
  return b.and(b.select(b.binary(Op.unordered, x, x), 0x7fffffff, b.add(bits, bias)), ~0x1fff);
};

/** The approximate quotient, with the call's flushing. */
export const quickQuotient: Row = floats((c, x, y) =>
  flushed(c, approximateQuotient(c.cx, flushed(c, x), flushed(c, y)), Flush.result)
);

/** The reciprocal, rounded once. */
export const reciprocal: Formula = (c, x) => binary(Op.fdiv)(c, c.b.constant(x.type, 1), x);

const ways = "{rn,rz,rm,rp}", types = "{f,d,f16,f16x2,bf16,bf16x2}";

const rows: Rows = {
  [`add.${ways}{,.ftz}{,.sat}.{f,d}`]: arithmetic(binary(Op.fadd)),
  [`mul.${ways}{,.ftz}.{f,d}`]: arithmetic(binary(Op.fmul)),
  [`div.${ways}{,.ftz}.{f,d}`]: arithmetic(binary(Op.fdiv)),
  [`rcp.${ways}{,.ftz}.{f,d}`]: arithmetic(reciprocal),
  [`sqrt.${ways}{,.ftz}.{f,d}`]: arithmetic(unary(Op.fsqrt)),
  [`fma.${ways}{,.ftz}{,.sat,.relu}.${types}`]: arithmetic(fused),
  [`fmin{,.ftz}{,.nan}{,.xorsign.abs}.${types}`]: extremum(Op.fmin),
  [`fmax{,.ftz}{,.nan}{,.xorsign.abs}.${types}`]: extremum(Op.fmax),
  "{fabs{,.ftz}{,.f,.d},abs.{bf16,bf16x2}}": floats((c, x) => c.b.unary(Op.fabs, flushed(c, x))),
  "neg.{bf16,bf16x2}": floats(({ b }, x) => b.unary(Op.fneg, x)),
  "floor{,.ftz}.{f,d}": floats(unary(Op.floor)),
  "ceil{,.ftz}.{f,d}": floats(unary(Op.ceil)),
  "trunc{,.ftz}.{f,d}": floats(unary(Op.ftrunc)),
  // Unlike C's, this takes ties to even.
  "round{,.ftz}.{f,d}": floats(unary(Op.rint)),
  "saturate{,.ftz}.{f,d}": floats(unitInterval),

  "div.{approx{,.ftz}.f,full{,.ftz}}": quickQuotient,
  "rcp.approx.ftz.{f,d}": floats(unary(Op.rcp)),
  "sqrt.approx{,.ftz}.f": floats(unary(Op.sqrt)),
  "rsqrt.approx{,.ftz}.{f,d}": floats(unary(Op.rsqrt)),
  "ex2.approx{,.ftz}{,.f,.f16x2}": floats(unary(Op.exp2)),
  "lg2.approx{,.ftz}.f": floats(unary(Op.log2)),
  "ex2.approx.d": elementaryRows.exp2,
  "lg2.approx.d": elementaryRows.log2,
  "sin.approx{,.ftz}.f": quickFunctions.sin,
  "cos.approx{,.ftz}.f": quickFunctions.cos,

  [`d2f.${ways}{,.ftz}`]: directed((_c, x) => x),
  [`{f,d}2{i,ll}.${ways}{,.ftz}`]: roundedInteger(true),
  [`{f,d}2{ui,ull}.${ways}{,.ftz}`]: roundedInteger(false),
  [`{i,ll}2{f,d}.${ways}`]: fromInteger(true),
  [`{ui,ull}2{f,d}.${ways}`]: fromInteger(false),
  "{f2f16,ff2f16x2}.{rn,rz}{,.relu}{,.satfinite}": toSixteenBits(Type.f16),
  "{f2bf16,ff2bf16x2}.{rn,rz}{,.relu}{,.satfinite}": toSixteenBits(bfloat),
  "f2tf32.{rn,rz,rna}{,.relu}{,.satfinite}": floats(toTensorFloat),
};

/** The rows of this family. */
export const nvvmFloatRows: Rows = {
  ...rowsFor(rows, (name, row) => ({ [name]: modified(row) })),
  "sqrt.f": floats(unary(Op.fsqrt)),
  // `ftz` applies only to the source here, whose denormals become zeros anyway.
  "{f2h,bf2h}.rn{,.ftz}": floats(({ b }, x) => bitsOf(b, b.emit(Op.fconvert, Type.f16, x))),
  h2f: floatRows["convert.from.fp16"],
  "bitcast.{f2i,i2f,d2ll,ll2d}": scalar(({ b, element }, x) => b.bitcast(x, element)),
  "lohi.i2d": scalar(({ b }, low, high) => b.bitcast(b.pack(low, high), Type.f64)),
  "d2i.lo": scalar(({ b }, x) => b.low(bitsOf(b, x))),
  "d2i.hi": scalar(({ b }, x) => b.high(bitsOf(b, x))),
};
