/** Builds small structured constructs in the middle of a block. */
import type { Block } from "./block.ts";
import type { Builder } from "./builder.ts";
import type { Inst } from "./instruction.ts";
import { listOf } from "./lists.ts";

/**
 * Parts the block at the builder's position, which is before `at`, and leaves the builder at the open end of the first
 * part. It moves what precedes `at`, so a walk that parts one block again and again takes linear time.
 */
function part(b: Builder, at: Inst): void {
  const { fn } = b, tail = at.block!;
  if (tail === fn.entry) {
    fn.splitBefore(at);
    b.atEnd(tail);
    return;
  }
  const head = fn.addBlock();
  for (let inst = tail.first!; inst !== at; inst = tail.first!) {
    fn.remove(inst);
    fn.insert(inst, head, null);
  }
  for (const source of tail.predecessors) {
    source.successors[source.successors.indexOf(tail)] = head;
    head.predecessors.push(source);
  }
  tail.predecessors.length = 0;
  b.atEnd(head);
}

/** Fills one side of an `if`, and gives the values that leave it. */
export type Side = () => readonly Inst[];

/** Builds a side in a new block that jumps to `join`. The side may part that block in turn. */
function buildSide(b: Builder, block: Block, join: Block, side: Side): readonly Inst[] {
  b.atEnd(block).jump(join);
  b.atEnd(block);
  return side();
}

/** Goes on before `at` again, with the origin that the builder has. */
function resume(b: Builder, at: Inst): void {
  const { origin } = b;
  b.before(at).origin = origin;
}

/**
 * Builds `condition ? ifTrue() : ifFalse()` and gives the phis of their values. `ifFalse` may be just the values, for
 * an empty side. The builder's position must be before some instruction, and is so again afterwards.
 */
export function buildIf(b: Builder, condition: Inst, ifTrue: Side, ifFalse: Side | readonly Inst[]): readonly Inst[] {
  if (condition.isConstant) return !condition.isZero ? ifTrue() : typeof ifFalse === "function" ? ifFalse() : ifFalse;
  const at = b.position!;
  part(b, at);
  const join = at.block!,
    trueBlock = b.fn.addBlock(),
    falseBlock = typeof ifFalse === "function" ? b.fn.addBlock() : join;
  b.branch(condition, trueBlock, falseBlock);
  const falseValues = typeof ifFalse === "function" ? buildSide(b, falseBlock, join, ifFalse) : ifFalse;
  const trueValues = buildSide(b, trueBlock, join, ifTrue);
  resume(b, at);
  return trueValues.map((value, i) => b.phi(join, value.type, listOf(falseValues[i], value)));
}

/**
 * Builds a loop of one block, `header`. `body` fills it and gives the condition for going round again; a phi that it
 * makes there has the value from before the loop first.
 */
export function buildLoop(b: Builder, body: (header: Block) => Inst): void {
  const at = b.position!;
  part(b, at);
  const header = b.fn.addBlock();
  b.jump(header);
  b.atEnd(header);
  b.branch(body(header), header, at.block!);
  resume(b, at);
}
