/**
 * Evaluates constants, applies the exact rewrites of `ir/rewrites`, and uses what each branch says about its condition.
 * It leaves the graph alone, so it can run on structured code.
 *
 *     branch %c, ^then, ^join         branch %c, ^then, ^join
 *     ^then:                     →    ^then:
 *     %v = select %c, %x, %y          store global %p, %x
 *     store global %p, %v if %c
 */
import { dominators, type DominatorTree } from "../../ir/analyses/dominators.ts";
import type { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { simplify } from "../../ir/simplify.ts";
import { Type } from "../../ir/types.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { scalarValues } from "../../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { Conditions } from "./conditions.ts";

/** A loop's phi can turn out to be a copy only after its body has been folded, which then may fold further. */
const maxRounds = 3;

/** The version at which each function was left, so that a second `fold` costs nothing unless something came between. */
const foldedAt = new WeakMap<Fn, number>();

/** The pass `fold`. */
export const fold: Pass<"dominance" | "scalar-values", never, "unique-ballots"> = definePass({
  name: "fold",
  summary: "Folds constants, simplifies, and uses what branches say about their conditions.",
  requires: [dominance, scalarValues],
  breaks: [uniqueBallots],
  run(fn) {
    if (foldedAt.get(fn) === fn.version) return;
    const folder = new Folder(fn);
    for (let round = 1; folder.round() && round < maxRounds;) round++;
    foldedAt.set(fn, fn.version);
  },
});

class Folder {
  private readonly b: Builder;
  private readonly tree: DominatorTree;
  private readonly conditions: Conditions;

  constructor(private readonly fn: Fn) {
    this.b = new Builder(fn);
    this.tree = dominators(fn);
    this.conditions = new Conditions(fn);
  }

  /** Goes down the dominator tree once, and says whether another round could do more. */
  round(): boolean {
    const { tree, conditions } = this, sizes = int32Table(this.fn.blocks.length), phis: Inst[] = [];
    for (const block of tree.preorder) {
      const parent = tree.parent(block);
      conditions.forget(parent === null ? 0 : sizes[parent.id]);
      const entry = this.onlyEntry(block);
      if (entry !== null) conditions.take(entry, block);
      sizes[block.id] = conditions.size;
      let inst = block.first!;
      if (inst.op === Op.phi) this.anticipateBackEdges(block);
      for (; inst.op === Op.phi; inst = inst.next!) if (!this.foldPhi(inst)) phis.push(inst);
      for (let next: Inst | null = inst; next !== null; next = next.next) this.foldInstruction(next);
      for (const successor of block.successors) this.refinePhis(block, successor);
    }
    conditions.forget(0);
    let again = false;
    for (let i = phis.length - 1; i >= 0; i--) again = this.foldPhi(phis[i]) || again;
    return again;
  }

  /** The one predecessor that is not on a back edge, if there is just one. */
  private onlyEntry(block: Block): Block | null {
    let entry: Block | null = null;
    for (const from of block.predecessors) {
      if (this.tree.dominates(block, from)) continue;
      if (entry !== null) return null;
      entry = from;
    }
    return entry;
  }

  /** A loop goes round only if its branches say so. That alone often decides a mask, before the body has been seen. */
  private anticipateBackEdges(header: Block): void {
    const { tree, conditions } = this, size = conditions.size;
    for (const latch of header.predecessors) {
      if (!tree.dominates(header, latch)) continue;
      for (let block = latch, steps = 0; block !== header && steps < 256; block = tree.parent(block)!, steps++) {
        if (block.predecessors.length === 1) conditions.take(block.predecessors[0], block);
      }
      this.refinePhis(latch, header);
      conditions.forget(size);
    }
  }

  private refinePhis(from: Block, to: Block): void {
    if (to.first!.op !== Op.phi) return;
    const { conditions } = this, size = conditions.size;
    conditions.take(from, to);
    const index = conditions.size > 0 ? to.predecessors.indexOf(from) : -1;
    for (let phi = to.first!; index >= 0 && phi.op === Op.phi; phi = phi.next!) {
      const operand = phi.operand(index), refined = operand === phi ? phi : conditions.refine(operand);
      if (refined !== operand) phi.setOperand(index, refined);
    }
    conditions.forget(size);
  }

  private foldPhi(phi: Inst): boolean {
    const value = this.soleValue(phi) ?? this.inductiveConstant(phi) ?? this.branchCondition(phi);
    if (value !== null) this.fn.replace(phi, value);
    return value !== null;
  }

  /** The one value that a phi can have, itself and `undef` aside. */
  private soleValue(phi: Inst): Inst | null {
    let sole: Inst | null = null, partial = false;
    for (let i = phi.operandCount - 1; i >= 0; i--) {
      const operand = phi.operand(i);
      if (operand.op === Op.undef) partial = true;
      else if (operand !== phi) {
        if (sole !== null && sole !== operand) return null;
        sole = operand;
      }
    }
    if (sole === null) return this.fn.undef(phi.type);
    const available = sole.block === null || (sole.block !== phi.block && this.tree.dominates(sole.block, phi.block!));
    return available || !partial ? sole : null;
  }

  /** A loop's mask that starts as a constant, and comes round the same whenever it set out so. */
  private inductiveConstant(phi: Inst): Inst | null {
    if (phi.type !== Type.i1 || phi.operandCount !== 2) return null;
    const header = phi.block!, back = header.predecessors.findIndex((from) => this.tree.dominates(header, from));
    const initial = back < 0 ? phi : phi.operand(1 - back);
    return initial.isConstant && this.conditions.follows(phi.operand(back), phi, initial) ? initial : null;
  }

  /** A phi of true from one side of a branch and false from the other is the branch's condition. */
  private branchCondition(phi: Inst): Inst | null {
    if (phi.type !== Type.i1 || phi.operandCount !== 2) return null;
    const first = phi.operand(0), second = phi.operand(1), join = phi.block!, head = this.tree.parent(join)!;
    if (!first.isConstant || !second.isConstant || head.successors.length !== 2) return null;
    const sides = join.predecessors.map((from) =>
      head.successors.findIndex((side) =>
        side === join ? from === head : side.predecessors.length === 1 && this.tree.dominates(side, from)
      )
    );
    if (sides[0] + sides[1] !== 1 || sides[0] < 0) return null;
    const b = this.b.atEnd(head), condition = head.last!.a;
    b.origin = phi.origin;
    return first.isZero === (sides[0] === 1) ? condition : b.not(condition);
  }

  private foldInstruction(inst: Inst): void {
    const { op } = inst, count = inst.operandCount, { fn, conditions } = this;
    if (count === 0) return;
    fn.focus = inst;
    for (let i = conditions.size > 0 ? count - 1 : -1; i >= 0; i--) {
      const operand = inst.operand(i);
      if (operand.type !== Type.i1 && operand.op !== Op.select) continue;
      const refined = conditions.refine(operand);
      if (refined !== operand) inst.setOperand(i, refined);
    }
    if (op.variadic || op.terminator) return;
    if (op.guarded) {
      if (!inst.a.isZero) return;
      return inst.type === Type.void ? fn.remove(inst) : fn.replace(inst, fn.constant(inst.type, 0));
    }
    if (op.commutative && inst.a.isConstant && !inst.b.isConstant) {
      const constant = inst.a;
      inst.setOperand(0, inst.b);
      inst.setOperand(1, constant);
    }
    const b = count > 1 ? inst.b : null, c = count > 2 ? inst.c : null;
    const simpler = simplify(this.b.before(inst), op, inst.type, inst.a, b, c, inst.imm);
    if (simpler !== null) fn.replace(inst, simpler);
  }
}
