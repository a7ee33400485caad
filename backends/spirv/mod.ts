/** The SPIR-V back end: a binary module for Vulkan 1.2, with an entry point for each kernel or stage. */
import type { Module } from "../../ir/module.ts";
import { reflectData } from "../../ir/reflected_data.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { fitsHost } from "../../pipeline/invariants/fits_host.ts";
import { hostFloats } from "../../pipeline/invariants/host_floats.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { plainMemory } from "../../pipeline/invariants/plain_memory.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { type Artifact, type Backend, type Context, defineBackend } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { ExecutionMode, Spv } from "./enums.ts";
import { printKernel } from "./kernel.ts";
import { ModuleWriter } from "./module_writer.ts";
import { requirementsOf } from "./needs.ts";
import { defaultSpecialization, reflect, type SpirvReflection } from "./reflection.ts";

export type { ReflectedData } from "../../ir/reflected_data.ts";
export type { Binding, Requirements, Specialized, SpirvReflection } from "./reflection.ts";

/** A SPIR-V module, and how to launch each of its kernels. */
export interface SpirvArtifact extends Artifact<SpirvReflection> {
  readonly code: Uint8Array;
}

const requires = [dominance, scalar, noCalls, structured, fitsHost, hostFloats, plainMemory, uniqueBallots];

function emit(module: Module, context: Context): SpirvArtifact {
  const kernels = module.functions.filter((fn) => fn.kernel !== null && fn.blocks.length > 0);
  if (kernels.length === 0) throw new Refusal("there is no kernel, and a SPIR-V module needs an entry point");
  const defaults = defaultSpecialization(kernels.map((fn) => fn.kernel!).filter(({ stage }) => stage === undefined)),
    writer = new ModuleWriter(defaults, context.host.doubles !== false);
  const printed = kernels.map((fn) => printKernel(writer, fn, context));
  for (const { id, stage } of printed) {
    // The WorkgroupSize constant overrides this one, which is for tools that read no further.
    if (!stage) writer.executionModes.put(Spv.ExecutionMode, 5, id, ExecutionMode.LocalSize, defaults[0], 1, 1);
    for (const bits of writer.floatWidths) {
      writer.executionModes.put3(Spv.ExecutionMode, id, ExecutionMode.SignedZeroInfNanPreserve, bits);
      writer.executionModes.put3(Spv.ExecutionMode, id, ExecutionMode.RoundingModeRTE, bits);
    }
  }
  const data = module.data !== null && printed.some(({ usesData }) => usesData) ? reflectData(module.data) : null;
  const common = { requires: requirementsOf([...writer.needs]), defaults, data };
  return { code: writer.finish(), reflection: kernels.map((fn, index) => reflect(fn, printed[index], common)) };
}

/** The back end that writes SPIR-V for Vulkan 1.2. */
export function spirv(): Backend<typeof requires[number]["name"], SpirvArtifact> {
  return defineBackend({
    name: "spirv",
    summary: "Writes binary SPIR-V for Vulkan 1.2, with reflection.",
    extension: ".spv",
    binary: true,
    requires,
    emit,
  });
}
