/** What the lifter knows of a fragment stage's values, besides which registers hold them. */
import { type Attribute, storedAs, wayOf } from "../../../ir/graphics/amd/varyings.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { isVgpr } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { type Cell, Kind } from "../state/cell.ts";

/** How far back a register is followed. */
const maxCells = 32;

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

  /** Whether a value is a weight, a first step, or the parameters of a quad. */
  isScrap(value: Inst | null): boolean {
    if (value === null) return false;
    if (value.op === Op.fma) return value.a.op === Op.parameter && value.c.op === Op.parameter;
    return value.op === Op.barycentric || this.m.generation.major >= 11 && this.attributes.has(value.id);
  }

  /** Whether some lanes of a register may hold one. */
  holdsScraps(register: Cell): boolean {
    const cells = [register], { exits } = this.m.views;
    for (let next = 0; next < cells.length && next < maxCells; next++) {
      const { kind, value, word, old, block, register: slot } = cells[next];
      if (this.isScrap(kind === Kind.word ? word : value)) return true;
      const before = kind === Kind.merge ? block.predecessors.map(({ id }) => exits[id]?.[slot]) : [old];
      for (const cell of before.slice(0, maxCells)) if (cell && !cells.includes(cell)) cells.push(cell);
    }
    return false;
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
