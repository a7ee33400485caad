/** The one value of shared memory that M0 names: the operand `lds_direct`, and from gfx11 an instruction. */
import { field } from "../../../ir/formulas/fields.ts";
import { quads } from "../../../ir/formulas/quads.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Type } from "../../../ir/types.ts";
import { M0 } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";

/** M0 has the address in its low half, then two bits for a byte, a short or a dword, and then one for a sign. */
export function directValue(m: Machine): Inst {
  const { b } = m, m0 = m.scalar(M0);
  const word = b.load(Type.i32, b.fn.true, b.and(m0, 0xffff), 0, access(Space.shared, 1));
  const size = field(b, m0, 16, 2), spare = b.select(b.eq(size, 0), 24, b.select(b.eq(size, 1), 16, 0));
  const top = b.shl(word, spare);
  return b.select(b.eq(field(b, m0, 18, 1), 0), b.lshr(top, spare), b.ashr(top, spare));
}

/** Gives that value to every lane of each quad that has an active one. */
export const directLoad: Semantics = (m, i) => {
  const { b } = m, activeQuads = quads(b, b.ballot(m.exec(), m.waveSize));
  m.setVector(i.dst, directValue(m), b.resize(b.lshr(activeQuads, b.and(m.laneId(), -4)), Type.i1));
};
