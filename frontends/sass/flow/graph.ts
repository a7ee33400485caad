/** Makes the blocks and edges of a searched kernel, still empty, so that its loops are known before it is lifted. */
import type { Block } from "../../../ir/block.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Transfer } from "../dialect.ts";
import type { Search, Site } from "./search.ts";

/** What a block stands for. */
export class Piece {
  /** The ordinary instructions of the search from `start` up to `end`. */
  start = 0;
  end = 0;
  /** The index of a control instruction that is carried out next, or -1. */
  performs = -1;
  /** The index of a control instruction whose guard and condition lead to the first successor, or -1. */
  tests = -1;
  /** If not -1, what the route cell is set to. */
  route = -1;
  /** If not -1, routes below this lead to the first successor. */
  pivot = -1;
  /** For an indirect jump, the addresses that have an edge. */
  targets: readonly number[] | null = null;
}

/** A function's blocks with their pieces. */
export class Graph {
  /** By block id. */
  readonly pieces: Piece[] = [];
  /** Each block that ends by naming a point of reconvergence, with that point. */
  readonly meetings: [from: Block, at: Block][] = [];
  /** The search's, which the pieces point into. */
  readonly instructions: readonly Instruction[];
  private readonly blockAt = new Map<number, Block>();

  /** The function must have no blocks. */
  constructor(readonly fn: Fn, search: Search) {
    this.instructions = search.instructions;
    const entry = this.add(), starts = Int32Array.from(search.leaders).sort(), blockEnding = new Map<number, Block>();
    for (const start of starts) this.blockAt.set(start, this.add());
    fn.addEdge(entry, this.blockAt.get(0)!);
    starts.forEach((start, n) => {
      const block = this.blockAt.get(start)!, piece = this.pieces[block.id];
      const end = starts[n + 1] ?? search.instructions.length, ending = search.endings.get(end - 1);
      piece.start = start;
      piece.end = ending?.transfer ? end - 1 : end;
      blockEnding.set(end - 1, block);
      if (ending === undefined) return fn.addEdge(block, this.blockAt.get(end)!);
      const passed = ending.passed && this.blockOf(ending.passed);
      if (ending.transfer !== null) {
        const taken = passed ? this.add() : block;
        if (passed) piece.tests = end - 1, fn.addEdge(block, taken);
        this.perform(taken, end - 1, ending.transfer, ending.taken);
      }
      if (passed) fn.addEdge(block, passed);
    });
    for (const [index, site] of search.meetings) {
      const at = this.blockOf(site);
      if (at !== undefined) this.meetings.push([blockEnding.get(index)!, at]);
    }
  }

  /** A new block that does nothing yet. */
  add(): Block {
    this.pieces.push(new Piece());
    return this.fn.addBlock();
  }

  /** Leads on from a block by a binary search on the route cell. The routes are in ascending order. */
  dispatch(from: Block, routes: readonly (readonly [route: number, to: Block])[]): void {
    if (routes.length < 2) return routes.forEach(([, to]) => this.fn.addEdge(from, to));
    const middle = routes.length >>> 1, sides = [routes.slice(0, middle), routes.slice(middle)];
    this.pieces[from.id].pivot = routes[middle][0];
    for (const side of sides) {
      const next = side.length === 1 ? side[0][1] : this.add();
      this.fn.addEdge(from, next);
      if (side.length > 1) this.dispatch(next, side);
    }
  }

  private blockOf({ address, stack }: Site): Block | undefined {
    return this.blockAt.get(stack.indexAt.get(address) ?? -1);
  }

  private perform(block: Block, index: number, { to }: Transfer, taken: readonly Site[]): void {
    const found = new Map(taken.map((site) => [site.address, this.blockOf(site)]));
    const routes = [...found].filter((route): route is [number, Block] => route[1] !== undefined);
    this.pieces[block.id].performs = index;
    if (to === "indirect") this.pieces[block.id].targets = [...found.keys()];
    this.dispatch(block, routes.sort(([x], [y]) => x - y));
  }
}
