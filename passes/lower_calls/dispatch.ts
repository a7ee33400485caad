/** A call through a pointer goes to a function that compares the pointer with each possible callee's address. */
import { Fn } from "../../ir/function.ts";
import { GeneralBuilder } from "../../ir/general/builder.ts";
import type { Name } from "../../ir/general/detail.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Type } from "../../ir/types.ts";

/** A possible callee: its name, and its index in the module. */
export interface Candidate {
  readonly name: Name;
  readonly index: number;
}

/** A dispatcher with no body yet. Its operands are the pointer and then the arguments. */
export function declareDispatcher(name: string, operands: readonly Inst[], result: Type): Fn {
  const fn = new Fn(name, null, operands.map(({ type }) => type), result);
  fn.detail = { name, prefix: "internal", suffix: "", variadic: false, convention: "", attributes: new Map() };
  return fn;
}

/** Gives a dispatcher its body. A pointer that is none of the candidates traps. */
export function defineDispatcher(fn: Fn, candidates: readonly Candidate[], origin: number): void {
  const b = new GeneralBuilder(fn).atEnd(fn.addBlock()), [pointer, ...operands] = fn.params;
  b.origin = origin;
  for (const { name, index } of candidates) {
    const found = fn.addBlock(), next = fn.addBlock();
    b.branch(b.compare("eq", pointer, fn.generalConstant({ type: pointer.type, kind: "global", name })), found, next);
    const call = b.atEnd(found).call(index, fn.result, [...operands]);
    b.return(fn.result === Type.void ? undefined : call);
    b.atEnd(next);
  }
  b.unreachable();
}
