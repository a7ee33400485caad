/** Reads the `name=number` fields of a record's line. */
import { quoted, type Scanner } from "./scanner.ts";

/** Takes fields up to `{` or the end of the line. `others` reads the fields that are not one number. */
export function parseFields<Key extends string>(
  s: Scanner,
  numbers: readonly Key[],
  others: Record<string, () => void> = {},
): { [K in Key]?: number } {
  const fields: { [K in Key]?: number } = {}, keys = [...numbers, ...Object.keys(others)], seen = new Set<string>();
  while (!s.atLineEnd && s.token !== "{") {
    if (seen.has(s.token)) s.fail(`${quoted(s.token)} is given twice`);
    const index = s.choice(keys, "a field");
    seen.add(keys[index]);
    if (index >= numbers.length) others[keys[index]]();
    else fields[numbers[index]] = keys[index] === "threadsPerLane" ? ratioAfter(s, "=") : numberAfter(s, "=");
  }
  return fields;
}

/** Takes a separator and an integer. */
export function numberAfter(s: Scanner, separator: string): number {
  s.expect(separator);
  return s.integer();
}

/** The same, or a fraction such as `0.5`. */
function ratioAfter(s: Scanner, separator: string): number {
  s.expect(separator);
  return /^0\.\d+$/.test(s.token) ? Number(s.take()) : s.integer();
}

/** Takes `=` and one or more integers, with commas between them. */
export function numbersAfter(s: Scanner): number[] {
  const numbers = [numberAfter(s, "=")];
  while (s.token === ",") numbers.push(numberAfter(s, ","));
  return numbers;
}

/** Takes one of some words. */
export function wordFrom<Word extends string>(s: Scanner, words: readonly Word[], what: string): Word {
  return words[s.choice(words, what)];
}
