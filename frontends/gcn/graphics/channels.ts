/** The channels of a texel or an element in vector registers: one in each, or with `d16` in 16 bits. */
import { joinHalves } from "../../../ir/formulas/fields.ts";
import { narrowChannel, widenChannel } from "../../../ir/graphics/amd/channels.ts";
import type { NumberType } from "../../../ir/graphics/stage.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Type } from "../../../ir/types.ts";
import { Flag, type Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine } from "../machine.ts";

/** Which bits of its registers an instruction's channels have. */
export type Packing = "whole" | "halves" | "highHalf";

/** Reads what a store sends, as f32 or i32. */
export function readChannels(m: Machine, code: number, count: number, packing: Packing, type: NumberType): Inst[] {
  const { b } = m, perRegister = m.generation.packedD16 ? 2 : 1;
  return Array.from({ length: count }, (_, k) => {
    if (packing === "whole") return m.vector(code + k, type === "float" ? Type.f32 : Type.i32);
    const word = m.vector(code + Math.floor(k / perRegister)),
      offset = packing === "highHalf" ? 16 : k % perRegister * 16;
    return widenChannel(b, word, offset, type);
  });
}

/**
 * Writes what a load gets, and after it the status that `tfe` asks for: every texel of a host is resident.
 *
 * @param truncates Whether floats become halves by rounding toward zero, as those of 32 bits in a buffer do.
 */
export function writeChannels(m: Machine, i: Instruction, values: Inst[], packing: Packing, truncates = false): void {
  const { b } = m;
  let words = values;
  if (packing !== "whole") {
    const halves = values.map((value) => narrowChannel(m, value, truncates));
    const kept = (register: number, mask: number): Inst =>
      m.sramEcc ? b.i32(0) : b.and(m.vector(i.dst + register), mask);
    if (packing === "highHalf") words = [b.or(kept(0, 0xffff), b.shl(halves[0], 16))];
    else if (!m.generation.packedD16) words = halves;
    else {
      words = Array.from({ length: halves.length + 1 >> 1 }, (_, k) => {
        const [low, high] = halves.slice(2 * k);
        return high === undefined ? b.or(low, kept(k, ~0xffff)) : joinHalves(b, low, high);
      });
    }
  }
  words.forEach((word, k) => m.setVector(i.dst + k, word));
  if (i.flags & Flag.TFE) m.setVector(i.dst + words.length, b.i32(0));
}
