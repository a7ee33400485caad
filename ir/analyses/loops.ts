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

/** Finds each block's innermost loop. A loop's `end` is left holding its number of blocks. */
function nest(fn: Fn, { preorder, number, end }: DepthFirst): (Loop | null)[] {
  const loopOf = fn.blocks.map((): Loop | null => null);
  // Each finished loop is collapsed into its header, which takes over the edges that enter it elsewhere.
  const leader = preorder.map((_, v) => v), sideEntries: (number[] | undefined)[] = preorder.map(() => undefined);
  const find = (v: number): number => {
    while (leader[v] !== v) v = leader[v] = leader[leader[v]];
    return v;
  };
  const work: number[] = [];
  for (let h = preorder.length - 1; h >= 0; h--) {
    const header = preorder[h];
    for (const source of header.predecessors) {
      if (number[source.id] >= h && number[source.id] < end[h]) work.push(number[source.id]);
    }
    if (work.length === 0) continue;
    const loop: Loop = { id: 0, header, parent: null, depth: 1, start: 0, end: 1, irreducible: false };
    loopOf[header.id] = loop;
    while (work.length > 0) {
      const source = work.pop()!;
      if (source < 0) continue;
      if (source < h || source >= end[h]) {
        loop.irreducible = true;
        (sideEntries[h] ??= []).push(source);
        continue;
      }
      const v = find(source);
      if (v === h) continue;
      leader[v] = h;
      const block = preorder[v], inner = loopOf[block.id];
      if (inner === null) loopOf[block.id] = loop;
      else inner.parent = loop;
      loop.end += inner === null ? 1 : inner.end;
      for (const predecessor of block.predecessors) work.push(number[predecessor.id]);
      for (const entry of sideEntries[v] ?? []) work.push(entry);
      sideEntries[v] = undefined;
    }
  }
  return loopOf;
}

/** The loops of a function, and the order in which a wave runs its blocks. */
export const loops: (fn: Fn) => Loops = defineAnalysis("graph", (fn) => {
  const tree = depthFirst(fn), loopOf = nest(fn, tree);
  const order = tree.preorder.slice(), position = new Int32Array(fn.blocks.length).fill(-1), all: Loop[] = [];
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
