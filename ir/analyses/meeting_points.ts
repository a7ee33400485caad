/** Where the lanes that run a block are next all together, by the order of `loops.ts`. */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { defineAnalysis } from "./analysis.ts";
import { loops } from "./loops.ts";

/**
 * By block id: the first later block of the same loop that all its lanes reach in the same iteration. Null if some may
 * first return, leave the loop or go round it. Other lanes may join them there.
 */
export const meetingPoints: (fn: Fn) => readonly (Block | null)[] = defineAnalysis("graph", (fn) => {
  const { order, position, loopOf } = loops(fn), points = fn.blocks.map((): Block | null => null);
  // For a branch, the walk follows its lanes in order. `waiting` holds the positions that they have got to, sorted down.
  const waiting: number[] = [];
  const wait = (at: number): void => {
    let index = waiting.length;
    while (index > 0 && waiting[index - 1] < at) index--;
    if (index > 0 && waiting[index - 1] === at) return;
    for (let i = waiting.push(at) - 1; i > index; i--) waiting[i] = waiting[i - 1];
    waiting[index] = at;
  };
  const maxWaiting = 64;
  for (let start = order.length - 1; start >= 0; start--) {
    const from = order[start], loop = loopOf[from.id], limit = loop?.end ?? order.length;
    waiting.length = 0;
    for (let at = start; waiting.length < maxWaiting; at = waiting.pop()!) {
      const block = order[at], level = loopOf[block.id] === loop;
      if (at > start && level && waiting.length === 0) {
        points[from.id] = block;
        break;
      }
      const known = points[block.id];
      // A block of this loop whose own lanes never meet has the same effect on these.
      if (at > start && level && known === null) break;
      const next = known !== null && position[known.id] <= (waiting.at(-1) ?? limit) ? [known] : block.successors;
      let leaves = next.length === 0;
      for (const { id } of next) {
        if (position[id] <= start || position[id] >= limit) leaves = true;
        else if (position[id] > at) wait(position[id]);
      }
      if (leaves || waiting.length === 0) break;
    }
  }
  return points;
});
