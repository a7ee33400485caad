/**
 * One function that does the work of a group of recursive ones. Every call and return within the group goes through one
 * block, the hub, which picks the frame and the place to go on at. So a value outlives a call just if its definition
 * no longer dominates its use, and those are the values that frames keep, beside the functions' own slots.
 */
import { dominators } from "../../ir/analyses/dominators.ts";
import type { Block } from "../../ir/block.ts";
import { copyBody } from "../../ir/copy.ts";
import { Fn } from "../../ir/function.ts";
import { GeneralBuilder } from "../../ir/general/builder.ts";
import { alignUp } from "../../ir/general/layout.ts";
import { General } from "../../ir/general/ops.ts";
import type { Target } from "../../ir/general/target.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { allocate } from "./stack.ts";

/** The stack has as many frames as fit in this many bytes, and never fewer than {@link leastDepth}. */
const stackBytes = 8192;
const leastDepth = 32;

/** The place that stands for the one which the current frame has saved, in its first word. */
const saved = 0;

/** A member of the group, with the slots through which it is called. */
interface Member {
  readonly source: Fn;
  readonly place: number;
  readonly params: readonly Inst[];
  readonly result: Inst | null;
  readonly blocks: Block[];
  /** How much of a frame it has taken. */
  bytes: number;
}

/** Builds the function on construction. */
export class Machine {
  readonly fn: Fn;
  /** How many calls may be open at once. */
  readonly depth: number;
  private readonly b: GeneralBuilder;
  private readonly hub: Block;
  /** Where the hub can lead. The first is the way out, which also serves as its default. */
  private readonly places: Block[];
  private readonly members = new Map<number, Member>();
  /** The slots through which arguments and results pass, by type and position. */
  private readonly passages = new Map<string, Inst>();
  /** Slots for the number of the current frame, and for the place to go on at. */
  private readonly level: Inst;
  private readonly place: Inst;
  /** Stands for the current frame's address until the size of a frame is known. */
  private readonly frame: Inst;
  private align = 4;

  /** @param group The members, by their index in the module. */
  constructor(group: ReadonlyMap<number, Fn>, entry: number, private readonly target: Target) {
    const source = group.get(entry)!;
    const fn = this.fn = new Fn(source.name, source.kernel, source.params.map(({ type }) => type), source.result);
    fn.detail = source.detail;
    source.params.forEach(({ detail }, i) => fn.params[i].detail = detail);
    const b = this.b = new GeneralBuilder(fn).atEnd(fn.addBlock()), { origin } = source.entry.first!;
    b.origin = origin;
    this.level = this.slotFor(Type.i32);
    this.place = this.slotFor(Type.i32);
    const hub = this.hub = fn.addBlock(), exit = fn.addBlock(), overflow = fn.addBlock(), choice = fn.addBlock();
    this.places = [exit];
    for (const [index, member] of group) this.declare(index, member);
    const first = this.members.get(entry)!;
    b.write(b.i32(0), this.level);
    this.enter(first, fn.params);
    b.atEnd(exit).return(first.result === null ? undefined : b.read(fn.result, first.result));
    b.atEnd(overflow).unreachable();

    this.frame = b.atEnd(choice).make(General.freeze, this.level.type, [this.level]);
    const level = b.atEnd(hub).read(Type.i32, this.level), fits = b.create(Op.ule, Type.i1, level, level);
    b.branch(fits, choice, overflow);
    for (const member of this.members.values()) this.define(member);
    b.atEnd(choice).origin = origin;
    const wanted = b.read(Type.i32, this.place);
    b.switch(b.select(b.eq(wanted, saved), b.read(Type.i32, this.frame), wanted), this.places);
    this.keepValues(choice);

    let bytes = 0;
    for (const member of this.members.values()) bytes = Math.max(bytes, alignUp(member.bytes, this.align));
    this.depth = Math.max(leastDepth, Math.floor(stackBytes / bytes));
    fits.setOperand(1, b.i32(this.depth));
    // The lowest frame is the outside caller's, and has saved the way out.
    b.atEnd(fn.entry).origin = origin;
    const stack = allocate(b, target, (this.depth + 1) * bytes, this.align);
    b.write(b.i32(0), stack);
    fn.replace(this.frame, b.before(this.frame).displace(stack, b.mul(level, bytes)));
  }

  private slotFor(type: Type): Inst {
    const { size, align } = this.target.layout.of(type);
    return allocate(this.b, this.target, size, align);
  }

  /** The members share these slots, since each becomes a phi with an operand for every call and return. */
  private passage(type: Type, position: number): Inst {
    const key = `${type} ${position}`;
    if (!this.passages.has(key)) this.passages.set(key, this.slotFor(type));
    return this.passages.get(key)!;
  }

  private declare(index: number, source: Fn): void {
    const start = this.fn.addBlock(), place = this.places.push(start) - 1;
    const params = source.params.map(({ type }, position) => this.passage(type, position));
    const result = source.result === Type.void ? null : this.passage(source.result, -1);
    this.members.set(index, { source, place, params, result, blocks: [start], bytes: 4 });
  }

  /** Ends the builder's block by moving up or down a frame, and going on at a place. */
  private transfer(step: number, place: number): void {
    const { b } = this;
    b.write(b.add(b.read(Type.i32, this.level), step), this.level);
    b.write(b.i32(place), this.place);
    b.jump(this.hub);
  }

  private enter(callee: Member, operands: readonly Inst[]): void {
    operands.forEach((operand, i) => this.b.write(operand, callee.params[i]));
    this.transfer(1, callee.place);
  }

  private define(member: Member): void {
    const { b, fn } = this, { source, blocks, result } = member;
    b.atEnd(blocks[0]).origin = source.entry.first!.origin;
    const body = copyBody(source, fn, source.params.map(({ type }, i) => b.read(type, member.params[i])));
    b.jump(body[0]);
    for (const block of body) {
      const last = block.last!;
      blocks.push(block);
      if (last.op === Op.return) {
        b.before(last);
        if (result !== null) b.write(last.operand(0), result);
        this.transfer(-1, saved);
        fn.remove(last);
      }
      for (let inst: Inst | null = block.last, previous; inst !== null; inst = previous) {
        previous = inst.previous;
        if (inst.op === Op.call && this.members.has(inst.imm)) blocks.push(this.splitAt(inst));
      }
    }
  }

  /** Gives the block in which the caller goes on. */
  private splitAt(call: Inst): Block {
    const { b, fn } = this, callee = this.members.get(call.imm)!, rest = fn.splitBefore(call.next!);
    b.before(call).write(b.i32(this.places.push(rest) - 1), this.frame);
    this.enter(callee, callee.params.map((_, i) => call.operand(i)));
    if (callee.result === null) fn.remove(call);
    else fn.replace(call, b.before(rest.first!).read(call.type, callee.result));
    return rest;
  }

  /** Takes some bytes of a member's frame, and gives their offset. */
  private reserve(member: Member, bytes: number, align: number): number {
    const offset = alignUp(member.bytes, align);
    member.bytes = offset + bytes;
    this.align = Math.max(this.align, align);
    return offset;
  }

  private keepValues(choice: Block): void {
    for (const member of this.members.values()) {
      for (const block of member.blocks) this.moveSlots(member, block, choice);
    }
    const tree = dominators(this.fn), offsets = new Int32Array(this.fn.idLimit), { b, frame } = this;
    for (const member of this.members.values()) {
      const kept: Inst[] = [];
      for (const block of member.blocks) {
        for (let user = block.first; user !== null; user = user.next) {
          for (let i = 0, count = user.operandCount; i < count; i++) {
            const value = user.operand(i), at = user.op === Op.phi ? block.predecessors[i].last! : user;
            if (value.block === null || tree.dominates(value.block, at.block!)) continue;
            if (offsets[value.id] === 0) {
              const { size, align } = this.target.layout.of(value.type);
              offsets[value.id] = this.reserve(member, size, align);
              kept.push(value);
            }
            user.setOperand(i, b.before(at).read(value.type, b.displace(frame, offsets[value.id])));
          }
        }
      }
      for (const value of kept) {
        b.before(value.op === Op.phi ? value.block!.afterPhis! : value.next!);
        b.write(value, b.displace(frame, offsets[value.id]));
      }
    }
  }

  /** Puts a block's slots in the frame. Their addresses are worked out after the hub, so no frame needs to keep them. */
  private moveSlots(member: Member, block: Block, choice: Block): void {
    const { b, fn } = this;
    for (let inst = block.first; inst !== null; inst = inst.next) {
      b.atEnd(choice).origin = inst.origin;
      if (inst.op === General.addrspacecast && inst.operand(0).block === choice) {
        fn.replace(inst, b.castPointer(inst.operand(0), inst.type));
      } else if (inst.op === General.alloca) {
        const count = inst.operandCount === 0 ? b.i32(1) : inst.operand(0), { elementType, align } = inst.detail!;
        if (!count.isConstant || count.aux !== 0) {
          throw new Refusal({ inst, message: "the size of this `alloca` is not a constant that a frame can hold" });
        }
        const layout = this.target.layout.of(elementType);
        const offset = this.reserve(member, layout.size * (count.imm >>> 0), align || layout.align);
        fn.replace(inst, b.castPointer(b.displace(this.frame, offset), inst.type));
      }
    }
  }
}
