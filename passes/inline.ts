/**
 * Replaces every call with a copy of its callee, and drops the functions that are not kernels. A module with no
 * kernels keeps its functions, each with its own calls inlined. In a general module it inlines what `lower-calls` has
 * made a core call, and keeps a declaration of each function that is still named.
 *
 * ```
 * ^0: %y = call @abs(%x)      ^0: jump ^1
 *     store global %p, %y     ^1: %n = slt %x, 0;  branch %n, ^2, ^3
 *                             ^2: %m = sub 0, %x;  jump ^4
 *                             ^3: jump ^4
 *                             ^4: %y = phi [%m, ^2], [%x, ^3];  store global %p, %y
 * ```
 *
 * The copy has one way in, and all its returns lead to one block, which a wave reaches only after the whole copy. So
 * the lanes that made the call go on together, as they did before. Callees are copied from the top down and never
 * expanded themselves, so the work is that of writing the output.
 */
import type { Block } from "../ir/block.ts";
import { Builder } from "../ir/builder.ts";
import { copyBody } from "../ir/copy.ts";
import { Fn } from "../ir/function.ts";
import type { Name } from "../ir/general/detail.ts";
import { References } from "../ir/general/references.ts";
import type { Inst } from "../ir/instruction.ts";
import { maxInstructions } from "../ir/limits.ts";
import type { Module } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { maskType, Type, typeNames } from "../ir/types.ts";
import { noCalls } from "../pipeline/invariants/no_calls.ts";
import { uniqueBallots } from "../pipeline/invariants/unique_ballots.ts";
import { wellFormed } from "../pipeline/invariants/well_formed.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";
import { Refusal } from "../pipeline/refusal.ts";

/** Inlines all calls. It refuses recursion, external callees, and a result of over {@link maxInstructions}. */
export const inline: Pass<"well-formed", "no-calls", "unique-ballots"> = definePass({
  name: "inline",
  summary: "Replaces every call with a copy of its callee, and drops the functions that are left unused.",
  requires: [wellFormed],
  establishes: [noCalls],
  breaks: [uniqueBallots],
  runModule(module) {
    const { functions } = module, kernels = functions.filter((fn) => fn.kernel !== null);
    if (kernels.length === functions.length && kernels.every((fn) => fn.find(Op.call).length === 0)) return false;
    if (module.detail !== undefined && functions.every((fn) => fn.find(Op.call).length === 0)) return false;
    const roots = kernels.length > 0 ? kernels : functions, surveys = functions.map(survey);
    const callers = checkedCallers(module, surveys, kernels.length > 0);
    for (const index of callers) inlineAll(functions[index], surveys[index].calls, module);
    if (roots.length < functions.length) module.functions = [...roots, ...declarations(module, roots)];
    return callers.length > 0 || roots.length < functions.length;
  },
});

/** The other functions of a general module that the kernels call or point to, without their bodies. */
function declarations({ functions, detail }: Module, kernels: readonly Fn[]): Fn[] {
  if (detail === undefined) return [];
  const named = new Set<Name>();
  const references = new References(
    new Map(detail.globals.map((global) => [global.name, global])),
    (name) => named.add(name),
  );
  for (const kernel of kernels) kernel.forEach((inst) => references.searchOperands(inst));
  return functions.filter((fn) => fn.kernel === null && named.has(fn.detail!.name)).map((fn) => {
    if (fn.blocks.length === 0) return fn;
    const declaration = new Fn(fn.name, null, fn.params.map(({ type }) => type), fn.result);
    declaration.detail = { ...fn.detail!, prefix: "", suffix: "" };
    return declaration;
  });
}

/** A function's calls, in order, and its size. */
interface Survey {
  readonly calls: Inst[];
  /** Its instructions; once it has been walked, with those that inlining will add. */
  size: number;
  state: "new" | "open" | "walked";
  /** How many of its calls the walk has followed. */
  followed: number;
}

/** What a block costs in memory, counted in instructions. */
const blockWeight = 4;

function survey(fn: Fn): Survey {
  const calls: Inst[] = [];
  let size = fn.blocks.length * blockWeight;
  for (const block of fn.blocks) {
    for (let inst = block.first; inst !== null; inst = inst.next) {
      size += inst.list === null ? 1 : 1 + (inst.list.length >> 3);
      if (inst.op === Op.call) calls.push(inst);
    }
  }
  return { calls, size, state: "new", followed: 0 };
}

/** Walks the call graph before anything changes, and gives the functions to inline into, callees first. */
function checkedCallers({ functions }: Module, surveys: Survey[], onlyKernels: boolean): number[] {
  const callers: number[] = [];
  let growth = 0;
  functions.forEach((root, rootIndex) => {
    if (surveys[rootIndex].state !== "new" || (onlyKernels && root.kernel === null)) return;
    for (const path = [rootIndex]; path.length > 0;) {
      const index = path[path.length - 1], caller = surveys[index], inst = caller.calls[caller.followed];
      caller.state = inst === undefined ? "walked" : "open";
      if (inst === undefined) {
        path.pop();
        if (caller.calls.length > 0 && (path.length === 0 || !onlyKernels)) callers.push(index);
        continue;
      }
      const { name, blocks } = functions[inst.imm], callee = surveys[inst.imm];
      if (blocks.length === 0) throw new Refusal({ inst, message: `cannot inline ${name}, which has no body` });
      if (callee.state === "open") {
        throw new Refusal({ inst, message: `cannot inline ${name}, which is recursive`, help: "rewrite it as a loop" });
      }
      if (callee.state === "new") {
        path.push(inst.imm);
        continue;
      }
      caller.followed++;
      caller.size += callee.size + blockWeight;
      if (path.length === 1 || !onlyKernels) growth += callee.size + blockWeight;
      if (growth > maxInstructions) {
        throw new Refusal({ inst, message: `inlining ${name} would add over ${maxInstructions} instructions in all` });
      }
    }
  });
  return callers;
}

/** Taking the calls from last to first means that splitting a block moves each instruction once. */
function inlineAll(fn: Fn, calls: Inst[], module: Module): void {
  const mask = fn.kernel === null ? null : maskType(fn.kernel.waveSize);
  while (calls.length > 0) {
    const call = calls.pop()!, callee = module.functions[call.imm];
    for (const block of inlineCall(call, callee)) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (inst.op === Op.call) calls.push(inst);
        if (inst.op.result !== "mask" || mask === null || inst.type === mask) continue;
        const message = `${callee.name} takes an ${typeNames[inst.type]} ballot, but the kernel's wave has ` +
          `${fn.kernel!.waveSize} lanes`;
        throw new Refusal({ inst, message });
      }
    }
  }
}

/** Gives the blocks of the copy. */
function inlineCall(call: Inst, callee: Fn): Block[] {
  const head = call.block!, { fn } = head, b = new Builder(fn), results: Inst[] = [];
  const body = copyBody(callee, fn, callee.params.map((_, i) => call.operand(i))), rest = fn.splitBefore(call.next!);
  for (const block of body) {
    const exit = block.last!;
    if (exit.op !== Op.return) continue;
    if (call.type !== Type.void) results.push(exit.operand(0));
    b.before(exit).jump(rest);
    fn.remove(exit);
  }
  b.before(call).jump(body[0]);
  if (call.type === Type.void) fn.remove(call);
  else if (results.length > 1) fn.replace(call, b.phi(rest, call.type, results));
  // A callee may never return; and in unreachable code, a call may be its own argument.
  else fn.replace(call, results.length === 0 || results[0] === call ? fn.undef(call.type) : results[0]);
  return body;
}
