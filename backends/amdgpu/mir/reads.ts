/** The virtual registers that an instruction reads. */
import type { MachineInst } from "./instruction.ts";
import { isVirtual, registerOf } from "./operand.ts";

function listAll(operands: readonly number[], list: number[], end: number): number {
  for (let i = 0; i < operands.length; i++) if (isVirtual(operands[i])) list[end++] = registerOf(operands[i]);
  return end;
}

/** Writes them to a list from `end` on, once for each operand, and gives the new end. */
export function listReads(inst: MachineInst, list: number[], end: number): number {
  const { sources, src0, src1, src2, src3, tied } = inst;
  if (sources !== null) end = listAll(sources, list, end);
  if (isVirtual(src0)) list[end++] = registerOf(src0);
  if (isVirtual(src1)) list[end++] = registerOf(src1);
  if (isVirtual(src2)) list[end++] = registerOf(src2);
  if (isVirtual(src3)) list[end++] = registerOf(src3);
  if (inst.hasMemoryOperands) {
    const { addr, data, data1, base, soffset, sampler } = inst;
    if (isVirtual(addr)) list[end++] = registerOf(addr);
    if (isVirtual(data)) list[end++] = registerOf(data);
    if (isVirtual(data1)) list[end++] = registerOf(data1);
    if (isVirtual(base)) list[end++] = registerOf(base);
    if (isVirtual(soffset)) list[end++] = registerOf(soffset);
    if (isVirtual(sampler)) list[end++] = registerOf(sampler);
  }
  if (isVirtual(tied)) list[end++] = registerOf(tied);
  return inst.nsa === undefined ? end : listAll(inst.nsa, list, end);
}
