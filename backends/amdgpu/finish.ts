/** The stages that take a selected program to code that can be printed or encoded. */
import { allocateRegisters } from "./allocate/mod.ts";
import { valuesPreserved } from "./checks/allocation.ts";
import { branchesReach } from "./checks/branches.ts";
import { hazardFree } from "./checks/hazards.ts";
import { legalForTarget } from "./checks/legal.ts";
import { drainsKept, loadsAwaited } from "./checks/waits.ts";
import { placeBranches } from "./finish/branches.ts";
import { chooseEncodings } from "./finish/encodings.ts";
import { avoidHazards } from "./finish/hazards.ts";
import { layOut } from "./finish/layout.ts";
import { insertWaits } from "./finish/waits.ts";
import { machineSsa } from "./mir/ssa.ts";
import type { Stage } from "./mir/stage.ts";

export { hazardFree, legalForTarget, loadsAwaited };
export { printModule } from "./output/assembly.ts";
export { linkModule } from "./output/object.ts";

/**
 * Waits come before hazards, because a wait is also a wait state. Long branches come last, as they need every size;
 * they only add instructions, and what they add is checked like the rest.
 */
export const finishingStages: readonly Stage[] = [
  {
    name: "allocate-registers",
    requires: [machineSsa, legalForTarget],
    breaks: [machineSsa],
    promises: [valuesPreserved],
    run: allocateRegisters,
  },
  {
    name: "lay-out",
    requires: [legalForTarget],
    run(program) {
      layOut(program);
      chooseEncodings(program);
    },
  },
  { name: "insert-waits", establishes: [loadsAwaited], promises: [drainsKept], run: insertWaits },
  { name: "avoid-hazards", requires: [loadsAwaited], establishes: [hazardFree], run: avoidHazards },
  { name: "place-branches", requires: [hazardFree], establishes: [branchesReach], run: placeBranches },
];
