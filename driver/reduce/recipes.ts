/** The ways in which a failure may be brought about again from stored IR, the most direct first. */
import type { Diagnostic } from "../../pipeline/diagnostic.ts";
import { heldAfter, names } from "../../pipeline/plan.ts";
import type { Invariant } from "../../pipeline/plugin.ts";
import { defaultWord } from "../pass_list.ts";
import type { PluginSet } from "../plugin_set.ts";
import { type Case, frontendOf } from "./cases.ts";
import type { Recipe } from "./mod.ts";

/** The IR after a step, and what held of it. */
export interface Snapshot {
  readonly ir: Case;
  readonly held: readonly Invariant[];
}

/** A case, and the options that may make it fail. */
export type Attempt = readonly [subject: Case, recipe: Recipe];

/**
 * First the guilty step alone, on the IR that it was given, with what it counts on assumed. A pass may also depend on
 * the host that its back end asks for, so then come whole pipelines, from ever earlier IR.
 */
export function attemptsFor(
  { plugin, invariant }: Diagnostic,
  snapshots: readonly Snapshot[],
  given: Recipe,
  plugins: PluginSet,
): Attempt[] {
  const pass = plugins.passes.find(({ name }) => name === plugin);
  const backend = plugins.backends.find(({ name }) => name === plugin);

  function isolating({ ir, held }: Snapshot): Attempt[] {
    const needed = [...(pass ?? backend)?.requires ?? [], ...held.filter(({ name }) => name === invariant)];
    const free = heldAfter(frontendOf(ir), pass && [pass]);
    const assume = [...new Set(needed.filter((each) => !names(free, each)).map(({ name }) => name))];
    const passes = pass === undefined ? [] : [pass.name];
    const alone: Recipe = { ...given, passes, place: undefined, assume: assume.length === 0 ? undefined : assume };
    // Only a device knows its own subgroup size.
    const sizes = given.on === "vulkan" ? [given.subgroupSize, 8, 16, 64, 4] : [given.subgroupSize];
    const unlaunched = { ...ir, launch: undefined }, plain = { ...alone, on: undefined, target: undefined };
    const direct = sizes.flatMap((subgroupSize): Attempt[] => [
      [unlaunched, { ...plain, subgroupSize, to: backend?.name ?? (ir.extension === ".ir" ? "ir" : "llvm") }],
      ...ir.launch === undefined ? [] : [[ir, { ...plain, subgroupSize, on: "interpreter" }] as const],
    ]);
    return [...direct, [ir, alone], [ir, { ...alone, passes: [...passes, defaultWord] }]];
  }

  // The last step that was seen may be the guilty one, or the one before a step that threw.
  const whole = [...new Set(snapshots.map(({ ir }) => ir))].reverse().map((ir): Attempt => [ir, given]);
  return [...snapshots.slice(-2).toReversed().flatMap(isolating).sort(byDirectness), ...whole];
}

function byDirectness([, a]: Attempt, [, b]: Attempt): number {
  return a.passes!.length - b.passes!.length;
}
