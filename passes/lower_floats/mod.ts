/**
 * Rewrites the float ops that a host lacks, or would get wrong, as ones that it gets right.
 *
 * ```
 * %z: f16 = fadd %x, %y       →  both widened on their bits, an f32 `fadd`, and a rounding on the bits
 * %z = fmul %x, %y flush=both →  each denormal made a zero before and after a plain `fmul`
 * %z = ldexp %x, 3            →  %z = fmul %x, 8.0
 * ```
 */
import { Builder } from "../../ir/builder.ts";
import { Flush } from "../../ir/evaluate/float.ts";
import { bitsOf, flushDenormal, signMask } from "../../ir/formulas/float_format.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { byOp, Op } from "../../ir/ops.ts";
import { isFloat, Type } from "../../ir/types.ts";
import type { Host } from "../../pipeline/host.ts";
import { computesFloats, floatFault, hostFloats } from "../../pipeline/invariants/host_floats.ts";
import { definePass } from "../../pipeline/plugin.ts";
import { warnOfDenormals } from "./denormals.ts";
import { quotient, squareRoot } from "./division.ts";
import { fusedDouble, fusedToOdd } from "./fused.ts";
import { narrowToHalf, narrowToOdd, widenHalf } from "./half.ts";
import { roundDouble, truncateDouble } from "./rounding.ts";
import { convertLong, scale, scaledExponential, scaledLogarithm } from "./scaling.ts";
import { cosine, sine } from "./turns.ts";

/** Makes every float op exact on the host. It adds no branch. */
export const lowerFloats = definePass({
  name: "lower-floats",
  summary: "Emulates the float ops that the host lacks or would get wrong.",
  establishes: [hostFloats],
  run(fn, context) {
    const { host } = context, lowering = new Lowering(fn, host);
    warnOfDenormals(fn, context);
    fn.forEach((inst) => {
      if (!computesFloats(inst)) return;
      // The invariant cannot see the range of an operand, so it passes these.
      const outOfRange = inst.op === Op.sin || (inst.op === Op.rsqrt && inst.type === Type.f64) ||
        meetsDenormals(inst, host);
      if (outOfRange || floatFault(inst, host) !== null) lowering.lower(inst);
    });
  },
});

/** Whether it is a `log2` or `exp2` whose denormals should be kept. Lavapipe 22 keeps them in all ops but these. */
function meetsDenormals({ op, type, imm }: Inst, host: Host): boolean {
  if (type !== Type.f32 || host.f32Denormals !== "kept") return false;
  return op === Op.log2 ? !(imm & Flush.operands) : op === Op.exp2 && !(imm & Flush.result);
}

/** Computes an instruction's result in `type`, from operands that are flushed and, if they were f16, widened. */
type Emulation = (b: Builder, type: Type, x: Inst, y: Inst, z: Inst, inst: Inst, host: Host) => Inst;

function fromInteger(signed: boolean): Emulation {
  return (b, type, x, _y, _z, inst) => x.type === Type.i64 ? convertLong(b, type, x, signed) : b.emit(inst.op, type, x);
}

/**
 * The ops that are not simply the host's own. For the rest an f32 has over twice the digits of an f16, so rounding to
 * one and then to the other is harmless.
 */
const emulations = byOp<Emulation>({
  fma(b, type, x, y, z, inst, host) {
    if (inst.type === Type.f16) return fusedToOdd(b, x, y, z);
    if (host.fusedMultiplyAdd) return b.emit(Op.fma, type, x, y, z);
    if (type === Type.f64) return fusedDouble(b, x, y, z);
    const double = (single: Inst): Inst => b.emit(Op.fconvert, Type.f64, single);
    return b.emit(Op.fconvert, type, fusedToOdd(b, double(x), double(y), double(z)));
  },
  fdiv: (b, _type, x, y) => quotient(b, x, y),
  fsqrt: (b, _type, x) => squareRoot(b, x),
  ftrunc: (b, type, x) => type === Type.f64 ? truncateDouble(b, x) : b.unary(Op.ftrunc, x),
  rint: (b, type, x) => type === Type.f64 ? roundDouble(b, x) : b.unary(Op.rint, x),
  ldexp: (b, _type, x, y, _z, inst) => scale(b, x, y, inst.type === Type.f16 ? 1 : 3),
  log2: (b, _type, x, _y, _z, inst, host) => meetsDenormals(inst, host) ? scaledLogarithm(b, x) : b.unary(Op.log2, x),
  exp2: (b, _type, x, _y, _z, inst, host) => meetsDenormals(inst, host) ? scaledExponential(b, x) : b.unary(Op.exp2, x),
  rsqrt(b, type, x) {
    const root = b.unary(Op.rsqrt, x);
    // NVIDIA's looks at the high word alone, and takes a NaN whose payload is all in the low one for an infinity.
    return type === Type.f64 ? b.select(b.binary(Op.unordered, x, x), NaN, root) : root;
  },
  sin: (b, _type, x) => sine(b, x),
  cos: (b, _type, x) => cosine(b, x),
  fconvert(b, type, x, _y, _z, inst) {
    return x.type === type ? x : inst.type === Type.f16 ? narrowToOdd(b, x) : b.emit(Op.fconvert, type, x);
  },
  stof: fromInteger(true),
  utof: fromInteger(false),
});

class Lowering {
  private readonly b: Builder;
  private readonly host: Host;
  /** By a value's id, the value flushed, and an f16 widened. Each serves within the block that it was made in. */
  private readonly flushed = new Map<number, Inst>();
  private readonly widened = new Map<number, Inst>();

  constructor(fn: Fn, host: Host) {
    this.b = new Builder(fn);
    this.host = host;
  }

  lower(inst: Inst): void {
    const b = this.b.before(inst), { op, type, operandCount } = inst;
    if (op === Op.fneg || op === Op.fabs) {
      const bits = bitsOf(b, inst.a), sign = signMask(b, type);
      return b.fn.replace(inst, b.bitcast(op === Op.fneg ? b.xor(bits, sign) : b.and(bits, b.not(sign)), type));
    }
    const x = this.operand(inst, inst.a), y = operandCount > 1 ? this.operand(inst, inst.b) : null;
    const z = operandCount > 2 ? this.operand(inst, inst.c) : null, working = type === Type.f16 ? Type.f32 : type;
    let result = emulations[op.id]?.(b, working, x, y!, z!, inst, this.host) ?? b.emit(op, working, x, y, z);
    if (type === Type.f16) result = narrowToHalf(b, result);
    if (inst.imm & Flush.result && isFloat(type)) {
      result = flushDenormal(b, result);
      this.flushed.set(result.id, result);
    }
    b.fn.replace(inst, result);
  }

  private operand(inst: Inst, value: Inst): Inst {
    if (inst.imm & Flush.operands && isFloat(value.type)) value = this.derive(value, this.flushed, flushDenormal);
    return value.type === Type.f16 ? this.derive(value, this.widened, widenHalf) : value;
  }

  private derive(value: Inst, made: Map<number, Inst>, make: (b: Builder, value: Inst) => Inst): Inst {
    let derived = made.get(value.id);
    if (derived !== value && derived?.block !== this.b.block) made.set(value.id, derived = make(this.b, value));
    return derived;
  }
}
