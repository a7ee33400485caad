/**
 * The shape that a graph is to be written in. With its inner loops collapsed and its back edges cut, the body of a loop
 * is acyclic, and so is the function. The outline is the dominator tree of each of these acyclic graphs: a node's
 * subtree is entered through the node alone, so it can be the side of an `if`.
 */
import { type Loop, type Loops, loops } from "../../ir/analyses/loops.ts";
import type { Block } from "../../ir/block.ts";
import type { Fn } from "../../ir/function.ts";
import { listOf } from "../../ir/lists.ts";
import { int32Table, uint8Table } from "../../ir/side_tables.ts";
import { Refusal } from "../../pipeline/refusal.ts";

/** Of a deeper nest of loops, this many outer and inner levels stay loops. */
const outerLoopsKept = 12, innerLoopsKept = 4;

/** The deepest nest of loops that is accepted where all must stay, because cross-lane ops can tell them apart. */
const maxLoopDepth = 256;

/** A block, a loop, or the root of a tree, which stands for the start of the function or of an iteration. */
export class Node {
  /** The loop that it is directly in. */
  readonly owner: Node | null;
  /** How many loops it is in. */
  readonly nesting: number;
  /** The blocks at which lanes come to it: a block itself, or those at which an iteration of a loop may start. */
  readonly entries: Block[] = listOf();
  /** For a loop, the root of its body. */
  body: Node | null = null;
  /** For a loop, whether it also does the iterating for loops that were inside it. */
  merged = false;
  /** In the order in which they run. */
  readonly children: Node[] = listOf();
  /** How deep the constructs of its subtree nest if nothing is flattened. */
  height = 0;
  /** The nodes with an edge to it. */
  readonly sources: Node[] = listOf();
  parent: Node = this;
  /** An ancestor, spaced so that any other is a logarithmic number of steps away (Myers' skew-binary lists). */
  shortcut: Node = this;
  /** Its distance from the root. */
  level = 0;
  /** The lowest level at which an edge from its subtree finds its target's parent; -1 if one leaves the tree. */
  escape = Infinity;

  constructor(owner: Node | null) {
    this.owner = owner;
    this.nesting = owner === null ? 0 : owner.nesting + 1;
  }
}

/** A function's outline. */
export interface Outline {
  readonly root: Node;
  /** By twice a block's id plus a successor's index, the block's index among that successor's predecessors. */
  readonly operandIndex: Int32Array;
}

/**
 * By loop id, whether to merge the loop into its parent. A tangle of gotos nests loops about as deep as it is long,
 * which no host accepts. Merging changes which lanes meet, so it is done only where nothing may count on that.
 */
function loopsToMerge({ all, order }: Loops): Uint8Array {
  const merge = uint8Table(all.length);
  if (all.every((loop) => loop.depth <= outerLoopsKept + innerLoopsKept)) return merge;
  const deepest = all.map((loop) => loop.depth), convergentBefore = [0], free: boolean[] = [];
  for (const { id, parent } of [...all].reverse()) {
    if (parent !== null) deepest[parent.id] = Math.max(deepest[parent.id], deepest[id]);
  }
  for (const block of order) {
    let count = convergentBefore[convergentBefore.length - 1];
    for (let inst = block.first; inst !== null; inst = inst.next) count += +inst.op.convergent;
    convergentBefore.push(count);
  }
  for (const { id, parent, depth, start, end, irreducible } of all) {
    const inFreeLoop = parent !== null && free[parent.id];
    free[id] = inFreeLoop || irreducible || convergentBefore[start] === convergentBefore[end];
    merge[id] = +(inFreeLoop && depth > outerLoopsKept && deepest[id] - depth >= innerLoopsKept);
  }
  return merge;
}

/** Makes the nodes, each after the loop that it is in and after its sources, and gives the blocks' nodes by block id. */
function addNodes(forest: Loops, nodes: Node[]): Node[] {
  const merge = loopsToMerge(forest), ofLoop: Node[] = [], ofBlock = new Array<Node>(forest.position.length);
  const nodeOf = (loop: Loop | null): Node | null => loop && ofLoop[loop.id];
  for (const block of forest.order) {
    const loop = forest.loopOf[block.id];
    if (loop?.header === block && merge[loop.id]) {
      (ofLoop[loop.id] = nodeOf(loop.parent)!).merged = true;
    } else if (loop?.header === block) {
      const node = ofLoop[loop.id] = new Node(nodeOf(loop.parent));
      nodes.push(node, node.body = new Node(node));
      if (node.nesting >= maxLoopDepth) {
        const message = `loops round a cross-lane op, a barrier or a call are nested more than ${maxLoopDepth} deep`;
        throw new Refusal({ message, inst: block.first! });
      }
    }
    nodes.push(ofBlock[block.id] = new Node(nodeOf(loop)));
    ofBlock[block.id].entries.push(block);
  }
  return ofBlock;
}

/** Notes that an iteration of the loop round `node` may start at the block `target`, and gives that loop. */
function addEntry(node: Node, target: Block): Node {
  const loop = node.owner!;
  node.sources.push(loop.body!);
  if (loop.entries.at(-1) !== target) loop.entries.push(target);
  return loop;
}

/** Adds an edge to the tree of the innermost loop that holds both its ends. A block's edges must come together. */
function addEdge(from: Node, to: Node, back: boolean): void {
  const [target] = to.entries;
  while (from.owner !== to.owner) {
    if (from.nesting < to.nesting) {
      to = addEntry(to, target);
    } else {
      from.escape = -1;
      from = from.owner!;
    }
  }
  if (back) {
    from.escape = -1;
    addEntry(to, target);
  } else {
    to.sources.push(from);
  }
}

function commonAncestor(a: Node, b: Node): Node {
  if (a.level < b.level) [a, b] = [b, a];
  while (a.level > b.level) a = a.shortcut.level >= b.level ? a.shortcut : a.parent;
  while (a !== b) [a, b] = a.shortcut === b.shortcut ? [a.parent, b.parent] : [a.shortcut, b.shortcut];
  return a;
}

function attach(node: Node): void {
  const parent = node.parent = node.sources.reduce(commonAncestor), { shortcut } = parent;
  node.level = parent.level + 1;
  node.shortcut = parent.level - shortcut.level === shortcut.level - shortcut.shortcut.level
    ? shortcut.shortcut
    : parent;
  parent.children.push(node);
  for (const source of node.sources) source.escape = Math.min(source.escape, parent.level);
}

/** Every child goes into an `if`, but for the last if all the lanes that run the node come to it. */
function measure(node: Node): void {
  if (node.body !== null) node.height = node.body.height + 1;
  for (const child of node.children) {
    const certain = child === node.children.at(-1) && node.escape >= node.level;
    node.height = Math.max(node.height, child.height + (certain ? 0 : 1));
    node.escape = Math.min(node.escape, child.escape);
  }
}

/** The outline of the blocks that the entry reaches. */
export function outline(fn: Fn): Outline {
  const forest = loops(fn), { order, position } = forest, root = new Node(null), nodes = [root];
  const nodeOf = addNodes(forest, nodes), operandIndex = int32Table(fn.blocks.length * 2);
  nodeOf[fn.entry.id].sources.push(root);
  for (const block of order) {
    if (block.successors.length === 0) nodeOf[block.id].escape = -1;
    block.predecessors.forEach((source, index) => {
      if (position[source.id] < 0) return;
      operandIndex[source.id * 2 + source.successors.indexOf(block)] = index;
      addEdge(nodeOf[source.id], nodeOf[block.id], position[source.id] >= position[block.id]);
    });
  }
  for (const node of nodes) if (node.sources.length > 0) attach(node);
  for (const node of nodes.reverse()) measure(node);
  return { root, operandIndex };
}
