/** Finds the semantics of the instructions for images, formats and stages. */
import { quadAny } from "../../../ir/graphics/ports.ts";
import { Op } from "../../../ir/ops.ts";
import type { Opcode } from "../../../isa/amd/instruction.ts";
import type { Semantics } from "../machine.ts";
import { exportSemantics } from "./exports.ts";
import { imageSemantics } from "./images.ts";
import { interpolationRows } from "./interpolation.ts";
import { typedBufferSemantics } from "./typed_buffer.ts";

/** In a fragment stage, `s_wqm` of a lane mask is a vote in each quad. Every quad starts with a pixel that is covered. */
export function inWholeQuads(onIntegers: Semantics): Semantics {
  return (m, i) => {
    const { fragment } = m, isMask = fragment !== null && i.opcode.dst.dwords * 32 === m.waveSize;
    if (!isMask || !m.maskOperand(i.src0).fromLanes) return onIntegers(m, i);
    const lanes = m.mask(i.src0);
    m.setMask(i.dst, lanes === fragment.startingLanes ? m.b.fn.true : quadAny(m.b, lanes));
    m.setScc(m.b.unary(Op.any, lanes));
  };
}

/** What such an opcode does; undefined for any other. Of these, gfx12 has only its typed buffers lifted. */
export function graphicsSemantics(opcode: Opcode): Semantics | undefined {
  const { format, meaning, generation } = opcode;
  if (format === "mtbuf" || format === "mubuf") return typedBufferSemantics(opcode);
  if (generation.major > 11) return undefined;
  if (format === "mimg") return imageSemantics(opcode);
  return format === "exp" ? exportSemantics : interpolationRows[meaning];
}
