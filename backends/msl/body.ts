/**
 * Prints a function's body: its blocks as nested statements, and its phis as variables.
 *
 *     uint v0 = 0u;             a loop's phi, with its first value
 *     while (true) {
 *       ...
 *       if (!again) break;      before the copies, so that what follows the loop sees the last iteration's phis
 *       v0 = next;
 *     }
 */
import { type Structure, structure } from "../../ir/analyses/structure.ts";
import type { Block } from "../../ir/block.ts";
import type { Inst } from "../../ir/instruction.ts";
import { byOp, Op } from "../../ir/ops.ts";
import { int32Table, uint8Table } from "../../ir/side_tables.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { floatPrinters } from "./float.ts";
import { type FunctionWriter, Level, type Printer } from "./function_writer.ts";
import { imagePrinters } from "./images.ts";
import { integerPrinters, operandList } from "./integer.ts";
import { lanePrinters } from "./lanes.ts";
import { typeName } from "./literals.ts";
import { memoryPrinters } from "./memory.ts";
import { mustRun, type Placement, placeValues, sourceOf, Use } from "./placement.ts";
import { stagePrinters } from "./stage.ts";

const printers = byOp<Printer>({
  ...integerPrinters,
  ...floatPrinters,
  ...lanePrinters,
  ...memoryPrinters,
  ...stagePrinters,
  ...imagePrinters,
  call: (w, inst) => `${w.module.names[inst.imm]}(${operandList(w, inst)})`,
});

const opposites = byOp({ eq: "!=", ne: "==", ult: ">=", ule: ">" });

/** A longer expression gets a variable, though it is used only once. */
const longestInline = 60;
/** clang allows 256 braces within one another. */
const deepestNest = 250;

/** A loop whose end has not been reached. */
interface OpenLoop {
  /** Its latch's place in the block order. */
  readonly end: number;
  /** The index of its first line, before which go the variables that outlive it. */
  readonly line: number;
  readonly indent: string;
  declarations: string;
}

class BodyWalk {
  private readonly w: FunctionWriter;
  private readonly shape: Structure;
  private readonly placement: Placement;
  private readonly places: Int32Array;
  private readonly loops: OpenLoop[] = [];
  /** For each open `if`, whether its `else` is still to come. */
  private readonly branches: boolean[] = [];
  /** By id of a loop's phi, whether the copies at its latch have overwritten it. */
  private readonly overwritten: Uint8Array;

  constructor(w: FunctionWriter) {
    this.w = w;
    this.shape = structure(w.fn);
    this.placement = placeValues(w.fn, this.shape.order);
    this.places = int32Table(w.fn.blocks.length);
    this.shape.order.forEach((block, place) => this.places[block.id] = place);
    this.overwritten = uint8Table(w.fn.idLimit);
  }

  print(): void {
    for (const block of this.shape.order) {
      let inst = block.afterPhis!;
      for (; inst !== block.last; inst = inst.next!) this.printInstruction(inst);
      if (this.shape.depth[block.id] > deepestNest) {
        throw new Refusal({
          message: `control flow nests over ${deepestNest} deep, more than Metal's compiler takes`,
          inst,
        });
      }
      this.leave(block);
    }
  }

  private printInstruction(inst: Inst): void {
    const { w } = this, { op, id } = inst, { use } = this.placement;
    if (use[id] === Use.none && !mustRun(inst)) return;
    const printer = printers[op.id];
    if (printer === undefined) throw new Refusal({ message: `a Metal kernel has no \`${op.name}\``, inst });
    w.level = Level.primary;
    const text = printer(w, inst);
    if (use[id] === Use.none) {
      // Reading a volatile value into a variable is the one way that is sure to read it.
      if (op === Op.load) w.temporary(inst.type, text);
      else if (text !== "" && op !== Op.imageAtomic) w.line(`${text};`);
    } else if (use[id] === Use.inline ? text.length <= longestInline : this.isMereName(inst)) {
      w.bind(inst, text, w.level);
    } else {
      use[id] = Use.variable;
      this.declare(inst, text);
    }
  }

  /** Whether a value costs nothing to write out at each use. */
  private isMereName(inst: Inst): boolean {
    const { op } = inst, { stage } = this.w;
    return op.operands.length === 0 && op.pure &&
      !(op === Op.input && stage!.isPulled(stage!.locationOf("inputs", inst)));
  }

  /** Gives a value a variable, outside every loop that ends before its last use. */
  private declare(inst: Inst, initial: string | null): void {
    const { w, loops } = this, name = w.fresh(), declaration = `${typeName[inst.type]} ${name}`;
    let outermost = loops.length;
    while (outermost > 0 && loops[outermost - 1].end < this.placement.lastPlace[inst.id]) outermost--;
    if (outermost === loops.length) {
      w.line(initial === null ? `${declaration};` : `${declaration} = ${initial};`);
    } else {
      loops[outermost].declarations += `${loops[outermost].indent}${declaration};\n`;
      if (initial !== null) w.line(`${name} = ${initial};`);
    }
    w.bind(inst, name);
  }

  /** Declares a block's phis, with their values from `from` if that is a predecessor. */
  private declarePhis(block: Block, from: Block): void {
    const edge = block.predecessors.indexOf(from);
    for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) {
      this.declare(phi, edge < 0 ? null : this.w.value(phi.operand(edge)));
    }
  }

  /** A condition, or its opposite. */
  private condition(value: Inst, sense: boolean): string {
    return sense ? this.w.value(value) : this.opposite(value, Level.choice);
  }

  /** An expression that is true where `value` is false. An inline one's depth is bounded by its length. */
  private opposite(value: Inst, loosest: number): string {
    const { w } = this, { op } = value;
    if (this.placement.use[value.id] === Use.inline) {
      if (op === Op.not) return w.value(value.a, loosest);
      if (op === Op.and && loosest >= Level.logical) {
        return `${this.opposite(value.a, Level.comparison)} || ${this.opposite(value.b, Level.comparison)}`;
      }
      const operator = opposites[op.id];
      if (operator !== undefined) return `${w.value(value.a, Level.sum)} ${operator} ${w.value(value.b, Level.sum)}`;
    }
    return `!${w.value(value, Level.unary)}`;
  }

  private open(head: string): void {
    this.w.line(`${head} {`);
    this.w.indent += "  ";
  }

  private close(): void {
    this.w.indent = this.w.indent.slice(2);
    this.w.line("}");
  }

  /** Prints a block's terminator. */
  private leave(block: Block): void {
    const { w, shape } = this, last = block.last!, [next, other] = block.successors, join = shape.join[block.id];
    if (next === undefined) {
      if (last.operandCount > 0) w.line(`return ${w.value(last.operand(0))};`);
    } else if (join !== null) {
      this.declarePhis(join, block);
      this.open(`if (${this.condition(last.a, next !== join)})`);
      this.branches.push(next !== join && other !== join);
    } else if (other !== undefined) {
      this.closeLoop(block, shape.latch[next.id] === block ? next : other);
    } else if (shape.latch[next.id] !== null) {
      this.declarePhis(next, block);
      const end = this.places[shape.latch[next.id]!.id];
      this.loops.push({ end, line: w.lines.length, indent: w.indent, declarations: "" });
      this.open("while (true)");
    } else if (next.predecessors.length > 1) {
      this.closeSide(block, next);
    }
  }

  private closeSide(block: Block, join: Block): void {
    const { w, branches } = this, { lines } = w, edge = join.predecessors.indexOf(block);
    for (let phi = join.first!; phi.op === Op.phi; phi = phi.next!) {
      w.line(`${w.value(phi)} = ${w.value(phi.operand(edge))};`);
    }
    const otherwise = `${w.indent.slice(2)}} else {`;
    if (branches.pop()) {
      lines.push(otherwise);
      branches.push(false);
      return;
    }
    if (lines[lines.length - 1] === otherwise) lines.pop();
    this.close();
  }

  private closeLoop(latch: Block, header: Block): void {
    const { w, overwritten } = this, edge = header.predecessors.indexOf(latch), copies: string[] = [];
    w.line(`if (${this.condition(latch.last!.a, latch.successors[0] !== header)}) break;`);
    for (let phi = header.first!; phi.op === Op.phi; phi = phi.next!) {
      const value = phi.operand(edge);
      if (sourceOf(value) === phi) continue;
      copies.push(`${w.value(phi)} = ${this.isStale(value) ? w.temporary(phi.type, w.value(value)) : w.value(value)};`);
      overwritten[phi.id] = 1;
    }
    for (let phi = header.first!; phi.op === Op.phi; phi = phi.next!) overwritten[phi.id] = 0;
    for (const copy of copies) w.line(copy);
    this.close();
    const { line, declarations } = this.loops.pop()!;
    w.lines[line] = declarations + w.lines[line];
  }

  /** Whether a value's expression names a phi that has been overwritten. Its depth is bounded by its length. */
  private isStale(operand: Inst): boolean {
    const value = sourceOf(operand);
    if (value.op === Op.phi) return this.overwritten[value.id] === 1;
    if (this.placement.use[value.id] !== Use.inline) return false;
    for (let i = 0; i < value.operandCount; i++) if (this.isStale(value.operand(i))) return true;
    return false;
  }
}

/** Appends a structured function's statements to its writer's lines. */
export function printBody(w: FunctionWriter): void {
  new BodyWalk(w).print();
}
