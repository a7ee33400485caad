/** The part of a function that some values are computed from. An analysis that is asked about few values needs no more. */
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { uint8Table } from "../side_tables.ts";

/** By id, 1 for the instructions that are in a slice. */
export type Slice = Uint8Array;

/** The roots, and the operands of each member that `follows` accepts. It takes over `roots`. */
export function sliceOf(fn: Fn, roots: Inst[], follows: (inst: Inst) => boolean): Slice {
  const slice = uint8Table(fn.idLimit), work = roots;
  while (work.length > 0) {
    const inst = work.pop()!;
    if (slice[inst.id] === 1) continue;
    slice[inst.id] = 1;
    if (!follows(inst)) continue;
    for (let i = inst.operandCount - 1; i >= 0; i--) {
      const operand = inst.operand(i);
      if (slice[operand.id] === 0) work.push(operand);
    }
  }
  return slice;
}
