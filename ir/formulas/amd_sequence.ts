/** Recognises the whole of the sequence by which compilers for AMD divide, from the steps that were lifted before. */
import { defineRecord } from "../analyses/analysis.ts";
import { Flush } from "../evaluate/float.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";

type StepKind = "scale" | "reciprocal" | "sum";

/** One of the helper instructions, whose formula is too long to be told by its shape. */
interface Step {
  readonly kind: StepKind;
  readonly rounding: number;
  readonly operands: readonly Inst[];
}

/** By the id of its result. */
const stepsIn = defineRecord(() => new Map<number, Step>());

/** Records what a value is the result of, and gives the value. */
export function noteStep(result: Inst, kind: StepKind, rounding: number, operands: readonly Inst[]): Inst {
  if (result.block !== null) stepsIn(result.block.fn).set(result.id, { kind, rounding, operands });
  return result;
}

function operandsOf(value: Inst, kind: StepKind, rounding: number): readonly Inst[] | null {
  const step = value.block && stepsIn(value.block.fn).get(value.id);
  return step?.kind === kind && step.rounding === rounding ? step.operands : null;
}

/** Each read of a register may repeat the few instructions that give it its type and its modifiers. */
function isSame(x: Inst, y: Inst, depth = 4): boolean {
  if (x === y) return true;
  const { op } = x;
  if (depth === 0 || op !== y.op || x.type !== y.type) return false;
  if (op !== Op.fneg && op !== Op.fabs && op !== Op.bitcast && op !== Op.pack) return false;
  return isSame(x.a, y.a, depth - 1) && (op !== Op.pack || isSame(x.b, y.b, depth - 1));
}

/** If `value` is a product with `factor`, plus anything for an `fma`, which keeps denormals: the other factor. */
function cofactor(value: Inst, op: typeof Op.fma, factor: Inst): Inst | null {
  if (value.op !== op || value.imm !== Flush.none) return null;
  return value.a === factor ? value.b : value.b === factor ? value.a : null;
}

/** If `value` is `target - d * estimate`, `d`. */
function divisorIn(value: Inst | null, estimate: Inst, target: Inst): Inst | null {
  const negated = value !== null && value.op === Op.fma && value.c === target
    ? cofactor(value, Op.fma, estimate)
    : null;
  return negated?.op === Op.fneg ? negated.a : null;
}

/** If `value` is a step of Newton's method towards `target / d` with the reciprocal `r`, the estimate before it. */
function beforeStep(value: Inst | null, target: Inst, d: Inst, r: Inst | null): Inst | null {
  if (value?.op !== Op.fma) return null;
  return divisorIn(cofactor(value, Op.fma, r ?? value.c), value.c, target) === d ? value.c : null;
}

/**
 * Whether `v_div_fixup(sum, d, n)` ends a sequence that gives the correctly rounded `n / d`. For f32 that refines the
 * reciprocal and the quotient once each, and for f64 the reciprocal twice.
 */
export function isWholeDivision(sum: Inst, d: Inst, n: Inst, rounding: number): boolean {
  const last = rounding === Flush.none || rounding === Flush.both ? operandsOf(sum, "sum", rounding) : null;
  if (last === null || last[0].op !== Op.fma) return false;
  const [residual, r, q, flag] = last, scaledN = residual.c, scaledD = divisorIn(residual, q, scaledN);
  const scales = (scaled: Inst, x: Inst): boolean =>
    operandsOf(scaled, "scale", rounding)?.slice(0, 3).every((operand, i) => isSame(operand, [x, d, n][i])) ?? false;
  if (scaledD === null || !scales(scaledD, d) || !scales(scaledN, n)) return false;
  if (flag !== operandsOf(scaledN, "scale", rounding)![3]) return false;

  const single = sum.type === Type.f32, fn = sum.block!.fn;
  const one = single ? fn.constant(Type.f32, 0x3f800000) : fn.constant(Type.f64, 0, 0x3ff00000);
  const product = single ? beforeStep(q, scaledN, scaledD, r) : q;
  const estimate = beforeStep(single ? r : beforeStep(r, one, scaledD, null), one, scaledD, null);
  return product !== null && cofactor(product, Op.fmul, r) === scaledN &&
    estimate !== null && operandsOf(estimate, "reciprocal", Flush.none)?.[0] === scaledD;
}
