/** Reads the parts of IR text that are records of `name=number` fields: kernels, their arguments, and data. */
import { dataFault } from "../checks/records.ts";
import { Flush } from "../evaluate/float.ts";
import { type NumberType, numberTypes, type Stage, stage, stageKinds } from "../graphics/stage.ts";
import { type ArgumentField, conventions, holdings, type Kernel, kernel } from "../kernel.ts";
import { registerFiles, type RegisterInterface } from "../kernel.ts";
import type { Data, Relocation, Segment } from "../module.ts";
import { numberAfter, parseFields, wordFrom } from "./parse_fields.ts";
import { parsePlan } from "./plan_lines.ts";
import type { Scanner } from "./scanner.ts";
import { endOfArguments, kernelNumbers } from "./vocabulary.ts";

/** By default an argument follows the one before it, aligned to its size. */
function parseArgument(s: Scanner, previous: ArgumentField | undefined): ArgumentField {
  const holds = holdings[s.choice(holdings, "what the argument holds")];
  const stated = parseFields(s, ["offset", "bytes", "value"]);
  const bytes = stated.bytes ?? (holds === "buffer" || holds === "argumentsAddress" ? 8 : 4);
  const alignment = Math.min(bytes & -bytes, 16) || 1, end = (previous?.offset ?? 0) + (previous?.bytes ?? 0);
  return { offset: Math.ceil(end / alignment) * alignment, bytes, holds, ...stated };
}

function parseRegisters(s: Scanner): RegisterInterface {
  const convention = wordFrom(s, conventions, "a convention"), results: typeof registerFiles[number][] = [];
  const others: { stage?: Stage["kind"]; facesByBit?: true; wholeQuads?: true } = {}, { at } = s;
  const { flush32 = 0, flush64 = 0, ...pixel } = parseFields(s, ["flush32", "flush64", "pixelInputs"], {
    stage() {
      s.expect("=");
      others.stage = wordFrom(s, stageKinds, "a stage");
    },
    results() {
      s.expect("=");
      do results.push(wordFrom(s, registerFiles, "a register file")); while (s.accept(","));
    },
    facesByBit: () => others.facesByBit = true,
    wholeQuads: () => others.wholeQuads = true,
  });
  if ((flush32 | flush64) & ~Flush.both) s.fail(`\`flush32\` and \`flush64\` are from 0 to ${Flush.both}`, { at });
  s.endLine();
  return { convention, results, flush32, flush64, ...others.stage && { stage: others.stage }, ...pixel, ...others };
}

/** Takes a kernel's fields, its `{`, its `argument` and `registers` lines and its plan. */
export function parseKernel(s: Scanner): Kernel {
  let lockstep = false, block: Kernel["block"] = null, kind: Stage["kind"] | undefined;
  const { at } = s, staged: { types?: NumberType[]; earlyTests?: true; dualSource?: true } = {};
  const numbers = parseFields(s, kernelNumbers, {
    block: () => block = [numberAfter(s, "="), numberAfter(s, ","), numberAfter(s, ",")],
    lockstep: () => lockstep = true,
    stage() {
      s.expect("=");
      kind = wordFrom(s, stageKinds, "a stage");
    },
    types() {
      s.expect("=");
      do (staged.types ??= []).push(wordFrom(s, numberTypes, "a type")); while (s.accept(","));
    },
    earlyTests: () => staged.earlyTests = true,
    dualSource: () => staged.dualSource = true,
  });
  if (kind === undefined) { for (const key in staged) s.fail(`only a stage has \`${key}\``, { at }); }
  s.expect("{");
  const fields: ArgumentField[] = [];
  for (s.endLine(); s.accept("argument"); s.endLine()) fields.push(parseArgument(s, fields.at(-1)));
  const registers = s.accept("registers") ? parseRegisters(s) : undefined;
  const resources = s.accept("resources") ? parsePlan(s) : undefined;
  if (resources !== undefined) s.endLine();
  const optional = {
    ...kind && { stage: stage(kind, staged) },
    ...resources && { resources },
    ...registers && { registers },
  };
  return kernel({ argumentBytes: endOfArguments(fields), ...numbers, lockstep, block, arguments: fields, ...optional });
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
