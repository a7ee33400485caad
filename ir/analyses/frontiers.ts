/**
 * Dominance frontiers on demand. Listed for every block they take quadratic space, as for a ladder of cleanups; here
 * they take linear space, and asking costs a logarithm for each block of the answer.
 *
 * The edges are sorted by their sources' places in the dominator tree, so those that leave what a block dominates lie in
 * one range. Each has a bound: the place of its target's previous predecessor or, for the first, of its target's
 * immediate dominator. A block's frontier is the targets of the edges in its range whose bounds are below its own place.
 */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { int32Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";
import { dominators } from "./dominators.ts";

/** For a reachable block, the blocks that it does not strictly dominate, though it dominates a predecessor of each. */
export const frontiers: (fn: Fn) => (block: Block) => Block[] = defineAnalysis("graph", (fn) => {
  const tree = dominators(fn), { preorder, start, end } = tree;
  const targets = preorder.flatMap((block) => block.successors), count = targets.length;
  const firstEdge = int32Table(preorder.length + 1), previous = int32Table(fn.blocks.length).fill(-1);
  // A heap-ordered tree of least bounds, whose leaves are the edges.
  const least = int32Table(2 * count);
  preorder.forEach((source, place) => {
    let edge = firstEdge[place];
    for (const target of source.successors) {
      least[count + edge++] = Math.max(previous[target.id], start[tree.parent(target)!.id]);
      previous[target.id] = place;
    }
    firstEdge[place + 1] = edge;
  });
  for (let node = count - 1; node > 0; node--) least[node] = Math.min(least[2 * node], least[2 * node + 1]);

  return ({ id }) => {
    const found: Block[] = [], nodes: number[] = [];
    for (let low = count + firstEdge[start[id]], high = count + firstEdge[end[id]]; low < high; low >>= 1, high >>= 1) {
      if (low & 1) nodes.push(low++);
      if (high & 1) nodes.push(--high);
    }
    while (nodes.length > 0) {
      const node = nodes.pop()!;
      if (least[node] >= start[id]) continue;
      if (node >= count) found.push(targets[node - count]);
      else nodes.push(2 * node, 2 * node + 1);
    }
    return found;
  };
});
