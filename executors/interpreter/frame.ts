/** One call of a function by one wave: its registers, and where each of its lanes stands. */
import type { Routine, Step } from "./routine.ts";

/** The turn of a lane that is running, has returned, or was never in the call. */
const never = 0x7fffffff;

/** Scratch space for one lane's phi operands. */
const incoming: number[] = [];

/** Runs blocks in the order of `ir/analyses/loops.ts`, each with all the lanes that wait for it. */
export class Frame {
  readonly routine: Routine;
  readonly registers: Int32Array;
  /** The first `count` entries are the lanes that are here, lowest first. */
  readonly lanes: Uint8Array;
  count = 0;
  /** The index of their next step. */
  next = 0;
  /** By lane, the turn that it waits for. */
  private readonly turns: number[];
  /** How many lanes wait. */
  private waiting = 0;

  /** A frame with these lanes at the function's entry. */
  constructor(routine: Routine, waveSize: number, lanes: Uint8Array) {
    this.routine = routine;
    this.registers = routine.takeRegisters();
    this.lanes = lanes;
    this.count = lanes.length;
    this.turns = new Array<number>(waveSize).fill(never);
  }

  /** Sends each lane that is here along its edge out of a jump or a branch, to wait for its turn. */
  follow({ edges, aLow }: Step): void {
    const { registers, lanes, count, turns } = this, ifTrue = edges![0], ifFalse = edges![edges!.length - 1];
    let taken = 0;
    for (let i = 0; i < count; i++) {
      const lane = lanes[i], condition = registers[aLow + lane], { moves, turn } = condition !== 0 ? ifTrue : ifFalse;
      for (let m = 0; m < moves.length; m += 2) incoming[m >> 1] = registers[moves[m] + lane];
      for (let m = 0; m < moves.length; m += 2) registers[moves[m + 1] + lane] = incoming[m >> 1];
      turns[lane] = turn;
      taken += condition;
    }
    if (this.waiting === 0 && (taken === 0 || taken === count)) {
      // The lanes stay together, with none to meet.
      this.next = this.routine.starts[turns[lanes[0]]];
      for (let i = 0; i < count; i++) turns[lanes[i]] = never;
    } else {
      this.waiting += count;
      this.count = 0;
    }
  }

  /** With no lane here, starts the block whose turn it is. False if no lane waits: the call is over. */
  resume(): boolean {
    if (this.waiting === 0) return false;
    const { turns, lanes } = this;
    let turn = never, count = 0;
    for (let lane = 0; lane < turns.length; lane++) {
      if (turns[lane] < turn) turn = turns[lane], count = 0;
      if (turns[lane] === turn && turn !== never) lanes[count++] = lane;
    }
    for (let i = 0; i < count; i++) turns[lanes[i]] = never;
    this.count = count;
    this.waiting -= count;
    this.next = this.routine.starts[turn];
    return true;
  }

  /** Takes out of the lanes that are here those whose word in a row of `flags` is set. */
  dismiss(flags: Int32Array, row: number): void {
    const { lanes, count } = this;
    this.count = 0;
    for (let i = 0; i < count; i++) if (flags[row + lanes[i]] === 0) lanes[this.count++] = lanes[i];
  }

  /** Copies a row of the registers to a row of `target`, for the lanes that are here. */
  copyOut(row: number, target: Int32Array, targetRow: number): void {
    const { registers, lanes, count } = this;
    for (let i = 0; i < count; i++) target[targetRow + lanes[i]] = registers[row + lanes[i]];
  }
}
