/** Carries a value to its uses with phis, placed in the iterated dominance frontier of its definition (Cytron et al.). */
import { defineAnalysis } from "../../ir/analyses/analysis.ts";
import { components } from "../../ir/analyses/components.ts";
import { dominators, type DominatorTree } from "../../ir/analyses/dominators.ts";
import { frontiers } from "../../ir/analyses/frontiers.ts";
import type { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import { normalSuccessor } from "../../ir/checks/dominance.ts";
import { Detail } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import type { Inst } from "../../ir/instruction.ts";
import { derivedName } from "./copy.ts";

/** By block id, a number that no path raises. */
const heights = defineAnalysis("graph", (fn) => components(fn.blocks.length, [fn.entry], (block) => block.successors));

/** For any block, the nearest of some chosen blocks that dominates it. */
class Nearest {
  /** Places in the tree's preorder, rising, and the answer from each place on. */
  private readonly places = [-1];
  private readonly answers: (Block | undefined)[] = [undefined];
  private readonly tree: DominatorTree;

  constructor(tree: DominatorTree, chosen: Block[]) {
    const { start, end } = this.tree = tree, open: Block[] = [];
    const closeUpTo = (place: number): void => {
      while (open.length > 0 && end[open.at(-1)!.id] <= place) {
        this.places.push(end[open.pop()!.id]);
        this.answers.push(open.at(-1));
      }
    };
    for (const block of chosen.sort((x, y) => start[x.id] - start[y.id])) {
      closeUpTo(start[block.id]);
      open.push(block);
      this.places.push(start[block.id]);
      this.answers.push(block);
    }
    closeUpTo(Infinity);
  }

  above(block: Block): Block | undefined {
    const place = this.tree.start[block.id];
    let low = 0;
    for (let high = this.places.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.places[middle] <= place) low = middle;
      else high = middle;
    }
    return this.answers[low];
  }
}

/** The phis of one value. Only those that a use needs are made. */
export class Merge {
  /** The phis so far. */
  readonly phis: Inst[] = [];
  private readonly value: Inst;
  /** Where the value is born, if that is on an edge: at the start of the block that an `invoke` returns to. */
  private readonly landing: Block | null;
  /** By block id, the places for a phi, and the phi once it is made. */
  private readonly joins = new Map<number, Inst | null>();
  private readonly nearest: Nearest;

  /** @param goals Every block that `atStart` will be asked about. */
  constructor(value: Inst, goals: readonly Block[]) {
    const home = value.block!, { fn } = home, tree = dominators(fn), height = heights(fn), frontierOf = frontiers(fn);
    const floor = goals.reduce((lowest, { id }) => Math.min(lowest, height[id]), Infinity);
    this.value = value;
    this.landing = value.op === General.invoke ? normalSuccessor(value) : null;
    const sources = tree.contains(home) ? [this.landing ?? home] : [];
    if (this.landing !== null && sources.length > 0) {
      this.joins.set(this.landing.id, this.landing.predecessors.length === 1 ? value : null);
    }
    for (const source of sources) {
      for (const join of frontierOf(source)) {
        if (height[join.id] < floor || this.joins.has(join.id)) continue;
        this.joins.set(join.id, null);
        if (join !== sources[0]) sources.push(join);
      }
    }
    this.nearest = new Nearest(tree, sources);
  }

  /** What the definition last gave on the way to a block; null if no path leads there from it. */
  atStart(block: Block): Inst | null {
    if (this.joins.has(block.id)) return this.phiOf(block);
    const parent = dominators(block.fn).parent(block);
    return parent === null ? null : this.atEnd(parent);
  }

  /** Gives the phis their operands, with `absent` for the paths that avoid the definition. Returns how many in all. */
  finish(absent: Inst): number {
    const { value, landing } = this;
    let operands = 0;
    for (const phi of this.phis) {
      for (const from of phi.block!.predecessors) {
        const returns = phi.block === landing && from === value.block;
        phi.setOperand(phi.operandCount, returns ? value : this.atEnd(from) ?? absent);
      }
      operands += phi.operandCount;
    }
    return operands;
  }

  private atEnd(block: Block): Inst | null {
    const source = this.nearest.above(block);
    if (source === undefined) return null;
    return source === this.value.block && this.landing === null ? this.value : this.phiOf(source);
  }

  private phiOf(block: Block): Inst {
    const { value } = this, known = this.joins.get(block.id);
    if (known) return known;
    const phi = new Builder(block.fn).before(value).phi(block, value.type);
    if (block.fn.detail !== null) (phi.detail = new Detail()).name = derivedName(value, "merged");
    this.joins.set(block.id, phi);
    this.phis.push(phi);
    return phi;
  }
}
