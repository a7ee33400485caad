/** Where an export's operands are in registers. */
import { nggMessage, performExport } from "../../../ir/graphics/amd/exports.ts";
import { Flag } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import type { Semantics } from "../machine.ts";

/** The semantics of `exp`. */
export const exportSemantics: Semantics = (m, i) => {
  if (m.stage !== null && i.flags & Flag.ROW_EN) m.refuse(nggMessage);
  performExport(m, {
    target: i.target,
    enabled: i.dmask,
    compressed: (i.flags & Flag.COMPR) !== 0,
    saysValid: (i.flags & (m.generation.major < 11 ? Flag.VM : Flag.DONE)) !== 0,
    inAllPixels: m.exec() === m.fragment?.startingLanes,
    registers: (type, inAllLanes) =>
      [i.src0, i.src1, i.src2, i.src3].map((code) =>
        code === NONE ? undefined : inAllLanes ? m.vectorInAllLanes(code, type) : m.vector(code, type)
      ),
  });
};
