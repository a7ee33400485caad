/** The three instructions round which compilers build a correctly rounded quotient. */
import { divisionFixup, divisionScale, fusedScale } from "../../../ir/formulas/amd_division.ts";
import { bitsOf } from "../../../ir/formulas/float_format.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { NULL, VCC_LO } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { limitOverflow } from "./float_mode.ts";
import { writeMask, writeResult } from "./results.ts";
import { alu, type Row, type Rows } from "./row.ts";
import { source, sourcesOf } from "./sources.ts";

/** Whether the first source is the denominator, which its register usually shows. */
function isDenominator(m: Machine, i: Instruction, x: Inst, denominator: Inst): Inst {
  const { b } = m;
  // Where the numerator equals the denominator, both are scaled alike and the answer does not matter.
  if (i.src0 === i.src1 && ((i.neg ^ i.neg >> 1) & 1) === 0) return b.fn.true;
  if (i.src0 === i.src2 && ((i.neg ^ i.neg >> 2) & 1) === 0) return b.fn.false;
  return b.eq(bitsOf(b, x), bitsOf(b, denominator));
}

const scale: Row = (opcode) => {
  const [first, second, third] = sourcesOf(opcode);
  return (m, i) => {
    const x = source(m, i, first), d = source(m, i, second), n = source(m, i, third), lanes = m.exec();
    const [scaled, flag] = divisionScale(m, x, d, n, isDenominator(m, i, x, d));
    writeResult(m, i, scaled, lanes);
    if (i.sdst !== NULL) writeMask(m, i.sdst, flag, lanes);
  };
};

/** The rows of this family. */
export const divisionRows: Rows = {
  "v_div_scale_f*": scale,
  "v_div_fmas_f*": alu((m, e, r, q) => fusedScale(m, e, r, q, m.activeMask(VCC_LO))),
  "v_div_fixup_f*": alu((m, q, d, n) => divisionFixup(m, limitOverflow(m, q), d, n)),
};
