/** Use lists, built on demand in two flat arrays. */
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { defineAnalysis } from "./analysis.ts";

/** The users of value `v` are `users[start[v.id]]` up to `users[start[v.id + 1]]`, once for each operand. */
export interface Uses {
  readonly start: Int32Array;
  readonly users: readonly Inst[];
}

/** Who uses each value. */
export const uses: (fn: Fn) => Uses = defineAnalysis("code", (fn) => {
  const start = new Int32Array(fn.idLimit + 2);
  fn.forEach((inst) => {
    for (let i = inst.operandCount - 1; i >= 0; i--) start[inst.operand(i).id + 2]++;
  });
  for (let id = 2; id < start.length; id++) start[id] += start[id - 1];
  const users = new Array<Inst>(start[start.length - 1]);
  fn.forEach((inst) => {
    for (let i = inst.operandCount - 1; i >= 0; i--) users[start[inst.operand(i).id + 1]++] = inst;
  });
  return { start, users };
});
