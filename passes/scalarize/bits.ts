/** Values as strings of bits, which can be cut up another way. */
import type { Builder } from "../../ir/builder.ts";
import { shapeOf, typeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { bitWidth, intType, isFloat, Type } from "../../ir/types.ts";
import type { Lowering } from "./lowering.ts";
import { carrierOf, elementOf, limbCount, type Pieces, type Value } from "./pieces.ts";

/** How many bits each piece of a number, or of a vector of numbers, holds. */
export function widthsOf(cx: Lowering, type: Type): number[] {
  const bits = cx.flattener.bitsOf(elementOf(type)), limbs = limbCount(bits);
  return cx.piecesOf(type).map((_, i) => limbs === 1 ? bits : Math.min(32, bits - i % limbs * 32));
}

/**
 * Joins pieces of the widths `from`, the lowest first, and cuts them into integers of the widths `to`. Bits that are
 * left over are dropped, and missing ones are zero.
 */
export function regroup(b: Builder, pieces: Pieces, from: readonly number[], to: readonly number[]): Inst[] {
  const integers = pieces.map((piece) => b.bitcast(piece, intType(bitWidth(piece.type))));
  let index = 0, taken = 0;
  const take = (bits: number): Inst => {
    if (taken === 0 && from[index] === bits) return b.resize(integers[index++], carrierOf(bits));
    if (bits > 32) return b.pack(take(32), b.resize(take(bits - 32), Type.i32));
    let word = b.i32(0);
    for (let filled = 0; filled < bits && index < from.length;) {
      const source = integers[index], half = taken < 32 ? b.resize(source, Type.i32) : b.high(source);
      const count = Math.min(bits - filled, from[index] - taken, 32 - taken % 32);
      word = b.or(b.shl(b.lshr(half, taken % 32), filled), word);
      filled += count;
      taken += count;
      if (taken === from[index]) index++, taken = 0;
    }
    const carrier = carrierOf(bits);
    return b.resize(bits < bitWidth(carrier) ? b.and(word, 2 ** bits - 1) : word, carrier);
  };
  return to.map(take);
}

/** Gives integers the types of a value's pieces, which may be floats, or limbs with room to spare. */
export function retype(cx: Lowering, integers: Pieces, type: Type): Pieces {
  const types = cx.piecesOf(type);
  return integers.map((piece, i) => isFloat(types[i]) ? cx.b.bitcast(piece, types[i]) : cx.b.resize(piece, types[i]));
}

/** The same bits as another number, vector or pointer. A pointer's are those of its address, with zeros above. */
export function bitcast(cx: Lowering, value: Value, type: Type): Pieces {
  if (value.type === type) return value.pieces;
  return retype(cx, regroup(cx.b, value.pieces, widthsOf(cx, value.type), widthsOf(cx, type)), type);
}

/** The integer type that is as wide as a number, a vector or a pointer is in memory. */
export function integerLike(cx: Lowering, type: Type): Type {
  return shapeOf(type).kind === "int" ? type : typeOf({ kind: "int", bits: cx.target.layout.bitsOf(type) });
}
