/** The places of registers in the array that holds a wave's state. Scalar registers are at their operand codes. */
import { EXEC_HI } from "../../../isa/amd/operand.ts";

/** The place of SCC. */
export const sccSlot: number = EXEC_HI + 1;

/** The place of MODE, which is read only where it may have several values. */
export const modeSlot: number = sccSlot + 1;

/** The place of v0. */
export const firstVectorSlot: number = modeSlot + 1;
