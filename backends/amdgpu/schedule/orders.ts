/** Orders for the nodes of a stretch. Each takes time in proportion to its edges. */
import { int32Table, uint8Table } from "../../../ir/side_tables.ts";
import { File } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import type { Node } from "./graph.ts";

/** How many nodes ahead a load is looked for, and how many dwords may be on their way from memory. */
const lookahead = 48, mostInFlight = 16;

/** The most nodes that are compared for one place. */
const mostCandidates = 128;

/** An order being built. It knows how many registers are live, counting a scalar one as half a vector one. */
export class Order {
  readonly nodes: Node[] = [];
  /** How many more registers are live than at the start of the stretch, now and at most. */
  pressure = 0;
  peak = 0;
  /** By node id. */
  readonly placed: Uint8Array;
  private readonly program: Program;
  private readonly readsLeft: Int32Array;

  /**
   * @param outlives Whether a virtual register is needed after the stretch.
   * @param scratch As long as the program has registers.
   */
  constructor(program: Program, graph: readonly Node[], outlives: (register: number) => boolean, scratch: Int32Array) {
    this.program = program;
    this.placed = uint8Table(graph.length);
    this.readsLeft = scratch;
    for (const { reads, writes } of graph) {
      for (const register of reads) scratch[register] = +outlives(register);
      for (const register of writes) scratch[register] = +outlives(register);
    }
    for (const { reads } of graph) for (const register of reads) scratch[register]++;
  }

  weight(register: number): number {
    const { files, widths } = this.program;
    return files[register] === File.vector ? widths[register] : widths[register] / 2;
  }

  /** Whether a register of the stretch is still to be read. */
  isLive(register: number): boolean {
    return this.readsLeft[register] > 0;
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
export function orderForPressure(graph: readonly Node[], order: Order): Order {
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
  return order;
}

/**
 * Works back from the end, each time taking the node that leaves the fewest registers live before it. Among equals it
 * takes the one that has waited least, which finishes one computation before it starts another.
 *
 * @param measured An order of the same nodes, which tells the registers that are read after the stretch.
 */
export function backwardOrder(graph: readonly Node[], measured: Order, prefersLate: boolean): Node[] {
  const waiting = int32Table(graph.length), live = new Set<number>(), result: Node[] = [];
  for (const { predecessors, reads, writes } of graph) {
    for (const { id } of predecessors) waiting[id]++;
    for (const register of [...reads, ...writes]) if (measured.isLive(register)) live.add(register);
  }
  function cost({ reads, writes }: Node): number {
    let change = 0;
    for (const register of reads) if (!live.has(register)) change += measured.weight(register);
    for (const register of writes) if (live.has(register)) change -= measured.weight(register);
    return change;
  }
  for (const ready = graph.filter(({ id }) => waiting[id] === 0); ready.length > 0;) {
    let best = ready.length - 1, least = cost(ready[best]);
    for (let i = best - 1; i >= Math.max(ready.length - mostCandidates, 0); i--) {
      const change = cost(ready[i]);
      if (change < least || (prefersLate && change === least && ready[i].id > ready[best].id)) best = i, least = change;
    }
    const [node] = ready.splice(best, 1);
    result.push(node);
    for (const register of node.reads) live.add(register);
    for (const earlier of node.predecessors) if (--waiting[earlier.id] === 0) ready.push(earlier);
  }
  return result.reverse();
}

/**
 * Keeps an order, but before each wait for a load starts the nearby loads that do not depend on it.
 *
 * @param budget The pressure up to which loads are moved.
 */
export function orderForLatency({ widths }: Program, nodes: readonly Node[], order: Order, budget: number): Order {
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
  return order;
}
