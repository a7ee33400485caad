/** Puts the assigned registers in the instructions, with the moves, reloads and stores that are left. */
import { NONE, VGPR0 } from "../../../isa/amd/operand.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { Entry } from "../entry.ts";
import { Kind, type MachineInst } from "../mir/instruction.ts";
import { dwordsOf, File, isVirtual, registerOf } from "../mir/operand.ts";
import type { Allocation } from "../mir/program.ts";
import { type Assignment, FIRST_SLOT } from "./assign.ts";
import { alignmentOf } from "./coalesce.ts";
import type { Liveness } from "./liveness.ts";
import { Mover } from "./moves.ts";
import { type Points, tiedOperand } from "./points.ts";

/** The most scratch memory that a lane has on every target. */
const MAX_SCRATCH_BYTES = 131056;

/** Whether the place of a virtual register is a real one. Otherwise it is spilled. */
const isRegister = (place: number): boolean => place < FIRST_SLOT && place !== NONE;

/** Rewrites one program. */
export class Rewriter {
  readonly allocation: Allocation;
  readonly #points: Points;
  readonly #liveness: Liveness;
  readonly #assignment: Assignment;
  readonly #entry: Entry;
  readonly #mover: Mover;
  /** For the instruction at hand: each spilled operand and the register that stands for it, and the next free ones. */
  readonly #standIns: number[] = [];
  readonly #taken = [0, 0];

  constructor(points: Points, liveness: Liveness, assignment: Assignment) {
    const { program } = points, { convention, target } = program, [scalarSpills, vectorSpills] = assignment.slots;
    const frame = program.privateBytes + 3 & ~3, scratchBytes = frame + 4 * vectorSpills;
    if (scratchBytes > MAX_SCRATCH_BYTES) {
      throw new Refusal(
        `it needs ${scratchBytes} bytes of private memory for each lane; the limit is ${MAX_SCRATCH_BYTES}`,
      );
    }
    if (scratchBytes > 0 && (convention === "function" || convention === "shader" && target.major < 11)) {
      throw new Refusal(`a ${convention} that needs private memory or spills is not supported on ${target.name}`);
    }
    this.#points = points;
    this.#liveness = liveness;
    this.#assignment = assignment;
    this.#entry = new Entry(program, scratchBytes > 0);
    const spare = assignment.spare(this.#entry.sgprs), [sgprs, vgprs] = assignment.used;
    this.#mover = new Mover(program, assignment, spare, frame);
    this.allocation = { sgprs: Math.max(sgprs, spare + 2), vgprs, spare, scalarSpills, vectorSpills, scratchBytes };
  }

  run(): void {
    const { program: { blocks }, starts } = this.#points;
    for (const block of blocks) {
      const body = starts[block.id] + 1 + block.head.length, tail = body + block.body.length + 2;
      if (block.phis.length > 0) block.phis = [];
      block.head = this.#list(starts[block.id] + 1, body, block.id === 0 ? this.#enter(File.scalar) : []);
      block.body = this.#list(body, tail, block.id === 0 ? this.#enter(File.vector) : []);
      block.tail = this.#list(tail, starts[block.id + 1], []);
    }
  }

  /** Vector inputs are moved after the head, which may turn more lanes on. */
  #enter(file: File): MachineInst[] {
    const mover = this.#mover, { places } = this.#assignment;
    mover.out = file === File.scalar ? this.#entry.prologue(mover.origin) : [];
    const { inputs, files } = this.#points.program;
    for (const input of inputs) {
      if (!isVirtual(input.operand) || files[registerOf(input.operand)] !== file) continue;
      if (inputs.find(({ operand }) => operand === input.operand) !== input) continue;
      for (let i = 0, unit = this.#points.unitOf(input.operand); i < dwordsOf(input.operand); i++, unit++) {
        if (this.#liveness.isRead(unit)) mover.add(places[unit], this.#entry.codeOf(input) + i, 0);
      }
    }
    mover.flush();
    return mover.out;
  }

  #list(first: number, end: number, out: MachineInst[]): MachineInst[] {
    const { insts, firstMove, to, from, literals } = this.#points, { needed } = this.#liveness, mover = this.#mover;
    mover.out = out;
    for (let point = first; point < end; point++) {
      const inst = insts[point];
      if (inst !== null) mover.origin = inst.origin;
      for (let move = firstMove[point]; move < firstMove[point + 1]; move++) {
        if (needed[move] === 1) mover.add(this.#placeOf(to[move]), this.#placeOf(from[move]), literals[move]);
      }
      mover.flush();
      if (inst !== null && inst.kind !== Kind.join) this.#instruction(inst);
    }
    return out;
  }

  #placeOf(operand: number): number {
    return isVirtual(operand) ? this.#assignment.places[this.#points.unitOf(operand)] : operand;
  }

  #instruction(inst: MachineInst): void {
    const { dst, sdst } = inst, tied = tiedOperand(inst), { format, src2 } = inst.opcode;
    if (tied === NONE) inst.dst = this.#register(dst, false);
    else {
      inst.dst = this.#register(isVirtual(tied) && isVirtual(dst) ? dst & ~15 | tied & 15 : dst, true);
      if (inst.tied !== NONE) inst.tied = inst.dst;
      if (src2.file === "dst") inst.src2 = inst.dst;
      else if (format === "sopk") inst.src0 = inst.dst;
      else if (inst.data === tied && (format === "mubuf" || format === "mimg")) inst.data = inst.dst;
    }
    if (sdst !== NONE) inst.sdst = this.#register(sdst, false);
    inst.src0 = this.#register(inst.src0, true);
    inst.src1 = this.#register(inst.src1, true);
    if (inst.src2 !== NONE) inst.src2 = this.#register(inst.src2, true);
    if (inst.src3 !== NONE) inst.src3 = this.#register(inst.src3, true);
    if (inst.hasMemoryOperands) this.#memoryOperands(inst);
    if (inst.kind === Kind.leave) inst.sources = [];
    this.#mover.out.push(inst);
    if (this.#standIns.length === 0) return;
    this.#transfer(dst, inst.dst, false);
    this.#transfer(sdst, inst.sdst, false);
    this.#standIns.length = this.#taken[File.scalar] = this.#taken[File.vector] = 0;
  }

  #memoryOperands(inst: MachineInst): void {
    inst.addr = this.#register(inst.addr, true);
    inst.data = this.#register(inst.data, true);
    inst.data1 = this.#register(inst.data1, true);
    inst.base = this.#register(inst.base, true);
    inst.soffset = this.#register(inst.soffset, true);
    inst.sampler = this.#register(inst.sampler, true);
    if (inst.nsa !== undefined) inst.nsa = inst.nsa.map((operand) => this.#register(operand, true));
  }

  #register(operand: number, isRead: boolean): number {
    if (!isVirtual(operand)) return operand;
    const place = this.#placeOf(operand);
    return isRegister(place) ? place : this.#standIn(operand, isRead);
  }

  #standIn(operand: number, isRead: boolean): number {
    const standIns = this.#standIns, file = this.#points.program.files[registerOf(operand)];
    for (let i = 0; i < standIns.length; i += 2) if (standIns[i] === operand) return standIns[i + 1];
    const alignment = alignmentOf(file, dwordsOf(operand)), index = this.#taken[file] + alignment - 1 & -alignment;
    const code = (file === File.vector ? VGPR0 : 0) + this.#assignment.heldBack[file] + index;
    this.#taken[file] = index + dwordsOf(operand);
    standIns.push(operand, code);
    if (isRead) this.#transfer(operand, code, true);
    return code;
  }

  /** Reloads a spilled operand into the registers from `code` on, or stores it from them. */
  #transfer(operand: number, code: number, reloads: boolean): void {
    if (!isVirtual(operand) || isRegister(this.#placeOf(operand))) return;
    for (let i = 0; i < dwordsOf(operand); i++) {
      const slot = this.#assignment.places[this.#points.unitOf(operand) + i];
      if (slot !== NONE) this.#mover.move(reloads ? code + i : slot, reloads ? slot : code + i, 0);
    }
  }
}
