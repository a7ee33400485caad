/** What the checks report, and how they read an instruction that may be broken. */
import type { Inst } from "../instruction.ts";

/** Something wrong with a function, and the instruction at or nearest to the fault. */
export interface Violation {
  readonly message: string;
  readonly inst?: Inst;
}

function forwardsInCircle(value: Inst): boolean {
  let slow: Inst | null = value, fast = value.replacement;
  while (fast !== null && fast !== slow) {
    slow = slow!.replacement;
    fast = fast.replacement?.replacement ?? null;
  }
  return fast !== null;
}

/** `inst.operand(index)` for a function that may be broken: null where that would throw or never return. */
export function checkedOperand(inst: Inst, index: number): Inst | null {
  const value = inst.stored(index) ?? null;
  if (value === null || value.replacement === null) return value;
  return value.replacement === undefined || forwardsInCircle(value) ? null : inst.operand(index);
}
