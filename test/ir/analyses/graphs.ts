/** Control-flow graphs as lists of successors, and reachability by its definition. */
import { Builder } from "../../../ir/builder.ts";
import { Fn } from "../../../ir/function.ts";
import { addGraph } from "../../graphs.ts";
import { Random } from "../../random.ts";

/** By block, its successors. Block 0 is the entry. */
export type Graph = number[][];

/** A function with this graph, and nothing in its blocks but terminators. */
export function functionOf(graph: Graph): Fn {
  const fn = new Fn("f");
  addGraph(new Builder(fn), graph);
  return fn;
}

/** Any graph: irreducible, with endless loops, several exits or unreachable blocks. */
export function randomGraph(seed: number): Graph {
  const random = new Random(seed), size = 2 + random.below(18), wildness = random.pick([0.2, 0.5, 1]);
  return Array.from({ length: size }, (_, id) => {
    const target = () =>
      random.chance(wildness) ? 1 + random.below(size - 1) : Math.min(id + 1 + random.below(2), size - 1);
    return [...new Set(Array.from({ length: random.pick([0, 1, 1, 2, 2, 2, 2, 2, 2]) }, target))];
  });
}

/** The blocks that paths from `roots` reach while staying among the allowed ones. */
export function reach(graph: Graph, roots: number[], allowed = (_id: number): boolean => true): Set<number> {
  const reached = new Set(roots.filter(allowed));
  for (const id of reached) for (const next of graph[id]) if (allowed(next)) reached.add(next);
  return reached;
}

/** Loops nested this deep: the entry, the headers, the latches from the inside out, and an exit. */
export function nestedLoops(depth: number): Graph {
  const last = 2 * depth + 1;
  return Array.from({ length: last + 1 }, (_, id) => id <= depth ? [id + 1] : id < last ? [last - id, id + 1] : []);
}
