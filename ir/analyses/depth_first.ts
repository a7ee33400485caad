/** Depth-first search, with a stack of its own because graphs are deeper than the call stack. */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { int32Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";

/** A depth-first spanning tree over block ids. */
export interface DepthFirst {
  /** The blocks reached, each before its descendants. */
  readonly preorder: readonly Block[];
  /** The blocks reached, in reverse postorder: each before its successors, back edges aside. */
  readonly reversePostorder: readonly Block[];
  /** By block id, its index in `preorder`; -1 if it is not reached. */
  readonly number: Int32Array;
  /** By index in `preorder`, the index of the parent; -1 for a root. */
  readonly parent: Int32Array;
  /** By index in `preorder`, one past the index of the last descendant. */
  readonly end: Int32Array;
}

/** Searches from `roots`, along successors or, if `backward`, along predecessors. */
export function search(fn: Fn, roots: readonly Block[], backward: boolean): DepthFirst {
  const size = fn.blocks.length;
  const number = int32Table(size).fill(-1), parent = int32Table(size), end = int32Table(size);
  const preorder: Block[] = [], postorder: Block[] = [], visited: number[] = [];
  for (const root of roots) {
    let current = -1, next: Block | undefined = root;
    do {
      if (next === undefined) {
        end[current] = preorder.length;
        postorder.push(preorder[current]);
        current = parent[current];
        if (current < 0) break;
      } else if (number[next.id] < 0) {
        parent[preorder.length] = current;
        current = number[next.id] = preorder.length;
        preorder.push(next);
        visited.push(0);
      }
      // Taking the last edge first puts a branch's true side first in reverse postorder.
      const edges: Block[] = backward ? preorder[current].predecessors : preorder[current].successors;
      next = visited[current] < edges.length ? edges[edges.length - ++visited[current]] : undefined;
    } while (current >= 0);
  }
  return { preorder, reversePostorder: postorder.reverse(), number, parent, end };
}

/** The search from the entry. */
export const depthFirst: (fn: Fn) => DepthFirst = defineAnalysis(
  "graph",
  (fn) => search(fn, fn.blocks.slice(0, 1), false),
);
