/**
 * Turns masked regions back into ordinary branches. Machine code skips a region only when no lane wants it; the other
 * lanes go through with their masks false. If such a lane does nothing there, is seen by no other lane, and comes out
 * with the values that it would have had by skipping, then it may skip by itself.
 *
 *     %v = any %mask                  branch %mask, ^then, ^join
 *     branch %v, ^then, ^join    →
 *
 * A lane that skips a `waveSync` gets one on either side instead.
 *
 * `fold` then knows that the mask is true inside, and removes the selects and guards. The same proof, over the whole
 * kernel, shows when the lanes that pad a workgroup need not run at all. A vote that it cannot prove away stays, and is
 * exact: so does one round a `sample` or a derivative, which needs the idle lanes of its quad.
 */
import { dominators } from "../../ir/analyses/dominators.ts";
import { inLoop, type Loop, type Loops, loops } from "../../ir/analyses/loops.ts";
import { type Uses, uses } from "../../ir/analyses/uses.ts";
import type { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { orderedWaves } from "../../pipeline/invariants/ordered_waves.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { uniformFlow } from "../../pipeline/invariants/uniform_flow.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { waveFlow } from "../../pipeline/invariants/wave_flow.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { IdleLane, type Known } from "./idle_lane.ts";
import { Spans } from "./spans.ts";

/** The pass `unmask`. */
export const unmask: Pass<
  "dominance" | "ordered-waves" | "scalar",
  never,
  "uniform-flow" | "wave-flow" | "unique-ballots"
> = definePass({
  name: "unmask",
  summary: "Recovers ordinary branches and loops from votes on lane masks.",
  requires: [dominance, orderedWaves, scalar],
  breaks: [uniformFlow, waveFlow, uniqueBallots],
  run(fn) {
    if (fn.kernel?.padding === 1 && !fn.blocks.some(endsInVote)) return;
    const unmasker = new Unmasker(fn);
    unmasker.dropPadding();
    for (const block of loops(fn).order) if (endsInVote(block)) unmasker.tryBranch(block);
    unmasker.restoreOrder();
  },
});

function endsInVote({ last }: Block): boolean {
  return last!.op === Op.branch && last!.a.op === Op.any;
}

/** Whether an effect or a convergent op goes the same with or without a lane whose first operand is this. */
function ignoresLane({ op }: Inst, first: Known): boolean {
  return op === Op.fence || ((op.guarded || op === Op.any || op === Op.ballot) && first !== null && first.isZero);
}

function isFragmentResult({ op }: Inst): boolean {
  return op === Op.discard || op === Op.output || op === Op.setBuiltIn;
}

/** Whether a block only discards the fragment and returns. */
function dropsFragment(block: Block): boolean {
  let drops = false;
  for (let inst = block.first!; inst !== block.last; inst = inst.next!) {
    if (inst.op.effect && !isFragmentResult(inst)) return false;
    drops ||= inst.op === Op.discard && inst.a.isAllOnes;
  }
  return drops && block.successors.length === 0;
}

class Unmasker {
  private readonly forest: Loops;
  private readonly lane: IdleLane;
  private users: Uses | null = null;
  private spans: Spans | null = null;
  /** The blocks at whose end, and at whose start, lanes must be ordered because some now skip a `waveSync`. */
  private readonly syncsLast = new Set<Block>();
  private readonly syncsFirst = new Set<Block>();

  constructor(private readonly fn: Fn) {
    this.forest = loops(fn);
    this.lane = new IdleLane(fn, this.forest);
  }

  dropPadding(): void {
    const { fn, lane, forest } = this, { kernel } = fn, live = fn.find(Op.threadLive);
    if (kernel === null || kernel.padding === 1 || kernel.threadsPerLane !== 1) return;
    lane.begin(null, live);
    for (const block of forest.order) lane.include(block);
    // Padding lanes share their wave with real ones, so the wave reaches the same barriers without them.
    const idle = lane.run(
      forest.order,
      (inst, first) => inst.op === Op.barrier || inst.op === Op.waveSync || ignoresLane(inst, first),
    );
    if (!idle) return;
    for (const inst of live) fn.replace(inst, fn.true);
    fn.kernel = { ...kernel, padding: 1 };
  }

  tryBranch(block: Block): void {
    const { lane, forest } = this,
      mask = block.last!.a.a,
      [body, skip] = block.successors,
      loop = forest.loopOf[block.id];
    if (mask.isConstant || !lane.afford(1)) return;
    lane.begin(block, [mask]);
    if (loop === null && this.fn.kernel?.stage?.kind === "fragment" && dropsFragment(skip)) {
      if (this.isDroppedAnyway(body)) this.unvote(block);
      return;
    }
    const leavesLoop = loop !== null && inLoop(forest, loop, body) && !inLoop(forest, loop, skip);
    const blocks = leavesLoop ? this.restOfLoop(loop, body, skip) : this.region(block, body, skip);
    if (blocks === null) return;
    const { syncsLast, syncsFirst } = this;
    let syncs = syncsLast.size > 0 && blocks.some((inner) => syncsLast.has(inner) || syncsFirst.has(inner));
    if (!lane.run(blocks, (inst, first) => inst.op === Op.waveSync ? syncs = true : ignoresLane(inst, first))) return;
    if ((leavesLoop && !this.keepsLoopValues(loop)) || !this.agreeAt(skip, block, leavesLoop)) return;
    this.unvote(block);
    if (syncs) syncsLast.add(block), syncsFirst.add(skip);
  }

  restoreOrder(): void {
    const b = new Builder(this.fn);
    const syncBefore = (at: Inst): void => {
      let previous = at.previous, next = at;
      while (previous?.op.pure) previous = previous.previous;
      while (next.op.pure) next = next.next!;
      const isSync = (inst: Inst | null): boolean => inst?.op === Op.waveSync || inst?.op === Op.barrier;
      if (!isSync(previous) && !isSync(next)) b.before(at).nullary(Op.waveSync);
    };
    for (const block of this.syncsFirst) {
      let inst = block.first!;
      while (inst.op === Op.phi) inst = inst.next!;
      syncBefore(inst);
    }
    for (const block of this.syncsLast) syncBefore(block.last!);
  }

  private unvote(block: Block): void {
    const vote = block.last!.a, mask = vote.a, spans = this.spans ??= new Spans(this.fn);
    block.last!.setOperand(0, mask);
    spans.add(mask, block);
    if (--spans.count[vote.id] === 0) this.fn.remove(vote);
  }

  /**
   * Whether an idle lane that goes on from `body` to the end is discarded on the way, and does nothing else that lasts.
   * The vote then only lets a wave that has no live fragment end early.
   */
  private isDroppedAnyway(body: Block): boolean {
    const { lane } = this, { position } = this.forest, blocks = [body], tree = dominators(this.fn), drops: Block[] = [];
    lane.include(body);
    for (const block of blocks) {
      if (!lane.afford(1)) return false;
      for (const next of block.successors) if (lane.include(next)) blocks.push(next);
    }
    const idle = lane.run(blocks.sort((x, y) => position[x.id] - position[y.id]), (inst, first) => {
      // A loop is walked hopefully at first.
      if (inst.op === Op.discard && first?.isAllOnes && this.forest.loopOf[inst.block!.id] === null) {
        drops.push(inst.block!);
      }
      return isFragmentResult(inst) || ignoresLane(inst, first);
    });
    const ends = blocks.filter(({ successors }) => successors.length === 0);
    return idle && lane.afford(ends.length * drops.length) &&
      ends.every((end) => drops.some((drop) => tree.dominates(drop, end)));
  }

  /** The blocks from `body` up to `skip`, if nothing else leads into them or out of them. */
  private region(head: Block, body: Block, skip: Block): Block[] | null {
    const { lane } = this, { position } = this.forest, blocks = [body];
    lane.include(body);
    for (const block of blocks) {
      if (position[block.id] <= position[head.id] || block.successors.length === 0 || !lane.afford(1)) return null;
      for (const next of block.successors) if (next !== skip && lane.include(next)) blocks.push(next);
    }
    const closed = blocks.every((block) => block.predecessors.every((from) => lane.includes(from) || from === head));
    return closed ? blocks.sort((x, y) => position[x.id] - position[y.id]) : null;
  }

  /** A loop's blocks, from `next` round to the one before it, if its only exit is to `exit`. */
  private restOfLoop(loop: Loop, next: Block, exit: Block): Block[] | null {
    const { order, position } = this.forest, at = position[next.id];
    if (loop.irreducible || !this.lane.afford(loop.end - loop.start)) return null;
    const blocks = [...order.slice(at, loop.end), ...order.slice(loop.start, at)];
    for (const block of blocks) this.lane.include(block);
    return blocks.every((block) => block.successors.every((to) => to === exit || this.lane.includes(to)))
      ? blocks
      : null;
  }

  /** Whether the values that are used after a loop stay as they are when an idle lane goes round again. */
  private keepsLoopValues({ start, end }: Loop): boolean {
    const { first, last } = this.spans ??= new Spans(this.fn);
    for (const block of this.forest.order.slice(start, end)) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if ((first[inst.id] < start || last[inst.id] >= end) && !this.lane.isUnchanged(inst)) return false;
      }
    }
    return true;
  }

  /** Whether the phis of `join` get the same from an idle lane's walk as straight from `head`, or it does not matter. */
  private agreeAt(join: Block, head: Block, leavesLoop: boolean): boolean {
    const { lane } = this, { predecessors } = join, direct = predecessors.indexOf(head);
    const agreed: [phi: Inst, value: Inst][] = [], differing: Inst[] = [];
    for (let phi = join.first!; phi.op === Op.phi; phi = phi.next!) {
      if (!lane.afford(predecessors.length)) return false;
      let value: Known = lane.before(phi.operand(direct));
      for (let i = 0; i < predecessors.length && value !== null; i++) {
        const from = predecessors[i];
        const walking: Known = lane.includes(from) && lane.takes(from, join) ? lane.at(phi.operand(i), from) : value;
        // Where skipping leaves the value undefined, it can be what walking gives, if that is there before the branch.
        const free: boolean = value.op === Op.undef && value === phi.operand(direct) && walking?.type === phi.type;
        value = walking === value || (free && (walking!.isConstant || !leavesLoop)) ? walking : null;
      }
      if (value === null) differing.push(phi);
      else agreed.push([phi, value]);
    }
    if (differing.length > 0 && !this.leavesBehind(join, agreed, differing)) return false;
    for (const [phi, value] of agreed) {
      if (phi.operand(direct).op === Op.undef && value.op !== Op.undef) phi.setOperand(direct, value);
    }
    return true;
  }

  /**
   * Whether the idle lane takes a branch at the end of `join` that leads it away from every use of some phis. That is how
   * a loop's scalar counter looks when only the lanes that go round again step it.
   */
  private leavesBehind(join: Block, agreed: readonly [Inst, Inst][], differing: readonly Inst[]): boolean {
    const { lane, fn } = this, loop = this.forest.loopOf[join.id];
    if (join.successors.length !== 2 || loop?.header === join || loop?.irreducible) return false;
    for (const [phi, value] of agreed) lane.equate(phi, value);
    const condition = lane.before(join.last!.a);
    if (!condition.isConstant || condition.type !== Type.i1) return false;
    const avoided = join.successors[condition.imm], { start, users } = this.users ??= uses(fn), tree = dominators(fn);
    const isAvoided = (block: Block): boolean => avoided.predecessors.length === 1 && tree.dominates(avoided, block);
    return differing.every((phi) =>
      lane.afford(start[phi.id + 1] - start[phi.id]) &&
      users.slice(start[phi.id], start[phi.id + 1]).every((user) =>
        user.op !== Op.phi
          ? user.block !== null && isAvoided(user.block)
          : user.block!.predecessors.every((from, i) =>
            user.operand(i) !== phi || isAvoided(from) || (from === join && user.block === avoided)
          )
      )
    );
  }
}
