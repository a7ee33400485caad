/** Notes the directions that a cube's coordinates are made from. */
import type { Opcode } from "../../../isa/amd/instruction.ts";
import type { Semantics } from "../machine.ts";
import { source, sourcesOf } from "../vector/sources.ts";

/** The same semantics, which also note their sources. */
export function notingDirection(opcode: Opcode, semantics: Semantics): Semantics {
  const sources = sourcesOf(opcode), { meaning } = opcode;
  return (m, i) => {
    const isPlain = !i.clamp && i.omod === 0 && i.variant === "e64",
      direction = sources.map((each) => source(m, i, each));
    const first = m.b.fn.idLimit;
    semantics(m, i);
    const result = m.lastWritten(i.dst);
    // A result that folded to an older value stands for more than this.
    if (isPlain && result !== null && !result.isConstant && result.id >= first) {
      m.cubeParts.set(result.id, { meaning, direction });
    }
  };
}
