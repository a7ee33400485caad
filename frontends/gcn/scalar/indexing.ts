/** The instructions of gfx8 and gfx9 that set up GPR indexing: the index in M0's low byte, and its enables from bit 12. */
import type { Inst } from "../../../ir/instruction.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { M0 } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { indexingOn, unknownIndexing } from "../state/indexing.ts";

const withIndex = (m: Machine, i: Instruction, m0: Inst): Inst =>
  m.b.or(m.b.and(m0, ~0xff), m.b.and(m.scalar(i.src0), 0xff));

const withEnables = ({ b }: Machine, i: Instruction, m0: Inst): Inst => b.or(b.and(m0, ~0xf000), (i.simm16 & 15) << 12);

/** The semantics, by meaning. */
export const indexingControl: Readonly<Record<string, Semantics>> = {
  s_set_gpr_idx_on(m, i) {
    m.setScalar(M0, withIndex(m, i, withEnables(m, i, m.scalar(M0))));
    m.indexing = indexingOn | i.simm16 & 15;
  },
  s_set_gpr_idx_idx: (m, i) => m.setScalar(M0, withIndex(m, i, m.scalar(M0))),
  s_set_gpr_idx_mode(m, i) {
    m.setScalar(M0, withEnables(m, i, m.scalar(M0)));
    if (m.indexing !== 0 && m.indexing !== unknownIndexing) m.indexing = indexingOn | i.simm16 & 15;
  },
  s_set_gpr_idx_off: (m) => void (m.indexing = 0),
};
