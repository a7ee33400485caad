/**
 * Structured control flow, read off the graph. Blocks carry no annotation that could go stale.
 *
 * A function is structured if its blocks, all reachable, form one sequence that ends in the only return. In a sequence
 * each block leads to the next in one of three ways:
 *
 * - by a jump, to a block with no other predecessor;
 * - by an `if`: a branch into two sequences, of which one may be empty, that both jump to a join with no other
 *   predecessor;
 * - by a jump into a `loop`: a sequence whose last block, the latch, branches back to its first, the header, or on to an
 *   exit with no other predecessor. The header has just those two predecessors.
 */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { int32Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";
import { depthFirst } from "./depth_first.ts";
import { loops } from "./loops.ts";

/** The constructs of a structured function. */
export interface Structure {
  /** The blocks as they would be written: head, true side, false side, join; header, body, latch, exit. */
  readonly order: readonly Block[];
  /** By block id: for the head of an `if`, its join. */
  readonly join: readonly (Block | null)[];
  /** By block id: for a loop's header, its latch, which may be the same block. */
  readonly latch: readonly (Block | null)[];
  /** By block id: how many constructs it is in. A head is outside its `if`; a header and a latch are in their loop. */
  readonly depth: Int32Array;
  /** Null if the function is structured. Otherwise the first block that does not fit, and the rest is incomplete. */
  readonly fault: { readonly block: Block; readonly reason: string } | null;
}

/** An `if` or a loop whose end has not been reached. */
interface Open {
  readonly head: Block;
  readonly loop: boolean;
  /** For an `if`, where its true side ended. */
  join: Block | null;
}

/** The constructs of a function, or why it has none. */
export const structure: (fn: Fn) => Structure = defineAnalysis("graph", (fn) => {
  const { position, loopOf } = loops(fn);
  const order: Block[] = [], open: Open[] = [], depth = int32Table(fn.blocks.length);
  const join = fn.blocks.map((): Block | null => null), latch = join.slice();
  const fail = (block: Block, reason: string): Structure => ({ order, join, latch, depth, fault: { block, reason } });
  const isHeader = (block: Block): boolean => loopOf[block.id]?.header === block;

  for (let block = fn.entry;;) {
    if (isHeader(block)) open.push({ head: block, loop: true, join: null });
    depth[block.id] = open.length;
    order.push(block);
    const { successors } = block;
    if (successors.length === 0) {
      if (open.length > 0) return fail(block, "returns from inside a branch or loop");
      break;
    }
    let from = block, next = successors[0];
    const back = successors.findIndex((target) => position[target.id] <= position[block.id]);
    if (back >= 0) {
      const top = open.pop();
      if (!top?.loop || top.head !== successors[back] || successors.length !== 2) {
        return fail(block, "goes back, but is not the latch of the innermost loop");
      }
      latch[top.head.id] = block;
      next = successors[1 - back];
      if (next.predecessors.length !== 1) return fail(block, "leaves its loop for a block that has other predecessors");
    } else if (successors.length === 2) {
      open.push({ head: block, loop: false, join: null });
    }
    while (next.predecessors.length > 1) {
      if (next.predecessors.length > 2) return fail(next, "has more than two predecessors");
      if (isHeader(next)) {
        if (from.successors.length > 1 || loopOf[next.id]!.irreducible) return fail(from, "enters a loop irregularly");
        break;
      }
      const top = open[open.length - 1];
      if (top === undefined || top.loop || (top.join ?? next) !== next) return fail(from, "leaves its branch or loop");
      if (top.join !== null) {
        join[open.pop()!.head.id] = next;
        break;
      }
      top.join = next;
      from = top.head;
      next = from.successors[1];
    }
    block = next;
  }
  const { number } = depthFirst(fn), unreached = fn.blocks.find((block) => number[block.id] < 0);
  return unreached === undefined ? { order, join, latch, depth, fault: null } : fail(unreached, "is unreachable");
});
