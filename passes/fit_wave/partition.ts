/** Guest waves on a wider host: side by side in a subgroup, or each alone in one. */
import { uniformityAcrossWaves } from "../../ir/analyses/uniformity.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { byOp, Op } from "../../ir/ops.ts";
import { maskType } from "../../ir/types.ts";

/** The stretch of a subgroup that holds the lane's own wave. */
class Partition {
  /** @param base The host lane at which it starts. */
  constructor(readonly b: Builder, readonly size: number, readonly hostSize: number, readonly base: Inst) {}

  /** The guest's ballot. A shift counts modulo the width, which suits a host of 128 that gives the lane's own half. */
  ballot(predicate: Inst): Inst {
    const { b, size } = this, all = b.ballot(predicate, this.hostSize);
    if (size === 64) return all;
    const own = b.resize(b.lshr(all, this.base), maskType(size));
    return size === 32 ? own : b.and(own, (1 << size) - 1);
  }

  /** The value in a lane of the wave, given below its size. */
  read(value: Inst, lane: Inst): Inst {
    return this.b.binary(Op.shuffle, value, this.b.or(this.base, lane));
  }
}

/** What an op that knows about the wave becomes. `agreed` says that the whole subgroup has one first operand. */
type Rewrite = (wave: Partition, inst: Inst, agreed: boolean) => Inst;

const rewrites = byOp<Rewrite>({
  laneId: ({ b, size }) => b.and(b.nullary(Op.laneId), size - 1),
  ballot: (wave, { a }) => wave.ballot(a),
  any: (wave, { a }, agreed) => agreed ? a : wave.b.ne(wave.ballot(a), 0),
  first: (wave, { a }, agreed) => agreed ? a : wave.read(a, wave.b.unary(Op.ctz, wave.ballot(wave.b.fn.true))),
  shuffle: (wave, inst) => wave.read(inst.a, wave.b.and(inst.b, wave.size - 1)),
});

/** Makes each aligned run of `size` lanes of a subgroup a wave of its own. */
export function partition(fn: Fn, size: number, hostSize: number): void {
  const facts = uniformityAcrossWaves(fn), found: Inst[] = [];
  fn.forEach((inst) => {
    if (rewrites[inst.op.id] !== undefined) found.push(inst);
  });
  const agreed = found.map((inst) => inst.operandCount > 0 && facts.isUniformAt(inst.a, inst.block!));
  const b = new Builder(fn).before(fn.entry.first!);
  const wave = new Partition(b, size, hostSize, b.and(b.nullary(Op.laneId), -size));
  found.forEach((inst, i) => {
    b.before(inst);
    fn.replace(inst, rewrites[inst.op.id]!(wave, inst, agreed[i]));
  });
}

/** Puts each wave in the first `size` lanes of a subgroup of its own. The other lanes must have been masked off. */
export function spread(fn: Fn, size: number, hostSize: number): void {
  const b = new Builder(fn), wave = new Partition(b, size, hostSize, b.i32(0));
  fn.forEach((inst) => {
    const { op } = inst;
    b.before(inst);
    if (op === Op.threadIndex) {
      const start = b.and(b.nullary(Op.threadIndex), -hostSize);
      fn.replace(inst, b.add(b.lshr(start, Math.log2(hostSize / size)), b.nullary(Op.laneId)));
    } else if (op === Op.shuffle) fn.replace(inst, rewrites[op.id]!(wave, inst, false));
    else if (op === Op.ballot) {
      // A host of 128 gives each half its own ballot, and the wave's is in the low one.
      const own = wave.ballot(inst.a);
      fn.replace(inst, hostSize < 128 ? own : firstOf(b, own));
    }
  });
}

function firstOf(b: Builder, value: Inst): Inst {
  if (value.type === maskType(32)) return b.unary(Op.first, value);
  return b.pack(b.unary(Op.first, b.low(value)), b.unary(Op.first, b.high(value)));
}
