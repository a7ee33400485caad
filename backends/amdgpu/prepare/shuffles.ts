/**
 * From gfx10 on, `ds_bpermute_b32` stays within each half of a wave of 64. The lanes that read the other half are served
 * by a loop, one source lane at a time.
 */
import { uniformity } from "../../../ir/analyses/uniformity.ts";
import type { Builder } from "../../../ir/builder.ts";
import { buildIf, buildLoop } from "../../../ir/control.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { laneTable } from "./lane_tables.ts";

function serveFarLanes(b: Builder, value: Inst, lane: Inst, near: Inst, far: Inst): Inst {
  let result = near;
  buildLoop(b, (header) => {
    const before = b.phi(header, Type.i32, [near]), waiting = b.phi(header, Type.i64, [far]);
    const source = b.binary(Op.shuffle, lane, b.unary(Op.ctz, waiting)), served = b.eq(lane, source);
    const left = b.and(waiting, b.not(b.ballot(served, 64)));
    before.setOperand(1, result = b.select(served, b.binary(Op.shuffle, value, source), before));
    waiting.setOperand(1, left);
    return b.ne(left, 0);
  });
  return result;
}

/** Afterwards, only a shuffle whose lane is uniform may cross between the halves. */
export function confineShuffles(b: Builder): void {
  const { fn } = b, shuffles = fn.find(Op.shuffle);
  if (shuffles.length === 0) return;
  const facts = uniformity(fn);
  const crossing = shuffles.filter(({ b: lane, block }) =>
    !facts.isUniformAt(lane, block!) && !laneTable(lane, 64)?.every((source, own) => ((source ^ own) & 32) === 0)
  );
  for (const inst of crossing) {
    const { a: value, b: lane } = inst, near = b.before(inst).binary(Op.shuffle, value, lane);
    const far = b.ballot(b.ne(b.and(b.xor(lane, b.nullary(Op.laneId)), 32), 0), 64);
    fn.replace(inst, buildIf(b, b.ne(far, 0), () => [serveFarLanes(b, value, lane, near, far)], [near])[0]);
  }
}
