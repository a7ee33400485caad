/** The dialect of Volta, Turing, Ampere and Ada. */
import { half, joinHalves } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Scope } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Operand } from "../../../isa/sass/instruction.ts";
import { sm70 } from "../../../isa/sass/sm70/mod.ts";
import type { Dialect, Semantics } from "../dialect.ts";
import { roundOf } from "../shared/float.ts";
import { sharedMeanings } from "../shared/mod.ts";
import { controlMeanings } from "./control.ts";
import { graphicsMeanings } from "./graphics.ts";
import { integerMeanings } from "./integer.ts";
import { warpMeanings } from "./warp.ts";

/** `b` becomes the low half. The high one is `a`, or with `MERGE_C` a half of `c`. */
const packHalves: Semantics = (m, i) => {
  const { b } = m, narrow = (x: Operand): Inst => b.emit(Op.fconvert, Type.f16, m.float(x), null, null, roundOf(i));
  m.write(i.d, joinHalves(b, narrow(i.b), i.has("MERGE_C") ? half(b, m.word(i.c), i.c.part === "H1") : narrow(i.a)));
};

/** Code invalidates and writes back the first-level cache to order its accesses. A prefetch changes nothing. */
const cacheControl: Semantics = (m, i) => {
  if (i.has("RS")) m.refuse("discarding a line of the cache is not supported");
  if (!i.get("operation").startsWith("PF")) m.b.nullary(Op.fence, Scope.device);
};

/** sm_70 to sm_89. */
export const volta: Dialect = {
  encoding: sm70,
  architectures: [70, 72, 75, 80, 86, 87, 89],
  meanings: () => ({
    ...sharedMeanings,
    ...integerMeanings,
    ...controlMeanings,
    ...warpMeanings,
    ...graphicsMeanings,
    F2FP: packHalves,
    CCTL: cacheControl,
  }),
};
