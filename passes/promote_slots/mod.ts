/**
 * Turns stack slots into values, where they are only loaded and stored at constant offsets. Accesses of different sizes
 * may overlap, as a union's or a `memcpy`'s do.
 *
 *     %s = slot 8 align=4
 *     store private %s + 4, %x             →    %y = add %x, 1
 *     %v: i32 = load private %s + 4
 *     %y = add %v, 1
 */
import { accessType } from "../../ir/accesses.ts";
import { dominators } from "../../ir/analyses/dominators.ts";
import { LiveValues } from "../../ir/analyses/live_values.ts";
import type { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { bitWidth, intType } from "../../ir/types.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { scalarValues } from "../../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { type Cell, Cells } from "./cells.ts";
import { PhiPlaces } from "./phis.ts";

/** A slot whose address is kept in another is free only once that one has gone. Each round takes one such level. */
const maxRounds = 12;

/** The pass `promote-slots`. */
export const promoteSlots: Pass<"dominance" | "scalar-values", never, "unique-ballots"> = definePass({
  name: "promote-slots",
  summary: "Turns stack slots that are used only at constant offsets into values.",
  requires: [dominance, scalarValues],
  breaks: [uniqueBallots],
  run: promoteAll,
});

/** Promotes every slot that can be. */
export function promoteAll(fn: Fn): void {
  for (let round = 0; round < maxRounds && fn.find(Op.slot).length > 0; round++) {
    // An unused value would count as a use of the address that it is made from.
    LiveValues.sweep(fn);
    const cells = new Cells(fn);
    if (cells.all.length === 0) return;
    new Renamer(fn, cells).run();
  }
}

class Renamer {
  private readonly b: Builder;
  /** By cell id, what it holds at the instruction being visited. */
  private readonly contents: Inst[];
  /** What to put back on leaving a block's part of the dominator tree. */
  private readonly undo: [Cell, Inst][] = [];
  /** By block id. */
  private readonly phis: [Cell, Inst][][];

  constructor(private readonly fn: Fn, private readonly cells: Cells) {
    const b = this.b = new Builder(fn), places = new PhiPlaces(fn);
    this.contents = cells.all.map(({ type }) => fn.undef(type));
    this.phis = fn.blocks.map(() => []);
    for (const cell of cells.all) {
      b.origin = cell.accesses[0].origin;
      for (const join of places.of(cell)) {
        this.phis[join.id].push([cell, b.phi(join, cell.type, join.predecessors.map(() => fn.undef(cell.type)))]);
      }
    }
  }

  run(): void {
    const { fn, undo } = this, tree = dominators(fn), marks = int32Table(fn.blocks.length);
    for (const block of tree.preorder) {
      const parent = tree.parent(block);
      this.unwind(parent === null ? 0 : marks[parent.id]);
      this.visit(block);
      marks[block.id] = undo.length;
    }
    for (const block of fn.blocks) {
      if (tree.contains(block)) continue;
      this.unwind(0);
      this.visit(block);
    }
  }

  private unwind(length: number): void {
    while (this.undo.length > length) {
      const [cell, value] = this.undo.pop()!;
      this.contents[cell.id] = value;
    }
  }

  private assign(cell: Cell, value: Inst): void {
    this.undo.push([cell, this.contents[cell.id]]);
    this.contents[cell.id] = value;
  }

  private visit(block: Block): void {
    for (const [cell, phi] of this.phis[block.id]) this.assign(cell, phi);
    for (let inst = block.first; inst !== null; inst = inst.next) {
      const cells = this.cells.covered[inst.id];
      if (cells === undefined) continue;
      this.b.before(inst);
      if (inst.op === Op.store) this.store(inst, cells);
      else this.load(inst, cells);
    }
    for (const next of block.successors) {
      const index = this.phis[next.id].length === 0 ? -1 : next.predecessors.indexOf(block);
      for (const [cell, phi] of this.phis[next.id]) phi.setOperand(index, this.contents[cell.id].current);
    }
  }

  private store(store: Inst, cells: readonly Cell[]): void {
    const { b } = this, bits = intType(bitWidth(store.c.type));
    for (const cell of cells) {
      const shift = 8 * (cell.offset - cells[0].offset),
        whole = cells.length === 1 ? store.c : b.bitcast(store.c, bits);
      const part = cells.length === 1
        ? whole
        : b.resize(shift === 32 ? b.high(whole) : b.lshr(whole, shift), cell.type);
      this.assign(cell, b.bitcast(part, cell.type));
    }
    this.fn.remove(store);
  }

  private load(load: Inst, cells: readonly Cell[]): void {
    const { b } = this,
      bits = intType(bitWidth(accessType(load))),
      parts = cells.map(({ id }) => this.contents[id].current);
    let value = parts[0];
    if (cells.length === 2 && cells[0].bytes === 4) value = b.pack(parts[0], parts[1]);
    else if (cells.length > 1) {
      const placed = parts.map((part, i) => b.shl(b.resize(part, bits), 8 * (cells[i].offset - cells[0].offset)));
      value = placed.reduce((x, y) => b.or(x, y));
    }
    this.fn.replace(load, b.bitcast(value, load.type));
  }
}
