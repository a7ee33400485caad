/** Dominator and post-dominator trees, by Lengauer and Tarjan's algorithm with path compression. */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { int32Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";
import { type DepthFirst, depthFirst, search } from "./depth_first.ts";

/** Immediate dominators by preorder index plus one. Index 0 is a root above the search's own roots. */
function immediateDominators(tree: DepthFirst, backward: boolean): Int32Array {
  const size = tree.preorder.length + 1, idom = int32Table(size), semi = int32Table(size), best = int32Table(size);
  const ancestor = int32Table(size), bucket = int32Table(size), nextInBucket = int32Table(size);
  for (let v = 0; v < size; v++) semi[v] = best[v] = v, ancestor[v] = -1;
  const path: number[] = [];
  const lowestSemi = (v: number): number => {
    if (ancestor[v] < 0) return v;
    for (let u = v; ancestor[ancestor[u]] >= 0; u = ancestor[u]) path.push(u);
    while (path.length > 0) {
      const u = path.pop()!, above = ancestor[u];
      if (semi[best[above]] < semi[best[u]]) best[u] = best[above];
      ancestor[u] = ancestor[above];
    }
    return best[v];
  };
  for (let w = size - 1; w > 0; w--) {
    const block = tree.preorder[w - 1], parent = tree.parent[w - 1] + 1;
    semi[w] = parent;
    for (const source of backward ? block.successors : block.predecessors) {
      const v = tree.number[source.id] + 1;
      if (v > 0) semi[w] = Math.min(semi[w], semi[lowestSemi(v)]);
    }
    nextInBucket[w] = bucket[semi[w]];
    bucket[semi[w]] = w;
    ancestor[w] = parent;
    for (let v = bucket[parent]; v !== 0; v = nextInBucket[v]) {
      const u = lowestSemi(v);
      idom[v] = semi[u] < semi[v] ? u : parent;
    }
    bucket[parent] = 0;
  }
  for (let w = 1; w < size; w++) if (idom[w] !== semi[w]) idom[w] = idom[idom[w]];
  return idom;
}

/** A tree over the blocks that the search reached. The others dominate nothing, and nothing dominates them. */
export class DominatorTree {
  /** Each block before those that it dominates. In a dominator tree, also before its successors, back edges aside. */
  readonly preorder: readonly Block[];
  /** By block id, its index in `preorder`; -1 if it is not in the tree. */
  readonly start: Int32Array;
  /** By block id, one past the index in `preorder` of the last block that it dominates. */
  readonly end: Int32Array;
  private readonly parents: (Block | null)[];

  constructor(fn: Fn, tree: DepthFirst, backward: boolean) {
    const idom = immediateDominators(tree, backward), count = tree.preorder.length;
    const sizes = int32Table(count + 1).fill(1), free = int32Table(count + 1);
    for (let w = count; w > 0; w--) sizes[idom[w]] += sizes[w];
    const preorder = tree.preorder.slice();
    this.start = int32Table(fn.blocks.length).fill(-1);
    this.end = int32Table(fn.blocks.length).fill(-1);
    this.parents = fn.blocks.map(() => null);
    for (const block of tree.reversePostorder) {
      const w = tree.number[block.id] + 1, start = free[idom[w]];
      free[w] = start + 1;
      this.start[block.id] = start;
      this.end[block.id] = free[idom[w]] = start + sizes[w];
      preorder[start] = block;
      if (idom[w] > 0) this.parents[block.id] = tree.preorder[idom[w] - 1];
    }
    this.preorder = preorder;
  }

  /** A block's immediate dominator; null for a root or a block outside the tree. */
  parent(block: Block): Block | null {
    return this.parents[block.id];
  }

  /** Whether a block is in the tree. */
  contains(block: Block): boolean {
    return this.start[block.id] >= 0;
  }

  /** Whether `a` dominates `b`, in constant time. A block dominates itself. */
  dominates(a: Block, b: Block): boolean {
    const position = this.start[b.id];
    return position >= this.start[a.id] && position < this.end[a.id];
  }
}

/** The dominator tree of the blocks that the entry reaches. */
export const dominators: (fn: Fn) => DominatorTree = defineAnalysis(
  "graph",
  (fn) => new DominatorTree(fn, depthFirst(fn), false),
);

/** The post-dominator forest of the blocks that reach a return. */
export const postDominators: (fn: Fn) => DominatorTree = defineAnalysis("graph", (fn) => {
  const exits = fn.blocks.filter((block) => block.successors.length === 0);
  return new DominatorTree(fn, search(fn, exits, true), true);
});
