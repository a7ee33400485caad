/**
 * The part of `fit-wave` for a host that can run wide waves as they are, and whose launch cannot be given more lanes than
 * it has threads. Narrower waves go side by side in a subgroup, and so run in step.
 */
import { accessesTo } from "../../ir/accesses.ts";
import { hasUnevenBarrier } from "../../ir/analyses/wave_dependence.ts";
import type { Inst } from "../../ir/instruction.ts";
import { isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { uniformFlow } from "../../pipeline/invariants/uniform_flow.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { waveFlow } from "../../pipeline/invariants/wave_flow.ts";
import { wideWaves } from "../../pipeline/invariants/wide_waves.ts";
import { definePass } from "../../pipeline/plugin.ts";
import { partition } from "./partition.ts";
import { mayPoll } from "./polling.ts";

const seesOthers = ({ op, aux }: Inst): boolean =>
  op.attribute === "atomic" || isVolatile(aux) || spaceOf(aux) === Space.shared;

/** The pass `widen-waves`. */
export const widenWaves = definePass({
  name: "widen-waves",
  summary: "Puts waves that are narrower than the host's subgroup side by side in one.",
  requires: [dominance, structured, noCalls, scalar],
  establishes: [wideWaves],
  breaks: [uniqueBallots, uniformFlow, waveFlow],
  run(fn, { host: { subgroupSize }, warn }) {
    const { kernel } = fn;
    if (kernel === null || kernel.waveSize >= subgroupSize) return;
    const [x, y, z] = kernel.block ?? [kernel.maxThreads, 1, 1], hasNeighbour = x * y * z > kernel.waveSize;
    const shared = `waves of ${kernel.waveSize} share one of ${subgroupSize} here`;
    if (hasNeighbour && hasUnevenBarrier(fn)) {
      warn({ message: `${shared}, so they must all reach the same barriers`, inst: fn.find(Op.barrier)[0] });
    }
    if (hasNeighbour && accessesTo(fn).some(seesOthers) && mayPoll(fn)) {
      warn({ message: `${shared}, so one that waits in a loop for its neighbour hangs` });
    }
    partition(fn, kernel.waveSize, subgroupSize);
    fn.kernel = { ...kernel, waveSize: subgroupSize };
  },
});
