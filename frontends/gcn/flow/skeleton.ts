/** Makes the blocks and edges of a searched kernel, still empty, so that its loops are known before it is lifted. */
import type { Block } from "../../../ir/block.ts";
import type { Fn } from "../../../ir/function.ts";
import { Flow, type Meaning } from "../meanings.ts";
import type { Exit, Search, Target } from "./discover.ts";

/** What a block stands for. The entry, the exit and the inner blocks of a dispatch have no instructions. */
export interface Piece {
  /** The search's instructions from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
  /** In the dispatch of an indirect jump: lower addresses go to the first successor. Otherwise -1. */
  pivot: number;
}

/** The places that an exit can lead to, those outside the code left out. */
export function destinations(exit: Exit): Target[] {
  const all = exit.returns ? [...exit.targets, ...exit.frame.continuations.values()] : exit.targets;
  return all.filter(({ frame, address }) => frame.indexAt.has(address));
}

/** Adds the blocks to a function that has none, and gives their pieces by block id. */
export function buildSkeleton(fn: Fn, search: Search, meanings: readonly Meaning[]): Piece[] {
  const pieces: Piece[] = [], blockAt = new Map<number, Block>();
  const add = (start: number, end: number): Block => {
    pieces.push({ start, end, pivot: -1 });
    return fn.addBlock();
  };
  const blockOf = ({ frame, address }: Target): Block => blockAt.get(frame.indexAt.get(address)!)!;

  /** A binary search over targets in order of address. */
  const dispatch = (from: Block, targets: readonly Target[]): void => {
    const middle = targets.length >>> 1;
    pieces[from.id].pivot = targets[middle].address;
    for (const side of [targets.slice(0, middle), targets.slice(middle)]) {
      const next = side.length === 1 ? blockOf(side[0]) : add(0, 0);
      fn.addEdge(from, next);
      if (side.length > 1) dispatch(next, side);
    }
  };

  const entry = add(0, 0), starts = Int32Array.from(search.leaders).sort();
  starts.forEach((start, i) => blockAt.set(start, add(start, starts[i + 1] ?? search.instructions.length)));
  fn.addEdge(entry, blockAt.get(0)!);
  let end: Block | undefined;
  for (const block of blockAt.values()) {
    const last = pieces[block.id].end - 1, exit = search.exits.get(last);
    if (exit === undefined) {
      fn.addEdge(block, blockAt.get(last + 1)!);
      continue;
    }
    const targets = [...new Map(destinations(exit).map((target) => [blockOf(target), target])).values()];
    if (targets.length === 0) fn.addEdge(block, end ??= add(0, 0));
    else if (targets.length === 1 || meanings[search.instructions[last].opcode.id].flow === Flow.branch) {
      for (const target of targets) fn.addEdge(block, blockOf(target));
    } else dispatch(block, targets.sort((x, y) => x.address - y.address));
  }
  return pieces;
}
