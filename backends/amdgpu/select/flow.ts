/**
 * Walks a structured function, and turns its constructs into branches and changes of EXEC.
 *
 * ```
 * if: saved = s_and_saveexec cond      loop: saved = s_mov exec
 *     s_cbranch_execz else                   again: ...
 *     ...                                    exec = s_and exec, cond
 *     else: exec = s_xor exec, saved         s_cbranch_execnz again
 *     s_cbranch_execz join                   exec = s_mov saved
 *     ...
 *     join: exec = s_mov saved
 * ```
 *
 * A branch on which the lanes agree tests SCC instead, and leaves EXEC alone.
 */
import { type Structure, structure } from "../../../ir/analyses/structure.ts";
import type { Block } from "../../../ir/block.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { int32Table } from "../../../ir/side_tables.ts";
import { Type } from "../../../ir/types.ts";
import { EXEC_LO, NONE } from "../../../isa/amd/operand.ts";
import { MachineBlock } from "../mir/instruction.ts";
import { plus } from "../mir/lists.ts";
import { File } from "../mir/operand.ts";
import { readsScc } from "../mir/scc.ts";
import { activeLanes, intersection, isNegation, Mask, setScc, union } from "./booleans.ts";
import { ZERO } from "./builder.ts";
import { addPhi, forwardPhi, keepForEachLane, Phis } from "./phis.ts";
import type { DivergentLoop, MaskOp, Selector } from "./selector.ts";

/** A divergent `if` whose join has not been reached. */
interface OpenIf {
  readonly join: Block;
  /** Where the wave goes to skip the side that it is in: the block between the sides, or the join. */
  skip: MachineBlock;
  /** The side that is still to come. */
  otherSide: Block | null;
  readonly saved: number;
  readonly region: number;
  /** The join's boolean phis, each with the bits of the lanes that have got there so far. */
  readonly masks: { readonly phi: Inst; bits: number; readonly clean: boolean }[];
}

/** A divergent loop, as the positions of its blocks and the values in it that are used after it. */
interface OpenLoop extends DivergentLoop {
  readonly start: number;
  readonly end: number;
  readonly outer: OpenLoop | null;
  readonly saved: number;
  readonly region: number;
  readonly firstRegister: number;
  readonly escaping: Inst[];
}

function linkLinear(from: MachineBlock, to: MachineBlock): void {
  from.linearSuccessors = plus(from.linearSuccessors, to);
  to.linearPredecessors = plus(to.linearPredecessors, from);
}

function linkLogical(from: MachineBlock, to: MachineBlock): void {
  from.logicalSuccessors = plus(from.logicalSuccessors, to);
  to.logicalPredecessors = plus(to.logicalPredecessors, from);
}

/** What the walk leaves to its caller. */
export interface Contents {
  /** Selects a block's instructions other than its phis and its terminator, and tells `defined` of each. */
  body(block: Block, defined: (value: Inst) => void): void;
  /** Ends the last block. */
  leave(block: MachineBlock): void;
}

/** Selects the control flow of one function. */
export class Flow {
  private readonly s: Selector;
  private readonly shape: Structure;
  private readonly phis: Phis;
  /** By IR block id, its machine block and its index in the order. */
  private readonly blocks: MachineBlock[];
  private readonly positions: Int32Array;
  private readonly ifs: OpenIf[] = [];
  private loop: OpenLoop | null = null;
  private loopDepth = 0;
  private regions = 1;
  private current: MachineBlock;

  constructor(selector: Selector) {
    const { fn } = selector;
    this.s = selector;
    this.shape = structure(fn);
    this.phis = new Phis(selector);
    this.blocks = fn.blocks.map(() => new MachineBlock(-1));
    this.positions = int32Table(fn.blocks.length);
    this.shape.order.forEach(({ id }, position) => this.positions[id] = position);
    this.current = this.blocks[0];
  }

  /** Fills the program's blocks. */
  run(contents: Contents): void {
    const { s, shape } = this, defined = (value: Inst): void => this.noteEscape(value);
    for (const block of shape.order) {
      if (shape.latch[block.id] !== null) this.loopDepth++;
      this.place(this.blocks[block.id]);
      s.block = block;
      s.loopOf[block.id] = this.loop;
      if (block.id === 0) s.entry.begin(this.current);
      for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) {
        if (block.predecessors.length === 1) forwardPhi(s, phi);
        defined(phi);
      }
      contents.body(block, defined);
      s.origin = block.last!.origin;
      s.mode.restore();
      const { successors } = block;
      if (successors.length === 0) contents.leave(this.current);
      else if (successors.length === 1) this.jump(successors[0]);
      else if (shape.join[block.id] === null) this.endLoop(block);
      else if (s.uniformity.isDivergent(block)) this.beginIf(block);
      else this.branchTogether(block);
    }
  }

  private place(block: MachineBlock): void {
    block.id = this.s.program.blocks.push(block) - 1;
    block.loopDepth = this.loopDepth;
    this.s.startBlock((this.current = block).body);
  }

  private noteEscape(value: Inst): void {
    const { loop } = this, { start, users } = this.s.uses;
    if (loop === null) return;
    for (let i = start[value.id]; i < start[value.id + 1]; i++) {
      const position = this.positions[users[i].block!.id];
      if (position < loop.start || position > loop.end) return void loop.escaping.push(value);
    }
  }

  /** Ends the block with a branch that the wave may take. */
  private branch(meaning: string, to: MachineBlock): void {
    const inst = this.s.make(meaning);
    inst.destination = to;
    this.current.tail = plus(this.current.tail, inst);
    linkLinear(this.current, to);
  }

  /** The same for a branch that the lanes take with it. */
  private follow(meaning: string, to: Block): void {
    this.branch(meaning, this.blocks[to.id]);
    linkLogical(this.current, this.blocks[to.id]);
  }

  private setExec(list: MachineBlock["head"], op: MaskOp, src0: number, src1: number = NONE): void {
    const { program, origin } = this.s;
    list.push(program.real(op[program.maskDwords - 1], origin, EXEC_LO, src0, src1));
  }

  private jump(to: Block): void {
    const { s } = this, open = this.ifs.at(-1), latch = this.shape.latch[to.id];
    if (open?.join === to) return this.endSide(open);
    const isDivergentLoop = latch !== null && s.uniformity.isDivergent(latch);
    const saved = isDivergentLoop ? s.onMasks(Mask.mov, EXEC_LO) : NONE, firstRegister = s.program.files.length;
    this.phis.feed(to, this.blocks[to.id], false);
    this.follow("s_branch", to);
    if (!isDivergentLoop) return;
    const start = this.positions[to.id], end = this.positions[latch.id], { region } = s;
    this.loop = { closed: false, start, end, outer: this.loop, saved, region, firstRegister, escaping: [] };
    s.region = ++this.regions;
  }

  private branchTogether(block: Block): void {
    const { s, current } = this, [ifTrue, ifFalse] = block.successors;
    for (const to of block.successors) this.phis.feed(to, this.blocks[to.id], false);
    const sense = setScc(s, block.last!.a);
    do current.tail.unshift(current.body.pop()!); while (readsScc(current.tail[0]));
    // The block that comes next in memory gets the jump, which then costs nothing.
    const fallsToTrue = this.positions[ifTrue.id] === this.positions[block.id] + 1;
    this.follow(sense === fallsToTrue ? "s_cbranch_scc0" : "s_cbranch_scc1", fallsToTrue ? ifFalse : ifTrue);
    this.follow("s_branch", fallsToTrue ? ifTrue : ifFalse);
  }

  private beginIf(block: Block): void {
    const { s, current } = this, join = this.shape.join[block.id]!, [ifTrue, ifFalse] = block.successors;
    const side = ifTrue === join ? ifFalse : ifTrue, otherSide = ifTrue === join || ifFalse === join ? null : ifFalse;
    const condition = block.last!.a, negated = isNegation(s, condition);
    const mask = s.low(negated ? condition.a : condition), entersIfSet = negated === (side === ifFalse);
    const masks: OpenIf["masks"] = [], index = join.predecessors.indexOf(block);
    for (let phi = join.first!; phi.op === Op.phi; phi = phi.next!) {
      if (phi.type !== Type.i1) continue;
      const bits = otherSide === null ? intersection(s, s.low(phi.operand(index)), mask, entersIfSet) : ZERO;
      masks.push({ phi, bits, clean: otherSide !== null || s.isClean(phi.operand(index)) });
    }
    if (otherSide === null) this.phis.feed(join, this.blocks[join.id], true);
    const saved = s.onMasks(entersIfSet ? Mask.andSave : Mask.andNotSave, mask);
    current.tail.push(current.body.pop()!);
    const skip = otherSide === null ? this.blocks[join.id] : new MachineBlock(-1);
    this.branch("s_cbranch_execz", skip);
    this.follow("s_branch", side);
    linkLogical(current, this.blocks[(otherSide ?? join).id]);
    this.ifs.push({ join, skip, otherSide, saved, region: s.region, masks });
    s.region = ++this.regions;
  }

  private endSide(open: OpenIf): void {
    const { s } = this, { join, skip, otherSide, saved, masks } = open, machineJoin = this.blocks[join.id];
    const index = join.predecessors.indexOf(s.block!);
    this.phis.feed(join, machineJoin, true);
    for (const mask of masks) {
      const merged = addPhi(s, skip, File.scalar, s.program.maskDwords);
      merged.sources = [mask.bits, union(s, mask.bits, activeLanes(s, mask.phi.operand(index)))];
      mask.bits = merged.dst;
    }
    this.branch("s_branch", skip);
    linkLogical(this.current, machineJoin);
    if (otherSide === null) {
      this.setExec(machineJoin.head, Mask.mov, saved);
      s.region = this.ifs.pop()!.region;
      for (const { phi, bits, clean } of masks) s.defineMask(phi, bits, false, clean);
      return;
    }
    this.place(skip);
    this.setExec(skip.tail, Mask.xor, EXEC_LO, saved);
    this.branch("s_cbranch_execz", open.skip = machineJoin);
    this.branch("s_branch", this.blocks[otherSide.id]);
    open.otherSide = null;
    s.region = ++this.regions;
  }

  private endLoop(latch: Block): void {
    const { s, current } = this, [ifTrue, ifFalse] = latch.successors;
    const repeatsIfTrue = this.shape.latch[ifTrue.id] === latch;
    const header = repeatsIfTrue ? ifTrue : ifFalse, exit = repeatsIfTrue ? ifFalse : ifTrue;
    this.loopDepth--;
    if (!s.uniformity.isDivergent(latch)) return this.branchTogether(latch);
    const loop = this.loop!, condition = latch.last!.a, negated = isNegation(s, condition);
    const mask = s.low(negated ? condition.a : condition);
    this.phis.feed(header, this.blocks[header.id], false);
    this.loop = loop.outer;
    for (const value of loop.escaping) {
      keepForEachLane(s, value, this.blocks[header.id], loop.firstRegister);
      this.noteEscape(value);
    }
    this.setExec(current.tail, negated === repeatsIfTrue ? Mask.andNot : Mask.and, EXEC_LO, mask);
    this.follow("s_cbranch_execnz", header);
    this.follow("s_branch", exit);
    this.setExec(this.blocks[exit.id].head, Mask.mov, loop.saved);
    loop.closed = true;
    s.region = loop.region;
  }
}
