/** Reads the address registers of an image instruction, in order. */
import { field } from "../../../ir/formulas/fields.ts";
import { halfToFloat } from "../../../ir/formulas/texel_formats.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { VGPR0, VGPR_COUNT } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";

/** An instruction's addresses, adjacent or listed. */
export class ImageAddress {
  private next = 0;

  constructor(private readonly m: Machine, private readonly i: Instruction) {}

  /** Another reader that goes on from here. */
  copy(): ImageAddress {
    return Object.assign(new ImageAddress(this.m, this.i), { next: this.next });
  }

  private word(type: Type, inAllLanes: boolean): Inst {
    const { m, i } = this, code = i.nsa === undefined ? i.addr + this.next++ : i.nsa[this.next++];
    if (!(code < VGPR0 + VGPR_COUNT)) m.refuse("the image's address runs past the registers that it may have");
    return inAllLanes ? m.vectorInAllLanes(code, type) : m.vector(code, type);
  }

  /**
   * The next values, as f32 or unsigned i32. Those of 16 bits come in pairs, and start a register.
   *
   * @param inAllLanes Whether inactive lanes matter, as those of a quad do to its derivatives.
   */
  take(count: number, type: Type, narrow: boolean, inAllLanes = false): Inst[] {
    const { b } = this.m, values: Inst[] = [];
    while (values.length < count) {
      if (!narrow) {
        values.push(this.word(type, inAllLanes));
        continue;
      }
      const word = this.word(Type.i32, inAllLanes);
      for (const offset of count - values.length > 1 ? [0, 16] : [0]) {
        values.push(type === Type.f32 ? halfToFloat(b, b.lshr(word, offset)) : field(b, word, offset, 16));
      }
    }
    return values;
  }
}
