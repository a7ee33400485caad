/** The two steps from a general function to the form that GPU back ends and most passes work on. */
import type { Fn } from "../../ir/function.ts";
import { generalOps } from "../../ir/general/ops.ts";
import { Op } from "../../ir/ops.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

function generalParts(fn: Fn): Problem[] {
  const [inst] = fn.hasHadGeneralOps ? fn.find(...generalOps) : [];
  if (inst !== undefined) return [{ inst, message: "is an LLVM instruction" }];
  return fn.detail === null ? [] : [{ message: "it is a general function" }];
}

function unplacedSlots(fn: Fn): Problem[] {
  return fn.find(Op.slot).map((inst) => ({ inst, message: "has no address yet", help: "`place-slots` gives it one" }));
}

/** Stack slots may still be there, as `slot` ops. */
export const scalarValues: Invariant<"scalar-values"> = defineInvariant({
  name: "scalar-values",
  summary: "Every value is a scalar, and every op a core one.",
  check: generalParts,
});

/** What machine code is lifted to, and LLVM IR lowered to. */
export const scalar: Invariant<"scalar"> = defineInvariant({
  name: "scalar",
  summary: "Every value is a scalar, every op is a core one, and every stack slot has its address.",
  check: (fn) => [...generalParts(fn), ...unplacedSlots(fn)],
});
