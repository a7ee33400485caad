/** Unsigned arithmetic on numbers held as equally long lists of i32 limbs, the lowest first. Results wrap. */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { repeat } from "./control.ts";
import type { Pieces } from "./pieces.ts";

/** `x + y`. */
export function addLimbs(b: Builder, x: Pieces, y: Pieces): Pieces {
  let carry = b.fn.false;
  return x.map((limb, i) => {
    const partial = b.add(limb, y[i]), sum = b.add(partial, b.resize(carry, Type.i32));
    if (i + 1 < x.length) carry = b.or(b.ult(partial, limb), b.ult(sum, partial));
    return sum;
  });
}

/** `x - y`. */
export function subtractLimbs(b: Builder, x: Pieces, y: Pieces): Pieces {
  let borrow = b.i32(0);
  return x.map((limb, i) => {
    const partial = b.sub(limb, y[i]), difference = b.sub(partial, borrow);
    if (i + 1 < x.length) borrow = b.resize(b.or(b.ult(limb, y[i]), b.ult(partial, borrow)), Type.i32);
    return difference;
  });
}

/** `x * y`. A limb's product plus two more limbs fits in 64 bits. */
export function multiplyLimbs(b: Builder, x: Pieces, y: Pieces): Pieces {
  const product = x.map(() => b.i32(0));
  x.forEach((limb, i) => {
    let carry = b.i32(0);
    for (let k = i; k < x.length && !limb.isZero; k++) {
      const term = b.pack(b.mul(limb, y[k - i]), b.binary(Op.umulh, limb, y[k - i]));
      const sum = b.add(b.add(term, b.pack(product[k], 0)), b.pack(carry, 0));
      product[k] = b.low(sum);
      carry = b.high(sum);
    }
  });
  return product;
}

/** `x < y`. */
export function lessLimbs(b: Builder, x: Pieces, y: Pieces): Inst {
  return x.reduce((less, limb, i) => b.select(b.eq(limb, y[i]), less, b.ult(limb, y[i])), b.fn.false);
}

/** The quotient and the remainder, by a loop that finds one bit of the quotient in each turn. */
export function divideLimbs(b: Builder, x: Pieces, y: Pieces): [Pieces, Pieces] {
  const count = x.length, zero = b.i32(0);
  // The quotient's bits enter at the bottom as the dividend's leave at the top, into the remainder.
  const result = repeat(b, [...x, ...x.map(() => zero), b.i32(count * 32)], (state) => {
    const doubled = shiftLimbsLeft(b, state.slice(0, -1), b.i32(1)), rest = doubled.slice(count);
    const fits = b.or(b.slt(state[2 * count - 1], 0), b.not(lessLimbs(b, rest, y)));
    const reduced = subtractLimbs(b, rest, y).map((limb, i) => b.select(fits, limb, rest[i]));
    const lowest = b.or(doubled[0], b.resize(fits, Type.i32)), left = b.sub(state[2 * count], 1);
    return { next: [lowest, ...doubled.slice(1, count), ...reduced, left], again: b.ne(left, 0) };
  });
  return [result.slice(0, count), result.slice(count, -1)];
}

/** Moves the limbs down by `count / 32` places, one bit of that number at a time. */
function moveDown(b: Builder, x: Pieces, count: Inst, fill: Inst): Pieces {
  for (let step = 1; step < x.length; step *= 2) {
    const moves = b.ne(b.and(count, step * 32), 0), before = x;
    x = before.map((limb, i) => b.select(moves, before[i + step] ?? fill, limb));
  }
  return x;
}

/** `x << count`, for a count below the width. */
export function shiftLimbsLeft(b: Builder, x: Pieces, count: Inst): Pieces {
  const zero = b.i32(0), moved = [...moveDown(b, [...x].reverse(), count, zero)].reverse();
  const within = b.and(count, 31), whole = b.eq(within, 0), back = b.sub(b.i32(32), within);
  return moved.map((limb, i) => b.or(b.shl(limb, within), b.select(whole, 0, b.lshr(moved[i - 1] ?? zero, back))));
}

/** `x >> count`, for a count below the width, with limbs of `fill` above. */
export function shiftLimbsRight(b: Builder, x: Pieces, count: Inst, fill: Inst): Pieces {
  const moved = moveDown(b, x, count, fill);
  const within = b.and(count, 31), whole = b.eq(within, 0), back = b.sub(b.i32(32), within);
  return moved.map((limb, i) => b.or(b.lshr(limb, within), b.select(whole, 0, b.shl(moved[i + 1] ?? fill, back))));
}
