/**
 * GPR indexing on gfx8 and gfx9: while it is on, the low byte of M0 is added to the chosen operands of every vector
 * instruction. The instruction is lifted on copies of the registers that the index picks.
 */
import type { Inst } from "../../../ir/instruction.ts";
import { Instruction } from "../../../isa/amd/instruction.ts";
import { M0, VGPR0, VGPR_COUNT } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { indexesDestination, unknownIndexing } from "../state/indexing.ts";

const sources = ["src0", "src1", "src2"] as const;

/** Past the kernel's last register a read gives v0. */
function gather(m: Machine, base: number, index: Inst): Inst {
  const reach = VGPR0 + m.vgprCount - base;
  if (index.isConstant) return m.vectorInAllLanes(index.imm < reach ? base + index.imm : VGPR0);
  let value = m.vectorInAllLanes(VGPR0);
  for (let k = 0; k < reach; k++) value = m.b.select(m.b.eq(index, k), m.vectorInAllLanes(base + k), value);
  return value;
}

/** Past the kernel's last register a write is dropped. */
function scatter(m: Machine, base: number, index: Inst, value: Inst): void {
  for (let k = 0; k < VGPR0 + m.vgprCount - base; k++) {
    m.setVector(base + k, value, m.b.and(m.exec(), m.b.eq(index, k)));
  }
}

/** A vector instruction's semantics while `m.indexing` is not off. */
export function indexed(semantics: Semantics): Semantics {
  return (m, i) => liftIndexed(m, i, semantics);
}

function liftIndexed(m: Machine, i: Instruction, semantics: Semantics): void {
  const { b, indexing } = m, { opcode } = i;
  if (indexing === unknownIndexing) m.refuse("GPR indexing is not set up alike on every path to here");
  const isLopsided = /rev_/.test(opcode.meaning) && ((indexing ^ indexing >> 1) & 1) === 1;
  if (isLopsided || /swap|writelane|movrel/.test(opcode.meaning)) {
    m.refuse("GPR indexing has no known meaning for this instruction");
  }
  const index = b.and(m.scalar(M0), 0xff), moved = Object.assign(new Instruction(opcode, i.address), i);
  m.withSpareRegisters((spare) => {
    const copy = (code: number, dwords: number): number => {
      if (code < VGPR0 || code >= VGPR0 + VGPR_COUNT) return code;
      for (let k = 0; k < dwords; k++) m.setVector(spare++, gather(m, code + k, index), b.fn.true);
      return spare - dwords;
    };
    if (indexing & indexesDestination) moved.dst = copy(i.dst, i.dstDwords);
    sources.forEach((name, k) => {
      if (opcode[name].file === "dst") moved[name] = moved.dst;
      else if (indexing >> k & 1) moved[name] = copy(i[name], opcode[name].dwords);
    });
    semantics(m, moved);
    for (let k = 0; k < i.dstDwords && moved.dst !== i.dst; k++) scatter(m, i.dst + k, index, m.vector(moved.dst + k));
  });
}
