/**
 * Turns interpolation by hand back into inputs, which any host has.
 *
 * ```
 * %i = barycentric i perspective
 * %j = barycentric j perspective
 * %t = fma (parameter 0.x p10), %i, (parameter 0.x p0)     →     %v = input 0.x perspective
 * %v = fma (parameter 0.x p20), %j, %t
 *
 * %over = fmul (input 0.x perspective), %w                 →     %v = input 0.x perspective
 * %v = fmul %over, (rcp %w)                                      ; %w is fragCoord.w
 * ```
 *
 * Registers are reused under masks, so it first passes over the old values that no lane can see. A varying is affine in the weights. So where both weights are moved in the same way, as they are to interpolate at an
 * offset, the input is moved in that way instead. A location that is used in any other way stays as it is written, and
 * needs a host that gives barycentrics. Results may change in their last places, as they do between GPUs.
 */
import { LiveValues } from "../ir/analyses/live_values.ts";
import { Builder } from "../ir/builder.ts";
import { interpolateFirst, interpolateSecond } from "../ir/formulas/amd_interpolation.ts";
import type { Fn } from "../ir/function.ts";
import { barycentric, firstChoice, input, interpolationOf, parameter, secondChoice } from "../ir/graphics/ports.ts";
import { builtInInputNames, parameters } from "../ir/graphics/stage.ts";
import type { Inst } from "../ir/instruction.ts";
import { skipStaleValues } from "../ir/masking/stale.ts";
import { Op } from "../ir/ops.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { definePass } from "../pipeline/plugin.ts";
import { Refusal } from "../pipeline/refusal.ts";

/** The pass `resolve-inputs`. */
export const resolveInputs = definePass({
  name: "resolve-inputs",
  summary: "Turns a fragment stage's interpolation by hand back into inputs.",
  requires: [dominance, scalar],
  run(fn) {
    if (fn.kernel?.stage?.kind !== "fragment") return;
    const b = new Builder(fn);
    skipStaleValues(fn);
    for (const inst of fn.find(Op.fmul)) cancelDivision(inst);
    for (const inst of fn.find(Op.fma)) resolveInterpolation(b, inst);
    LiveValues.sweep(fn);
    if (dropUnfinished(fn)) LiveValues.sweep(fn);
    for (const inst of fn.find(Op.parameter)) {
      if (isParameter(inst, "p0")) fn.replace(inst, input(b.before(inst), firstChoice(inst)));
      else if (isParameter(inst, "quad")) fn.replace(inst, spreadOverQuad(b.before(inst), firstChoice(inst)));
    }
    keepByHand(b);
  },
});

/** How far the weights' arithmetic is followed. */
const maxDepth = 12;

const isParameter = (value: Inst, which: typeof parameters[number]): boolean =>
  value.op === Op.parameter && parameters[secondChoice(value)] === which;
const isInverseW = ({ op, imm }: Inst): boolean => op === Op.builtIn && builtInInputNames[imm] === "fragCoord.w";

/** A float that may have been through an integer register. */
function uncast(value: Inst): Inst {
  return value.op === Op.bitcast && value.a.op === Op.bitcast ? value.a.a : value;
}

/** A first step that no second step is left to finish only lingers in a register, on a path that has no use for it. */
function dropUnfinished(fn: Fn): boolean {
  const finishing = new Set(fn.find(Op.parameter).filter((inst) => isParameter(inst, "p20")).map(firstChoice));
  const unfinished = fn.find(Op.fma).filter(({ a, c }) =>
    isParameter(a, "p10") && isParameter(c, "p0") && !finishing.has(firstChoice(a))
  );
  for (const inst of unfinished) fn.replace(inst, fn.constant(inst.type, 0));
  return unfinished.length > 0;
}

function cancelDivision(product: Inst): void {
  for (const [over, w] of [[product.a, product.b], [product.b, product.a]]) {
    if (w.op !== Op.rcp || !isInverseW(w.a) || over.op !== Op.fmul) continue;
    const value = isInverseW(over.b) ? over.a : isInverseW(over.a) ? over.b : null;
    if (value?.op === Op.input || value?.op === Op.inputAt) return product.block!.fn.replace(product, value);
  }
}

function resolveInterpolation(b: Builder, second: Inst): void {
  // A front end gives a varying that is the same at every vertex no slopes.
  if (second.a.isZero && second.b.op === Op.barycentric) return b.fn.replace(second, second.c);
  if (!isParameter(second.a, "p20")) return;
  const first = uncast(second.c), slot = firstChoice(second.a);
  if (first.op !== Op.fma || !isParameter(first.a, "p10") || !isParameter(first.c, "p0")) return;
  if (firstChoice(first.a) !== slot || firstChoice(first.c) !== slot) return;
  const moved = new Substitution(b, slot).of(first.b, second.b, second, 0);
  if (moved?.weight === 1) b.fn.replace(second, moved.value);
}

/** A sum of a varying's values at several places. `weight` is the sum of their coefficients: 0 for a difference. */
interface Moved {
  readonly value: Inst;
  readonly weight: number;
}

/** Does to one varying what the code does to both weights. What it builds in vain is dead. */
class Substitution {
  private readonly known = new Map<string, Moved | null>();

  constructor(private readonly b: Builder, private readonly slot: number) {}

  /** @param user Where the result is needed. */
  of(i: Inst, j: Inst, user: Inst, depth: number): Moved | null {
    if (i.op !== j.op || i.type !== j.type || depth > maxDepth) return null;
    if (i.op === Op.barycentric) {
      if (firstChoice(i) !== 0 || j.imm !== i.imm + 1) return null;
      return { value: input(this.b.before(user), this.slot, interpolationOf(i)), weight: 1 };
    }
    const key = `${i.id} ${j.id}`;
    if (!this.known.has(key)) this.known.set(key, i.imm === j.imm ? this.follow(i, j, depth + 1) : null);
    return this.known.get(key)!;
  }

  private follow(i: Inst, j: Inst, depth: number): Moved | null {
    const { op } = i, part = (k: number): Moved | null => this.of(i.operand(k), j.operand(k), i, depth);
    // A copy stands where the original does, since a quad op may not move.
    const copy = (weight: number, x: Inst, y: Inst | null = null, z: Inst | null = null): Moved => {
      return { value: this.b.before(i).create(op, i.type, x, y, z, null, i.imm), weight };
    };
    if (op === Op.bitcast || op === Op.quadSwap || op === Op.quadBroadcast || op === Op.derivative || op === Op.fneg) {
      const x = part(0);
      return x && copy(op === Op.derivative ? 0 : op === Op.fneg ? -x.weight : x.weight, x.value);
    }
    if (op === Op.fadd || op === Op.fsub) {
      const x = part(0), y = x && part(1);
      return y && copy(x.weight + (op === Op.fadd ? y.weight : -y.weight), x.value, y.value);
    }
    if (op === Op.select) {
      const x = part(1), y = x && part(2);
      return y && x.weight === y.weight && i.a === j.a ? copy(x.weight, i.a, x.value, y.value) : null;
    }
    if (op !== Op.fmul && op !== Op.fma) return null;
    const factor = i.a === j.a ? 0 : i.b === j.b ? 1 : -1,
      step = factor < 0 ? null : part(1 - factor);
    if (step?.weight !== 0) return null;
    if (op === Op.fmul) return copy(0, step.value, i.operand(factor));
    const base = part(2);
    return base && copy(base.weight, step.value, i.operand(factor), base.value);
  }
}

function spreadOverQuad(b: Builder, slot: number): Inst {
  const lane = b.nullary(Op.quadLane),
    rest = b.select(b.eq(lane, 1), parameter(b, slot, "p10"), parameter(b, slot, "p20"));
  return b.select(b.eq(lane, 0), parameter(b, slot, "p0"), rest);
}

/** A host declares a location in one way. One that is read in several is interpolated by hand throughout. */
function keepByHand(b: Builder): void {
  const { fn } = b, inputs = fn.find(Op.input, Op.inputAt), ways: string[] = [];
  for (const inst of [...inputs, ...fn.find(Op.parameter)]) {
    const location = firstChoice(inst) >> 2,
      way = inst.op === Op.parameter ? "by hand" : interpolationOf(inst).split(".")[0];
    ways[location] = (ways[location] ?? way) === way ? way : "by hand";
  }
  for (const inst of inputs) {
    const slot = firstChoice(inst), mode = interpolationOf(inst);
    if (ways[slot >> 2] !== "by hand") continue;
    if (inst.op === Op.inputAt) {
      throw new Refusal({ message: `location ${slot >> 2} is read at an offset, and also in another mode`, inst });
    }
    b.before(inst);
    const first = mode === "flat" ? null : interpolateFirst(b, slot, barycentric(b, 0, mode));
    fn.replace(
      inst,
      mode === "flat" ? parameter(b, slot, "p0") : interpolateSecond(b, slot, barycentric(b, 1, mode), first!),
    );
  }
}
