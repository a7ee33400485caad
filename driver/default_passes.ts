/** The order of the passes, with the reason for each one's place. */
import { alignAccesses } from "../passes/align_accesses.ts";
import { ballotCse } from "../passes/ballot_cse.ts";
import { bindShaders } from "../passes/bind_shaders/mod.ts";
import { boundLoops } from "../passes/bound_loops.ts";
import { cse } from "../passes/cse.ts";
import { dce } from "../passes/dce.ts";
import { enterFunctions } from "../passes/enter_functions.ts";
import { fitWave } from "../passes/fit_wave/mod.ts";
import { narrowWave } from "../passes/fit_wave/narrow.ts";
import { widenWaves } from "../passes/fit_wave/widen.ts";
import { fold } from "../passes/fold/mod.ts";
import { foldVotes } from "../passes/fold_votes.ts";
import { inferSpaces } from "../passes/infer_spaces.ts";
import { inline } from "../passes/inline.ts";
import { linearizeWide } from "../passes/linearize/mod.ts";
import { lowerCalls } from "../passes/lower_calls/mod.ts";
import { lowerDemote } from "../passes/lower_demote.ts";
import { lowerFloats, lowerRounding, outlineFloats } from "../passes/lower_floats/mod.ts";
import { lowerGeneric } from "../passes/lower_generic.ts";
import { lowerHelpers } from "../passes/lower_helpers.ts";
import { lowerMemory } from "../passes/lower_memory/mod.ts";
import { lowerSwitch } from "../passes/lower_switch.ts";
import { mergeBlocks } from "../passes/merge_blocks.ts";
import { orderShared } from "../passes/order_shared.ts";
import { placeResources } from "../passes/place_resources.ts";
import { placeSlots } from "../passes/place_slots.ts";
import { promoteSlots } from "../passes/promote_slots/mod.ts";
import { promoteScratch } from "../passes/promote_slots/scratch.ts";
import { relaxLoads } from "../passes/relax_loads.ts";
import { resolveInputs } from "../passes/resolve_inputs.ts";
import { scalarize } from "../passes/scalarize/mod.ts";
import { structurize } from "../passes/structurize/mod.ts";
import { sweep } from "../passes/sweep.ts";
import { unmask } from "../passes/unmask/mod.ts";
import { fitsHost } from "../pipeline/invariants/fits_host.ts";
import { scalar, scalarValues } from "../pipeline/invariants/scalar.ts";
import { heldAfter, names } from "../pipeline/plan.ts";
import type { Backend, Frontend, Pass } from "../pipeline/plugin.ts";

/**
 * A step is in every pipeline, or only serves to lower general functions, to remove slots, or to fit a host. One that
 * is `asked` runs only where a later step wants what it establishes.
 */
type Purpose = "always" | "general" | "slots" | "fitting" | "asked";
type Step = readonly [pass: Pass, purpose: Purpose];

const order: readonly Step[] = [
  // Before lower-calls, which drops what no kernel reaches.
  [enterFunctions, "asked"],
  // Before inline, which takes only direct calls, and no recursion.
  [lowerCalls, "general"],
  // Early, so that every later pass sees a whole kernel, and the pointers that were passed to its callees.
  [inline, "always"],
  // After lower-calls, which makes switches of its own.
  [lowerSwitch, "general"],
  [scalarize, "general"],
  // Before promote-slots, which carries its variables.
  [lowerHelpers, "general"],
  // Before infer-spaces, which cannot follow a pointer through memory.
  [promoteSlots, "slots"],
  // Before lower-generic, which tests at run time each address whose space is still unknown.
  [inferSpaces, "slots"],
  // After those two, so that descriptors and pointers can be followed.
  [bindShaders, "general"],
  // After promote-slots and infer-spaces, which know a slot by its op.
  [placeSlots, "slots"],
  // Before order-shared, which must know which accesses are to shared memory.
  [lowerGeneric, "always"],
  // Before unmask and cse: until it has run, the order of shared accesses between lanes is written nowhere.
  [orderShared, "always"],
  // Before unmask, which an unused ballot or a jump in the way would stop.
  [dce, "always"],
  [mergeBlocks, "always"],
  // Before unmask, which has less to prove once a wave is a vertex or a quad.
  [narrowWave, "fitting"],
  // Before any fold: that drops selects with `undef`, which show that inactive lanes are left alone.
  [unmask, "always"],
  // After unmask, whose branches make many selects and guards constant.
  [fold, "always"],
  // After fold, which strips the masks from addresses.
  [promoteScratch, "always"],
  // After fold, which strips the masks from uniform conditions.
  [foldVotes, "always"],
  // Again, for the regions of a loop that are safe only now that its lanes leave it one by one.
  [unmask, "always"],
  [fold, "always"],
  // After fold, which makes equal values look alike.
  [cse, "always"],
  // After fold and cse, which strip the masks from the weights.
  [resolveInputs, "fitting"],
  // After fold and cse, which leave the dead code behind.
  [dce, "always"],
  // After dce, which removes the empty branches that keep blocks apart.
  [mergeBlocks, "always"],
  // After dce, so that only what is used gets a field.
  [placeResources, "fitting"],
  // Before structurize, since it adds returns.
  [lowerDemote, "asked"],
  // Before fit-wave, which makes several copies of each address and hides what is known about it.
  [alignAccesses, "fitting"],
  // After every pass that is free to reshape the graph. All that follow keep it structured.
  [structurize, "fitting"],
  // After structurize, by which it finds the loops that wait.
  [relaxLoads, "fitting"],
  // After structurize, by which it tells whether waves can share one.
  [widenWaves, "asked"],
  // Before fit-wave: lanes that share an invocation cannot branch apart.
  [linearizeWide, "fitting"],
  [fitWave, "fitting"],
  // After fit-wave, which takes no calls, and before lower-floats, which then writes each emulation once.
  [outlineFloats, "asked"],
  // After fit-wave, so that the branches and loops that these two add need not be turned into masks.
  [lowerFloats, "fitting"],
  [lowerMemory, "fitting"],
  // After lower-floats, which leaves it nothing to do, and would emulate denormals in its output.
  [lowerRounding, "fitting"],
  // After the lowerings, which emit general code and leave the special cases to these two.
  [fold, "fitting"],
  [cse, "fitting"],
  // After the last fold, which would change the form of its counters.
  [boundLoops, "asked"],
  // For what the others left unused. Unlike dce it leaves the graph alone.
  [sweep, "always"],
  // After every pass that makes ballots, merges blocks or makes two predicates one. As it seldom changes anything,
  // the back end gets its analyses for free.
  [ballotCse, "always"],
];

function passesFor(...purposes: readonly Purpose[]): readonly Pass[] {
  return order.filter(([, purpose]) => purposes.includes(purpose)).map(([pass]) => pass);
}

/** Every pass that has a place in the order, once. */
export const orderedPasses: readonly Pass[] = [...new Set(order.map(([pass]) => pass))];

/** The passes that take scalar code to what a GPU back end requires. */
export const fullPipeline: readonly Pass[] = passesFor("always", "fitting");

/** The passes that improve scalar code without regard to where it will run. */
export const optimizingPipeline: readonly Pass[] = passesFor("always");

/** The passes that take general functions to scalar code. */
export const loweringPipeline: readonly Pass[] = order.slice(0, order.findIndex(([pass]) => pass === placeSlots) + 1)
  .filter(([, purpose]) => purpose !== "asked").map(([pass]) => pass);

/**
 * The passes between a front end, by default one that gives scalar code, and a back end. General functions are left as
 * they are for a back end that takes them. Otherwise the code is lowered as far as it needs to be, optimised, and
 * given what the back end prefers.
 *
 * @param fitted Whether to fit the code to the host too. The default is to, if the back end requires `fits-host`.
 * Otherwise it gets just those of the fitting passes that establish what it requires or prefers.
 */
export function defaultPasses(
  { requires, prefers = [] }: Pick<Backend, "requires" | "prefers">,
  frontend?: Frontend,
  fitted: boolean = names(requires, fitsHost),
): readonly Pass[] {
  const held = frontend === undefined ? [scalarValues, scalar] : heldAfter(frontend);
  const general = !names(held, scalarValues);
  if (general && requires.every((needed) => names(held, needed))) return [];
  const needed = { always: true, general, slots: !names(held, scalar), fitting: fitted, asked: false };
  const wanted = [...requires, ...prefers], chosen: Pass[] = [];
  for (const [pass, purpose] of order.toReversed()) {
    const supplies = pass.establishes.some((invariant) => names(wanted, invariant));
    const asked = (purpose === "fitting" || purpose === "asked") &&
      (supplies || pass === alignAccesses && chosen.includes(structurize));
    if (!needed[purpose] && !asked) continue;
    chosen.unshift(pass);
    wanted.push(...pass.requires);
  }
  return chosen;
}
