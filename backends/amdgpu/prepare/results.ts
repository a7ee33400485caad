/** The results of a shader or a function are stores to registers. Selection wants them all in the last block. */
import { accessesTo, registerAt } from "../../../ir/accesses.ts";
import { structure } from "../../../ir/analyses/structure.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";

/** Carries each result through phis to the end. It is stored just before a return, and so in no loop. */
export function gatherResults(b: Builder): void {
  const { fn } = b, { order, latch } = structure(fn), nothing = fn.undef(Type.i32);
  const stores = accessesTo(fn, Space.private).filter((inst) =>
    inst.op === Op.store && registerAt(fn.kernel!, inst) >= 0
  );
  for (const address of new Set(stores.map((store) => store.b.imm + store.imm))) {
    const atEnd: (Inst | undefined)[] = new Array(order.length);
    for (const store of stores) if (store.b.imm + store.imm === address) atEnd[store.block!.id] = store.c;
    for (const block of order) {
      const values = block.predecessors.map(({ id }) => atEnd[id]).filter((value) => value !== undefined);
      const meet = latch[block.id] === null && values.length === 2 && values[0] !== values[1];
      atEnd[block.id] ??= meet ? b.phi(block, Type.i32, values) : values[0] ?? nothing;
    }
    const last = order.at(-1)!;
    b.atEnd(last).store(fn.true, b.i32(address), 0, atEnd[last.id]!, access(Space.private, 4));
  }
  for (const store of stores) fn.remove(store);
}
