/** Use lists, built on demand in two flat arrays. */
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { int32Table } from "../side_tables.ts";
import { defineAnalysis } from "./analysis.ts";

/** The users of value `v` are `users[start[v.id]]` up to `users[start[v.id + 1]]`, once for each operand. */
export interface Uses {
  readonly start: Int32Array;
  readonly users: readonly Inst[];
}

/** Scratch space, kept between calls. */
let pairs = new Int32Array(1 << 12);

function grow(length: number): void {
  const old = pairs;
  (pairs = new Int32Array(2 * length)).set(old);
}

/** Who uses each value. */
export const uses: (fn: Fn) => Uses = defineAnalysis("code", (fn) => findUses(fn, null));

/** The users that have a 1 in `slice`, by id, or all if there is none. */
export function findUses(fn: Fn, slice: Uint8Array | null): Uses {
  // One walk notes each use as two numbers, so that sorting them touches no instruction.
  const start = int32Table(fn.idLimit + 2), byId = new Array<Inst>(fn.idLimit);
  let count = 0;
  for (const block of fn.blocks) {
    for (let inst = block.first; inst !== null; inst = inst.next) {
      if (slice !== null && slice[inst.id] === 0) continue;
      const { id, operandCount } = inst;
      byId[id] = inst;
      if (count + 2 * operandCount > pairs.length) grow(count + 2 * operandCount);
      for (let i = operandCount - 1; i >= 0; i--) {
        start[(pairs[count++] = inst.operand(i).id) + 2]++;
        pairs[count++] = id;
      }
    }
  }
  for (let id = 2; id < start.length; id++) start[id] += start[id - 1];
  const users = new Array<Inst>(count >> 1);
  for (let at = 0; at < count; at += 2) users[start[pairs[at] + 1]++] = byId[pairs[at + 1]];
  return { start, users };
}
