/** Puts passes next to named steps of a pipeline. */
import { listNames, UsageError } from "../pipeline/diagnostic.ts";
import type { Pass, Position } from "../pipeline/plugin.ts";
import { builtIns } from "./built_ins.ts";
import { orderedPasses } from "./default_passes.ts";
import type { PassOptions } from "./options.ts";
import type { PluginSet } from "./plugin_set.ts";

/** A pass, by name, and the step that it is to stand before or after. */
export interface Placement extends Position {
  readonly pass: string;
}

const sideOf = ({ before }: Position): string => before === undefined ? "after" : "before";
const isPlaced = ({ before, after }: Position): boolean => (before ?? after) !== undefined;

/** The step's name, and which of its runs is meant if one is. */
function stepOf({ before, after }: Position): [name: string, ordinal?: number] {
  const [, name, ordinal] = /^(.*?)(?:#([1-9]\d*))?$/s.exec((before ?? after)!)!;
  return [name, ordinal === undefined ? undefined : Number(ordinal)];
}

function refuse(placement: Placement, why: string, ...help: string[]): UsageError {
  const { pass, before, after } = placement;
  return new UsageError(`cannot put \`${pass}\` ${sideOf(placement)} \`${before ?? after}\`: ${why}`, ...help);
}

function declaredBy(plugins: PluginSet): Placement[] {
  return plugins.passes.filter(isPlaced).map(({ name, before, after }) => ({ pass: name, before, after }));
}

/** Throws a `UsageError` for a placement, given or declared by a pass, that no pipeline could satisfy. */
export function checkPlacements(plugins: PluginSet, given: readonly Placement[] = []): void {
  for (const placement of [...declaredBy(plugins), ...given]) {
    plugins.pass(placement.pass);
    if ((placement.before === undefined) === (placement.after === undefined)) {
      throw new UsageError(`the place of \`${placement.pass}\` must have one of \`before\` and \`after\``);
    }
    const steps = [placement.before === undefined ? "frontend" : "backend", ...plugins.passes.map(({ name }) => name)];
    if (steps.includes(stepOf(placement)[0])) continue;
    throw refuse(placement, "there is no such place", `choose from ${listNames(steps, Infinity)}`);
  }
}

/** Where in a list a pass is to go, unless its step is neither there nor in the default order. */
function indexFor(placement: Placement, list: readonly Pass[]): number | undefined {
  const [name, ordinal] = stepOf(placement), after = placement.before === undefined;
  if (name === "frontend" || name === "backend") return after ? 0 : list.length;
  const runs = list.flatMap((pass, index) => pass.name === name ? [index] : []);
  if (runs.length > 0) {
    const index = runs.at(ordinal === undefined ? (after ? -1 : 0) : ordinal - 1);
    if (index !== undefined) return after ? index + 1 : index;
    throw refuse(placement, `\`${name}\` runs ${runs.length === 1 ? "once" : `${runs.length} times`} in this pipeline`);
  }
  // Back ends differ in which steps they need, and a pass is to keep its place among those that are left.
  const rank = orderedPasses.findIndex((pass) => pass.name === name);
  if (rank < 0) return undefined;
  const next = list.findIndex((pass) => orderedPasses.indexOf(pass) > rank);
  return next < 0 ? list.length : next;
}

/** A list of passes with some more put in. Those for one place keep their order. */
export function placePasses(
  passes: readonly Pass[],
  placements: readonly Placement[],
  plugins: PluginSet,
): readonly Pass[] {
  const list = [...passes], waiting = [...placements], placed: Placement[] = [];
  while (waiting.length > 0) {
    // One may stand next to another that has yet to be placed.
    const ready = waiting.findIndex((placement) => indexFor(placement, list) !== undefined);
    if (ready < 0) throw refuse(waiting[0], "that pass is not in the pipeline");
    const [placement] = waiting.splice(ready, 1);
    let index = indexFor(placement, list)!;
    const earlier = placed.filter(({ after }) => after !== undefined && after === placement.after);
    while (earlier.some(({ pass }) => pass === list[index]?.name)) index++;
    list.splice(index, 0, plugins.pass(placement.pass));
    placed.push(placement);
  }
  return list;
}

/** The default passes with those that declare a place among them, less any that the options name themselves. */
export function withDeclaredPasses(
  defaults: readonly Pass[],
  plugins: PluginSet,
  { passes = [], place = [] }: Pick<PassOptions, "passes" | "place"> = {},
): readonly Pass[] {
  const named = [...passes, ...place.map(({ pass }) => pass)];
  return placePasses(defaults, declaredBy(plugins).filter(({ pass }) => !named.includes(pass)), plugins);
}

/** The names of the outside passes that were loaded but have no place, where no list of passes is given. */
export function idlePasses({ plugins = [], passes, place = [] }: PassOptions): string[] {
  if (passes !== undefined) return [];
  return [...new Set(plugins)].filter((each) =>
    "kind" in each && each.kind === "pass" && !builtIns.includes(each) && !isPlaced(each) &&
    !place.some(({ pass }) => pass === each.name)
  ).map(({ name }) => name);
}
