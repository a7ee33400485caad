/** Functions, and every way to change one. */
import { Block } from "./block.ts";
import { type Constant, Detail, type FunctionDetail } from "./general/detail.ts";
import { General } from "./general/ops.ts";
import { isScalarType } from "./general/types.ts";
import { Inst, noOrigin } from "./instruction.ts";
import type { Kernel } from "./kernel.ts";
import { listOf } from "./lists.ts";
import type { OpInfo } from "./op_info.ts";
import { Op, ops } from "./ops.ts";
import { bitWidth, lowMask, Type } from "./types.ts";

/**
 * What one lane does, as SSA over a control-flow graph. A function with no blocks is external.
 *
 * Every change goes through a method that counts it. The counts are what keep cached analyses fresh, and what lets the
 * pass manager skip the checks after a step that changed nothing.
 */
export class Fn {
  readonly name: string;
  readonly params: readonly Inst[];
  readonly result: Type;
  /** Set for a general function: one that may have LLVM's types and ops, and parameters though it is a kernel. */
  detail: FunctionDetail | null = null;
  /** The entry is first. The order of the rest means nothing. */
  readonly blocks: Block[] = [];
  /** One more than the highest instruction id: the length for a side table. */
  idLimit = 0;
  /** Rises with every change. */
  version = 0;
  /** Rises with every change to blocks or edges. */
  graphVersion = 0;
  /** The instruction last visited by `forEach` or changed: where to point when a plugin throws. */
  focus: Inst | null = null;
  /** The results of analyses, by the analysis' number. */
  readonly cache: ({ version: number; result: unknown } | undefined)[] = [];
  private entryPoint: Kernel | null;
  private readonly narrowConstants: (Map<number, Inst> | undefined)[] = [];
  private readonly wideConstants = new Map<number, Map<number, Inst>>();
  /** By op id, the instructions made with it, those since removed included. */
  private readonly made: (Inst[] | undefined)[] = [];
  private readonly undefs = new Map<Type, Inst>();
  private readonly generalConstants = new Map<Constant, Inst>();
  /** The i1 constant 0. */
  readonly false: Inst;
  /** The i1 constant 1. */
  readonly true: Inst;

  constructor(name: string, kernel: Kernel | null = null, params: readonly Type[] = [], result: Type = Type.void) {
    this.name = name;
    this.entryPoint = kernel;
    this.result = result;
    this.params = params.map((type, position) => this.floating(Op.param, type, position, 0));
    this.false = this.constant(Type.i1, 0);
    for (const value of [...this.params, this.false]) value.previous = this.false;
    this.true = this.constant(Type.i1, 1);
  }

  /** How it is launched, if it is an entry point. To change a field, assign a new record. */
  get kernel(): Kernel | null {
    return this.entryPoint;
  }

  set kernel(kernel: Kernel | null) {
    this.entryPoint = kernel;
    this.version++;
  }

  /** The first block. */
  get entry(): Block {
    return this.blocks[0];
  }

  /** The constant with these bits, cut to the type. Equal constants are one object. */
  constant(type: Type, low: number, high = 0): Inst {
    low &= lowMask(type);
    high = bitWidth(type) === 64 ? high | 0 : 0;
    let known = high === 0 ? this.narrowConstants[type] : this.wideConstants.get(high * 16 + type);
    if (known === undefined) {
      known = new Map();
      if (high === 0) this.narrowConstants[type] = known;
      else this.wideConstants.set(high * 16 + type, known);
    }
    let constant = known.get(low);
    if (constant === undefined) known.set(low, constant = this.floating(Op.const, type, low, high));
    return constant;
  }

  /** The undefined value of a type. */
  undef(type: Type): Inst {
    let value = this.undefs.get(type);
    if (value === undefined) this.undefs.set(type, value = this.floating(Op.undef, type, 0, 0));
    return value;
  }

  /** A constant of a general function as a value: a core one where it is a scalar number or `undef`. */
  generalConstant(constant: Constant): Inst {
    const { type, kind } = constant;
    if (kind === "undef") return this.undef(type);
    if (isScalarType(type) && kind === "zero") return this.constant(type, 0);
    if (isScalarType(type) && kind === "bits") {
      return this.constant(type, Number(constant.bits & 0xffffffffn), Number(constant.bits >> 32n));
    }
    let value = this.generalConstants.get(constant);
    if (value === undefined) {
      this.generalConstants.set(constant, value = this.floating(General.constant, type, 0, 0));
      (value.detail = new Detail()).constant = constant;
    }
    return value;
  }

  /** Whether a value is one of this function's own: an instruction in one of its blocks, or a floating value. */
  owns(value: Inst): boolean {
    const { block } = value;
    return block !== null ? block.fn === this && block.id >= 0 : value.op.floating && value.previous === this.false;
  }

  /** A floating value has no neighbours, so `previous` is free to name its owner, by the owner's `false`. */
  private floating(op: OpInfo, type: Type, imm: number, aux: number): Inst {
    const value = new Inst(this.idLimit++, op, type, null, null, null, null, imm, aux, noOrigin);
    value.previous = this.false ?? null;
    return value;
  }

  /** Visits every instruction, block by block. The visitor may remove or replace the one that it is given. */
  forEach(visit: (inst: Inst) => void): void {
    for (const block of this.blocks) {
      for (let inst = block.first, next: Inst | null; inst !== null; inst = next) {
        next = inst.next;
        visit(this.focus = inst);
      }
    }
  }

  /**
   * The instructions that have one of these ops: op by op, in the order that they were made. It costs only their number,
   * so a pass or a checker that is about a few ops need not walk the function.
   */
  find(...wanted: readonly OpInfo[]): Inst[] {
    const found: Inst[] = [];
    for (let k = 0; k < wanted.length; k++) {
      const id = wanted[k]?.id, made = id < this.made.length ? this.made[id] : undefined;
      if (id === undefined) throw new TypeError(`\`find\` takes members of \`Op\`, and was given ${wanted[k]}`);
      if (made !== undefined) { for (let i = 0; i < made.length; i++) if (made[i].block !== null) found.push(made[i]); }
    }
    return found;
  }

  /** Whether it has ever had one of LLVM's instructions, whose ids follow those of the core ops. */
  get hasHadGeneralOps(): boolean {
    return this.made.length > ops.length;
  }

  /** Takes a new instruction from a builder, and inserts it. */
  adopt(inst: Inst, block: Block, next: Inst | null): Inst {
    (this.made[inst.op.id] ??= listOf()).push(inst);
    this.insert(inst, block, next);
    return inst;
  }

  /** Counts a change to an instruction. */
  touch(inst: Inst): void {
    this.version++;
    this.focus = inst;
  }

  private touchGraph(): void {
    this.version++;
    this.graphVersion++;
  }

  /** Puts an instruction that is in no block before `next`, or at the very end of `block` if `next` is null. */
  insert(inst: Inst, block: Block, next: Inst | null): void {
    const previous = next === null ? block.last : next.previous;
    inst.block = block;
    inst.previous = previous;
    inst.next = next;
    if (previous === null) block.first = inst;
    else previous.next = inst;
    if (next === null) block.last = inst;
    else next.previous = inst;
    this.version++;
  }

  /** Takes an instruction out of its block. Its `next` stays, so a loop over the block can go on from it. */
  remove(inst: Inst): void {
    const block = inst.block!, { previous, next } = inst;
    if (previous === null) block.first = next;
    else previous.next = next;
    if (next === null) block.last = previous;
    else next.previous = previous;
    inst.block = null;
    this.touch(inst);
  }

  /** Removes an instruction, and makes every use of it a use of `value`, which must not itself use it. */
  replace(inst: Inst, value: Inst): void {
    value = value.current;
    if (value === inst) return;
    this.remove(inst);
    inst.replacement = value;
  }

  /** Appends an empty block. */
  addBlock(): Block {
    const block = new Block(this.blocks.length, this);
    this.blocks.push(block);
    this.touchGraph();
    return block;
  }

  /** Adds an edge, last among the successors and the predecessors. The caller appends an operand to each phi of `to`. */
  addEdge(from: Block, to: Block): void {
    from.successors.push(to);
    to.predecessors.push(from);
    this.touchGraph();
  }

  /**
   * Removes an edge and its phi operands; the last predecessor takes its place. The caller mends the terminator.
   *
   * @param index Of `from` among the predecessors, which saves a search.
   */
  removeEdge(from: Block, to: Block, index: number = to.predecessors.lastIndexOf(from)): void {
    from.successors.splice(from.successors.indexOf(to), 1);
    this.dropPredecessor(to, index);
  }

  /** Points the edge from `from` to `old` at `to`, keeping its place. The caller appends an operand to each phi of `to`. */
  redirectEdge(from: Block, old: Block, to: Block): void {
    from.successors[from.successors.indexOf(old)] = to;
    this.dropPredecessor(old, old.predecessors.lastIndexOf(from));
    to.predecessors.push(from);
  }

  private dropPredecessor(block: Block, index: number): void {
    const last = block.predecessors.length - 1;
    block.predecessors[index] = block.predecessors[last];
    block.predecessors.pop();
    for (let phi = block.first; phi !== null && phi.op === Op.phi; phi = phi.next) {
      phi.list![index] = phi.list![last];
      phi.list!.pop();
    }
    this.touchGraph();
  }

  /** Gives the edges out of `from` to `to`, which has none. The successors' phis keep their operands. */
  moveSuccessors(from: Block, to: Block): void {
    for (const successor of from.successors) {
      successor.predecessors[successor.predecessors.indexOf(from)] = to;
      to.successors.push(successor);
    }
    from.successors.length = 0;
    this.touchGraph();
  }

  /** Moves `inst` and all that follows it in its block to the very end of `to`. */
  moveTail(inst: Inst, to: Block): void {
    for (let moved: Inst | null = inst, next: Inst | null; moved !== null; moved = next) {
      next = moved.next;
      this.remove(moved);
      this.insert(moved, to, null);
    }
  }

  /**
   * Moves `inst`, all that follows it and the edges out into a new block, and leaves the old one with no terminator.
   * It costs the length of what moves, so split a block many times from its end backward.
   */
  splitBefore(inst: Inst): Block {
    const head = inst.block!, tail = this.addBlock();
    this.moveTail(inst, tail);
    this.moveSuccessors(head, tail);
    return tail;
  }

  /** Removes the blocks that `doomed` picks, with their edges to those that stay, and numbers the rest anew. */
  removeBlocks(doomed: (block: Block) => boolean): void {
    const removed = this.blocks.filter(doomed);
    if (removed.length === 0) return;
    for (const block of removed) {
      block.id = -1;
      for (let inst = block.first; inst !== null; inst = inst.next) inst.block = null;
    }
    let count = 0;
    for (const block of this.blocks) {
      if (block.id < 0) continue;
      for (let i = block.predecessors.length - 1; i >= 0; i--) {
        if (block.predecessors[i].id < 0) this.dropPredecessor(block, i);
      }
      this.blocks[block.id = count++] = block;
    }
    this.blocks.length = count;
    this.touchGraph();
  }

  /** Announces that `predecessors` or `successors` were edited in place, as a pass that rebuilds the graph may do. */
  edgesChanged(): void {
    this.touchGraph();
  }
}
