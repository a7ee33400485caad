import { expect, test } from "vitest";
import { inLoop, type Loop, loops } from "../../../ir/analyses/loops.ts";
import { functionOf, type Graph, nestedLoops, randomGraph, reach } from "./graphs.ts";

const sorted = (ids: Iterable<number>): number[] => [...ids].sort((x, y) => x - y);

/** The strongly connected components, among some blocks, that have a cycle. */
function cycles(graph: Graph, among: number[]): string[] {
  const onward = graph.map((successors) => reach(graph, successors, (id) => among.includes(id)));
  const cyclic = sorted(among.filter((id) => onward[id].has(id)));
  return [...new Set(cyclic.map((a) => cyclic.filter((b) => onward[a].has(b) && onward[b].has(a)).join()))].sort();
}

test("loops are the cycles left when the headers round them are taken away, and the order keeps its promises", () => {
  let irreducible = 0;
  for (let seed = 0; seed < 1000; seed++) {
    const graph = randomGraph(seed), fn = functionOf(graph), forest = loops(fn), { position, loopOf, all } = forest;
    const order = forest.order.map(({ id }) => id), members = (loop: Loop) => order.slice(loop.start, loop.end);
    expect(sorted(order)).toEqual(sorted(reach(graph, [0])));
    expect([...position]).toEqual(graph.map((_, id) => order.indexOf(id)));
    for (const outer of [null, ...all]) {
      const inner = all.filter((loop) => loop.parent === outer).map((loop) => sorted(members(loop)).join());
      expect(inner.sort(), `seed ${seed}`).toEqual(cycles(graph, outer === null ? order : members(outer).slice(1)));
    }
    all.forEach((loop, index) => {
      const inside = members(loop), outside = order.filter((id) => !inside.includes(id));
      const entries = outside.flatMap((id) => graph[id]).filter((id) => inside.includes(id));
      expect([loop.id, loop.header.id, loop.depth, loop.irreducible], `seed ${seed}`)
        .toEqual([index, inside[0], (loop.parent?.depth ?? 0) + 1, entries.some((id) => id !== inside[0])]);
      expect((loop.parent?.id ?? -1) < index && entries.includes(inside[0])).toBe(true);
      irreducible += +loop.irreducible;
    });
    const around = fn.blocks.map((block) => all.filter((loop) => inLoop(forest, loop, block)));
    expect(loopOf.map((loop) => loop?.id)).toEqual(around.map((list) => list.at(-1)?.id));
    const stray = order.filter((id) =>
      graph[id].some((next) => position[next] <= position[id] && !around[id].some(({ header }) => header.id === next))
    );
    expect(stray, `seed ${seed}`).toEqual([]);
  }
  expect(irreducible).toBeGreaterThan(100);
});

test("loops nested 50,000 deep", () => {
  const { all, order } = loops(functionOf(nestedLoops(50_000)));
  expect(all.length).toBe(50_000);
  expect(all.every((loop, i) => loop.depth === i + 1 && loop.start === i + 1 && loop.end === 100_001 - i)).toBe(true);
  expect(order.every((block, i) => block.id === i)).toBe(true);
});

test("30,000 nested loops that 30,000 edges enter in the middle", () => {
  const depth = 30_000, graph = nestedLoops(depth), ladder = graph.length;
  graph[0] = [ladder, 1];
  for (let i = 1; i <= depth; i++) graph.push(i < depth ? [ladder + i, depth + 1] : [depth + 1]);
  const { all } = loops(functionOf(graph));
  expect(all.length).toBe(depth);
  expect(all.every((loop) => loop.irreducible)).toBe(true);
});
