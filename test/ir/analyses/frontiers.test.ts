import { expect, test } from "vitest";
import { components } from "../../../ir/analyses/components.ts";
import { dominators } from "../../../ir/analyses/dominators.ts";
import { frontiers } from "../../../ir/analyses/frontiers.ts";
import { functionOf, nestedLoops, randomGraph, reach } from "./graphs.ts";

test("frontiers meet their definition on random graphs", () => {
  for (let seed = 0; seed < 300; seed++) {
    const fn = functionOf(randomGraph(seed)), tree = dominators(fn);
    const expected = tree.preorder.map((x) =>
      fn.blocks.filter((y) => y.predecessors.some((p) => tree.dominates(x, p)) && (x === y || !tree.dominates(x, y)))
        .map(({ id }) => id)
    );
    expect(tree.preorder.map((x) => frontiers(fn)(x).map(({ id }) => id).sort((a, b) => a - b))).toEqual(expected);
  }
});

test("blocks share a component if each reaches the other, and no path raises the number", () => {
  for (let seed = 0; seed < 300; seed++) {
    const graph = randomGraph(seed), { blocks, entry } = functionOf(graph), ids = [...reach(graph, [0])];
    const number = components(blocks.length, [entry], (block) => block.successors);
    const from = graph.map((_, id) => reach(graph, [id]));
    const wrong = ids.flatMap((a) =>
      ids.filter((b) =>
        from[a].has(b) ? Math.sign(number[a] - number[b]) !== +!from[b].has(a) : number[a] === number[b]
      )
    );
    expect(wrong, `seed ${seed}`).toEqual([]);
  }
});

test("loops nested 50,000 deep, whose frontiers together are quadratic", () => {
  const fn = functionOf(nestedLoops(50_000));
  expect(frontiers(fn)(fn.blocks[50_000])).toHaveLength(50_000);
  expect(new Set(components(fn.blocks.length, [fn.entry], (block) => block.successors)).size).toBe(3);
});
