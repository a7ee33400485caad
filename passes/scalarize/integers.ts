/** LLVM's integer arithmetic at any width. Every result has zeros above its width, and every operand must. */
import type { Builder, Operand } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import {
  addLimbs,
  divideLimbs,
  lessLimbs,
  multiplyLimbs,
  shiftLimbsLeft,
  shiftLimbsRight,
  subtractLimbs,
} from "./limbs.ts";
import { carrierOf, limbCount, type Pieces } from "./pieces.ts";

/** An integer of any width. */
export interface Int {
  readonly bits: number;
  readonly pieces: Pieces;
}

/** Builds integer operations. The two operands of each have one width. */
export class Integers {
  private readonly b: Builder;

  constructor(b: Builder) {
    this.b = b;
  }

  /** A native integer. */
  of(value: Inst): Int {
    return { bits: bitWidth(value.type), pieces: [value] };
  }

  /** A number, wrapped to a width. */
  constant(bits: number, value: number | bigint): Int {
    if (bits === 32 && typeof value === "number") return this.of(this.b.i32(value));
    const words: Inst[] = [];
    for (let rest = BigInt(value); words.length * 32 < bits; rest >>= 32n) {
      words.push(this.b.i32(Number(rest & 0xffffffffn)));
    }
    return this.fromWords(bits, words);
  }

  /** The bits as i32 words, the lowest first, with zeros or the sign above them in the last. */
  words(x: Int, signed = false): Pieces {
    const { b } = this, pieces = signed ? this.signExtended(x) : x.pieces, [first] = pieces;
    if (x.bits > 64) return pieces;
    return x.bits > 32 ? [b.low(first), b.high(first)] : [b.resize(first, Type.i32, signed)];
  }

  /** The low bits of some i32 words, which `fill` follows. */
  fromWords(bits: number, words: Pieces, fill: Inst = this.b.i32(0)): Int {
    const { b } = this;
    if (bits > 64) return this.wrap(bits, Array.from({ length: limbCount(bits) }, (_, i) => words[i] ?? fill));
    return this.wrap(bits, [bits > 32 ? b.pack(words[0], words[1] ?? fill) : b.resize(words[0], carrierOf(bits))]);
  }

  /** Cuts, or widens with zeros or with the sign. */
  resize(x: Int, bits: number, signed = false): Int {
    if (bits === x.bits) return x;
    const extendsSign = signed && bits > x.bits;
    if (bits <= 64 && x.bits <= 64) {
      const [value] = extendsSign ? this.signExtended(x) : x.pieces;
      const pieces = [this.b.resize(value, carrierOf(bits), extendsSign)];
      return bits > x.bits && !signed ? { bits, pieces } : this.wrap(bits, pieces);
    }
    const words = this.words(x, extendsSign);
    return this.fromWords(bits, words, extendsSign ? this.b.ashr(words[words.length - 1], 31) : undefined);
  }

  add(x: Int, y: Int): Int {
    return this.arithmetic(Op.add, Op.xor, addLimbs, x, y);
  }

  sub(x: Int, y: Int): Int {
    return this.arithmetic(Op.sub, Op.xor, subtractLimbs, x, y);
  }

  mul(x: Int, y: Int): Int {
    return this.arithmetic(Op.mul, Op.and, multiplyLimbs, x, y);
  }

  neg(x: Int): Int {
    return this.sub(this.constant(x.bits, 0), x);
  }

  udiv(x: Int, y: Int): Int {
    return this.divide(Op.udiv, x, y);
  }

  urem(x: Int, y: Int): Int {
    return this.divide(Op.urem, x, y);
  }

  sdiv(x: Int, y: Int): Int {
    if (x.bits <= 64) return this.divide(Op.sdiv, x, y);
    return this.negateIf(this.isNegative(this.xor(x, y)), this.udiv(this.abs(x), this.abs(y)));
  }

  srem(x: Int, y: Int): Int {
    if (x.bits <= 64) return this.divide(Op.srem, x, y);
    return this.negateIf(this.isNegative(x), this.urem(this.abs(x), this.abs(y)));
  }

  /** The magnitude, as an unsigned number. */
  abs(x: Int): Int {
    return this.negateIf(this.isNegative(x), x);
  }

  /** `condition ? -x : x`. */
  negateIf(condition: Inst, x: Int): Int {
    return this.select(condition, this.neg(x), x);
  }

  and(x: Int, y: Int): Int {
    return this.bitwise(Op.and, x, y);
  }

  or(x: Int, y: Int): Int {
    return this.bitwise(Op.or, x, y);
  }

  xor(x: Int, y: Int): Int {
    return this.bitwise(Op.xor, x, y);
  }

  not(x: Int): Int {
    return this.wrap(x.bits, x.pieces.map((piece) => this.b.not(piece)));
  }

  /** Like the other shifts, it takes an i32 count, and gives anything for one that is not below the width. */
  shl(x: Int, count: Operand): Int {
    const { b } = this, { bits, pieces } = x;
    if (bits === 1) return x;
    return this.wrap(bits, bits > 64 ? shiftLimbsLeft(b, pieces, this.count(count)) : [b.shl(pieces[0], count)]);
  }

  lshr(x: Int, count: Operand): Int {
    const { b } = this, { bits, pieces } = x;
    if (bits === 1) return x;
    if (bits <= 64) return { bits, pieces: [b.lshr(pieces[0], count)] };
    return { bits, pieces: shiftLimbsRight(b, pieces, this.count(count), b.i32(0)) };
  }

  ashr(x: Int, count: Operand): Int {
    const { b } = this, { bits } = x, pieces = this.signExtended(x);
    if (bits === 1) return x;
    if (bits <= 64) return this.wrap(bits, [b.ashr(pieces[0], count)]);
    return this.wrap(bits, shiftLimbsRight(b, pieces, this.count(count), b.ashr(pieces[pieces.length - 1], 31)));
  }

  /** An i1, by one of the predicates of `icmp`. */
  compare(predicate: string, x: Int, y: Int): Inst {
    const { b } = this, signed = predicate[0] === "s";
    if (predicate === "eq" || predicate === "ne") {
      if (x.bits === 1) return b.xor(b.xor(x.pieces[0], y.pieces[0]), +(predicate === "eq"));
      if (x.bits <= 64) return b.binary(Op[predicate], x.pieces[0], y.pieces[0]);
      return b.binary(Op[predicate], this.xor(x, y).pieces.reduce((any, limb) => b.or(any, limb)), 0);
    }
    if (predicate[1] === "g") [x, y] = [y, x];
    const strict = predicate[2] === "t";
    if (x.bits === 1) {
      return this.compare(predicate.replace("g", "l"), this.resize(x, 8, signed), this.resize(y, 8, signed));
    }
    if (x.bits <= 64) {
      if (!signed) return b.binary(strict ? Op.ult : Op.ule, x.pieces[0], y.pieces[0]);
      return b.binary(strict ? Op.slt : Op.sle, this.signExtended(x)[0], this.signExtended(y)[0]);
    }
    const less = strict ? lessLimbs(b, x.pieces, y.pieces) : b.not(lessLimbs(b, y.pieces, x.pieces));
    return signed ? b.xor(less, this.isNegative(this.xor(x, y))) : less;
  }

  /** The sign bit, as an i1. */
  isNegative(x: Int): Inst {
    return x.bits === 1 ? x.pieces[0] : this.b.slt(this.signExtended(x)[x.pieces.length - 1], 0);
  }

  /** `condition ? x : y`. */
  select(condition: Inst, x: Int, y: Int): Int {
    return { bits: x.bits, pieces: x.pieces.map((piece, i) => this.b.select(condition, piece, y.pieces[i])) };
  }

  /** The number of ones, as an i32. */
  popcount(x: Int): Inst {
    const { b } = this;
    return this.countable(x).reduce((sum, word) => b.add(sum, b.unary(Op.popcount, word)), b.i32(0));
  }

  /** The number of leading zeros, as an i32; the width for zero. */
  clz(x: Int): Inst {
    const words = this.countable(x);
    return this.b.sub(this.zeros(Op.clz, words), words.length * bitWidth(words[0].type) - x.bits);
  }

  /** The number of trailing zeros, as an i32; the width for zero. */
  ctz(x: Int): Inst {
    const count = this.zeros(Op.ctz, [...this.countable(x)].reverse());
    return x.bits % 32 === 0 ? count : this.b.binary(Op.umin, count, x.bits);
  }

  /** Words of a width that the counting ops take. */
  private countable(x: Int): Pieces {
    return x.bits > 32 ? x.pieces : this.words(x);
  }

  /** Counts zeros from the last word back. */
  private zeros(op: OpInfo, words: Pieces): Inst {
    const { b } = this;
    return words.slice(1).reduce(
      (count, word) => b.select(b.eq(word, 0), b.add(count, 32), b.unary(op, word)),
      b.unary(op, words[0]),
    );
  }

  private count(count: Operand): Inst {
    return typeof count === "number" ? this.b.i32(count) : count;
  }

  private bitwise(op: OpInfo, x: Int, y: Int): Int {
    return { bits: x.bits, pieces: x.pieces.map((piece, i) => this.b.binary(op, piece, y.pieces[i])) };
  }

  private arithmetic(op: OpInfo, onBit: OpInfo, onLimbs: typeof addLimbs, x: Int, y: Int): Int {
    if (x.bits > 64) return this.wrap(x.bits, onLimbs(this.b, x.pieces, y.pieces));
    return this.wrap(x.bits, [this.b.binary(x.bits === 1 ? onBit : op, x.pieces[0], y.pieces[0])]);
  }

  private divide(op: OpInfo, x: Int, y: Int): Int {
    const { b } = this, { bits } = x, wantsRest = op === Op.urem || op === Op.srem;
    if (bits > 64) return this.wrap(bits, divideLimbs(b, x.pieces, y.pieces)[+wantsRest]);
    // The only divisor of one bit that is defined is 1.
    if (bits === 1) return wantsRest ? this.of(b.fn.false) : x;
    const [[dividend], [divisor]] = [x, y].map((z) =>
      op === Op.sdiv || op === Op.srem ? this.signExtended(z) : z.pieces
    );
    return this.wrap(bits, [b.binary(op, dividend, divisor)]);
  }

  /** Clears what lies above the width. */
  private wrap(bits: number, pieces: Pieces): Int {
    const top = pieces[pieces.length - 1], width = bitWidth(top.type), used = bits - (pieces.length - 1) * 32;
    if (used === width) return { bits, pieces };
    const mask = this.b.fn.constant(top.type, used >= 32 ? -1 : 2 ** used - 1, used > 32 ? 2 ** (used - 32) - 1 : 0);
    return { bits, pieces: [...pieces.slice(0, -1), this.b.and(top, mask)] };
  }

  /** The pieces with the sign above the width, instead of zeros. */
  private signExtended({ bits, pieces }: Int): Pieces {
    const top = pieces[pieces.length - 1], spare = pieces.length * bitWidth(top.type) - bits;
    return spare === 0 ? pieces : [...pieces.slice(0, -1), this.b.ashr(this.b.shl(top, spare), spare)];
  }
}
