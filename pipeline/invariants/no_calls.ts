/** What a back end needs if its target has no calls. */
import { Op } from "../../ir/ops.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** No function calls another. */
export const noCalls: Invariant<"no-calls"> = defineInvariant({
  name: "no-calls",
  summary: "No function calls another.",
  check(fn, { module }) {
    const problems: Problem[] = [];
    for (const block of fn.blocks) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (inst.op === Op.call) problems.push({ inst, message: `calls ${module.functions[inst.imm]?.name}` });
      }
    }
    return problems;
  },
});
