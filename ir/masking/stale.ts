/**
 * Finds the lanes in which each value of a fragment stage can be seen, and uses that to pass over what masked writes left
 * in the others. A register that once held a weight or a texel holds it still in a helper, or in the lanes of an `else`.
 *
 * ```
 * %x = select %helper, %stale, %new         %y = fmul %new, 2.0
 * %y = fmul %x, 2.0                    →    output 0.x %y
 * output 0.x %y
 * ```
 */
import { dominators, type DominatorTree } from "../analyses/dominators.ts";
import { type Loops, loops } from "../analyses/loops.ts";
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { isHelperAtStart } from "../graphics/ports.ts";
import type { Inst } from "../instruction.ts";
import { Space, spaceOf } from "../memory.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";

/** What holds in every lane that sees a value. A fact is an i1's id if that is true, and its complement if it is false. */
type Facts = readonly number[];

const everyLane: Facts = [];
const maxFacts = 24, maxDepth = 5;
/** Facts only shrink, so few sweeps settle them. Deeper nests of loops are left as they are. */
const maxSweeps = 12;

/** The same facts, and what follows from a condition's being `truth`. */
function given(facts: Facts, condition: Inst, truth: boolean, depth = maxDepth): Facts {
  const { op } = condition, fact = truth ? condition.id : ~condition.id;
  if (op === Op.not) return given(facts, condition.a, !truth, depth);
  if (condition.block === null || depth === 0 || facts.length >= maxFacts || facts.includes(fact)) return facts;
  facts = [...facts, fact];
  if (op !== Op.and && op !== Op.or) return facts;
  if (truth !== (op === Op.and)) {
    // One side must settle it, so where one does not, the other does.
    const other = decide(facts, condition.a) === !truth
      ? condition.b
      : decide(facts, condition.b) === !truth && condition.a;
    return other ? given(facts, other, truth, depth - 1) : facts;
  }
  return given(given(facts, condition.a, truth, depth - 1), condition.b, truth, depth - 1);
}

function union(some: Facts, others: Facts): Facts {
  const added = others.filter((fact) => !some.includes(fact));
  return added.length === 0 ? some : [...some, ...added].slice(0, maxFacts);
}

/** The same facts, and what a lane that goes along an edge knows by that. */
function along(facts: Facts, from: Block, to: Block): Facts {
  return from.successors.length === 2 ? given(facts, from.last!.a, from.successors[0] === to) : facts;
}

function decide(facts: Facts, condition: Inst, depth = maxDepth): boolean | undefined {
  const { op, id } = condition;
  if (facts.includes(id) || facts.includes(~id)) return facts.includes(id);
  if (depth === 0 || (op !== Op.not && op !== Op.and && op !== Op.or)) return undefined;
  const a = decide(facts, condition.a, depth - 1);
  if (op === Op.not) return a === undefined ? undefined : !a;
  const b = decide(facts, condition.b, depth - 1), settling = op === Op.or;
  return a === settling || b === settling ? settling : a === b ? a : undefined;
}

class Sight {
  private readonly forest: Loops;
  private readonly tree: DominatorTree;
  /** By value id; undefined while nothing is known to see it. */
  private readonly seen: (Facts | undefined)[];
  /** By value id, whether a fact about it means the same in every iteration of every loop. */
  private readonly lasting: Uint8Array;
  /** By block id, what the nearest branches on the way to it say. */
  private readonly within: Facts[];
  /** The phis of type i1, by id. */
  private readonly flags: ReadonlyMap<number, Inst>;
  private readonly live: Facts;
  private readonly discards: readonly Inst[];
  private changed = false;
  /** What the last sweep would put in the place of each operand. */
  shortcuts: [user: Inst, index: number, value: Inst][] = [];

  constructor(private readonly fn: Fn) {
    this.forest = loops(fn);
    this.tree = dominators(fn);
    this.seen = new Array(fn.idLimit);
    this.lasting = new Uint8Array(fn.idLimit);
    fn.forEach(({ id, block }) => this.lasting[id] = +(this.forest.loopOf[block!.id] === null));
    this.within = fn.blocks.map(() => everyLane);
    for (const block of this.tree.preorder.slice(1)) {
      const parent = this.tree.parent(block)!, outer = this.within[parent.id];
      this.within[block.id] = block.predecessors.length === 1
        ? along(outer.slice(-maxFacts / 2), parent, block)
        : outer;
    }
    this.flags = new Map(fn.find(Op.phi).filter(({ type }) => type === Type.i1).map((phi) => [phi.id, phi]));
    this.live = fn.find(Op.builtIn).filter(isHelperAtStart).map(({ id }) => ~id);
    this.discards = fn.find(Op.discard).filter(({ id }) => this.lasting[id]).slice(-maxFacts);
  }

  /** Goes backward over the function once, and says whether another sweep could learn more. */
  sweep(): boolean {
    this.changed = false;
    this.shortcuts = [];
    for (const block of this.forest.order.toReversed()) {
      for (let inst = block.last; inst !== null; inst = inst.previous) {
        if (this.seen[inst.id] === undefined && !inst.op.effect && !inst.op.terminator) continue;
        for (let i = inst.operandCount - 1; i >= 0; i--) this.use(inst, i, this.factsFor(inst, i));
      }
    }
    return this.changed && this.forest.all.length > 0;
  }

  /** What holds in the lanes in which an operand matters. */
  private factsFor(inst: Inst, index: number): Facts {
    const { op } = inst, block = inst.block!;
    const here = this.within[block.id];
    if (op.convergent || op.terminator || (op.guarded && index === 0)) return here;
    if (op.guarded) return union(given(this.factsOfEffect(inst), inst.a, true), here);
    const facts = this.seen[inst.id] ?? here, { position } = this.forest;
    if (op === Op.select && index > 0) return given(facts, inst.a, index === 1);
    if (op === Op.and && inst.type === Type.i1 && index === 1) return given(facts, inst.a, true);
    if (op !== Op.phi) return facts;
    const from = block.predecessors[index], comesRound = position[from.id] >= position[block.id];
    return union(along(comesRound ? this.earlier(facts, block, index) : facts, from, block), this.within[from.id]);
  }

  /** What facts about one iteration say of the one before it, which came to the header along this edge. */
  private earlier(facts: Facts, header: Block, edge: number): Facts {
    let kept: Facts = facts.filter((fact) => this.lasting[fact < 0 ? ~fact : fact]);
    for (const fact of facts) {
      const phi = this.flags.get(fact < 0 ? ~fact : fact);
      if (phi?.block === header) kept = given(kept, phi.operand(edge), fact >= 0);
    }
    return kept;
  }

  private factsOfEffect({ op, aux, block }: Inst): Facts {
    if (op !== Op.output && op !== Op.setBuiltIn) {
      // A helper's load may fault, and its private memory is its own.
      return op.writes && (op.variadic || spaceOf(aux) !== Space.private) ? this.live : everyLane;
    }
    const passed = this.discards.filter((discard) => this.tree.dominates(discard.block!, block!));
    return passed.reduce((facts, discard) => given(facts, discard.a, false), this.live);
  }

  private use(user: Inst, index: number, facts: Facts): void {
    const operand = user.operand(index);
    // No lane that sees this phi came along this edge.
    const isUnseen = user.op === Op.phi && facts.some((fact) => facts.includes(~fact));
    let value = isUnseen ? this.fn.undef(operand.type) : operand;
    for (let steps = facts.length > 0 ? maxFacts : 0; steps > 0; steps--) {
      const chosen = this.choice(value, facts);
      if (chosen === null) break;
      value = chosen;
    }
    if (value !== operand) this.shortcuts.push([user, index, value]);
    if (value.block === null) return;
    const known = this.seen[value.id];
    if (known === facts || known?.every((fact) => facts.includes(fact))) return;
    this.seen[value.id] = known?.filter((fact) => facts.includes(fact)) ?? facts;
    this.changed = true;
  }

  /** The operand that a select, or the phi of an `if`, passes on wherever the facts hold. */
  private choice(value: Inst, facts: Facts): Inst | null {
    if (value.op === Op.select) {
      const truth = decide(facts, value.a);
      return truth === undefined ? null : truth ? value.b : value.c;
    }
    if (value.op !== Op.phi) return null;
    const { tree } = this, join = value.block!, head = tree.parent(join);
    const truth = head?.successors.length === 2 ? decide(facts, head.last!.a) : undefined;
    if (truth === undefined) return null;
    // Only the edges that cannot follow the other side of the branch are left.
    const other = head!.successors[+truth];
    const isAfterOther = (from: Block): boolean =>
      other === join ? from === head : other.predecessors.length === 1 && tree.dominates(other, from);
    const edges = join.predecessors.flatMap((from, edge) => isAfterOther(from) ? [] : [edge]);
    if (edges.length !== 1 || this.forest.loopOf[join.id]?.header === join) return null;
    const chosen = value.operand(edges[0]);
    return chosen.block === null || tree.dominates(chosen.block, head!) ? chosen : null;
  }
}

/** Makes each use in a fragment stage pass over the selects and phis that are decided in all the lanes that see it. */
export function skipStaleValues(fn: Fn): void {
  if (fn.find(Op.select, Op.phi).length === 0) return;
  const sight = new Sight(fn);
  for (let sweeps = 1; sight.sweep(); sweeps++) if (sweeps === maxSweeps) return;
  for (const [user, index, value] of sight.shortcuts) user.setOperand(index, value);
}
