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
import type { Block } from "../../../ir/block.ts";
import type { Graph } from "./graph.ts";

/** Each round takes one level of a nest, and few nests are deeper. */
const maxRounds = 32;

/** The blocks that only a loop leads to before its lanes meet; null if they do not meet, or nothing shows. */
function wayOut(
  forest: Loops,
  loop: Loop,
  openers: ReadonlyMap<number, readonly Block[]>,
  shows: (block: Block) => boolean,
): Block[] | null {
  const way: Block[] = [], waiting = new Map<number, number>(), own = new Set<number>();
  const isInside = (block: Block): boolean => own.has(block.id) || inLoop(forest, loop, block);
  let meets = false;
  const work = forest.order.slice(loop.start, loop.end);
  for (const block of work) {
    for (const next of block.successors) {
      if (isInside(next)) continue;
      if (openers.get(next.id)?.some((from) => !isInside(from))) {
        meets = true;
        continue;
      }
      const inner = forest.loopOf[next.id], isHeader = inner?.header === next;
      const entries = waiting.get(next.id) ??
        next.predecessors.filter((from) => !isHeader || !inLoop(forest, inner, from)).length;
      waiting.set(next.id, entries - 1);
      if (entries > 1 || (isHeader && (inner.irreducible || inLoop(forest, inner, loop.header)))) continue;
      own.add(next.id);
      way.push(next);
      work.push(next);
    }
  }
  return meets && way.some(shows) ? way : null;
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

/** @param shows Whether a block has an instruction whose result depends on when, or with whom, a thread runs it. */
export function keepReconvergence(graph: Graph, shows: (block: Block) => boolean): void {
  if (graph.meetings.length === 0 || !graph.fn.blocks.some(shows)) return;
  const openers = new Map<number, Block[]>(), done = new Set<number>();
  for (const [from, at] of graph.meetings) openers.get(at.id)?.push(from) ?? openers.set(at.id, [from]);
  for (let round = 0, again = true; again && round < maxRounds; round++) {
    // Inner loops go first. One whose blocks have changed, or are looked at by another, waits for the next round.
    const forest = loops(graph.fn), changed = new Uint8Array(forest.all.length), plans: [Block, Block[]][] = [];
    const claimed = new Set<number>();
    for (const loop of forest.all.toReversed()) {
      if (changed[loop.id] === 0 && !done.has(loop.header.id) && !loop.irreducible) {
        const way = wayOut(forest, loop, openers, shows);
        if (way?.some(({ id }) => claimed.has(id))) changed[loop.id] = 1;
        else if (done.add(loop.header.id) && way !== null) {
          const members = [...forest.order.slice(loop.start, loop.end), ...way];
          for (const { id } of members) claimed.add(id);
          plans.push([loop.header, members]);
          changed[loop.id] = 1;
        }
      }
      if (loop.parent !== null) changed[loop.parent.id] |= changed[loop.id];
    }
    for (const [header, members] of plans) addLatch(graph, header, members);
    again = plans.length > 0;
  }
}
