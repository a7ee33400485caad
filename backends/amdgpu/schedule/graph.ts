/** What must come before what, in a stretch of a block that has no barrier, wait or change of mode. */
import { NONE } from "../../../isa/amd/operand.ts";
import { Kind, type MachineInst } from "../mir/instruction.ts";
import { isVirtual, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { listReads } from "../mir/reads.ts";
import { readsScc } from "../mir/scc.ts";

/** An instruction, with those after it that read its SCC. */
export class Node {
  /** Its place in the stretch as selected. */
  readonly id: number;
  readonly insts: MachineInst[] = [];
  /** The virtual registers that it reads, each once, and those that it writes. */
  readonly reads: number[] = [];
  readonly writes: number[] = [];
  readonly predecessors: Node[] = [];
  isLoad = false;
  /** Whether it is a store or an atomic. */
  isStore = false;

  constructor(id: number) {
    this.id = id;
  }
}

/** The memories that cannot overlap, by the format of the instructions that reach them. */
const memories: Readonly<Record<string, number | undefined>> = {
  global: 0,
  smem: 0,
  mubuf: 0,
  mtbuf: 0,
  mimg: 0,
  ds: 1,
  scratch: 2,
};

/** Whether nothing may move past an instruction. */
export function isBoundary({ kind, opcode: { format }, dst, data }: MachineInst): boolean {
  if (kind !== Kind.real) return dst === NONE;
  if (format === "global" || format === "mubuf") return dst === NONE && data === NONE;
  return format === "sopp" || format === "sopk" || format === "exp" || format === "flat" ||
    (format === "sop1" && dst === NONE);
}

/**
 * The nodes of a stretch, in order.
 *
 * @param writers By virtual register, scratch space that is empty before and after.
 */
export function buildGraph({ fixed }: Program, insts: readonly MachineInst[], writers: (Node | undefined)[]): Node[] {
  const nodes: Node[] = [], lastStores: (Node | undefined)[] = [], loadsSince: Node[][] = [[], [], []];
  const registers: number[] = [];
  let node: Node, lastFixed: Node | undefined;
  function follow(earlier: Node | undefined): void {
    if (earlier !== undefined && earlier !== node) node.predecessors.push(earlier);
  }
  function touch(register: number): void {
    if (fixed[register] === NONE) return;
    follow(lastFixed);
    lastFixed = node;
  }
  function read(register: number): void {
    if (node.reads.includes(register)) return;
    node.reads.push(register);
    follow(writers[register]);
    touch(register);
  }
  function write(operand: number): void {
    if (!isVirtual(operand)) return;
    writers[registerOf(operand)] = node;
    node.writes.push(registerOf(operand));
    touch(registerOf(operand));
  }
  for (const inst of insts) {
    if (!readsScc(inst)) nodes.push(node = new Node(nodes.length));
    node!.insts.push(inst);
    for (let i = 0, count = listReads(inst, registers, 0); i < count; i++) read(registers[i]);
    write(inst.dst), write(inst.sdst);
    const memory = memories[inst.opcode.format];
    if (memory === undefined) continue;
    follow(lastStores[memory]);
    if (inst.data === NONE || inst.opcode.meaning === "ds_bpermute_b32") {
      node!.isLoad = true;
      loadsSince[memory].push(node!);
    } else {
      node!.isStore = true;
      loadsSince[memory].splice(0).forEach(follow);
      lastStores[memory] = node!;
    }
  }
  for (const { writes } of nodes) for (const register of writes) writers[register] = undefined;
  return nodes;
}
