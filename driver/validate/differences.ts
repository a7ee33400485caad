/**
 * Finds where two results differ by more than the IR allows. What it allows is found by experiment: the earlier module
 * is run again in other orders, with other undefined values and addresses, and with its floats off as a host's may be.
 */
import type { InterpreterOptions } from "../../executors/interpreter/mod.ts";
import type { Buffers, Launch } from "../../executors/launch.ts";
import { matches } from "../../executors/launch_comparison.ts";
import { Elements } from "../../executors/launch_elements.ts";
import type { Module } from "../../ir/module.ts";
import type { Work } from "../../pipeline/work.ts";
import { type Run, runOf } from "./runs.ts";
import { withErrors, withFlushing, withOtherNans } from "./variations.ts";

/** The elements of one buffer that differ. */
export interface Difference {
  readonly argument: number;
  readonly before: Elements;
  readonly after: Elements;
  readonly indices: readonly number[];
}

/** What came of a comparison. */
export interface Comparison {
  readonly differences: readonly Difference[];
  /** The buffers that differ but cannot be judged, because they depend on the order of threads. */
  readonly racy: readonly number[];
  /** Whether nothing can be judged, because the kernel only runs thanks to how the interpreter lays out memory. */
  readonly unsound?: boolean;
}

/** An approximate result may be off by this many times what the experiments saw, or by this many units. */
const errorMargin = 4, unitsAllowed = 16n;

function differencesOf(launch: Launch, first: Buffers, second: Buffers): Difference[] {
  return launch.args.flatMap(({ type, buffer, expect }, argument) => {
    if (!buffer) return [];
    const before = new Elements(type, first.get(argument)!), after = new Elements(type, second.get(argument)!);
    const wanted = expect && new Elements(type, expect.bytes), indices: number[] = [];
    for (let index = 0; index < before.length; index++) {
      if (before.same(index, after)) continue;
      if (before.isFloat && Number.isNaN(before.float(index)) && Number.isNaN(after.float(index))) continue;
      // The launch itself may say that both are right.
      if (wanted && [before, after].every((got) => matches(got, wanted, index, expect!))) continue;
      indices.push(index);
    }
    return indices.length === 0 ? [] : [{ argument, before, after, indices }];
  });
}

function varies(before: Elements, other: Elements): boolean {
  return before.bytes.some((byte, offset) => byte !== other.bytes[offset]);
}

function withinError({ before, after }: Difference, erring: readonly Elements[], index: number): boolean {
  if (!before.isFloat) return erring.some((other) => !before.same(index, other));
  const value = before.float(index), units = before.rank(index) - after.rank(index);
  if (units <= unitsAllowed && -units <= unitsAllowed) return true;
  const distance = (other: Elements): number => Math.abs(other.float(index) - value);
  return erring.some((other) => after.same(index, other) || distance(after) <= errorMargin * distance(other));
}

/**
 * Compares a run with the buffers that a later form of its module left.
 *
 * @param flushes Whether the later form ran on a host that may flush denormals.
 */
export function* compare(run: Run, launch: Launch, buffers: Buffers, flushes = false): Work<Comparison> {
  let differences = differencesOf(launch, run.buffers, buffers);
  const { module } = run, racy: number[] = [], maxSteps = run.steps * 16 + 1e5;

  /** Makes experiments while there is something to explain, and keeps the elements that `left` gives. */
  function* explain(
    experiments: readonly (InterpreterOptions | (() => Module | undefined))[],
    left: (difference: Difference, others: readonly Elements[]) => readonly number[],
  ): Work<void> {
    const results: Buffers[] = [];
    for (const experiment of differences.length > 0 ? experiments : []) {
      const [subject, options] = typeof experiment === "function" ? [experiment(), {}] : [module, experiment];
      // A workgroup that waits for a lower one never ends when they run backward, which shows nothing.
      const outcome = subject && (yield* runOf(subject, launch, { maxSteps, ...options }));
      if (outcome !== undefined && "buffers" in outcome) results.push(outcome.buffers);
    }
    differences = differences.map((difference) => {
      const { argument, before } = difference;
      const others = results.map((result) => new Elements(before.type, result.get(argument)!));
      return { ...difference, indices: left(difference, others.filter((other) => varies(before, other))) };
    }).filter(({ indices }) => indices.length > 0);
  }

  // Which thread wins a race can show in any element, so no element of such a buffer can be trusted.
  yield* explain([{ schedule: "backward" }, { schedule: "interleaved" }], ({ argument, indices }, others) => {
    if (others.length === 0) return indices;
    racy.push(argument);
    return [];
  });
  const unsettled = differences.length === 0 ? undefined : yield* runOf(module, launch, { maxSteps, unsettled: true });
  if (unsettled instanceof Error) return { differences: [], racy, unsound: true };
  yield* explain(
    [
      { unsettled: true },
      { undefinedWord: -1 },
      { undefinedWord: 0x5bd1e995 },
      () => withOtherNans(module),
      () => flushes ? withFlushing(module) : undefined,
    ],
    ({ before, indices }, others) => indices.filter((index) => others.every((other) => before.same(index, other))),
  );
  yield* explain(
    (["up", "down", "mixed"] as const).map((direction) => () => withErrors(module, direction)),
    (difference, others) =>
      difference.indices.filter((i) => others.length === 0 || !withinError(difference, others, i)),
  );
  return { differences, racy };
}
