/**
 * Finds the range of every unit, in one walk from the last point to the first. A scalar lives along the linear graph. A
 * vector lives along the logical one, which is all that one lane sees: values on the two sides of a divergent branch
 * can share a register, because each write is masked by EXEC.
 */
import { int32Table, uint8Table } from "../../../ir/side_tables.ts";
import { NONE, VCC_HI, VCC_LO } from "../../../isa/amd/operand.ts";
import { Kind, type MachineBlock, type MachineInst } from "../mir/instruction.ts";
import { dwordsOf, File, isVirtual, registerOf } from "../mir/operand.ts";
import { type Points, tiedOperand, UNDEFINED } from "./points.ts";
import { addSegment, EMPTY, type Range } from "./range.ts";

/** These write part of their result before they have read all their sources; the second kind only on gfx11. */
const [WRITES_EARLY, WRITES_EARLY_ON_GFX11] = [/^v_m?qsad/, /^v_mad_[iu]64_[iu]32$/];

/** A unit that lives in more blocks than this gets a range with no holes, which keeps the time linear. */
const MOST_BLOCKS = 128;

/** By block: the last of the loop that it heads, or 0; and the header of the loop around it, or 0. */
interface Loops {
  readonly ends: Int32Array;
  readonly outer: Int32Array;
}

function loopsOf(blocks: readonly MachineBlock[]): Loops {
  const ends = int32Table(blocks.length), outer = int32Table(blocks.length);
  let header = 0;
  for (const { id, linearPredecessors, logicalPredecessors } of blocks) {
    while (header > 0 && ends[header] < id) header = outer[header];
    outer[id] = header;
    for (const from of [...linearPredecessors, ...logicalPredecessors]) {
      if (from.id >= id) ends[header = id] = Math.max(ends[id], from.id);
    }
  }
  return { ends, outer };
}

/** The ranges of a program's units. */
export class Liveness {
  /** By unit. */
  readonly ranges: Range[];
  /** By move, whether anything reads what it writes. */
  readonly needed: Uint8Array;
  /** By register, how often it is read and written, with more weight inside loops. */
  readonly weights: number[];
  /** By register, whether VCC would let an instruction have a short encoding. */
  readonly isMask: Uint8Array;
  /** Whether the code names VCC itself, which then cannot be given out. */
  namesVcc = false;

  readonly #points: Points;
  /** By unit, the earliest block seen to read it, and the end of its last read there, or 0. */
  readonly #readIn: Int32Array;
  readonly #readEnd: Int32Array;
  /** By unit, one more than the index in `#reads` of its read in a later block: a block, an end and such a link. */
  readonly #laterRead: Int32Array;
  readonly #reads: number[] = [];
  /** By block, the unit last found to be live in it, and where that ends. */
  readonly #seen: Int32Array;
  readonly #liveEnd: Int32Array;
  /** The blocks that the unit at hand is live in. */
  readonly #live: Int32Array;
  #loops: Loops | null = null;
  #block = 0;
  #weight = 1;

  constructor(points: Points) {
    const { program: { blocks, files, inputs }, values, starts } = points;
    this.#points = points;
    this.ranges = new Array(values.length).fill(EMPTY);
    this.needed = uint8Table(points.to.length);
    this.weights = new Array(files.length).fill(0);
    this.isMask = uint8Table(files.length);
    this.#readIn = int32Table(values.length);
    this.#readEnd = int32Table(values.length);
    this.#laterRead = int32Table(values.length);
    this.#seen = int32Table(blocks.length).fill(-1);
    this.#liveEnd = int32Table(blocks.length);
    this.#live = int32Table(blocks.length);
    for (let id = blocks.length - 1; id >= 0; id--) {
      this.#block = id;
      this.#weight = 1 << 3 * Math.min(blocks[id].loopDepth, 8);
      for (let point = starts[id + 1] - 1; point > starts[id]; point--) this.#visit(point);
    }
    for (const { operand } of inputs) this.#write(operand, 1, false);
  }

  /** Whether anything reads a unit. */
  isRead(unit: number): boolean {
    return this.#readEnd[unit] !== 0;
  }

  #visit(point: number): void {
    const { insts, firstMove, to, from, firstCarrier, starts, values } = this.#points, inst = insts[point];
    const isReal = inst !== null && (inst.kind === Kind.real || inst.kind === Kind.dataAddress),
      written = 2 * point + 1;
    if (isReal) this.#instruction(inst, written);
    for (let move = firstMove[point]; move < firstMove[point + 1]; move++) {
      if (isVirtual(to[move])) {
        const unit = this.#points.unitOf(to[move]);
        if (isReal) this.#add(unit, written - 1, written, this.#points.valueMoved(move));
        else if (registerOf(to[move]) < firstCarrier) {
          this.#write(to[move], written, false);
          if (this.ranges[unit] === EMPTY) continue;
        } else this.#add(unit, written, 2 * starts[this.#block + 1], this.#points.valueMoved(move));
      }
      this.needed[move] = 1;
      if (registerOf(from[move]) < firstCarrier) this.#read(from[move], written);
      else {
        const unit = this.#points.unitOf(from[move]);
        this.#add(unit, 2 * starts[this.#block], written, values[unit]);
      }
    }
  }

  #add(unit: number, start: number, end: number, value: number): void {
    if (this.ranges[unit] === EMPTY) this.ranges[unit] = [start, end, value];
    else addSegment(this.ranges[unit], start, end, value);
  }

  #instruction(inst: MachineInst, written: number): void {
    const { opcode, dst, sdst, src2 } = inst, { target: { major }, waveSize } = this.#points.program;
    this.#write(dst, written, true);
    if (sdst !== NONE) this.#write(sdst, written, true);
    if (inst.kind !== Kind.real) return;
    const takesMask = opcode.src2.type === "mask";
    if (isVirtual(sdst)) this.isMask[registerOf(sdst)] = 1;
    if (takesMask && isVirtual(src2)) this.isMask[registerOf(src2)] = 1;
    // A source is kept from sharing a register with a result by living through the slot that writes it.
    const early = opcode.dst.dwords > 1 && opcode.format === "vop3" && opcode.src2.dwords > 1 &&
      (WRITES_EARLY.test(opcode.name) || major === 11 && WRITES_EARLY_ON_GFX11.test(opcode.name));
    // RDNA runs a wave of 64 as two halves, and the first would overwrite a scalar that the second reads.
    const halves = waveSize === 64 && major >= 10 && sdst !== NONE;
    this.#source(inst.src0, written, early, halves);
    this.#source(inst.src1, written, early, halves);
    if (src2 !== NONE) this.#source(src2, written, early, halves && !takesMask);
    if (inst.src3 !== NONE) this.#read(inst.src3, written);
    if (inst.hasMemoryOperands) this.#access(inst, written);
  }

  #access(inst: MachineInst, written: number): void {
    const { opcode, nsa } = inst, { major } = this.#points.program.target;
    // gfx9 may replay a scalar load after a page fault, when some of its result has arrived.
    const replayed = major < 10 && opcode.format === "smem" ? written + 1 : written;
    this.#read(inst.addr, written);
    if (inst.data !== tiedOperand(inst)) this.#read(inst.data, written);
    this.#read(inst.data1, written);
    this.#read(inst.base, replayed);
    this.#read(inst.soffset, replayed);
    this.#read(inst.sampler, written);
    for (let i = 0; nsa !== undefined && i < nsa.length; i++) this.#read(nsa[i], written);
  }

  #source(operand: number, written: number, lateVector: boolean, lateScalar: boolean): void {
    const late = (lateVector || lateScalar) && isVirtual(operand) &&
      (this.#points.program.files[registerOf(operand)] === File.vector ? lateVector : lateScalar);
    this.#read(operand, late ? written + 1 : written);
  }

  #read(operand: number, end: number): void {
    if (!isVirtual(operand)) return void (this.namesVcc ||= operand === VCC_LO || operand === VCC_HI);
    this.weights[registerOf(operand)] += this.#weight;
    for (let unit = this.#points.unitOf(operand), last = unit + dwordsOf(operand); unit < last; unit++) {
      if (this.#readEnd[unit] !== 0 && this.#readIn[unit] !== this.#block) {
        this.#laterRead[unit] = this.#reads.push(this.#readIn[unit], this.#readEnd[unit], this.#laterRead[unit]) - 2;
        this.#readEnd[unit] = 0;
      }
      this.#readIn[unit] = this.#block;
      this.#readEnd[unit] = Math.max(this.#readEnd[unit], end);
    }
  }

  /** Every read of a unit is later than its write, so its range is now known. */
  #write(operand: number, slot: number, evenIfUnread: boolean): void {
    if (!isVirtual(operand)) return void (this.namesVcc ||= operand === VCC_LO || operand === VCC_HI);
    const { values, program: { files } } = this.#points;
    this.weights[registerOf(operand)] += this.#weight;
    for (let unit = this.#points.unitOf(operand), last = unit + dwordsOf(operand); unit < last; unit++) {
      const end = this.#readEnd[unit];
      if (values[unit] === UNDEFINED || this.ranges[unit] !== EMPTY) continue;
      if (end === 0) {
        if (evenIfUnread) this.ranges[unit] = [slot, slot + 1, values[unit]];
      } else if (this.#laterRead[unit] === 0 && this.#readIn[unit] === this.#block) {
        this.ranges[unit] = [slot, end, values[unit]];
      } else this.#spread(unit, slot, files[registerOf(operand)]);
    }
  }

  /** Makes a unit live from its write to the last of some blocks, and through each loop that it enters to get there. */
  #span(unit: number, slot: number, live: Int32Array): void {
    const { program: { blocks }, starts, values } = this.#points, { ends, outer } = this.#loops ??= loopsOf(blocks);
    const last = live.reduce((a, b) => Math.max(a, b));
    let end = this.#liveEnd[last];
    for (let header = ends[last] > 0 ? last : outer[last]; header > this.#block; header = outer[header]) {
      end = 2 * starts[ends[header] + 1];
    }
    this.ranges[unit] = [slot, end, values[unit]];
  }

  /** Notes that a unit is live in a block up to `end`, and gives how many blocks it is now known to be live in. */
  #reach(unit: number, id: number, end: number, count: number): number {
    const isNew = this.#seen[id] !== unit;
    if (isNew || end > this.#liveEnd[id]) this.#liveEnd[id] = end;
    if (!isNew) return count;
    this.#seen[id] = unit;
    this.#live[count] = id;
    return count + 1;
  }

  /** Follows each read back to the write. */
  #spread(unit: number, slot: number, file: File): void {
    const { program: { blocks }, starts, values } = this.#points, home = this.#block, live = this.#live;
    let count = this.#reach(unit, this.#readIn[unit], this.#readEnd[unit], this.#reach(unit, home, slot + 1, 0));
    for (let link = this.#laterRead[unit]; link !== 0; link = this.#reads[link + 1]) {
      count = this.#reach(unit, this.#reads[link - 1], this.#reads[link], count);
    }
    for (let i = 1; i < count; i++) {
      if (count > MOST_BLOCKS) return this.#span(unit, slot, live.subarray(0, count));
      const from = file === File.vector ? blocks[live[i]].logicalPredecessors : blocks[live[i]].linearPredecessors;
      for (let k = 0; k < from.length; k++) count = this.#reach(unit, from[k].id, 2 * starts[from[k].id + 1], count);
    }
    // Few blocks lie between those that it lives in, unless it jumps over a large region.
    let last = home;
    for (let i = 1; i < count; i++) last = Math.max(last, live[i]);
    if (last - home > 16 * MOST_BLOCKS) return this.#span(unit, slot, live.subarray(0, count));
    const range = this.ranges[unit] = [slot, this.#liveEnd[home], values[unit]];
    for (let id = home + 1; id <= last; id++) {
      if (this.#seen[id] !== unit) continue;
      if (range[range.length - 2] === 2 * starts[id]) range[range.length - 2] = this.#liveEnd[id];
      else range.push(2 * starts[id], this.#liveEnd[id], values[unit]);
    }
  }
}
