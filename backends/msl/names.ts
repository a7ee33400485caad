/**
 * Names for functions. Metal's headers reserve hundreds of words, and more with each release, so no list would stay
 * right: every name gets an ending that none of theirs, and none of the printer's, has.
 */
import type { Fn } from "../../ir/function.ts";
import { outlinedPrefix } from "../../pipeline/invariants/outlined_floats.ts";

const longestStem = 200;

/** A distinct identifier for each function, in order. */
export function functionNames(functions: readonly Fn[]): string[] {
  const taken = new Set<string>(), repeats = new Map<string, number>();
  return functions.map(({ name, kernel }) => {
    // C++ reserves a leading underscore, and two in a row.
    const words = name.slice(0, longestStem).split(/[^A-Za-z0-9]+/).filter((word) => word !== "").join("_");
    const stem = /^[A-Za-z]/.test(words) ? words : `k${words}`;
    const ending = kernel !== null ? "_kernel" : stem.startsWith(outlinedPrefix) ? "" : "_function";
    let chosen = stem + ending, count = repeats.get(stem) ?? 1;
    while (taken.has(chosen)) chosen = `${stem}_${++count}${ending}`;
    repeats.set(stem, count);
    taken.add(chosen);
    return chosen;
  });
}
