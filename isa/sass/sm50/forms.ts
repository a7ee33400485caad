/** What the rows of the 64-bit encoding share: where operands lie, and how one instruction makes a row for each form. */
import { Kind, type Slot } from "../instruction.ts";
import { type Choice, choice, type Extras, immediate, type OperandField, register, type Row } from "../row.ts";

/** Who documents an instruction's results, and not only its encoding. */
export const By = {
  all: ["NAK", "Ryujinx", "Eden"],
  emulators: ["Ryujinx", "Eden"],
  nakRyujinx: ["NAK", "Ryujinx"],
  nakEden: ["NAK", "Eden"],
  nak: ["NAK"],
  ryujinx: ["Ryujinx"],
  eden: ["Eden"],
} as const;

/** The operands of a row, in the order of the text. */
export type Operands = Row["operands"];

/** The members of a row that few have. `fixed` adds to the opcode. */
export type Rest = Partial<Row>;

/** No opcode reaches below this bit. */
export const opcodeStart = 51;

/** Which of the top 16 bits some fields take. */
function taken(bits: readonly number[] = [], step = 2): number {
  let mask = 0;
  for (let n = 0; n < bits.length; n += step) {
    const end = bits[n] + bits[n + 1] - 48;
    if (end > 0) mask |= (1 << end) - (1 << Math.max(bits[n] - 48, 0));
  }
  return mask;
}

function opcodeBits(top: number, modifiers: readonly Choice[], operands: Operands, rest: Rest): number[] {
  let free = taken(rest.ignored) | taken(rest.fixed, 3);
  for (const { bits } of modifiers) free |= taken(bits);
  for (const { index, value, part, negated = 0, absolute = 0, inverted = 0 } of Object.values(operands)) {
    free |= taken(index) | taken(value) | taken(part?.bits) | taken([negated, 1, absolute, 1, inverted, 1]);
  }
  const fixed = rest.fixed?.slice() ?? [];
  for (let start = opcodeStart - 48, end; start < 16; start = end + 1) {
    for (end = start; end < 16 && !(free >> end & 1);) end++;
    if (end > start) fixed.push(48 + start, end - start, (top & (1 << end) - 1) >> start);
  }
  return fixed;
}

/** One form. `top` is the top 16 bits with every field zero; those of them that no field takes are the opcode. */
export function row(
  name: string,
  top: number,
  references: readonly string[],
  modifiers: readonly Choice[],
  operands: Operands,
  rest: Rest = {},
): Row {
  return { ...rest, name, fixed: opcodeBits(top, modifiers, operands, rest), modifiers, operands, references };
}

/** A word of a constant bank, as the arithmetic instructions name it. */
export const constant: OperandField = { kind: Kind.constant, bank: [34, 5], value: [-1, 2, 20, 14] };

/** A short immediate keeps its sign in bit 56. It holds an integer's low 20 bits, and a float's high ones. */
const immediates = {
  int: immediate([20, 19, 56, 1], { signed: true }),
  f32: immediate([-1, 12, 20, 19, 56, 1], { format: "f32" }),
  f64: immediate([-1, 12, 20, 19, 56, 1], { format: "f64" }),
  f16x2: immediate([-1, 6, 20, 10, -1, 6, 30, 9, 56, 1], { format: "f16x2" }),
  int32: immediate([20, 32]),
  float32: immediate([20, 32], { format: "f32" }),
  halves32: immediate([20, 32], { format: "f16x2" }),
};

/** The top 16 bits of each form, by what source `b` is. In `swapped`, `c` is the constant and `b` takes its register. */
export type Tops = { readonly [Name in keyof typeof immediates | "reg" | "bank" | "swapped"]?: number };

/** The three usual forms of an instruction with two sources, from the low byte that their opcodes share. */
export function twoSources(low: number, kind: keyof typeof immediates = "int"): Tops {
  return { reg: 0x5c00 | low, bank: 0x4c00 | low, [kind]: 0x3800 | low };
}

/** The same for those in the second range: the comparisons, and those that have a third source and so a fourth form. */
export function secondRange(low: number, kind: keyof typeof immediates = "int", swaps = false): Tops {
  return { reg: 0x5b00 | low, bank: 0x4b00 | low, [kind]: 0x3600 | low, ...swaps && { swapped: 0x5300 | low } };
}

function placed(place: OperandField, { negated, absolute, inverted, part }: OperandField): OperandField {
  return { ...place, negated, absolute, inverted, part };
}

/** A row for each form. `operands` is written as for the register form. */
export function forms(
  name: string,
  tops: Tops,
  references: readonly string[],
  modifiers: readonly Choice[],
  operands: Operands,
  rest?: Rest,
): Row[] {
  const { b, c } = operands;
  return (Object.entries(tops) as [keyof Tops, number][]).map(([form, top]) => {
    const moved: Operands = form === "reg"
      ? {}
      : form === "swapped"
      ? { b: placed(register(39), b!), c: placed(constant, c!) }
      : { b: placed(form === "bank" ? constant : immediates[form], b!) };
    return row(name, top, references, modifiers, { ...operands, ...moved }, rest);
  });
}

/** A modifier that is always there. */
export const always = (name: string, key = name): Choice => choice(key, [], name);

/** The rows, and their `.PO` forms: the two negations from `position`, set together, add one and negate nothing. */
export function withPlusOne(position: number, rows: readonly Row[]): Row[] {
  return rows.flatMap((plain) => {
    const fields = Object.entries(plain.operands) as [Slot, OperandField][];
    const operands = Object.fromEntries(fields.map(([slot, field]) => [slot, { ...field, negated: undefined }]));
    const modifiers = [...plain.modifiers, always("PO")];
    return [plain, { ...plain, fixed: [...plain.fixed, position, 2, 3], modifiers, operands }];
  });
}

/** The result, and the bit that also writes the condition codes. */
export const flagged = (position: number): OperandField => register(0, { part: choice("cc", [position, 1], "- CC") });

/** The usual results and sources. */
export const d: OperandField = register(0), dcc: OperandField = flagged(47), longCc: OperandField = flagged(52);
/** Source `a`. */
export const a = (extras?: Extras): OperandField => register(8, extras);
/** Source `b`. */
export const b = (extras?: Extras): OperandField => register(20, extras);
/** Source `c`. */
export const c = (extras?: Extras): OperandField => register(39, extras);

/** A suffix that picks a part of a source. */
export const part = (position: number, width: number, list: string): Choice => choice("part", [position, width], list);

/** An operand that is only a word. */
export const word = (part: Choice, extras?: Extras): OperandField => ({ kind: Kind.word, part, ...extras });

/** The integer comparisons. */
export const orders = "F LT EQ LE GT NE GE T";
/** The float comparisons. */
export const floatOrders = "F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T";
/** The tests of the condition codes. */
export const flagTests: string =
  `${floatOrders} OFF LO SFF LS HI SFT HS OFT CSM_TA CSM_TR CSM_MX FCSM_TA FCSM_TR FCSM_MX RLE RGT`;

/** How a comparison's result meets the predicate `s`. */
export const combine: Choice = choice("combine", [45, 2], "AND OR XOR");
