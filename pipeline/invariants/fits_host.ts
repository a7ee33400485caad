/** The invariant that a kernel's waves are the host's subgroups. */
import { Op } from "../../ir/ops.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** What a back end needs in order to print lanes as invocations and waves as subgroups. */
export const fitsHost: Invariant<"fits-host"> = defineInvariant({
  name: "fits-host",
  summary: "A kernel's wave is as wide as the host's subgroup, and it has no `threadId` or `threadLive`.",
  check(fn, { host }) {
    if (fn.kernel === null) return [];
    const problems: Problem[] = [], { waveSize } = fn.kernel;
    if (waveSize !== host.subgroupSize) {
      problems.push({ message: `its wave has ${waveSize} lanes, and the host's subgroup has ${host.subgroupSize}` });
    }
    for (const inst of fn.find(Op.threadId, Op.threadLive)) {
      problems.push({ message: `\`${inst.op.name}\` has not been lowered to \`threadIndex\``, inst });
    }
    return problems;
  },
});
