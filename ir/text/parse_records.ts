/** Reads the parts of IR text that are records of `name=number` fields: kernels, their arguments, and data. */
import { dataFault } from "../checks/records.ts";
import { type ArgumentField, holdings, type Kernel, kernel } from "../kernel.ts";
import type { Data, Relocation, Segment } from "../module.ts";
import { quoted, type Scanner } from "./scanner.ts";
import { endOfArguments, kernelNumbers } from "./vocabulary.ts";

/** Takes fields up to `{` or the end of the line. `others` reads the fields that are not one number. */
function parseFields<Key extends string>(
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

function numberAfter(s: Scanner, separator: string): number {
  s.expect(separator);
  return s.integer();
}

/** The same, or a fraction such as `0.5`. */
function ratioAfter(s: Scanner, separator: string): number {
  s.expect(separator);
  return /^0\.\d+$/.test(s.token) ? Number(s.take()) : s.integer();
}

/** By default an argument follows the one before it, aligned to its size. */
function parseArgument(s: Scanner, previous: ArgumentField | undefined): ArgumentField {
  const holds = holdings[s.choice(holdings, "what the argument holds")];
  const stated = parseFields(s, ["offset", "bytes", "value"]);
  const bytes = stated.bytes ?? (holds === "buffer" || holds === "argumentsAddress" ? 8 : 4);
  const alignment = Math.min(bytes & -bytes, 16) || 1, end = (previous?.offset ?? 0) + (previous?.bytes ?? 0);
  return { offset: Math.ceil(end / alignment) * alignment, bytes, holds, ...stated };
}

/** Takes a kernel's fields, its `{` and its `argument` lines. */
export function parseKernel(s: Scanner): Kernel {
  let lockstep = false, block: Kernel["block"] = null;
  const numbers = parseFields(s, kernelNumbers, {
    block: () => block = [numberAfter(s, "="), numberAfter(s, ","), numberAfter(s, ",")],
    lockstep: () => lockstep = true,
  });
  s.expect("{");
  const fields: ArgumentField[] = [];
  for (s.endLine(); s.accept("argument"); s.endLine()) fields.push(parseArgument(s, fields.at(-1)));
  return kernel({ argumentBytes: endOfArguments(fields), ...numbers, lockstep, block, arguments: fields });
}

function parseSegment(s: Scanner, previous: Segment | undefined): Segment {
  let writable = false, digits = "";
  const stated = parseFields(s, ["offset", "size"], { writable: () => writable = true });
  for (s.endLine(); s.accept("bytes"); s.endLine()) {
    while (!s.atLineEnd) {
      if (s.token.length % 2 !== 0 || /[^\da-fA-F]/.test(s.token)) s.expected("pairs of hexadecimal digits");
      digits += s.take();
    }
  }
  const bytes = new Uint8Array(digits.length / 2).map((_, i) => parseInt(digits.slice(2 * i, 2 * i + 2), 16));
  return { offset: (previous?.offset ?? 0) + (previous?.size ?? 0), size: bytes.length, ...stated, bytes, writable };
}

function parseRelocation(s: Scanner): Relocation {
  const { offset, target } = parseFields(s, ["offset", "target"]);
  if (offset === undefined || target === undefined) return s.fail("a relocation needs an offset and a target");
  s.endLine();
  return { offset, target };
}

/** Takes `data ... { ... }`. */
export function parseData(s: Scanner): Data {
  const { at } = s, segments: Segment[] = [], relocations: Relocation[] = [];
  s.expect("data");
  const stated = parseFields(s, ["size"]);
  s.expect("{");
  for (s.endLine(); !s.accept("}");) {
    if (s.accept("segment")) segments.push(parseSegment(s, segments.at(-1)));
    else if (s.accept("relocation")) relocations.push(parseRelocation(s));
    else s.expected("`segment`, `relocation` or `}`");
  }
  const size = stated.size ?? segments.reduce((end, segment) => Math.max(end, segment.offset + segment.size), 0);
  const data = { size, segments, relocations }, fault = dataFault(data);
  return fault === null ? data : s.fail(fault, { at });
}
