/** LLVM's integer intrinsics, at any width. */
import type { Builder } from "../../../ir/builder.ts";
import { permute } from "../../../ir/formulas/bytes.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth } from "../../../ir/types.ts";
import type { Int, Integers } from "../integers.ts";
import { type Call, integers, type Row, type Rows, rowsFor } from "./row.ts";

type Binary = (n: Integers, x: Int, y: Int) => Int;

/** A result, and whether it overflowed. */
type Checked = (n: Integers, x: Int, y: Int) => [Int, Inst];

const isNative = (x: Int): boolean => x.bits > 1 && x.bits === bitWidth(x.pieces[0].type);
const leastSigned = (n: Integers, bits: number): Int => n.constant(bits, 1n << BigInt(bits - 1));

/** The minima and maxima. */
export const extrema: Readonly<Record<string, (c: Call, x: Int, y: Int) => Int>> = Object.fromEntries(
  ([["umin", "ult"], ["umax", "ugt"], ["smin", "slt"], ["smax", "sgt"]] as const).map(([name, predicate]) => [
    name,
    ({ b, cx: { ints: n } }: Call, x: Int, y: Int) =>
      isNative(x) ? n.of(b.binary(Op[name], x.pieces[0], y.pieces[0])) : n.select(n.compare(predicate, x, y), x, y),
  ]),
);

/** A row from a formula on two integers that needs the call. */
function pairwise(formula: (c: Call, x: Int, y: Int) => Int): Row {
  return (c) => c.columns(2).flatMap(([x, y]) => formula(c, c.cx.int(x), c.cx.int(y)).pieces);
}

function wideProduct(n: Integers, x: Int, y: Int, signed: boolean): Int {
  return n.mul(n.resize(x, 2 * x.bits, signed), n.resize(y, 2 * x.bits, signed));
}

/** The high half of a product. */
export function highProduct(n: Integers, x: Int, y: Int, signed: boolean): Int {
  return n.resize(n.lshr(wideProduct(n, x, y, signed), x.bits), x.bits);
}

function narrowed(n: Integers, wide: Int, bits: number, signed: boolean): [Int, Inst] {
  const result = n.resize(wide, bits);
  return [result, n.compare("ne", n.resize(result, wide.bits, signed), wide)];
}

const checked: Readonly<Record<string, Checked>> = {
  uadd(n, x, y) {
    const sum = n.add(x, y);
    return [sum, n.compare("ult", sum, x)];
  },
  usub: (n, x, y) => [n.sub(x, y), n.compare("ult", x, y)],
  sadd(n, x, y) {
    const sum = n.add(x, y);
    return [sum, n.isNegative(n.and(n.xor(sum, x), n.xor(sum, y)))];
  },
  ssub(n, x, y) {
    const difference = n.sub(x, y);
    return [difference, n.isNegative(n.and(n.xor(difference, x), n.xor(x, y)))];
  },
  umul: (n, x, y) => narrowed(n, wideProduct(n, x, y, false), x.bits, false),
  smul: (n, x, y) => narrowed(n, wideProduct(n, x, y, true), x.bits, true),
};

/** The result, or where it overflowed the limit of its type; for a signed type, the one with the sign of `side`. */
function saturated(n: Integers, [result, overflowed]: [Int, Inst], side: Int | null): Int {
  const { bits } = result, least = leastSigned(n, bits);
  const limit = side === null ? n.not(n.constant(bits, 0)) : n.select(n.isNegative(side), least, n.not(least));
  return n.select(overflowed, limit, result);
}

const countOf = (n: Integers, x: Int): Inst => n.resize(x, 32).pieces[0];

const shiftSaturating = (signed: boolean): Binary => (n, x, y) => {
  const count = countOf(n, y),
    shifted = n.shl(x, count),
    back = signed ? n.ashr(shifted, count) : n.lshr(shifted, count);
  return saturated(n, [shifted, n.compare("ne", back, x)], signed ? x : null);
};

/** Each side shifts by one and then by the rest, so that neither count reaches the width. */
const funnel = (left: boolean): Row =>
  integers((n, high, low, amount) => {
    const { bits } = high, last = n.constant(bits, bits - 1);
    if (bits === 1) return left ? high : low;
    const count = (bits & bits - 1) === 0 ? n.and(amount, last) : n.urem(amount, n.constant(bits, bits));
    const by = countOf(n, count), rest = countOf(n, n.sub(last, count));
    if (by.isZero) return left ? high : low;
    if (by.isConstant) {
      return n.or(n.shl(high, left ? by.imm : bits - by.imm), n.lshr(low, left ? bits - by.imm : by.imm));
    }
    return left
      ? n.or(n.shl(high, by), n.lshr(n.lshr(low, 1), rest))
      : n.or(n.lshr(low, by), n.shl(n.shl(high, 1), rest));
  });

/** Reverses the order of the words, and applies `reverse` to each. */
const reversal = (reverse: (b: Builder, word: Inst) => Inst): Row => (c) =>
  c.columns(1).flatMap(([value]) => {
    const n = c.cx.ints, x = c.cx.int(value), words = n.words(x).map((word) => reverse(c.b, word)).reverse();
    return n.resize(n.lshr(n.fromWords(32 * words.length, words), 32 * words.length - x.bits), x.bits).pieces;
  });

const threeWay = (less: string): Row =>
  pairwise((c, x, y) => {
    const n = c.cx.ints, bits = c.cx.flattener.bitsOf(c.element);
    return n.sub(n.resize(n.of(n.compare(less, y, x)), bits), n.resize(n.of(n.compare(less, x, y)), bits));
  });

/** Fixed-point arithmetic rounds down. A quotient has one more bit, as the least number over -1 needs it. */
const fixedPoint = (divides: boolean, signed: boolean, saturates: boolean): Row =>
  pairwise((c, x, y) => {
    const n = c.cx.ints, scale = c.immediate(2), bits = 2 * x.bits + +divides;
    const p = n.resize(x, bits, signed), q = n.resize(y, bits, signed);
    let exact: Int;
    if (!divides) exact = signed ? n.ashr(n.mul(p, q), scale) : n.lshr(n.mul(p, q), scale);
    else if (!signed) exact = n.udiv(n.shl(p, scale), q);
    else {
      const dividend = n.shl(p, scale), truncated = n.sdiv(dividend, q);
      const above = c.b.and(n.compare("ne", n.mul(truncated, q), dividend), n.isNegative(n.xor(p, q)));
      exact = n.sub(truncated, n.resize(n.of(above), bits));
    }
    return saturates
      ? saturated(n, narrowed(n, exact, x.bits, signed), signed ? exact : null)
      : n.resize(exact, x.bits);
  });

/** The rows of this family. */
export const integerRows: Rows = {
  abs: integers((n, x) => n.abs(x)),
  ...rowsFor(extrema, (name, extremum) => ({ [name]: pairwise(extremum) })),
  ctpop: integers((n, x) => n.resize(n.of(n.popcount(x)), x.bits)),
  ctlz: integers((n, x) => n.resize(n.of(n.clz(x)), x.bits)),
  cttz: integers((n, x) => n.resize(n.of(n.ctz(x)), x.bits)),
  bitreverse: reversal((b, word) => b.unary(Op.bitreverse, word)),
  bswap: reversal((b, word) => permute(b, word, word, b.i32(0x00010203))),
  clmul: integers((n, x, y) => {
    let product = n.constant(x.bits, 0);
    for (let bit = 0; bit < x.bits; bit++) {
      product = n.select(n.resize(n.lshr(y, bit), 1).pieces[0], n.xor(product, n.shl(x, bit)), product);
    }
    return product;
  }),
  fshl: funnel(true),
  fshr: funnel(false),
  scmp: threeWay("slt"),
  ucmp: threeWay("ult"),

  "uadd.sat": integers((n, x, y) => saturated(n, checked.uadd(n, x, y), null)),
  "usub.sat": pairwise((c, x, y) => c.cx.ints.sub(extrema.umax(c, x, y), y)),
  "sadd.sat": integers((n, x, y) => saturated(n, checked.sadd(n, x, y), x)),
  "ssub.sat": integers((n, x, y) => saturated(n, checked.ssub(n, x, y), x)),
  "ushl.sat": integers(shiftSaturating(false)),
  "sshl.sat": integers(shiftSaturating(true)),
  ...rowsFor(checked, (name, compute) => ({
    [`${name}.with.overflow`](c) {
      const results = c.columns(2).map(([x, y]) => compute(c.cx.ints, c.cx.int(x), c.cx.int(y)));
      return [...results.flatMap(([result]) => result.pieces), ...results.map(([, overflowed]) => overflowed)];
    },
  })),
  ...rowsFor({ umul: false, smul: true, udiv: false, sdiv: true }, (name, signed) => ({
    [`${name}.fix`]: fixedPoint(name.endsWith("div"), signed, false),
    [`${name}.fix.sat`]: fixedPoint(name.endsWith("div"), signed, true),
  })),
};
