/** What the lifter knows of a fragment stage's values, besides which registers hold them. */
import { type Attribute, storedAs, wayOf } from "../../../ir/graphics/amd/varyings.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { isVgpr } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";

/** By its `quad_perm`, the parameter that every lane reads. */
const byBroadcast: Readonly<Record<number, "p0" | "p10" | "p20" | undefined>> = {
  0x00: "p0",
  0x55: "p10",
  0xaa: "p20",
};

/** One lifting's notes. */
export class FragmentState {
  /** By id, the values that are an attribute's parameters as the hardware holds them. */
  readonly attributes = new Map<number, Attribute>();

  /** @param startingLanes EXEC's first bit. */
  constructor(private readonly m: Machine, readonly startingLanes: Inst) {}

  /** The attribute whose parameters were last put in a vector register. */
  attributeIn(code: number): Attribute | undefined {
    return this.attributes.get(this.m.lastWritten(code)?.id ?? -1);
  }

  /**
   * What a DPP instruction reads of a register that `lds_param_load` wrote, if it reads one lane of each quad. gfx11 gets
   * a flat value so, and may take a step of an interpolation.
   */
  broadcast(i: Instruction, code: number): Inst | undefined {
    const { m } = this, which = byBroadcast[i.dppControl];
    const held = m.generation.major < 11 || which === undefined ? undefined : this.attributeIn(code);
    if (held === undefined) return undefined;
    const way = isVgpr(i.src1) ? wayOf(m.vector(i.src1, Type.f32)) : undefined;
    return m.b.bitcast(storedAs(m, held, which!, way), Type.i32);
  }
}
