/**
 * The invariant that the host's own instruction for each float op gives the op table's result.
 *
 * An f16 is only carried, so a back end types it as a 16-bit integer, and likewise an f64 on a host without doubles.
 * There is no `fsqrt`, `ldexp` or `cos`, no `fdiv` unless the host's is exact,
 * and no `rint` or `ftrunc` of an f64. The operand of a `sin` is at most
 * a quarter turn from zero, or a NaN, which is not checked. What is left to the back end is `fneg` and `fabs` on the
 * sign bit, the NaNs and zeros of `fmin` and `fmax`, saturation in `ftos` and `ftou`, and forbidding contraction.
 */
import { Flush, Round, roundOf } from "../../ir/evaluate/float.ts";
import { decodeFloat } from "../../ir/evaluate/float_bits.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo, TypeRule } from "../../ir/op_info.ts";
import { Op, ops } from "../../ir/ops.ts";
import { isFloat, Type } from "../../ir/types.ts";
import type { Denormals, Host } from "../host.ts";
import { defineInvariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** What a host does with the denormals of f32 or f64. */
export function denormalsOf(host: Host, type: Type): Denormals {
  return type !== Type.f64 ? host.f32Denormals : host.doubles === false ? "kept" : host.f64Denormals;
}

/** Whether a host flushes the operands and the result of this op, though not those of every op. */
export function flushesAnyway(host: Host, op: OpInfo, type: Type): boolean {
  return type === Type.f32 && host.f32Flushing?.includes(op.name) === true && (op !== Op.fma || host.fusedMultiplyAdd);
}

/** Whether a host's own op is exact where Vulkan would allow it not to be. */
export function isExactOn(host: Host, op: OpInfo): boolean {
  return host.exactOps?.includes(op.name) === true;
}

/** Whether an instruction takes or gives an f64, on a host that has no arithmetic for them. */
export function lacksDoublesFor({ type, a }: Inst, host: Host): boolean {
  return host.doubles === false && (type === Type.f64 || a.type === Type.f64);
}

/** Whether a host may flush the denormals of a type. Those of f16 never reach it. */
export function mayLose(host: Host, type: Type): boolean {
  return (type === Type.f32 || type === Type.f64) && denormalsOf(host, type) !== "kept";
}

/** Whether an instruction works on floats, rather than just carrying their bits. */
export function computesFloats(inst: Inst): boolean {
  const { op } = inst;
  return op.evaluate !== null && op !== Op.select && op !== Op.bitcast && (isFloat(inst.type) || isFloat(inst.a.type));
}

const mayBeFloat = (op: OpInfo, rule: TypeRule): boolean =>
  rule === "T" || rule === "U" ? op[rule].some(isFloat) : typeof rule === "number" && isFloat(rule);
const floatOps = ops.filter((op) =>
  op.evaluate !== null && op !== Op.select && op !== Op.bitcast &&
  (mayBeFloat(op, op.result) || mayBeFloat(op, op.operands[0]))
);

/** Those of a function's instructions that {@link computesFloats} picks, op by op. */
export function floatInstructions(fn: Fn): Inst[] {
  return fn.find(...floatOps).filter(computesFloats);
}

const isFloatZero = (x: Inst): boolean => x.isConstant && decodeFloat(x.type, x.imm, x.aux) === 0;

/** Why the host's instruction would not do for one that {@link computesFloats}; null if it would. */
export function floatFault(inst: Inst, host: Host): string | null {
  const { op, type, imm } = inst, from = inst.a.type;
  if (type === Type.f16 || from === Type.f16) return "computes on f16";
  if (lacksDoublesFor(inst, host)) return "computes on f64, which the host lacks";
  if (op === Op.fsqrt || (op === Op.fdiv && !isExactOn(host, op))) return "is only approximate on the host";
  if (op === Op.ldexp || op === Op.cos) return "has no exact counterpart on the host";
  if ((op === Op.rint || op === Op.ftrunc) && type === Type.f64) return "is an f64 rounding that a host may get wrong";
  if (op === Op.fma && !host.fusedMultiplyAdd) return "would be rounded twice by the host";
  if (from === Type.i64) return "converts from 64 bits, which a host may round twice";
  if (op.rounds && roundOf(imm) !== Round.nearest) return "rounds in a direction that the host cannot be given";
  if (!(imm & Flush.both) || !isFloat(from)) return null;
  // Even on a host that flushes, a minimum or maximum may hand an operand through untouched, and a test for zero may be
  // made on the bits.
  const testsZero = op === Op.feq && (isFloatZero(inst.a) || isFloatZero(inst.b));
  const flushes = (of: Type): boolean => denormalsOf(host, of) === "flushed" || flushesAnyway(host, op, of);
  const hostFlushes = op !== Op.fmin && op !== Op.fmax && !testsZero &&
    (!(imm & Flush.operands) || flushes(from)) && (!(imm & Flush.result) || !isFloat(type) || flushes(type));
  return hostFlushes ? null : "flushes denormals, which the host may keep";
}

/** Each float op is one that the host computes as the op table says. */
export const hostFloats = defineInvariant({
  name: "host-floats",
  summary: "Every float op is one that the host computes as the op table says.",
  check(fn, { host }) {
    const problems: Problem[] = [];
    for (const inst of floatInstructions(fn)) {
      const message = floatFault(inst, host);
      if (message !== null) problems.push({ message, inst });
    }
    return problems;
  },
});
