/**
 * Turns any graph into nested ifs and do-while loops, with no block copied and the same lanes meeting at every block.
 * Where the graph does not nest, boolean phis carry each lane's way past the blocks that it skips.
 *
 *     a: branch p, b, c              a; if (p) { b }
 *     b: branch q, c, d      =>      if (phi(q, true)) { c }
 *     c: jump d                      d
 *
 * A nest of ifs deeper than hosts accept becomes a sequence of guarded blocks, even if it was structured.
 */
import { structure } from "../../ir/analyses/structure.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { scalarValues } from "../../pipeline/invariants/scalar.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { definePass } from "../../pipeline/plugin.ts";
import { maxDepth, rewrite } from "./writer.ts";

/** The pass. A loop with no exit gets a latch that branches on true. */
export const structurize = definePass({
  name: "structurize",
  summary: "Turns any control-flow graph into nested ifs and do-while loops.",
  requires: [dominance, scalarValues],
  establishes: [structured],
  breaks: [uniqueBallots],
  run(fn) {
    const { fault, depth } = structure(fn);
    if (fault === null && depth.every((constructs) => constructs <= maxDepth)) return false;
    rewrite(fn);
    return true;
  },
});
