/** Maps each generation's own numbers for operands onto the codes of `operand.ts`. */
import type { Generation } from "./generation.ts";
import {
  INLINE_INV_2PI,
  LDS_DIRECT,
  M0,
  NULL,
  POPS_EXITING_WAVE_ID,
  SHARED_BASE,
  TTMP0,
  XNACK_MASK_LO,
} from "./operand.ts";

/** Before gfx9, TBA and TMA take the first four places of the trap temporaries. */
const TRAP_ADDRESS_REGISTERS = 4;

/** The code for a number in an operand's field. It is a permutation, so that an encoder can invert it. */
export function operandCode({ major }: Generation, encoded: number): number {
  if (major >= 11) return encoded === M0 ? NULL : encoded === NULL ? M0 : encoded;
  if (major === 10 || encoded < XNACK_MASK_LO || encoded >= M0) return encoded;
  // gfx8 moved FLAT_SCRATCH down, and put XNACK_MASK in its place.
  if (encoded < XNACK_MASK_LO + 4) return major === 7 ? encoded : XNACK_MASK_LO + (encoded - XNACK_MASK_LO ^ 2);
  return major === 9 || encoded < TTMP0 ? encoded : TTMP0 + (encoded - TTMP0 - TRAP_ADDRESS_REGISTERS & 15);
}

/** Whether a code that other generations have means nothing in this one. */
export function lacksOperand({ major, accumulators }: Generation, code: number): boolean {
  if (code === NULL) return major < 10;
  if (code === INLINE_INV_2PI) return major < 8;
  if (code === LDS_DIRECT) return major >= 11 || accumulators === "unified";
  if (code === POPS_EXITING_WAVE_ID) return major < 9 || major >= 11;
  return code >= SHARED_BASE && code < POPS_EXITING_WAVE_ID && major < 9;
}
