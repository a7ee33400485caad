/** Lifts the instructions of one search to an IR function, block by block in the order that a wave runs them. */
import { loops } from "../../ir/analyses/loops.ts";
import type { Block } from "../../ir/block.ts";
import { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Instruction } from "../../isa/amd/instruction.ts";
import { EXEC_HI, isVgpr, M0, VGPR0 } from "../../isa/amd/operand.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import type { EntryPoint } from "./entry_point.ts";
import type { Exit, Search } from "./flow/discover.ts";
import { buildSkeleton, type Piece } from "./flow/skeleton.ts";
import type { Resources } from "./graphics/resources.ts";
import { stageInputs } from "./graphics/stage_start.ts";
import { Machine } from "./machine.ts";
import { Flow, type Meaning } from "./meanings.ts";
import { inEachMode } from "./mode_register.ts";
import { start } from "./start.ts";
import { IndexingFlow, unknownIndexing } from "./state/indexing.ts";
import { LoopRegisters, merge } from "./state/merge.ts";
import type { ModeFlow } from "./state/mode_flow.ts";
import { indexed } from "./vector/indexed.ts";

/** An instruction that could not be lifted. */
export interface Fault {
  readonly instruction: Instruction;
  readonly message: string;
}

/** An `s_setpc` or `s_swappc` as it was lifted. */
export interface IndirectJump {
  readonly instruction: Instruction;
  readonly exit: Exit;
  readonly block: Block;
  /** The low word of its target's address in memory. */
  readonly target: Inst;
  /** The same, counted from the start of the executable. */
  readonly offset: Inst;
}

/** One lifting of a kernel. `fn` is of use only if there are no faults and each jump's targets are all there. */
export class Lifting {
  readonly fn: Fn;
  readonly faults: Fault[] = [];
  readonly jumps: IndirectJump[] = [];
  readonly m: Machine;
  private readonly pieces: Piece[];
  /** By block id, the address that an indirect jump is being dispatched on. */
  private readonly dispatched: Inst[] = [];

  constructor(
    private readonly search: Search,
    private readonly meanings: readonly Meaning[],
    entry: EntryPoint,
    modes: ModeFlow,
    resources: Resources,
  ) {
    const fn = this.fn = new Fn(entry.name, entry.kernel), { instructions } = search;
    const pieces = this.pieces = buildSkeleton(fn, search, meanings), forest = loops(fn);
    let vgprCount = Math.max(entry.vgprCount, entry.stage === undefined ? entry.workitemIds : stageInputs);
    for (const { dst, dstDwords, src0, second } of instructions) {
      vgprCount = Math.max(vgprCount, dst + dstDwords - VGPR0, src0 + 1 - VGPR0, (second?.dst ?? 0) + 1 - VGPR0);
    }
    const m = this.m = new Machine(fn, instructions[0].opcode.generation, entry.waveSize, vgprCount, resources),
      { exits } = m.views;
    const inLoops = new LoopRegisters(
      forest,
      m.cells.length,
      meanings,
      ({ id }) => instructions.slice(pieces[id].start, pieces[id].end),
    );
    const indexing = new IndexingFlow();

    m.b.origin = entry.address;
    start(m, entry, instructions);
    for (const block of forest.order) {
      const piece = pieces[block.id], loop = forest.loopOf[block.id];
      if (block !== fn.entry) {
        const before = block.predecessors.filter(({ id }) => exits[id] !== undefined);
        m.b.origin = piece.end > 0 ? instructions[piece.start].address : before[0].last!.origin;
        m.enter(
          block,
          merge(
            block,
            m.b.origin,
            before.map(({ id }) => exits[id]),
            loop?.header === block ? inLoops.changing(loop, exits, indexing.enter(block) !== 0) : null,
            entry.waveSize,
          ),
        );
      }
      m.modes = modes.enter(block, m.modes);
      m.indexing = indexing.enter(block);
      m.transfer = null;
      for (let index = piece.start; index < piece.end; index++) this.liftInstruction(instructions[index]);
      this.endBlock(block, piece);
      exits[block.id] = m.cells;
      modes.leave(block, m.modes);
      if (!indexing.leave(block, m.indexing)) {
        const instruction = instructions[Math.max(piece.end - 1, 0)];
        this.faults.push({ instruction, message: "the loop comes round with GPR indexing set up another way" });
      }
    }
    m.views.finish();
  }

  private liftInstruction(instruction: Instruction): void {
    const { m } = this, { second } = instruction;
    m.b.origin = instruction.address;
    m.literal = instruction.literal;
    try {
      if (instruction.invalid !== "") m.refuse(instruction.invalid);
      if (second === undefined) this.perform(instruction);
      else m.inParallel(instruction.dst, () => this.perform(instruction), () => this.perform(second));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.faults.push({ instruction, message: error.message });
      if (m.resources.hasGuest) this.spoil(instruction);
    }
  }

  /** What a refused instruction would have overwritten must not be traced as its result. */
  private spoil({ dst, dstDwords }: Instruction): void {
    const { m } = this;
    for (let code = dst; code < dst + dstDwords; code++) {
      if (isVgpr(code)) m.setVector(code, m.laneId());
      else if (code <= EXEC_HI) m.setScalar(code, m.laneId());
    }
  }

  private perform(instruction: Instruction): void {
    const { m } = this, { opcode } = instruction;
    let semantics = this.meanings[opcode.id].semantics ?? m.refuse(`\`${opcode.name}\` is not supported`);
    if (m.indexing !== 0) {
      if (opcode.format.startsWith("vop")) semantics = indexed(semantics);
      // The enables are in M0.
      else if (instruction.dst === M0) m.indexing = unknownIndexing;
    }
    if (m.modes.length === 1) semantics(m, instruction);
    else inEachMode(m, semantics, instruction);
  }

  private endBlock(block: Block, piece: Piece): void {
    const { m } = this, { b } = m, instruction: Instruction | undefined = this.search.instructions[piece.end - 1];
    const flow = instruction === undefined ? Flow.next : this.meanings[instruction.opcode.id]?.flow;
    // With EXEC's bit made, a join can see that it is the same on both sides.
    m.exec();
    if (flow === Flow.indirectJump || flow === Flow.indirectCall) {
      const target = m.transfer ?? b.i32(0), offset = b.sub(target, b.low(m.executableAddress()));
      this.dispatched[block.id] = offset;
      this.jumps.push({ instruction, exit: this.search.exits.get(piece.end - 1)!, block, target, offset });
    }
    if (block.successors.length === 0) return b.return();
    if (block.successors.length === 1) return void b.create(Op.jump, Type.void);
    if (piece.pivot >= 0) {
      m.transfer = b.ult(this.dispatched[block.id] ??= this.dispatched[block.predecessors[0].id], piece.pivot);
    }
    let condition = m.transfer ?? b.fn.false;
    if (condition.op === Op.not) {
      condition = condition.a;
      block.successors.reverse();
      this.fn.edgesChanged();
    }
    b.create(Op.branch, Type.void, condition);
  }
}
