/** Checks that each value is defined on every path to each of its uses. */
import { dominators } from "../analyses/dominators.ts";
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { checkGraph } from "./graph.ts";
import { checkedOperand } from "./violation.ts";

/** A use that its definition does not dominate. */
export interface EarlyUse {
  readonly value: Inst;
  readonly user: Inst;
  /** Where the value is needed: the user's block or, for a phi, the predecessor that the operand goes with. */
  readonly block: Block;
}

/**
 * The uses in reachable blocks that their definitions do not dominate. What is too broken to have an answer, such as
 * a use of a removed instruction, is left for `verify` to report.
 */
export function earlyUses(fn: Fn): EarlyUse[] {
  const found: EarlyUse[] = [];
  if (checkGraph(fn).length > 0) return found;
  const tree = fn.blocks.length > 1 ? dominators(fn) : null, passed = new Uint8Array(fn.idLimit);
  for (const home of tree?.preorder ?? fn.blocks) {
    let previous: Inst | null = null;
    for (let user = home.first; user !== null && user.previous === previous; previous = user, user = user.next) {
      const isPhi = user.op === Op.phi, count = user.operandCount;
      for (let i = 0; i < count; i++) {
        const value = checkedOperand(user, i), block = isPhi ? home.predecessors[i] : home;
        if (value === null || value.block === null || block === undefined) continue;
        if (value.block === block) {
          if (isPhi || passed[value.id] !== 0) continue;
        } else if (fn.blocks[value.block.id] !== value.block) continue;
        else if (tree!.dominates(value.block, block) || !tree!.contains(block)) continue;
        // A message quotes the whole instruction, so one for each operand of a long phi would take quadratic space.
        const last = found.at(-1);
        if (last?.user !== user || (!isPhi && last.value !== value)) found.push({ value, user, block });
      }
      passed[user.id] = 1;
    }
  }
  return found;
}
