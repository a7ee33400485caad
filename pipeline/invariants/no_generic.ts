/** The invariant that every access names the memory that it is in. */
import { isAccess } from "../../ir/accesses.ts";
import { Space, spaceOf } from "../../ir/memory.ts";
import { defineInvariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** No load, store or atomic has a generic address. */
export const noGeneric = defineInvariant({
  name: "no-generic",
  summary: "No access has a generic address.",
  check(fn) {
    const problems: Problem[] = [];
    fn.forEach((inst) => {
      if (isAccess(inst) && spaceOf(inst.aux) === Space.generic) {
        problems.push({ message: "has a generic address", inst });
      }
    });
    return problems;
  },
});
