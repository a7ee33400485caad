/** What a back end needs if its target has no calls. */
import { Op } from "../../ir/ops.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";

/** No function calls another. */
export const noCalls: Invariant<"no-calls"> = defineInvariant({
  name: "no-calls",
  summary: "No function calls another.",
  check: (fn, { module }) =>
    fn.find(Op.call).map((inst) => ({ inst, message: `calls ${module.functions[inst.imm]?.name}` })),
});
