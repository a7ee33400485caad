/**
 * The ways to make a function smaller. None keeps its meaning, and some may break it: the test of each candidate sorts
 * that out. They use no pass, since any pass may be the one at fault.
 */
import { depthFirst } from "../../ir/analyses/depth_first.ts";
import { LiveValues } from "../../ir/analyses/live_values.ts";
import type { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import { General } from "../../ir/general/ops.ts";
import { isScalarType } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { ArgumentField } from "../../ir/kernel.ts";
import { access, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, isFloat, Type } from "../../ir/types.ts";

/** A change that can be made at any of some instructions. */
export interface Edit {
  suits(inst: Inst): boolean;
  apply(inst: Inst, fn: Fn): void;
  /** Whether it is made at one instruction at a time, and never at many together. */
  readonly singly?: boolean;
}

const isValue = ({ type, op }: Inst): boolean => type !== Type.void && !op.terminator;
const isNumber = (inst: Inst): boolean => isValue(inst) && isScalarType(inst.type);
const inKernel = ({ block }: Inst): boolean => block!.fn.kernel !== null && block!.fn.detail === null;

/** A builder at the first place where an instruction's value could be had. */
function builderAt(inst: Inst): Builder {
  return new Builder(inst.block!.fn).before(inst.op === Op.phi ? inst.block!.afterPhis! : inst);
}

/** Ends a block with a jump to one of its successors, or with a return. */
function endWith(block: Block, target: Block | undefined): void {
  const { fn } = block, last = block.last!, b = new Builder(fn).before(last);
  if (target !== undefined) b.create(Op.jump, Type.void);
  else b.return(fn.result === Type.void ? undefined : fn.undef(fn.result));
  fn.replace(last, fn.undef(last.type));
  for (const successor of [...block.successors]) if (successor !== target) fn.removeEdge(block, successor);
}

const drop: Edit = {
  suits: ({ type, op }) => type === Type.void && !op.terminator,
  apply: (inst, fn) => fn.remove(inst),
};

const returnEarly: Edit = {
  suits: (inst) => inst.op.terminator && inst.block!.successors.length > 0,
  apply: ({ block }) => endWith(block!, undefined),
};

const dropBlock: Edit = {
  suits: ({ op, block }) => op.terminator && block!.id > 0 && block!.predecessors.length === 0,
  apply: ({ block }, fn) => fn.removeBlocks((each) => each === block),
};

const takeSide = (side: 0 | -1): Edit => ({
  suits: (inst) => inst.op.terminator && inst.block!.successors.length > 1,
  apply: ({ block }) => endWith(block!, block!.successors.at(side)),
});

const joinBlocks: Edit = {
  suits: ({ op, block }) => op === Op.jump && block!.successors[0].predecessors.length === 1,
  apply(jump, fn) {
    const block = jump.block!, [next] = block.successors;
    if (next === block) return;
    while (next.first!.op === Op.phi) {
      const phi = next.first!, value = phi.operand(0);
      fn.replace(phi, value === phi ? fn.undef(phi.type) : value);
    }
    fn.remove(jump);
    fn.removeEdge(block, next);
    fn.moveTail(next.first!, block);
    fn.moveSuccessors(next, block);
    fn.removeBlocks((each) => each === next);
  },
};

const toZero: Edit = {
  suits: isValue,
  apply(inst, fn) {
    const { type } = inst;
    fn.replace(inst, isScalarType(type) ? fn.constant(type, 0) : fn.generalConstant({ type, kind: "zero" }));
  },
};

const toConstant = (integer: number, float: number): Edit => ({
  suits: isNumber,
  apply: (inst, fn) => fn.replace(inst, new Builder(fn).constant(inst.type, isFloat(inst.type) ? float : integer)),
});

/** The cheapest value that differs between lanes. */
const toLane: Edit = {
  suits: (inst) => isNumber(inst) && inKernel(inst) && inst.operandCount > 0,
  apply(inst, fn) {
    const b = builderAt(inst), lane = b.nullary(Op.threadIndex), { type } = inst;
    fn.replace(inst, isFloat(type) ? b.emit(Op.utof, type, lane) : b.resize(lane, type));
  },
};

/** How many of the values that one is computed from are looked at. */
const mostSources = 24;

/** Puts in a value's place the nearest one of its type that it is computed from, or the next nearest, and so on. */
const toSource = (rank: number): Edit => {
  function sourceOf(inst: Inst): Inst | undefined {
    const found = [inst];
    for (let at = 0; at < found.length && found.length < mostSources; at++) {
      for (let i = 0; i < found[at].operandCount; i++) {
        if (!found.includes(found[at].operand(i))) found.push(found[at].operand(i));
      }
    }
    return found.filter((value) => value.type === inst.type && !value.op.floating)[rank + 1];
  }
  return {
    suits: (inst) => isValue(inst) && sourceOf(inst) !== undefined,
    apply: (inst, fn) => fn.replace(inst, sourceOf(inst) ?? inst),
  };
};

/** For a value that one instruction can do without, though others need it. */
const constantOperand = (position: number): Edit => ({
  suits: (inst) =>
    position < inst.operandCount && isNumber(inst.operand(position)) && !inst.operand(position).op.floating,
  apply(inst, fn) {
    const { type } = inst.operand(position);
    inst.setOperand(position, new Builder(fn).constant(type, +(type === Type.i1)));
  },
});

/** The address of a lane's own element in a buffer. */
function ownElement(b: Builder, { offset }: ArgumentField, bytes: number): Inst {
  const base = b.load(Type.i64, b.fn.true, b.nullary(Op.arguments), offset, access(Space.constant, 4));
  return b.add(base, b.resize(b.mul(b.nullary(Op.threadIndex), bytes), Type.i64));
}

const buffersOf = (fn: Fn): ArgumentField[] => fn.kernel!.arguments.filter(({ holds }) => holds === "buffer");

/** Keeps the launch's data, where that matters, and cuts out the way to its address. */
const loadAtOnce = (buffer: number): Edit => ({
  singly: true,
  suits: (inst) => inst.op === Op.load && inKernel(inst) && buffer < buffersOf(inst.block!.fn).length,
  apply(inst, fn) {
    const b = builderAt(inst), bytes = bitWidth(inst.type) / 8, address = ownElement(b, buffersOf(fn)[buffer], bytes);
    fn.replace(inst, b.load(inst.type, fn.true, address, 0, access(Space.global, Math.min(bytes, 4))));
  },
});

/** Puts in a value's place an earlier one that is made in the same way. */
const toTwin: Edit = {
  suits: (inst) => isValue(inst) && !inst.op.general && !inst.op.variadic,
  apply(inst, fn) {
    const alike = (other: Inst): boolean =>
      other.type === inst.type && other.imm === inst.imm && other.aux === inst.aux &&
      inst.op.operands.every((_, i) => other.operand(i) === inst.operand(i));
    fn.replace(inst, fn.find(inst.op).find(alike)!);
  },
};

/** Makes a value the kernel's only result, which cuts out all that lies between a wrong value and its store. */
export const storeAtOnce: Edit = {
  singly: true,
  suits: (inst) => isNumber(inst) && inKernel(inst) && inst.operandCount > 0,
  apply(inst, fn) {
    const field = buffersOf(fn).at(-1);
    if (field === undefined) return;
    for (const other of fn.find(Op.store, Op.atomic, Op.atomic2)) {
      if (other === inst || spaceOf(other.aux) !== Space.global) continue;
      if (other.op === Op.store) fn.remove(other);
      else toZero.apply(other, fn);
    }
    const b = builderAt(inst.op === Op.phi ? inst : inst.next!);
    b.origin = inst.origin;
    const value = inst.type === Type.i1 ? b.resize(inst, Type.i32) : inst, bytes = bitWidth(value.type) / 8;
    b.store(fn.true, ownElement(b, field, bytes), 0, value, access(Space.global, Math.min(bytes, 4)));
  },
};

/** The edits for any case, those that remove most first. */
export const edits: readonly Edit[] = [
  dropBlock,
  drop,
  returnEarly,
  takeSide(0),
  takeSide(-1),
  toZero,
  joinBlocks,
  toSource(0),
  toSource(1),
  toConstant(1, 1),
  toLane,
];

/** The edits that seldom help, for when the others no longer do. */
export const lastEdits: readonly Edit[] = [
  toTwin,
  ...[0, 1, 2, 3].map(loadAtOnce),
  toConstant(-1, -1),
  toConstant(0x5bd1e995, 0.3),
  toSource(2),
  toSource(3),
  toSource(4),
  ...[0, 1, 2].map(constantOperand),
];

function removeUnreachable(fn: Fn): void {
  if (fn.blocks.length === 0) return;
  const { number } = depthFirst(fn);
  fn.removeBlocks(({ id }) => number[id] < 0);
}

function removeUnused(fn: Fn): void {
  removeUnreachable(fn);
  for (const record of fn.find(General.debug)) fn.remove(record);
  LiveValues.sweep(fn);
}

/** The ways to clear up after an edit, the most thorough first. A failure may need what the first ones remove. */
export const tidyings: readonly ((fn: Fn) => void)[] = [removeUnused, removeUnreachable, (): void => {}];
