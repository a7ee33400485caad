/** Finds the groups of functions that call one another, and replaces each way into one with a stack machine. */
import { components } from "../../ir/analyses/components.ts";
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

/** Replaces each recursive function that is called from outside its group. */
export function removeRecursion(functions: Fn[], target: Target, warn: (problem: Problem) => void): void {
  const calls = functions.map((fn) => fn.find(Op.call)), entered = functions.map(({ kernel }) => kernel !== null);
  if (calls.every(({ length }) => length === 0)) return;
  const kernels = functions.map((_, id) => ({ id })).filter(({ id }) => entered[id]);
  const groupOf = components(functions.length, kernels, ({ id }) => calls[id].map(({ imm }) => ({ id: imm })));
  // Callees come first, and what the kernels do not call is in none.
  const groups: number[][] = [];
  groupOf.forEach((id, member) => id > 0 && (groups[id] ??= []).push(member));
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
  const name = String(callee.name), declared = byName.get(name)?.detail?.attributes.has("convergent") ?? false;
  return crossLaneWords.test(name) || (declared && name.startsWith("llvm."));
}
