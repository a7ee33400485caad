/**
 * Rewrites the float ops that a host lacks, or would get wrong, as ones that it gets right.
 *
 * ```
 * %z: f16 = fadd %x, %y       →  both widened on their bits, an f32 `fadd`, and a rounding on the bits
 * %z = fmul %x, %y flush=both →  each denormal made a zero before and after a plain `fmul`
 * %z = fadd %x, %y round=up   →  the sum in integers
 * %z: f64 = fmul %x, %y       →  the product in integers, on a host without doubles
 * %z = ldexp %x, 3            →  %z = fmul %x, 8.0
 * ```
 */
import { Builder } from "../../ir/builder.ts";
import { Flush, Round, roundOf } from "../../ir/evaluate/float.ts";
import { bitsOf, flushDenormal, signMask, sizeOf } from "../../ir/formulas/float_format.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { isFloat, Type } from "../../ir/types.ts";
import type { Host } from "../../pipeline/host.ts";
import {
  computesFloats,
  floatFault,
  flushesAnyway,
  hostFloats,
  lacksDoublesFor,
  mayLose,
} from "../../pipeline/invariants/host_floats.ts";
import { findDirected, nearestRounding } from "../../pipeline/invariants/nearest_rounding.ts";
import { outlinedPrefix } from "../../pipeline/invariants/outlined_floats.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { uniformFlow } from "../../pipeline/invariants/uniform_flow.ts";
import { waveFlow } from "../../pipeline/invariants/wave_flow.ts";
import { definePass } from "../../pipeline/plugin.ts";
import { typeAtRisk, warnOfDenormals } from "./denormals.ts";
import { softDoubles } from "./doubles.ts";
import { directed, keeping, nearest } from "./emulations.ts";
import { guessFirst } from "./guesses.ts";
import { narrowToHalf, widenHalf } from "./half.ts";
import { secureRoots } from "./roots.ts";
import { softScale } from "./soft.ts";

export { outlineFloats } from "./outline.ts";

/** Makes every float op exact on the host, and with `denormals: "exact"` for denormals too. */
export const lowerFloats = definePass({
  name: "lower-floats",
  summary: "Emulates the float ops that the host lacks or would get wrong.",
  requires: [scalar],
  establishes: [hostFloats],
  breaks: [uniformFlow, waveFlow],
  run(fn, context) {
    const { host } = context, exact = context.denormals === "exact", lowering = new Lowering(fn, host);
    // What has been outlined keeps its denormals.
    if (!exact && (fn.kernel !== null || !fn.name.startsWith(outlinedPrefix))) warnOfDenormals(fn, context);
    secureRoots(lowering.b, !exact && mayLose(host, Type.f32));
    // What follows would emulate denormals in a guess, which meets none.
    if (!exact) guessFirst(lowering.b, host);
    fn.forEach((inst) => {
      if (!computesFloats(inst)) return;
      // The invariant cannot see the range of an operand, so it passes these.
      const keeps = (exact && typeAtRisk(inst, host) !== Type.void) || meetsDenormals(inst, host);
      const outOfRange = inst.op === Op.sin || (inst.op === Op.rsqrt && inst.type === Type.f64);
      if (keeps || outOfRange || floatFault(inst, host) !== null) lowering.lower(inst, keeps);
    });
  },
});

/** The part of `lower-floats` that is left to do for a back end whose float ops are exact, but only to nearest. */
export const lowerRounding = definePass({
  name: "lower-rounding",
  summary: "Emulates the float ops that round up, down or toward zero.",
  requires: [scalar],
  establishes: [nearestRounding],
  run(fn, { host }) {
    for (const inst of findDirected(fn, host)) new Lowering(fn, host).lower(inst, false);
  },
});

/** Whether it is a `log2` or `exp2` whose denormals should be kept. Lavapipe 22 keeps them in all ops but these. */
function meetsDenormals({ op, type, imm }: Inst, host: Host): boolean {
  if (type !== Type.f32 || host.f32Denormals !== "kept") return false;
  return op === Op.log2 ? !(imm & Flush.operands) : op === Op.exp2 && !(imm & Flush.result);
}

class Lowering {
  readonly b: Builder;
  private readonly host: Host;
  /** By a value's id, the value flushed, and an f16 widened. Each serves within the block that it was made in. */
  private readonly flushed = new Map<number, Inst>();
  private readonly widened = new Map<number, Inst>();

  constructor(fn: Fn, host: Host) {
    this.b = new Builder(fn);
    this.host = host;
  }

  /** `keeps` asks for an emulation that does not rely on the host for denormals. */
  lower(inst: Inst, keeps: boolean): void {
    const b = this.b.before(inst), { op, type, operandCount } = inst;
    if (op === Op.fneg || op === Op.fabs) {
      const bits = op === Op.fneg ? b.xor(bitsOf(b, inst.a), signMask(b, type)) : sizeOf(b, inst.a);
      return b.fn.replace(inst, b.bitcast(bits, type));
    }
    const fused = keeps ? null : this.asFlushingFma(inst);
    if (fused !== null) return b.fn.replace(inst, fused);
    const x = this.operand(inst, inst.a), y = operandCount > 1 ? this.operand(inst, inst.b) : null;
    const z = operandCount > 2 ? this.operand(inst, inst.c) : null, working = type === Type.f16 ? Type.f32 : type;
    const round = op.rounds ? roundOf(inst.imm) : Round.nearest;
    const soft = lacksDoublesFor(inst, this.host);
    const emulation = soft
      ? softDoubles[op.id]
      : round !== Round.nearest
      ? directed[op.id]
      : (keeps ? keeping[op.id] : undefined) ?? nearest[op.id];
    let result = emulation?.(b, soft ? type : working, x, y!, z!, inst, this.host) ?? b.emit(op, working, x, y, z);
    if (type === Type.f16 && !soft) {
      // Rounding twice in one direction is the same as rounding once.
      result = round === Round.nearest ? narrowToHalf(b, result) : softScale(b, type, result, b.i32(0), round);
    }
    if (inst.imm & Flush.result && isFloat(type)) {
      result = this.flush(b, result);
      this.flushed.set(result.id, result);
    }
    b.fn.replace(inst, result);
  }

  /** A sum or a product that flushes, on a host where only `fma` does. */
  private asFlushingFma(inst: Inst): Inst | null {
    const { op, type, imm } = inst, { b } = this;
    if (imm !== Flush.both || !flushesAnyway(this.host, Op.fma, type)) return null;
    if (op === Op.fmul) return b.emit(Op.fma, type, inst.a, inst.b, b.constant(type, -0), imm);
    if (op !== Op.fadd && op !== Op.fsub) return null;
    return b.emit(Op.fma, type, inst.b, b.constant(type, op === Op.fadd ? 1 : -1), inst.a, imm);
  }

  private readonly flush = (b: Builder, x: Inst): Inst => {
    if (!flushesAnyway(this.host, Op.fma, x.type)) return flushDenormal(b, x);
    if (x.op === Op.fma && x.imm === Flush.both) return x;
    return b.emit(Op.fma, x.type, x, b.constant(x.type, 1), b.constant(x.type, -0), Flush.both);
  };

  private operand(inst: Inst, value: Inst): Inst {
    if (inst.imm & Flush.operands && isFloat(value.type)) value = this.derive(value, this.flushed, this.flush);
    return value.type === Type.f16 ? this.derive(value, this.widened, widenHalf) : value;
  }

  private derive(value: Inst, made: Map<number, Inst>, make: (b: Builder, value: Inst) => Inst): Inst {
    let derived = made.get(value.id);
    if (derived !== value && derived?.block !== this.b.block) made.set(value.id, derived = make(this.b, value));
    return derived;
  }
}
