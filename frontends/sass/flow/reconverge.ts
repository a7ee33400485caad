/**
 * Keeps the guest's points of reconvergence. In the IR, lanes that leave a loop wait at once for the rest. The guest's
 * run on by themselves up to the point that the code names, which shows if they vote, or release a lock, on the way.
 * So that way is made part of the loop: it and the back edges lead to one latch, which sends each lane on.
 *
 *     loop: ...; if (c) goto out; goto loop        loop: ...; if (c) { vote; route = 1 } else route = 0
 *     out:  vote                              →          if (route == 0) goto loop
 *     meet: ...                                    meet: ...
 */
import { inLoop, type Loop, type Loops, loops } from "../../../ir/analyses/loops.ts";
import { uniformity } from "../../../ir/analyses/uniformity.ts";
import type { Block } from "../../../ir/block.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Graph } from "./graph.ts";

/** Each round takes one level of a nest. Past these limits, lanes wait for each other as soon as they leave a loop. */
const maxRounds = 32, maxDepth = 64, maxWayBlocks = 1024;

/** What an instruction does that can show when, or with whom, a thread runs it. */
const crossesLanes = 1, writes = 2, isAtomic = 4;

function traitsOf({ row }: Instruction): number {
  const name = row?.meaning ?? row?.name ?? "";
  if (/^(VOTE|SHFL|MATCH|REDUX|R2UR|FSWZADD)$/.test(name)) return crossesLanes;
  return /^(SU)?ATOM/.test(name) ? writes | isAtomic : /^(ST[GS]?|RED|SUST|SURED)$/.test(name) ? writes : 0;
}

/** Finds the ways out of a graph's loops. */
class Ways {
  /** By block id, the blocks that name it as a point to meet at. */
  private readonly openers: (Block[] | undefined)[] = [];
  private readonly traits: number[] = [];

  constructor(private readonly graph: Graph) {
    for (const [from, at] of graph.meetings) (this.openers[at.id] ??= []).push(from);
  }

  /** The blocks that only a loop leads to before its lanes meet; null if it does not show when those run. */
  outOf(forest: Loops, loop: Loop): Block[] | null {
    if (loop.irreducible || loop.depth > maxDepth) return null;
    const way: Block[] = [], waiting = new Map<number, number>(), own = new Set<number>();
    const isInside = (block: Block): boolean => own.has(block.id) || inLoop(forest, loop, block);
    const work = forest.order.slice(loop.start, loop.end), mayLock = this.have(work, isAtomic);
    let meets = false;
    for (const block of work) {
      if (way.length > maxWayBlocks) return null;
      for (const next of block.successors) {
        if (isInside(next)) continue;
        if (this.openers[next.id]?.some((from) => !isInside(from))) {
          meets = true;
          continue;
        }
        const inner = forest.loopOf[next.id], isHeader = inner?.header === next;
        if (isHeader && (inner.irreducible || inLoop(forest, inner, loop.header))) continue;
        const entries = waiting.get(next.id) ??
          next.predecessors.filter((from) => !isHeader || !inLoop(forest, inner, from)).length;
        waiting.set(next.id, entries - 1);
        if (entries === 1) own.add(next.id), way.push(next), work.push(next);
      }
    }
    return this.have(way, (meets ? crossesLanes : 0) | (mayLock ? writes : 0)) ? way : null;
  }

  private have(blocks: readonly Block[], traits: number): boolean {
    return traits !== 0 && blocks.some(({ id }) => {
      const { start, end } = this.graph.pieces[id];
      this.traits[id] ??= this.graph.instructions.slice(start, end).reduce((all, i) => all | traitsOf(i), 0);
      return (this.traits[id] & traits) !== 0;
    });
  }
}

function addLatch(graph: Graph, header: Block, members: readonly Block[]): void {
  const { fn } = graph, inside = new Set(members.map(({ id }) => id)), latch = graph.add();
  const routes: [number, Block][] = [[0, header]], routeTo = new Map([[header.id, 0]]);
  for (const block of members) {
    // A block that ends the thread leaves the loop no matter what, so that is done after the latch.
    if (block.successors.length === 0) fn.addEdge(block, graph.add());
    for (const next of block.successors.slice()) {
      if (next !== header && inside.has(next.id)) continue;
      if (!routeTo.has(next.id)) routeTo.set(next.id, routes.push([routes.length, next]) - 1);
      const stub = graph.add();
      graph.pieces[stub.id].route = routeTo.get(next.id)!;
      fn.redirectEdge(block, next, stub);
      fn.addEdge(stub, latch);
    }
  }
  graph.dispatch(latch, routes);
}

/** In a graph that has been lifted as it stands, the ids of the headers of the loops that need a latch. */
export function loopsToLatch(graph: Graph): Set<number> {
  const { fn } = graph, forest = loops(fn), ways = new Ways(graph);
  const canPart = (loop: Loop): boolean =>
    forest.order.slice(loop.start, loop.end).some((block) => uniformity(fn).isDivergent(block));
  return new Set(forest.all.filter((loop) => ways.outOf(forest, loop) && canPart(loop)).map(({ header }) => header.id));
}

/** Gives those loops their latches, in the same graph made anew and not yet lifted. */
export function addLatches(graph: Graph, headers: ReadonlySet<number>): void {
  const ways = new Ways(graph), left = new Set(headers);
  for (let round = 0; left.size > 0 && round < maxRounds; round++) {
    // Inner loops go first. One whose blocks are about to change waits for the next round.
    const forest = loops(graph.fn), claimed = new Set<number>(), plans: [Block, Block[]][] = [];
    for (const loop of forest.all.toReversed()) {
      if (!left.has(loop.header.id)) continue;
      const way = ways.outOf(forest, loop), members = way ? [...forest.order.slice(loop.start, loop.end), ...way] : [];
      if (members.some(({ id }) => claimed.has(id))) continue;
      left.delete(loop.header.id);
      for (const { id } of members) claimed.add(id);
      if (way !== null) plans.push([loop.header, members]);
    }
    for (const [header, members] of plans) addLatch(graph, header, members);
  }
}
