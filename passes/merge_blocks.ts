/**
 * Joins a block to its only predecessor when that has no other successor, and sends edges past empty blocks. Neither
 * changes which lanes run an instruction together.
 *
 *     ^a:  %x = add %p, 1             ^a:  %x = add %p, 1
 *          jump ^b               →         %y = mul %x, %x
 *     ^b:  %y = mul %x, %x
 */
import { loops } from "../ir/analyses/loops.ts";
import type { Block } from "../ir/block.ts";
import { hasAddressedBlock } from "../ir/general/labels.ts";
import { Op } from "../ir/ops.ts";
import { int32Table } from "../ir/side_tables.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { structured } from "../pipeline/invariants/structured.ts";
import { uniqueBallots } from "../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The pass `merge-blocks`. */
export const mergeBlocks: Pass<"dominance", never, "structured" | "unique-ballots"> = definePass({
  name: "merge-blocks",
  summary: "Joins straight-line blocks and bypasses empty ones.",
  requires: [dominance],
  breaks: [structured, uniqueBallots],
  run(fn, { module }) {
    if (hasAddressedBlock(fn, module)) return;
    const { order, loopOf } = loops(fn);
    for (const block of order) {
      while (block.last?.op === Op.jump && block.successors[0].predecessors.length === 1) absorb(block);
    }
    // The join of a large switch has too many predecessors to search for each.
    const places = int32Table(fn.blocks.length);
    for (const block of order) block.predecessors.forEach(({ id }, index) => places[id] = index);
    // A header stays even when empty: without it, its loop could become one with the next.
    for (let at = order.length - 1; at > 0; at--) {
      const block = order[at];
      if (block.first?.op === Op.jump && loopOf[block.id]?.header !== block) bypass(block, places);
    }
    fn.removeBlocks((block) => block.first === null);
  },
});

/** Moves a block's successor into it, and leaves that with no instructions. */
function absorb(block: Block): void {
  const { fn } = block, [next] = block.successors;
  while (next.first!.op === Op.phi) fn.replace(next.first!, next.first!.operand(0));
  fn.remove(block.last!);
  fn.removeEdge(block, next);
  fn.moveTail(next.first!, block);
  fn.moveSuccessors(next, block);
}

/**
 * Points the edges into an empty block at its successor, unless their source has an edge to that already.
 *
 * @param places By the id of a block that ends in a jump, its index among its successor's predecessors.
 */
function bypass(block: Block, places: Int32Array): void {
  const { fn } = block, [target] = block.successors, index = places[block.id];
  for (const from of [...block.predecessors].reverse()) {
    if (from.successors.includes(target)) continue;
    fn.redirectEdge(from, block, target);
    places[from.id] = target.predecessors.length - 1;
    for (let phi = target.first!; phi.op === Op.phi; phi = phi.next!) {
      phi.setOperand(phi.operandCount, phi.operand(index));
    }
  }
  block.predecessors.forEach(({ id }, place) => places[id] = place);
  if (block.predecessors.length > 0) return;
  fn.remove(block.first!);
  places[target.predecessors.at(-1)!.id] = index;
  fn.removeEdge(block, target, index);
}
