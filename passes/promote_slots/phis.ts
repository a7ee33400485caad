/** Where a cell needs phis: the iterated dominance frontier of its stores (Cytron et al.), within the cell's lifetime. */
import { dominators, type DominatorTree } from "../../ir/analyses/dominators.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import type { Cell } from "./cells.ts";

/** Places the phis of one function's cells. */
export class PhiPlaces {
  private readonly tree: DominatorTree;
  private readonly frontiers: Block[][];
  /** By value id, a number that rises down the dominator tree and along each block. */
  private readonly rank: Int32Array;
  /** By block id, the last cell that got a phi there, plus one. */
  private readonly placed: Int32Array;
  private readonly hasJoins: boolean;

  constructor(fn: Fn) {
    const tree = this.tree = dominators(fn);
    this.frontiers = fn.blocks.map(() => []);
    this.rank = int32Table(fn.idLimit);
    this.placed = int32Table(fn.blocks.length);
    this.hasJoins = fn.blocks.some(({ predecessors }) => predecessors.length > 1);
    if (!this.hasJoins) return;
    let rank = 0;
    for (const join of tree.preorder) {
      for (let inst = join.first; inst !== null; inst = inst.next) this.rank[inst.id] = ++rank;
      for (const from of join.predecessors) {
        let block = tree.contains(from) ? from : null;
        for (; block !== null && block !== tree.parent(join); block = tree.parent(block)) {
          if (this.frontiers[block.id].at(-1) === join) break;
          this.frontiers[block.id].push(join);
        }
      }
    }
  }

  /** The blocks in which a cell needs a phi. */
  of({ id, accesses: all }: Cell): Block[] {
    if (!this.hasJoins) return [];
    const { tree } = this, accesses = all.filter((inst) => tree.contains(inst.block!));
    if (accesses.every(({ op }) => op === Op.store)) return [];
    // A store that comes before every other access starts the cell's life, and nothing outside what it dominates matters.
    const first = accesses.reduce((x: Inst, y) => this.rank[x.id] < this.rank[y.id] ? x : y), top = first.block!;
    const bounded = first.op === Op.store && accesses.every((inst) => tree.dominates(top, inst.block!));
    const work = [...new Set(accesses.filter(({ op }) => op === Op.store).map((inst) => inst.block!))],
      joins: Block[] = [];
    while (work.length > 0) {
      for (const join of this.frontiers[work.pop()!.id]) {
        if (this.placed[join.id] === id + 1 || (bounded && (join === top || !tree.dominates(top, join)))) continue;
        this.placed[join.id] = id + 1;
        joins.push(join);
        work.push(join);
      }
    }
    return joins;
  }
}
