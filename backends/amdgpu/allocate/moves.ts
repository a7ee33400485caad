/** Turns parallel moves between places into instructions. None of them changes SCC. */
import { int32Table } from "../../../ir/side_tables.ts";
import {
  EXEC_LO,
  INLINE_64,
  INLINE_MINUS_16,
  INLINE_ZERO,
  isInlineInteger,
  LITERAL,
  M0,
  NONE,
  VGPR0,
} from "../../../isa/amd/operand.ts";
import type { MachineInst } from "../mir/instruction.ts";
import { File } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { type Assignment, FIRST_SLOT } from "./assign.ts";

/** Every target's scratch instructions can hold an offset below this. */
const OFFSET_LIMIT = 2048;

function fileOf(place: number): File {
  return place >= FIRST_SLOT ? (place & 1) as File : place >= VGPR0 ? File.vector : File.scalar;
}

/** Writes moves at the end of `out`. */
export class Mover {
  out: MachineInst[] = [];
  origin = -1;
  readonly #program: Program;
  readonly #assignment: Assignment;
  readonly #spare: number;
  /** Where the vector slots begin in scratch. */
  readonly #frame: number;
  /** The moves that wait for `flush`. */
  readonly #to: number[] = [];
  readonly #from: number[] = [];
  readonly #literals: number[] = [];
  #count = 0;
  /** By place: how many waiting moves read it, and one more than the index of the one that writes it. */
  #readers: Int32Array | undefined;
  #writers: Int32Array | undefined;
  /** The last move of one scalar register, which the next may widen to a pair. */
  #single: MachineInst | null = null;

  constructor(program: Program, assignment: Assignment, spare: number, frame: number) {
    this.#program = program;
    this.#assignment = assignment;
    this.#spare = spare;
    this.#frame = frame;
  }

  /** Adds one to the moves that are to happen at once. */
  add(to: number, from: number, literal: number): void {
    if (to === from) return;
    this.#to[this.#count] = to;
    this.#from[this.#count] = from;
    this.#literals[this.#count++] = literal;
  }

  /** Writes the moves that were added. Vectors go first, as they may read scalars. */
  flush(): void {
    if (this.#count === 0) return;
    if (this.#count === 1) this.move(this.#to[0], this.#from[0], this.#literals[0]);
    else {
      this.#order(File.vector);
      this.#order(File.scalar);
    }
    this.#count = 0;
  }

  /** Writes one move at once. */
  move(to: number, from: number, literal: number): void {
    const vector = fileOf(to) === File.vector;
    if (from >= FIRST_SLOT && (to >= FIRST_SLOT || fileOf(from) !== fileOf(to))) {
      const through = this.#temporary(fileOf(from), 1);
      this.move(through, from, 0);
      return this.move(to, through, 0);
    }
    if (to >= FIRST_SLOT && (vector ? from < VGPR0 : from > M0)) {
      const through = this.#temporary(fileOf(to), 1);
      this.move(through, from, literal);
      return this.move(to, through, 0);
    }
    if (to >= FIRST_SLOT || from >= FIRST_SLOT) {
      return vector ? this.#accessScratch(to, from) : this.#accessLane(to, from);
    }
    if (!vector && this.#widen(to, from)) return;
    const inst = this.#push(vector ? "v_mov_b32" : "s_mov_b32", to, from);
    if (from === LITERAL) inst.literal = literal;
    this.#single = vector ? null : inst;
  }

  /** Each move is written once nothing waits to read its destination. Those that are then left form cycles. */
  #order(file: File): void {
    const to = this.#to, from = this.#from, ready: number[] = [];
    const readers = this.#readers ??= int32Table(FIRST_SLOT + 2 * Math.max(...this.#assignment.slots));
    const writers = this.#writers ??= int32Table(readers.length);
    for (let i = 0; i < this.#count; i++) {
      // Two moves to one place have the same value.
      if (fileOf(to[i]) !== file || writers[to[i]] !== 0) continue;
      readers[from[i]]++;
      writers[to[i]] = i + 1;
    }
    for (let i = 0; i < this.#count; i++) if (writers[to[i]] === i + 1 && readers[to[i]] === 0) ready.push(i);
    for (const i of ready) {
      this.move(to[i], from[i], this.#literals[i]);
      writers[to[i]] = 0;
      if (--readers[from[i]] === 0 && writers[from[i]] !== 0) ready.push(writers[from[i]] - 1);
    }
    for (let i = 0; i < this.#count; i++) {
      if (writers[to[i]] === 0) continue;
      const cycle: number[] = [];
      for (let place = to[i]; writers[place] !== 0;) {
        const next = from[writers[place] - 1];
        cycle.push(place);
        writers[place] = readers[place] = 0;
        place = next;
      }
      this.#rotate(file, cycle);
    }
  }

  /** Gives each place what the next one holds, and the last what the first holds. */
  #rotate(file: File, cycle: readonly number[]): void {
    if (file === File.vector && cycle.every((place) => place < FIRST_SLOT)) {
      for (let i = 1; i < cycle.length; i++) this.#push("v_swap_b32", cycle[i - 1], cycle[i]);
      return;
    }
    const kept = this.#temporary(file, 0);
    this.move(kept, cycle[0], 0);
    cycle.forEach((place, i) => this.move(place, cycle[i + 1] ?? kept, 0));
  }

  #temporary(file: File, index: 0 | 1): number {
    return index + (file === File.scalar ? this.#spare : VGPR0 + this.#assignment.heldBack[File.vector]);
  }

  #push(meaning: string, dst: number, src0: number, src1: number = NONE): MachineInst {
    const inst = this.#program.real(meaning, this.origin, dst, src0, src1);
    this.out.push(inst);
    return inst;
  }

  /** Makes the move just before this one do both, if they are the halves of a pair. */
  #widen(to: number, from: number): boolean {
    const last = this.#single;
    if (last === null || last !== this.out.at(-1) || (last.dst ^ to) !== 1 || to >> 1 === M0 >> 1) return false;
    const low = to & 1 ? last.src0 : from, high = to & 1 ? from : last.src0;
    const paired = isInlineInteger(low)
      ? high === (low > INLINE_64 && low <= INLINE_MINUS_16 ? INLINE_64 + 1 : INLINE_ZERO)
      : (low < M0 || low === EXEC_LO) && (low & 1) === 0 && high === low + 1;
    if (!paired) return false;
    this.out.pop();
    this.#push("s_mov_b64", to & ~1, low);
    return true;
  }

  #accessLane(to: number, from: number): void {
    const { waveSize } = this.#program, slot = Math.max(to, from) - FIRST_SLOT >> 1;
    const register = this.#assignment.laneRegister + Math.floor(slot / waveSize), lane = INLINE_ZERO + slot % waveSize;
    if (to >= FIRST_SLOT) this.#push("v_writelane_b32", register, from, lane);
    else this.#push("v_readlane_b32", to, register, lane);
  }

  #accessScratch(to: number, from: number): void {
    const offset = this.#frame + 4 * (Math.max(to, from) - FIRST_SLOT >> 1);
    // gfx9 has no scratch access without a register. A vector cycle is never in the spare, so that is free.
    const far = offset >= OFFSET_LIMIT || this.#program.target.major < 10, page = offset & -OFFSET_LIMIT;
    if (far) this.#push("s_mov_b32", this.#spare, page === 0 ? INLINE_ZERO : LITERAL).literal = page;
    const inst = to < FIRST_SLOT
      ? this.#push("scratch_load_dword", to, NONE)
      : this.#push("scratch_store_dword", NONE, NONE);
    if (to >= FIRST_SLOT) inst.data = from;
    if (far) inst.base = this.#spare;
    inst.offset = offset - page;
  }
}
