/** Checks that each value is defined on every path to each of its uses. */
import { defineAnalysis } from "../analyses/analysis.ts";
import { dominators } from "../analyses/dominators.ts";
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { General } from "../general/ops.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { int32Table, uint8Table } from "../side_tables.ts";
import { checkGraph } from "./graph.ts";
import { checkedOperand } from "./violation.ts";

/** A use that its definition does not dominate. */
export interface EarlyUse {
  readonly value: Inst;
  readonly user: Inst;
  /** The value's position among the user's operands. */
  readonly index: number;
  /** Where the value is needed: the user's block or, for a phi, the predecessor that the operand goes with. */
  readonly block: Block;
}

/** The successor that an `invoke` goes on to if the call returns. Its result exists only along that edge. */
export function normalSuccessor(invoke: Inst): Block {
  return invoke.block!.successors[invoke.detail?.targets?.[0] ?? 0];
}

/** By the id of each block that ends in an `invoke`, whether every path to its normal successor takes that edge. */
const soleEntries = defineAnalysis("graph", (fn) => {
  const tree = dominators(fn), sole = uint8Table(fn.blocks.length), entries = int32Table(fn.blocks.length);
  for (const block of tree.preorder) {
    for (const successor of block.successors) if (!tree.dominates(successor, block)) entries[successor.id]++;
  }
  for (const block of tree.preorder) {
    const normal = block.last?.op === General.invoke ? normalSuccessor(block.last) : undefined;
    if (normal !== undefined && entries[normal.id] === 1 && !tree.dominates(normal, block)) sole[block.id] = 1;
  }
  return sole;
});

/** What `verify` saw of this version of a function. Where it holds, there is no early use to look for. */
export const dominanceProof: (fn: Fn) => { holds: boolean } = defineAnalysis("code", () => ({ holds: false }));

/** Whether every path to the start of a reachable block passes an instruction's definition of its value. */
export function isDefinedBefore(value: Inst, block: Block): boolean {
  const home = value.block!, tree = dominators(block.fn);
  if (value.op !== General.invoke) return home !== block && tree.dominates(home, block);
  return soleEntries(block.fn)[home.id] !== 0 && tree.dominates(normalSuccessor(value), block);
}

/**
 * The uses in reachable blocks that their definitions do not dominate. What is too broken to have an answer, such as
 * a use of a removed instruction, is left for `verify` to report. A debug record may name any value.
 */
export function earlyUses(fn: Fn): EarlyUse[] {
  const found: EarlyUse[] = [];
  if (dominanceProof(fn).holds || checkGraph(fn).length > 0) return found;
  const tree = fn.blocks.length > 1 ? dominators(fn) : null, passed = uint8Table(fn.idLimit);
  for (const home of tree?.preorder ?? fn.blocks) {
    let previous: Inst | null = null;
    for (let user = home.first; user !== null && user.previous === previous; previous = user, user = user.next) {
      const isPhi = user.op === Op.phi, count = user.op === General.debug ? 0 : user.operandCount;
      for (let i = 0; i < count; i++) {
        const value = checkedOperand(user, i), block = isPhi ? home.predecessors[i] : home;
        if (value === null || value.block === null || block === undefined) continue;
        if (value.block === block && value.op !== General.invoke) {
          if (isPhi || passed[value.id] !== 0) continue;
        } else if (fn.blocks[value.block.id] !== value.block) continue;
        else if (value.op === General.invoke) {
          const normal = normalSuccessor(value);
          if (tree === null || normal === undefined || !tree.contains(block)) continue;
          if ((isPhi && block === value.block && home === normal) || isDefinedBefore(value, block)) continue;
        } else if (tree!.dominates(value.block, block) || !tree!.contains(block)) continue;
        found.push({ value, user, index: i, block });
      }
      passed[user.id] = 1;
    }
  }
  return found;
}
