import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** NVIDIA's driver has crashed on a shader that took the same ballot many times. */
export const uniqueBallots: Invariant<"unique-ballots"> = defineInvariant({
  name: "unique-ballots",
  summary: "No block takes the ballot of one predicate twice with the same lanes.",
  check(fn) {
    const problems: Problem[] = [], taken = new Map<number, Inst>();
    for (const block of new Set(fn.find(Op.ballot).map((ballot) => ballot.block!))) {
      taken.clear();
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (inst.op.changesLanes) taken.clear();
        if (inst.op !== Op.ballot) continue;
        const earlier = taken.get(inst.a.id);
        if (earlier === undefined) taken.set(inst.a.id, inst);
        else problems.push({ inst, message: `repeats %${earlier.id} in block ^${block.id}` });
      }
    }
    return problems;
  },
});
