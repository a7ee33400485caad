/**
 * The loop forest of any graph (Havlak, "Nesting of reducible and irreducible loops"), and the block order that
 * defines reconvergence.
 *
 * A wave goes through `order` once, and runs each block with all the lanes that are waiting for it. At a loop's end it
 * goes back to the header if any lane waits there. So lanes meet wherever their paths meet in the same iteration, and
 * those that leave a loop wait for the rest. In an irreducible loop, which entry is the header depends on the order of
 * the edges: nothing should count on which lanes meet inside one.
 */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { int32Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";
import { type DepthFirst, depthFirst } from "./depth_first.ts";

/** A cycle and all that is nested in it: the blocks of `order` from `start` up to `end`, the header first. */
export interface Loop {
  /** Its index in `all`. */
  id: number;
  readonly header: Block;
  parent: Loop | null;
  /** 1 for an outermost loop. */
  depth: number;
  start: number;
  end: number;
  /** Whether an edge from outside leads to a block other than the header. */
  irreducible: boolean;
}

/** It is a class for the reason that `ir/lists.ts` gives. */
class FoundLoop implements Loop {
  id = 0;
  parent: Loop | null = null;
  depth = 1;
  start = 0;
  end = 1;
  irreducible = false;

  constructor(readonly header: Block) {}
}

/** A function's loops. */
export interface Loops {
  /** The reachable blocks. Every edge leads forward or to the header of a loop that it is in, and loops are unbroken. */
  readonly order: readonly Block[];
  /** By block id, its index in `order`; -1 if it is unreachable. */
  readonly position: Int32Array;
  /** By block id, the innermost loop that holds it. */
  readonly loopOf: readonly (Loop | null)[];
  /** Every loop, each before those inside it. */
  readonly all: readonly Loop[];
}

/** Gives the nearest common ancestor of two blocks, all by index in preorder, in logarithmic time. */
function commonAncestors({ preorder, parent, end }: DepthFirst): (v: number, w: number) => number {
  // Skew-binary jump pointers: two equal jumps in a row make one of twice the length.
  const jump = int32Table(preorder.length), depth = int32Table(preorder.length);
  for (let v = 1; v < preorder.length; v++) {
    const above = parent[v], far = jump[above];
    depth[v] = depth[above] + 1;
    jump[v] = depth[above] - depth[far] === depth[far] - depth[jump[far]] ? jump[far] : above;
  }
  return (v, w) => {
    while (w < v || w >= end[v]) v = w < jump[v] || w >= end[jump[v]] ? jump[v] : parent[v];
    return v;
  };
}

/**
 * Finds each block's innermost loop. A loop's `end` is left holding its number of blocks.
 *
 * Each finished loop is collapsed into its header. An edge that enters it elsewhere is set aside until the search is
 * at a block above both its ends, since carrying it out through every loop between would take quadratic time
 * (Ramalingam, "Identifying loops in almost linear time").
 */
function nest(fn: Fn, tree: DepthFirst): (Loop | null)[] {
  const { preorder, number, end } = tree, loopOf = fn.blocks.map((): Loop | null => null);
  const leader = preorder.map((_, v) => v);
  const find = (v: number): number => {
    while (leader[v] !== v) v = leader[v] = leader[leader[v]];
    return v;
  };
  // The edges set aside until a block, and the sources of those that have been given back to a collapsed loop.
  const setAside = preorder.map((): [source: number, target: number][] | null => null);
  const sideEntries = preorder.map((): number[] | null => null);
  // For a header, the highest block until which an edge into its loop is set aside; else the block itself.
  const enteredFrom = leader.slice(), work: number[] = [];
  let commonAncestor: ReturnType<typeof commonAncestors> | undefined;
  for (let h = preorder.length - 1; h >= 0; h--) {
    const header = preorder[h];
    setAside[h]?.forEach(([source, target]) => (sideEntries[find(target)] ??= []).push(source));
    for (const source of header.predecessors) {
      if (number[source.id] >= h && number[source.id] < end[h]) work.push(number[source.id]);
    }
    if (work.length === 0) continue;
    const loop: Loop = new FoundLoop(header);
    loopOf[header.id] = loop;
    while (work.length > 0) {
      const source = work.pop()!;
      if (source < 0) continue;
      if (source < h || source >= end[h]) {
        const above = (commonAncestor ??= commonAncestors(tree))(h, source);
        (setAside[above] ??= []).push([source, h]);
        enteredFrom[h] = Math.min(enteredFrom[h], above);
        continue;
      }
      const v = find(source);
      if (v === h) continue;
      leader[v] = h;
      enteredFrom[h] = Math.min(enteredFrom[h], enteredFrom[v]);
      const block = preorder[v], inner = loopOf[block.id];
      if (inner === null) loopOf[block.id] = loop;
      else inner.parent = loop;
      loop.end += inner === null ? 1 : inner.end;
      for (const predecessor of block.predecessors) work.push(number[predecessor.id]);
      sideEntries[v]?.forEach((entry) => work.push(entry));
    }
    loop.irreducible = enteredFrom[h] < h;
  }
  return loopOf;
}

/** The loops of a function, and the order in which a wave runs its blocks. */
export const loops: (fn: Fn) => Loops = defineAnalysis("graph", (fn) => {
  const tree = depthFirst(fn), loopOf = nest(fn, tree);
  const order = tree.preorder.slice(), position = int32Table(fn.blocks.length).fill(-1), all: Loop[] = [];
  // The next free position at the top level, then in each loop.
  const free = [0];
  for (const block of tree.reversePostorder) {
    const loop = loopOf[block.id];
    if (loop?.header === block) {
      const outer = loop.parent === null ? 0 : loop.parent.id + 1;
      loop.id = all.push(loop) - 1;
      loop.depth = (loop.parent?.depth ?? 0) + 1;
      free.push(loop.start = free[outer]);
      free[outer] = loop.end += loop.start;
    }
    order[position[block.id] = free[loop === null ? 0 : loop.id + 1]++] = block;
  }
  return { order, position, loopOf, all };
});

/** Whether a block is in a loop, at any depth. */
export function inLoop(forest: Loops, loop: Loop, block: Block): boolean {
  const position = forest.position[block.id];
  return position >= loop.start && position < loop.end;
}
