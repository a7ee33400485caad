/** The invariant that lets one lane carry several threads where it has to. */
import { outgrowsSubgroup } from "../../ir/analyses/wave_dependence.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import { divergentBranches } from "./uniform_flow.ts";

/** `uniform-flow`, asked only of the kernels that cannot be fitted to the host without it. */
export const waveFlow: Invariant<"wave-flow"> = defineInvariant({
  name: "wave-flow",
  summary: "A kernel that depends on a wave wider than the host's subgroup has only uniform branches.",
  check: (fn, { host }) =>
    fn.kernel?.stage === undefined && outgrowsSubgroup(fn, host.subgroupSize) ? divergentBranches(fn) : [],
});
