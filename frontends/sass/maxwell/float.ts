/** What Maxwell's float instructions have beyond the shared meanings. */
import { Type } from "../../../ir/types.ts";
import type { Semantics } from "../dialect.ts";
import { swizzledSum } from "../graphics/quads.ts";
import { compareFloats } from "../shared/compare.ts";
import { convertMeanings } from "../shared/convert.ts";
import { floatMeanings, flushOf, specialFunction } from "../shared/float.ts";
import { flagged, floatFlagged } from "./flags.ts";

/** The meanings of this family. */
export const floatingMeanings = {
  FADD: floatFlagged(floatMeanings.FADD),
  FMUL: floatFlagged(floatMeanings.FMUL),
  FFMA: floatFlagged(floatMeanings.FFMA),
  FMNMX: floatFlagged(floatMeanings.FMNMX),
  DADD: floatFlagged(floatMeanings.DADD, Type.f64),
  DMUL: floatFlagged(floatMeanings.DMUL, Type.f64),
  DFMA: floatFlagged(floatMeanings.DFMA, Type.f64),
  DMNMX: floatFlagged(floatMeanings.DMNMX, Type.f64),
  FSET: flagged(floatMeanings.FSET),
  DSET: flagged(floatMeanings.DSET),
  F2F: floatFlagged((m, i) => {
    const [to, from] = [i.get("to"), i.get("from")];
    if (to !== from && i.get("round").length > 2) {
      m.refuse("it is not known to round to an integer and convert at once");
    }
    convertMeanings.F2F(m, i);
  }),
  I2F: floatFlagged(convertMeanings.I2F),
  F2I: flagged(convertMeanings.F2I),
  I2I: flagged(convertMeanings.I2I),
  FCMP(m, i) {
    const { b } = m, holds = compareFloats(b, i.get("compare"), m.float(i.c), b.constant(Type.f32, 0), flushOf(i));
    m.write(i.d, b.select(holds, m.word(i.a), m.word(i.b)));
  },
  /** Only `MUFU` can read the fixed-point number that the hardware makes here, so the float is handed on as it is. */
  RRO: (m, i) => m.write(i.d, m.float(i.b)),
  MUFU: specialFunction(1 / (2 * Math.PI)),
  FSWZADD: floatFlagged((m, i) => swizzledSum(m, i, i.e.value, 0)),
} satisfies Record<string, Semantics>;
