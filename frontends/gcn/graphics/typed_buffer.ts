/** Buffer instructions that convert an element, by their own format or by their descriptor's. */
import { Element } from "../../../ir/graphics/amd/elements.ts";
import { Flag, type Instruction, type Opcode } from "../../../isa/amd/instruction.ts";
import type { Machine, Semantics } from "../machine.ts";
import { placesOf } from "../memory/buffer.ts";
import { isCoherent } from "../memory/transfer.ts";
import { type Packing, readChannels, writeChannels } from "./channels.ts";

function elementOf(m: Machine, i: Instruction): Element {
  if (i.opcode.format === "mtbuf") return new Element(m, i.bufferFormat);
  return Element.describedBy(m, m.resources.descriptor(m, i, i.base + 3, 1, "the buffer's format")[0]);
}

const load = (count: number, packing: Packing): Semantics => (m, i) => {
  if (i.flags & Flag.LDS) m.refuse("a load of a format to shared memory is not supported");
  const element = elementOf(m, i), values = element.load(() => placesOf(m, i), isCoherent(i), count);
  writeChannels(m, i, values, packing, element.format.widths[0] === 32);
};

const store = (count: number, packing: Packing): Semantics => (m, i) => {
  const element = elementOf(m, i);
  element.store(() => placesOf(m, i), isCoherent(i), readChannels(m, i.data, count, packing, element.numberType));
};

/** The semantics of a MTBUF opcode, or of a MUBUF one that has `format` in its name. */
export function typedBufferSemantics({ meaning }: Opcode): Semantics | undefined {
  const [, operation, d16, high, channels] = /buffer_(load|store)_format_(d16_)?(hi_)?(\w+)$/.exec(meaning) ?? [];
  if (operation === undefined) return undefined;
  return (operation === "load" ? load : store)(channels.length, high ? "highHalf" : d16 ? "halves" : "whole");
}
