/** Between an intrinsic's arguments and results, and the words that one of AMD's instructions takes and gives. */
import { shapeOf } from "../../../ir/general/types.ts";
import { AmdFlag } from "../../../ir/graphics/amd/calls.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, isFloat, Type } from "../../../ir/types.ts";
import { regroup, retype, widthsOf } from "../bits.ts";
import { elementOf, type Pieces } from "../pieces.ts";
import type { Call } from "./row.ts";

const wordWidths = (bits: number): number[] => new Array(Math.ceil(bits / 32)).fill(32);

/** The word whose halves two pieces are; null if they are not plainly so. */
function wordSplitInto(pieces: Pieces): Inst | null {
  const [low, high] = pieces.map((piece) => piece.op === Op.bitcast ? piece.a : piece);
  if (low.op !== Op.trunc || high.op !== Op.trunc || low.a.type !== Type.i32 || high.a.op !== Op.lshr) return null;
  return high.a.a === low.a && high.a.b.isConstant && high.a.b.imm === 16 ? low.a : null;
}

/** An argument's bits, end to end. */
export function wordsOf(c: Call, index: number): Inst[] {
  const { type, pieces } = c.value(index);
  if (["struct", "array"].includes(shapeOf(type).kind)) c.refuse(`argument ${index + 1} must be a number or a vector`);
  const widths = widthsOf(c.cx, type), whole = pieces.length === 2 && widths[0] === 16 ? wordSplitInto(pieces) : null;
  return whole ? [whole] : regroup(c.b, pieces, widths, wordWidths(widths.reduce((sum, bits) => sum + bits, 0)));
}

/** An argument of up to 32 bits. */
export function wordOf(c: Call, index: number): Inst {
  const words = wordsOf(c, index);
  return words.length === 1 ? words[0] : c.refuse(`argument ${index + 1} must have at most 32 bits`);
}

/** A descriptor of one of these numbers of words. What is undefined in it is zero. */
export function descriptorOf(c: Call, index: number, ...lengths: number[]): Inst[] {
  const words = wordsOf(c, index).map((word) => word.op === Op.undef ? c.b.i32(0) : word);
  return lengths.includes(words.length) ? words : c.refuse(`its descriptor must have ${32 * lengths[0]} bits`);
}

/** A number or a vector from its bits. What they do not cover is zero. */
export function fromWords(c: Call, words: readonly Inst[], type: Type): Pieces {
  return retype(c.cx, regroup(c.b, words, words.map(() => 32), widthsOf(c.cx, type)), type);
}

/** The channels of a texel or an element. */
export interface Channels {
  readonly count: number;
  /** Their bits of `AmdFlag`. */
  readonly flags: number;
}

/** What a type says of the channels that it holds. */
export function channelsIn(c: Call, type: Type): Channels {
  const element = elementOf(type), count = c.cx.piecesOf(type).length;
  if (![Type.i16, Type.i32, Type.f16, Type.f32].includes(element as never) || count > 4) {
    c.refuse("it moves up to four channels, of 16 or 32 bits");
  }
  return { count, flags: (bitWidth(element) === 16 ? AmdFlag.d16 : 0) | (isFloat(element) ? 0 : AmdFlag.integers) };
}

/** How many words so many channels take. */
export function wordCount(count: number, flags: number): number {
  return flags & AmdFlag.d16 ? count + 1 >> 1 : count;
}

/** The type of a call's data, and whether a status follows it. */
export function loadedType({ inst: { type } }: Call): readonly [data: Type, hasStatus: boolean] {
  const shape = shapeOf(type);
  return shape.kind === "struct" ? [shape.fields?.[0] ?? Type.void, true] : [type, false];
}
