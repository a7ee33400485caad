/** Float arithmetic, rounding, the approximate functions, and the graphics helpers. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { reciprocalForDivision } from "../../../ir/formulas/amd_division.ts";
import { fraction, legacyFactors } from "../../../ir/formulas/amd_float.ts";
import { cubeProjections } from "../../../ir/formulas/cube_projection.ts";
import { isInfinite, isNegative, magnitude } from "../../../ir/formulas/float_class.ts";
import { countsAsZero } from "../../../ir/formulas/float_mode.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Machine } from "../machine.ts";
import { limitOverflow, limitsOverflow } from "./float_mode.ts";
import { alu, type Formula, reversed, type Row, type Rows } from "./row.ts";

const largestSingle = (2 - 2 ** -23) * 2 ** 127;

function rounded(op: OpInfo): Formula {
  return (m, x, y) => limitOverflow(m, m.b.binary(op, x, y, m.rounding(x.type)), x, y);
}

const multiply = rounded(Op.fmul);
const fma: Formula = (m, x, y, z) => limitOverflow(m, m.b.emit(Op.fma, x.type, x, y, z, m.rounding(x.type)), x, y, z);

/** A multiply and an add, each rounded, which flush denormals in every mode. */
export function unfused(m: Machine, x: Inst, y: Inst, z: Inst): Inst {
  const { b } = m, flush = m.rounding(x.type) | Flush.both;
  return limitOverflow(m, b.binary(Op.fadd, limitOverflow(m, b.binary(Op.fmul, x, y, flush), x, y), z, flush), x, y, z);
}

const legacy = (formula: Formula): Formula => (m, x, y, z, i) => formula(m, ...legacyFactors(m, x, y), z, i);
const legacyMultiply = legacy(multiply);

const legacyUnfused: Formula = (m, x, y, z) =>
  unfused(m, ...legacyFactors({ b: m.b, flush: () => Flush.both, rounding: () => Flush.both }, x, y), z);

/** An op that the rounding mode does not affect. */
function unary(op: OpInfo): Row {
  return alu((m, x) => m.b.unary(op, x, m.flush(x.type)));
}

/** Before gfx9 the angle may be at most 256 turns; a finite one past that counts as zero. */
function wave(op: OpInfo): Row {
  return alu((m, x) => {
    const { b } = m;
    if (m.generation.major < 9) {
      const isFar = b.and(
        b.binary(Op.flt, b.constant(x.type, 256), b.unary(Op.fabs, x), Flush.both),
        b.not(isInfinite(b, x)),
      );
      x = b.select(isFar, 0, x);
    }
    return b.unary(op, x, m.flush(x.type));
  });
}

/** The f32 forms of these flush denormals in every mode. */
function approximate(m: Machine, op: OpInfo, x: Inst): Inst {
  return m.b.unary(op, x, x.type === Type.f32 ? Flush.both : m.flush(x.type));
}

const reciprocal: Formula = (m, x) => {
  const result = reciprocalForDivision(m.b, x, approximate(m, Op.rcp, x));
  if (!limitsOverflow(m, x.type)) return result;
  return m.b.select(countsAsZero(m, x.type, magnitude(m.b, x)), result, limitOverflow(m, result));
};

/** gfx7's forms that give a finite number, of the same sign, in place of an infinity. */
const finite = (op: OpInfo, size: number): Row =>
  alu((m, x) => {
    const { b } = m, result = approximate(m, op, x), limit = b.constant(x.type, size);
    return b.select(isInfinite(b, result), b.select(isNegative(b, result), b.unary(Op.fneg, limit), limit), result);
  });

const clampedLogarithm: Formula = (m, x) => {
  const result = approximate(m, Op.log2, x);
  return m.b.select(m.b.binary(Op.feq, result, -Infinity, Flush.both), -largestSingle, result);
};

/** Direct3D's `lit`: the product, or the lowest finite number unless `y` is above that and `z` above 0. */
const lightingMultiply: Formula = (m, x, y, z, i) => {
  const { b } = m, flush = m.flush(x.type), lowest = b.constant(x.type, -largestSingle);
  const lit = b.and(b.binary(Op.flt, lowest, y, flush), b.binary(Op.flt, b.constant(x.type, 0), z, flush));
  return b.select(lit, legacyMultiply(m, x, y, z, i), lowest);
};

/** The rows of this family. */
export const floatRows: Rows = {
  "v_add_f*": alu(rounded(Op.fadd)),
  "v_sub_f*": alu(rounded(Op.fsub)),
  "v_subrev_f*": alu(reversed(rounded(Op.fsub))),
  "v_mul_f*": alu(multiply),
  "v_fma_f*": alu(fma),
  "v_fmac_f*": alu(fma),
  "v_fmaak_f*": alu(fma),
  "v_fmamk_f*": alu(fma),
  "v_mad_f*": alu(unfused),
  "v_mac_f*": alu(unfused),
  "v_madak_f*": alu(unfused),
  "v_madmk_f*": alu(unfused),
  v_mad_legacy_f32: alu(legacyUnfused),
  v_mac_legacy_f32: alu(legacyUnfused),
  v_mul_legacy_f32: alu(legacyMultiply),
  v_fma_legacy_f32: alu(legacy(fma)),
  v_fmac_legacy_f32: alu(legacy(fma)),
  v_mullit_f32: alu(lightingMultiply),

  "v_floor_f*": unary(Op.floor),
  "v_ceil_f*": unary(Op.ceil),
  "v_trunc_f*": unary(Op.ftrunc),
  "v_rndne_f*": unary(Op.rint),
  "v_fract_f*": alu(fraction),

  "v_rcp_f*": alu(reciprocal),
  v_rcp_iflag_f32: alu(reciprocal),
  "v_rsq_f*": alu((m, x) => approximate(m, Op.rsqrt, x)),
  "v_sqrt_f*": alu((m, x) => approximate(m, Op.sqrt, x)),
  "v_log_f*": alu((m, x) => approximate(m, Op.log2, x)),
  "v_exp_f*": alu((m, x) => limitOverflow(m, approximate(m, Op.exp2, x), x)),
  v_rcp_clamp_f32: finite(Op.rcp, largestSingle),
  v_rsq_clamp_f32: finite(Op.rsqrt, largestSingle),
  v_rcp_clamp_f64: finite(Op.rcp, Number.MAX_VALUE),
  v_rsq_clamp_f64: finite(Op.rsqrt, Number.MAX_VALUE),
  v_rcp_legacy_f32: finite(Op.rcp, 0),
  v_rsq_legacy_f32: finite(Op.rsqrt, 0),
  v_log_clamp_f32: alu(clampedLogarithm),
  v_log_legacy_f32: alu((m, x) => approximate(m, Op.log2, x)),
  v_exp_legacy_f32: alu((m, x) => approximate(m, Op.exp2, x)),
  "v_sin_f*": wave(Op.sin),
  "v_cos_f*": wave(Op.cos),

  v_cubeid_f32: alu(cubeProjections.v_cubeid_f32),
  v_cubema_f32: alu(cubeProjections.v_cubema_f32),
  v_cubesc_f32: alu(cubeProjections.v_cubesc_f32),
  v_cubetc_f32: alu(cubeProjections.v_cubetc_f32),
};
