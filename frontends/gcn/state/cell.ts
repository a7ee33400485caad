/**
 * What a register holds at some point of the program. Much of it is kept as a recipe, and becomes IR only in the view
 * that something later asks for: a scalar register as an integer or as one bit for each lane, a vector register as its
 * active lanes see it or with the old values of the others.
 */
import type { Block } from "../../../ir/block.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";

/** The recipes for a register. */
export const Kind = {
  /** `word` is all there is. */
  word: 0,
  /** The low (`index` 0) or high word of `mask`. */
  half: 1,
  /** SCC: whether `mask`, or else `value`, is not zero. */
  nonZero: 2,
  /** A vector register: `value` in the lanes of `guard`, and `old` in the rest. */
  masked: 3,
  /** A vector register: the scalar `source` in lane `index`, and `old` in the rest. */
  laneWrite: 4,
  /** What `register` held on the edge that led to `block`; if `index` is not -1, in that lane alone. */
  merge: 5,
} as const;

/** The contents of one register. All kinds share a shape, and {@link Kind} says which fields each uses. */
export class Cell {
  readonly kind: number;
  /** Where it was written. Whatever is made from the recipe goes at the end of this block, and so reaches every reader. */
  readonly block: Block;
  readonly origin: number;
  /** Its whole value, once made: an i32 or f32, or an i1 for SCC. */
  word: Inst | null = null;
  /** `word` as the other of i32 and f32, once made. */
  wordCast: Inst | null = null;
  /** The same for `value`. */
  valueCast: Inst | null = null;
  /** For a merge, the one mask that has it as its low half and gets a phi of bits. */
  mask: Mask | null = null;
  value: Inst | null = null;
  guard: Inst | null = null;
  old: Cell | null = null;
  source: Cell | null = null;
  index = -1;
  register = -1;
  /** For a merge: whether it is known to hold a lane mask. */
  holdsMask = false;
  /** For a merge of a vector register, the merges of single lanes that have been read. */
  lanes: (Cell | undefined)[] | null = null;

  constructor(kind: number, block: Block, origin: number) {
    this.kind = kind;
    this.block = block;
    this.origin = origin;
  }
}

/**
 * A scalar as wide as the wave, which may be meant as an integer or as a lane mask. It comes from a per-lane `bit`, from
 * the registers `low` and `high`, or from `op` on `x` and `y`. Either view is exact, whichever was meant.
 */
export class Mask {
  readonly block: Block;
  readonly origin: number;
  /** The i1 view, once made. */
  bit: Inst | null = null;
  /** The integer view, once made. */
  integer: Inst | null = null;
  low: Cell | null = null;
  high: Cell | null = null;
  /** `and`, `or`, `xor`, `not`, or `select` on `condition`. */
  op: OpInfo | null = null;
  x: Mask | null = null;
  y: Mask | null = null;
  condition: Inst | null = null;
  /** Whether a per-lane condition went into it. */
  fromLanes = false;
  /** Whether an ordinary integer went into it. */
  fromInteger = false;
  /** The height of its tree of ops. */
  depth = 0;

  constructor(block: Block, origin: number) {
    this.block = block;
    this.origin = origin;
  }
}

/** Whether `low`, with `high` in a wave of 64, is all of `low.mask`. */
export function isWhole(low: Cell, high: Cell | null): boolean {
  if (low.kind === Kind.merge) return low.mask !== null && low.mask.high === high;
  if (low.kind !== Kind.half || low.index !== 0) return false;
  return high === null || (high.kind === Kind.half && high.mask === low.mask && high.index === 1);
}

/** Puts a mask in the one or two registers from `slot`. */
export function placeMask(cells: Cell[], slot: number, mask: Mask, halves: number): void {
  for (let index = 0; index < halves; index++) {
    const half = cells[slot + index] = new Cell(Kind.half, mask.block, mask.origin);
    half.mask = mask;
    half.index = index;
  }
}
