/**
 * The state of one function's selection: where each IR value is, and what is known of it.
 *
 * A value is one word, or two if it has 64 bits; a boolean is a lane mask. A result goes in scalar registers whenever
 * its operands are there and the scalar unit can compute it, so only phis need to be told where to be. A value of 8 or
 * 16 bits has anything above them, unless a `Fact` says otherwise.
 *
 * Every instruction is selected, in order. A pattern that takes in its operands' instructions leaves their code unused,
 * and `prune` removes that.
 */
import { accessesTo } from "../../../ir/accesses.ts";
import { type KnownBits, knownBits } from "../../../ir/analyses/known_bits.ts";
import { type Uniformity, uniformity } from "../../../ir/analyses/uniformity.ts";
import { type Uses, uses } from "../../../ir/analyses/uses.ts";
import type { Block } from "../../../ir/block.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import type { OpName } from "../../../ir/ops.ts";
import { int32Table, uint8Table } from "../../../ir/side_tables.ts";
import { bitWidth, lowMask, Type } from "../../../ir/types.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { File, part } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { isConstant, MachineBuilder, ONES, ZERO } from "./builder.ts";
import { Entry } from "./entry.ts";
import { Interference } from "./interference.ts";
import { ModeTracker } from "./mode.ts";

/** What may be known of a value's registers. */
export const Fact = {
  /** A narrow integer has zeros above it. */
  zeroExtended: 1,
  /** A narrow integer has its sign above it. */
  signExtended: 2,
  /** A mask has every bit set, or none. */
  whole: 4,
} as const;

/** Selects one instruction, and defines its value. */
export type Rule = (s: Selector, inst: Inst) => void;

/** Rules by op. */
export type Rules = { readonly [Name in OpName]?: Rule };

/** A loop that lanes leave at different times. */
export interface DivergentLoop {
  /** Whether selection has passed its end. */
  closed: boolean;
}

/** The names of an operation on masks, for a wave of 32 and of 64. */
export type MaskOp = readonly [string, string];

/** Selects a function's instructions. */
export class Selector extends MachineBuilder {
  readonly fn: Fn;
  readonly uniformity: Uniformity;
  readonly known: KnownBits;
  readonly uses: Uses;
  readonly entry: Entry;
  readonly mode: ModeTracker;
  readonly interference: Interference;
  /**
   * Whether global accesses are flat ones. Outside a kernel a generic pointer comes from elsewhere, with the hardware's
   * apertures and not the IR's. Wherever one is used, `lower-generic` has left an access to shared memory.
   */
  readonly usesFlat: boolean;
  /** By value id, its words and its bits of `Fact`. */
  private readonly lows: Int32Array;
  private readonly highs: Int32Array;
  private readonly facts: Uint8Array;
  /** By the id of a boolean, the `region` in which its mask is known to have only lanes of EXEC. */
  private readonly cleanIn: Int32Array;
  /** The IR block being selected. */
  block: Block | null = null;
  /** Stands for the set of lanes in EXEC. It changes at each side of a divergent branch, and in each divergent loop. */
  region = 1;
  /** By block id, the innermost divergent loop that it is in. */
  readonly loopOf: (DivergentLoop | null)[];

  constructor(fn: Fn, program: Program) {
    super(program);
    this.fn = fn;
    this.uniformity = uniformity(fn);
    this.known = knownBits(fn);
    this.uses = uses(fn);
    this.lows = int32Table(fn.idLimit).fill(NONE);
    this.highs = int32Table(fn.idLimit);
    this.facts = uint8Table(fn.idLimit);
    this.cleanIn = int32Table(fn.idLimit);
    this.loopOf = fn.blocks.map(() => null);
    this.usesFlat = program.convention !== "kernel" && accessesTo(fn, Space.shared).length > 0;
    this.entry = new Entry(this);
    this.mode = new ModeTracker(this, fn);
    this.interference = new Interference(fn);
  }

  /** A value's only word, its low one, or its mask. */
  low(value: Inst): number {
    if (value.block !== null) return this.lows[value.id];
    const { type, imm } = value;
    if (type === Type.i1) return imm === 0 ? ZERO : ONES;
    // With its sign above it, a small negative number is an inline constant.
    return this.constant(type === Type.i8 ? imm << 24 >> 24 : type === Type.i16 ? imm << 16 >> 16 : imm);
  }

  /** The high word of a value of 64 bits. */
  high(value: Inst): number {
    return value.block === null ? this.constant(value.aux) : this.highs[value.id];
  }

  /** A value as a source of its own width. */
  source(value: Inst): number {
    return bitWidth(value.type) === 64 ? this.pair(this.low(value), this.high(value)) : this.low(value);
  }

  /** A value in vector registers. */
  inRegisters(value: Inst): number {
    if (bitWidth(value.type) < 64) return this.toVector(this.low(value));
    return this.registerPair(File.vector, this.low(value), this.high(value));
  }

  /** Whether any word of a value is in a vector register. */
  inVector(value: Inst): boolean {
    return value.block !== null && (this.isVector(this.lows[value.id]) || this.isVector(this.highs[value.id]));
  }

  /** Whether a `Fact` holds of a value. */
  has(value: Inst, fact: number): boolean {
    return value.block === null ? fact === Fact.whole : (this.facts[value.id] & fact) !== 0;
  }

  /** An integer of up to 32 bits, widened to a word with zeros or with its sign. */
  extended(value: Inst, signed: boolean): number {
    const { type } = value, word = this.low(value), bits = bitWidth(type);
    if (bits >= 32 || this.has(value, signed ? Fact.signExtended : Fact.zeroExtended)) return word;
    if (isConstant(word)) {
      return this.constant(signed ? this.bitsOf(word) << 32 - bits >> 32 - bits : this.bitsOf(word) & lowMask(type));
    }
    const mask = this.constant(lowMask(type));
    const result = this.isVector(word)
      ? signed ? this.vector("v_bfe_i32", word, ZERO, this.constant(bits)) : this.vector("v_and_b32", mask, word)
      : signed
      ? this.scalar(bits === 8 ? "s_sext_i32_i8" : "s_sext_i32_i16", word)
      : this.scalar("s_and_b32", word, mask);
    // The widened word can stand for the value from here on, if this place dominates all its later uses.
    if (value.block === this.block) this.define(value, result, signed ? Fact.signExtended : Fact.zeroExtended);
    return result;
  }

  /** Gives a value of one word its place. */
  define(value: Inst, word: number, facts = 0): void {
    this.lows[value.id] = word;
    this.facts[value.id] = facts;
  }

  /** Gives a value of 64 bits its words. */
  defineWide(value: Inst, low: number, high: number): void {
    this.lows[value.id] = low;
    this.highs[value.id] = value.type === Type.i64 && this.known.highZeros(value) === -1 ? ZERO : high;
  }

  /** Gives a value a register of its own width. */
  defineIn(value: Inst, register: number): void {
    if (bitWidth(value.type) === 64) this.defineWide(value, part(register, 0), part(register, 1));
    else this.define(value, register);
  }

  /** Gives a boolean its mask. `clean` says that the lanes outside EXEC are zero there. */
  defineMask(value: Inst, mask: number, whole: boolean, clean: boolean): void {
    this.define(value, mask, whole || isConstant(mask) ? Fact.whole : 0);
    this.cleanIn[value.id] = clean ? this.region : 0;
  }

  /** Whether a boolean's mask has only lanes that are in EXEC. */
  isClean(value: Inst): boolean {
    return this.low(value) === ZERO || this.cleanIn[value.id] === this.region;
  }

  /** A scalar instruction on masks. */
  onMasks(names: MaskOp, a: number, b: number = NONE): number {
    return this.scalar(names[this.program.maskDwords - 1], a, b);
  }

  useCount(value: Inst): number {
    return this.uses.start[value.id + 1] - this.uses.start[value.id];
  }

  /**
   * Whether a value is made by this op, and a pattern may look at its operands. After a loop that lanes leave at different
   * times it may not: a scalar operand there holds what the last lanes computed.
   */
  is(value: Inst, op: OpInfo): boolean {
    return value.op === op && this.loopOf[value.block!.id]?.closed !== true;
  }

  /** The same, for a pattern that pays only if the value's own code goes away. */
  absorbs(value: Inst, op: OpInfo): boolean {
    return value.op === op && value.block === this.block && this.useCount(value) === 1;
  }

  /** How many of an integer's low bits may be set. */
  significantBits(value: Inst): number {
    return 32 - Math.clz32(~this.known.zeros(value));
  }
}
