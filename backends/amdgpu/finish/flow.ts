/** Forward dataflow over the linear graph, for facts of the form "this happened at least so long ago". */
import { uint8Table } from "../../../ir/side_tables.ts";
import type { MachineBlock } from "../mir/instruction.ts";

/** Facts as `256 * key + age`, in order. A key has at most one; where paths meet, the least age stands. */
export type Facts = readonly number[];

/** The oldest that a fact can be. */
export const MAX_AGE = 255;

/** A fact. */
export function fact(key: number, age: number): number {
  return key << 8 | Math.min(age, MAX_AGE);
}

/** There are few, and nearly in order, so this is much quicker than the library's. */
function sort(facts: number[]): void {
  for (let i = 1; i < facts.length; i++) {
    const next = facts[i];
    let at = i;
    for (; at > 0 && facts[at - 1] > next; at--) facts[at] = facts[at - 1];
    facts[at] = next;
  }
}

/** The facts of both, which is `known` itself if `more` adds nothing. */
function merge(known: Facts, more: Facts): Facts {
  if (more.length === 0) return known;
  if (known.length === 0) return more;
  const all: number[] = [];
  let grew = false;
  for (let i = 0, k = 0; i < known.length || k < more.length;) {
    const isNew = i === known.length || k < more.length && more[k] < known[i], next = isNew ? more[k++] : known[i++];
    if (all.length > 0 && all[all.length - 1] >> 8 === next >> 8) continue;
    all.push(next);
    grew ||= isNew;
  }
  return grew ? all : known;
}

/**
 * Visits each block until the facts at its start stop growing; its last visit has them all. `visit` gives the facts at
 * the block's end, in any order.
 */
export function flowForward(
  blocks: readonly MachineBlock[],
  atEntry: Facts,
  visit: (block: MachineBlock, facts: Facts) => number[],
): void {
  if (blocks.length === 1 && blocks[0].linearSuccessors.length === 0) return void visit(blocks[0], atEntry);
  const atStart = new Array<Facts>(blocks.length).fill([]), stale = uint8Table(blocks.length).fill(1);
  atStart[0] = atEntry;
  for (let first = 0; first >= 0; first = stale.indexOf(1)) {
    for (let id = first; id < blocks.length; id++) {
      if (stale[id] === 0) continue;
      stale[id] = 0;
      const atEnd = visit(blocks[id], atStart[id]);
      sort(atEnd);
      for (const next of blocks[id].linearSuccessors) {
        const merged = merge(atStart[next.id], atEnd);
        if (merged !== atStart[next.id]) stale[next.id] = 1;
        atStart[next.id] = merged;
      }
    }
  }
}
