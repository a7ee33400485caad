/**
 * Runs a structured function under masks, so that every lane follows one path and no branch is divergent.
 *
 * Outside its mask a lane computes garbage, which nothing can see: its effects are guarded, cross-lane ops leave it
 * out, a select takes the place of each phi, and a loop holds on to the values that the lane left it with. Code with a
 * branch or a barrier in it is entered only if its mask has a lane, so uniform code runs just when it used to.
 */
import { type Structure, structure } from "../analyses/structure.ts";
import { type Uniformity, uniformityOnceMasked } from "../analyses/uniformity.ts";
import type { Block } from "../block.ts";
import { Builder } from "../builder.ts";
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { listOf } from "../lists.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import { guard, hideLanes } from "./lanes.ts";

/** A side of an `if` that is one block of at most this many instructions costs less to run than to vote on. */
const shortSide = 12;

/** The lanes that some code is for. */
interface Lanes {
  readonly mask: Inst;
  /** Whether the mask is known to have a lane. */
  readonly occupied: boolean;
}

/** A side of a divergent `if`. */
interface Side {
  /** Its first block; the join if it is empty. */
  readonly start: Block;
  readonly lanes: Lanes;
}

/** A divergent `if` whose join has not been reached. */
interface MaskedIf {
  readonly head: Block;
  readonly join: Block;
  readonly outside: Lanes;
  readonly sides: readonly [Side, Side];
}

/** A loop that lanes leave at different times. */
interface MaskedLoop {
  readonly header: Block;
  readonly latch: Block;
  readonly outside: Lanes;
  /** The phi of the lanes that are still in it. */
  readonly mask: Inst;
  readonly parent: MaskedLoop | null;
  finished: boolean;
}

function isShort(start: Block, join: Block): boolean {
  if (start.successors.length !== 1 || start.successors[0] !== join) return false;
  let length = 0;
  for (let inst = start.first!; inst !== start.last; inst = inst.next!) {
    if (++length > shortSide || inst.op === Op.barrier) return false;
  }
  return true;
}

/** The operands of a phi in a loop's header, by the edge that they come along. */
function loopOperands({ header, latch }: Pick<MaskedLoop, "header" | "latch">, entering: Inst, again: Inst): Inst[] {
  return header.predecessors[0] === latch ? listOf(again, entering) : listOf(entering, again);
}

class Masker {
  private readonly b: Builder;
  private readonly shape: Structure;
  private readonly facts: Uniformity;
  private lanes: Lanes;
  private readonly ifs: MaskedIf[] = [];
  private loop: MaskedLoop | null = null;
  private anyLoopFinished = false;
  /** By block id, the innermost masked loop round it. */
  private readonly loopOf: (MaskedLoop | null)[];
  /** By block id, for a latch, its header. */
  private readonly headerOf: (Block | null)[];
  /** By block id, when it was visited or made. What is defined in a side has a rank no lower than the side's start. */
  private readonly rank: number[];
  private clock = 0;
  /** By value id, the value as each lane last computed it in the innermost masked loop round it. */
  private readonly held = new Map<number, Inst>();
  /** With a `demote`, a mask that had a lane may lose it at any point. */
  private readonly demotes: boolean;
  private readonly unvotedBarriers: { barrier: Inst; vote: Inst }[] = [];

  constructor(private readonly fn: Fn, private readonly waveSize: number, mask: Inst) {
    this.b = new Builder(fn);
    this.shape = structure(fn);
    this.facts = uniformityOnceMasked(fn);
    this.lanes = { mask, occupied: true };
    this.loopOf = fn.blocks.map(() => null);
    this.headerOf = fn.blocks.map(() => null);
    this.rank = fn.blocks.map(() => 0);
    this.demotes = fn.blocks.some((block) => {
      for (let inst = block.first; inst !== null; inst = inst.next) if (inst.op.changesLanes) return true;
      return false;
    });
  }

  run(): void {
    const { shape, ifs } = this;
    for (const block of shape.order) {
      this.rank[block.id] = ++this.clock;
      const open = ifs.at(-1), latch = shape.latch[block.id], join = shape.join[block.id];
      if (latch === null) this.carryPhis(block);
      if (open?.join === block) this.closeIf(ifs.pop()!);
      else if (open?.sides[1].start === block) this.lanes = open.sides[1].lanes;
      if (latch !== null) this.openLoop(block, latch);
      this.loopOf[block.id] = this.loop;
      for (let inst = block.afterPhis, next: Inst | null; inst !== null; inst = next) {
        next = inst.next;
        this.maskInstruction(this.fn.focus = inst);
      }
      const header = this.headerOf[block.id];
      if (header !== null) this.closeLoop(header, block);
      else if (join !== null && this.facts.isDivergent(block)) this.openIf(block, join);
    }
    for (const { barrier, vote } of this.unvotedBarriers.reverse()) this.skipUnless(barrier, vote);
  }

  private get mayBeEmpty(): boolean {
    return !this.lanes.mask.isAllOnes && (this.demotes || !this.lanes.occupied);
  }

  /** Whether the current mask has a lane, asked just before `inst`. */
  private vote(inst: Inst): Inst {
    return this.mayBeEmpty ? this.b.before(inst).unary(Op.any, this.lanes.mask) : this.fn.true;
  }

  private maskInstruction(inst: Inst): void {
    if (this.anyLoopFinished) this.carryOperands(inst);
    const { op } = inst, { mask } = this.lanes;
    if (mask.isAllOnes) return;
    if (op.guarded) {
      // Every lane has the operands of a uniform access, so all may join in, and a load's result stays uniform.
      guard(this.b, inst, !op.changesLanes && this.facts.isUniform(inst) ? this.vote(inst) : mask);
    } else if (op === Op.barrier) {
      if (this.mayBeEmpty) this.unvotedBarriers.push({ barrier: inst, vote: this.vote(inst) });
    } else if (op.convergent) hideLanes(this.b, inst, mask, this.waveSize);
  }

  private skipUnless(inst: Inst, condition: Inst): void {
    const { fn, b } = this, head = inst.block!, rest = fn.splitBefore(inst.next!), own = fn.addBlock();
    fn.moveTail(inst, own);
    b.before(inst).atEnd(own).jump(rest);
    b.atEnd(head).branch(condition, own, rest);
  }

  private openIf(head: Block, join: Block): void {
    const b = this.b.before(head.last!), condition = head.last!.a, outside = this.lanes;
    const side = (index: number): Side => {
      const start = head.successors[index];
      if (start === join) return { start, lanes: outside };
      const mask = b.and(outside.mask, index === 0 ? condition : b.not(condition));
      return { start, lanes: { mask, occupied: !isShort(start, join) } };
    };
    const sides = [side(0), side(1)] as const;
    this.ifs.push({ head, join, outside, sides });
    this.lanes = sides[0].lanes;
  }

  /** Chains the sides one after the other, and turns the join's phis into selects. */
  private closeIf({ head, join, outside, sides }: MaskedIf): void {
    const { fn, b, rank } = this, branch = head.last!, phis: Inst[] = [];
    for (let phi = join.first!; phi.op === Op.phi; phi = phi.next!) phis.push(phi);
    // The true side ends in the predecessor that comes first, unless the false side is the empty one.
    const [one, other] = join.predecessors;
    const trueEdge = +((rank[other.id] < rank[one.id]) !== (sides[1].start === join));
    const edges = [trueEdge, 1 - trueEdge], ends = edges.map((edge) => join.predecessors[edge]);
    const values = edges.map((edge) => phis.map((phi) => phi.operand(edge)));

    b.origin = branch.origin;
    fn.remove(branch);
    head.successors.length = join.predecessors.length = 0;
    let from = head;
    sides.forEach(({ start, lanes }, index) => {
      if (start === join) return;
      const end = ends[index], isLast = index === 1 || sides[1].start === join;
      start.predecessors.length = end.successors.length = 0;
      if (!lanes.occupied) {
        b.atEnd(from).jump(start);
        if (isLast) fn.addEdge(end, join);
        else fn.remove(end.last!);
        from = end;
        return;
      }
      const after = isLast ? join : this.addBlock();
      fn.addEdge(end, after);
      b.atEnd(from).branch(b.unary(Op.any, lanes.mask), start, after);
      values[index] = values[index].map((value) => {
        const isFromBefore = value.block === null || rank[value.block.id] < rank[start.id];
        return isFromBefore ? value : b.phi(after, value.type, listOf(value, fn.undef(value.type)));
      });
      from = after;
    });

    b.before(join.afterPhis!);
    phis.forEach((phi, i) => {
      b.origin = phi.origin;
      fn.replace(phi, b.select(branch.a, values[0][i], values[1][i]));
    });
    this.lanes = outside;
  }

  private addBlock(): Block {
    this.rank.push(this.clock);
    this.loopOf.push(this.loop);
    return this.fn.addBlock();
  }

  private openLoop(header: Block, latch: Block): void {
    this.headerOf[latch.id] = header;
    if (!this.facts.isDivergent(latch)) return;
    const mask = this.b.before(latch.last!).phi(header, Type.i1);
    this.loop = { header, latch, outside: this.lanes, mask, parent: this.loop, finished: false };
    this.lanes = { mask, occupied: true };
  }

  private closeLoop(header: Block, latch: Block): void {
    this.carryPhis(header);
    const { b, loop } = this, branch = latch.last!, masked = loop?.latch === latch;
    if (!masked && !this.mayBeEmpty) return;
    if (latch.successors[0] !== header) {
      branch.setOperand(0, b.before(branch).not(branch.a));
      latch.successors.reverse();
      this.fn.edgesChanged();
    }
    const staying = b.before(branch).and(this.lanes.mask, branch.a);
    branch.setOperand(0, b.unary(Op.any, staying));
    if (!masked) return;
    loop.mask.list = loopOperands(loop, loop.outside.mask, staying);
    loop.finished = this.anyLoopFinished = true;
    this.lanes = loop.outside;
    this.loop = loop.parent;
  }

  private carryPhis(block: Block): void {
    if (!this.anyLoopFinished) return;
    for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) this.carryOperands(phi);
  }

  /** Makes `inst` read, from each masked loop that has finished, what its own lane last computed there. */
  private carryOperands(inst: Inst): void {
    for (let i = inst.operandCount - 1; i >= 0; i--) {
      let value = inst.operand(i), loop = value.block && this.loopOf[value.block.id];
      if (!loop?.finished) continue;
      for (; loop?.finished; loop = loop.parent) value = this.hold(value, loop);
      inst.setOperand(i, value);
    }
  }

  private hold(value: Inst, loop: MaskedLoop): Inst {
    if (value.op === Op.select && value.a === loop.mask) return value;
    let held = this.held.get(value.id);
    if (held === undefined) {
      const b = this.b.before(loop.latch.last!);
      b.origin = value.origin;
      const earlier = b.phi(loop.header, value.type);
      this.held.set(value.id, held = b.create(Op.select, value.type, loop.mask, value, earlier));
      earlier.list = loopOperands(loop, this.fn.constant(value.type, 0), held);
    }
    return held;
  }
}

/**
 * Turns the divergent branches of a structured function with no calls into masks.
 *
 * @param present The lanes that are to run at all, of which each wave must have one. It is defined at the start of the
 * entry, with no convergent or guarded op before it.
 */
export function maskFlow(fn: Fn, waveSize: number, present: Inst = fn.true): void {
  new Masker(fn, waveSize, present).run();
}
