/** Which calls only compute a value from their arguments. */
import type { Name } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Module } from "../../ir/module.ts";

/** LLVM knows these to be pure however they are declared. */
const pureIntrinsic = new RegExp(`^llvm\\.(${
  [
    "abs|[su](min|max|cmp)|bitreverse|bswap|ctpop|ctlz|cttz|fsh[lr]|[su](add|sub|mul)\\.with\\.overflow",
    "[su](add|sub|shl)\\.sat|fpto[su]i\\.sat|expect|ptrmask|vector\\.(reduce|reverse)|is\\.fpclass|canonicalize",
    "fabs|copysign|sqrt|fma|fmuladd|(min|max)(num|imum|imumnum)|floor|ceil|trunc|nearbyint|(ll?)?(rint|round)|roundeven",
    "a?(sin|cos|tan)|(sin|cos|tan)h|atan2|powi?|(exp|log)(2|10)?|ldexp|frexp",
  ].join("|")
})(\\.|$)`);

/** The name of the function that a general call names directly; else null. */
export function calleeName(inst: Inst): Name | null {
  const constant = inst.op === General.call ? inst.operand(0).detail?.constant : null;
  return constant?.kind === "global" ? constant.name : null;
}

function promisesPurity(attributes: ReadonlyMap<string, string>): boolean {
  const has = (key: string): boolean => attributes.has(key);
  const returns = has("speculatable") || (has("nounwind") && has("willreturn"));
  return (has("readnone") || has("memory(none)")) && returns && !has("convergent") && !has("noduplicate");
}

/** A test for the calls of a module that touch no memory, always return, and see no other lane. */
export function pureCalls({ functions }: Module): (inst: Inst) => boolean {
  const declared = new Set(
    functions.flatMap(({ detail }) => detail && promisesPurity(detail.attributes) ? [detail.name] : []),
  );
  return (inst) => {
    const name = calleeName(inst);
    if (name === null || inst.detail!.call!.bundles.length > 0 || inst.detail!.call!.tail === "musttail") return false;
    return declared.has(name) || pureIntrinsic.test(`${name}`);
  };
}
