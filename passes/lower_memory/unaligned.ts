/**
 * Loads and stores whose address may be anything. A span of dwords has one test of its address, and where that passes
 * it costs nothing more.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Space } from "../../ir/memory.ts";
import { bitWidth, intType, Type } from "../../ir/types.ts";
import { buildIf } from "../../ir/control.ts";
import { advance, fieldAt, type Location, type Words } from "./words.ts";

/** Whether a location is a multiple of `bytes` at run time. */
export function isAligned(b: Builder, at: Location, bytes: number): Inst {
  return b.eq(b.and(b.add(b.resize(at.address, Type.i32), at.offset), bytes - 1), 0);
}

/** Loads `count` dwords in a row. It reads only aligned dwords that hold some of their bytes. */
export function loadDwords(words: Words, at: Location, count: number): readonly Inst[] {
  const { b } = words, { word, shift } = fieldAt(b, at, 4), loaded: Inst[] = [];
  for (let i = 0; i < count; i++) loaded.push(words.load(Type.i32, advance(word, 4 * i)));
  return buildIf(b, b.ne(shift, 0), () => {
    const last = words.load(Type.i32, advance(word, 4 * count));
    return loaded.map((low, i) => b.low(b.lshr(b.pack(low, i + 1 < count ? loaded[i + 1] : last), shift)));
  }, loaded);
}

/** Stores dwords in a row. */
export function storeDwords(words: Words, at: Location, values: readonly Inst[]): void {
  const { b } = words, aligned = { ...at, alignment: Math.max(at.alignment, 4) };
  buildIf(b, at.alignment >= 4 ? b.fn.true : isAligned(b, at, 4), () => {
    values.forEach((value, i) => words.store(advance(aligned, 4 * i), value));
    return [];
  }, () => {
    if (at.space === Space.global) values.forEach((value, i) => storePieces(words, advance(at, 4 * i), value));
    else storeShifted(words, at, values);
    return [];
  });
}

/** Loads an i16 as two bytes, which costs less than a test would. */
export function loadHalf(words: Words, at: Location): Inst {
  const { b } = words, low = words.load(Type.i8, at), high = words.load(Type.i8, advance(at, 1));
  return b.or(b.resize(low, Type.i16), b.shl(b.resize(high, Type.i16), 8));
}

/** Stores a value in pieces as wide as its alignment. */
export function storePieces(words: Words, at: Location, value: Inst): void {
  const { b } = words, piece = intType(8 * at.alignment);
  for (let byte = 0; 8 * byte < bitWidth(value.type); byte += at.alignment) {
    words.store(advance(at, byte), b.resize(b.lshr(value, 8 * byte), piece));
  }
}

/** Stores dwords that are known to straddle the words of an array: whole words within, and part of one at each end. */
function storeShifted(words: Words, at: Location, values: readonly Inst[]): void {
  const { b } = words, { word, shift } = fieldAt(b, at, 4), rest = b.sub(b.i32(32), shift), count = values.length;
  for (let i = 1; i < count; i++) {
    words.store(advance(word, 4 * i), b.or(b.lshr(values[i - 1], rest), b.shl(values[i], shift)));
  }
  const mask = b.shl(b.i32(-1), shift);
  words.patch([
    { word, mask, bits: b.shl(values[0], shift) },
    { word: advance(word, 4 * count), mask: b.not(mask), bits: b.lshr(values[count - 1], rest) },
  ]);
}
