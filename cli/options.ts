/** From flags to those options of the public API that are plain data, which a batch can hand to its workers. */
import { type PlainOptions, UsageError } from "../driver/host.ts";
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

/** The options that flags stand for. The casts only name the types that `checkOptions` goes on to demand. */
export function plainOptions(flags: Flags): PlainOptions {
  const width = flags["subgroup-size"];
  return {
    from: flags.from,
    to: flags.to,
    target: flags.target,
    kernels: flags.kernel,
    passes: passNames(flags.passes),
    verify: flags.verify as PlainOptions["verify"],
    slowAtomics: flags["slow-atomics"],
    denormals: flags.denormals as PlainOptions["denormals"],
    subgroupSize: width === undefined ? undefined : Number(width),
    printAfter: flags["print-after"]?.flatMap(splitNames),
  };
}
