/**
 * Turns each `switch` into a binary search over its runs of neighbouring cases.
 *
 * ```
 * switch i32 %x, label %d [ i32 1, label %a        br (%x >= 1 and %x <= 2), label %a, label %next
 *                           i32 2, label %a   →    next:
 *                           i32 7, label %b ]      br (%x == 7), label %b, label %d
 * ```
 *
 * All the ways to one target first meet in a new block, so the target's phis stay as they are.
 */
import type { Block } from "../ir/block.ts";
import { GeneralBuilder } from "../ir/general/builder.ts";
import { General } from "../ir/general/ops.ts";
import { constantOf } from "../ir/general/references.ts";
import type { Inst } from "../ir/instruction.ts";
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { wellFormed } from "../pipeline/invariants/well_formed.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** Up to this many runs are tried one after another. */
const longestChain = 3;

/** The pass `lower-switch`. */
export const lowerSwitch: Pass<"well-formed", never, never> = definePass({
  name: "lower-switch",
  summary: "Turns each `switch` into a binary search by branches.",
  requires: [wellFormed],
  run(fn) {
    const switches = fn.find(General.switch), b = new GeneralBuilder(fn);
    if (switches.length === 0) return;
    const landings = addLandings(b, switches);
    for (const inst of switches) {
      const block = inst.block!, targets = inst.detail!.targets!.map((index) => landings[block.id][index]);
      fn.remove(inst);
      block.successors.length = 0;
      b.atEnd(block).origin = inst.origin;
      const runs = runsOf(inst, targets);
      search(b, inst.operand(0), runs, 0, runs.length, targets[0]);
    }
  },
});

/** Puts a block on each edge out of a switch, in the edge's place. Gives them by the switch's block and successor. */
function addLandings(b: GeneralBuilder, switches: readonly Inst[]): Block[][] {
  const { fn } = b, count = fn.blocks.length, landings = new Array<Block[]>(count);
  const arrivals = new Array<Map<number, Block> | undefined>(count);
  for (const { block, origin } of switches) {
    b.origin = origin;
    landings[block!.id] = block!.successors.map((target) => {
      const landing = fn.addBlock();
      b.atEnd(landing).create(Op.jump, Type.void);
      landing.successors.push(target);
      (arrivals[target.id] ??= new Map()).set(block!.id, landing);
      return landing;
    });
  }
  arrivals.forEach((bySource, id) => {
    const { predecessors } = fn.blocks[id];
    predecessors.forEach((source, i) => predecessors[i] = bySource!.get(source.id) ?? source);
  });
  fn.edgesChanged();
  return landings;
}

/** Cases with consecutive values and one target. */
interface Run {
  readonly low: Inst;
  high: Inst;
  readonly target: Block;
}

/** A case's value, unsigned. It is a `bigint` only if a number cannot hold it. */
function valueOf(constant: Inst): number | bigint {
  const wide = constantOf(constant), { imm, aux } = constant;
  if (wide === null && aux === 0) return imm >>> 0;
  return wide === null ? BigInt(aux >>> 0) << 32n | BigInt(imm >>> 0) : wide.kind === "bits" ? wide.bits : 0;
}

function follows(value: number | bigint, previous: number | bigint): boolean {
  return typeof value === "number" && typeof previous === "number"
    ? value === previous + 1
    : BigInt(value) === BigInt(previous) + 1n;
}

/** The runs that do not lead to the default, in rising order. */
function runsOf(inst: Inst, targets: readonly Block[]): Run[] {
  const cases = targets.map((target, i) => ({ target, constant: inst.operand(i) }))
    .filter(({ target }) => target !== targets[0])
    .map(({ target, constant }) => ({ target, constant, value: valueOf(constant) }))
    .sort((x, y) => x.value < y.value ? -1 : 1);
  const runs: Run[] = [];
  cases.forEach(({ target, constant, value }, i) => {
    const last = runs.at(-1);
    if (last?.target === target && follows(value, cases[i - 1].value)) last.high = constant;
    else runs.push({ low: constant, high: constant, target });
  });
  return runs;
}

/** Ends the builder's block with the search among the runs from `start` up to `end`. */
function search(b: GeneralBuilder, x: Inst, runs: readonly Run[], start: number, end: number, otherwise: Block): void {
  if (start === end) return b.jump(otherwise);
  if (end - start > longestChain) {
    const middle = start + end >> 1, below = b.fn.addBlock(), above = b.fn.addBlock();
    b.branch(b.compare("ult", x, runs[middle].low), below, above);
    search(b.atEnd(below), x, runs, start, middle, otherwise);
    return search(b.atEnd(above), x, runs, middle, end, otherwise);
  }
  const { low, high, target } = runs[start], isLast = start + 1 === end, next = isLast ? otherwise : b.fn.addBlock();
  const matches = low === high
    ? b.compare("eq", x, low)
    : b.make(General.and, Type.i1, [b.compare("uge", x, low), b.compare("ule", x, high)]);
  b.branch(matches, target, next);
  if (!isLast) search(b.atEnd(next), x, runs, start + 1, end, otherwise);
}
