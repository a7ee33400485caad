/** What a back end needs if lanes can leave its code only by returning. */
import { Op } from "../../ir/ops.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";

/** No lane is taken out of its wave. */
export const noDemote: Invariant<"no-demote"> = defineInvariant({
  name: "no-demote",
  summary: "No lane is taken out of its wave by `demote`.",
  check: (fn) => fn.find(Op.demote).map((inst) => ({ inst, message: "takes a lane out of its wave" })),
});
