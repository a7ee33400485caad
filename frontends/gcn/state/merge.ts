/** The registers at the start of a block, from those at the ends of its predecessors. */
import type { Loop, Loops } from "../../../ir/analyses/loops.ts";
import type { Block } from "../../../ir/block.ts";
import { uint8Table } from "../../../ir/side_tables.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { EXEC_HI, EXEC_LO, M0, NULL, VGPR0 } from "../../../isa/amd/operand.ts";
import { type Meaning, Writes } from "../meanings.ts";
import { Cell, isWhole, Kind, Mask, placeMask } from "./cell.ts";
import { firstVectorSlot, modeSlot, sccSlot } from "./slot.ts";

/** By slot, whether a loop may write the register. */
type Written = Uint8Array;

function mark(written: Written, code: number, dwords: number): void {
  if (code === NULL) return;
  const slot = code >= VGPR0 ? code - VGPR0 + firstVectorSlot : code;
  for (let i = 0; i < dwords; i++) written[slot + i] = 1;
}

/** By loop id, the registers that it may write. `instructionsOf` gives a block's own. */
function writtenInLoops(
  forest: Loops,
  slots: number,
  meanings: readonly Meaning[],
  instructionsOf: (block: Block) => readonly Instruction[],
): Written[] {
  const all = forest.all.map(() => uint8Table(slots));
  for (const block of all.length === 0 ? [] : forest.order) {
    const loop = forest.loopOf[block.id];
    if (loop === null) continue;
    const written = all[loop.id];
    written[sccSlot] = written[modeSlot] = 1;
    for (const instruction of instructionsOf(block)) {
      mark(written, instruction.dst, instruction.dstDwords);
      if (instruction.second !== undefined) mark(written, instruction.second.dst, 1);
      mark(written, instruction.sdst, instruction.sdstDwords);
      const writes = meanings[instruction.opcode.id]?.writes;
      if (writes === Writes.exec) mark(written, EXEC_LO, 2);
      else if (writes === Writes.anyScalar) written.fill(1, 0, EXEC_LO);
      else if (writes === Writes.anyVector) written.fill(1, firstVectorSlot);
      else if (writes === Writes.indexing) written.fill(1, firstVectorSlot)[M0] = 1;
    }
  }
  for (let id = all.length - 1; id >= 0; id--) {
    const { parent } = forest.all[id];
    if (parent !== null) all[id].forEach((set, slot) => all[parent.id][slot] |= set);
  }
  return all;
}

/** Says which registers need a merge at each loop's header. */
export class LoopRegisters {
  private readonly written: Written[];
  /** The last irreducible loop that lies in no other. */
  private tangle: Loop | null = null;

  constructor(
    private readonly forest: Loops,
    slots: number,
    meanings: readonly Meaning[],
    instructionsOf: (block: Block) => readonly Instruction[],
  ) {
    this.written = writtenInLoops(forest, slots, meanings, instructionsOf);
  }

  /**
   * For each loop in order, once `exits` has the registers at the ends of all the blocks before it. What comes round an
   * irreducible loop may have come in by another entry. The loops inside it share its answer, which keeps this linear.
   * With GPR indexing on, any vector register may be written.
   */
  changing(loop: Loop, exits: readonly (readonly Cell[])[], indexed: boolean): Written {
    if (indexed) this.written[loop.id].fill(1, firstVectorSlot);
    if (!loop.irreducible) return this.written[loop.id];
    if (this.tangle !== null && loop.start < this.tangle.end) return this.written[this.tangle.id];
    this.tangle = loop;
    const written = this.written[loop.id], blocks = this.forest.order.slice(loop.start, loop.end);
    const [first, ...others] = blocks.flatMap(({ predecessors }) => predecessors.map(({ id }) => exits[id]))
      .filter((cells) => cells !== undefined);
    for (const cells of others) {
      for (let slot = 0; slot < cells.length; slot++) if (cells[slot] !== first[slot]) written[slot] = 1;
    }
    return written;
  }
}

function holdsMask(cell: Cell): boolean {
  return cell.kind === Kind.half ? cell.mask!.fromLanes : cell.holdsMask;
}

/**
 * Merges the registers that arrive on forward edges. `looping` marks those that may also come round a back edge with
 * another value.
 */
export function merge(
  block: Block,
  origin: number,
  arriving: readonly (readonly Cell[])[],
  looping: Written | null,
  waveSize: number,
): Cell[] {
  const cells = arriving[0].slice();
  if (arriving.length === 1 && looping === null) return cells;
  for (let slot = 0; slot < cells.length; slot++) {
    const first = cells[slot];
    let differs = looping !== null && looping[slot] === 1;
    for (let i = 1; i < arriving.length && !differs; i++) differs = arriving[i][slot] !== first;
    if (!differs) continue;
    const cell = cells[slot] = new Cell(Kind.merge, block, origin);
    cell.register = slot;
    if (slot < sccSlot) cell.holdsMask = slot >= EXEC_LO || arriving.some((registers) => holdsMask(registers[slot]));
  }
  if (looping === null && cells[EXEC_LO].block === block) keepExec(block, origin, arriving, cells, waveSize / 32);
  return cells;
}

/** Paths that changed EXEC and put it back meet with the same bit in different cells, and need no phi. */
function keepExec(
  block: Block,
  origin: number,
  arriving: readonly (readonly Cell[])[],
  cells: Cell[],
  halves: number,
): void {
  const bit = arriving[0][EXEC_LO].mask?.bit ?? null;
  for (const registers of arriving) {
    const low = registers[EXEC_LO], high = halves === 2 ? registers[EXEC_HI] : null;
    if (bit === null || low.mask?.bit !== bit || !isWhole(low, high)) return;
  }
  const mask = new Mask(block, origin);
  mask.bit = bit;
  mask.fromLanes = true;
  placeMask(cells, EXEC_LO, mask, halves);
}
