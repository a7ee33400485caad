/** Rebuilds one kernel: its blocks in an order that puts each definition before its uses, and then its phis. */
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import { General } from "../../ir/general/ops.ts";
import type { Inst } from "../../ir/instruction.ts";
import { maxInstructions } from "../../ir/limits.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { Type } from "../../ir/types.ts";
import { lowerArguments } from "./arguments.ts";
import { effects } from "./effects.ts";
import type { Lowering } from "./lowering.ts";
import { operations } from "./operations.ts";
import type { Pieces, Value } from "./pieces.ts";
import { lowerRegisterArguments, lowerRegisterResult } from "./registers.ts";

/** The most pieces that a kernel's values may have together. Most are shared between values, and cost only a pointer. */
const maxTotalPieces = 16 * maxInstructions;

/** Gives the kernel in core ops. */
export function rebuildKernel(cx: Lowering): Fn {
  const { b, source } = cx, { fn } = b;
  cx.globals.startKernel(cx);
  cx.current = source.entry.first!;
  b.origin = cx.current.origin;
  const registers = cx.kernel.registers && lowerRegisterArguments(cx, cx.kernel.registers);
  if (registers === undefined) lowerArguments(cx);
  new Walk(cx).run();
  b.atEnd(fn.entry);
  cx.globals.finishKernel(cx);
  const { fields, argumentBytes, staticSharedBytes, lockstep } = cx;
  fn.kernel = { ...cx.kernel, arguments: fields, argumentBytes, sharedBytes: staticSharedBytes, lockstep };
  if (registers !== undefined) fn.kernel = { ...fn.kernel, registers };
  return fn;
}

/**
 * Lowers each block once a lowered one leads to it, which is after all that dominate it. A branch on a constant leads one
 * way, so code for another processor may stand behind it.
 */
class Walk {
  /** By old block id, the first new block. An expansion may add more. */
  private readonly heads: (Block | undefined)[];
  /** By the id of each old block's last new one, the old block. */
  private readonly sources: Block[] = [];
  private readonly lowered: Block[] = [];
  private totalPieces = 0;

  constructor(private readonly cx: Lowering) {
    this.heads = new Array(cx.source.blocks.length);
    this.heads[cx.source.entry.id] = cx.b.block;
  }

  run(): void {
    const { cx, heads, sources } = this, { source } = cx;
    for (const work = [source.entry]; work.length > 0;) this.lowerBlock(work.pop()!, work);
    const positions = int32Table(source.blocks.length);
    for (const block of this.lowered) {
      if (block.first!.op !== Op.phi) continue;
      block.predecessors.forEach(({ id }, position) => positions[id] = position);
      for (const from of heads[block.id]!.predecessors) fillPhis(cx, block, from, positions[sources[from.id].id]);
    }
  }

  private lowerBlock(block: Block, work: Block[]): void {
    const { cx, heads } = this, { b } = cx;
    b.atEnd(heads[block.id]!);
    for (let inst = block.first!; inst !== block.last; inst = inst.next!) {
      b.origin = (cx.current = inst).origin;
      const pieces = lowerInstruction(cx, inst);
      cx.define(inst, pieces);
      if (b.fn.idLimit > maxInstructions || (this.totalPieces += pieces.length) > maxTotalPieces) {
        cx.refuse(`as scalars, the kernel is larger than the limit of ${maxInstructions} instructions`);
      }
    }
    b.origin = (cx.current = block.last!).origin;
    lowerTerminator(cx, block, (next) => {
      if (heads[next.id] === undefined) work.push(next);
      return heads[next.id] ??= b.fn.addBlock();
    });
    this.sources[b.block.id] = block;
    this.lowered.push(block);
  }
}

function lowerInstruction(cx: Lowering, inst: Inst): Pieces {
  const { op, type } = inst, types = cx.piecesOf(type);
  if (op === Op.phi) return phisFor(cx, types);
  if (!op.variadic) return [copyCore(cx, inst)];
  const operation = operations[op.id];
  if (operation === undefined) return (effects[op.id] ?? refuseOp)(cx, inst);
  return operation(cx, type, operandsOf(cx, inst), inst.detail!);
}

function phisFor({ b }: Lowering, types: readonly Type[]): Pieces {
  return types.map((type) => b.phi(b.block, type));
}

/** A literal takes a fifth of the memory of a list that has been pushed to. */
function operandsOf(cx: Lowering, inst: Inst): Value[] {
  const count = inst.operandCount, first = cx.value(inst.operand(0));
  if (count === 1) return [first];
  const operands = [first, cx.value(inst.operand(1))];
  for (let i = 2; i < count; i++) operands.push(cx.value(inst.operand(i)));
  return operands;
}

/** A pass may have put core ops among the general ones. */
function copyCore(cx: Lowering, inst: Inst): Inst {
  const [a, b, c, d] = [0, 1, 2, 3].map((i) => i < inst.operandCount ? cx.scalar(inst.operand(i)) : null);
  return cx.b.create(inst.op, inst.type, a, b, c, d, inst.imm, inst.aux);
}

function lowerTerminator(cx: Lowering, block: Block, headOf: (next: Block) => Block): void {
  const { b } = cx, inst = block.last!, { op } = inst, [first, second] = block.successors;
  if (op === Op.jump) return b.jump(headOf(first));
  if (op === Op.branch) {
    const condition = cx.scalar(inst.a);
    if (condition.isConstant) return b.jump(headOf(condition.isZero ? second : first));
    return b.branch(condition, headOf(first), headOf(second));
  }
  if (op === General.unreachable) b.create(Op.trap, Type.void, b.fn.true);
  else if (op !== Op.return) refuseOp(cx, inst);
  else if (inst.operandCount > 0 && cx.kernel.registers !== undefined) lowerRegisterResult(cx, inst.operand(0));
  else if (inst.operandCount > 0) cx.refuse("a kernel cannot return a value", "store it in a buffer");
  b.return();
}

/** Gives a block's phis their operands for one edge, which is at `position` among the old ones. */
function fillPhis(cx: Lowering, block: Block, from: Block, position: number): void {
  cx.b.atEnd(from);
  for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) {
    cx.b.origin = (cx.current = phi).origin;
    const incoming = cx.value(phi.operand(position)).pieces, { pieces } = cx.value(phi);
    for (let i = 0; i < pieces.length; i++) pieces[i].list!.push(incoming[i]);
  }
}

function refuseOp(cx: Lowering, { op }: Inst): never {
  if (op === General.switch) cx.refuse("this `switch` has not become branches", "run `lower-switch` first");
  return cx.refuse(`\`${op.name}\` cannot run on a GPU`);
}
