/**
 * Makes every call of a defined function one that `inline` can take, and drops all that the kernels do not reach.
 *
 * | the input has            | it becomes                                                                   |
 * | ------------------------ | ---------------------------------------------------------------------------- |
 * | a call, or of an alias   | a core `call`                                                                |
 * | `invoke`                 | a call and a jump, since nothing on a GPU throws                             |
 * | a `byval` argument       | a copy in a slot of the caller                                               |
 * | variadic arguments       | a slot of the caller, whose address is one more argument                     |
 * | a call through a pointer | a choice among the functions of its type whose address the kernels can reach |
 * | recursion                | a loop with a stack in private memory                                        |
 */
import type { ModuleDetail, Name } from "../../ir/general/detail.ts";
import { LayoutError } from "../../ir/general/layout.ts";
import { Target } from "../../ir/general/target.ts";
import { withTrailer } from "../../ir/general/trailer.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { Linker } from "./linker.ts";
import { removeRecursion } from "./recursion.ts";
import { numberSlots } from "./stack.ts";

/** The pass `lower-calls`. */
export const lowerCalls: Pass<"dominance", never, "no-calls"> = definePass({
  name: "lower-calls",
  summary: "Makes LLVM's calls direct ones with no recursion, and drops what the kernels do not reach.",
  requires: [dominance],
  breaks: [noCalls],
  runModule(module, { warn }) {
    const { detail } = module, kernels = module.functions.filter((fn) => fn.kernel !== null && fn.blocks.length > 0);
    if (detail === undefined || kernels.length === 0) return false;
    if (detail.globals.some(({ name, value }) => name === "llvm.global_ctors" && value?.kind === "aggregate")) {
      warn({ message: "the constructors in @llvm.global_ctors are not run" });
    }
    let linker: Linker | undefined;
    try {
      const target = new Target(detail, kernels[0]);
      linker = new Linker(module.functions, detail, target, warn);
      linker.link(kernels);
      module.functions = linker.functions;
      module.detail = withOnly(detail, linker.named);
      removeRecursion(module.functions, target, warn);
      numberSlots(module.functions);
    } catch (error) {
      throw error instanceof LayoutError ? new Refusal({ inst: linker?.current, message: error.message }) : error;
    }
    return true;
  },
});

/** The trailer is passed on unread, since a front end may put it together only when asked. */
function withOnly(detail: ModuleDetail, names: ReadonlySet<Name>): ModuleDetail {
  const { triple, dataLayout, types, header, flags } = detail;
  const globals = detail.globals.filter(({ name }) => names.has(name));
  return withTrailer({ triple, dataLayout, types, globals, header, flags }, () => detail.trailer);
}
