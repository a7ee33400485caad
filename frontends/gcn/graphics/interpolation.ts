/** Interpolation, lifted as the hardware does it: `resolve-inputs` turns it back into inputs. */
import { halfTowardZero } from "../../../ir/formulas/amd_float.ts";
import { interpolateFirstInQuad, interpolateSecondInQuad } from "../../../ir/formulas/amd_interpolation.ts";
import { floatToHalf, halfToFloat } from "../../../ir/formulas/texel_formats.ts";
import {
  interpolationStep,
  parameterNumbers,
  parameterOf,
  type Part,
  spreadOverQuad,
  storedAs,
  type Varying,
  varyingOf,
  type Way,
  wayOf,
} from "../../../ir/graphics/amd/varyings.ts";
import { quadAny } from "../../../ir/graphics/ports.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Flag, type Instruction } from "../../../isa/amd/instruction.ts";
import { isVgpr } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { modifyFloat, writeResult } from "../vector/results.ts";
import { source, sourceAt } from "../vector/sources.ts";

const { i16, f16, f32 } = Type;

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
  // The half that is kept would be a scrap of the first step, which needs a host with barycentrics.
  if (m.fragment!.isScrap(m.lastWritten(i.dst))) m.setVector(i.dst, b.i32(0));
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
      : interpolationStep(m, varying, "p20", weight, first);
  } else {
    const base = heldIn(m, i, 2, i.src2, partOf(2), way);
    value = varying === undefined || base === undefined
      ? interpolateFirstInQuad(b, spread(0, i.src0), weight, spread(2, i.src2))
      : interpolationStep(m, varying, "p10", weight, parameterOf(m, base, "p0"));
  }
  if (second && halves) writeHalf(m, i, value, towardZero);
  else m.setVector(i.dst, modifyFloat(m, i, value));
};

/** The semantics, by meaning. */
export const interpolationRows: Readonly<Record<string, Semantics>> = {
  v_interp_p1_f32(m, i) {
    const weight = float(m, i, 0);
    writeResult(m, i, interpolationStep(m, varyingOf(m, i, "whole", wayOf(weight)), "p10", weight));
  },
  v_interp_p2_f32(m, i) {
    const weight = float(m, i, 0);
    writeResult(
      m,
      i,
      interpolationStep(m, varyingOf(m, i, "whole", wayOf(weight)), "p20", weight, m.vector(i.dst, f32)),
    );
  },
  v_interp_mov_f32(m, i) {
    const which = parameterNumbers[i.target] ?? m.refuse("this parameter is reserved"), value = storedAs(m, i, which);
    if (i.clamp || i.omod !== 0 || which !== "p0") writeResult(m, i, m.b.bitcast(value, f32));
    else hold(m, i, value, m.exec());
  },
  v_interp_p1ll_f16: (m, i) =>
    writeResult(m, i, interpolationStep(m, varyingOf(m, i, halfIn(i)), "p10", float(m, i, 0))),
  v_interp_p1lv_f16(m, i) {
    const { b } = m, part = halfIn(i), held = heldIn(m, i, 1, i.src1, part);
    let base = held === undefined
      ? halfToFloat(b, b.lshr(m.vector(i.src1), part === "high" ? 16 : 0))
      : parameterOf(m, held, "p0");
    if (i.abs & 2) base = b.unary(Op.fabs, base);
    if (i.neg & 2) base = b.unary(Op.fneg, base);
    writeResult(m, i, interpolationStep(m, varyingOf(m, i, part), "p10", float(m, i, 0), base));
  },
  v_interp_p2_f16: (m, i) =>
    writeHalf(m, i, interpolationStep(m, varyingOf(m, i, halfIn(i)), "p20", float(m, i, 0), float(m, i, 1))),

  // It writes every lane of each quad that has an active one.
  lds_param_load(m, i) {
    const { b } = m, value = spreadOverQuad(m, i);
    hold(m, i, value, m.exec() === m.fragment!.startingLanes ? b.fn.true : quadAny(b, m.exec()));
  },
  v_interp_inreg_p10_f32: inQuad(false, false),
  v_interp_inreg_p2_f32: inQuad(true, false),
  v_interp_inreg_p10_f16_f32: inQuad(false, true),
  v_interp_inreg_p10_rtz_f16_f32: inQuad(false, true),
  v_interp_inreg_p2_f16_f32: inQuad(true, true),
  v_interp_inreg_p2_rtz_f16_f32: inQuad(true, true, true),
};
