/**
 * Operands of the machine IR. An operand is a small integer: a code of `isa/amd/operand.ts` (a constant, `LITERAL`, a
 * physical register or `NONE`), or some dwords of a virtual register.
 */

const SPAN_BITS = 8;

/** Virtual registers are numbered from here, so that their operands lie above every code. */
export const FIRST_REGISTER = 4;

/** One more than the highest virtual register whose operands are still small integers to V8. */
export const REGISTER_LIMIT = 1 << 30 - SPAN_BITS;

/** The two register files. A lane mask is a scalar register as wide as the wave. */
export const File = { scalar: 0, vector: 1 } as const;
/** One of the members of {@link File}. */
export type File = typeof File[keyof typeof File];

/** The operand for `dwords` dwords (1 to 16) of a virtual register, from its dword `offset` on. */
export function virtual(register: number, offset: number, dwords: number): number {
  return register << SPAN_BITS | offset << 4 | dwords - 1;
}

/** Whether an operand names a virtual register. */
export function isVirtual(operand: number): boolean {
  return operand >= FIRST_REGISTER << SPAN_BITS;
}

/** The virtual register that an operand names. */
export function registerOf(operand: number): number {
  return operand >> SPAN_BITS;
}

/** The first dword of its register that a virtual operand covers. */
export function offsetOf(operand: number): number {
  return operand >> 4 & 15;
}

/** How many dwords a virtual operand covers. */
export function dwordsOf(operand: number): number {
  return (operand & 15) + 1;
}

/** Some dwords of a register operand, virtual or physical, counted from its own start. */
export function part(operand: number, offset: number, dwords = 1): number {
  return isVirtual(operand) ? virtual(registerOf(operand), offsetOf(operand) + offset, dwords) : operand + offset;
}
