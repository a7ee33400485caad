/**
 * Makes a stage's wave one vertex, or one quad. The guest's hardware starts waves that are only partly full, so its code
 * must be right for these too; and then it needs no subgroup of any particular size, or none at all.
 *
 * ```
 * guest                          vertex               fragment
 * %v = any %c                    %c                   %v = any %c          ; of four lanes
 * %l = xor (laneId), 1
 * %x = shuffle %y, %l            an error             %x = quadSwap x %y
 * ```
 */
import { dominators } from "../../ir/analyses/dominators.ts";
import { uniformity } from "../../ir/analyses/uniformity.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import { firstChoice, isHelperAtStart, parameter, secondChoice } from "../../ir/graphics/ports.ts";
import { parameters } from "../../ir/graphics/stage.ts";
import type { Inst } from "../../ir/instruction.ts";
import { byOp, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { refuseAmdForm } from "../../pipeline/compute_only.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { type Context, definePass } from "../../pipeline/plugin.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import { LaneTables } from "./lane_tables.ts";
import { broadcast, permuteQuad, readInQuad } from "./quads.ts";

/** The pass `narrow-wave`. `fit-wave` does the same if it has not run, but `unmask` gains by coming after it. */
export const narrowWave = definePass({
  name: "narrow-wave",
  summary: "Makes the wave of a vertex stage one lane, and that of a fragment stage one quad.",
  requires: [dominance, noCalls, scalar],
  breaks: [uniqueBallots],
  run: narrow,
});

const { i32 } = Type;

/** One lane's share of what `lds_param_load` spread over a quad is a parameter again, which any lane can read alone. */
function broadcastOf(b: Builder, value: Inst, lane: number): Inst {
  const source = value.op === Op.bitcast ? value.a : value;
  if (source.op !== Op.parameter || parameters[secondChoice(source)] !== "quad" || lane === 3) {
    return broadcast(b, value, lane);
  }
  return b.bitcast(parameter(b, firstChoice(source), parameters[lane]), i32);
}

/** What an instruction becomes; null if it stays. */
type Rewrite = (b: Builder, inst: Inst) => Inst | null;

const inVertex = byOp<Rewrite>({
  threadLive: (b) => b.fn.true,
  laneId: (b) => b.i32(0),
  ballot: (b, { a, type }) => b.resize(a, type),
  any: (_b, { a }) => a,
  first: (_b, { a }) => a,
});

const inFragment = byOp<Rewrite>({
  threadLive: (b) => b.fn.true,
  laneId: (b) => b.nullary(Op.quadLane),
  ballot: (b, { a, type }) => type === i32 ? null : b.resize(b.ballot(a, 4), type),
  quadBallot: (b, { a }) => b.ballot(a, 4),
  quadBroadcast: (b, { a, imm }) => broadcastOf(b, a, imm),
  ne: (b, inst) => inst.a.op === Op.ballot && inst.b.isZero ? b.before(inst.a).unary(Op.any, inst.a.a) : null,
});

const isCovered = (value: Inst): boolean => value.op === Op.not && isHelperAtStart(value.a);

/**
 * Every quad has a pixel that the primitive covers. So whole-quad mode starts with all four lanes, and a vote of those
 * pixels on a uniform condition is that condition.
 */
function dropCoverageVotes(fn: Fn): void {
  const votes = fn.find(Op.any).filter(({ a }) => isCovered(a.op === Op.and ? a.a : a));
  if (votes.length === 0) return;
  const facts = uniformity(fn);
  const results = votes.map(({ a, block }) => {
    const condition = a.op === Op.and ? a.b : fn.true;
    return facts.wholeWave(block!) && facts.isUniformAt(condition, block!) ? condition : null;
  });
  results.forEach((condition, i) => condition !== null && fn.replace(votes[i], condition));
}

class Narrower {
  private readonly b: Builder;
  private readonly tables: LaneTables;
  private readonly problems: Problem[] = [];

  constructor(private readonly fn: Fn, private readonly lanes: number, private readonly context: Context) {
    this.b = new Builder(fn);
    this.tables = new LaneTables(fn, lanes);
  }

  run(): void {
    const { fn, b } = this, rewrites = this.lanes === 1 ? inVertex : inFragment, tree = dominators(fn);
    const blocks = [...tree.preorder, ...fn.blocks.filter((block) => !tree.contains(block))], changing: Inst[] = [];
    const patterns = new Map<number, number[]>();
    for (const block of blocks) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        this.tables.add(inst);
        const pattern = inst.op === Op.shuffle ? this.patternOf(inst.b) : undefined;
        if (pattern !== undefined) patterns.set(inst.id, pattern);
        if (inst.op === Op.shuffle || rewrites[inst.op.id] !== undefined) changing.push(inst);
      }
    }
    for (const inst of changing) {
      b.before(inst);
      const value = inst.op === Op.shuffle ? this.shuffle(inst, patterns.get(inst.id)) : rewrites[inst.op.id]!(b, inst);
      if (value !== null) fn.replace(inst, value);
    }
    if (this.problems.length > 0) throw new Refusal(this.problems);
    for (const inst of fn.find(Op.waveSync)) fn.remove(inst);
    dropCoverageVotes(fn);
    for (const inst of fn.find(Op.discard)) if (isHelperAtStart(inst.a)) fn.remove(inst);
  }

  /** The lane that each lane reads, if that depends on nothing but its own place. */
  private patternOf(index: Inst): number[] | undefined {
    const table = this.tables.of(index), last = this.fn.kernel!.waveSize - 1;
    if (table === undefined && !index.isConstant) return undefined;
    return Array.from({ length: this.lanes }, (_, lane) => (table?.[2 * lane] ?? index.imm) & last);
  }

  private shuffle(inst: Inst, pattern: readonly number[] | undefined): Inst {
    const { b, lanes } = this, { waveSize, padding } = this.fn.kernel!, value = inst.a;
    if (pattern !== undefined && pattern.every((lane) => lane < lanes)) {
      if (lanes === 1) return value;
      return pattern.every((lane) => lane === pattern[0])
        ? broadcastOf(b, value, pattern[0])
        : permuteQuad(b, value, pattern);
    }
    // Code that works out a lane as it runs has had to ask which lanes there are. A fixed pattern has not.
    if (pattern !== undefined) {
      const unit = lanes === 1 ? "vertex" : "quad";
      const message = `this reads a lane outside its own ${unit}, and a host does not keep the guest's waves in a draw`;
      if (padding > 1) this.problems.push({ message, inst });
      else this.context.warn({ message: `${message}: it runs as if the ${unit} were alone in its wave`, inst });
    }
    const lane = b.and(inst.b, waveSize - 1);
    return b.select(b.ult(lane, lanes), lanes === 1 ? value : readInQuad(b, value, lane), 0);
  }
}

/** Narrows the wave of a kernel, if it is a stage. */
export function narrow(fn: Fn, context: Context): void {
  const { kernel } = fn;
  refuseAmdForm(fn);
  if (kernel?.stage === undefined) return;
  const lanes = kernel.stage.kind === "vertex" ? 1 : 4;
  if (kernel.waveSize < lanes) throw new Refusal("a fragment stage's wave must hold a quad");
  new Narrower(fn, lanes, context).run();
  fn.kernel = { ...kernel, waveSize: lanes, padding: 1, lockstep: false };
}
