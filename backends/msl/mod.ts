/** The MSL back end: Metal Shading Language 3 for Apple's GPUs, with an entry point for each kernel or stage. */
import { launchShape } from "../../ir/kernel.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { reflectData } from "../../ir/reflected_data.ts";
import type { Host } from "../../pipeline/host.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { finiteLoops } from "../../pipeline/invariants/finite_loops.ts";
import { fitsHost } from "../../pipeline/invariants/fits_host.ts";
import { hostFloats } from "../../pipeline/invariants/host_floats.ts";
import { outlinedFloats } from "../../pipeline/invariants/outlined_floats.ts";
import { plainMemory } from "../../pipeline/invariants/plain_memory.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { type Artifact, type Backend, defineBackend } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { ModuleWriter } from "./function_writer.ts";
import { printFunction, printKernel } from "./functions.ts";
import { functionNames } from "./names.ts";
import { type MslReflection, simdWidth } from "./reflection.ts";

export type { MslBinding, MslBuffer, MslReflection } from "./reflection.ts";

/** MSL source, and how to launch each of its kernels. */
export interface MslArtifact extends Artifact<MslReflection> {
  readonly code: string;
}

/** An Apple GPU, as MSL shows it. */
export const metalHost: Host = {
  subgroupSize: simdWidth,
  fusedMultiplyAdd: true,
  floatAtomicAdd: true,
  f32Denormals: "unknown",
  f64Denormals: "kept",
  doubles: false,
  atomics64: "extremes",
  narrowAccesses: true,
};

const requires = [dominance, scalar, structured, fitsHost, hostFloats, plainMemory, finiteLoops];

/** Fast math is Metal's default, and even its safe mode fuses a product with a sum. */
const preamble = `#include <metal_stdlib>
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
using namespace metal;`;

/** The indices of the functions that the kernels call. */
function calledFunctions({ functions }: Module): number[] {
  const called = new Set<number>();
  for (const inst of functions.flatMap((fn) => fn.kernel === null ? [] : fn.find(Op.call))) {
    const { name, blocks, kernel } = functions[inst.imm];
    if (blocks.length === 0 || kernel !== null) {
      throw new Refusal({
        message: `cannot call ${name}, which ${kernel === null ? "has no body" : "is a kernel"}`,
        inst,
      });
    }
    called.add(inst.imm);
  }
  return [...called].sort((x, y) => x - y);
}

function emit(module: Module): MslArtifact {
  const { functions } = module, names = functionNames(functions), writer = new ModuleWriter(names);
  const callees = calledFunctions(module).map((index) => printFunction(writer, functions[index], names[index]));
  const kernels = functions.flatMap((fn, index) =>
    fn.kernel === null || fn.blocks.length === 0 ? [] : [{ fn, index, ...printKernel(writer, fn, names[index]) }]
  );
  if (kernels.length === 0) throw new Refusal("there is no kernel, and a Metal library needs an entry point");
  let data: MslReflection["data"] | undefined;
  const reflection = kernels.map(({ fn, index, binding }): MslReflection => {
    const kernel = fn.kernel!, usesData = module.data !== null && binding.buffers.some(({ holds }) => holds === "data");
    return {
      format: "crosslane-msl",
      version: 1,
      name: fn.name,
      entryPoint: names[index],
      languageVersion: writer.usesMemoryModel ? "3.2" : writer.usesTextureAtomics ? "3.1" : "3.0",
      gpuFamily: writer.usesAtomics64 ? "apple9" : "apple7",
      ...binding,
      ...launchShape(kernel),
      data: usesData ? data ??= reflectData(module.data!) : null,
      ...kernel.resources && { resources: kernel.resources },
    };
  });
  const parts = [preamble, ...writer.helpers.values(), ...callees, ...kernels.map(({ text }) => text)];
  return { code: `${parts.join("\n\n")}\n`, reflection };
}

/** The back end that writes Metal Shading Language. It fits the code to {@link metalHost}, whatever host it is given. */
export function msl(): Backend<typeof requires[number]["name"], MslArtifact> {
  return defineBackend({
    name: "msl",
    summary: "Writes Metal Shading Language 3, with reflection.",
    extension: ".metal",
    requires,
    prefers: [outlinedFloats],
    host: () => metalHost,
    emit,
  });
}
