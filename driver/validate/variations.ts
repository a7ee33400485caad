/** Rewrites a module to use the freedoms that the IR gives to a host, which shows the results that depend on them. */
import { Builder } from "../../ir/builder.ts";
import { Flush } from "../../ir/evaluate/float.ts";
import { bitsOf } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, intType, isFloat, Type } from "../../ir/types.ts";
import { floatInstructions } from "../../pipeline/invariants/host_floats.ts";
import { copyOf } from "./runs.ts";

/** Gives what is to stand for an instruction, from a function that makes it anew with some `imm`. */
type Rewrite = (b: Builder, remake: (imm?: number) => Inst, inst: Inst) => Inst;

/** A copy with some float instructions rewritten, or nothing if it has none of them. */
function varied(module: Module, wanted: (inst: Inst) => boolean, rewrite: Rewrite): Module | undefined {
  if (!module.functions.some((fn) => floatInstructions(fn).some(wanted))) return undefined;
  const copy = copyOf(module);
  for (const fn of copy.functions) {
    const b = new Builder(fn);
    b.simplifying = false;
    for (const inst of floatInstructions(fn).filter(wanted)) {
      const { op, type, operandCount: count } = inst;
      const remake = (imm = inst.imm): Inst =>
        b.create(op, type, inst.a, count > 1 ? inst.b : null, count > 2 ? inst.c : null, null, imm);
      fn.replace(inst, rewrite(b.before(inst), remake, inst));
    }
  }
  return copy;
}

/** Four units in the last place, as a share of the value. A sine may be off by this much whatever its value. */
const errorOf = (type: Type): number => 2 ** (type === Type.f16 ? -8 : type === Type.f32 ? -21 : -50);

/** Each approximate op errs: `up`, `down`, or by a bit of its result, so that errors do not cancel. */
export function withErrors(module: Module, direction: "up" | "down" | "mixed"): Module | undefined {
  return varied(module, ({ op }) => op.approximate, (b, remake, { op, type }) => {
    const exact = remake(), absolute = op === Op.sin || op === Op.cos;
    const err = (sign: number): Inst =>
      absolute ? b.binary(Op.fadd, exact, sign * errorOf(type)) : b.binary(Op.fmul, exact, 1 + sign * errorOf(type));
    if (direction !== "mixed") return err(direction === "up" ? 1 : -1);
    return b.select(b.resize(bitsOf(b, exact), Type.i1), err(1), err(-1));
  });
}

/** Each op that gives a NaN gives the one with every bit set. */
export function withOtherNans(module: Module): Module | undefined {
  return varied(module, ({ op, type }) => isFloat(type) && op !== Op.fneg && op !== Op.fabs, (b, remake, { type }) => {
    const value = remake(), other = b.bitcast(b.constant(intType(bitWidth(type)), -1), type);
    return b.select(b.binary(Op.unordered, value, value), other, value);
  });
}

/** Each op that may flush denormals does. */
export function withFlushing(module: Module): Module | undefined {
  const keeps = ({ op, imm }: Inst): boolean => op.attribute === "flush" && (imm & Flush.both) !== Flush.both;
  return varied(module, keeps, (_, remake, { imm }) => remake(imm | Flush.both));
}
