/** Copies some functions, and all that they call, into a module of their own. */
import { copyBody } from "../../ir/copy.ts";
import { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

/** Gives the values of a fresh copy the numbers that `printModule` would, so that messages agree with printed IR. */
function numberAsPrinted(fn: Fn): void {
  const unnamed: Inst[] = [fn.false, fn.true];
  let id = fn.params.length;
  fn.forEach((inst) => inst.type === Type.void ? unnamed.push(inst) : inst.id = id++);
  for (const value of unnamed) value.id = id++;
  fn.focus = null;
}

/** A fresh module with the functions at these indices and their callees, in their old order. */
export function extract(module: Module, roots: Iterable<number>): Module {
  const needed = new Set(roots);
  for (const index of needed) {
    module.functions[index].forEach((inst) => {
      if (inst.op === Op.call && inst.imm in module.functions) needed.add(inst.imm);
    });
  }
  const kept = [...needed].sort((x, y) => x - y), newIndex = new Map(kept.map((old, index) => [old, index]));
  const functions = kept.map((index) => {
    const source = module.functions[index];
    const copy = new Fn(source.name, source.kernel, source.params.map((param) => param.type), source.result);
    copyBody(source, copy, copy.params, (callee) => newIndex.get(callee) ?? kept.length);
    numberAsPrinted(copy);
    return copy;
  });
  return { ...module, functions };
}
