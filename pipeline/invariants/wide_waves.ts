/** What a back end needs if its target has waves of the host's size and wider, but none narrower. */
import { defineInvariant, type Invariant } from "../plugin.ts";

/** No kernel's wave is narrower than the host's subgroup. */
export const wideWaves: Invariant<"wide-waves"> = defineInvariant({
  name: "wide-waves",
  summary: "A kernel's wave is at least as wide as the host's subgroup.",
  check: ({ kernel }, { host: { subgroupSize } }) =>
    kernel !== null && kernel.waveSize < subgroupSize
      ? [{ message: `its wave has ${kernel.waveSize} lanes, and the host's subgroup has ${subgroupSize}` }]
      : [],
});
