/** The classes of types that LLVM's rules speak of, and the words for an operand that is not in one. */
import { printType } from "../../general/print/types.ts";
import { shapeOf } from "../../general/types.ts";
import type { Inst } from "../../instruction.ts";
import type { Type } from "../../types.ts";

/** Checks an instruction that has a `detail` and a possible number of operands. It gives a fault or null. */
export type Rule = (inst: Inst, count: number) => string | null;

/** A class of types. */
export interface Kind {
  /** Such as "an integer". */
  readonly words: string;
  has(type: Type): boolean;
}

/** The position that stands for an instruction's result. */
export const result = -1;

/** A vector's element type; any other type itself. */
export function elementOf(type: Type): Type {
  const shape = shapeOf(type);
  return shape.kind === "vector" ? shape.element : type;
}

/** A vector's length, negated if it is scalable; 0 for any other type. */
export function lengthOf(type: Type): number {
  const shape = shapeOf(type);
  return shape.kind !== "vector" ? 0 : shape.scalable ? -shape.count : shape.count;
}

/** The width of a number, or of a vector's elements; 0 for the rest. */
export function bitsOf(type: Type): number {
  const shape = shapeOf(elementOf(type));
  return shape.kind === "int" || shape.kind === "float" ? shape.bits : 0;
}

/** Whether memory or a phi can hold a type. An opaque struct passes, since a pasted function may not define it. */
export function isStorable(type: Type): boolean {
  const shape = shapeOf(type);
  if (shape.kind === "other") return shape.text !== "label" && shape.text !== "token" && shape.text !== "metadata";
  return shape.kind !== "void" && shape.kind !== "function";
}

const scalars = (words: string, ...kinds: string[]): Kind => ({
  words,
  has: (type) => kinds.includes(shapeOf(type).kind),
});
const orVectors = ({ words, has }: Kind): Kind => ({
  words: `${words} or a vector of them`,
  has: (type) => has(elementOf(type)),
});

const integer = scalars("an integer", "int"), pointer = scalars("a pointer", "pointer");

/** The classes, by name. A plural takes in vectors. */
export const kinds = {
  integer,
  pointer,
  integers: orVectors(integer),
  pointers: orVectors(pointer),
  floats: orVectors(scalars("a float", "float")),
  integerOrPointer: scalars("an integer or a pointer", "int", "pointer"),
  comparable: orVectors(scalars("an integer, a pointer", "int", "pointer")),
  primitive: orVectors(scalars("a number, a pointer", "int", "float", "pointer")),
  vector: scalars("a vector", "vector"),
  aggregate: scalars("a struct or an array", "struct", "array"),
  storable: { words: "a type that memory can hold", has: isStorable } as Kind,
  token: { words: "a token", has: (type) => printType(type) === "token" } as Kind,
} as const;

function typeAt(inst: Inst, position: number): Type {
  return position === result ? inst.type : inst.operand(position).type;
}

/** The fault of an operand or result whose type is not as `wanted` says. */
export function mismatch(inst: Inst, position: number, wanted: string): string {
  const what = position === result ? "the result" : `operand ${position + 1}`;
  const opcode = inst.op.name === "orderedLoad" ? "load" : inst.op.name;
  return `${what} of ${opcode} is ${printType(typeAt(inst, position))}, but must be ${wanted}`;
}

/** Checks that an operand or the result is in a class. */
export function among(inst: Inst, position: number, kind: Kind): string | null {
  return kind.has(typeAt(inst, position)) ? null : mismatch(inst, position, kind.words);
}

/** Checks that an operand or the result has one type. */
export function exactly(inst: Inst, position: number, type: Type): string | null {
  return typeAt(inst, position) === type ? null : mismatch(inst, position, printType(type));
}
