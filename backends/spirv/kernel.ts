/**
 * Prints one kernel: its blocks in structured order, with the merge instructions that SPIR-V wants.
 *
 * A loop's header is split in two, because it may also head an `if` and a block has one merge instruction,
 * and its back edge gets a block of its own as the continue target:
 *
 *     header: phis; OpLoopMerge exit back; OpBranch body
 *     body:   ...; OpBranchConditional again back exit
 *     back:   OpBranch header
 */
import { accessesTo } from "../../ir/accesses.ts";
import { type Structure, structure } from "../../ir/analyses/structure.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Space } from "../../ir/memory.ts";
import { byOp, Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { Type } from "../../ir/types.ts";
import type { Context } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { type Break, findBreak } from "./breaks.ts";
import { ExecutionModel, Spv, Storage } from "./enums.ts";
import { floatPrinters } from "./float.ts";
import { FunctionWriter } from "./function_writer.ts";
import { imagePrinters, ImageVariables } from "./images.ts";
import { integerPrinters } from "./integer.ts";
import { defineThreadIndex, lanePrinters } from "./lanes.ts";
import { LateExits } from "./late_exits.ts";
import { linger } from "./lingering.ts";
import { memoryPrinters, privateWords } from "./memory.ts";
import type { ModuleWriter } from "./module_writer.ts";
import { Need } from "./needs.ts";
import type { Findings } from "./reflection.ts";
import { stagePrinters, StageVariables } from "./stage.ts";
import { literalString, Words } from "./words.ts";

const printers = byOp({
  ...integerPrinters,
  ...floatPrinters,
  ...lanePrinters,
  ...memoryPrinters,
  ...stagePrinters,
  ...imagePrinters,
});

/** The specification's universal limits. */
const limits = { nesting: 1023, idBound: 0x3fffff, stringCharacters: 65535 };
/** lavapipe runs a deeper nest without complaint, and gives wrong results. */
const portableNesting = 79;

/** Walks the blocks. Block `b` has the label `labels + b.id`. */
class BlockWalk {
  private readonly w: FunctionWriter;
  private readonly shape: Structure;
  private readonly labels: number;
  /** By block id, the label under which it ended, which is what a successor's phi must name. */
  private readonly endLabels: Int32Array;
  /** The headers of the open loops, and the labels of their continue targets. */
  private readonly loops: { readonly header: Block; readonly back: number; readonly firstPhi: number }[] = [];
  private readonly lateExits: LateExits | null;
  /** By block id, its index in the order. */
  private readonly position: Int32Array;
  /** The breaks whose loops are still open, innermost last. */
  private readonly breaks: Break[] = [];
  /** The first branch that went past `portableNesting`. */
  tooDeep: Inst | null = null;

  constructor(w: FunctionWriter) {
    this.w = w;
    this.shape = structure(w.fn);
    this.lateExits = w.faults.includes("loopResults") ? new LateExits(w) : null;
    this.labels = w.module.bound;
    this.endLabels = int32Table(w.fn.blocks.length);
    this.position = int32Table(w.fn.blocks.length);
    this.shape.order.forEach((block, index) => this.position[block.id] = index);
    w.module.bound += w.fn.blocks.length;
  }

  labelOf(block: Block): number {
    return this.labels + block.id;
  }

  print(): void {
    const { w, shape } = this;
    for (const block of shape.order) {
      w.begin(this.labelOf(block));
      w.lanesHere = 0;
      const inst = block.last!;
      if (this.breaks.at(-1)?.exit === block) this.meetAfterBreak(this.breaks.pop()!);
      this.printFrom(this.enter(block));
      this.leave(block);
      if (w.nesting > portableNesting) this.tooDeep ??= inst;
      // One level is kept for a bounds check.
      if (w.selectionDepth + w.loopDepth > limits.nesting - 1) {
        throw new Refusal({ message: `control flow nests deeper than SPIR-V's limit of ${limits.nesting}`, inst });
      }
    }
  }

  /** Prints up to the end of a block, but for its terminator. */
  private printFrom(first: Inst): void {
    const { w } = this;
    for (let inst = first; inst.next !== null; inst = inst.next) {
      const printer = printers[inst.op.id];
      if (printer === undefined) throw new Refusal({ message: `a Vulkan kernel has no \`${inst.op.name}\``, inst });
      w.ids[inst.id] = w.hide(inst.type, printer(w, inst) ?? 0);
    }
  }

  /** Gives a latch's values anew at the loop's exit, for the lanes that went round the latch as well. */
  private meetAfterBreak({ latch, edge }: Break): void {
    const { w, endLabels } = this, from = endLabels[latch.predecessors[edge].id];
    let inst = latch.first!;
    for (; inst.op === Op.phi; inst = inst.next!) {
      w.ids[inst.id] = w.phi(inst.type, w.value(inst.operand(edge)), from, w.value(inst), endLabels[latch.id]);
    }
    this.printFrom(inst);
  }

  /** The label that an edge leads to. */
  private targetOf(from: Block, to: Block): number {
    const open = this.breaks.at(-1);
    return this.labelOf(open?.latch === to && to.predecessors[open.edge] === from ? open.exit : to);
  }

  /** Prints a block's phis and opens its loop, if it heads one. Gives the first other instruction. */
  private enter(block: Block): Inst {
    const { w, endLabels } = this,
      { predecessors } = block,
      latch = this.shape.latch[block.id],
      firstPhi = w.body.length;
    // The value from a latch comes second, and `closeLoop` fills it in.
    const back = latch === null ? 0 : w.id(), early = predecessors[0] === latch ? 1 : 0;
    const open = this.breaks.at(-1), only = open?.latch === block ? 1 - open.edge : predecessors.length === 1 ? 0 : -1;
    let inst = block.first!;
    for (; inst.op === Op.phi; inst = inst.next!) {
      if (only >= 0) {
        w.ids[inst.id] = w.value(inst.operand(only));
        continue;
      }
      const late = latch === null ? w.value(inst.operand(1)) : 0;
      const first = w.value(inst.operand(early)), from = endLabels[predecessors[early].id];
      w.ids[inst.id] = w.phi(inst.type, first, from, late, back || endLabels[predecessors[1].id]);
    }
    if (latch !== null) {
      this.loops.push({ header: block, back, firstPhi });
      const exit = this.labelOf(latch.successors[latch.successors[0] === block ? 1 : 0]);
      if (this.lateExits === null) w.openLoop(exit, back);
      else this.lateExits.open(block, latch, endLabels[predecessors[early].id], exit, back);
    } else if (predecessors.length === 2) {
      w.selectionDepth--;
    }
    return inst;
  }

  /** Prints a block's terminator. */
  private leave(block: Block): void {
    const { w } = this, { successors } = block, join = this.shape.join[block.id];
    this.endLabels[block.id] = w.label;
    if (successors.length === 0) {
      if (w.maySkipBarrier && w.faults.includes("endedWaves")) linger(w);
      w.out.begin(Spv.Return, 0);
    } else if (successors.length === 1) w.jump(this.targetOf(block, successors[0]));
    else if (join === null) this.closeLoop(block);
    else {
      const header = this.loops.at(-1)?.header, endsLoop = header !== undefined && this.shape.latch[header.id] === join;
      const found = endsLoop && this.lateExits === null ? findBreak(header, block, join, this.position) : null;
      if (found !== null) this.breaks.push(found);
      const [ifTrue, ifFalse] = successors.map((side) => this.targetOf(block, side));
      w.openSelection(w.value(block.last!.a), ifTrue, ifFalse, this.labelOf(join));
    }
  }

  private closeLoop(latch: Block): void {
    const { w } = this, { header, back, firstPhi } = this.loops.pop()!, [ifTrue, ifFalse] = latch.successors;
    const edge = header.predecessors.indexOf(latch), phiWords = 7, secondValue = 5;
    for (let phi = header.first!, at = firstPhi + secondValue; phi.op === Op.phi; phi = phi.next!, at += phiWords) {
      w.body.data[at] = w.value(phi.operand(edge));
    }
    const condition = w.value(latch.last!.a), repeatsIfTrue = ifTrue === header;
    if (this.lateExits !== null) {
      const leaves = repeatsIfTrue ? w.op1(Spv.LogicalNot, Type.i1, condition) : condition;
      return this.lateExits.close(leaves, back, this.labelOf(header));
    }
    if (repeatsIfTrue) w.branch(condition, back, this.labelOf(ifFalse));
    else w.branch(condition, this.labelOf(ifTrue), back);
    w.closeLoop(back, this.labelOf(header));
  }
}

const models = { compute: ExecutionModel.GLCompute, vertex: ExecutionModel.Vertex, fragment: ExecutionModel.Fragment };

function hasStores(fn: Fn): boolean {
  return fn.find(Op.imageStore, Op.imageAtomic).length > 0 || accessesTo(fn, Space.global).some(({ op }) => op.writes);
}

/** Adds a kernel to a module as an entry point, and gives its function's id and what was found in it. */
export function printKernel(module: ModuleWriter, fn: Fn, context: Context): Findings & { readonly id: number } {
  if (fn.name.includes("\0") || fn.name.length > limits.stringCharacters) {
    throw new Refusal(`the name of an entry point has no NUL, and at most ${limits.stringCharacters} characters`);
  }
  if (fn.params.length > 0) {
    throw new Refusal("a kernel takes its arguments from the argument block, not as parameters");
  }
  const w = new FunctionWriter(module, fn, context.host), walk = new BlockWalk(w);
  const { stage, resources } = w.kernel;
  if (stage !== undefined) w.stage = new StageVariables(w);
  if (resources !== undefined) w.images = new ImageVariables(w);
  if (stage !== undefined && hasStores(fn)) {
    module.needs.add(stage.kind === "vertex" ? Need.vertexStores : Need.fragmentStores);
  }
  walk.print();
  w.body.begin(Spv.FunctionEnd, 0);
  defineThreadIndex(w);
  w.prologue.put1(Spv.Branch, walk.labelOf(fn.entry));

  const head = new Words(16), id = w.id();
  head.put4(Spv.Function, module.type(Type.void), id, 0, module.kernelType());
  head.put1(Spv.Label, w.id());
  if (w.privateMemory !== 0) {
    const pointer = module.pointer(Storage.Function, module.array(module.type(Type.i32), privateWords(w)));
    head.put3(Spv.Variable, pointer, w.privateMemory, Storage.Function);
  }
  module.code.push(head, w.prologue, w.body);
  const model = models[stage?.kind ?? "compute"];
  module.entryPoints.putAll(Spv.EntryPoint, [model, id, ...literalString(fn.name), ...w.variables]);
  for (const mode of w.stage?.modes ?? []) module.executionModes.put2(Spv.ExecutionMode, id, mode);

  if (module.bound > limits.idBound) {
    throw new Refusal({
      message: `the module needs more than the ${limits.idBound} ids that SPIR-V allows`,
      help: "compile its kernels one by one, or split the kernel",
    });
  }
  if (walk.tooDeep !== null) {
    const message = `control flow nests ${w.nesting} deep, and lavapipe gives wrong results past ${portableNesting}`;
    context.warn({ message, inst: walk.tooDeep });
  }
  return { id, usesSubgroups: w.usesSubgroups, usesData: w.usesData, nesting: w.nesting, stage: w.stage?.interface };
}
