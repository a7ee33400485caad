/** Interpolation, lifted as the hardware does it: `resolve-inputs` turns it back into inputs. */
import { halfTowardZero } from "../../../ir/formulas/amd_float.ts";
import { interpolateFirstInQuad, interpolateSecondInQuad } from "../../../ir/formulas/amd_interpolation.ts";
import { joinHalves } from "../../../ir/formulas/fields.ts";
import { floatToHalf, halfToFloat } from "../../../ir/formulas/texel_formats.ts";
import { builtIn, interpolationOf, parameter, quadAny } from "../../../ir/graphics/ports.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Flag, type Instruction } from "../../../isa/amd/instruction.ts";
import { isVgpr } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { modifyFloat, writeResult } from "../vector/results.ts";
import { source, sourceAt } from "../vector/sources.ts";
import { InputControl, interpolatesHalves } from "./stage_setup.ts";

const { i16, i32, f16, f32 } = Type;

/** One channel of one of a fragment stage's attributes. */
export interface Attribute {
  readonly attribute: number;
  readonly channel: number;
}

/** Which float of a channel is meant. */
type Part = "whole" | "low" | "high";
/** Which of a parameter's copies is read, if it has them. */
type Way = "flat" | "linear" | undefined;
type Parameter = "p0" | "p10" | "p20";

/** The slot that the host interpolates, or a value that is the same all over the primitive. */
type Varying = number | Inst;

function controlOf(m: Machine, attribute: number): number {
  if (m.stage?.kind !== "fragment") m.refuse("only a fragment stage interpolates");
  const control = m.stage.psInputCntl === undefined && attribute < 32 ? attribute : m.stage.psInputCntl?.[attribute];
  return control ?? m.refuse(`the environment's \`psInputCntl\` has no attribute ${attribute}`);
}

function varyingOf(m: Machine, { attribute, channel }: Attribute, part: Part, way?: Way): Varying {
  const { b } = m, control = controlOf(m, attribute), high = part === "high", slot = 4 * (control & 31) + channel;
  if (control & (high ? InputControl.spriteHigh : InputControl.sprite)) {
    return channel < 2 ? builtIn(b, channel === 0 ? "pointCoord.x" : "pointCoord.y") : b.constant(f32, channel - 2);
  }
  if (control & InputControl.flat) {
    if (control & InputControl.useDefault) {
      m.refuse("an attribute that passes each vertex's own value is not supported");
    }
    const value = parameter(b, slot, "p0");
    return part === "whole" ? value : halfToFloat(b, b.lshr(b.bitcast(value, i32), 16 * +high));
  }
  // The default's two bits are the value of w, and that of x, y and z.
  if (high && control & InputControl.useDefaultHigh) return b.constant(f32, control >> (channel === 3 ? 21 : 22) & 1);
  if (control & InputControl.useDefault) return b.constant(f32, control >> (channel === 3 ? 8 : 9) & 1);
  if (interpolatesHalves(control) === (part === "whole")) {
    m.refuse(`FP16_INTERP_MODE in the \`psInputCntl\` of attribute ${attribute} does not suit this instruction`);
  }
  const { copies } = m.stage!;
  if (part === "whole") return 4 * ((way && copies?.[way][control & 31]) ?? control & 31) + channel;
  if (copies === null) m.refuse("halves are interpolated only if the environments of both stages give `locations`");
  const location = high ? copies.high[control & 31] : control & 31;
  return 4 * (location ?? m.refuse(`attribute ${attribute} has no high halves, or no location is free`)) + channel;
}

/** The copy that a weight calls for. */
function wayOf(weight: Inst): Way {
  // A weight that has been moved is a sum that starts from the one that the hardware gave.
  for (let depth = 0; depth < 8 && weight.op !== Op.barycentric && weight.operandCount > 0; depth++) {
    weight = weight.op === Op.fma ? weight.c : weight.op === Op.select ? weight.b : weight.a;
  }
  return weight.op === Op.barycentric && interpolationOf(weight).startsWith("linear") ? "linear" : undefined;
}

function valueOf({ b }: Machine, varying: Varying, which: Parameter): Inst {
  return typeof varying === "number" ? parameter(b, varying, which) : which === "p0" ? varying : b.constant(f32, 0);
}

/** `base + which * weight`. A flat value keeps its bits. */
function step(m: Machine, varying: Varying, which: Parameter, weight: Inst, base = valueOf(m, varying, "p0")): Inst {
  return typeof varying === "number" ? m.b.emit(Op.fma, f32, valueOf(m, varying, which), weight, base) : base;
}

/** A parameter as it lies in the hardware's memory. */
export function storedAs(m: Machine, i: Attribute, which: Parameter): Inst {
  const control = controlOf(m, i.attribute), { b } = m;
  if (!interpolatesHalves(control)) {
    return valueOf(m, varyingOf(m, i, "whole", which === "p0" ? "flat" : undefined), which);
  }
  const halfOf = (part: Part): Inst => floatToHalf(b, valueOf(m, varyingOf(m, i, part), which));
  return joinHalves(b, halfOf("low"), control & InputControl.hasHigh ? halfOf("high") : b.i32(0));
}

/** Writes a register that later steps will know for this attribute's. */
function hold(m: Machine, i: Instruction, value: Inst, lanes: Inst): void {
  if (!value.isConstant) m.fragment!.attributes.set(value.id, i);
  m.setVector(i.dst, value, lanes);
}

/** The attribute that was put in a source's register, if it is read with no modifier. */
function heldIn(m: Machine, i: Instruction, index: number, code: number, part: Part, way?: Way): Varying | undefined {
  const isPlain = isVgpr(code) && !((i.abs | i.neg) >> index & 1);
  const held = isPlain ? m.fragment?.attributeIn(code) : undefined;
  return held && varyingOf(m, held, part, way);
}

const float = (m: Machine, i: Instruction, index: number): Inst => source(m, i, sourceAt(index, "f32"));
const halfIn = ({ flags }: Instruction): Part => flags & Flag.HIGH ? "high" : "low";

function writeHalf(m: Machine, i: Instruction, value: Inst, towardZero = false): void {
  const { b } = m, bits = towardZero ? halfTowardZero(m, value) : floatToHalf(b, value);
  writeResult(m, i, b.bitcast(b.resize(bits, i16), f16));
}

/** From gfx11, a step takes its parameters from the first three lanes of the quad. `op_sel` picks their halves. */
const inQuad = (second: boolean, halves: boolean, towardZero = false): Semantics => (m, i) => {
  if (m.stage?.kind !== "fragment") m.refuse("only a fragment stage interpolates");
  const { b } = m, partOf = (index: number): Part => !halves ? "whole" : i.opSel >> index & 1 ? "high" : "low";
  const spread = (index: number, code: number): Inst => {
    const word = m.vectorInAllLanes(code);
    const value = halves ? halfToFloat(b, b.lshr(word, 16 * (i.opSel >> index & 1))) : b.bitcast(word, f32);
    return i.neg >> index & 1 ? b.unary(Op.fneg, value) : value;
  };
  const weight = float(m, i, 1), way = wayOf(weight), varying = heldIn(m, i, 0, i.src0, partOf(0), way);
  let value: Inst;
  if (second) {
    const first = float(m, i, 2);
    value = varying === undefined
      ? interpolateSecondInQuad(b, spread(0, i.src0), weight, first)
      : step(m, varying, "p20", weight, first);
  } else {
    const base = heldIn(m, i, 2, i.src2, partOf(2), way);
    value = varying === undefined || base === undefined
      ? interpolateFirstInQuad(b, spread(0, i.src0), weight, spread(2, i.src2))
      : step(m, varying, "p10", weight, valueOf(m, base, "p0"));
  }
  if (second && halves) writeHalf(m, i, value, towardZero);
  else m.setVector(i.dst, modifyFloat(m, i, value));
};

const inOrder: readonly Parameter[] = ["p10", "p20", "p0"];

/** The semantics, by meaning. */
export const interpolationRows: Readonly<Record<string, Semantics>> = {
  v_interp_p1_f32(m, i) {
    const weight = float(m, i, 0);
    writeResult(m, i, step(m, varyingOf(m, i, "whole", wayOf(weight)), "p10", weight));
  },
  v_interp_p2_f32(m, i) {
    const weight = float(m, i, 0);
    writeResult(m, i, step(m, varyingOf(m, i, "whole", wayOf(weight)), "p20", weight, m.vector(i.dst, f32)));
  },
  v_interp_mov_f32(m, i) {
    const which = inOrder[i.target] ?? m.refuse("this parameter is reserved"), value = storedAs(m, i, which);
    if (i.clamp || i.omod !== 0 || which !== "p0") writeResult(m, i, m.b.bitcast(value, f32));
    else hold(m, i, value, m.exec());
  },
  v_interp_p1ll_f16: (m, i) => writeResult(m, i, step(m, varyingOf(m, i, halfIn(i)), "p10", float(m, i, 0))),
  v_interp_p1lv_f16(m, i) {
    const { b } = m, part = halfIn(i), held = heldIn(m, i, 1, i.src1, part);
    let base = held === undefined
      ? halfToFloat(b, b.lshr(m.vector(i.src1), part === "high" ? 16 : 0))
      : valueOf(m, held, "p0");
    if (i.abs & 2) base = b.unary(Op.fabs, base);
    if (i.neg & 2) base = b.unary(Op.fneg, base);
    writeResult(m, i, step(m, varyingOf(m, i, part), "p10", float(m, i, 0), base));
  },
  v_interp_p2_f16: (m, i) =>
    writeHalf(m, i, step(m, varyingOf(m, i, halfIn(i)), "p20", float(m, i, 0), float(m, i, 1))),

  // It writes every lane of each quad that has an active one.
  lds_param_load(m, i) {
    const { b } = m, lane = b.nullary(Op.quadLane), [p10, p20, p0] = inOrder.map((which) => storedAs(m, i, which));
    const rest = b.select(b.eq(lane, 1), p10, b.select(b.eq(lane, 2), p20, 0));
    hold(
      m,
      i,
      b.select(b.eq(lane, 0), p0, rest),
      m.exec() === m.fragment!.startingLanes ? b.fn.true : quadAny(b, m.exec()),
    );
  },
  v_interp_inreg_p10_f32: inQuad(false, false),
  v_interp_inreg_p2_f32: inQuad(true, false),
  v_interp_inreg_p10_f16_f32: inQuad(false, true),
  v_interp_inreg_p10_rtz_f16_f32: inQuad(false, true),
  v_interp_inreg_p2_f16_f32: inQuad(true, true),
  v_interp_inreg_p2_rtz_f16_f32: inQuad(true, true, true),
};
