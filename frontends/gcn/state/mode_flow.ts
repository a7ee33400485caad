/** Follows the values that the MODE register may have from block to block. */
import type { Block } from "../../../ir/block.ts";
import { type Modes, modesVarying, unionOf } from "./mode.ts";

/** After this many liftings, loops are given every mix of the bits that vary, so that few more can be needed. */
const exactLiftings = 3;

/** Blocks are lifted once, in order, so a mode that first comes round a loop calls for another lifting. */
export class ModeFlow {
  /** By block id, what earlier liftings saw arrive on back edges. */
  private readonly recurring: Modes[] = [];
  private before: Modes[] = [];
  private after: Modes[] = [];
  private liftings = 0;
  private grew = false;
  /** The bits in which any two modes that were seen differ. */
  private varying = 0;

  /** The modes at the start of a block, once its forward predecessors are lifted. */
  enter(block: Block, initial: Modes): Modes {
    let modes = block.predecessors.length === 0 ? initial : this.recurring[block.id] ?? [];
    for (const { id } of block.predecessors) {
      modes = unionOf(modes, this.after[id] ?? []);
    }
    const isHeader = block.predecessors.some(({ id }) => this.after[id] === undefined);
    if (isHeader && this.liftings >= exactLiftings) modes = modesVarying(modes, this.varying);
    return this.before[block.id] = modes;
  }

  /** Notes the modes at its end. */
  leave(block: Block, modes: Modes): void {
    this.after[block.id] = modes;
    for (const { id } of block.successors) {
      const assumed = this.before[id], all = assumed && unionOf(assumed, modes);
      if (all === assumed) continue;
      this.recurring[id] = unionOf(this.recurring[id] ?? [], all);
      for (const mode of all) this.varying |= mode ^ all[0];
      this.grew = true;
    }
  }

  /** Ends a lifting, and says whether it knew of every mode. */
  settle(): boolean {
    const settled = !this.grew;
    this.before = [];
    this.after = [];
    this.grew = false;
    this.liftings++;
    return settled;
  }
}
