/** Float ops. What a host cannot do at all has been lowered: here are only the cases that SPIR-V leaves open. */
import { encodeFloatHigh, encodeFloatLow } from "../../ir/evaluate/float_bits.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, intType, lowMask, Type } from "../../ir/types.ts";
import { isExactOn } from "../../pipeline/invariants/host_floats.ts";
import { Glsl, Spv } from "./enums.ts";
import type { FunctionWriter, Printer, Printers } from "./function_writer.ts";
import { direct } from "./integer.ts";

const { i1, i64, f32, f64 } = Type;

function constant(w: FunctionWriter, type: Type, value: number): number {
  return w.module.constant(type, encodeFloatLow(type, value), encodeFloatHigh(type, value));
}

function toBits(w: FunctionWriter, type: Type, value: number): number {
  const bits = intType(bitWidth(type));
  return w.hide(bits, w.op1(Spv.Bitcast, bits, value));
}

/** The integer with all but the sign bit set, or if `sign` with that bit alone. */
function signMask(w: FunctionWriter, type: Type, sign: boolean): number {
  const flip = sign ? 0 : -1;
  if (type === f64 || type === i64) return w.hide(i64, w.module.constant(i64, flip, 1 << 31 ^ flip));
  return w.word((1 << bitWidth(type) - 1 ^ flip) & lowMask(type));
}

/** The host's own negation and absolute value may flush a denormal or quiet a NaN. */
function onSignBit(opcode: number, sign: boolean): Printer {
  return (w, { type, a }) => {
    const bits = w.op2(opcode, intType(bitWidth(type)), toBits(w, type, w.value(a)), signMask(w, type, sign));
    return w.op1(Spv.Bitcast, type, bits);
  };
}

/** An operand of arithmetic. That flushes and quiets it anyway, so the host's own sign ops will do, and cost nothing. */
function operand(w: FunctionWriter, x: Inst): number {
  if (x.op === Op.fabs) return w.glsl(Glsl.FAbs, x.type, w.value(x.a));
  return x.op === Op.fneg ? w.exact(w.op1(Spv.FNegate, x.type, w.value(x.a))) : w.value(x);
}

function arithmetic(opcode: number): Printer {
  return (w, { type, a, b }) => w.exact(w.op2(opcode, type, operand(w, a), operand(w, b)));
}

function builtIn(instruction: number): Printer {
  return (w, { type, a }) => w.glsl(instruction, type, w.value(a));
}

/** The nearest integer to an f32's magnitude, ties to even: an f32 has no fraction from 2 ** 23 on. */
function roundByAdding(w: FunctionWriter, x: number): number {
  const magnitude = w.glsl(Glsl.FAbs, f32, x), limit = constant(w, f32, 2 ** 23);
  const rounded = w.exact(w.op2(Spv.FSub, f32, w.exact(w.op2(Spv.FAdd, f32, magnitude, limit)), limit));
  return w.select(f32, w.op2(Spv.FOrdLessThan, i1, magnitude, limit), rounded, x);
}

function rounding(instruction: number): Printer {
  return (w, { type, a }) => {
    const x = w.value(a), bits = intType(bitWidth(type));
    if (!w.faults.includes("rounding")) return w.glsl(instruction, type, x);
    const rounded = instruction === Glsl.RoundEven ? roundByAdding(w, x) : w.glsl(instruction, type, x);
    const sign = w.op2(Spv.BitwiseAnd, bits, toBits(w, type, x), signMask(w, type, true));
    return w.op1(Spv.Bitcast, type, w.op2(Spv.BitwiseOr, bits, toBits(w, type, rounded), sign));
  };
}

function isNonzeroConstant({ isConstant, type, imm, aux }: Inst): boolean {
  return isConstant && (type === f64 ? imm | aux << 1 : imm << 1) !== 0;
}

/**
 * NMin and NMax may give either of two zeros, and lavapipe's even turn a lone constant -0 into +0. So unless one operand
 * is a number other than zero, or the host is known to be exact, the choice is spelled out. Equal operands differ in the sign bit at most.
 */
function extreme(least: boolean): Printer {
  return (w, { op, type, a, b }) => {
    // NVIDIA's driver takes `max(min(x, 1), 0)` for a clamp, which gives the other end for a NaN.
    const clamps = !least && (a.op === Op.fmin || b.op === Op.fmin);
    if (!clamps && (isExactOn(w.host, op) || isNonzeroConstant(a) || isNonzeroConstant(b))) {
      return w.glsl(least ? Glsl.NMin : Glsl.NMax, type, operand(w, a), operand(w, b));
    }
    const x = w.value(a), y = w.value(b);
    const beats = least ? w.op2(Spv.FOrdLessThan, i1, x, y) : w.op2(Spv.FOrdLessThan, i1, y, x);
    const chosen = w.select(type, w.op2(Spv.LogicalOr, i1, beats, w.op1(Spv.IsNan, i1, y)), x, y);
    const merge = least ? Spv.BitwiseOr : Spv.BitwiseAnd;
    const merged = w.op2(merge, intType(bitWidth(type)), toBits(w, type, x), toBits(w, type, y));
    return w.select(type, w.op2(Spv.FOrdEqual, i1, x, y), w.op1(Spv.Bitcast, type, merged), chosen);
  };
}

/** The host converts only what is in range. The top integer is chosen afterwards, as few floats can hold it. */
function saturating(signed: boolean): Printer {
  return (w, { type, a }) => {
    const x = w.value(a), from = a.type, limit = 2 ** (bitWidth(type) - +signed), zero = constant(w, from, 0);
    const below = w.op2(Spv.FOrdLessThan, i1, x, constant(w, from, limit));
    const above = w.op2(Spv.FOrdLessThanEqual, i1, constant(w, from, limit), x);
    // A NaN is neither below nor above, and so gives zero.
    const raised = w.glsl(Glsl.NMax, from, x, signed ? constant(w, from, -limit) : zero);
    const converted = w.op1(signed ? Spv.ConvertFToS : Spv.ConvertFToU, type, w.select(from, below, raised, zero));
    if (!signed) return w.select(type, above, w.integer(type, -1), converted);
    return w.select(type, above, signMask(w, type, false), w.cut(type, converted));
  };
}

/** The printers of the float ops. */
export const floatPrinters: Printers = {
  bitcast(w, { type, a }) {
    const onlyCarried = bitWidth(type) === 16 || (bitWidth(type) === 64 && !w.module.doubles);
    return onlyCarried ? w.value(a) : w.op1(Spv.Bitcast, type, w.value(a));
  },
  fadd: arithmetic(Spv.FAdd),
  fsub: arithmetic(Spv.FSub),
  fdiv: arithmetic(Spv.FDiv),
  fmul: arithmetic(Spv.FMul),
  fma: (w, { type, a, b, c }) => w.exact(w.glsl(Glsl.Fma, type, operand(w, a), operand(w, b), operand(w, c))),
  fneg: onSignBit(Spv.BitwiseXor, true),
  fabs: onSignBit(Spv.BitwiseAnd, false),
  fmin: extreme(true),
  fmax: extreme(false),
  floor: rounding(Glsl.Floor),
  ceil: rounding(Glsl.Ceil),
  ftrunc: rounding(Glsl.Trunc),
  rint: rounding(Glsl.RoundEven),
  rcp: (w, { type, a }) => w.exact(w.op2(Spv.FDiv, type, constant(w, type, 1), w.value(a))),
  rsqrt: builtIn(Glsl.InverseSqrt),
  sqrt: builtIn(Glsl.Sqrt),
  exp2: builtIn(Glsl.Exp2),
  log2: builtIn(Glsl.Log2),
  sin: (w, { a }) => w.glsl(Glsl.Sin, f32, w.op2(Spv.FMul, f32, w.value(a), constant(w, f32, 2 * Math.PI))),
  feq: direct(Spv.FOrdEqual),
  fne: direct(Spv.FOrdNotEqual),
  flt: direct(Spv.FOrdLessThan),
  fle: direct(Spv.FOrdLessThanEqual),
  unordered(w, { a, b }) {
    const first = w.op1(Spv.IsNan, i1, w.value(a));
    return a === b ? first : w.op2(Spv.LogicalOr, i1, first, w.op1(Spv.IsNan, i1, w.value(b)));
  },
  fconvert: (w, { type, a }) => w.exact(w.op1(Spv.FConvert, type, w.value(a))),
  ftos: saturating(true),
  ftou: saturating(false),
  stof: (w, { type, a }) => w.op1(Spv.ConvertSToF, type, w.signed(a)),
  utof: (w, { type, a }) => w.op1(Spv.ConvertUToF, type, w.value(a)),
};
