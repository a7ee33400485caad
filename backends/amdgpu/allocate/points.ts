/**
 * Numbers a program's instructions, and takes it out of SSA without changing it. Every pseudo-instruction and tie
 * becomes a parallel move of dwords. A phi gets a register of its own, its *carrier*, which each predecessor writes and
 * which is then copied to the phi's result (Sreedhar's first method), so that no edge needs splitting:
 *
 *     ^1: ...                      ^1: ...; p = a
 *     ^2: x = phi a, b      =>     ^2: x = p; ...; p = b
 *
 * A *unit* is one dword of a virtual register. Its *value* is the unit that it is a copy of; two units that hold one
 * value may share a register (Boissinot et al., "Revisiting out-of-SSA translation").
 */
import { int32Table } from "../../../ir/side_tables.ts";
import { INLINE_64, INLINE_MINUS_16, INLINE_ZERO, NONE } from "../../../isa/amd/operand.ts";
import { Kind, type MachineBlock, type MachineInst } from "../mir/instruction.ts";
import { dwordsOf, File, isVirtual, offsetOf, part, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";

/** The value of a unit that may hold anything. */
export const UNDEFINED = -1;

const MINUS_ONE = INLINE_64 + 1;

/** The operand whose value an instruction's `dst` must hold before it, or `NONE`. */
export function tiedOperand({ opcode, tied, dst, src0, src2, data }: MachineInst): number {
  if (tied !== NONE || dst === NONE) return tied;
  if (opcode.src2.file === "dst") return src2;
  if (data === NONE) return opcode.format === "sopk" ? src0 : NONE;
  return opcode.format === "mubuf" || opcode.format === "mimg" ? data : NONE;
}

/** A block has a point for its start, one for each instruction, and one for the moves at each end of its body. */
export class Points {
  readonly program: Program;
  /** By point, its instruction, if it has one. */
  readonly insts: (MachineInst | null)[];
  /** By block, its first point; and last, the number of points. */
  readonly starts: number[] = [];
  /** By point, the index of its first move; and last, the number of moves. */
  readonly firstMove: Int32Array;
  /** By move, two operands of one dword, and the bits of a source that is `LITERAL`. */
  readonly to: number[] = [];
  readonly from: number[] = [];
  readonly literals: number[] = [];
  /** By register, its first unit; and last, the number of units. */
  readonly firstUnit: Int32Array;
  /** By unit. */
  readonly values: Int32Array;
  /** Registers from this one on are carriers. */
  readonly firstCarrier: number;
  /** By block, the operand of the carrier of each phi. */
  readonly #carriers: number[][];
  #count = 0;

  constructor(program: Program) {
    const { blocks, widths, files } = program;
    this.program = program;
    this.firstCarrier = files.length;
    this.#carriers = blocks.map(({ phis }) =>
      phis.map(({ dst }) => program.register(files[registerOf(dst)], dwordsOf(dst)))
    );
    let points = 0;
    for (const { head, body, tail } of blocks) {
      points += 3 + head.length + body.length + tail.length;
      for (const inst of body) {
        // A compare-and-swap returns its result over the start of its data.
        if (inst.data === NONE || !isVirtual(inst.dst) || tiedOperand(inst) !== inst.data) continue;
        widths[registerOf(inst.dst)] = dwordsOf(inst.data);
      }
    }
    this.insts = new Array(points);
    this.firstMove = int32Table(points + 1);
    this.firstUnit = int32Table(widths.length + 1);
    for (let register = 0; register < widths.length; register++) {
      this.firstUnit[register + 1] = this.firstUnit[register] + widths[register];
    }
    this.values = int32Table(this.firstUnit[widths.length]);
    for (let unit = 0; unit < this.values.length; unit++) this.values[unit] = unit;
    const sources = this.#phiSources();
    for (const block of blocks) this.#number(block, sources[block.id]);
    this.starts.push(points);
    this.firstMove[points] = this.to.length;
  }

  /** The first unit of a virtual operand. */
  unitOf(operand: number): number {
    return this.firstUnit[registerOf(operand)] + offsetOf(operand);
  }

  /** The value that a move gives its destination. A copy to the other file is a new one. */
  valueMoved(move: number): number {
    const from = this.from[move], to = this.to[move], { files } = this.program;
    const copies = isVirtual(from) && files[registerOf(from)] === files[registerOf(to)];
    return copies ? this.values[this.unitOf(from)] : this.values.length + move;
  }

  /** By block, a carrier, a source and a literal for each phi that it leads to. */
  #phiSources(): (number[] | undefined)[] {
    const { blocks, files } = this.program, sources = new Array<number[] | undefined>(blocks.length).fill(undefined);
    for (const { id, phis, logicalPredecessors, linearPredecessors } of blocks) {
      for (let k = 0; k < phis.length; k++) {
        const phi = phis[k],
          from = files[registerOf(phi.dst)] === File.vector ? logicalPredecessors : linearPredecessors;
        for (let i = 0; i < from.length; i++) {
          (sources[from[i].id] ??= []).push(this.#carriers[id][k], phi.sources![i], phi.literals?.[i] ?? phi.literal);
        }
      }
    }
    return sources;
  }

  #number({ id, phis, head, body, tail }: MachineBlock, sources: number[] | undefined): void {
    this.starts.push(this.#count);
    this.#point(null);
    for (const inst of head) this.#instruction(inst);
    this.#point(null);
    for (let k = 0; k < phis.length; k++) this.#copy(phis[k].dst, this.#carriers[id][k], 0);
    for (const inst of body) this.#instruction(inst);
    this.#point(null);
    for (let i = 0; sources !== undefined && i < sources.length; i += 3) {
      this.#copy(sources[i], sources[i + 1], sources[i + 2]);
    }
    for (const inst of tail) this.#instruction(inst);
  }

  #point(inst: MachineInst | null): void {
    this.insts[this.#count] = inst;
    this.firstMove[this.#count++] = this.to.length;
  }

  #instruction(inst: MachineInst): void {
    this.#point(inst);
    const { kind, dst, sources } = inst;
    if (kind === Kind.real) {
      const tied = tiedOperand(inst);
      if (tied === NONE) return;
      for (let i = 0; i < (isVirtual(tied) ? dwordsOf(tied) : 1); i++) {
        this.#move(part(dst, i), part(tied, i), inst.literal);
      }
    } else if (kind === Kind.join || kind === Kind.leave) {
      for (let k = 0, at = 0; k < sources!.length; k++) {
        const source = sources![k], literal = inst.literals?.[k] ?? inst.literal;
        for (let i = 0; i < (isVirtual(source) ? dwordsOf(source) : 1); i++, at++) {
          const to = kind === Kind.join ? part(dst, at) : this.program.outputs[k] + i;
          const moved = this.#move(to, part(source, i), literal);
          if (isVirtual(to)) this.values[this.unitOf(to)] = moved ? this.valueMoved(this.to.length - 1) : UNDEFINED;
        }
      }
    }
  }

  /** Copies a whole register to or from a carrier. */
  #copy(to: number, from: number, literal: number): void {
    const sign = from > INLINE_64 && from <= INLINE_MINUS_16 ? MINUS_ONE : INLINE_ZERO;
    for (let i = 0; from !== NONE && i < dwordsOf(to); i++) {
      this.#move(part(to, i), isVirtual(from) || from < INLINE_ZERO ? part(from, i) : i === 0 ? from : sign, literal);
      if (registerOf(from) >= this.firstCarrier) this.values[this.unitOf(to) + i] = this.unitOf(from) + i;
    }
  }

  /** Adds a move, unless there is nothing to move. */
  #move(to: number, from: number, literal: number): boolean {
    if (from === NONE || isVirtual(from) && this.values[this.unitOf(from)] === UNDEFINED) return false;
    this.to.push(to);
    this.from.push(from);
    this.literals.push(literal);
    return true;
  }
}
