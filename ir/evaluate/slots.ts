/** The operands and result of one evaluation, as 32-bit words, so that evaluating allocates nothing. */
import { Type } from "../types.ts";

/**
 * Every value is two signed 32-bit words of raw bits, zero-extended from its width. The caller fills the operands,
 * `type`, `from` and `imm`; an evaluator sets `low` and `high`.
 */
export class Slots {
  aLow = 0;
  aHigh = 0;
  bLow = 0;
  bHigh = 0;
  cLow = 0;
  cHigh = 0;
  /** The result's type. */
  type: Type = Type.void;
  /** The first operand's type. */
  from: Type = Type.void;
  /** The instruction's `imm`. */
  imm = 0;
  low = 0;
  high = 0;
}

/** Computes a pure op for one lane. */
export type Evaluator = (slots: Slots) => void;
