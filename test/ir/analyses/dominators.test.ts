import { expect, test } from "vitest";
import { dominators, type DominatorTree, postDominators } from "../../../ir/analyses/dominators.ts";
import type { Fn } from "../../../ir/function.ts";
import { functionOf, type Graph, nestedLoops, randomGraph, reach } from "./graphs.ts";

/** `a` dominates `b` if `b` is reached, but not once `a` is taken away. */
function expectTree(tree: DominatorTree, { blocks }: Fn, graph: Graph, roots: number[]): void {
  const ids = [...graph.keys()], reached = reach(graph, roots);
  const dominated = ids.map((a) => {
    const without = reach(graph, roots, (id) => id !== a);
    return ids.filter((b) => reached.has(b) && !without.has(b));
  });
  const parents = ids.map((b) =>
    ids.filter((a) => a !== b && dominated[a].includes(b)).sort((x, y) => dominated[x].length - dominated[y].length)[0]
  );
  expect({
    dominated: ids.map((a) => ids.filter((b) => tree.dominates(blocks[a], blocks[b]))),
    parents: blocks.map((block) => tree.parent(block)?.id),
    ranges: ids.map((a) => tree.preorder.slice(tree.start[a], tree.end[a]).map(({ id }) => id).sort((x, y) => x - y)),
    contained: blocks.map((block) => tree.contains(block)),
  }).toEqual({ dominated, parents, ranges: dominated, contained: ids.map((id) => reached.has(id)) });
}

test("dominators and post-dominators meet their definitions on random graphs", () => {
  for (let seed = 0; seed < 600; seed++) {
    const graph = randomGraph(seed), fn = functionOf(graph), ids = [...graph.keys()];
    expectTree(dominators(fn), fn, graph, [0]);
    const reversed = ids.map((id) => ids.filter((source) => graph[source].includes(id)));
    expectTree(postDominators(fn), fn, reversed, ids.filter((id) => graph[id].length === 0));
  }
});

test("the dominator tree's preorder puts each block before its successors, back edges aside", () => {
  for (let seed = 0; seed < 2000; seed++) {
    const graph = randomGraph(seed), tree = dominators(functionOf(graph));
    const backward = tree.preorder.flatMap(({ id }) =>
      graph[id].filter((next) => tree.start[next] <= tree.start[id] && !reach(graph, [next]).has(id))
    );
    expect(backward, `seed ${seed}`).toEqual([]);
  }
});

test("a chain of 100,000 blocks in loops nested 50,000 deep", () => {
  const fn = functionOf(nestedLoops(50_000)), { blocks } = fn, forward = dominators(fn), backward = postDominators(fn);
  expect(blocks.every((block) => forward.parent(block) === (blocks[block.id - 1] ?? null))).toBe(true);
  expect(blocks.every((block) => backward.parent(block) === (blocks[block.id + 1] ?? null))).toBe(true);
});

test("100,000 branches to one exit", () => {
  const size = 100_000, graph = Array.from({ length: size - 1 }, (_, id) => [id + 1, size]);
  const fn = functionOf([...graph, [size], []]), exit = fn.blocks[size], backward = postDominators(fn);
  expect(dominators(fn).parent(exit)?.id).toBe(0);
  expect(fn.blocks.every((block) => block === exit || backward.parent(block) === exit)).toBe(true);
});
