/**
 * Orders the instructions of each block before registers are allocated. The order of the input is usually a good one, and
 * is kept unless it needs many registers and another needs fewer. Loads then move up to share a wait, where there is room.
 */
import { int32Table, uint8Table } from "../../../ir/side_tables.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import type { MachineBlock, MachineInst } from "../mir/instruction.ts";
import { File, isVirtual, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { listReads } from "../mir/reads.ts";
import { machineSsa } from "../mir/ssa.ts";
import type { Stage } from "../mir/stage.ts";
import { buildGraph, isBoundary, type Node } from "./graph.ts";
import { backwardOrder, Order, orderForLatency, orderForPressure } from "./orders.ts";

/** Up to this many vector registers cost a kernel few waves or none. */
const comfortable = 32;

/** Past this many, more orders are tried, and loads are not moved to where they would add to them. */
const crowded = 64;

class Scheduler {
  changed = false;
  private readonly program: Program;
  /** By virtual register, the block that writes it, and the position of the last instruction that reads it. */
  private readonly homes: Int32Array;
  private readonly lastReads: Int32Array;
  /** By block id, the position of the start of its body. */
  private readonly starts: Int32Array;
  /** By block id, about how many vector registers come into it with a value that is needed there or later. */
  private readonly carried: Int32Array;
  /** The registers that the bodies read, in order; and by position, where those of an instruction end. */
  private readonly reads: number[] = [];
  private readonly readEnds: Int32Array;
  private scratch: Int32Array | undefined;
  private writers: (Node | undefined)[] | undefined;

  constructor(program: Program) {
    const { files, widths, blocks } = program, { reads } = this, lastBlocks = int32Table(files.length);
    const homes = this.homes = int32Table(files.length), lastReads = this.lastReads = int32Table(files.length);
    const readEnds = this.readEnds = int32Table(blocks.reduce((sum, { body }) => sum + body.length + 1, 0));
    this.program = program;
    this.starts = int32Table(blocks.length);
    let position = 0, end = 0;
    function note(inst: MachineInst, block: number): number {
      const next = listReads(inst, reads, end);
      for (let i = end; i < next; i++) lastReads[reads[i]] = position, lastBlocks[reads[i]] = block;
      return next;
    }
    for (const { id, phis, body, tail, linearSuccessors } of blocks) {
      for (const phi of phis) homes[registerOf(phi.dst)] = id, note(phi, id);
      readEnds[position] = end;
      this.starts[id] = ++position;
      for (let i = 0; i < body.length; i++) {
        end = note(body[i], id);
        readEnds[position++] = end;
        if (isVirtual(body[i].dst)) homes[registerOf(body[i].dst)] = id;
      }
      for (const inst of tail) note(inst, id);
      for (const next of linearSuccessors) if (next.id <= id) { for (const phi of next.phis) note(phi, id); }
    }
    const carried = this.carried = int32Table(blocks.length + 1);
    for (let register = 0; register < files.length; register++) {
      if (files[register] !== File.vector || lastBlocks[register] <= homes[register]) continue;
      carried[homes[register] + 1] += widths[register];
      carried[lastBlocks[register] + 1] -= widths[register];
    }
    for (let id = 1; id < blocks.length; id++) carried[id] += carried[id - 1];
  }

  /** Goes through each stretch as it stands, and reorders it only if it is crowded or has a load after a wait. */
  run(): void {
    const { lastReads, reads, readEnds, program: { blocks, files, widths } } = this;
    // By virtual register, the number of the stretch in which it came from a load, or was computed from one.
    const loadedIn = int32Table(files.length), freed = uint8Table(files.length);
    let stretch = 1;
    for (const block of blocks) {
      const { body } = block;
      let pressure = this.carried[block.id];
      for (const { dstDwords } of block.phis) pressure += dstDwords;
      let outside = pressure, peak = pressure, waited = false, hasLateLoad = false;
      for (let start = 0, end = 0; end <= body.length; end++) {
        if (end === body.length || isBoundary(body[end])) {
          if (hasLateLoad || (peak > comfortable && end - start > 1)) {
            this.reorder(block, start, end, outside, hasLateLoad);
          }
          start = end + 1, stretch++;
          outside = peak = pressure, waited = hasLateLoad = false;
          continue;
        }
        const inst = body[end], register = registerOf(inst.dst), position = this.starts[block.id] + end;
        let needsLoad = false;
        for (let i = readEnds[position - 1]; i < readEnds[position]; i++) {
          const read = reads[i];
          needsLoad ||= loadedIn[read] === stretch;
          if (lastReads[read] !== position || files[read] !== File.vector || freed[read] === 1) continue;
          freed[read] = 1;
          pressure -= widths[read];
        }
        waited ||= needsLoad;
        if (inst.data !== NONE) waited = false;
        if (!isVirtual(inst.dst)) continue;
        if (files[register] === File.vector) peak = Math.max(peak, pressure += widths[register]);
        if (needsLoad || inst.addrDwords > 0) loadedIn[register] = stretch;
        hasLateLoad ||= inst.addrDwords > 0 && waited && !needsLoad;
      }
    }
  }

  private reorder(
    { id, body, loopDepth }: MachineBlock,
    start: number,
    end: number,
    outside: number,
    hasLoads: boolean,
  ): void {
    const { program, homes, lastReads } = this, scratch = this.scratch ??= int32Table(program.files.length);
    const graph = buildGraph(program, body.slice(start, end), this.writers ??= new Array(program.files.length));
    const after = this.starts[id] + end;
    const outlives = (register: number): boolean =>
      lastReads[register] >= after || program.blocks[homes[register]].loopDepth < loopDepth;
    const fresh = (): Order => new Order(program, graph, outlives, scratch);
    function measured(nodes: readonly Node[]): Order {
      const order = fresh();
      for (const node of nodes) order.place(node);
      return order;
    }
    const better = (x: Order, y: Order): Order => y.peak < x.peak ? y : x;
    let best = measured(graph);
    if (best.peak + outside > comfortable) best = better(best, orderForPressure(graph, fresh()));
    for (const prefersLate of [false, true]) {
      if (best.peak + outside > crowded) {
        best = better(best, measured(backwardOrder(graph, measured(graph), prefersLate)));
      }
    }
    if (hasLoads) {
      const limit = Math.max(best.peak, crowded - outside);
      const eager = orderForLatency(
        program,
        best.nodes,
        fresh(),
        Math.max(best.peak - 4, Math.min(comfortable, limit)),
      );
      if (eager.peak <= limit) best = eager;
    }
    for (const { insts } of best.nodes) {
      for (const inst of insts) {
        this.changed ||= body[start] !== inst;
        body[start++] = inst;
      }
    }
  }
}

/** The stage `schedule`. */
export const schedule: Stage = {
  name: "schedule",
  requires: [machineSsa],
  run(program) {
    const scheduler = new Scheduler(program);
    scheduler.run();
    return scheduler.changed;
  },
};
