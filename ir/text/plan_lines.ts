/** Prints and reads the lines of a kernel's resource plan. Each is a word, an index if it has one, and its fields. */
import type { Assumption, Descriptor, PlanField, PlannedBuffer, PlannedImage } from "../graphics/plan.ts";
import { type ImageShape, imageShapes, imageUsages, planHoldings } from "../graphics/plan.ts";
import type { PlannedSampler, PlanValue, ResourcePlan } from "../graphics/plan.ts";
import { numberTypes } from "../graphics/stage.ts";
import { numberAfter, numbersAfter, parseFields, wordFrom } from "./parse_fields.ts";
import type { Scanner } from "./scanner.ts";

const shapeNames = Object.keys(imageShapes) as ImageShape[];

function field(name: string, value: number | readonly number[] | null): string {
  return value === null || `${value}` === "" ? "" : ` ${name}=${value}`;
}

const source = ({ words, slot }: Descriptor): string => field("words", words) + field("slot", slot);
const hex = (word: number): string => `0x${word.toString(16)}`;

/** The lines of a plan, without their indentation. */
export function printPlan({ values, images, samplers, buffers, fields, assumptions }: ResourcePlan): string[] {
  const lines = [
    ...values.map(({ op, bits, operands, imm }, i) =>
      `value ${i} ${op}${field("of", operands)}${field("imm", imm || null)}${field("bits", bits === 32 ? null : bits)}`
    ),
    ...images.map((each, i) => `image ${i} ${each.shape} ${each.texel} ${each.usage}${source(each)}`),
    ...samplers.map((each, i) => `sampler ${i}${source(each)}${each.compares ? " compares" : ""}`),
    ...buffers.map((each, i) =>
      `buffer ${i}${source(each)}${field("address", each.address)}${field("bytes", each.bytes)}` +
      (each.written ? " written" : "")
    ),
    ...fields.map(({ holds, index, offset }) => `field ${holds} ${index} offset=${offset}`),
    ...assumptions.map(({ value, mask, equals }) => `assume ${value} mask=${hex(mask)} equals=${hex(equals)}`),
  ];
  return ["resources {", ...lines.map((line) => `  ${line}`), "}"];
}

/** Takes the index of a list's next item. */
function nextOf(s: Scanner, list: readonly unknown[]): void {
  s.expect(String(list.length));
}

function parseValue(s: Scanner): PlanValue {
  const op = /^\w/.test(s.token) ? s.take() : s.expected("an op");
  let operands: number[] = [];
  const { imm = 0, bits = 32 } = parseFields(s, ["imm", "bits"], { of: () => operands = numbersAfter(s) });
  return { op, bits, operands, imm };
}

/** Takes a binding's fields: its descriptor, the numbers named, and at most one word that is a flag. */
function parseBinding<Key extends string>(s: Scanner, numbers: readonly Key[], flag?: string) {
  let words: number[] = [], slot: Descriptor["slot"] = null, flagged = false;
  const stated = parseFields(s, numbers, {
    words: () => words = numbersAfter(s),
    slot: () => slot = [numberAfter(s, "="), numberAfter(s, ",")],
    ...flag === undefined ? {} : { [flag]: () => flagged = true },
  });
  return { descriptor: { words, slot }, stated, flagged };
}

/** Takes what follows `resources`, up to its `}`. */
export function parsePlan(s: Scanner): ResourcePlan {
  const values: PlanValue[] = [], images: PlannedImage[] = [], samplers: PlannedSampler[] = [];
  const buffers: PlannedBuffer[] = [], fields: PlanField[] = [], assumptions: Assumption[] = [];
  const lines: Record<string, () => void> = {
    value() {
      nextOf(s, values);
      values.push(parseValue(s));
    },
    image() {
      nextOf(s, images);
      const shape = wordFrom(s, shapeNames, "a shape"), texel = wordFrom(s, numberTypes, "a type of texel");
      const usage = wordFrom(s, imageUsages, "a usage");
      images.push({ ...parseBinding(s, []).descriptor, shape, texel, usage });
    },
    sampler() {
      nextOf(s, samplers);
      const { descriptor, flagged } = parseBinding(s, [], "compares");
      samplers.push({ ...descriptor, compares: flagged });
    },
    buffer() {
      nextOf(s, buffers);
      const { descriptor, stated, flagged } = parseBinding(s, ["address", "bytes"], "written");
      buffers.push({ ...descriptor, address: stated.address ?? null, bytes: stated.bytes ?? null, written: flagged });
    },
    field() {
      const holds = wordFrom(s, planHoldings, "what the field holds"), index = s.integer();
      s.expect("offset");
      fields.push({ offset: numberAfter(s, "="), holds, index });
    },
    assume() {
      const value = s.integer(), { mask = 0xffffffff, equals = 0 } = parseFields(s, ["mask", "equals"]);
      assumptions.push({ value, mask, equals });
    },
  };
  s.expect("{");
  for (s.endLine(); !s.accept("}"); s.endLine()) lines[wordFrom(s, Object.keys(lines), "a line of a plan")]();
  return { values, images, samplers, buffers, fields, assumptions };
}
