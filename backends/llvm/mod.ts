/** The LLVM back end: text that LLVM 22 accepts, with opaque pointers. */
import type { Fn } from "../../ir/function.ts";
import { printGeneralModule } from "../../ir/general/print/module.ts";
import type { Kernel } from "../../ir/kernel.ts";
import type { Module } from "../../ir/module.ts";
import { refuseAmdForm, refuseGraphics } from "../../pipeline/compute_only.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { nearestRounding } from "../../pipeline/invariants/nearest_rounding.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { type Artifact, type Backend, type Context, defineBackend } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { compiledKernel, printScalarModule } from "./scalar/mod.ts";
import { missingLayouts, unprintable } from "./unprintable.ts";

/** A kernel's name and launch interface. */
export interface LlvmReflection extends Kernel {
  readonly name: string;
}

/** An LLVM module as text. */
export interface LlvmArtifact extends Artifact<LlvmReflection> {
  readonly code: string;
}

function reflect({ functions }: Module, launch: (fn: Fn) => Kernel): LlvmReflection[] {
  return functions.flatMap((fn) => fn.kernel === null ? [] : [{ name: fn.name, ...launch(fn) }]);
}

function emitGeneral(module: Module, context: Context): LlvmArtifact {
  const problems = unprintable(module);
  if (problems.length > 0) throw new Refusal(problems);
  for (const problem of missingLayouts(module)) context.warn(problem);
  return { code: printGeneralModule(module), reflection: reflect(module, (fn) => fn.kernel!) };
}

/** The back end that writes LLVM IR: a general module as it stands, and a scalar one as a module for amdgcn. */
export function llvmText(): Backend<"well-formed" | "dominance", LlvmArtifact> {
  return defineBackend({
    name: "llvm",
    summary: "Writes LLVM IR as text.",
    extension: ".ll",
    requires: [wellFormed, dominance],
    // LLVM has its own idea of where lanes meet again in unstructured flow, and miscompiles irreducible loops.
    prefers: [structured, nearestRounding],
    emit(module, context) {
      if (module.detail !== undefined) return emitGeneral(module, context);
      refuseGraphics(module, "llvm");
      module.functions.forEach(refuseAmdForm);
      return { code: printScalarModule(module, context), reflection: reflect(module, compiledKernel) };
    },
  });
}
