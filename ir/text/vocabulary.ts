/** The words and defaults that the printer and the parser agree on. */
import { Flush, Round } from "../evaluate/float.ts";
import type { ArgumentField } from "../kernel.ts";
import { addressType, Scope, spaceOf } from "../memory.ts";
import type { OpInfo, TypeRule } from "../op_info.ts";
import { bitWidth, Type } from "../types.ts";

/** The names of the ways to flush denormals, by number. */
export const flushNames: readonly string[] = Object.keys(Flush);
/** The names of the ways to round, by their place in `Round`. */
export const roundNames: readonly string[] = Object.keys(Round);
/** For the attributes that are one word after the op, the words by `imm`. */
export const attributeWords: { readonly axis: readonly string[]; readonly scope: readonly string[] } = {
  axis: ["x", "y", "z"],
  scope: Object.keys(Scope),
};

/** The words that an `imm` picks from an op's `choices`. */
export function choiceWords({ choices: [first, second] }: OpInfo, imm: number): string[] {
  if (second === undefined) return [first[imm] ?? "?"];
  return [first[imm % first.length] ?? "?", second[Math.floor(imm / first.length)] ?? "?"];
}

/** The fields of a kernel record that are written `name=number`. */
export const kernelNumbers = [
  "waveSize",
  "padding",
  "threadsPerLane",
  "sharedBytes",
  "privateBytes",
  "maxThreads",
  "argumentBytes",
] as const;

/** Where the last of these fields ends: the default for `argumentBytes`. */
export function endOfArguments(fields: readonly ArgumentField[]): number {
  return fields.reduce((end, field) => Math.max(end, field.offset + field.bytes), 0);
}

/** The alignment of an access that states none. */
export function naturalAlignment(type: Type): number {
  return Math.max(bitWidth(type) >> 3, 1);
}

/** The type that an operand's rule gives it whatever the other operands are; void if there is none. */
export function dictatedType(rule: TypeRule | undefined, aux: number): Type {
  return typeof rule === "number" ? rule : rule === "address" ? addressType(spaceOf(aux)) : Type.void;
}

/** A name as it is written after `@`, `%` or `^`: in quotes unless it is a plain word. */
export function spellName(name: string): string {
  return /^[\w.$]+$/.test(name) ? name : JSON.stringify(name);
}
