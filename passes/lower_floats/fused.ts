/** `a * b + c` rounded once, from ops that a host cannot get wrong. */
import type { Builder } from "../../ir/builder.ts";
import { Round } from "../../ir/evaluate/float.ts";
import { isNegative, magnitude } from "../../ir/formulas/float_class.ts";
import { bitsOf, layoutOf, normalize } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { encode, type Unrounded, withSign } from "../../ir/formulas/encode.ts";
import {
  addWide,
  multiplyWide,
  negateWideIf,
  selectWide,
  shiftRightSticky,
  shiftWideRightSticky,
} from "../../ir/formulas/wide.ts";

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

/** The terms of a sum, with significands that are normalized, or for the addend perhaps zero. */
interface Terms {
  readonly x: Inst;
  readonly y: Inst;
  readonly z: Inst;
  /** Whether the addend has the greater exponent, and by how much the two differ. */
  readonly addendLeads: Inst;
  readonly distance: Inst;
  readonly subtracts: Inst;
}

/** A sum, with its sign and exponent counted from those of the leading term. */
type Sum = Unrounded & { readonly zero: Inst };

/** In 64 bits. Both terms have their highest one at bit 60 or 61, and zeros at the bottom, where a sticky bit does no harm. */
function singleSum(b: Builder, { x, y, z, addendLeads, distance, subtracts }: Terms): Sum {
  const wide = (value: Inst): Inst => b.resize(value, Type.i64);
  const negateIf = (condition: Inst, value: Inst): Inst =>
    b.select(condition, b.sub(b.constant(Type.i64, 0), value), value);
  const product = b.mul(wide(b.shl(x, 7)), wide(b.shl(y, 7))), addend = b.pack(b.i32(0), b.shl(z, 5));
  const trailing = shiftRightSticky(b, b.select(addendLeads, product, addend), b.binary(Op.umin, distance, 63));
  const sum = b.add(b.select(addendLeads, addend, product), negateIf(subtracts, trailing)), negative = b.slt(sum, 0);
  const size = negateIf(negative, sum), zeros = b.unary(Op.clz, size), leading = b.shl(size, zeros);
  const significand = b.or(b.high(leading), b.binary(Op.umin, b.low(leading), 1));
  return { negative, significand, top: 31, exponent: b.sub(b.i32(3), zeros), zero: b.eq(sum, 0) };
}

/** The same in 128 bits, from bit 124 or 125. */
function doubleSum(b: Builder, { x, y, z, addendLeads, distance, subtracts }: Terms): Sum {
  const product = multiplyWide(b, b.shl(x, 10), b.shl(y, 10)),
    addend = { low: b.constant(Type.i64, 0), high: b.shl(z, 8) };
  const trailing = shiftWideRightSticky(
    b,
    selectWide(b, addendLeads, product, addend),
    b.binary(Op.umin, distance, 127),
  );
  const sum = addWide(b, selectWide(b, addendLeads, addend, product), negateWideIf(b, subtracts, trailing));
  const negative = b.slt(sum.high, 0), size = negateWideIf(b, negative, sum), short = b.eq(size.high, 0);
  const high = b.select(short, size.low, size.high), low = b.select(short, 0, size.low), zeros = b.unary(Op.clz, high);
  const carried = b.lshr(b.lshr(low, 1), b.sub(b.i32(63), zeros)),
    lost = b.resize(b.ne(b.shl(low, zeros), 0), Type.i64);
  const significand = b.or(b.or(b.shl(high, zeros), carried), lost);
  return { negative, significand, top: 63, exponent: b.sub(b.select(short, -61, 3), zeros), zero: b.eq(high, 0) };
}

/** An f32 or f64 `fma` in integers alone, so in any direction and with denormals, on any host. */
export function softFused(b: Builder, x: Inst, y: Inst, z: Inst, round: number): Inst {
  const { type } = x, { infinity } = layoutOf(type), p = normalize(b, x), q = normalize(b, y), r = normalize(b, z);
  const sizeX = magnitude(b, x), sizeY = magnitude(b, y), sizeZ = magnitude(b, z), noAddend = b.eq(sizeZ, 0);
  const productExponent = b.add(p.exponent, q.exponent),
    addendExponent = b.select(noAddend, productExponent, r.exponent);
  const productNegative = b.xor(isNegative(b, x), isNegative(b, y)), addendNegative = isNegative(b, z);
  const exponent = b.binary(Op.smax, productExponent, addendExponent);
  const addendLeads = b.slt(productExponent, addendExponent), subtracts = b.xor(productNegative, addendNegative);
  const sum = (type === Type.f32 ? singleSum : doubleSum)(b, {
    x: p.significand,
    y: q.significand,
    z: b.select(noAddend, 0, r.significand),
    addendLeads,
    distance: b.sub(exponent, b.binary(Op.smin, productExponent, addendExponent)),
    subtracts,
  });
  const negative = b.xor(b.select(addendLeads, addendNegative, productNegative), sum.negative);
  const size = encode(b, type, { ...sum, negative, exponent: b.add(exponent, sum.exponent) }, round);

  const largerFactor = b.binary(Op.umax, sizeX, sizeY), noProduct = b.eq(b.binary(Op.umin, sizeX, sizeY), 0);
  const infiniteProduct = b.eq(largerFactor, infinity), infiniteAddend = b.eq(sizeZ, infinity);
  const cancels = b.and(subtracts, b.select(noProduct, noAddend, sum.zero));
  const finite = b.select(
    cancels,
    round === Round.down ? -0 : 0,
    b.select(noProduct, z, withSign(b, type, size, negative)),
  );
  const infinite = b.select(productNegative, b.constant(type, -Infinity), Infinity);
  const hasNan = b.ult(b.i32(infinity), b.binary(Op.umax, largerFactor, sizeZ));
  const invalid = b.or(hasNan, b.and(infiniteProduct, b.or(noProduct, b.and(infiniteAddend, subtracts))));
  return b.select(invalid, NaN, b.select(infiniteProduct, infinite, b.select(infiniteAddend, z, finite)));
}
