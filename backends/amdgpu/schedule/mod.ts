/**
 * Orders the instructions of each block before registers are allocated. The order of the input is usually a good one, and
 * is kept unless it needs many registers and another needs fewer. Loads then move up to share a wait, where there is room.
 */
import { int32Table } from "../../../ir/side_tables.ts";
import type { MachineInst } from "../mir/instruction.ts";
import { File, isVirtual, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { machineSsa } from "../mir/ssa.ts";
import type { Stage } from "../mir/stage.ts";
import { buildGraph, forEachRead, isBoundary, type Node } from "./graph.ts";
import { Order, orderForLatency, orderForPressure } from "./orders.ts";

/** Up to this many vector registers cost a kernel few waves or none. */
const comfortable = 32;

/** Loads are not moved to where a function would have more vector registers than this. */
const crowded = 64;

class Scheduler {
  changed = false;
  private readonly program: Program;
  /** By virtual register, how many instructions read it. */
  private readonly readers: Int32Array;
  private readonly scratch: Int32Array;
  private readonly writers: (Node | undefined)[];
  /** By block id, about how many vector registers come into it with a value that is needed there or later. */
  private readonly carried: Int32Array;

  constructor(program: Program) {
    const { files, widths, blocks } = program,
      homes = int32Table(files.length),
      ends = int32Table(files.length);
    this.program = program;
    const readers = this.readers = int32Table(files.length),
      lastReader = this.scratch = int32Table(files.length);
    this.writers = new Array(files.length);
    let count = 0, here = 0;
    function read(register: number): void {
      if (lastReader[register] !== count) readers[register]++;
      lastReader[register] = count;
      ends[register] = here;
    }
    function visit(inst: MachineInst): void {
      count++;
      forEachRead(inst, read);
      if (isVirtual(inst.dst)) homes[registerOf(inst.dst)] = here;
    }
    for (const { id, phis, body, tail } of blocks) {
      here = id;
      phis.forEach(visit), body.forEach(visit), tail.forEach(visit);
    }
    const carried = this.carried = int32Table(blocks.length + 1);
    files.forEach((file, register) => {
      if (file !== File.vector || ends[register] <= homes[register]) return;
      carried[homes[register] + 1] += widths[register];
      carried[ends[register] + 1] -= widths[register];
    });
    for (let id = 1; id < blocks.length; id++) carried[id] += carried[id - 1];
  }

  run(): void {
    for (const { id, body, phis } of this.program.blocks) {
      const outside = this.carried[id] + phis.length;
      for (let start = 0, end = 0, loads = 0; end <= body.length; end++) {
        if (end < body.length && !isBoundary(body[end])) {
          if (body[end].addrDwords > 0 || body[end].opcode.format === "smem") loads += +(body[end].dstDwords > 0);
          continue;
        }
        if (loads > 1 || end - start + outside > comfortable) this.reorder(body, start, end, outside, loads > 1);
        start = end + 1;
        loads = 0;
      }
    }
  }

  private reorder(body: MachineInst[], start: number, end: number, outside: number, hasLoads: boolean): void {
    const { program } = this, graph = buildGraph(program, body.slice(start, end), this.writers);
    const fresh = (): Order => new Order(program, graph, this.readers, this.scratch);
    let best = fresh();
    for (const node of graph) best.place(node);
    if (best.peak + outside > comfortable) {
      const thrifty = fresh();
      orderForPressure(graph, thrifty);
      if (thrifty.peak < best.peak) best = thrifty;
    }
    if (hasLoads) {
      const { nodes, peak } = best;
      orderForLatency(program, nodes, best = fresh(), Math.max(peak - 4, Math.min(comfortable, crowded - outside)));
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
