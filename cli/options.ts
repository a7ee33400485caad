/** From flags to those options of the public API that are plain data, which a batch can hand to its workers. */
import { type PlainOptions, UsageError } from "../driver/host.ts";
import type { Recipe } from "../mod.ts";
import type { Flags } from "./arguments.ts";

function splitNames(list: string): string[] {
  return list.split(",").map((name) => name.trim());
}

function passNames(list: string | undefined): string[] | undefined {
  if (list === undefined) return undefined;
  const names = splitNames(list);
  if (!names.includes("none")) return names;
  if (names.length === 1) return [];
  throw new UsageError("`none` cannot stand in a list of passes", "give `--passes none`, or leave `none` out");
}

function placements(flags: Flags): PlainOptions["place"] {
  const all = (["before", "after"] as const).flatMap((side) =>
    (flags[side] ?? []).flatMap((text) => {
      const [, step, passes] = /^([^=]+)=(.+)$/.exec(text) ?? [];
      if (step !== undefined) return splitNames(passes).map((pass) => ({ pass, [side]: step }));
      throw new UsageError(`\`--${side} ${text}\` must name a step and a pass`, `write \`--${side} dce=my-pass\``);
    })
  );
  return all.length === 0 ? undefined : all;
}

/** Values stay text, since only a plugin's schema says what they mean. An option with no value is `true`. */
function pluginOptions(settings: readonly string[] | undefined): PlainOptions["pluginOptions"] {
  if (settings === undefined) return undefined;
  const values = new Map<string, Record<string, string>>();
  for (const text of settings) {
    const [, plugin, name, value = "true"] = /^([^=]+)\.([^=.]+)(?:=(.*))?$/s.exec(text) ?? [];
    if (plugin === undefined) {
      throw new UsageError(
        `\`--option ${text}\` must name a plugin and its option`,
        "write `--option my-pass.limit=4`",
      );
    }
    values.set(plugin, { ...values.get(plugin), [name]: value });
  }
  return Object.fromEntries(values);
}

/** The options that flags stand for. The casts only name the types that `checkOptions` goes on to demand. */
export function plainOptions(flags: Flags): PlainOptions {
  const width = flags["subgroup-size"];
  return {
    from: flags.from,
    to: flags.to,
    target: flags.target,
    kernels: flags.kernel,
    passes: passNames(flags.passes),
    place: placements(flags),
    assume: flags.assume === undefined ? undefined : splitNames(flags.assume),
    pluginOptions: pluginOptions(flags.option),
    verify: flags.verify as PlainOptions["verify"],
    slowAtomics: flags["slow-atomics"],
    denormals: flags.denormals as PlainOptions["denormals"],
    subgroupSize: width === undefined ? undefined : Number(width),
    printAfter: flags["print-after"]?.flatMap(splitNames),
  };
}

/** The flags that stand for some options. */
export function flagsOf(options: Recipe): string[] {
  const { to, on, target, subgroupSize, denormals, passes, assume, place = [], pluginOptions = {} } = options;
  const single = {
    to,
    on,
    target,
    "subgroup-size": subgroupSize,
    denormals,
    assume,
    passes: passes?.join() || passes && "none",
  };
  return [
    ...Object.entries(single).flatMap(([flag, value]) => value === undefined ? [] : [`--${flag}`, String(value)]),
    ...options.slowAtomics ? ["--slow-atomics"] : [],
    ...place.flatMap((
      { pass, before, after },
    ) => [before === undefined ? "--after" : "--before", `${before ?? after}=${pass}`]),
    ...Object.entries(pluginOptions).flatMap(([plugin, values]) =>
      Object.entries(values).flatMap(([name, value]) => ["--option", `${plugin}.${name}=${value}`])
    ),
  ];
}
