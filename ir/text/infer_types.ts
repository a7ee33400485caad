/**
 * Finds the types that IR text leaves out. A type flows from an operand to its user, in any order of the lines. Where
 * none arrives, as in a counter's cycle of a phi and an add, a literal's look decides.
 */
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { plainType } from "./literal.ts";
import type { WrittenInst, WrittenOperand } from "./parse_instruction.ts";

/** Whether an operand has the type of its instruction's result. */
export function sharesResultType({ op }: WrittenInst, index: number): boolean {
  return op === Op.phi || (op.result === "T" && op.operands[index] === "T");
}

/**
 * Fills in the void entries of `types` where it can.
 *
 * @param types By value number: the parameters, then `insts`.
 * @param numberOf The value number of a named operand.
 */
export function inferTypes(
  insts: readonly WrittenInst[],
  types: Type[],
  numberOf: (operand: WrittenOperand) => number,
): void {
  const first = types.length - insts.length, waiting = new Map<number, number[]>(), guesses: [number, Type][] = [];
  const settle = (value: number, type: Type): void => {
    for (const work = [value]; work.length > 0;) {
      const next = work.pop()!;
      if (types[next] !== Type.void) continue;
      types[next] = type;
      for (const user of waiting.get(next) ?? []) work.push(user);
    }
  };
  insts.forEach((inst, position) => {
    const value = first + position;
    if (types[value] !== Type.void) return;
    const peers = inst.operands.filter((_, i) => sharesResultType(inst, i));
    for (const peer of peers) {
      const type = peer.literal ? peer.type : types[numberOf(peer)];
      if (type !== Type.void) return settle(value, type);
    }
    let guess: Type = Type.void;
    for (const peer of peers) {
      if (!peer.literal) {
        if (waiting.get(numberOf(peer))?.push(value) === undefined) waiting.set(numberOf(peer), [value]);
      } else if (guess !== Type.f32 && peer.word !== "undef") guess = plainType(peer.word);
    }
    if (guess !== Type.void) guesses.push([value, guess]);
  });
  for (const [value, type] of guesses) settle(value, type);
}
