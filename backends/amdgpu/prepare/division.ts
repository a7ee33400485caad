/**
 * Integer division, which the hardware lacks. A constant divisor becomes a multiplication (Granlund and Montgomery,
 * "Division by invariant integers using multiplication"). Any other has its reciprocal estimated in floats, from below,
 * and refined by Newton's iteration until the quotient is at most 2 short (Rodeheffer, "Software integer division").
 */
import { type KnownBits, knownBits } from "../../../ir/analyses/known_bits.ts";
import { type Uniformity, uniformity } from "../../../ir/analyses/uniformity.ts";
import type { Builder } from "../../../ir/builder.ts";
import { Flush } from "../../../ir/evaluate/float.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";

const { i32, i64, f32 } = Type;

/** The quotient may be anything for a zero divisor. */
type Result = readonly [quotient: Inst, remainder: Inst];

/** The high half of an unsigned product. */
function highProduct(b: Builder, x: Inst, y: Inst): Inst {
  if (x.type === i32) return b.binary(Op.umulh, x, y);
  const wide = (word: Inst): Inst => b.resize(word, i64), times = (p: Inst, q: Inst): Inst => b.mul(wide(p), wide(q));
  const x0 = b.low(x), x1 = b.high(x), y0 = b.low(y), y1 = b.high(y);
  const first = b.add(times(x1, y0), wide(b.binary(Op.umulh, x0, y0)));
  const second = b.add(times(x0, y1), wide(b.low(first)));
  return b.add(b.add(times(x1, y1), wide(b.high(first))), wide(b.high(second)));
}

function bigConstant(b: Builder, type: Type, value: bigint): Inst {
  return b.fn.constant(type, Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n)));
}

/** @param bits How many bits the dividend may have. */
function quotientByConstant(b: Builder, x: Inst, y: Inst, bits: number): Inst {
  const { type } = x, width = bitWidth(type), d = BigInt(y.aux >>> 0) << 32n | BigInt(y.imm >>> 0);
  const log = d.toString(2).length - 1;
  if (d === 1n << BigInt(log)) return b.lshr(x, log);
  for (let shift = 0; shift <= log; shift++) {
    const scale = 1n << BigInt(width + shift), factor = scale / d + 1n;
    if (factor * d - scale << BigInt(bits) <= scale) {
      return b.lshr(highProduct(b, x, bigConstant(b, type, factor)), shift);
    }
  }
  // The factor has one bit more than the type, and that bit's share is added without overflow.
  const part = highProduct(b, x, bigConstant(b, type, (1n << BigInt(width + log + 1)) / d + 1n));
  return b.lshr(b.add(b.lshr(b.sub(x, part), 1), part), log);
}

/** Divides in one function. It reuses a division's work for the others in its block that have its operands. */
export class Divider {
  private readonly b: Builder;
  private readonly known: KnownBits;
  private facts: Uniformity | undefined;
  private readonly results = new Map<string, Result>();
  private readonly reciprocals = new Map<string, Inst>();

  constructor(b: Builder) {
    this.b = b;
    this.known = knownBits(b.fn);
  }

  /** The value of a division, built at the builder's position. Those of a block must come in order. */
  expand(inst: Inst): Inst {
    const { b } = this, { op, type, a: x, b: y } = inst, signed = op === Op.sdiv || op === Op.srem;
    const key = `${inst.block!.id} ${x.id} ${y.id} ${signed}`;
    if (!this.results.has(key)) this.results.set(key, y.isZero ? [y, x] : this.divide(inst, signed));
    const [quotient, remainder] = this.results.get(key)!;
    if (op === Op.urem || op === Op.srem) return b.resize(remainder, type);
    const mayBeZero = (this.known.ones(y) | this.known.highOnes(y)) === 0;
    return b.select(mayBeZero ? b.eq(y, 0) : b.fn.false, -1, b.resize(quotient, type));
  }

  private significantBits(value: Inst): number {
    const high = value.type === i64 ? ~this.known.highZeros(value) : 0;
    return high !== 0 ? 64 - Math.clz32(high) : 32 - Math.clz32(~this.known.zeros(value));
  }

  private divide({ type, a: x, b: y, block }: Inst, signed: boolean): Result {
    const { b } = this, width = bitWidth(type), xBits = this.significantBits(x), yBits = this.significantBits(y);
    const working = Math.max(xBits, yBits) > 32 ? i64 : i32;
    const signOf = (value: Inst, bits: number): Inst =>
      signed && bits === width ? b.ashr(b.resize(value, working, true), -1) : b.constant(working, 0);
    const withSign = (value: Inst, sign: Inst): Inst => b.sub(b.xor(value, sign), sign);
    const xSign = signOf(x, xBits), ySign = signOf(y, yBits);
    const n = withSign(b.resize(x, working, signed), xSign), d = withSign(b.resize(y, working, signed), ySign);
    let quotient: Inst, remainder: Inst;
    if (d.isConstant) {
      quotient = quotientByConstant(b, n, d, xBits);
      const isPower = b.and(d, b.sub(d, 1)).isZero;
      remainder = isPower ? b.and(n, b.sub(d, 1)) : b.sub(n, b.mul(quotient, d));
    } else {
      const key = `${block!.id} ${y.id} ${signed} ${working}`;
      if (!this.reciprocals.has(key)) {
        this.reciprocals.set(key, this.reciprocal(d, (this.facts ??= uniformity(b.fn)).isUniformAt(y, block!)));
      }
      quotient = highProduct(b, n, this.reciprocals.get(key)!);
      remainder = b.sub(n, b.mul(quotient, d));
      for (let step = 0; step < 2; step++) {
        const isShort = b.binary(Op.ule, d, remainder);
        quotient = b.add(quotient, b.resize(isShort, working));
        remainder = b.select(isShort, b.sub(remainder, d), remainder);
      }
    }
    return [withSign(quotient, b.xor(xSign, ySign)), withSign(remainder, xSign)];
  }

  /** A little under `2 ** width / d`. If `d` is uniform, the work after the estimate is left to the scalar unit. */
  private reciprocal(d: Inst, isUniform: boolean): Inst {
    const { b } = this, float = (word: Inst): Inst => b.emit(Op.utof, f32, word);
    const word = (x: Inst): Inst => isUniform ? b.unary(Op.first, b.emit(Op.ftou, i32, x)) : b.emit(Op.ftou, i32, x);
    const fused = (x: Inst, factor: number, z: Inst): Inst => b.emit(Op.fma, f32, x, b.constant(f32, factor), z);
    let z: Inst;
    if (d.type === i32) z = word(b.binary(Op.fmul, b.unary(Op.rcp, float(d), Flush.both), 2 ** 32 - 512));
    else {
      const inverse = b.unary(Op.rcp, fused(float(b.high(d)), 2 ** 32, float(b.low(d))), Flush.both);
      const whole = b.binary(Op.fmul, inverse, 2 ** 64 - 2 ** 42);
      const high = b.unary(Op.ftrunc, b.binary(Op.fmul, whole, 2 ** -32));
      z = b.pack(word(fused(high, -(2 ** 32), whole)), word(high));
    }
    const negated = b.sub(b.constant(d.type, 0), d);
    for (let bits = 0; bits < bitWidth(d.type); bits += 32) z = b.add(z, highProduct(b, z, b.mul(negated, z)));
    return z;
  }
}
