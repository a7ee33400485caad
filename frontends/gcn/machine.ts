/**
 * The wave that instruction semantics are written against: its registers, and the builder for what is done with them.
 *
 * Every lane follows the scalar control flow, so cross-lane IR ops always see the whole wave, and EXEC is just a value.
 * Registers are named by the operand codes of `isa/amd/operand.ts`. Read every source before writing a destination.
 */
import type { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import { Flush, Round } from "../../ir/evaluate/float.ts";
import type { Fn } from "../../ir/function.ts";
import type { CubePart } from "../../ir/graphics/amd/cubes.ts";
import type { ImageDescriptor } from "../../ir/graphics/amd/image_descriptor.ts";
import type { Formats } from "../../ir/graphics/amd/site.ts";
import type { StageSetup } from "../../ir/graphics/amd/stage_setup.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Aperture } from "../../ir/memory.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { excludes, implies } from "../../ir/rewrites/logic.ts";
import { Type } from "../../ir/types.ts";
import { formatsOf } from "../../isa/amd/formats.ts";
import type { Generation } from "../../isa/amd/generation.ts";
import type { Instruction, WaveSize } from "../../isa/amd/instruction.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import type { FragmentState } from "./graphics/fragment_state.ts";
import type { Resources } from "./graphics/resources.ts";
import { directValue } from "./memory/direct.ts";
import { Cell, Kind, Mask, placeMask } from "./state/cell.ts";
import { ModeBit, ModeQuestion, type Modes } from "./state/mode.ts";
import { firstVectorSlot, sccSlot } from "./state/slot.ts";
import { Views } from "./state/views.ts";
import * as Code from "../../isa/amd/operand.ts";

/** What one opcode does. */
export type Semantics = (m: Machine, instruction: Instruction) => void;

const toSlot = firstVectorSlot - Code.VGPR0;

/** The state of a wave at the instruction being lifted. */
export class Machine {
  readonly b: Builder;
  readonly views: Views;
  readonly generation: Generation;
  readonly waveSize: WaveSize;
  /** How many vector registers the kernel has: the bound for relative indexing. */
  readonly vgprCount: number;
  /** The registers, by slot. */
  cells: Cell[];
  /** The values that the MODE register may have. */
  modes: Modes = [];
  /** By id, the possible values of what `s_getreg` has read from it. */
  readonly savedModes = new Map<number, Modes>();
  /** Whether the registers have ECC. */
  sramEcc = false;
  /** Whether the kernel synchronises its workgroup. */
  meets = false;
  /**
   * Whether it has an instruction that acquires what other workgroups release. From gfx10 on, that matters and is looked
   * for only if it `meets`.
   */
  acquires = false;
  /** Whether the kernel drops its scalar cache, so that what it loads through that may change while it runs. */
  rereads = false;
  readonly resources: Resources;
  readonly formats: Formats;
  /** Null in a compute kernel. */
  stage: StageSetup | null = null;
  /** Null but in a fragment stage. */
  fragment: FragmentState | null = null;
  /** By their words, the image descriptors that have been met. */
  readonly images = new Map<string, ImageDescriptor>();
  /** By id, the results of the `v_cube` instructions. */
  readonly cubeParts = new Map<number, CubePart>();
  /** The first instruction that reads an aperture through a null pointer: see `memory/scalar.ts`. */
  nullApertureRead: Instruction | null = null;
  /** The state of GPR indexing: see `state/indexing.ts`. */
  indexing = 0;
  /** The literal of the instruction being lifted. */
  literal = 0;
  /** Set by a conditional branch to whether it is taken, and by an indirect one to the low word of its target. */
  transfer: Inst | null = null;
  private readonly undefinedCell: Cell;
  /** The vector registers that `v_writelane` has written: their lanes are followed one by one. */
  private readonly spills: boolean[] = [];
  private execCache: { low: Cell | null; high: Cell | null; bit: Inst | null } = { low: null, high: null, bit: null };

  constructor(fn: Fn, generation: Generation, waveSize: WaveSize, vgprCount: number, resources: Resources) {
    this.resources = resources;
    this.formats = formatsOf(generation);
    this.b = new Builder(fn).atEnd(fn.entry);
    this.views = new Views(fn, waveSize);
    this.waveSize = waveSize;
    this.generation = generation;
    this.vgprCount = Math.min(vgprCount, Code.VGPR_COUNT);
    this.undefinedCell = this.wordCell(fn.undef(Type.i32));
    this.cells = new Array<Cell>(firstVectorSlot + vgprCount).fill(this.undefinedCell);
    this.cells[sccSlot] = this.wordCell(fn.undef(Type.i1));
  }

  /** Gives up on this instruction. The lifter adds where it is, and goes on to find the kernel's other problems. */
  refuse(message: string): never {
    throw new Refusal(message);
  }

  /** The lane's number in its wave. */
  laneId(): Inst {
    return this.views.laneId();
  }

  /** Where the executable, and so address 0 of the code, lies in memory. */
  executableAddress(): Inst {
    return this.views.executableAddress();
  }

  private newCell(kind: number): Cell {
    return new Cell(kind, this.b.block, this.b.origin);
  }

  private wordCell(word: Inst): Cell {
    const cell = this.newCell(Kind.word);
    cell.word = word;
    return cell;
  }

  // Scalar operands.

  private checkPair(code: number): void {
    if (code === Code.M0 || code === Code.EXEC_HI) this.refuse("a 64-bit operand cannot start at this register");
  }

  /** Any operand but a vector register, as an i32. `type` says how a constant widens. */
  scalar(code: number, type: Code.OperandType = "b32"): Inst {
    const { b } = this;
    if (code <= Code.EXEC_HI) return code === Code.NULL ? b.i32(0) : this.views.word(this.cells[code]);
    if (Code.isConstant(code)) return b.i32(Code.constantLow(code, this.literal, type));
    if (code === Code.SCC) return b.resize(this.scc(), Type.i32);
    if (code === Code.VCCZ) return b.resize(b.not(this.nonZero(Code.VCC_LO)), Type.i32);
    if (code === Code.EXECZ) return b.resize(b.not(this.nonZero(Code.EXEC_LO)), Type.i32);
    // Read as 32 bits, an aperture gives the low word of its base or limit.
    if (code === Code.SHARED_BASE || code === Code.PRIVATE_BASE) return b.i32(0);
    if (code === Code.SHARED_LIMIT || code === Code.PRIVATE_LIMIT) return b.i32(-1);
    if (code === Code.LDS_DIRECT) return directValue(this);
    return this.refuse(
      `this operand has no meaning in a ${this.stage === null ? "compute kernel" : "stage on a host"}`,
    );
  }

  /** The high word of any 64-bit operand but a vector register. */
  scalarHigh(code: number, type: Code.OperandType = "b64"): Inst {
    this.checkPair(code);
    if (code <= Code.EXEC_HI && code !== Code.NULL) return this.scalar(code + 1);
    if (Code.isConstant(code)) return this.b.i32(Code.constantHigh(code, this.literal, type));
    if (code === Code.SHARED_BASE || code === Code.SHARED_LIMIT) return this.b.i32(Aperture.shared);
    return this.b.i32(code === Code.PRIVATE_BASE || code === Code.PRIVATE_LIMIT ? Aperture.private : 0);
  }

  /** Any 64-bit operand but a vector register, as an i64. */
  scalar64(code: number, type: Code.OperandType = "b64"): Inst {
    return this.b.pack(this.scalar(code, type), this.scalarHigh(code, type));
  }

  /** Writes an i32, or an i64 to a pair. The value must be the same in every lane. */
  setScalar(code: number, value: Inst): void {
    if (code === Code.NULL) return;
    if (value.type !== Type.i64) return void (this.cells[code] = this.wordCell(value));
    this.checkPair(code);
    this.cells[code] = this.wordCell(this.b.low(value));
    this.cells[code + 1] = this.wordCell(this.b.high(value));
  }

  /** The low or high word of a scalar operand as a cell, to be moved without choosing a view of it. */
  scalarCell(code: number, high = false, type: Code.OperandType = "b32"): Cell {
    if (high) this.checkPair(code);
    if (code <= Code.EXEC_HI && code !== Code.NULL) return this.cells[code + +high];
    return this.wordCell(high ? this.scalarHigh(code, type) : this.scalar(code, type));
  }

  /** Puts a cell in a scalar register. */
  setScalarCell(code: number, cell: Cell): void {
    if (code !== Code.NULL) this.cells[code] = cell;
  }

  /** SCC, as an i1. */
  scc(): Inst {
    return this.views.word(this.cells[sccSlot], Type.i1);
  }

  /** Sets SCC to an i1, or to whether a wider integer or a mask is not zero. */
  setScc(value: Inst | Mask): void {
    const cell = this.cells[sccSlot] = this.newCell(Kind.nonZero);
    if (value instanceof Mask) cell.mask = value;
    else if (value.type === Type.i1) cell.word = value;
    else cell.value = value;
  }

  // Lane masks: one scalar register in a wave of 32, and a pair in a wave of 64.

  /** A scalar operand of the wave's width, with neither view chosen yet. */
  maskOperand(code: number): Mask {
    const wide = this.waveSize === 64, type = wide ? "b64" : "b32";
    const low = this.scalarCell(code, false, type), high = wide ? this.scalarCell(code, true, type) : null;
    return this.views.maskOf(low, high, this.b.block, this.b.origin);
  }

  /** `and`, `or`, `xor` or `not` of masks, or a `select` between them on a uniform condition. */
  combine(op: OpInfo, x: Mask, y: Mask = x, condition: Inst | null = null): Mask {
    return this.views.combine(op, x, y, condition, this.b.block, this.b.origin);
  }

  /** This lane's bit of a mask operand. */
  mask(code: number): Inst {
    return this.views.bit(this.maskOperand(code));
  }

  /** The same, but right only in the active lanes: the simpler value for a carry-in or a `v_cndmask`. */
  activeMask(code: number): Inst {
    const bit = this.mask(code);
    return bit.op === Op.and && implies(this.exec(), bit.a) ? bit.b : bit;
  }

  /** Writes a mask, or each lane's i1 to its bit. A vector instruction writes `exec & value`. */
  setMask(code: number, value: Inst | Mask): void {
    if (code === Code.NULL) return;
    if (this.waveSize === 64) this.checkPair(code);
    let mask = value as Mask;
    if (!(value instanceof Mask)) {
      mask = new Mask(this.b.block, this.b.origin);
      mask.bit = value;
      mask.fromLanes = true;
    }
    placeMask(this.cells, code, mask, this.waveSize / 32);
  }

  /** Whether a mask operand has any bit set. */
  nonZero(code: number): Inst {
    return this.views.nonZero(this.maskOperand(code), this.newCell(Kind.nonZero));
  }

  /** Whether this lane is active. */
  exec(): Inst {
    const cache = this.execCache, low = this.cells[Code.EXEC_LO], high = this.cells[Code.EXEC_HI];
    if (cache.low !== low || cache.high !== high || cache.bit === null) {
      cache.low = low;
      cache.high = high;
      cache.bit = this.mask(Code.EXEC_LO);
    }
    return cache.bit;
  }

  /** Goes on at the end of another block, with these registers. */
  enter(block: Block, cells: Cell[]): void {
    this.b.atEnd(block);
    this.cells = cells;
    this.execCache.bit = null;
  }

  // Vector registers.

  private vectorCell(code: number): Cell {
    return this.cells[code + toSlot] ?? this.undefinedCell;
  }

  /** A vector register as an i32 or f32. It is right only in the active lanes, which spares most selects. */
  vector(code: number, type: Type = Type.i32): Inst {
    let cell = this.vectorCell(code);
    if (cell.kind === Kind.masked) {
      const exec = this.exec();
      if (excludes(exec, cell.guard!)) cell = cell.old!;
      if (cell.kind === Kind.masked && implies(exec, cell.guard!)) return this.views.valueAs(cell, type);
    }
    return this.views.wordAs(cell, type);
  }

  /** A pair of vector registers as an i64, right only in the active lanes. */
  vector64(code: number): Inst {
    return this.b.pack(this.vector(code), this.vector(code + 1));
  }

  /** A vector register as an i32 or f32 that is right in every lane: for reading across lanes. */
  vectorInAllLanes(code: number, type: Type = Type.i32): Inst {
    const cell = this.vectorCell(code);
    // What an inactive lane has left of an interpolation would call for a host with barycentrics, to give garbage.
    if (cell.kind === Kind.masked && this.fragment?.holdsScraps(cell.old!) && implies(this.exec(), cell.guard!)) {
      return this.views.valueAs(cell, type);
    }
    return this.views.wordAs(cell, type);
  }

  /** What was last written to a vector register, in whichever lanes; null if that depends on the path. */
  lastWritten(code: number): Inst | null {
    const cell = this.vectorCell(code);
    return cell.kind === Kind.masked ? cell.value : cell.kind === Kind.word ? cell.word : null;
  }

  /** Writes an i32 or f32, or an i64 or f64 to a pair, in the lanes of `guard`: by default the active ones. */
  setVector(code: number, value: Inst, guard: Inst = this.exec()): void {
    if (value.type === Type.i64 || value.type === Type.f64) {
      const bits = this.b.bitcast(value, Type.i64);
      this.setVector(code, this.b.low(bits), guard);
      return this.setVector(code + 1, this.b.high(bits), guard);
    }
    if (guard.isZero) return;
    let old = this.vectorCell(code);
    if (old.kind === Kind.masked && implies(old.guard!, guard)) old = old.old!;
    if (guard.isAllOnes || (guard.op === Op.threadLive && (old === this.undefinedCell || this.stage !== null))) {
      return void (this.cells[code + toSlot] = this.wordCell(value));
    }
    const cell = this.cells[code + toSlot] = this.newCell(Kind.masked);
    cell.value = value;
    cell.guard = guard;
    cell.old = old;
  }

  /** Lends `use` the vector registers from `first` on, which lie past all that the kernel has. */
  withSpareRegisters(use: (first: number) => void): void {
    const { length } = this.cells;
    try {
      use(length - toSlot);
    } finally {
      this.cells.length = length;
    }
  }

  /** Lifts the halves of a dual instruction, neither of which sees what the other writes. */
  inParallel(firstDestination: number, first: () => void, second: () => void): void {
    const slot = firstDestination + toSlot, before = this.cells[slot];
    first();
    const after = this.cells[slot];
    this.cells[slot] = before;
    second();
    this.cells[slot] = after;
  }

  /** Copies one lane of a vector register, active or not, to a scalar one. `lane` is uniform, and taken modulo the wave. */
  readLane(destination: number, vgpr: number, lane: Inst): void {
    const { b } = this;
    if (!lane.isConstant || !this.spills[vgpr - Code.VGPR0]) {
      return this.setScalar(destination, b.binary(Op.shuffle, this.vectorInAllLanes(vgpr), lane));
    }
    const index = lane.imm & this.waveSize - 1;
    this.setScalarCell(destination, this.views.laneOf(this.vectorCell(vgpr), index, b.block, b.origin));
  }

  /** Copies a scalar operand to one lane of a vector register, active or not. */
  writeLane(vgpr: number, source: number, lane: Inst): void {
    const index = this.b.and(lane, this.waveSize - 1);
    if (!index.isConstant) return this.setVector(vgpr, this.scalar(source), this.b.eq(this.laneId(), index));
    const cell = this.newCell(Kind.laneWrite);
    cell.source = this.scalarCell(source);
    cell.index = index.imm;
    cell.old = this.vectorCell(vgpr);
    this.cells[vgpr + toSlot] = cell;
    this.spills[vgpr - Code.VGPR0] = true;
  }

  // The float mode.

  /** Some bits of the MODE register, from `ModeBit`. If they vary, the semantics are run again for each setting. */
  modeBits(first: number, count: number): number {
    const { modes } = this, mask = (1 << count) - 1 << first;
    for (let i = 1; i < modes.length; i++) if ((modes[i] ^ modes[0]) & mask) throw new ModeQuestion(mask);
    return (modes[0] & mask) >>> first;
  }

  /** The `Flush` that the mode gives an op on this float type. */
  flush(type: Type): number {
    // The mode's bits say what is kept: operands, then results.
    return Flush.both ^ this.modeBits(ModeBit.denormals + (type === Type.f32 ? 0 : 2), 2);
  }

  /** The `Round` that the mode gives an op on this float type. The two have their members in the same order. */
  direction(type: Type): number {
    return this.modeBits(ModeBit.round + (type === Type.f32 ? 0 : 2), 2) * Round.up;
  }

  /** Both together, for an op that rounds. */
  rounding(type: Type): number {
    return this.flush(type) | this.direction(type);
  }
}
