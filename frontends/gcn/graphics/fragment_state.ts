/** What the lifter knows of a fragment stage's values, besides which registers hold them. */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Machine } from "../machine.ts";
import { type Attribute, storedAs } from "./interpolation.ts";

/** One lifting's notes. */
export class FragmentState {
  /** By id, the values that are an attribute's parameters as the hardware holds them. */
  readonly attributes = new Map<number, Attribute>();
  /** The ids of the masks that leave out only helpers: EXEC's first, and those that whole quads were made from. */
  readonly exactMasks = new Set<number>();

  /** @param startingLanes EXEC's first bit. */
  constructor(private readonly m: Machine, readonly startingLanes: Inst) {
    this.exactMasks.add(startingLanes.id);
  }

  /** The attribute whose parameters were last put in a vector register. */
  attributeIn(code: number): Attribute | undefined {
    return this.attributes.get(this.m.lastWritten(code)?.id ?? -1);
  }

  /** Lane 0 of each quad in a register that `lds_param_load` wrote: how gfx11 reads the provoking vertex's value. */
  provokingValue(code: number): Inst | undefined {
    const { m } = this, held = m.generation.major < 11 ? undefined : this.attributeIn(code);
    return held && m.b.bitcast(storedAs(m, held, "p0"), Type.i32);
  }

  /**
   * Whether a write would leave in helpers nothing but a weight, a parameter or half an interpolation. No code has a use
   * for those there, and keeping them would call for a host with barycentrics.
   */
  leavesScraps(guard: Inst, old: Inst | null): boolean {
    if (old === null || !this.exactMasks.has(guard.id)) return false;
    const isFirstStep = old.op === Op.fma && old.a.op === Op.parameter && old.c.op === Op.parameter;
    return isFirstStep || old.op === Op.barycentric || old.op !== Op.parameter && this.attributes.has(old.id);
  }
}
