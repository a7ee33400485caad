/** The AMDGPU back end: assembly for gfx9 to gfx12, with kernel descriptors and metadata. */
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { entryPoints } from "../../pipeline/invariants/entry_points.ts";
import { nearestRounding } from "../../pipeline/invariants/nearest_rounding.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { noDemote } from "../../pipeline/invariants/no_demote.ts";
import { noGeneric } from "../../pipeline/invariants/no_generic.ts";
import { orderedWaves } from "../../pipeline/invariants/ordered_waves.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { structured } from "../../pipeline/invariants/structured.ts";
import { wideWaves } from "../../pipeline/invariants/wide_waves.ts";
import { type Artifact, type Backend, defineBackend } from "../../pipeline/plugin.ts";
import { printModule } from "./finish.ts";
import { begin } from "./job.ts";
import { targetFor, targetNames } from "./mir/target.ts";
import { type AmdgpuReflection, reflect } from "./reflection.ts";

export type { AmdgpuReflection };

/** AMDGPU assembly as text. */
export interface AmdgpuArtifact extends Artifact<AmdgpuReflection> {
  readonly code: string;
}

const requires = [
  dominance,
  entryPoints,
  scalar,
  noCalls,
  noGeneric,
  orderedWaves,
  noDemote,
  structured,
  wideWaves,
  nearestRounding,
];

/** The back end that writes AMDGPU assembly, for the processor that the option `target` names. */
export function amdgpu(): Backend<typeof requires[number]["name"], AmdgpuArtifact> {
  return defineBackend({
    name: "amdgpu",
    summary: "Writes AMDGPU assembly.",
    extension: ".s",
    requires,
    targets: targetNames,
    host: (_given, target) => ({
      subgroupSize: targetFor(target!).generation.waveSizes[0],
      fusedMultiplyAdd: true,
      floatAtomicAdd: false,
      f32Denormals: "kept",
      f64Denormals: "kept",
      directedRounding: true,
      amdGeneration: targetFor(target!).major,
    }),
    emit(module, context): AmdgpuArtifact {
      const { functions, target, programs, finish } = begin(module, context);
      const code = printModule(programs, module.data, target, finish);
      return { code, reflection: reflect(programs, functions) };
    },
  });
}
