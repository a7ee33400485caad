/**
 * Which values are the same in all the lanes that compute them together, and which branches part a wave.
 *
 * Divergence starts at the ops that the table calls `never` uniform. It spreads to users, from a branch to the phis
 * where its lanes meet again, and from a loop that lanes leave at different times to the uses after it.
 */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { isVolatile, Space, spaceOf } from "../memory.ts";
import { Op } from "../ops.ts";
import { uint8Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";
import { postDominators } from "./dominators.ts";
import { inLoop, type Loop, type Loops, loops } from "./loops.ts";
import { type SplitListener, Splits } from "./splits.ts";
import { type Uses, uses } from "./uses.ts";

/** What is known about a function as it was when analysed. A value made later is uniform only if it is a constant. */
export interface Uniformity {
  /** Whether all the lanes that compute a value together get one result; for a store, do one and the same thing. */
  isUniform(value: Inst): boolean;
  /** Whether the lanes that run a block together hold one result, though they may have left a loop at different times. */
  isUniformAt(value: Inst, block: Block): boolean;
  /** Whether a block ends in a branch at which lanes may part. */
  isDivergent(block: Block): boolean;
  /** Whether every lane that started the kernel runs the whole block together. It needs the graph unchanged. */
  wholeWave(block: Block): boolean;
}

type View = "as written" | "across waves" | "once masked";

class Divergence implements Uniformity, SplitListener {
  private readonly acrossWaves: boolean;
  private readonly forest: Loops;
  private readonly users: Uses;
  /** By value id. */
  private readonly divergent: Uint8Array;
  /** By block id. */
  private readonly branches: Uint8Array;
  /** By loop id. */
  private readonly staggered: Uint8Array;
  /** By loop id, the innermost staggered loop that holds it, which may be itself. */
  private readonly staggeredAround: (Loop | null)[] = [];
  private readonly work: Inst[] = [];
  private readonly newlyStaggered: Loop[] = [];
  private splits: Splits | null = null;
  /** The first position in the block order at which a lane may have been taken out of the wave. */
  private lanesChangeAt = Infinity;
  /** By block id. */
  private whole: Uint8Array | null = null;

  constructor(private readonly fn: Fn, private readonly view: View) {
    this.acrossWaves = view === "across waves";
    this.forest = loops(fn);
    this.users = uses(fn);
    this.divergent = uint8Table(fn.idLimit);
    this.branches = uint8Table(fn.blocks.length);
    this.staggered = uint8Table(this.forest.all.length);
    for (const param of fn.params) this.mark(param);
    for (const block of fn.blocks) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (this.isSource(inst)) this.mark(inst);
        if (inst.op.changesLanes && this.forest.position[block.id] >= 0) {
          this.lanesChangeAt = Math.min(this.lanesChangeAt, this.forest.position[block.id]);
        }
      }
    }
    this.propagate();
    for (const loop of this.forest.all) {
      this.staggeredAround.push(this.staggered[loop.id] ? loop : loop.parent && this.staggeredAround[loop.parent.id]);
    }
  }

  isUniform(value: Inst): boolean {
    return value.id < this.divergent.length ? this.divergent[value.id] === 0 : value.isConstant;
  }

  isUniformAt(value: Inst, block: Block): boolean {
    if (!this.isUniform(value)) return false;
    const home = value.block && this.forest.loopOf[value.block.id], loop = home && this.staggeredAround[home.id];
    return !loop || inLoop(this.forest, loop, block);
  }

  isDivergent(block: Block): boolean {
    return this.branches[block.id] === 1;
  }

  wholeWave(block: Block): boolean {
    return (this.whole ??= this.findWholeBlocks())[block.id] === 1;
  }

  /** Whether lanes may get different results from uniform operands. */
  private isSource(inst: Inst): boolean {
    const { op } = inst;
    if (op === Op.shuffle) return this.acrossWaves;
    if (op === Op.ballot) return this.acrossWaves || this.fn.kernel?.waveSize === 128;
    if (op.attribute !== "access") return op.uniform === "never";
    // A host may read for one lane after another, while another workgroup writes.
    const space = spaceOf(inst.aux);
    return space === Space.private || space === Space.generic || (op.reads && isVolatile(inst.aux));
  }

  /** Follows the divergence of `value`, as `user` sees it. */
  private reach(user: Inst, value: Inst): void {
    if (!this.acrossWaves && (user.op.uniform === "always" || (user.op === Op.shuffle && user.b !== value))) return;
    this.mark(user);
  }

  private mark(inst: Inst): void {
    if (this.divergent[inst.id] === 0) this.work.push(inst);
    this.divergent[inst.id] = 1;
  }

  private propagate(): void {
    const { start, users } = this.users, scanned = uint8Table(this.staggered.length);
    while (this.work.length > 0) {
      for (let value = this.work.pop(); value !== undefined; value = this.work.pop()) {
        for (let i = start[value.id]; i < start[value.id + 1]; i++) this.reach(users[i], value);
        if (value.op !== Op.branch) continue;
        const block = value.block!;
        this.branches[block.id] = 1;
        if (this.forest.position[block.id] >= 0) (this.splits ??= new Splits(this.fn, this)).diverge(block);
      }
      // Inner loops go first, so that outer ones can skip them.
      for (const loop of this.newlyStaggered.splice(0).sort((a, b) => b.id - a.id)) {
        this.reachUsesAfter(loop, scanned);
        scanned[loop.id] = 1;
      }
    }
  }

  private reachUsesAfter(loop: Loop, scanned: Uint8Array): void {
    const { forest } = this, { start, users } = this.users;
    for (let position = loop.start; position < loop.end; position++) {
      const block = forest.order[position], inner = forest.loopOf[block.id]!;
      if (scanned[inner.id]) {
        position = inner.end - 1;
        continue;
      }
      for (let value = block.first; value !== null; value = value.next) {
        if (this.divergent[value.id]) continue;
        for (let i = start[value.id]; i < start[value.id + 1]; i++) {
          if (!inLoop(forest, loop, users[i].block!)) this.reach(users[i], value);
        }
      }
    }
  }

  joins(block: Block): void {
    for (let phi = block.first; phi !== null && phi.op === Op.phi; phi = phi.next) {
      let only: Inst | null = null;
      for (let i = phi.operandCount - 1; i >= 0 && !this.divergent[phi.id]; i--) {
        const value = phi.operand(i);
        if (value.op === Op.undef && this.view === "once masked") continue;
        if (value !== (only ??= value)) this.mark(phi);
      }
    }
  }

  staggers(loop: Loop): void {
    if (this.staggered[loop.id] === 0) this.newlyStaggered.push(loop);
    this.staggered[loop.id] = 1;
  }

  /** Lanes are apart from a divergent branch, or the start of a staggered loop, up to its post-dominator. */
  private findWholeBlocks(): Uint8Array {
    const { order, position, loopOf } = this.forest, whole = uint8Table(this.branches.length);
    if (this.fn.kernel === null) return whole;
    const reunion = (from: Block, notBefore: number): number => {
      const tree = postDominators(this.fn), start = position[from.id];
      if (!from.successors.every((block) => tree.contains(block))) return order.length;
      let block = tree.parent(from);
      while (block !== null && position[block.id] >= start && position[block.id] < notBefore) {
        block = tree.parent(block);
      }
      return block === null || position[block.id] < start ? order.length : position[block.id];
    };
    for (let at = 0, apartUntil = 0; at < Math.min(order.length, this.lanesChangeAt); at++) {
      const block = order[at], loop = loopOf[block.id];
      if (loop !== null && loop.end > this.lanesChangeAt) break;
      if (loop !== null && this.staggered[loop.id]) {
        apartUntil = Math.max(apartUntil, reunion(block, loop.end));
        at = loop.end - 1;
        continue;
      }
      whole[block.id] = +(at >= apartUntil);
      if (this.isDivergent(block)) apartUntil = Math.max(apartUntil, reunion(block, at + 1));
    }
    return whole;
  }
}

const analysis = (view: View) => defineAnalysis("code", (fn): Uniformity => new Divergence(fn, view));

/** The uniformity of a function's values and branches within a wave. */
export const uniformity: (fn: Fn) => Uniformity = analysis("as written");

/** The same for several waves that run in step, each with its own answers to cross-lane ops. */
export const uniformityAcrossWaves: (fn: Fn) => Uniformity = analysis("across waves");

/** The same once phis have become selects, which give every lane the operand that is not undefined. */
export const uniformityOnceMasked: (fn: Fn) => Uniformity = analysis("once masked");
