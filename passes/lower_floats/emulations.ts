/** The emulation of each op: to nearest, to nearest without the host's denormals, and in the other directions. */
import type { Builder } from "../../ir/builder.ts";
import { Round, roundOf } from "../../ir/evaluate/float.ts";
import { keptComparison, keptExtreme, keptSum } from "../../ir/formulas/denormals.ts";
import { bitsOf, layoutOf, signMask } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { byOp, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import type { Host } from "../../pipeline/host.ts";
import { isExactOn } from "../../pipeline/invariants/host_floats.ts";
import { quotient, squareRoot } from "./division.ts";
import { fusedToOdd, softFused } from "./fused.ts";
import { narrowToOdd } from "./half.ts";
import {
  keptConversion,
  keptExponential,
  keptFused,
  keptProduct,
  keptReciprocal,
  keptRootOrLogarithm,
  keptRounding,
  keptSine,
} from "./kept.ts";
import { roundDouble, truncateDouble } from "./rounding.ts";
import { convertLong, scale } from "./scaling.ts";
import { softFromInteger, softScale } from "./soft.ts";
import { cosine, sine } from "./turns.ts";

/** Computes an instruction's result in `type`, from operands that are flushed and, if they were f16, widened. */
export type Emulation = (b: Builder, type: Type, x: Inst, y: Inst, z: Inst, inst: Inst, host: Host) => Inst;

/** By op id, an emulation if there is one. */
export type Emulations = readonly (Emulation | undefined)[];

const fromInteger: Emulation = (b, type, x, _y, _z, { op }) =>
  x.type === Type.i64 ? convertLong(b, type, x, op === Op.stof) : b.emit(op, type, x);

/** NVIDIA's f64 `rsqrt` looks at the high word alone, and takes a NaN whose payload is all in the low one for an infinity. */
function keepNan(b: Builder, x: Inst, root: Inst): Inst {
  return x.type === Type.f64 ? b.select(b.binary(Op.unordered, x, x), NaN, root) : root;
}

const divide: Emulation = (b, _type, x, y, _z, { imm }) => quotient(b, x, y, roundOf(imm));
const root: Emulation = (b, _type, x, _y, _z, { imm }) => squareRoot(b, x, roundOf(imm));

/**
 * The ops that are not simply the host's own. For the rest an f32 has over twice the digits of an f16, so rounding to
 * one and then to the other is harmless.
 */
export const nearest: Emulations = byOp<Emulation>({
  fma(b, type, x, y, z, inst, host) {
    if (inst.type === Type.f16) return fusedToOdd(b, x, y, z);
    if (host.fusedMultiplyAdd) return b.emit(Op.fma, type, x, y, z);
    if (type === Type.f64 || host.doubles === false) return softFused(b, x, y, z, Round.nearest);
    const double = (single: Inst): Inst => b.emit(Op.fconvert, Type.f64, single);
    return b.emit(Op.fconvert, type, fusedToOdd(b, double(x), double(y), double(z)));
  },
  fdiv: (b, _type, x, y, _z, _inst, host) =>
    isExactOn(host, Op.fdiv) ? b.binary(Op.fdiv, x, y) : quotient(b, x, y, Round.nearest),
  fsqrt: root,
  ftrunc: (b, type, x) => type === Type.f64 ? truncateDouble(b, x) : b.unary(Op.ftrunc, x),
  rint: (b, type, x) => type === Type.f64 ? roundDouble(b, x) : b.unary(Op.rint, x),
  ldexp: (b, _type, x, y, _z, inst) => scale(b, x, y, inst.type === Type.f16 ? 1 : 3),
  rsqrt: (b, _type, x) => keepNan(b, x, b.unary(Op.rsqrt, x)),
  sin: (b, _type, x) => sine(b, x),
  cos: (b, _type, x) => cosine(b, x),
  fconvert(b, type, x, _y, _z, inst) {
    return x.type === type ? x : inst.type === Type.f16 ? narrowToOdd(b, x) : b.emit(Op.fconvert, type, x);
  },
  stof: fromInteger,
  utof: fromInteger,
});

const softSum: Emulation = (b, type, x, y, _z, { op, imm }) => {
  const addend = op === Op.fadd ? y : b.bitcast(b.xor(bitsOf(b, y), signMask(b, type)), type);
  return softFused(b, x, b.constant(type, 1), addend, roundOf(imm));
};

/** The addend is the zero that leaves either zero as it is. */
const softProduct: Emulation = (b, type, x, y, _z, { imm }) =>
  softFused(b, x, y, b.constant(type, roundOf(imm) === Round.down ? 0 : -0), roundOf(imm));

const softFma: Emulation = (b, _type, x, y, z, { imm }) => softFused(b, x, y, z, roundOf(imm));
const softLdexp: Emulation = (b, type, x, y, _z, { imm }) => softScale(b, type, x, y, roundOf(imm));

const directedFromInteger: Emulation = (b, type, x, _y, _z, { op, imm }) =>
  bitWidth(x.type) <= layoutOf(type).fractionBits
    ? b.emit(op, type, x)
    : softFromInteger(b, type, x, op === Op.stof, roundOf(imm));

/** The ops that round, in a direction that no host has. They keep denormals on any host. */
export const directed: Emulations = byOp<Emulation>({
  fadd: softSum,
  fsub: softSum,
  fmul: softProduct,
  fma: softFma,
  fdiv: divide,
  fsqrt: root,
  ldexp: softLdexp,
  fconvert(b, type, x, _y, _z, { imm }) {
    if (x.type === type) return x;
    return type === Type.f64 ? keptConversion(b, type, x) : softScale(b, type, x, b.i32(0), roundOf(imm));
  },
  stof: directedFromInteger,
  utof: directedFromInteger,
});

function withOp(formula: (b: Builder, op: OpInfo, x: Inst, y: Inst) => Inst): Emulation {
  return (b, _type, x, y, _z, { op }) => formula(b, op, x, y);
}

/** The ops of f32 and f64 whose {@link nearest} form needs the host to keep denormals. */
export const keeping: Emulations = byOp<Emulation>({
  fadd: withOp(keptSum),
  fsub: withOp(keptSum),
  fmul: (b, type, x, y, z, inst, host) =>
    host.fusedMultiplyAdd ? keptProduct(b, x, y) : softProduct(b, type, x, y, z, inst, host),
  fma: (b, _type, x, y, z, _inst, host) =>
    host.fusedMultiplyAdd ? keptFused(b, x, y, z) : softFused(b, x, y, z, Round.nearest),
  ldexp: softLdexp,
  fmin: withOp(keptExtreme),
  fmax: withOp(keptExtreme),
  feq: withOp(keptComparison),
  fne: withOp(keptComparison),
  flt: withOp(keptComparison),
  fle: withOp(keptComparison),
  floor: withOp(keptRounding),
  ceil: withOp(keptRounding),
  fconvert: (b, type, x) => keptConversion(b, type, x),
  rcp: (b, _type, x) => keptReciprocal(b, x),
  rsqrt: (b, _type, x) => keepNan(b, x, keptRootOrLogarithm(b, Op.rsqrt, x)),
  sqrt: withOp(keptRootOrLogarithm),
  log2: withOp(keptRootOrLogarithm),
  exp2: (b, _type, x) => keptExponential(b, x),
  sin: (b, _type, x) => keptSine(b, x),
});
