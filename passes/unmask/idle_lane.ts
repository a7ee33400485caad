/**
 * Follows a lane whose mask is false through a stretch of code, to see whether it does anything there. Each value is
 * either unknown or equal to one that the lane had before it went in. A branch may go either way unless its condition
 * is known, and loops are solved optimistically.
 */
import { inLoop, type Loops } from "../../ir/analyses/loops.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { Type } from "../../ir/types.ts";

/** A value that the lane had before, a constant, or null for unknown. */
export type Known = Inst | null;

/** The work allowed for all of a function's walks, per instruction, which keeps deep nests linear. */
const stepsPerInstruction = 40;

/** The walks over one function. Side tables are stamped with the walk's number rather than cleared. */
export class IdleLane {
  private steps: number;
  private walk = 0;
  /** The block whose branch the lane is followed from; null when it is followed from the entry. */
  private from: Block | null = null;
  private readonly inside: Int32Array;
  private readonly visited: Int32Array;
  /** Stamped for the blocks that the current trip has found the lane not to reach. */
  private readonly avoided: Int32Array;
  private readonly stamps: Int32Array;
  private readonly earlier: Inst[];
  private readonly later: Known[];
  /** Stamped for the phis that a back edge has shown to be unknown. */
  private readonly spoilt: Int32Array;
  /** The values of a loop that the current trip took to be unchanged before it had seen them. */
  private readonly assumed: Inst[] = [];

  constructor(private readonly fn: Fn, private readonly forest: Loops) {
    this.steps = stepsPerInstruction * fn.idLimit + 10_000;
    this.inside = int32Table(fn.blocks.length);
    this.visited = int32Table(fn.blocks.length);
    this.avoided = int32Table(fn.blocks.length);
    this.stamps = int32Table(fn.idLimit);
    this.spoilt = int32Table(fn.idLimit);
    this.earlier = new Array<Inst>(fn.idLimit).fill(fn.false);
    this.later = new Array<Known>(fn.idLimit).fill(null);
  }

  /** Charges for work done, and says whether any more is allowed. */
  afford(steps: number): boolean {
    return (this.steps -= steps) > 0;
  }

  /** Starts a walk of a lane in which each of `masks` is false. */
  begin(from: Block | null, masks: readonly Inst[]): void {
    this.walk++;
    this.from = from;
    this.assumed.length = 0;
    for (const mask of masks) this.assume(mask, false, 4);
  }

  /** Adds a block to the stretch, and says whether it is new. */
  include(block: Block): boolean {
    if (this.includes(block)) return false;
    this.inside[block.id] = this.walk;
    return true;
  }

  includes(block: Block): boolean {
    return this.inside[block.id] === this.walk;
  }

  /** Records what a value outside the stretch is for this lane. */
  equate(value: Inst, known: Inst): Inst {
    this.stamps[value.id] = this.walk;
    return this.earlier[value.id] = known;
  }

  private assume(value: Inst, truth: boolean, depth: number): void {
    if (depth === 0 || value.block === null) return;
    this.equate(value, truth ? this.fn.true : this.fn.false);
    if (value.op === Op.not) this.assume(value.a, !truth, depth - 1);
    else if (value.op === (truth ? Op.and : Op.or)) {
      this.assume(value.a, truth, depth - 1);
      this.assume(value.b, truth, depth - 1);
    }
  }

  /** The simplest name for what a value was when the lane went in. */
  before(value: Inst, depth = 6): Inst {
    if (value.block === null) return value;
    if (this.stamps[value.id] === this.walk) return this.earlier[value.id];
    if (depth === 0 || !isFollowed(value)) return value;
    const count = value.operandCount, a = this.before(value.a, depth - 1);
    // A select on a condition that is not known hides both of its sides.
    if (value.op === Op.select && !a.isConstant) return value;
    const b = count > 1 ? this.before(value.b, depth - 1) : null,
      c = count > 2 ? this.before(value.c, depth - 1) : null;
    return this.equate(value, this.evaluate(value, a, b, c) ?? value);
  }

  /** A value as seen from a block of the stretch. */
  at(value: Inst, block: Block): Known {
    const home = value.block;
    if (home === null || !this.includes(home)) return this.before(value);
    const now = this.later[value.id], { position } = this.forest;
    if (this.from === null || !this.includes(this.from)) return now;
    // From the branch to the end of its loop, a value from earlier in the loop may not have been computed again yet.
    const branch = position[this.from.id];
    return position[home.id] > branch || position[block.id] <= branch || now === this.before(value) ? now : null;
  }

  /** Whether a value of a loop that the lane goes round again comes out as it was. */
  isUnchanged(value: Inst): boolean {
    return this.later[value.id] === this.before(value);
  }

  /**
   * Walks the blocks of the stretch, given in the order that the lane meets them and starting with the one that it enters.
   * `allows` is asked about each effect and each convergent op, with its first operand.
   */
  run(blocks: readonly Block[], allows: (inst: Inst, first: Known) => boolean): boolean {
    do {
      for (const block of blocks) this.visited[block.id] = this.avoided[block.id] = 0;
      for (const block of blocks) {
        if (block !== blocks[0] && this.avoids(block)) {
          this.pass(block);
          continue;
        }
        for (let inst = block.first; inst !== null; inst = inst.next) {
          const { op } = inst;
          this.steps--;
          if (op === Op.phi) continue;
          if (inst.previous === null || inst.previous.op === Op.phi) this.enter(block, block === blocks[0]);
          if (
            (op.effect || op.convergent) && !allows(inst, op.operands.length > 0 ? this.operand(inst.a, block) : null)
          ) {
            return false;
          }
          this.later[inst.id] = this.step(inst, block);
        }
        this.visited[block.id] = this.walk;
      }
      if (!this.afford(0)) return false;
    } while (this.spoil(blocks));
    return true;
  }

  /** Whether the lane may go along an edge from a block that has been walked. */
  takes(from: Block, to: Block): boolean {
    if (this.avoided[from.id] === this.walk) return false;
    if (from.successors.length !== 2) return true;
    const condition = this.operand(from.last!.a, from);
    return condition === null || !condition.isConstant || from.successors[1 - condition.imm] === to;
  }

  /** Whether every way into a block has been walked, and is not taken. A loop's own back edges are no way in. */
  private avoids(block: Block): boolean {
    const { forest, from } = this, loop = forest.loopOf[block.id];
    const entersLoop = loop?.header === block && !loop.irreducible && (from === null || !inLoop(forest, loop, from));
    return block.predecessors.every((source) =>
      this.visited[source.id] === this.walk ? !this.takes(source, block) : entersLoop && inLoop(forest, loop, source)
    );
  }

  /** Passes a block by. In a loop that the lane goes round again, its values stay as they were. */
  private pass(block: Block): void {
    const again = this.from !== null && this.includes(this.from);
    for (let inst = block.first; inst !== null; inst = inst.next) {
      this.steps--;
      this.later[inst.id] = again ? this.before(inst) : null;
    }
    this.visited[block.id] = this.avoided[block.id] = this.walk;
  }

  /** On a first trip through a loop's tail, the earlier part has not run again, and `spoil` checks it afterwards. */
  private operand(value: Inst, block: Block): Known {
    const home = value.block;
    if (home === null || home === block || !this.includes(home) || this.visited[home.id] === this.walk) {
      return home === block ? this.later[value.id] : this.at(value, block);
    }
    return this.spoilt[value.id] === this.walk ? null : this.pending(value);
  }

  private pending(value: Inst): Inst {
    this.assumed.push(value);
    return this.before(value);
  }

  /** Gives a block's phis the value that all the edges walked so far agree on. */
  private enter(block: Block, first: boolean): void {
    const { predecessors } = block, values: Known[] = [];
    for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) {
      let known: Known | undefined = this.spoilt[phi.id] === this.walk ? null : undefined;
      for (let i = 0; i < predecessors.length && known !== null; i++) {
        const from = predecessors[i], entering = first && from === this.from;
        if (!entering && (this.visited[from.id] !== this.walk || !this.takes(from, block))) continue;
        const value = entering ? this.before(phi.operand(i)) : this.operand(phi.operand(i), from);
        known = known === undefined || known === value ? value : null;
      }
      values.push(known ?? null);
    }
    let index = 0;
    for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) this.later[phi.id] = values[index++];
  }

  /** Checks what the last walk assumed about values that it had not yet seen, and says whether any was wrong. */
  private spoil(blocks: readonly Block[]): boolean {
    const wrong = this.assumed.splice(0).filter((value) => !this.isUnchanged(value));
    for (const block of blocks) {
      for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) {
        const known = this.later[phi.id];
        const differs = (from: Block, i: number): boolean =>
          this.includes(from) && this.takes(from, block) && this.at(phi.operand(i), from) !== known;
        if (known !== null && block.predecessors.some(differs)) wrong.push(phi);
      }
    }
    for (const value of wrong) this.spoilt[value.id] = this.walk;
    return wrong.length > 0;
  }

  private step(inst: Inst, block: Block): Known {
    if (inst.op === Op.threadLive) return this.before(inst);
    if (!isFollowed(inst)) return null;
    const count = inst.operandCount, a = this.operand(inst.a, block);
    if (inst.op === Op.select && a?.isConstant) return this.operand(a.isZero ? inst.c : inst.b, block);
    return this.evaluate(
      inst,
      a,
      count > 1 ? this.operand(inst.b, block) : null,
      count > 2 ? this.operand(inst.c, block) : null,
    );
  }

  private evaluate({ op, type }: Inst, a: Known, b: Known, c: Known): Known {
    const { true: yes, false: no } = this.fn;
    if (op === Op.select) return a === yes || b === c ? b : a === no ? c : null;
    if (op === Op.bitcast) return a?.op === Op.undef ? this.fn.undef(type) : a;
    if (op === Op.not) return a === yes ? no : a === no ? yes : a?.op === Op.not ? this.before(a.a, 0) : null;
    if (op === Op.xor) return a === no ? b : b === no ? a : a === b && a !== null ? no : null;
    const absorbing = op === Op.and ? no : yes, neutral = op === Op.and ? yes : no;
    return a === absorbing || b === absorbing ? absorbing : a === neutral || a === b ? b : b === neutral ? a : null;
  }
}

/** The ops that masks and masked writes are made of. A bitcast counts as a copy, since only equality is asked about. */
function isFollowed({ op, type }: Inst): boolean {
  if (op === Op.select || op === Op.bitcast) return true;
  return type === Type.i1 && (op === Op.and || op === Op.or || op === Op.not || op === Op.xor);
}
