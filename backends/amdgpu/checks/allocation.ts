/**
 * Follows values through the allocated registers. It knows nothing of how they were chosen: it remembers which value
 * each operand named, and walks the new code backwards with a *demand* for each place, the value that something later
 * expects to find there. A move passes a demand on to its source, and a write must meet it.
 */
import { int32Table, uint8Table } from "../../../ir/side_tables.ts";
import { constantLow, inlineInteger, isConstant, NONE, NULL, VCC_HI, VGPR0 } from "../../../isa/amd/operand.ts";
import { Entry } from "../entry.ts";
import { Kind, type MachineBlock, type MachineInst } from "../mir/instruction.ts";
import { dwordsOf, File, isVirtual, offsetOf, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import type { MachineGuarantee, MachineViolation } from "../mir/stage.ts";

/** A value is a dword of a virtual register, as `16 * register + offset`, or a negative number for a constant. */
const ANYTHING = 0;
/** Places from here on are lanes of vector registers, if even, and dwords of scratch, if odd. */
const MEMORY = 512;
/** The operands of an instruction: two results, then `tied`, then ten sources. */
const [RESULTS, TIED, OPERANDS] = [2, 2, 13];

// deno-fmt-ignore
function listOperands(i: MachineInst, out: Int32Array, at: number): void {
  out[at] = i.dst; out[at + 1] = i.sdst; out[at + 2] = i.tied; out[at + 3] = i.src0; out[at + 4] = i.src1;
  out[at + 5] = i.src2; out[at + 6] = i.src3; out[at + 7] = i.addr; out[at + 8] = i.data; out[at + 9] = i.data1;
  out[at + 10] = i.base; out[at + 11] = i.soffset; out[at + 12] = i.sampler;
}

function isVectorPlace(place: number): boolean {
  return place < MEMORY ? place >= VGPR0 : (place & 1) === 1;
}

/** What the program said before allocation. */
class Original {
  /** The instructions that must survive, in order, with their operands; and by block, the index of its first. */
  readonly insts: MachineInst[] = [];
  readonly operands: Int32Array;
  readonly firsts: number[] = [];
  /** By index in `insts`, the operands that are in a list. */
  readonly lists = new Map<number, readonly number[]>();
  /** By virtual register, the phi that writes it, and one more than the id of its block. */
  readonly phis: (MachineInst | undefined)[];
  readonly phiBlocks: Int32Array;
  /** By virtual register that a `join` writes, the value of each dword. */
  readonly #joined: (number[] | undefined)[];
  readonly #constants = new Map<number, number>();

  constructor({ blocks, files }: Program) {
    this.phis = new Array(files.length).fill(undefined);
    this.phiBlocks = int32Table(files.length);
    this.#joined = new Array(files.length).fill(undefined);
    for (const { id, phis, head, body, tail } of blocks) {
      this.firsts.push(this.insts.length);
      for (const phi of phis) {
        this.phis[registerOf(phi.dst)] = phi;
        this.phiBlocks[registerOf(phi.dst)] = id + 1;
      }
      for (const list of [head, body, tail]) for (const inst of list) this.#note(inst);
    }
    this.firsts.push(this.insts.length);
    this.operands = int32Table(OPERANDS * this.insts.length);
    this.insts.forEach((inst, index) => listOperands(inst, this.operands, OPERANDS * index));
  }

  /** The value in a dword of an operand. A physical register counts as a constant. */
  valueOf(operand: number, dword: number, literal: number): number {
    if (operand === NONE) return ANYTHING;
    if (isVirtual(operand)) {
      const register = registerOf(operand), offset = offsetOf(operand) + dword;
      return this.#joined[register]?.[offset] ?? 16 * register + offset;
    }
    const bits = isConstant(operand) ? constantLow(operand, literal, "b32") : 2 ** 32 + operand + dword;
    const key = isConstant(operand) && dword > 0 ? bits >> 31 : bits;
    if (!this.#constants.has(key)) this.#constants.set(key, ~this.#constants.size);
    return this.#constants.get(key)!;
  }

  #note(inst: MachineInst): void {
    if (inst.kind !== Kind.join) {
      const list = inst.nsa ?? inst.sources;
      if (list !== null) this.lists.set(this.insts.length, list);
      return void this.insts.push(inst);
    }
    const values: number[] = [];
    inst.sources!.forEach((source, k) => {
      for (let i = 0; i < (isVirtual(source) ? dwordsOf(source) : 1); i++) {
        values.push(this.valueOf(source, i, inst.literals?.[k] ?? inst.literal));
      }
    });
    this.#joined[registerOf(inst.dst)] = values;
  }
}

class Checker {
  readonly violations: MachineViolation[] = [];
  readonly #program: Program;
  readonly #original: Original;
  /** By block, a place and a value for each demand at its end, and whether it has yet to be walked with them. */
  readonly #atEnd: number[][];
  readonly #stale: Uint8Array;
  /** By place, the demand at the point that the walk has reached; and the places that may have one. */
  readonly #demands: Int32Array;
  readonly #places: number[] = [];
  #count = 0;
  readonly #now = int32Table(OPERANDS);
  #inst: MachineInst | undefined = undefined;
  #block = 0;
  /** The earliest block that a branch seen so far goes to. One that is walked while before it is in no loop. */
  #loopStart = Infinity;
  /** The first vector register that holds scalars in its lanes. */
  readonly #laneRegister: number;

  constructor(program: Program, original: Original) {
    const { vgprs, scalarSpills, scratchBytes } = program.allocation!, { blocks, waveSize } = program;
    this.#program = program;
    this.#original = original;
    this.#atEnd = blocks.map(() => []);
    this.#stale = uint8Table(blocks.length).fill(1);
    this.#laneRegister = VGPR0 + vgprs - Math.ceil(scalarSpills / waveSize);
    this.#demands = int32Table(MEMORY + 2 * Math.max(scalarSpills + waveSize, scratchBytes >> 2));
    for (let id; this.violations.length === 0 && (id = this.#stale.lastIndexOf(1)) >= 0;) {
      for (; id >= 0 && this.violations.length === 0; id--) if (this.#stale[id] === 1) this.#walk(blocks[id]);
    }
  }

  #fail(message: string): void {
    this.violations.push({ message: `${message} (in ^${this.#block})`, inst: this.#inst });
  }

  #describe(place: number): string {
    if (place < MEMORY) return place >= VGPR0 ? `v${place - VGPR0}` : `s${place}`;
    return place & 1 ? `scratch dword ${place - MEMORY >> 1}` : `spill lane ${place - MEMORY >> 1}`;
  }

  #name(value: number): string {
    return value < 0 ? "a constant" : `%${value >> 4}[${value & 15}]`;
  }

  #demand(place: number, value: number): void {
    const known = this.#demands[place];
    if (value === ANYTHING || known === value) return;
    if (known !== ANYTHING) {
      return this.#fail(
        `${this.#describe(place)} would have to hold both ${this.#name(known)} and ${this.#name(value)}`,
      );
    }
    this.#demands[place] = value;
    this.#places[this.#count++] = place;
  }

  /** Gives the demand for a place that is written, which ends there. */
  #take(place: number): number {
    const value = this.#demands[place];
    this.#demands[place] = ANYTHING;
    return value;
  }

  #meet(place: number, value: number): void {
    if (place >= this.#laneRegister && place < MEMORY) this.#fail(`${this.#describe(place)} holds spilled scalars`);
    const wanted = this.#take(place);
    if (wanted === ANYTHING || wanted === value) return;
    this.#fail(`it overwrites ${this.#describe(place)}, where ${this.#name(wanted)} is expected later`);
  }

  /** Ends all demands, and gives a place and a value for each. */
  #drain(): number[] {
    const all: number[] = [];
    for (let i = 0; i < this.#count; i++) {
      if (this.#demands[this.#places[i]] !== ANYTHING) all.push(this.#places[i], this.#take(this.#places[i]));
    }
    this.#count = 0;
    return all;
  }

  #walk(block: MachineBlock): void {
    const { insts, firsts } = this.#original, { id, head, body, tail } = block, atEnd = this.#atEnd[id];
    this.#stale[id] = 0;
    this.#block = id;
    for (let i = 0; i < atEnd.length; i += 2) this.#demand(atEnd[i], atEnd[i + 1]);
    for (const successor of block.linearSuccessors) this.#loopStart = Math.min(this.#loopStart, successor.id);
    if (id < this.#loopStart) this.#atEnd[id] = [];
    let next = firsts[id + 1] - 1;
    for (let part = 0; part < 3; part++) {
      const list = part === 0 ? tail : part === 1 ? body : head;
      for (let i = list.length - 1; i >= 0; i--) {
        this.#inst = list[i];
        if (next >= firsts[id] && list[i] === insts[next]) this.#survivor(list[i], next--);
        else {
          const masked = list === body || insts[next + 1]?.kind === Kind.leave;
          this.#inserted(list[i], list[i - 1], masked);
        }
      }
    }
    this.#inst = next >= firsts[id] ? insts[next] : undefined;
    if (next >= firsts[id]) this.#fail("it has been lost, or is out of order");
    if (id === 0) return this.#enter();
    const atStart = this.#drain();
    const { linearPredecessors: linear, logicalPredecessors: logical } = block;
    for (let i = 0; i < linear.length; i++) this.#pass(atStart, id, linear[i], i, false);
    for (let i = 0; i < logical.length; i++) this.#pass(atStart, id, logical[i], i, true);
    for (let i = 0; block.logicalPredecessors.length === 0 && i < atStart.length; i += 2) {
      if (isVectorPlace(atStart[i])) this.#fail(`no lane can bring ${this.#name(atStart[i + 1])} here`);
    }
  }

  #enter(): void {
    const program = this.#program, entry = new Entry(program, program.allocation!.scratchBytes > 0);
    for (const input of program.inputs) {
      for (let i = 0; isVirtual(input.operand) && i < dwordsOf(input.operand); i++) {
        this.#meet(entry.codeOf(input) + i, this.#original.valueOf(input.operand, i, 0));
      }
    }
    const [place, value] = this.#drain();
    if (place !== undefined) this.#fail(`on some path, nothing puts ${this.#name(value)} in ${this.#describe(place)}`);
  }

  /** Adds the demands of one file at the start of a block to those at the end of a predecessor. */
  #pass(atStart: readonly number[], id: number, from: MachineBlock, index: number, vector: boolean): void {
    const original = this.#original, atEnd = this.#atEnd[from.id];
    for (let i = 0; i < atEnd.length; i += 2) this.#demand(atEnd[i], atEnd[i + 1]);
    for (let i = 0; i < atStart.length; i += 2) {
      let value = atStart[i + 1];
      if (isVectorPlace(atStart[i]) !== vector) continue;
      if (value > 0 && original.phiBlocks[value >> 4] === id + 1) {
        const { sources, literals, literal } = original.phis[value >> 4]!;
        if ((this.#program.files[value >> 4] === File.vector) !== vector) this.#fail("a phi is in the wrong file");
        else value = original.valueOf(sources![index], value & 15, literals?.[index] ?? literal);
      }
      this.#demand(atStart[i], value);
    }
    this.#atEnd[from.id] = this.#drain();
    if (this.#atEnd[from.id].length > atEnd.length) this.#stale[from.id] = 1;
  }

  #survivor(inst: MachineInst, index: number): void {
    const original = this.#original, now = this.#now, { fixed, outputs, files } = this.#program;
    listOperands(inst, now, 0);
    for (let k = 0; k < OPERANDS; k++) {
      const before = original.operands[OPERANDS * index + k], place = k === TIED ? inst.dst : now[k];
      if (before === NONE) continue;
      if (!isVirtual(before)) {
        if (k < RESULTS && place !== NULL) {
          for (let i = 0; i < (k === 0 ? inst.dstDwords : inst.sdstDwords); i++) this.#meet(place + i, ANYTHING);
        } else if (k === TIED || k > TIED && place !== before) {
          this.#demand(place, original.valueOf(before, 0, inst.literal));
        }
        continue;
      }
      const register = registerOf(before), isVector = files[register] === File.vector;
      const inFile = isVector ? place >= VGPR0 && place < MEMORY : place >= 0 && place <= VCC_HI;
      const misplaced = fixed[register] === NONE ? !inFile : place !== fixed[register] + offsetOf(before);
      if (misplaced && k !== TIED && place !== inst.dst || isVirtual(place)) {
        return this.#fail(`%${register} is not in a register that it may have`);
      }
      for (let i = 0; i < dwordsOf(before); i++) {
        if (k < RESULTS) this.#meet(place + i, original.valueOf(before, i, 0));
        else this.#demand(place + i, original.valueOf(before, i, 0));
      }
    }
    if (inst.nsa === undefined && inst.kind !== Kind.leave) return;
    original.lists.get(index)?.forEach((before, k) => {
      for (let i = 0; i < (isVirtual(before) ? dwordsOf(before) : 1); i++) {
        this.#demand((inst.nsa ?? outputs)[k] + i, original.valueOf(before, i, inst.literals?.[k] ?? inst.literal));
      }
    });
  }

  #move(to: number, from: number, dword: number, literal: number): void {
    const isPlace = from >= VGPR0 || from <= VCC_HI;
    if (to >= this.#laneRegister && to < MEMORY) this.#fail(`${this.#describe(to)} holds spilled scalars`);
    if (isPlace) this.#demand(from + dword, this.#take(to + dword));
    else this.#meet(to + dword, this.#original.valueOf(from, dword, literal));
  }

  #lane(register: number, lane: number): number {
    if (register < this.#laneRegister) this.#fail(`${this.#describe(register)} is not kept for spilled scalars`);
    return MEMORY + 2 * (Math.max(register - this.#laneRegister, 0) * this.#program.waveSize + inlineInteger(lane));
  }

  /** A scalar address must be set by the instruction just before. */
  #scratch({ base, offset }: MachineInst, previous: MachineInst | undefined): number {
    const isSet = previous?.opcode.meaning === "s_mov_b32" && previous.dst === base && isConstant(previous.src0);
    const address = offset + (base === NONE ? 0 : isSet ? constantLow(previous.src0, previous.literal, "b32") : NaN);
    const { privateBytes, allocation } = this.#program;
    if (address >= privateBytes && address < allocation!.scratchBytes) return MEMORY + 2 * (address >> 2) + 1;
    this.#fail("it is outside the scratch memory that is kept for spills");
    return MEMORY + 1;
  }

  /** @param masked Whether EXEC there has the block's own lanes. */
  #inserted(inst: MachineInst, previous: MachineInst | undefined, masked: boolean): void {
    const { opcode: { meaning }, dst, src0, src1, literal } = inst;
    if (!masked && (inst.data !== NONE || dst >= VGPR0 && meaning !== "v_writelane_b32")) {
      this.#fail("it moves a vector where EXEC may have other lanes");
    }
    switch (meaning) {
      case "s_mov_b64":
        this.#move(dst, src0, 1, literal);
        return this.#move(dst, src0, 0, literal);
      case "s_mov_b32":
      case "v_mov_b32":
        return this.#move(dst, src0, 0, literal);
      case "v_swap_b32": {
        const first = this.#take(dst), second = this.#take(src0);
        this.#demand(src0, first);
        return this.#demand(dst, second);
      }
      case "v_writelane_b32":
        return this.#move(this.#lane(dst, src1), src0, 0, literal);
      case "v_readlane_b32":
        return this.#move(dst, this.#lane(src0, src1), 0, 0);
      case "scratch_store_dword":
        return this.#move(this.#scratch(inst, previous), inst.data, 0, 0);
      case "scratch_load_dword":
        return this.#move(dst, this.#scratch(inst, previous), 0, 0);
      default:
        if (dst !== NONE) this.#meet(dst, ANYTHING);
    }
  }
}

/** Every operand holds, on every path, the value that it named before allocation. */
export const valuesPreserved: MachineGuarantee = {
  name: "values-preserved",
  summary: "Every operand holds, on every path, the value that it named before registers were allocated.",
  watch(program) {
    const original = new Original(program);
    return () => new Checker(program, original).violations;
  },
};
