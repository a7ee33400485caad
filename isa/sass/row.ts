/** The vocabulary of the encoding tables. A row gives one form of one instruction, and accounts for each of its bits. */
import { Kind, type Slot } from "./instruction.ts";

/**
 * A number in an instruction, as pairs of a position and a width, its lowest piece first. A position of -1 stands for
 * zeros, so `[-1, 2, 20, 14]` is 14 bits from bit 20, times 4. No piece is wider than 32 bits.
 */
export type Bits = readonly number[];

/** A field whose values have names. */
export interface Choice {
  /** What `Instruction.get` asks for. */
  readonly key: string;
  readonly bits: Bits;
  /** By value. A value with no entry, or null, is not understood. */
  readonly names: readonly (string | null)[];
  /** The name that is left out of the text. */
  readonly quiet: string;
}

/** How one operand is encoded. Each member but the last four gives the member of `Operand` with its name. */
export interface OperandField {
  readonly kind: Kind;
  readonly index?: Bits;
  readonly value?: Bits;
  readonly bank?: Bits;
  readonly uniform?: Bits;
  readonly negated?: number;
  readonly absolute?: number;
  readonly inverted?: number;
  readonly part?: Choice;
  /** Whether `value` has a sign. A target that has one counts from the next instruction. */
  readonly signed?: boolean;
  /** Whether `index` counts down from PT. */
  readonly reversed?: boolean;
  /** How an immediate is printed, if not in hexadecimal. */
  readonly format?: "f32" | "f64" | "f16x2";
  /** When it is left out of the text: if it is PT, RZ or zero; or, given a modifier, if the instruction lacks that. */
  readonly optional?: true | string;
}

/** One form of an instruction. */
export interface Row {
  readonly name: string;
  /** The name of its semantics, if that is not `name`. */
  readonly meaning?: string;
  /** The bits that select it, as triples of a position, a width and a value. Where rows overlap, the longest wins. */
  readonly fixed: readonly number[];
  /** In the order of the text. */
  readonly modifiers: readonly Choice[];
  /** In the order of the text. */
  readonly operands: { readonly [Name in Slot]?: OperandField };
  /** Bits that change nothing. Any bit that the row does not mention must be clear. */
  readonly ignored?: Bits;
  /** Set if it cannot be predicated, or if its guard is not the encoding's usual one. */
  readonly guard?: OperandField | null;
  /** With this modifier, the bit that negates an operand inverts it instead. */
  readonly invertsWith?: string;
  /** The first and last architecture that have it, as in 75 for sm_75. */
  readonly since?: number;
  readonly until?: number;
  /** The references that document it. */
  readonly references: readonly string[];
}

/**
 * A field with named values, as in `choice("round", [78, 2], "(RN) RM RP RZ")`. A name in parentheses is not printed,
 * `-` is no name, and `?` is a value that is not understood. With no bits, the one name is always there.
 */
export function choice(key: string, bits: Bits, list: string): Choice {
  const names = list.split(" ").map((name) => name === "?" ? null : name === "-" ? "" : name.replace(/[()]/g, ""));
  return { key, bits, names, quiet: /\((.*?)\)/.exec(list)?.[1] ?? "" };
}

/** A modifier of one bit. */
export function flag(position: number, name: string): Choice {
  return { key: name, bits: [position, 1], names: ["", name], quiet: "" };
}

/** What an operand's field may have beyond its place. */
export type Extras = Partial<OperandField>;

/** A register. */
export function register(position: number, extras?: Extras): OperandField {
  return { kind: Kind.register, index: [position, 8], ...extras };
}

/** A predicate that is written. */
export function predicate(position: number, extras?: Extras): OperandField {
  return { kind: Kind.predicate, index: [position, 3], ...extras };
}

/** A predicate that is read, with its `!` in the bit above it. */
export function condition(position: number, extras?: Extras): OperandField {
  return { kind: Kind.predicate, index: [position, 3], inverted: position + 3, ...extras };
}

/** An immediate. */
export function immediate(value: Bits, extras?: Extras): OperandField {
  return { kind: Kind.immediate, value, ...extras };
}
