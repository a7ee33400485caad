/** Decides which values are written inside the expression that uses them, and how long the others must stay in scope. */
import { argumentOffset } from "../../ir/accesses.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { isVolatile } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table, uint8Table } from "../../ir/side_tables.ts";
import { typeName } from "./literals.ts";

/** The value that this one is just another name for: through casts between types that MSL holds alike, and lone phis. */
export function sourceOf(value: Inst): Inst {
  for (;;) {
    if (value.op === Op.bitcast && typeName[value.type] === typeName[value.a.type]) value = value.a;
    else if (value.op === Op.phi && value.operandCount === 1) value = value.operand(0);
    else return value;
  }
}

/** Whether an instruction loads from a fixed place in the argument block, and so needs no address. */
export function readsArgument(inst: Inst): boolean {
  if (inst.op !== Op.load || isVolatile(inst.aux)) return false;
  const offset = argumentOffset(inst);
  return offset >= 0 && offset < (inst.block!.fn.kernel?.argumentBytes ?? 0);
}

/** Whether an instruction must be written even if its result is unused. A callee only computes. */
export function mustRun({ op, aux }: Inst): boolean {
  return op === Op.load ? isVolatile(aux) : op.terminator || (op.effect && op !== Op.call);
}

/** How a value is used: by nothing, once and near enough to be written in its user, or through a variable. */
export const Use = { none: 0, inline: 1, variable: 2 } as const;

/** By value id, its member of {@link Use}, and the place in the block order of the last block that uses it. */
export interface Placement {
  readonly use: Uint8Array;
  readonly lastPlace: Int32Array;
}

/** Walks a structured function backward, so that it meets each value after all its uses. */
export function placeValues(fn: Fn, order: readonly Block[]): Placement {
  const use = uint8Table(fn.idLimit), lastPlace = int32Table(fn.idLimit);
  // A stretch is a run of one block's instructions with no effect among them. By id, the one where a value is needed.
  const neededIn = int32Table(fn.idLimit);
  let place = order.length, stretch = 0;

  function note(operand: Inst, where: number): void {
    const { id } = sourceOf(operand);
    if (use[id] !== Use.none) return void (use[id] = Use.variable);
    use[id] = Use.inline;
    lastPlace[id] = place;
    neededIn[id] = where;
  }

  while (--place >= 0) {
    const block = order[place];
    stretch++;
    for (const successor of block.successors) {
      if (successor.predecessors.length < 2) continue;
      const edge = successor.predecessors.indexOf(block);
      for (let phi = successor.first!; phi.op === Op.phi; phi = phi.next!) note(phi.operand(edge), stretch);
    }
    for (let inst = block.last; inst !== null && inst.op !== Op.phi; inst = inst.previous) {
      const { id, op } = inst, fixed = mustRun(inst);
      if (use[id] === Use.none && !fixed) continue;
      if (fixed && !op.terminator) stretch++;
      if (use[id] === Use.inline) {
        const moves = op.pure || op === Op.call || (op === Op.load && neededIn[id] === stretch && !fixed);
        if (!moves || lastPlace[id] !== place) use[id] = Use.variable;
      }
      if (readsArgument(inst)) continue;
      const where = use[id] === Use.inline ? neededIn[id] : stretch;
      for (let i = inst.operandCount - 1; i >= 0; i--) note(inst.operand(i), where);
    }
  }
  return { use, lastPlace };
}
