/** Float minima, maxima and medians. Each generation has its own rule for a NaN. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { floatMedian } from "../../../ir/formulas/amd_float.ts";
import { isSignalling } from "../../../ir/formulas/float_class.ts";
import type { FloatMode } from "../../../ir/formulas/float_mode.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import type { Machine } from "../machine.ts";
import { isIeee } from "./float_mode.ts";
import { alu, chained, type Formula, type Row, type Rows } from "./row.ts";

/** Before gfx9 these instructions keep denormals in every mode. */
function modeOf(m: Machine): FloatMode {
  return m.generation.major >= 9 ? m : { b: m.b, flush: () => Flush.none, rounding: () => Flush.none };
}

/** A NaN loses to a number. */
const ofNumbers = (op: OpInfo): Formula => (m, x, y) => m.b.binary(op, x, y, modeOf(m).flush(x.type));

/** The same, except that in IEEE mode a signalling NaN wins. */
const byMode = (op: OpInfo): Formula => (m, x, y, z, i) => {
  const { b } = m, result = ofNumbers(op)(m, x, y, z, i);
  if (!isIeee(m) || sameValue(x, y)) return result;
  const signalling = b.or(isSignalling(b, x), isSignalling(b, y));
  return signalling.isZero ? result : b.select(signalling, NaN, result);
};

/** Any NaN wins. */
const ofAll = (op: OpInfo): Formula => (m, x, y, z, i) =>
  m.b.select(m.b.binary(Op.unordered, x, y), NaN, ofNumbers(op)(m, x, y, z, i));

/** Whether two reads gave one value. Compilers quiet a NaN with `v_max x, x`, and each read converts anew. */
function sameValue(x: Inst, y: Inst, depth = 3): boolean {
  if (x === y) return true;
  if (depth === 0 || x.op !== y.op || x.op.evaluate === null || x.type !== y.type || x.imm !== y.imm) return false;
  for (let k = 0; k < x.operandCount; k++) if (!sameValue(x.operand(k), y.operand(k), depth - 1)) return false;
  return true;
}

const median = (min: Formula): Row =>
  alu((m, x, y, z, i) => floatMedian(modeOf(m), x, y, z, chained(min)(m, x, y, z, i)));

/** The rows for one rule: of two sources, of three, and of both kinds in turn. */
function family(rule: (op: OpInfo) => Formula, least: string, greatest: string, suffix = ""): Rows {
  const min = rule(Op.fmin), max = rule(Op.fmax), name = (stem: string): string => `v_${stem}${suffix}_f*`;
  return {
    [name(least)]: alu(min),
    [name(greatest)]: alu(max),
    [name(`${least}3`)]: alu(chained(min)),
    [name(`${greatest}3`)]: alu(chained(max)),
    [name(least + greatest)]: alu(chained(min, max)),
    [name(greatest + least)]: alu(chained(max, min)),
  };
}

/** The rows of this family. */
export const extremumRows: Rows = {
  ...family(byMode, "min", "max"),
  ...family(ofNumbers, "min", "max", "_num"),
  ...family(ofAll, "minimum", "maximum"),
  "v_med3_f*": median(byMode(Op.fmin)),
  "v_med3_num_f*": median(ofNumbers(Op.fmin)),
  // Direct3D 9's rule: with a NaN on either side, the second source.
  v_min_legacy_f32: alu(({ b }, x, y) => b.select(b.binary(Op.flt, x, y), x, y)),
  v_max_legacy_f32: alu(({ b }, x, y) => b.select(b.binary(Op.fle, y, x), x, y)),
};
