/**
 * Gives a kernel record, with the wave that LLVM would choose for the target, to each shader and, in a module with no kernel
 * and no shader, to each function that other modules can call. `scalarize` then takes its arguments from registers.
 */
import type { Fn } from "../ir/function.ts";
import { kernel } from "../ir/kernel.ts";
import { entryPoints, isShader, registersFor } from "../pipeline/invariants/entry_points.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";
import { Refusal } from "../pipeline/refusal.ts";

/** The conventions that LLVM treats as C's on AMDGPU. */
const plainConventions = ["", "ccc", "fastcc", "coldcc"];

const isVisible = ({ detail }: Fn): boolean => !/\b(internal|private|available_externally)\b/.test(detail!.prefix);

/** The pass `enter-functions`. */
export const enterFunctions: Pass<never, "entry-points", never> = definePass({
  name: "enter-functions",
  summary: "Holds AMD's shaders, and the functions of a module that has no kernel, as kernels.",
  establishes: [entryPoints],
  runModule(module, { host }) {
    const defined = module.functions.filter((fn) => fn.detail !== null && fn.blocks.length > 0);
    const isLibrary = defined.every((fn) => fn.kernel === null && !isShader(fn));
    for (const fn of defined.filter(isLibrary ? isVisible : isShader)) {
      const { convention, attributes } = fn.detail!;
      if (!isShader(fn) && !plainConventions.includes(convention)) {
        throw new Refusal({ fn, message: `the calling convention \`${convention}\` is not supported` });
      }
      const isWide = /\+wavefrontsize64\b/.test(attributes.get("target-features") ?? "");
      fn.kernel = kernel({ waveSize: isWide ? 64 : host.subgroupSize, registers: registersFor(convention) });
    }
  },
});
