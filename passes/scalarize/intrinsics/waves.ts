/** What both vendors' cross-lane intrinsics are built from. */
import type { Builder } from "../../../ir/builder.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";
import { choose, repeat } from "../control.ts";
import type { Pieces } from "../pieces.ts";
import { type Call, type Rows, rowsFor } from "./row.ts";

/** Makes a word from the words at one place in two values. */
type Move = (word: Inst, old: Inst) => Inst;

function byWords(b: Builder, piece: Inst, other: Inst, move: Move): Inst {
  const type = intType(bitWidth(piece.type)), x = b.bitcast(piece, type), old = b.bitcast(other, type);
  const low = move(b.resize(x, Type.i32), b.resize(old, Type.i32));
  return b.bitcast(type === Type.i64 ? b.pack(low, move(b.high(x), b.high(old))) : b.resize(low, type), piece.type);
}

/** Moves an argument of any type between lanes, a word at a time. `old` is that word of the argument at `oldIndex`. */
export function wordwise(c: Call, index: number, move: Move, oldIndex = index): Pieces {
  const value = c.value(index), old = c.value(oldIndex);
  if (value.type !== old.type) c.refuse("its values differ in type");
  return value.pieces.map((piece, place) => byWords(c.b, piece, old.pieces[place], move));
}

/** A value of any type from another lane; zeros if that lane is not here. */
export function fromLane(c: Call, index: number, lane: Inst): Pieces {
  return wordwise(c, index, (word) => c.b.binary(Op.shuffle, word, lane));
}

/** Whether another lane is here. */
export function isHere({ b }: Call, lane: Inst): Inst {
  return b.ne(b.binary(Op.shuffle, b.i32(1), lane), 0);
}

/** Folds an argument's values in the lanes that are here, from the lowest. All of them take every turn of the loop. */
export function foldLanes(c: Call, index: number, initial: Inst, step: (sum: Inst, x: Inst, lane: Inst) => Inst): Inst {
  const { b } = c;
  return repeat(b, [initial, b.ballot(b.fn.true, c.waveSize)], ([sum, left]) => {
    const lane = b.unary(Op.ctz, left), rest = b.and(left, b.sub(left, 1));
    return { next: [step(sum, fromLane(c, index, lane)[0], lane), rest], again: b.ne(rest, 0) };
  })[0];
}

/** The op of an integer reduction, and its neutral element as a multiple of the sign bit, less 1 if `below`. */
const reductions: Readonly<Record<string, readonly [OpInfo, sign: number, below: number]>> = {
  add: [Op.add, 0, 0],
  or: [Op.or, 0, 0],
  xor: [Op.xor, 0, 0],
  and: [Op.and, 0, 1],
  umin: [Op.umin, 0, 1],
  umax: [Op.umax, 0, 0],
  min: [Op.smin, 1, 1],
  max: [Op.smax, 1, 0],
};

/** Whether a lane's bit is set in a mask. */
export function hasLane(b: Builder, mask: Inst, lane: Inst): Inst {
  return b.ne(b.and(b.lshr(mask, lane), 1), 0);
}

/** Reduces the first argument over the lanes that are here and in a mask. A whole wave takes a butterfly. */
export function reduceLanes(c: Call, name: string, members?: Inst): Inst {
  const { b } = c, x = c.scalar(0), [op, sign, below] = reductions[name], here = b.ballot(b.fn.true, c.waveSize);
  if (x.type !== Type.i32 && x.type !== Type.i64) c.refuse("it takes an i32 or an i64");
  const neutral = b.sub(b.constant(x.type, sign * 2 ** (bitWidth(x.type) - 1)), below);
  const partial = b.or(b.ne(here, -1), members === undefined ? b.fn.false : b.unary(Op.any, b.ne(members, -1)));
  const step = (sum: Inst, next: Inst, lane: Inst): Inst =>
    b.select(members === undefined ? b.fn.true : hasLane(b, members, lane), b.binary(op, sum, next), sum);
  return choose(b, partial, () => [foldLanes(c, 0, neutral, step)], () => {
    let sum = x;
    for (let distance = 1; distance < c.waveSize; distance *= 2) {
      const lane = b.xor(c.laneId(), distance);
      sum = b.binary(op, sum, byWords(b, sum, sum, (word) => b.binary(Op.shuffle, word, lane)));
    }
    return [sum];
  })[0];
}

/** A row for each integer reduction, by its name after a prefix. */
export function reductionRows(prefix: string, members?: (c: Call) => Inst): Rows {
  return rowsFor(reductions, (name) => ({ [prefix + name]: (c) => [reduceLanes(c, name, members?.(c))] }));
}
