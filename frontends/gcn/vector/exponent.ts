/** Taking a float apart into fraction and exponent, scaling it, and the table for reducing large angles. */
import { frexpExponent, frexpMantissa, trigPreop } from "../../../ir/formulas/exponent.ts";
import { bitsOf } from "../../../ir/formulas/float_format.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { limitOverflow } from "./float_mode.ts";
import { alu, type Formula, inRange, type Rows } from "./row.ts";
import { valueType } from "./sources.ts";

/** The f16 form's exponent is a signed 16-bit integer, whatever type the table gives the operand. */
const ldexp: Formula = (m, x, exponent) => {
  const { b } = m, bits = bitsOf(b, exponent);
  const power = x.type === Type.f16 ? b.resize(b.resize(bits, Type.i16), Type.i32, true) : bits;
  return limitOverflow(m, b.binary(Op.ldexp, x, power, m.rounding(x.type)), x);
};

/** The rows of this family. */
export const exponentRows: Rows = {
  "v_frexp_mant_f*": alu(frexpMantissa),
  "v_frexp_exp_i*_f*": inRange((m, x, _y, _z, i) => m.b.resize(frexpExponent(m, x), valueType(i.opcode.dst.type))),
  "v_ldexp_f*": alu(ldexp),
  v_trig_preop_f64: alu(trigPreop),
};
