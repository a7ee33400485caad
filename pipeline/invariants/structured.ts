/** The invariant that a function's graph can be written with nested ifs and do-while loops alone. */
import { structure } from "../../ir/analyses/structure.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";

/** Holds where the `structure` analysis finds no fault. `structurize` establishes it. */
export const structured: Invariant<"structured"> = defineInvariant({
  name: "structured",
  summary: "The blocks form nested ifs and do-while loops, and end in one return.",
  check(fn) {
    const { fault } = structure(fn);
    if (fault === null) return [];
    return [{ message: `block ^${fault.block.id} ${fault.reason}`, inst: fault.block.last ?? undefined }];
  },
});
