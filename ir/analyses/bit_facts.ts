/**
 * What is known of one value's bits, and how each pure op carries that from its operands to its result.
 *
 * The bits that must be one, and those that may be, are a value's least and greatest. An op that only moves bits about,
 * or is monotone in each, maps bound to bound, so the op table's own evaluator is its transfer function.
 */
import { signedHigh, trailingZeros } from "../evaluate/integer.ts";
import { Slots } from "../evaluate/slots.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { byOp, Op } from "../ops.ts";
import { bitWidth, lowMask, Type } from "../types.ts";

/** A word with its lowest `count` bits set, for any count. */
function lowBits(count: number): number {
  return count <= 0 ? 0 : count >= 32 ? -1 : ~(-1 << count);
}

/** The bits that must be one and those that may be, in a value's low and high word. It is changed in place. */
export class BitFacts {
  must = 0;
  mustHigh = 0;
  may = 0;
  mayHigh = 0;

  set(must: number, mustHigh: number, may: number, mayHigh: number): this {
    this.must = must;
    this.mustHigh = mustHigh;
    this.may = may;
    this.mayHigh = mayHigh;
    return this;
  }

  copy(other: BitFacts): this {
    return this.set(other.must, other.mustHigh, other.may, other.mayHigh);
  }

  /** Knows only that the bits below `from`, and those from `to` on, are zero. */
  within(from: number, to: number): this {
    return this.set(0, 0, lowBits(to) & ~lowBits(from), lowBits(to - 32) & ~lowBits(from - 32));
  }

  /** Knows only that it is at most `limit`, a 32-bit number. */
  atMost(limit: number): this {
    return this.within(0, 32 - Math.clz32(limit));
  }

  /** Keeps what also holds of `other`. */
  meet(other: BitFacts): this {
    return this.set(
      this.must & other.must,
      this.mustHigh & other.mustHigh,
      this.may | other.may,
      this.mayHigh | other.mayHigh,
    );
  }

  /** Forgets the bits from `position` on. */
  forgetFrom(position: number): this {
    const low = lowBits(position), high = lowBits(position - 32);
    return this.set(this.must & low, this.mustHigh & high, this.may | ~low, this.mayHigh | ~high);
  }

  /** Clears the bits that a type does not have. */
  cut(type: Type): this {
    const low = lowMask(type), high = bitWidth(type) === 64 ? -1 : 0;
    return this.set(this.must & low, this.mustHigh & high, this.may & low, this.mayHigh & high);
  }

  /** The facts of the value with every bit flipped. */
  complement(): this {
    return this.set(~this.may, ~this.mayHigh, ~this.must, ~this.mustHigh);
  }

  /** The lowest position at which it knows something else than `other`; 64 if there is none. */
  firstDifference(other: BitFacts): number {
    const low = this.must ^ other.must | this.may ^ other.may;
    return lowestOne(low, this.mustHigh ^ other.mustHigh | this.mayHigh ^ other.mayHigh);
  }

  /** How many of the lowest bits are zero. */
  get trailingZeros(): number {
    return lowestOne(this.may, this.mayHigh);
  }

  /** How many of the lowest bits are known. */
  get trailingKnown(): number {
    return lowestOne(this.may ^ this.must, this.mayHigh ^ this.mustHigh);
  }

  /** How many bits its greatest value takes. */
  get length(): number {
    return this.mayHigh !== 0 ? 64 - Math.clz32(this.mayHigh) : 32 - Math.clz32(this.may);
  }
}

function lowestOne(low: number, high: number): number {
  return low !== 0 ? trailingZeros(low) : 32 + trailingZeros(high);
}

/** Sets `out` from the facts of an instruction's operands, which it may change. Bits past the type may be left set. */
export type Transfer = (out: BitFacts, inst: Inst, a: BitFacts, b: BitFacts, c: BitFacts) => void;

const slots = new Slots();

function evaluate(op: OpInfo, inst: Inst, aLow: number, aHigh: number, bLow: number, bHigh: number): void {
  slots.type = inst.type;
  slots.from = inst.a.type;
  slots.aLow = aLow;
  slots.aHigh = aHigh;
  slots.bLow = bLow;
  slots.bHigh = bHigh;
  op.evaluate!(slots);
}

function monotone(out: BitFacts, inst: Inst, a: BitFacts, b: BitFacts): void {
  evaluate(inst.op, inst, a.must, a.mustHigh, b.must, b.mustHigh);
  const { low, high } = slots;
  evaluate(inst.op, inst, a.may, a.mayHigh, b.may, b.mayHigh);
  out.set(low, high, slots.low, slots.high);
}

/** A bit of a sum is known if it is in both terms, and the least and the greatest sum have the same carry into it. */
function sum(out: BitFacts, inst: Inst, a: BitFacts, b: BitFacts): void {
  evaluate(Op.add, inst, a.must, a.mustHigh, b.must, b.mustHigh);
  const { low, high } = slots;
  evaluate(Op.add, inst, a.may, a.mayHigh, b.may, b.mayHigh);
  const open = a.must ^ a.may | b.must ^ b.may | low ^ slots.low;
  const openHigh = a.mustHigh ^ a.mayHigh | b.mustHigh ^ b.mayHigh | high ^ slots.high;
  out.set(low & ~open, high & ~openHigh, low | open, high | openHigh);
}

/** A shift: exact for a known count, and otherwise `bound`, given the least count. */
function shift(bound: (out: BitFacts, a: BitFacts, count: number, type: Type) => void): Transfer {
  return (out, inst, a, b) => {
    const mask = bitWidth(inst.type) - 1;
    if (((b.must ^ b.may) & mask) === 0) monotone(out, inst, a, b);
    else bound(out, a, b.must & mask, inst.type);
  };
}

const either: Transfer = (out, _inst, a, b) => out.copy(a).meet(b);
const count: Transfer = (out, inst) => out.atMost(bitWidth(inst.a.type));

/** By op id, the transfer function of each op that has one. */
export const transfers: readonly (Transfer | undefined)[] = byOp<Transfer>({
  select: (out, _inst, a, b, c) => a.must !== 0 ? out.copy(b) : a.may === 0 ? out.copy(c) : out.copy(b).meet(c),
  and: (out, _inst, a, b) => out.set(a.must & b.must, a.mustHigh & b.mustHigh, a.may & b.may, a.mayHigh & b.mayHigh),
  or: (out, _inst, a, b) => out.set(a.must | b.must, a.mustHigh | b.mustHigh, a.may | b.may, a.mayHigh | b.mayHigh),
  xor(out, _inst, a, b) {
    out.must = a.must & ~b.may | b.must & ~a.may;
    out.mustHigh = a.mustHigh & ~b.mayHigh | b.mustHigh & ~a.mayHigh;
    out.may = a.may & ~b.must | b.may & ~a.must;
    out.mayHigh = a.mayHigh & ~b.mustHigh | b.mayHigh & ~a.mustHigh;
  },
  not: (out, _inst, a) => out.copy(a).complement(),
  add: sum,
  sub(out, inst, a, b) {
    // a - b is ~(~a + b).
    sum(out, inst, a.complement(), b);
    out.complement();
  },
  mul(out, inst, a, b) {
    const known = Math.min(a.trailingKnown + b.trailingZeros, b.trailingKnown + a.trailingZeros);
    const length = a.length + b.length;
    evaluate(Op.mul, inst, a.must, a.mustHigh, b.must, b.mustHigh);
    out.set(slots.low, slots.high, slots.low, slots.high).forgetFrom(known);
    out.may &= lowBits(length);
    out.mayHigh &= lowBits(length - 32);
  },
  umulh: (out, _inst, a, b) => out.within(0, a.length + b.length - 32),
  udiv: (out, _inst, a, b) => out.within(0, (b.must | b.mustHigh) !== 0 ? a.length : 64),
  urem(out, _inst, a, b) {
    const length = (b.must | b.mustHigh) !== 0 ? Math.min(a.length, b.length) : a.length;
    out.within(Math.min(a.trailingZeros, b.trailingZeros), length);
  },
  srem: (out, _inst, a, b) => out.within(Math.min(a.trailingZeros, b.trailingZeros), 64),
  shl: shift((out, a, least) => out.within(a.trailingZeros + least, 64)),
  lshr: shift((out, a, least) => out.within(0, a.length - least)),
  ashr: shift((out, a, least, type) => out.within(0, signedHigh(type, a.may, a.mayHigh) < 0 ? 64 : a.length - least)),
  umin(out, _inst, a, b) {
    const length = Math.min(a.length, b.length);
    out.copy(a).meet(b);
    out.may &= lowBits(length);
    out.mayHigh &= lowBits(length - 32);
  },
  umax: either,
  smin: either,
  smax: either,
  popcount: count,
  clz: count,
  ctz: count,
  bitreverse: monotone,
  zext: (out, _inst, a) => out.copy(a),
  trunc: (out, _inst, a) => out.copy(a),
  bitcast: (out, _inst, a) => out.copy(a),
  sext: monotone,
  pack: (out, _inst, a, b) => out.set(a.must, b.must, a.may, b.may),
  high: (out, _inst, a) => out.set(a.mustHigh, 0, a.mayHigh, 0),
  first: (out, _inst, a) => out.copy(a),
  shuffle: (out, _inst, a) => out.set(0, 0, a.may, 0),
});
