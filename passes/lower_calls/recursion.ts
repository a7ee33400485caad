/** Finds the groups of functions that call one another, and replaces each way into one with a stack machine. */
import type { Fn } from "../../ir/function.ts";
import type { Name } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import { constantOf } from "../../ir/general/references.ts";
import type { Target } from "../../ir/general/target.ts";
import type { Inst } from "../../ir/instruction.ts";
import { maxInstructions } from "../../ir/limits.ts";
import { Op } from "../../ir/ops.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import { Machine } from "./machine.ts";

/** The words in the names of the functions that work across lanes, for those whose declaration does not say so. */
const crossLaneWords =
  /barrier|\.bar\.|ballot|vote|shfl|match\.|redux|activemask|(read|first|write|perm)lane|permute|swizzle|dpp|wave\.reduce|amdgcn\.[if]cmp|_wf/;

/** The strongly connected groups that the kernels reach, callees first (Tarjan). */
function groupsOf(functions: readonly Fn[], calls: readonly Inst[][]): number[][] {
  const groups: number[][] = [], open: number[] = [], done = 0x7fffffff;
  // A function's number is its height on `open`, plus one.
  const number = new Int32Array(functions.length), lowest = number.slice(), followed = number.slice();
  functions.forEach(({ kernel }, root) => {
    for (const path = kernel === null || number[root] > 0 ? [] : [root]; path.length > 0;) {
      const caller = path[path.length - 1], callee = calls[caller][followed[caller]]?.imm;
      if (number[caller] === 0) number[caller] = lowest[caller] = open.push(caller);
      if (callee === undefined) {
        path.pop();
        if (lowest[caller] < number[caller]) continue;
        groups.push(open.splice(number[caller] - 1));
        for (const member of groups[groups.length - 1]) lowest[member] = done;
      } else if (number[callee] === 0) {
        path.push(callee);
      } else {
        lowest[caller] = Math.min(lowest[caller], lowest[callee]);
        followed[caller]++;
      }
    }
  });
  return groups;
}

/** Replaces each recursive function that is called from outside its group. */
export function removeRecursion(functions: Fn[], target: Target, warn: (problem: Problem) => void): void {
  const calls = functions.map((fn) => fn.find(Op.call)), groups = groupsOf(functions, calls);
  const groupOf = new Int32Array(functions.length), entered = functions.map(({ kernel }) => kernel !== null);
  groups.forEach((group, id) => group.forEach((member) => groupOf[member] = id));
  const cycles = groups.map((group, id): Inst | undefined => {
    const all = group.flatMap((member) => calls[member]);
    for (const { imm } of all) if (groupOf[imm] !== id) entered[imm] = true;
    return all.find(({ imm }) => groupOf[imm] === id);
  });
  if (cycles.every((call) => call === undefined)) return;
  const byName = new Map(functions.map((fn) => [fn.detail!.name, fn])), crossLane: (Inst | undefined)[] = [];
  let growth = 0;
  groups.forEach((group, id) => {
    for (const member of group) {
      crossLane[id] ??= functions[member].find(General.call).find((call) => worksAcrossLanes(call, byName));
      for (const { imm } of calls[member]) crossLane[id] ??= crossLane[groupOf[imm]];
    }
    const inst = cycles[id];
    if (inst === undefined) return;
    const { name } = functions[inst.imm], members = new Map(group.map((member) => [member, functions[member]]));
    if (crossLane[id] !== undefined) {
      const message = `this works across lanes, and ${name}, which is recursive, reaches it`;
      throw new Refusal({ inst: crossLane[id], message, help: "rewrite the recursion as a loop" });
    }
    for (const entry of group.filter((member) => entered[member])) {
      const { fn, depth } = new Machine(members, entry, target);
      functions[entry] = fn;
      if ((growth += fn.idLimit) > maxInstructions) {
        throw new Refusal({ inst, message: `the recursive functions would take over ${maxInstructions} instructions` });
      }
      warn({ inst, message: `${name} may recurse, and has stack for ${depth} levels; a lane that goes deeper traps` });
    }
  });
}

function worksAcrossLanes(call: Inst, byName: ReadonlyMap<Name, Fn>): boolean {
  const callee = constantOf(call.operand(0));
  if (callee?.kind !== "global") return false;
  // Clang marks every other function `convergent`, whatever it does.
  const name = String(callee.name), declared = byName.get(name)?.detail!.attributes.has("convergent") ?? false;
  return crossLaneWords.test(name) || (declared && name.startsWith("llvm."));
}
