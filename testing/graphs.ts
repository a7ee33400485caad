/** Seeded random control-flow graphs, as lists of successors. Node 0 is the entry, and a node with none returns. */
import type { Block } from "../ir/block.ts";
import type { Builder } from "../ir/builder.ts";
import type { Random } from "./random.ts";

/** A graph in which every cycle passes through a two-way node of `exits`. */
export interface Graph {
  /** Every node but the entry has a predecessor with a lower number. */
  readonly successors: number[][];
  /** For a node that may go round a cycle, the successor that does not. Always taking these ends the run. */
  readonly exits: Map<number, number>;
}

/** A graph of about `size` nodes: an acyclic one with several returns, and then edges that lead back. */
export function randomGraph(random: Random, size: number, irreducible: boolean): Graph {
  const successors: number[][] = Array.from({ length: size }, () => []), exits = new Map<number, number>();
  const reach = random.pick([2, 3, 6, size]),
    forks = random.pick([0.2, 0.4, 0.7]),
    cycles = random.pick([0.2, 0.5, 0.8]);
  const dominators = [[0]];
  for (let node = 0; node < size; node++) {
    if (node > 0) {
      let sources = [...successors.keys()].filter((source) => successors[source].includes(node));
      if (sources.length === 0) {
        successors[node - 1].push(node);
        sources = [node - 1];
      }
      const shared = dominators[sources[0]].filter((above) =>
        sources.every((source) => dominators[source].includes(above))
      );
      dominators.push([...shared, node]);
    }
    if (node === size - 1 || node > 0 && random.chance(0.12)) continue;
    const ahead = (): number => node + 1 + random.below(Math.min(reach, size - 1 - node));
    successors[node] = [...new Set(random.chance(forks) ? [node + 1, ahead()] : [ahead()])];
  }
  for (let node = 1; node < size; node++) {
    const edges = successors[node];
    if (edges.length !== 1 || !random.chance(cycles)) continue;
    const anywhere = irreducible && random.chance(0.5);
    const target = anywhere ? node - random.below(Math.min(reach + 1, node)) : random.pick(dominators[node].slice(1));
    exits.set(node, edges[0]);
    // A latch of its own puts the loop's exit in the middle.
    edges.push(random.chance(0.3) ? successors.push([target]) - 1 : target);
  }
  for (const edges of successors) if (random.chance(0.5)) edges.reverse();
  return { successors, exits };
}

/** Gives an empty function a block for each node, with a terminator whose origin is the node. Branches are on true. */
export function addGraph(b: Builder, successors: readonly number[][]): Block[] {
  const blocks = successors.map(() => b.fn.addBlock());
  successors.forEach(([first, second], id) => {
    b.atEnd(blocks[id]).origin = id;
    if (first === undefined) b.return();
    else if (second === undefined) b.jump(blocks[first]);
    else b.branch(b.fn.true, blocks[first], blocks[second]);
  });
  return blocks;
}
