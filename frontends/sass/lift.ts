/** Lifts the instructions of one search to an IR function, block by block in the order that a wave runs them. */
import { loops } from "../../ir/analyses/loops.ts";
import type { Block } from "../../ir/block.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { absent, type Instruction } from "../../isa/sass/instruction.ts";
import type { Graph, Piece } from "./flow/graph.ts";
import { type Code, type Fault, faultOf, meaningOf, type Search } from "./flow/search.ts";
import { fragmentRegisters, writeFragment } from "./graphics/attributes.ts";
import { Machine, type Setting } from "./machine.ts";
import { Cell, type Unchanged } from "./registers.ts";
import { reductionBytes } from "./shared/barrier.ts";
import { Survey } from "./survey.ts";

/** An indirect jump as it was lifted. */
export interface IndirectJump {
  readonly address: number;
  readonly target: Inst;
  /** The addresses that have an edge. */
  readonly targets: readonly number[];
  readonly isReturn: boolean;
}

/** Builds one instruction. A control instruction is built without its guard, which the graph has seen to. */
export function liftInstruction(m: Machine, code: Code, instruction: Instruction): void {
  const meaning = meaningOf(code, instruction);
  m.b.origin = instruction.address;
  if (meaning === undefined) m.refuse(instruction.invalid || `\`${instruction.row!.name}\` is not supported`);
  m.begin(typeof meaning === "object" ? absent : instruction.guard);
  if (typeof meaning === "object") meaning.lift?.(m, instruction);
  else if (!m.guard.isZero) meaning(m, instruction);
}

/** One lifting of a kernel. The function is of use only if there are no faults and each jump's targets are all there. */
export class Lifting {
  readonly m: Machine;
  readonly faults: Fault[] = [];
  readonly jumps: IndirectJump[] = [];

  constructor(
    readonly graph: Graph,
    private readonly code: Code,
    setting: Setting,
    private readonly search: Search,
    unchanged?: Unchanged,
  ) {
    const { fn, pieces, instructions } = graph;
    const survey = new Survey(instructions, setting.environment.stage === "fragment" ? fragmentRegisters : 0);
    const m = this.m = new Machine(fn, setting, survey, unchanged), { b, registers } = m;
    if (survey.hasReduction) m.sharedBase = reductionBytes;
    b.origin = instructions[0].address;
    for (const block of loops(fn).order) {
      const piece = pieces[block.id];
      if (piece.end > piece.start) b.origin = instructions[piece.start].address;
      if (block !== fn.entry) registers.enter(block, b.origin);
      b.atEnd(block);
      for (let index = piece.start; index < piece.end; index++) this.lift(instructions[index]);
      if (piece.performs >= 0) this.perform(piece);
      if (piece.route >= 0) registers.set(Cell.route, b.i32(piece.route));
      this.end(block, piece);
      registers.leave(block);
    }
    registers.finish();
  }

  private lift(instruction: Instruction): void {
    try {
      liftInstruction(this.m, this.code, instruction);
    } catch (error) {
      this.faults.push(faultOf(error, instruction.address));
    }
  }

  private perform({ performs, targets }: Piece): void {
    const { m } = this, { b } = m, instruction = this.search.instructions[performs];
    m.target = b.i32(0);
    this.lift(instruction);
    if (targets === null) return;
    const { bundleBytes, bytes } = this.code.decoder.encoding, { address } = instruction, { target } = m;
    const isReturn = this.search.endings.get(performs)!.transfer!.expected !== undefined;
    this.jumps.push({ address, target, targets, isReturn });
    // A jump to a scheduling word is one to the instruction after it.
    const route = bundleBytes === 0
      ? target
      : b.select(b.eq(b.and(target, bundleBytes - 1), 0), b.add(target, bytes), target);
    const stray = targets.reduce((all, known) => b.and(all, b.ne(route, known)), b.fn.true);
    if (!stray.isZero) b.create(Op.trap, Type.void, stray);
    m.registers.set(Cell.route, route);
  }

  private end(block: Block, { tests, pivot }: Piece): void {
    const { m, search } = this, { b } = m;
    m.begin(absent);
    if (block.successors.length === 0) {
      if (m.environment.stage === "fragment") writeFragment(m);
      return b.return();
    }
    if (block.successors.length === 1) return void b.create(Op.jump, Type.void);
    let condition = b.fn.false;
    if (pivot >= 0) condition = b.ult(m.get(Cell.route, Type.i32), pivot);
    else {
      const instruction = search.instructions[tests], second = search.endings.get(tests)!.transfer!.condition;
      b.origin = instruction.address;
      try {
        condition = b.and(m.test(instruction.guard), second?.(m, instruction) ?? b.fn.true);
      } catch (error) {
        this.faults.push(faultOf(error, instruction.address));
      }
    }
    if (condition.op === Op.not) {
      condition = condition.a;
      block.successors.reverse();
      b.fn.edgesChanged();
    }
    b.create(Op.branch, Type.void, condition);
  }
}
