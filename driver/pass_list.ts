/** From the user's list of passes to a checked pipeline. */
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalarValues } from "../pipeline/invariants/scalar.ts";
import { type Consumer, heldAfter, names, type Plan, plan } from "../pipeline/plan.ts";
import type { Frontend, Pass } from "../pipeline/plugin.ts";
import { loweringPipeline } from "./default_passes.ts";
import type { PassOptions } from "./options.ts";
import { placePasses, withDeclaredPasses } from "./placement.ts";
import type { PluginSet } from "./plugin_set.ts";

/** What stands for the default passes in a list. */
export const defaultWord = "default";

/**
 * Plans the listed passes, or the default ones. A list that only repairs dominance, for a consumer that needs more than
 * sound input, has the default passes after it.
 */
export function planPasses<Output>(
  frontend: Frontend,
  consumer: Consumer<Output>,
  ownDefaults: readonly Pass[],
  plugins: PluginSet,
  options: Pick<PassOptions, "passes" | "place">,
): Plan<Output> {
  const { passes: list, place = [] } = options;
  const defaults = withDeclaredPasses(ownDefaults, plugins, options);
  if (list === undefined) return plan(frontend, placePasses(defaults, place, plugins), consumer, plugins.passes);
  const passes = list.flatMap((name) => name === defaultWord ? defaults : plugins.pass(name));
  const held = heldAfter(frontend, [consumer]), needsMore = consumer.requires.some((needed) => !names(held, needed));
  if (needsMore && passes.length > 0 && passes.every((pass) => names(pass.establishes, dominance))) {
    passes.push(...defaults);
  }
  const lowering = loweringPipeline.map(({ name }) => name).join(",");
  return plan(frontend, placePasses(passes, place, plugins), consumer, plugins.passes, [
    ...names(held, scalarValues) ? [] : [`\`${frontend.name}\` input is lowered by \`${lowering}\``],
    ...defaults.length === 0 ? [] : [`in the list, \`${defaultWord}\` stands for all the default passes`],
  ]);
}
