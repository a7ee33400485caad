/** Makes and reads the instructions by which a stage meets the rest of the draw. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { type BuiltInInput, builtInInputNames, builtInInputs, type BuiltInOutput } from "./stage.ts";
import { builtInOutputNames, builtInOutputs, type Interpolation, interpolations, parameters } from "./stage.ts";

/** The `imm` that picks these words from an op's `choices`. */
export function choose(op: OpInfo, first: number, second = 0): number {
  return first + op.choices[0].length * second;
}

/** The index of an instruction's first choice: a slot, a built-in, an axis or a lane. */
export function firstChoice({ op, imm }: Inst): number {
  return imm % op.choices[0].length;
}

/** The index of its second choice. */
export function secondChoice({ op, imm }: Inst): number {
  return Math.floor(imm / op.choices[0].length);
}

/** The interpolation of an `input`, `inputAt` or `barycentric`. */
export function interpolationOf(inst: Inst): Interpolation {
  return interpolations[secondChoice(inst)];
}

/** An attribute or a varying, as an f32. `slot` is `4 * location + component`. */
export function input(b: Builder, slot: number, mode: Interpolation = "flat"): Inst {
  return b.nullary(Op.input, choose(Op.input, slot, interpolations.indexOf(mode)));
}

/** A varying at an offset in pixels from the pixel's centre. */
export function inputAt(b: Builder, slot: number, mode: "perspective" | "linear", x: Inst, y: Inst): Inst {
  return b.create(Op.inputAt, Type.f32, x, y, null, null, choose(Op.inputAt, slot, interpolations.indexOf(mode)));
}

/** The weight `i` (0) or `j` (1). */
export function barycentric(b: Builder, which: number, mode: Exclude<Interpolation, "flat">): Inst {
  return b.nullary(Op.barycentric, choose(Op.barycentric, which, interpolations.indexOf(mode)));
}

/** A varying before it is interpolated. */
export function parameter(b: Builder, slot: number, which: typeof parameters[number]): Inst {
  return b.nullary(Op.parameter, choose(Op.parameter, slot, parameters.indexOf(which)));
}

/** A built-in input, of its own type. */
export function builtIn(b: Builder, name: BuiltInInput): Inst {
  return b.create(Op.builtIn, builtInInputs[name][0], null, null, null, null, builtInInputNames.indexOf(name));
}

/** Whether a value says that the lane started as a helper. */
export function isHelperAtStart({ op, imm }: Inst): boolean {
  return op === Op.builtIn && builtInInputNames[imm] === "helper";
}

/** Sets a varying or a colour to the bits of an i32 or an f32. */
export function output(b: Builder, guard: Inst, slot: number, value: Inst): void {
  b.create(Op.output, Type.void, guard, b.bitcast(value, Type.f32), null, null, slot);
}

/** Sets a built-in output to the bits of an i32 or an f32. */
export function setBuiltIn(b: Builder, guard: Inst, name: BuiltInOutput, value: Inst): void {
  const typed = b.bitcast(value, builtInOutputs[name][0]);
  b.create(Op.setBuiltIn, Type.void, guard, typed, null, null, builtInOutputNames.indexOf(name));
}

/** Drops the fragments in which `guard` is true. Their lanes go on as helpers. */
export function discard(b: Builder, guard: Inst): void {
  if (!guard.isZero) b.create(Op.discard, Type.void, guard);
}

/** Whether a condition is true in any lane of the quad that is here: a lane's bit of a mask in whole-quad mode. */
export function quadAny(b: Builder, condition: Inst): Inst {
  return condition.isConstant ? condition : b.ne(b.create(Op.quadBallot, Type.i32, condition), 0);
}

/** The derivative of an f32 along x (0) or y (1). */
export function derivative(b: Builder, value: Inst, axis: number, coarse: boolean): Inst {
  return b.create(Op.derivative, Type.f32, value, null, null, null, choose(Op.derivative, axis, +coarse));
}
