/** The LLVM back end: text that LLVM 22 accepts, with opaque pointers. */
import { printGeneralModule } from "../../ir/general/print/module.ts";
import type { Kernel } from "../../ir/kernel.ts";
import type { Module } from "../../ir/module.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { type Artifact, type Backend, defineBackend } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { unprintable } from "./unprintable.ts";

/** A kernel's name and launch interface. */
export interface LlvmReflection extends Kernel {
  readonly name: string;
}

/** An LLVM module as text. */
export interface LlvmArtifact extends Artifact<LlvmReflection> {
  readonly code: string;
}

function emit(module: Module): LlvmArtifact {
  if (module.detail === undefined) throw new Refusal("only a module from LLVM IR can be written as LLVM IR");
  const problems = unprintable(module);
  if (problems.length > 0) throw new Refusal(problems);
  const reflection = module.functions.flatMap(({ name, kernel }) => kernel === null ? [] : [{ name, ...kernel }]);
  return { code: printGeneralModule(module), reflection };
}

/** The back end that writes LLVM IR: a general module as it stands, and a scalar one as a module for amdgcn. */
export function llvmText(): Backend<"well-formed" | "dominance", LlvmArtifact> {
  return defineBackend({
    name: "llvm",
    summary: "Writes LLVM IR as text.",
    extension: ".ll",
    requires: [wellFormed, dominance],
    emit,
  });
}
