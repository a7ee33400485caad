/**
 * Where the lanes that a divergent branch parts can meet again, for all branches together in near-linear time.
 *
 * It works on the dominator tree, with a node added above each loop's header that adopts the blocks after the loop.
 * Lanes that enter a node together can part only at its own branch or inside a child's subtree. Either way they may
 * meet at the children that follow, and the parent need know only if they can leave the whole subtree by different
 * edges. An irreducible loop is a single node, with nothing known about its inside.
 */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { listOf } from "../lists.ts";
import { dominators } from "./dominators.ts";
import { inLoop, type Loop, loops } from "./loops.ts";

/** Hears what follows from a divergent branch. It may hear the same thing twice. */
export interface SplitListener {
  /** Lanes may come to this block together from different predecessors. */
  joins(block: Block): void;
  /** Lanes may leave this loop in different iterations. */
  staggers(loop: Loop): void;
}

class Node {
  readonly depth: number;
  /** Its index among its parent's children, which are in the order that a wave runs them. */
  readonly rank: number;
  readonly children: Node[] = listOf();
  /** The least depth that an edge from its subtree leads to. */
  reach = Infinity;
  /** How many of its own edges leave its subtree. */
  exits = 0;
  /** How many of its later siblings have an edge out of the parent's subtree. */
  laterExits = 0;
  /** The children from this index on have been reported as joins. */
  joinedFrom = Infinity;
  entries = 0;
  backEdges = 0;
  split = false;
  tangled = false;

  /** For a loop's node, `block` is the header. */
  constructor(readonly parent: Node | null, readonly block: Block, readonly loop: Loop | null) {
    this.depth = parent === null ? 0 : parent.depth + 1;
    this.rank = parent === null ? 0 : parent.children.push(this) - 1;
  }

  /** Whether an edge from its subtree leaves its parent's subtree too. */
  get leavesParent(): boolean {
    return this.reach < this.depth;
  }
}

/** By block id, the node of each reachable block. */
function buildTree(fn: Fn): Node[] {
  const forest = loops(fn), tree = dominators(fn);
  const nodeOf = new Array<Node>(fn.blocks.length), loopNodes: Node[] = [], all: Node[] = [];
  const skip = forest.all.map((loop) => loop.parent);
  const parentFor = (block: Block): Node | null => {
    const dominator = tree.parent(block);
    if (dominator === null) return null;
    const innermost = forest.loopOf[dominator.id];
    if (innermost === null || inLoop(forest, innermost, block)) return nodeOf[dominator.id];
    // Blocks come in order, so a loop that one has left is behind all later ones too, and the path can be compressed.
    let left = innermost;
    while (skip[left.id] !== null && !inLoop(forest, skip[left.id]!, block)) left = skip[left.id]!;
    for (let loop = innermost, next: Loop; loop !== left; loop = next) next = skip[loop.id]!, skip[loop.id] = left;
    return loopNodes[left.id];
  };
  for (let position = 0; position < forest.order.length; position++) {
    const block = forest.order[position], loop = forest.loopOf[block.id];
    let parent = parentFor(block);
    if (loop?.header === block) {
      all.push(parent = loopNodes[loop.id] = new Node(parent, block, loop));
      if (loop.irreducible) {
        for (let i = position; i < loop.end; i++) nodeOf[forest.order[i].id] = parent;
        position = loop.end - 1;
        continue;
      }
    }
    all.push(nodeOf[block.id] = new Node(parent, block, null));
  }

  for (const block of forest.order) {
    const from = nodeOf[block.id];
    for (const successor of block.successors) {
      let to = nodeOf[successor.id];
      if (to === from && from.loop !== null) continue;
      if (forest.position[successor.id] <= forest.position[block.id]) to.parent!.backEdges++;
      else {
        if (to.loop === null && forest.loopOf[successor.id]?.header === successor) to = to.parent!;
        to.entries++;
      }
      if (to.depth <= from.depth) from.exits++;
      from.reach = Math.min(from.reach, to.depth);
    }
  }
  for (let i = all.length - 1; i >= 0; i--) {
    const node = all[i];
    for (let rank = node.children.length - 1, exits = 0; rank >= 0; rank--) {
      const child = node.children[rank];
      child.laterExits = exits;
      if (child.leavesParent) exits++;
      node.reach = Math.min(node.reach, child.reach);
    }
  }
  return nodeOf;
}

/** Takes a function's divergent branches one by one, and tells a listener what follows. */
export class Splits {
  private readonly nodeOf: readonly Node[];
  /** Nodes whose subtree may be left by different edges, or at different times, by lanes that entered it together. */
  private readonly work: Node[] = [];
  private readonly tangles: Node[] = [];

  constructor(private readonly fn: Fn, private readonly listener: SplitListener) {
    this.nodeOf = buildTree(fn);
  }

  /** Notes that the branch of a reachable block is divergent. */
  diverge(block: Block): void {
    const node = this.nodeOf[block.id];
    if (node.loop === null) this.part(node);
    else this.tangles.push(node);
    while (this.tangles.length + this.work.length > 0) {
      if (this.tangles.length > 0) this.tangle(this.tangles.pop()!);
      else this.tellParent(this.work.pop()!);
    }
  }

  private tellParent(child: Node): void {
    const { parent } = child;
    if (parent === null) return;
    if (parent.loop?.header === child.block) {
      this.listener.staggers(parent.loop);
      if (parent.backEdges > 1) this.listener.joins(child.block);
    }
    this.joinChildren(parent, child.rank + 1);
    if (child.leavesParent || child.laterExits > 1) this.split(parent);
  }

  /** Lanes take different edges out of the node itself. */
  private part(node: Node): void {
    this.joinChildren(node, 0);
    const first = node.children[0], below = first === undefined ? 0 : first.laterExits + +first.leavesParent;
    if (node.exits + below > 1) this.split(node);
  }

  /** Lanes are apart somewhere in an irreducible loop, and so may be apart anywhere in it. */
  private tangle(node: Node): void {
    const whole = node.loop!, { order, loopOf } = loops(this.fn);
    if (node.tangled) return;
    node.tangled = true;
    for (let position = whole.start; position < whole.end; position++) {
      const block = order[position], loop = loopOf[block.id]!;
      this.listener.joins(block);
      if (loop.header === block) this.listener.staggers(loop);
    }
    this.part(node);
  }

  private split(node: Node): void {
    if (!node.split) this.work.push(node);
    node.split = true;
  }

  private joinChildren(node: Node, from: number): void {
    const end = Math.min(node.joinedFrom, node.children.length);
    node.joinedFrom = Math.min(end, from);
    for (let rank = from; rank < end; rank++) {
      const child = node.children[rank];
      if (child.loop?.irreducible) this.tangles.push(child);
      else if (child.entries > 1) this.listener.joins(child.block);
    }
  }
}
