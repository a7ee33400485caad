/** The attributes that AMD's code interpolates, as a host's varyings. `resolve-inputs` turns the steps back into inputs. */
import { joinHalves } from "../../formulas/fields.ts";
import { floatToHalf, halfToFloat } from "../../formulas/texel_formats.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { builtIn, interpolationOf, parameter } from "../ports.ts";
import type { Site } from "./site.ts";
import { InputControl, interpolatesHalves } from "./stage_setup.ts";

const { i32, f32 } = Type;

/** One channel of one of a fragment stage's attributes. */
export interface Attribute {
  readonly attribute: number;
  readonly channel: number;
}

/** Which float of a channel is meant. */
export type Part = "whole" | "low" | "high";
/** Which of a parameter's copies is read, if it has them. */
export type Way = "flat" | "linear" | undefined;
/** The provoking vertex's value, and the second's and third's less that. */
export type Parameter = "p0" | "p10" | "p20";

/** The slot that the host interpolates, or a value that is the same all over the primitive. */
export type Varying = number | Inst;

function controlOf(m: Site, attribute: number): number {
  if (m.stage?.kind !== "fragment") m.refuse("only a fragment stage interpolates");
  const control = m.stage.psInputCntl === undefined && attribute < 32 ? attribute : m.stage.psInputCntl?.[attribute];
  return control ?? m.refuse(`the environment's \`psInputCntl\` has no attribute ${attribute}`);
}

/** What an attribute, or one half of it, is read from. */
export function varyingOf(m: Site, { attribute, channel }: Attribute, part: Part, way?: Way): Varying {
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
export function wayOf(weight: Inst): Way {
  // A weight that has been moved is a sum that starts from the one that the hardware gave.
  for (let depth = 0; depth < 8 && weight.op !== Op.barycentric && weight.operandCount > 0; depth++) {
    weight = weight.op === Op.fma ? weight.c : weight.op === Op.select ? weight.b : weight.a;
  }
  return weight.op === Op.barycentric && interpolationOf(weight).startsWith("linear") ? "linear" : undefined;
}

/** One of a varying's parameters. */
export function parameterOf({ b }: Site, varying: Varying, which: Parameter): Inst {
  return typeof varying === "number" ? parameter(b, varying, which) : which === "p0" ? varying : b.constant(f32, 0);
}

/** `base + which * weight`. A flat value keeps its bits. */
export function interpolationStep(
  m: Site,
  varying: Varying,
  which: Parameter,
  weight: Inst,
  base = parameterOf(m, varying, "p0"),
): Inst {
  return typeof varying === "number" ? m.b.emit(Op.fma, f32, parameterOf(m, varying, which), weight, base) : base;
}

/** A parameter as it lies in the hardware's memory. */
export function storedAs(m: Site, i: Attribute, which: Parameter, way?: Way): Inst {
  const control = controlOf(m, i.attribute), { b } = m;
  if (!interpolatesHalves(control)) {
    return parameterOf(m, varyingOf(m, i, "whole", which === "p0" ? "flat" : way), which);
  }
  const halfOf = (part: Part): Inst => floatToHalf(b, parameterOf(m, varyingOf(m, i, part), which));
  return joinHalves(b, halfOf("low"), control & InputControl.hasHigh ? halfOf("high") : b.i32(0));
}

/** The parameters by the number that `v_interp_mov_f32` has for them. */
export const parameterNumbers: readonly Parameter[] = ["p10", "p20", "p0"];

/** What `lds_param_load` gives: the three parameters in the first three lanes of each quad. */
export function spreadOverQuad(m: Site, attribute: Attribute): Inst {
  const { b } = m,
    lane = b.nullary(Op.quadLane),
    [p10, p20, p0] = parameterNumbers.map((which) => storedAs(m, attribute, which));
  return b.select(b.eq(lane, 0), p0, b.select(b.eq(lane, 1), p10, b.select(b.eq(lane, 2), p20, 0)));
}
