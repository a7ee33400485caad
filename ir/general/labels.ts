/** Which functions have a block whose address is taken. Such a block must stay, though no edge leads to it. */
import type { Fn } from "../function.ts";
import type { Module } from "../module.ts";
import type { Constant } from "./detail.ts";
import { General } from "./ops.ts";
import { spellName } from "./print/names.ts";

/** No pass takes the address of a block, so one search serves for as long as a module has the same functions. */
const known = new WeakMap<readonly Fn[], ReadonlySet<string>>();

/** The functions that `blockaddress` constants name, as they are spelt there. */
function search({ functions, detail }: Module): Set<string> {
  const found = new Set<string>(), constants = new Set<Constant>();
  for (const { value } of detail?.globals ?? []) if (value !== null) constants.add(value);
  for (const fn of functions) {
    fn.forEach((inst) => {
      for (let i = inst.operandCount - 1; i >= 0; i--) {
        if (inst.operand(i).op === General.constant) constants.add(inst.operand(i).detail!.constant!);
      }
    });
  }
  for (const constant of constants) {
    if (constant.kind === "splat") constants.add(constant.element);
    else if (constant.kind === "aggregate") constant.elements.forEach((element) => constants.add(element));
    else if (constant.kind === "expression") constant.operands.forEach((operand) => constants.add(operand));
    else if (constant.kind === "text") {
      const match = /^blockaddress\(@("[^"]*"|[^,]*),/.exec(constant.text);
      if (match !== null) found.add(match[1]);
    }
  }
  return found;
}

/** Whether anything in a module takes the address of one of a function's blocks. */
export function hasAddressedBlock({ detail }: Fn, module: Module): boolean {
  if (detail === null) return false;
  if (!known.has(module.functions)) known.set(module.functions, search(module));
  return known.get(module.functions)!.has(spellName(detail.name));
}
