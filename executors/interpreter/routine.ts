/**
 * A function made ready to run: a flat list of steps whose operands are places in a register file.
 *
 * The file is an `Int32Array` of rows, each with one word for every lane. A value has a row for its low word and, if it
 * is 64 bits wide, one for its high word. Values that live within one block share rows, which keeps the file small.
 */
import { loops } from "../../ir/analyses/loops.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, lowMask } from "../../ir/types.ts";

/** An edge of the graph. */
export interface Edge {
  /** When the lanes that take it go on. Of the turns that lanes wait for, a wave always takes the lowest. */
  readonly turn: number;
  /** The phis' assignments, as pairs of a source row and a destination row. They take place all at once. */
  readonly moves: readonly number[];
}

/** An instruction, with the rows of its result and operands. A row is given by the index of its first word. */
export class Step {
  readonly inst: Inst;
  readonly low: number;
  readonly high: number;
  readonly aLow: number;
  readonly aHigh: number;
  readonly bLow: number;
  readonly bHigh: number;
  readonly cLow: number;
  readonly cHigh: number;
  /** The low and the high row of every operand in turn. */
  readonly operands: readonly number[];
  /** How many steps it costs for each lane: an atomic takes that much longer than most. */
  readonly cost: number;
  /** For a terminator, by successor. */
  edges: Edge[] | null = null;

  constructor(inst: Inst, low: number, high: number, operands: readonly number[]) {
    this.inst = inst;
    this.low = low;
    this.high = high;
    this.aLow = operands[0] ?? zeroRow;
    this.aHigh = operands[1] ?? zeroRow;
    this.bLow = operands[2] ?? zeroRow;
    this.bHigh = operands[3] ?? zeroRow;
    this.cLow = operands[4] ?? zeroRow;
    this.cHigh = operands[5] ?? zeroRow;
    this.operands = operands;
    this.cost = inst.op.attribute === "atomic" ? 8 : 1;
  }
}

/** Always zero. It is the high row of every narrow value, so writing such a value's high word keeps it so. */
const zeroRow = 0;
const unassigned = -1;

/** The steps of one function, for one wave size. */
export class Routine {
  readonly fn: Fn;
  readonly steps: Step[] = [];
  /** By turn, the index of the step at which its block starts. The entry's turn is 0. */
  readonly starts: number[] = [];
  /** The low and the high row of every parameter in turn. */
  readonly parameters: readonly number[];
  private readonly waveSize: number;
  private readonly undefinedWord: number;
  /** By twice a value's id, its low row; then its high row. */
  private readonly rows: Int32Array;
  private readonly constantRows = new Map<number, number>([[0, zeroRow]]);
  private readonly freeRows: number[] = [];
  private readonly spareFiles: Int32Array[] = [];
  private words: number;

  constructor(fn: Fn, waveSize: number, undefinedWord: number) {
    this.fn = fn;
    this.waveSize = this.words = waveSize;
    this.undefinedWord = undefinedWord;
    this.rows = new Int32Array(fn.idLimit * 2).fill(unassigned);
    this.parameters = fn.params.flatMap((param) => this.rowsOf(param));
    // Values that outlive their block get their rows first, while there are none to share.
    const lasting = new Uint8Array(fn.idLimit);
    for (const block of loops(fn).order) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        for (let i = 0; i < inst.operandCount; i++) {
          const operand = inst.operand(i);
          if (operand.block === block && inst.op !== Op.phi && operand.op !== Op.phi) continue;
          lasting[operand.id] = 1;
          this.assign(operand);
        }
      }
    }
    this.layOut(lasting);
  }

  /** A register file with the constants in place. */
  takeRegisters(): Int32Array {
    const spare = this.spareFiles.pop();
    if (spare !== undefined) return spare;
    const registers = new Int32Array(this.words);
    for (const [word, row] of this.constantRows) registers.fill(word, row, row + this.waveSize);
    return registers;
  }

  /** Takes back a register file for another wave or call to use. */
  releaseRegisters(registers: Int32Array): void {
    this.spareFiles.push(registers);
  }

  /** The size of a register file. */
  get registerBytes(): number {
    return this.words * 4;
  }

  private newRow(): number {
    return this.freeRows.pop() ?? (this.words += this.waveSize) - this.waveSize;
  }

  private constantRow(word: number): number {
    if (!this.constantRows.has(word)) this.constantRows.set(word, this.newRow());
    return this.constantRows.get(word)!;
  }

  private assign(value: Inst): void {
    const at = value.id * 2, width = bitWidth(value.type), { rows } = this;
    if (rows[at] !== unassigned) return;
    if (value.op === Op.const || value.op === Op.undef) {
      rows[at] = this.constantRow(value.isConstant ? value.imm : this.undefinedWord & lowMask(value.type));
      rows[at + 1] = width === 64 ? this.constantRow(value.isConstant ? value.aux : this.undefinedWord) : zeroRow;
    } else {
      rows[at] = width > 0 ? this.newRow() : zeroRow;
      rows[at + 1] = width === 64 ? this.newRow() : zeroRow;
    }
  }

  private rowsOf(value: Inst): [number, number] {
    this.assign(value);
    return [this.rows[value.id * 2], this.rows[value.id * 2 + 1]];
  }

  /** Gives each block a turn, and each loop one more at its end for the lanes that go round again. */
  private layOut(lasting: Uint8Array): void {
    const { order, position, loopOf } = loops(this.fn), { starts, steps } = this;
    const firstTurn = new Int32Array(this.fn.blocks.length), nextTurn = firstTurn.slice(), ends: Edge[][] = [];
    for (const block of order) {
      firstTurn[block.id] = starts.push(steps.length) - 1;
      this.addSteps(block, lasting);
      ends.push(steps[steps.length - 1].edges = []);
      for (let loop = loopOf[block.id]; loop?.end === position[block.id] + 1; loop = loop.parent) {
        nextTurn[loop.header.id] = starts.push(starts[firstTurn[loop.header.id]]) - 1;
      }
    }
    for (const block of order) {
      block.predecessors.forEach((source, index) => {
        if (position[source.id] < 0) return;
        const moves: number[] = [];
        for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) {
          if (!lasting[phi.id]) continue;
          const from = this.rowsOf(phi.operand(index)), to = this.rowsOf(phi);
          moves.push(from[0], to[0]);
          if (to[1] !== zeroRow) moves.push(from[1], to[1]);
        }
        const turn = (position[source.id] < position[block.id] ? firstTurn : nextTurn)[block.id];
        ends[position[source.id]][source.successors.indexOf(block)] = { turn, moves };
      });
    }
  }

  /** Walks backward, so that a value takes its rows at its last use and gives them up where it is defined. */
  private addSteps(block: Block, lasting: Uint8Array): void {
    const backward: Step[] = [];
    for (let inst = block.last; inst !== null && inst.op !== Op.phi; inst = inst.previous) {
      const [low, high] = this.rowsOf(inst), operands: number[] = [];
      for (let i = 0; i < inst.operandCount; i++) operands.push(...this.rowsOf(inst.operand(i)));
      backward.push(new Step(inst, low, high, operands));
      if (lasting[inst.id]) continue;
      if (low !== zeroRow) this.freeRows.push(low);
      if (high !== zeroRow) this.freeRows.push(high);
    }
    while (backward.length > 0) this.steps.push(backward.pop()!);
  }
}
