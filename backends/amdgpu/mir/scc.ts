/** SCC is no operand. Selection puts an instruction that reads it straight after the one that sets it, and they stay so. */
import type { MachineInst } from "./instruction.ts";

const readers = new Set([
  "s_cselect_b32",
  "s_cselect_b64",
  "s_addc_u32",
  "s_subb_u32",
  "s_cbranch_scc0",
  "s_cbranch_scc1",
]);

/** Whether an instruction reads SCC, and so needs the one before it. */
export function readsScc({ opcode }: MachineInst): boolean {
  return (opcode.format === "sop2" || opcode.format === "sopp") && readers.has(opcode.meaning);
}
