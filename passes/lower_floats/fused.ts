/** `a * b + c` rounded once, from ops that a host cannot get wrong. */
import type { Builder } from "../../ir/builder.ts";
import { bitsOf, signMask } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { encode } from "./encode.ts";
import { addWide, multiplyWide, negateWideIf, selectWide, shiftWideRightSticky, type Wide } from "./wide.ts";

/**
 * For operands widened from a type of half the width, whose product is therefore exact: the result rounded to odd.
 * Narrowing that rounds as the exact result would (Boldo and Melquiond, "Emulation of FMA and correctly rounded sums").
 */
export function fusedToOdd(b: Builder, x: Inst, y: Inst, z: Inst): Inst {
  const minus = (p: Inst, q: Inst): Inst => b.binary(Op.fsub, p, q);
  const product = b.binary(Op.fmul, x, y), sum = b.binary(Op.fadd, product, z), part = minus(sum, product);
  const error = b.binary(Op.fadd, minus(product, minus(sum, part)), minus(z, part)), bits = bitsOf(b, sum);
  const towardZero = b.add(bits, b.ashr(b.xor(bits, bitsOf(b, error)), bitWidth(sum.type) - 1));
  // The error of a sum that is not finite is a NaN, which `fne` takes for none.
  return b.bitcast(b.select(b.binary(Op.fne, error, 0), b.or(towardZero, 1), bits), sum.type);
}

/** An f64 taken apart. If it is finite and not zero, its magnitude is `significand * 2 ** exponent`. */
interface Parts {
  readonly bits: Inst;
  /** An i64 whose highest one is bit 62. */
  readonly significand: Inst;
  readonly exponent: Inst;
  readonly zero: Inst;
  readonly finite: Inst;
}

function unpack(b: Builder, x: Inst): Parts {
  const bits = bitsOf(b, x), field = b.and(b.lshr(b.high(bits), 20), 0x7ff);
  const top = b.or(b.and(b.high(bits), 0xfffff), b.select(b.eq(field, 0), 0, 0x100000));
  const stored = b.pack(b.low(bits), top), shift = b.sub(b.unary(Op.clz, stored), 1);
  const exponent = b.sub(b.sub(b.binary(Op.umax, field, 1), 1075), shift);
  return { bits, significand: b.shl(stored, shift), exponent, zero: b.eq(stored, 0), finite: b.ne(field, 0x7ff) };
}

/** The bits of the f64 nearest to `magnitude * 2 ** exponent`, for a magnitude that is not zero. */
function round(b: Builder, magnitude: Wide, exponent: Inst): Inst {
  const short = b.eq(magnitude.high, 0);
  const high = b.select(short, magnitude.low, magnitude.high), low = b.select(short, 0, magnitude.low);
  const zeros = b.unary(Op.clz, high);
  const carried = b.lshr(b.lshr(low, 1), b.sub(b.i32(63), zeros)),
    lost = b.resize(b.ne(b.shl(low, zeros), 0), Type.i64);
  const leading = b.or(b.or(b.shl(high, zeros), carried), lost);
  return encode(b, Type.f64, leading, 63, b.sub(b.add(exponent, b.select(short, 63, 127)), zeros));
}

/** An f64 `fma` in 128-bit integers, there being no wider float. */
export function fusedDouble(b: Builder, x: Inst, y: Inst, z: Inst): Inst {
  const p = unpack(b, x), q = unpack(b, y), r = unpack(b, z);
  // Both terms have their highest one at bit 124 or 125, and zeros at the bottom, where a sticky bit does no harm.
  const product = multiplyWide(b, p.significand, q.significand), productExponent = b.add(p.exponent, q.exponent);
  const addend = { low: b.constant(Type.i64, 0), high: b.lshr(r.significand, 1) };
  const addendExponent = b.select(r.zero, productExponent, b.sub(r.exponent, 63));
  const productBits = b.xor(p.bits, q.bits), addendLeads = b.slt(productExponent, addendExponent);
  const exponent = b.binary(Op.smax, productExponent, addendExponent);
  const distance = b.binary(Op.umin, b.sub(exponent, b.binary(Op.smin, productExponent, addendExponent)), 127);
  const trailing = shiftWideRightSticky(b, selectWide(b, addendLeads, product, addend), distance);
  const subtracts = b.slt(b.xor(productBits, r.bits), 0);
  const sum = addWide(b, selectWide(b, addendLeads, addend, product), negateWideIf(b, subtracts, trailing));
  const sign = b.and(b.xor(b.select(addendLeads, r.bits, productBits), sum.high), signMask(b, Type.f64));
  const rounded = b.or(round(b, negateWideIf(b, b.slt(sum.high, 0), sum), exponent), sign);
  const general = b.bitcast(b.select(b.eq(b.or(sum.low, sum.high), 0), 0, rounded), Type.f64);
  // A product that is zero, infinite or a NaN is exact.
  const ordinary = b.and(b.and(p.finite, q.finite), b.not(b.or(p.zero, q.zero)));
  return b.select(ordinary, b.select(r.finite, general, z), b.binary(Op.fadd, b.binary(Op.fmul, x, y), z));
}
