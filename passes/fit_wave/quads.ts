/** The cross-lane ops of a wave that is one quad, in the quad ops that hosts have. */
import { uniformity } from "../../ir/analyses/uniformity.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

const { i32 } = Type;

/** A value in one lane of the quad. */
export function broadcast(b: Builder, value: Inst, lane: number): Inst {
  return value.isConstant ? value : b.create(Op.quadBroadcast, i32, value, null, null, null, lane);
}

/** A value in the lane whose place differs from this one's by these bits. */
function swap(b: Builder, value: Inst, bits: number): Inst {
  return value.isConstant || bits === 0 ? value : b.create(Op.quadSwap, i32, value, null, null, null, bits - 1);
}

/** A value in the lane that a pattern gives for each place in the quad. */
export function permuteQuad(b: Builder, value: Inst, pattern: readonly number[]): Inst {
  const distances = pattern.map((source, lane) => source ^ lane), [first, ...rest] = new Set(distances);
  return rest.reduce((result, bits) => {
    const takers = distances.reduce((mask, each, lane) => mask | +(each === bits) << lane, 0);
    const takes = b.ne(b.and(b.lshr(b.i32(takers), b.nullary(Op.quadLane)), 1), 0);
    return b.select(takes, swap(b, value, bits), result);
  }, swap(b, value, first));
}

/** A value in the lane whose place is the low two bits of `lane`. */
export function readInQuad(b: Builder, value: Inst, lane: Inst): Inst {
  const [x0, x1, x2, x3] = [0, 1, 2, 3].map((place) => broadcast(b, value, place)), even = b.eq(b.and(lane, 1), 0);
  return b.select(b.eq(b.and(lane, 2), 0), b.select(even, x0, x1), b.select(even, x2, x3));
}

/** The `or` of a value over a quad that is all here. */
function orOverQuad(b: Builder, value: Inst): Inst {
  const row = b.or(value, swap(b, value, 1));
  return b.or(row, swap(b, row, 2));
}

/**
 * Rewrites the votes of a fragment stage whose wave is a quad. Where the whole quad is there they become swaps, in which
 * a host must let helpers take part; it need not in a ballot.
 */
export function voteInQuads(fn: Fn): void {
  const votes = fn.find(Op.ballot, Op.any, Op.first), b = new Builder(fn);
  if (votes.length === 0) return;
  const facts = uniformity(fn), whole = votes.map(({ block }) => facts.wholeWave(block!));
  const ballot = (condition: Inst): Inst => b.create(Op.quadBallot, i32, condition);
  function rewritten({ op, a }: Inst, isWhole: boolean): Inst {
    if (op === Op.first) return isWhole ? broadcast(b, a, 0) : readInQuad(b, a, b.unary(Op.ctz, ballot(fn.true)));
    if (op === Op.any) return b.ne(isWhole ? orOverQuad(b, b.resize(a, i32)) : ballot(a), 0);
    return isWhole ? orOverQuad(b, b.shl(b.resize(a, i32), b.nullary(Op.quadLane))) : ballot(a);
  }
  votes.forEach((inst, i) => {
    b.before(inst);
    fn.replace(inst, rewritten(inst, whole[i]));
  });
}
