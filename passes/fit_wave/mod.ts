/**
 * Makes a kernel's waves the host's subgroups. For a wave of 32:
 *
 * ```
 * guest               on 64 lanes                     on 16 lanes
 * %m = ballot %c      %base = and %laneId, -32        %m0 = ballot %c0
 *                     %all = ballot %c                %m1 = ballot %c1
 *                     %own = lshr %all, %base         %high = shl %m1, 16
 *                     %m: i32 = trunc %own            %m = or %m0, %high
 * ```
 *
 * - A kernel that does not depend on its wave maps one to one.
 * - A wider subgroup is partitioned into waves. Those run in step, so one cannot wait while its neighbour goes on: if
 *   waves may disagree about a barrier, or poll for one another, each gets a subgroup to itself and the other lanes idle.
 * - On a narrower subgroup each lane carries several threads.
 * - A stage cannot be given other lanes than the host starts. Its wave becomes one vertex or one quad.
 */
import { dependsOnWave, hasUnevenBarrier, needsOwnWaves } from "../../ir/analyses/wave_dependence.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import { type Kernel, laneCount } from "../../ir/kernel.ts";
import { maskFlow } from "../../ir/masking/flow.ts";
import { Op } from "../../ir/ops.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { fitsHost } from "../../pipeline/invariants/fits_host.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { noGeneric } from "../../pipeline/invariants/no_generic.ts";
import { orderedWaves } from "../../pipeline/invariants/ordered_waves.ts";
import { plainMemory } from "../../pipeline/invariants/plain_memory.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { uniformFlow } from "../../pipeline/invariants/uniform_flow.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { waveFlow } from "../../pipeline/invariants/wave_flow.ts";
import { type Context, definePass } from "../../pipeline/plugin.ts";
import { multiply } from "./multiply.ts";
import { narrow } from "./narrow.ts";
import { partition, spread } from "./partition.ts";
import { mayPoll } from "./polling.ts";
import { voteInQuads } from "./quads.ts";
import { lowerThreadIds, Workgroup } from "./thread_ids.ts";

/** Fits each kernel to the host's subgroup size. */
export const fitWave = definePass({
  name: "fit-wave",
  summary: "Runs the guest's waves on the host's subgroups, whether those are narrower or wider.",
  requires: [dominance, structured, waveFlow, noCalls, noGeneric, orderedWaves, scalar],
  establishes: [fitsHost],
  breaks: [uniqueBallots, uniformFlow, plainMemory],
  run(fn, context) {
    const { kernel } = fn, { subgroupSize } = context.host;
    if (kernel === null) return;
    if (kernel.stage !== undefined) return fitStage(fn, context);
    const fit = chooseFit(fn, kernel.waveSize, subgroupSize);
    lowerThreadIds(fn, kernel);
    fit?.(fn, kernel, subgroupSize);
  },
});

function fitStage(fn: Fn, context: Context): void {
  narrow(fn, context);
  voteInQuads(fn);
  fn.kernel = { ...fn.kernel!, waveSize: context.host.subgroupSize };
}

/** Rewrites a kernel and its record for a subgroup size. */
type Fit = (fn: Fn, kernel: Kernel, hostSize: number) => void;

function chooseFit(fn: Fn, waveSize: number, hostSize: number): Fit | null {
  if (waveSize === hostSize) return null;
  if (waveSize > hostSize) return needsOwnWaves(fn) ? severalThreads : oneToOne;
  if (hasUnevenBarrier(fn) || mayPoll(fn)) return subgroupEach;
  return dependsOnWave(fn) ? sideBySide : oneToOne;
}

function oneToOne(fn: Fn, kernel: Kernel, hostSize: number): void {
  const b = new Builder(fn);
  for (const inst of fn.find(Op.laneId)) {
    fn.replace(inst, b.before(inst).and(b.nullary(Op.threadIndex), kernel.waveSize - 1));
  }
  fn.kernel = { ...kernel, waveSize: hostSize };
}

function sideBySide(fn: Fn, kernel: Kernel, hostSize: number): void {
  partition(fn, kernel.waveSize, hostSize);
  // Saying that the subgroups are whole, where they are anyway, spares a back end from minding absent lanes.
  const padding = kernel.threadsPerLane === 1 && fillsWaves(kernel, hostSize)
    ? wholeWaves(kernel, hostSize)
    : kernel.padding;
  fn.kernel = { ...kernel, waveSize: hostSize, padding };
}

function subgroupEach(fn: Fn, kernel: Kernel, hostSize: number): void {
  const { waveSize } = kernel, group = new Workgroup(fn, kernel), b = group.builder;
  const inWave = b.ult(b.nullary(Op.laneId), waveSize);
  maskFlow(fn, waveSize, fillsWaves(kernel, waveSize) ? inWave : b.and(inWave, group.below(group.lanes, waveSize)));
  spread(fn, waveSize, hostSize);
  fn.kernel = regrouped(kernel, hostSize);
}

function severalThreads(fn: Fn, kernel: Kernel, hostSize: number): void {
  const { waveSize } = kernel;
  if (!fillsWaves(kernel, waveSize)) {
    const group = new Workgroup(fn, kernel);
    maskFlow(fn, waveSize, group.below(group.lanes, waveSize));
  }
  // No access counts on more alignment than this.
  const privateStride = Math.ceil(kernel.privateBytes / 16) * 16;
  multiply(fn, { ...regrouped(kernel, hostSize), privateBytes: privateStride * waveSize / hostSize });
}

/** The record of a kernel that has one whole wave in each subgroup. */
function regrouped(kernel: Kernel, hostSize: number): Kernel {
  const { waveSize, threadsPerLane } = kernel, padding = wholeWaves(kernel, waveSize);
  return { ...kernel, waveSize: hostSize, padding, threadsPerLane: threadsPerLane * waveSize / hostSize };
}

/** Whether every launch has a whole number of waves of this size. */
function fillsWaves(kernel: Kernel, size: number): boolean {
  const [x, y, z] = kernel.block ?? [1, 1, 1];
  return laneCount(kernel, x * y * z) % size === 0;
}

/** The padding that makes whole waves of this size. */
function wholeWaves(kernel: Kernel, size: number): number {
  return Math.max(kernel.padding, size * kernel.threadsPerLane);
}
