/**
 * Gives each group the lowest registers that are free all through its ranges. A range is never split, so no vector is
 * moved under an EXEC other than its own. If a file runs out, it is filled again with the most used groups first and
 * a few registers held back; the groups left over live in *slots*, and pass through those registers at each use.
 */
import { int32Table } from "../../../ir/side_tables.ts";
import { NONE, VCC_LO, VGPR0 } from "../../../isa/amd/operand.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { Entry } from "../entry.ts";
import { Kind, type MachineInst } from "../mir/instruction.ts";
import { dwordsOf, File, FIRST_REGISTER, isVirtual, offsetOf, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { alignmentOf, type Groups } from "./coalesce.ts";
import type { Liveness } from "./liveness.ts";
import { Occupancy } from "./occupancy.ts";
import type { Points } from "./points.ts";

/** A place is the code of a register, or from here on a slot: `FIRST_SLOT + 2 * index + file`. */
export const FIRST_SLOT = 1024;

/** A mask that lives longer than this many slots would keep several others out of VCC. */
const LONGEST_IN_VCC = 48;
/** The bits of a word of registers at which a group of each alignment may start. */
const STARTS = [0, -1, 0x55555555, 0, 0x11111111];
/** In LLVM's convention, a function may change this pair, and the registers of `mayChange`. */
const FUNCTION_SPARE = 40;
/** The fewest vector registers that spilled scalars must leave. */
const LEAST_VGPRS = 32;

function mayChange(file: File, register: number): boolean {
  if (file === File.vector) return register < 40 || (register & 8) === 0;
  return register >= 4 && register < 30 || register >= FUNCTION_SPARE + 2 && register < 96 && (register & 8) !== 0;
}

/** The most vector registers with which the largest workgroup still fits on the four SIMDs that it runs on. */
function vectorLimit({ kernel, waveSize, target: { major } }: Program): number {
  if (kernel === null) return 256;
  const threads = kernel.block === null ? kernel.maxThreads : kernel.block[0] * kernel.block[1] * kernel.block[2];
  const waves = Math.ceil(threads / waveSize / 4), scale = waveSize === 32 ? 2 : 1;
  const total = scale * (major < 10 ? 256 : major === 10 ? 512 : 768),
    granule = scale * (major < 10 ? 4 : major === 10 ? 8 : 12);
  return Math.min(256, Math.floor(total / waves / granule) * granule);
}

/** The registers of a file that an instruction would need if all its operands were spilled. */
function demandOf({ files }: Program, inst: MachineInst, file: File): number {
  const { dst, sdst, src0, src1, src2, src3, addr, data, data1, base, soffset, sampler, tied, nsa = [] } = inst;
  return [dst, sdst, src0, src1, src2, src3, addr, data, data1, base, soffset, sampler, tied, ...nsa].reduce(
    (sum, operand) => {
      if (!isVirtual(operand) || files[registerOf(operand)] !== file) return sum;
      return sum + dwordsOf(operand) + alignmentOf(file, dwordsOf(operand)) - 1;
    },
    0,
  );
}

/** Groups are served by rank: those that are fixed, those with a hint, wide ones, and then the rest. */
const RANKS = 4;

/** The place of every unit. */
export class Assignment {
  /** By unit; `NONE` for one that is spilled and never holds anything. */
  readonly places: Int32Array;
  /** By file: one more than the highest register given out, the first of those held back, and the number of slots. */
  readonly used = [0, 0];
  readonly heldBack = [NONE, NONE];
  readonly slots = [0, 0];
  /** The first of the vector registers whose lanes are the scalar slots. */
  readonly laneRegister: number;

  readonly #points: Points;
  readonly #liveness: Liveness;
  readonly #groups: Groups;
  /** Where the inputs are, unless spills turn out to need scratch. */
  readonly #entry: Entry;
  /** By group: its first register in its file or `NONE`, the one that would save a move, and its first and last slot. */
  readonly #bases: Int32Array;
  readonly #hints: Int32Array;
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;
  #occupancy = new Occupancy(0);
  /** A bit for each register that is not to be given out. */
  readonly #barred = int32Table(9);

  constructor(points: Points, liveness: Liveness, groups: Groups) {
    const { program, values } = points, { files, waveSize } = program;
    this.#points = points;
    this.#liveness = liveness;
    this.#groups = groups;
    this.#entry = new Entry(program, program.privateBytes > 0);
    this.places = int32Table(values.length).fill(NONE);
    this.#bases = int32Table(files.length);
    this.#hints = int32Table(files.length).fill(NONE);
    this.#starts = int32Table(files.length);
    this.#ends = int32Table(files.length);
    const needed = this.#gather();
    this.#findHints();
    const members = this.#inOrder(needed);
    this.#fill(File.scalar, members[File.scalar], program.target.generation.sgprs - 2);
    const laneRegisters = Math.ceil(this.slots[File.scalar] / waveSize), limit = vectorLimit(program) - laneRegisters;
    if (limit < LEAST_VGPRS) {
      throw new Refusal(`it keeps ${this.slots[File.scalar]} scalar values at once, which is too many`);
    }
    this.#fill(File.vector, members[File.vector], limit);
    this.#placeMembers();
    this.#coverInterface();
    this.laneRegister = VGPR0 + this.used[File.vector];
    this.used[File.vector] += laneRegisters;
  }

  /** A pair of scalar registers that nothing else has, given that the program starts with `given` of them. */
  spare(given: number): number {
    return this.#points.program.convention === "function"
      ? FUNCTION_SPARE
      : Math.max(this.used[File.scalar], given) + 1 & ~1;
  }

  /** The groups that hold anything. */
  #gather(): number[] {
    const { program: { files, widths }, firstUnit } = this.#points, { ranges, weights, isMask } = this.#liveness;
    const groups: number[] = [];
    for (let register = FIRST_REGISTER; register < files.length; register++) {
      const group = this.#groups.find(register);
      if (group !== register) {
        weights[group] += weights[register];
        isMask[group] |= isMask[register];
        continue;
      }
      let start = 2 ** 30, end = 0;
      for (let i = 0; i < widths[group]; i++) {
        const range = ranges[firstUnit[group] + i];
        if (range.length === 0) continue;
        start = Math.min(start, range[0]);
        end = Math.max(end, range[range.length - 2]);
      }
      this.#starts[group] = Math.min(start, end);
      this.#ends[group] = end;
      if (end > 0) groups.push(group);
    }
    return groups;
  }

  /** The groups of each file, by rank and then by start: single registers then need no more than are ever live at once. */
  #inOrder(groups: readonly number[]): number[][] {
    const { program: { files, widths, fixed }, insts } = this.#points, starts = this.#starts, hints = this.#hints;
    // By point, the first group that starts there; and by group, the next.
    const first = int32Table(insts.length), next = int32Table(files.length);
    for (let i = groups.length - 1; i >= 0; i--) {
      next[groups[i]] = first[starts[groups[i]] >> 1];
      first[starts[groups[i]] >> 1] = groups[i];
    }
    const lists: number[][] = [[], [], [], [], [], [], [], []];
    for (let point = 0; point < first.length; point++) {
      for (let group = first[point]; group !== 0; group = next[group]) {
        const rank = fixed[group] !== NONE ? 0 : hints[group] !== NONE ? 1 : widths[group] > 1 ? 2 : 3;
        lists[RANKS * files[group] + rank].push(group);
      }
    }
    return [0, RANKS].map((at) => lists[at].concat(lists[at + 1], lists[at + 2], lists[at + 3]));
  }

  #findHints(): void {
    const { program, to, from } = this.#points, { inputs, fixed, files } = program;
    const hint = (operand: number, code: number): void => {
      if (!isVirtual(operand) || code === NONE || code >= VGPR0 !== (files[registerOf(operand)] === File.vector)) {
        return;
      }
      const register = registerOf(operand), group = this.#groups.find(register);
      const base = code % VGPR0 - offsetOf(operand) - this.#groups.offsetIn(register);
      if (base >= 0 && this.#hints[group] === NONE) this.#hints[group] = base;
    };
    for (const input of inputs) hint(input.operand, this.#entry.codeOf(input));
    for (let move = 0; move < to.length; move++) {
      if (!isVirtual(to[move])) hint(from[move], to[move]);
      else if (fixed[registerOf(to[move])] !== NONE) hint(from[move], fixed[registerOf(to[move])] + offsetOf(to[move]));
    }
  }

  #fill(file: File, groups: number[], limit: number): void {
    const { program, insts } = this.#points, { widths, fixed } = program, { weights } = this.#liveness;
    const starts = this.#starts;
    this.#reset(file, limit);
    if (groups.every((group) => this.#assign(file, group))) return;

    if (program.convention === "function") throw new Refusal("a callable function that needs spills is not supported");
    const most = insts.reduce(
      (most, inst) => inst?.kind === Kind.real ? Math.max(most, demandOf(program, inst, file)) : most,
      2,
    );
    this.heldBack[file] = limit - most & ~3;
    const density = (group: number): number =>
      fixed[group] !== NONE ? Number.MAX_VALUE : weights[group] / widths[group] / (this.#ends[group] - starts[group]);
    this.#reset(file, this.heldBack[file]);
    this.#spill(file, groups.sort((a, b) => density(b) - density(a)).filter((group) => !this.#assign(file, group)));
    this.used[file] = limit;
  }

  #reset(file: File, limit: number): void {
    const { program: { convention }, insts } = this.#points;
    this.#occupancy = new Occupancy(2 * insts.length);
    this.used[file] = 0;
    for (let word = 0; word < this.#barred.length; word++) {
      this.#barred[word] = word < limit >> 5 ? 0 : word === limit >> 5 ? -1 << limit : -1;
    }
    for (let register = 0; convention === "function" && register < limit; register++) {
      if (!mayChange(file, register)) this.#barred[register >> 5] |= 1 << register;
    }
  }

  #assign(file: File, group: number): boolean {
    const { program: { fixed, widths, maskDwords }, firstUnit } = this.#points,
      { ranges, isMask, namesVcc } = this.#liveness;
    const hint = this.#hints[group], dwords = widths[group];
    let base = fixed[group] === NONE ? NONE : fixed[group] % VGPR0;
    if (base === NONE && file === File.scalar && dwords === maskDwords && !namesVcc) {
      const wanted = hint === VCC_LO ||
        isMask[group] === 1 && this.#ends[group] - this.#starts[group] <= LONGEST_IN_VCC;
      if (wanted && (this.#blocked(group, VCC_LO >> 5, false) >>> VCC_LO & 1) === 0) base = VCC_LO;
    }
    const starts = STARTS[alignmentOf(file, dwords)];
    if (base === NONE && hint !== NONE && (starts & ~this.#blocked(group, hint >> 5, true)) >>> hint & 1) base = hint;
    for (let word = 0; base === NONE && word < 8; word++) {
      const free = this.#barred[word] === -1 ? 0 : starts & ~this.#blocked(group, word, true);
      if (free !== 0) base = 32 * word + 31 - Math.clz32(free & -free);
    }
    this.#bases[group] = base;
    if (base === NONE) return false;
    for (let i = 0; i < dwords; i++) this.#occupancy.take(base + i, ranges[firstUnit[group] + i]);
    if (file === File.vector || base < VCC_LO) this.used[file] = Math.max(this.used[file], base + dwords);
    return true;
  }

  /** A bit for each of the registers from `32 * word` on at which a group cannot start. */
  #blocked(group: number, word: number, heedsBars: boolean): number {
    const { program: { widths }, firstUnit } = this.#points, { ranges } = this.#liveness, bars = heedsBars ? -1 : 0;
    let bits = 0;
    for (let i = 0; i < widths[group]; i++) {
      const range = ranges[firstUnit[group] + i];
      bits |= (this.#occupancy.taken(word, range) | this.#barred[word] & bars) >>> i;
      if (i > 0) bits |= (this.#occupancy.taken(word + 1, range) | this.#barred[word + 1] & bars) << 32 - i;
    }
    return bits;
  }

  /** Gives each dword a slot from its first write to its last read. */
  #spill(file: File, groups: readonly number[]): void {
    const { program: { widths }, firstUnit } = this.#points, { ranges } = this.#liveness;
    const units = groups.flatMap((group) => Array.from({ length: widths[group] }, (_, i) => firstUnit[group] + i))
      .filter((unit) => ranges[unit].length > 0);
    const endOf = (unit: number): number => ranges[unit][ranges[unit].length - 2];
    const ending = units.toSorted((a, b) => endOf(a) - endOf(b)), free: number[] = [];
    let ended = 0;
    for (const unit of units.sort((a, b) => ranges[a][0] - ranges[b][0])) {
      while (endOf(ending[ended]) <= ranges[unit][0]) free.push(this.places[ending[ended++]]);
      this.places[unit] = free.pop() ?? FIRST_SLOT + 2 * this.slots[file]++ + file;
    }
  }

  #placeMembers(): void {
    const { program: { files, widths }, firstUnit } = this.#points, { places } = this;
    for (let register = FIRST_REGISTER; register < files.length; register++) {
      const group = this.#groups.find(register), offset = this.#groups.offsetIn(register), base = this.#bases[group];
      const file = files[register], first = (file === File.vector ? VGPR0 : 0) + base + offset;
      for (let i = 0; i < widths[register]; i++) {
        places[firstUnit[register] + i] = base === NONE ? places[firstUnit[group] + offset + i] : first + i;
      }
      // One that never holds anything may still be read, from the first registers.
      if (this.#ends[group] === 0 && this.#liveness.weights[group] > 0) {
        this.used[file] = Math.max(this.used[file], widths[group]);
      }
    }
  }

  /** Counts the registers that inputs arrive in and results leave in. */
  #coverInterface(): void {
    const { program, to } = this.#points;
    const cover = (code: number): void => {
      if (code >= VGPR0) this.used[File.vector] = Math.max(this.used[File.vector], code - VGPR0 + 1);
      else if (code < VCC_LO) this.used[File.scalar] = Math.max(this.used[File.scalar], code + 1);
    };
    for (const input of program.inputs) {
      if (isVirtual(input.operand)) cover(this.#entry.codeOf(input) + dwordsOf(input.operand) - 1);
    }
    for (let move = 0; move < to.length; move++) if (!isVirtual(to[move])) cover(to[move]);
    cover(VGPR0);
  }
}
