/** Orders for the nodes of a stretch. Each takes time in proportion to its edges. */
import { int32Table, uint8Table } from "../../../ir/side_tables.ts";
import { File } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import type { Node } from "./graph.ts";

/** How many nodes ahead a load is looked for, and how many dwords may be on their way from memory. */
const lookahead = 48, mostInFlight = 16;

/** An order being built. It knows how many registers are live, counting a scalar one as half a vector one. */
export class Order {
  readonly nodes: Node[] = [];
  /** The live registers that were written in the stretch, now and at most. */
  pressure = 0;
  peak = 0;
  /** By node id. */
  readonly placed: Uint8Array;
  private readonly program: Program;
  private readonly readsLeft: Int32Array;

  /**
   * @param readers By virtual register, how many instructions of the program read it.
   * @param scratch As long, and all zero but for the registers of this stretch.
   */
  constructor(program: Program, graph: readonly Node[], readers: Int32Array, scratch: Int32Array) {
    this.program = program;
    this.placed = uint8Table(graph.length);
    this.readsLeft = scratch;
    for (const { reads } of graph) for (const register of reads) scratch[register] = 0;
    for (const { writes } of graph) for (const register of writes) scratch[register] = readers[register];
  }

  private weight(register: number): number {
    const { files, widths } = this.program;
    return files[register] === File.vector ? widths[register] : widths[register] / 2;
  }

  /** By how much a node would change the pressure. */
  cost({ reads, writes }: Node): number {
    let change = 0;
    for (const register of writes) if (this.readsLeft[register] > 0) change += this.weight(register);
    for (const register of reads) if (this.readsLeft[register] === 1) change -= this.weight(register);
    return change;
  }

  place(node: Node): void {
    this.peak = Math.max(this.peak, this.pressure += this.cost(node));
    for (const register of node.reads) this.readsLeft[register]--;
    this.placed[node.id] = 1;
    this.nodes.push(node);
  }

  /** Places a node after all that it needs, depth first. `after` sees each as it is placed, and may place more. */
  demand(goal: Node, after?: (node: Node) => void): void {
    const { placed } = this;
    for (const stack = [goal], next = [0]; stack.length > 0;) {
      const top = stack.length - 1, node = stack[top], earlier = node.predecessors[next[top]++];
      if (earlier === undefined || placed[node.id]) {
        stack.pop(), next.pop();
        if (placed[node.id]) continue;
        this.place(node);
        after?.(node);
      } else if (!placed[earlier.id]) stack.push(earlier), next.push(0);
    }
  }
}

/** Puts off whatever takes more registers than it frees until something needs it, and does the rest as soon as it can. */
export function orderForPressure(graph: readonly Node[], order: Order): void {
  const successors = graph.map((): Node[] => []), waiting = int32Table(graph.length);
  const depths = int32Table(graph.length), deeperFirst = (x: Node, y: Node): number => depths[y.id] - depths[x.id];
  for (const node of graph) {
    waiting[node.id] = node.predecessors.length;
    for (const { id } of node.predecessors) successors[id].push(node);
    // What takes longest to compute goes first, so that little is held meanwhile.
    const [deepest] = node.predecessors.sort(deeperFirst);
    depths[node.id] = deepest === undefined ? 0 : depths[deepest.id] + 1;
  }
  function release(first: Node): void {
    for (const work = [first]; work.length > 0;) {
      for (const node of successors[work.pop()!.id]) {
        if (--waiting[node.id] > 0 || order.placed[node.id] || order.cost(node) > 0) continue;
        order.place(node);
        work.push(node);
      }
    }
  }
  for (const node of graph) if (node.isStore || successors[node.id].length === 0) order.demand(node, release);
}

/**
 * Keeps an order, but before each wait for a load starts the nearby loads that do not depend on it.
 *
 * @param budget The pressure up to which loads are moved.
 */
export function orderForLatency({ widths }: Program, nodes: readonly Node[], order: Order, budget: number): void {
  // By node id, the wait that a load is before, or at which a node was found to depend on one.
  const marks = int32Table(nodes.length);
  let wait = 1, inFlight = 0;
  const isMarked = ({ id }: Node): boolean => marks[id] === wait;
  function started(node: Node): void {
    if (!node.isLoad) return;
    marks[node.id] = wait;
    inFlight += widths[node.writes[0]];
  }
  nodes.forEach((node, at) => {
    if (order.placed[node.id]) return;
    if (node.predecessors.some(isMarked)) {
      for (let i = at; i < Math.min(at + lookahead, nodes.length); i++) {
        const later = nodes[i];
        if (order.placed[later.id]) continue;
        if (later.isStore || later.predecessors.some(isMarked)) marks[later.id] = wait;
        else if (later.isLoad && inFlight < mostInFlight && order.pressure < budget) order.demand(later, started);
      }
      wait++;
      inFlight = 0;
    }
    order.place(node);
    started(node);
  });
}
