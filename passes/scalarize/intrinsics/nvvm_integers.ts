/** NVPTX's integer intrinsics. */
import { permuteByNibbles, permuteInMode, permuteModes } from "../../../ir/formulas/byte_modes.ts";
import { dot } from "../../../ir/formulas/bytes.ts";
import { field, funnelShift, ones, signedField } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth } from "../../../ir/types.ts";
import { highProduct, integerRows } from "./integer.ts";
import { type Call, type Formula, integers, type Row, type Rows, rowsFor, scalar } from "./row.ts";

const permuting = (mode: string): Row => (c) => [
  permuteInMode(c.b, mode, c.scalar(0), c.scalar(c.count - 2), c.scalar(c.count - 1)),
];

/** The high half of a product. */
export const multiplyHigh = (signed: boolean): Row => integers((n, x, y) => highProduct(n, x, y, signed));

/** The product of the low 24 bits. */
export const multiply24 = (signed: boolean): Row =>
  scalar(({ b }, x, y) => b.mul(field(b, x, 0, 24, signed), field(b, y, 0, 24, signed)));

/** `|x - y| + z`. */
export const addDistance = (less: string): Row =>
  integers((n, x, y, z) => n.add(n.negateIf(n.compare(less, x, y), n.sub(x, y)), z));

/** A count of bits, as an i32. */
export const counting = (name: "clz" | "ctz" | "popcount"): Row => (c) => [
  c.b.resize(c.cx.ints[name](c.cx.int(c.value(0))), c.element),
];

/** The place of the highest bit that is not a sign bit, or how far it is from the top; -1 if there is none. */
const findLeading = (signed: boolean): Row =>
  scalar((c, x) => {
    const { b } = c, top = bitWidth(x.type) - 1, bits = signed ? b.xor(x, b.ashr(x, top)) : x;
    const above = c.cx.ints.clz(c.cx.ints.of(bits));
    return b.select(b.eq(bits, 0), -1, c.immediate(1) ? above : b.sub(b.i32(top), above));
  });

/** Whether a count is past the word, where the mode `clamp` stops it and `wrap` takes it modulo 32. */
const isClamped = (c: Call, count: Inst): Inst => c.has("clamp") ? c.b.ult(c.b.i32(31), count) : c.b.fn.false;

const lowOnes = (c: Call, count: Inst): Inst => c.b.select(isClamped(c, count), -1, ones(c.b, count));

/** The place of the set bit that is number `|offset|` from `base` on, downward if that is negative; -1 if there is none. */
const findSet: Formula = ({ b }, mask, base, offset) => {
  const down = b.slt(offset, 0), flip = b.select(down, 31, 0), start = b.xor(base, flip);
  const from = b.and(
    b.select(down, b.unary(Op.bitreverse, mask), mask),
    b.shl(b.select(b.eq(offset, 0), 1, -1), start),
  );
  const skipped = b.select(down, b.not(offset), b.binary(Op.smax, b.sub(offset, 1), 0));
  let place = b.i32(0);
  for (let step = 16; step > 0; step /= 2) {
    const further = b.or(place, step), below = b.unary(Op.popcount, b.and(from, ones(b, further)));
    place = b.select(b.binary(Op.ule, below, skipped), further, place);
  }
  return b.select(b.ult(skipped, b.unary(Op.popcount, from)), b.xor(place, flip), -1);
};

const rotate = (left: boolean): Row =>
  scalar(({ b }, x, count) => {
    const back = b.sub(b.i32(0), count);
    return b.or(b.shl(x, left ? count : back), b.lshr(x, left ? back : count));
  });

const dotRows = rowsFor({ "s.s": 0, "s.u": 0, "u.s": 0, "u.u": 0 }, (signs) => {
  const signedX = signs[0] === "s", signedY = signs[2] === "s";
  return {
    [`idp4a.${signs}`]: scalar(({ b }, x, y, z) => b.add(dot(b, x, y, 8, signedX, signedY), z)),
    [`idp2a.${signs}`]: scalar((c, x, y, _high, z) => {
      const { b } = c, first = c.immediate(2) ? 16 : 0;
      const [p, q] = [0, 1].map((i) => b.mul(field(b, x, 16 * i, 16, signedX), field(b, y, first + 8 * i, 8, signedY)));
      return b.add(b.add(p, q), z);
    }),
  };
});

/** The rows of this family. */
export const nvvmIntegerRows: Rows = {
  prmt: scalar(({ b }, low, high, selectors) => permuteByNibbles(b, low, high, selectors)),
  ...rowsFor(permuteModes, (mode) => ({ [`prmt.${mode}`]: permuting(mode) })),
  "mulhi.{s,i,ll}": multiplyHigh(true),
  "mulhi.{us,ui,ull}": multiplyHigh(false),
  "mul24.i": multiply24(true),
  "mul24.ui": multiply24(false),
  "sad.{s,i,ll}": addDistance("slt"),
  "sad.{us,ui,ull}": addDistance("ult"),
  ...dotRows,
  "flo.s": findLeading(true),
  "flo.u": findLeading(false),
  fns: scalar(findSet),
  "bmsk.{clamp,wrap}": scalar((c, first, count) =>
    c.b.select(isClamped(c, first), 0, c.b.shl(lowOnes(c, count), first))
  ),
  "zext.{clamp,wrap}": scalar((c, x, count) => c.b.and(x, lowOnes(c, count))),
  "sext.{clamp,wrap}": scalar((c, x, count) =>
    c.b.select(isClamped(c, count), x, signedField(c.b, x, c.b.i32(0), count))
  ),
  "fshr.clamp": scalar((c, high, low, count) =>
    c.b.select(isClamped(c, count), high, funnelShift(c.b, high, low, count))
  ),
  "fshl.clamp": scalar((c, high, low, count) => {
    const { b } = c, shifted = b.or(b.shl(high, count), b.lshr(b.lshr(low, 1), b.not(count)));
    return b.select(isClamped(c, count), low, shifted);
  }),

  // These later became LLVM's own intrinsics.
  "abs.{i,ll}": integerRows.abs,
  "min.{s,i,ll}": integerRows.smin,
  "max.{s,i,ll}": integerRows.smax,
  "min.{us,ui,ull}": integerRows.umin,
  "max.{us,ui,ull}": integerRows.umax,
  "clz.{i,ll}": counting("clz"),
  "popc.{i,ll}": counting("popcount"),
  "brev{32,64}": integerRows.bitreverse,
  "rotate.{b32,b64}": rotate(true),
  "rotate.right.b64": rotate(false),
  "swap.lo.hi.b64": scalar(({ b }, x) => b.pack(b.high(x), b.low(x))),
};
