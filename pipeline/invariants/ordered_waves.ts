import { defineInvariant, type Invariant } from "../plugin.ts";

/** A host's lanes do not run in step, so what guest code counts on has to be spelt out before it is fitted to one. */
export const orderedWaves: Invariant<"ordered-waves"> = defineInvariant({
  name: "ordered-waves",
  summary: "Lanes pass data through shared memory only across a `waveSync` or a barrier.",
  check: (fn) => fn.kernel?.lockstep ? [{ message: "the kernel counts on its lanes running in step" }] : [],
});
