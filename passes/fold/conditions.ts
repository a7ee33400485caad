/** What the branches taken on the way to a block say about i1 values there. */
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int8Table } from "../../ir/side_tables.ts";
import { Type } from "../../ir/types.ts";

const yes = 1, no = -1, unknown = 0;

/** A stack of assumptions. */
export class Conditions {
  private truth: Int8Array;
  private effort = 0;
  private readonly trail: number[] = [];

  constructor(private readonly fn: Fn) {
    this.truth = int8Table(fn.idLimit + 64);
  }

  /** How many there are, to `forget` back to. */
  get size(): number {
    return this.trail.length;
  }

  forget(size: number): void {
    while (this.trail.length > size) this.truth[this.trail.pop()!] = unknown;
  }

  /** Assumes that control has gone along an edge. */
  take(from: Block, to: Block): void {
    if (from.successors.length === 2) this.assume(from.last!.a, from.successors[0] === to ? yes : no, 6);
  }

  private assume(value: Inst, truth: number, depth: number): void {
    if (value.id >= this.truth.length) {
      const grown = int8Table(this.fn.idLimit * 2);
      grown.set(this.truth);
      this.truth = grown;
    }
    if (depth === 0 || value.op.floating && value.op !== Op.param || this.truth[value.id] !== unknown) return;
    this.truth[value.id] = truth;
    this.trail.push(value.id);
    if (value.op === Op.not) this.assume(value.a, -truth, depth - 1);
    else if (value.op === (truth === yes ? Op.and : Op.or)) {
      this.assume(value.a, truth, depth - 1);
      this.assume(value.b, truth, depth - 1);
    }
  }

  /** What an i1 is, as far as `effort` instructions of its definition tell. */
  private decide(value: Inst, effort: number): number {
    this.effort = effort;
    return this.search(value);
  }

  private search(value: Inst): number {
    const { op, id } = value;
    if (op === Op.const) return value.imm === 0 ? no : yes;
    const known = id < this.truth.length ? this.truth[id] : unknown;
    if (known !== unknown || this.effort-- <= 0) return known;
    if (op === Op.not) return 0 - this.search(value.a);
    if (op !== Op.and && op !== Op.or) return unknown;
    // A mask that is being restored is the second operand.
    const settling = op === Op.and ? no : yes, y = this.search(value.b), x = y === settling ? y : this.search(value.a);
    return op === Op.and ? Math.min(x, y) : Math.max(x, y);
  }

  /** Whether `value` is the constant `truth` whenever `premise` is. */
  follows(value: Inst, premise: Inst, truth: Inst): boolean {
    const size = this.size, wanted = truth.isZero ? no : yes;
    this.assume(premise, wanted, 1);
    const holds = this.decide(value, 256) === wanted;
    this.forget(size);
    return holds;
  }

  /** The simplest value that equals this one under the assumptions. */
  refine(value: Inst): Inst {
    for (let steps = 0; value.op === Op.select && steps < 8; steps++) {
      const truth = this.decide(value.a, 3);
      if (truth === unknown) break;
      value = truth === yes ? value.b : value.c;
    }
    const truth = value.type === Type.i1 ? this.decide(value, 5) : unknown;
    return truth === unknown ? value : truth === yes ? this.fn.true : this.fn.false;
  }
}
