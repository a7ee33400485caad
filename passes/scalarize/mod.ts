/**
 * Rebuilds each general kernel from core ops on scalars, and drops the rest of the module. `pieces.ts` says how each
 * type is held.
 *
 * ```
 * %p = getelementptr <2 x i24>, ptr addrspace(1) %in, i64 %i      %p = add %in, (shl %i, 3)
 * %v = add <2 x i24> %a, %b                                   →   %v0 = and (add %a0, %b0), 0xffffff
 *                                                                 %v1 = and (add %a1, %b1), 0xffffff
 * ```
 */
import { LayoutError } from "../../ir/general/layout.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { noGeneric } from "../../pipeline/invariants/no_generic.ts";
import { orderedWaves } from "../../pipeline/invariants/ordered_waves.ts";
import { scalarValues } from "../../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { Globals } from "./globals.ts";
import { rebuildKernel } from "./kernel.ts";
import { Lowering } from "./lowering.ts";
import { Flattener } from "./pieces.ts";
import { allowedErrors } from "./precision.ts";
import { Target } from "../../ir/general/target.ts";

/** The pass `scalarize`. */
export const scalarize: Pass<
  "dominance" | "no-calls",
  "scalar-values",
  "unique-ballots" | "ordered-waves" | "no-generic"
> = definePass({
  name: "scalarize",
  summary: "Rebuilds each LLVM kernel from core ops on scalars, with its arguments and globals laid out in memory.",
  requires: [dominance, noCalls],
  establishes: [scalarValues],
  breaks: [uniqueBallots, orderedWaves, noGeneric],
  runModule(module, { warn, host }) {
    const { detail } = module;
    if (detail === undefined) return false;
    const kernels = module.functions.filter((fn) => fn.kernel !== null && fn.blocks.length > 0);
    if (kernels.length === 0) {
      throw new Refusal({
        message: "the module has no kernel",
        help: "mark a function `amdgpu_kernel` or `ptx_kernel`",
      });
    }
    let cx: Lowering | undefined;
    try {
      const target = new Target(detail, kernels[0]), globals = new Globals(detail);
      const defined = new Set(module.functions.filter((fn) => fn.blocks.length > 0).map((fn) => fn.detail!.name));
      const flattener = new Flattener(target), allowedError = allowedErrors(detail);
      const facts = { module: detail, defined, target, globals, flattener, allowedError, warn, host, amd: module.amd };
      module.functions = kernels.map((kernel) => rebuildKernel(cx = new Lowering(kernel, facts)));
      module.data = globals.data;
    } catch (error) {
      throw error instanceof LayoutError ? new Refusal({ inst: cx?.current, message: error.message }) : error;
    }
    delete module.detail;
    return true;
  },
});
