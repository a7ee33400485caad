/**
 * Writes a function anew along its outline, moving the instructions into new blocks.
 *
 * An edge of the old graph becomes a route: a flag that says which lanes are bound for its target, and the values that
 * they bring for the target's phis. Each lane is on exactly one route. A node is put under an `if` on its flag unless
 * no other route is open, and at the join the routes of the two sides are merged by phis. So a flag is only ever tested
 * where the graph does not nest, and the rest are removed at the end.
 */
import type { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { listOf } from "../../ir/lists.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { type Node, outline } from "./outline.ts";
import { Scopes, type Side } from "./scopes.ts";

/** No `if` is nested in another past this depth of constructs. lavapipe miscompiles past 79, and later passes add some. */
export const maxDepth = 40;

/** The lanes that are on their way to one block. */
interface Route {
  readonly flag: Inst;
  /** By phi of that block. */
  readonly values: readonly Inst[];
}

/** The open routes, by the id of their target in the old graph. */
type Routes = Map<number, Route>;

/** The target of the lanes that have returned. Their one value, if any, is the result. */
const exit = -1;

function phisOf(block: Block): Inst[] {
  const phis = listOf<Inst>();
  for (let phi = block.first!; phi.op === Op.phi; phi = phi.next!) phis.push(phi);
  return phis;
}

/** Takes out the routes that end at a node. */
function take(routes: Routes, node: Node): Routes {
  const taken: Routes = new Map();
  for (const { id } of node.entries) {
    const route = routes.get(id);
    if (routes.delete(id)) taken.set(id, route!);
  }
  return taken;
}

class Writer {
  private readonly fn: Fn;
  private readonly builder: Builder;
  private readonly scopes: Scopes;
  private readonly operandIndex: Int32Array;
  /** By the id of an old block. */
  private readonly phis: readonly Inst[][];
  /** How many constructs are open. */
  private depth = 0;
  /** If the innermost of them is a merged loop, its header. */
  private carrier: Block | null = null;
  /** How many of them are merged loops. */
  private mergedLoops = 0;

  constructor(fn: Fn, operandIndex: Int32Array) {
    this.fn = fn;
    this.operandIndex = operandIndex;
    this.phis = fn.blocks.map(phisOf);
    this.builder = new Builder(fn);
    this.builder.simplifying = false;
    this.scopes = new Scopes(this.builder);
  }

  write(root: Node): void {
    const { fn, builder, scopes } = this, routes: Routes = new Map([[fn.entry.id, { flag: fn.true, values: [] }]]);
    builder.atEnd(scopes.addBlock());
    this.writeChildren(root, routes);
    builder.return(
      fn.result === Type.void ? undefined : scopes.use(routes.get(exit)?.values[0] ?? fn.undef(fn.result)),
    );
    scopes.finish();
  }

  /** Writes all that is below a node as one sequence. `routes` are those open before it, and then those open after. */
  private writeChildren(parent: Node, routes: Routes): void {
    const work = [...parent.children].reverse();
    for (let node = work.pop(); node !== undefined; node = work.pop()) {
      const arriving = take(routes, node), nested = routes.size > 0 && this.fits(node);
      if (routes.size === 0) this.writeNode(node, arriving, routes);
      else this.writeIf(node, arriving, routes, nested ? work : null);
      if (!nested) { for (let i = node.children.length - 1; i >= 0; i--) work.push(node.children[i]); }
    }
  }

  /** Whether a node's whole subtree may go into an `if`. If not, it goes in alone and its children follow the `if`. */
  private fits(node: Node): boolean {
    return this.depth + 1 + node.height <= maxDepth;
  }

  /**
   * Writes a node under its flag. Given the nodes that are still to come, last first, it writes the node's subtree too,
   * and takes the next node for the other side if all the other lanes go there and none from this side does.
   */
  private writeIf(node: Node, arriving: Routes, routes: Routes, work: Node[] | null): void {
    const { builder, scopes, carrier } = this, condition = this.anyOf(arriving), { block: head, origin } = builder;
    const sides: Side[] = [{ join: null, index: 0, carrier }, { join: null, index: 1, carrier }];
    const first = this.writeSide(sides[0], node, arriving, work !== null), next = work?.at(-1);
    const alternative = next !== undefined && routes.size === 1 && routes.has(next.entries[0].id) && this.fits(next) &&
      !next.entries.some(({ id }) => first.routes.has(id));
    const second = alternative ? this.writeSide(sides[1], work!.pop()!, take(routes, next), true) : null;
    const join = sides[0].join = sides[1].join = scopes.addBlock();
    builder.atEnd(first.end).jump(join);
    if (second !== null) builder.atEnd(second.end).jump(join);
    builder.atEnd(head).origin = origin;
    this.branch(condition, first.start, second?.start ?? join);
    builder.atEnd(join);

    // A route that was open before and gains no lanes stays as it is: its flag is false in those that went in.
    const other = second?.routes ?? routes, targets = new Set([...first.routes.keys(), ...second?.routes.keys() ?? []]);
    const joined = [...targets].map((target) => this.join(condition, first.routes, other, target));
    [...targets].forEach((target, i) => routes.set(target, joined[i]));
  }

  private writeSide(
    side: Side,
    node: Node,
    arriving: Routes,
    whole: boolean,
  ): { start: Block; end: Block; routes: Routes } {
    const { builder, scopes, carrier } = this, around = scopes.side, routes: Routes = new Map();
    scopes.side = side;
    this.carrier = null;
    this.depth++;
    const start = builder.atEnd(scopes.addBlock()).block;
    this.writeNode(node, arriving, routes);
    if (whole) this.writeChildren(node, routes);
    this.depth--;
    this.carrier = carrier;
    scopes.side = around;
    return { start, end: builder.block, routes };
  }

  /** The route to a target after an `if`, from the routes at the ends of its sides. */
  private join(condition: Inst, first: Routes, second: Routes, target: number): Route {
    const { fn, scopes } = this, x = this.flagOf(first, target), y = this.flagOf(second, target);
    const opposite = x !== y && x.isConstant && y.isConstant;
    const flag = opposite ? (x === fn.true ? condition : scopes.not(condition)) : this.joinValues(x, y);
    const a = first.get(target)?.values, b = second.get(target)?.values;
    if (a === undefined || b === undefined) return { flag, values: (a ?? b)!.map((value) => scopes.available(value)) };
    return { flag, values: a.map((value, i) => this.joinValues(value, b[i])) };
  }

  private joinValues(a: Inst, b: Inst): Inst {
    return a === b ? a : this.builder.phi(this.builder.block, a.type, listOf(a, b));
  }

  /** The flag of a target among the lanes that are on these routes. A constant, if it can be, keeps flow uniform. */
  private flagOf(routes: Routes, target: number): Inst {
    const route = routes.get(target);
    return route === undefined ? this.fn.false : routes.size === 1 ? this.fn.true : route.flag;
  }

  /** Whether a lane is on one of these routes. */
  private anyOf(routes: Routes): Inst {
    return [...routes.values()].map((route) => route.flag).reduce((a, b) => this.builder.or(a, b));
  }

  private branch(condition: Inst, ifTrue: Block, ifFalse: Block): void {
    const { builder, scopes } = this;
    if (scopes.isNew(condition) && condition.op === Op.not) builder.branch(scopes.use(condition.a), ifFalse, ifTrue);
    else builder.branch(scopes.use(condition), ifTrue, ifFalse);
  }

  /** Writes a node for which all the lanes here are bound, and puts the routes out of it into the empty `routes`. */
  private writeNode(node: Node, arriving: Routes, routes: Routes): void {
    if (node.body !== null) return this.writeLoop(node, arriving, routes);
    const { fn, builder, scopes } = this, [block] = node.entries, last = block.last!;
    this.replacePhis(this.phis[block.id], arriving.get(block.id)!.values);
    for (let inst = block.first!; inst !== last; inst = block.first!) {
      for (let i = inst.operandCount - 1; i >= 0; i--) {
        const operand = inst.operand(i), value = scopes.use(operand);
        if (value !== operand) inst.setOperand(i, value);
      }
      fn.remove(inst);
      fn.insert(inst, builder.block, null);
    }
    builder.origin = last.origin;
    const operand = last.operandCount > 0 ? scopes.available(last.operand(0)) : null;
    if (block.successors.length === 0) routes.set(exit, { flag: fn.true, values: operand === null ? [] : [operand] });
    block.successors.forEach(({ id }, side) => {
      const index = this.operandIndex[block.id * 2 + side];
      const values = this.phis[id].map((phi) => scopes.available(phi.operand(index)));
      routes.set(id, { flag: operand === null ? fn.true : side === 0 ? operand : scopes.not(operand), values });
    });
  }

  private replacePhis(phis: readonly Inst[], values: readonly Inst[]): void {
    const { fn, builder, scopes } = this;
    if (this.mergedLoops > 0 && phis.length > 0) {
      // A route's values change with each iteration, and a phi may have to outlast that: it needs a definition here.
      const block = scopes.addBlock();
      builder.jump(block);
      builder.atEnd(block);
      values = values.map((value) => builder.phi(block, value.type, [value]));
    }
    phis.forEach((phi, i) => fn.replace(phi, values[i]));
  }

  /** Writes a do-while loop. A lane that leaves it early skips the rest of the body on its route, and stops at the latch. */
  private writeLoop(loop: Node, arriving: Routes, routes: Routes): void {
    const { fn, builder, scopes, carrier } = this, header = scopes.addBlock();
    builder.jump(header);
    builder.atEnd(header);
    // The operands for the back edge are set once the body has been written.
    const entering = (value: Inst): Inst => builder.phi(header, value.type, listOf(value, value));
    for (const { id } of loop.entries) {
      const before = arriving.get(id)?.values;
      const values = this.phis[id].map(({ type }, i) => entering(before?.[i] ?? fn.undef(type)));
      routes.set(id, { flag: entering(this.flagOf(arriving, id)), values });
    }
    const starting = new Map(routes);

    this.carrier = loop.merged ? header : null;
    this.mergedLoops += +loop.merged;
    this.depth++;
    this.writeChildren(loop.body!, routes);
    this.depth--;
    this.mergedLoops -= +loop.merged;
    this.carrier = carrier;

    const again = take(routes, loop);
    for (const [id, { flag, values }] of starting) {
      // The lanes bound for a side entry use its values in their first iteration, so these need not change.
      values.forEach((phi, i) => phi.setOperand(1, again.get(id)?.values[i] ?? phi));
      flag.setOperand(1, this.flagOf(again, id));
    }
    const condition = routes.size === 0 ? fn.true : this.anyOf(again), after = scopes.addBlock();
    this.branch(condition, header, after);
    builder.atEnd(after);
  }
}

/** Gives a function, whatever its graph, the form of `ir/analyses/structure.ts`. */
export function rewrite(fn: Fn): void {
  const { root, operandIndex } = outline(fn);
  new Writer(fn, operandIndex).write(root);
}
