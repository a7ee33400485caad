/** NVPTX's cross-lane intrinsics. The lanes that a mask names must reach the same call together. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { shuffleSource } from "../../../ir/formulas/warp_shuffle.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { propagating } from "./float.ts";
import { binary, type Call, type Formula, type Row, type Rows, scalar } from "./row.ts";
import { foldLanes, fromLane, hasLane, reductionRows } from "./waves.ts";

/** The lanes that take part, and the place of the first argument after their mask. */
const membersOf = (c: Call): [Inst, number] => c.has("sync") ? [c.scalar(0), 1] : [c.b.i32(-1), 0];

const among = ({ b }: Call, members: Inst, predicate: Inst): Inst => b.and(b.ballot(predicate, 32), members);

const shuffle: Row = (c) => {
  const [, at] = membersOf(c), mode = ["up", "down", "bfly"].find((name) => c.has(name)) ?? "idx";
  const [lane, valid] = shuffleSource(c.b, mode, c.laneId(), c.scalar(at + 1), c.scalar(at + 2));
  const value = fromLane(c, at, lane);
  return c.name.endsWith("p") ? [...value, valid] : value;
};

const vote: Row = (c) => {
  const { b } = c, [members, at] = membersOf(c), x = c.scalar(at);
  if (c.has("ballot")) return [among(c, members, x)];
  const some = (predicate: Inst): Inst =>
    members.isAllOnes ? b.unary(Op.any, predicate) : b.ne(among(c, members, predicate), 0);
  return [c.has("any") ? some(x) : b.not(c.has("all") ? some(b.not(x)) : b.and(some(x), some(b.not(x))))];
};

/** The lanes that have this lane's value. */
const matchAny: Formula = (c, members, x) => {
  const { b } = c;
  const step = (found: Inst, other: Inst, lane: Inst): Inst =>
    b.or(found, b.shl(b.resize(b.eq(other, x), Type.i32), lane));
  return b.resize(b.and(foldLanes(c, 1, b.i32(0), step), members), c.element);
};

const matchAll: Row = (c) => {
  const { b } = c, members = c.scalar(0), here = among(c, members, b.fn.true);
  const [first] = fromLane(c, 1, b.unary(Op.ctz, here)), same = b.eq(among(c, members, b.ne(c.scalar(1), first)), 0);
  return [b.resize(b.select(same, here, 0), c.element), same];
};

/** The lowest lane is the leader. */
const elect: Row = (c) => {
  const leader = c.b.unary(Op.ctz, among(c, c.scalar(0), c.b.fn.true));
  return [leader, c.b.eq(leader, c.laneId())];
};

const reduceFloats = (op: OpInfo): Row =>
  scalar((c, x, members) => {
    const { b } = c, plain = (value: Inst): Inst => c.has("abs") ? b.unary(Op.fabs, value) : value;
    const combine = c.has("NaN") ? propagating(op) : binary(op);
    c.flushes = Flush.none;
    return foldLanes(c, 0, plain(x), (sum, next, lane) =>
      b.select(hasLane(b, members, lane), combine(c, sum, plain(next)), sum));
  });

/** The rows of this family. */
export const nvvmLaneRows: Rows = {
  activemask: ({ b }) => [b.ballot(b.fn.true, 32)],
  "shfl{,.sync}.{up,down,bfly,idx}.{i32,f32}{,p}": shuffle,
  "vote.{all,any,uni,ballot}{,.sync}": vote,
  "match.any.sync": scalar(matchAny),
  "match.all.sync.{i32p,i64p}": matchAll,
  "elect.sync": elect,
  ...reductionRows("redux.sync.", (c) => c.scalar(1)),
  "redux.sync.fmin{,.abs}{,.NaN}": reduceFloats(Op.fmin),
  "redux.sync.fmax{,.abs}{,.NaN}": reduceFloats(Op.fmax),
};
