/** `crosslane plugins`: each plugin's contract, and what the invariants in them mean. */
import * as Effect from "effect/Effect";
import {
  defaultPasses,
  describeOption,
  type Guarantee,
  type Invariant,
  type Pass,
  type Plugin,
  type PluginSet,
  printable,
  UsageError,
  withDeclaredPasses,
} from "../../mod.ts";
import { ExitStatus } from "../exit_status.ts";
import { columns } from "../help.ts";
import type { Command } from "../job.ts";

const clauses = ["requires", "establishes", "breaks", "promises"] as const;

/** A plugin's contract: each clause that its kind has, with what it names. */
function contractOf(plugin: Plugin): [clause: string, terms: readonly (Invariant | Guarantee)[]][] {
  const declared: Partial<Record<typeof clauses[number], readonly (Invariant | Guarantee)[]>> = plugin;
  return clauses.flatMap((clause) => declared[clause] === undefined ? [] : [[clause, declared[clause]]]);
}

function namesOf(list: readonly { readonly name: string }[]): string[] {
  return list.map(({ name }) => name);
}

/** Where a pass puts itself among the default ones, as `["after", "dce"]`. */
function positionOf(plugin: Plugin): [side: string, step: string][] {
  if (plugin.kind !== "pass") return [];
  return (["before", "after"] as const).flatMap((side) => plugin[side] === undefined ? [] : [[side, plugin[side]]]);
}

function optionLines({ options = {} }: Plugin): string[] {
  return Object.entries(options).map(([name, option]) =>
    `option ${name}: ${describeOption(option)}, by default ${JSON.stringify(option.default)}. ${option.summary}`
  );
}

function section(title: string, plugins: readonly Plugin[]): string {
  const rows = plugins.flatMap((plugin): [string, string][] => [
    [plugin.name, plugin.summary],
    ...contractOf(plugin).filter(([, terms]) => terms.length > 0)
      .map(([clause, terms]): [string, string] => ["", `  ${clause}: ${namesOf(terms).join(", ")}`]),
    ...[...positionOf(plugin).map(([side, step]) => `runs ${side}: ${step}`), ...optionLines(plugin)]
      .map((line): [string, string] => ["", `  ${line}`]),
  ]);
  return `${title}:\n${columns(rows)}`;
}

/** A pass may declare a place that only some pipelines have, such as after the third `fold`. */
function describePasses(defaults: readonly Pass[], plugins: PluginSet): string {
  try {
    return namesOf(withDeclaredPasses(defaults, plugins)).join(",") || "none";
  } catch (thrown) {
    if (thrown instanceof UsageError) return `(${thrown.message})`;
    throw thrown;
  }
}

function describe(plugins: PluginSet): string {
  const { frontends, passes, backends, invariants } = plugins;
  const terms = [...frontends, ...passes, ...backends].flatMap(contractOf).flatMap(([, named]) => named);
  const meanings = new Map([...terms, ...invariants].map(({ name, summary }) => [name, summary ?? ""]));
  const defaults = frontends.flatMap((frontend) =>
    backends.map((backend): [string, string] => [
      `${frontend.name} to ${backend.name}`,
      describePasses(defaultPasses(backend, frontend), plugins),
    ])
  );
  return [
    section("Front ends", frontends),
    section("Passes", passes),
    section("Back ends", backends),
    `Invariants and promises:\n${columns([...meanings])}`,
    `Default passes:\n${columns(defaults)}`,
  ].join("\n");
}

/** Lists the plugins. */
export const pluginsCommand: Command = ({ plugins, reporter }) =>
  Effect.sync(() => {
    if (!reporter.json) reporter.terminal.out(printable(describe(plugins)));
    for (const plugin of [...plugins.frontends, ...plugins.passes, ...plugins.backends]) {
      const { name, kind, summary, options = {} } = plugin,
        contract = contractOf(plugin).map(([key, terms]) => [key, namesOf(terms)]);
      reporter.record({ name, kind, summary, ...Object.fromEntries([...contract, ...positionOf(plugin)]), options });
    }
    return ExitStatus.ok;
  });
