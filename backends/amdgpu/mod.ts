/** The AMDGPU back end: assembly for gfx9 to gfx12, with kernel descriptors and metadata. */
import type { Fn } from "../../ir/function.ts";
import type { Module } from "../../ir/module.ts";
import { refuseGraphics } from "../../pipeline/compute_only.ts";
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
import { type Artifact, type Backend, defineBackend, type ModuleContext } from "../../pipeline/plugin.ts";
import { legalForTarget } from "./checks/legal.ts";
import { finishingStages, printModule } from "./finish.ts";
import { emptyProgram } from "./launch.ts";
import type { Program } from "./mir/program.ts";
import { machineSsa } from "./mir/ssa.ts";
import type { Stage } from "./mir/stage.ts";
import { type Target, targetFor, targetNames } from "./mir/target.ts";
import { prepare } from "./prepare/mod.ts";
import { type AmdgpuReflection, reflect } from "./reflection.ts";
import { schedule } from "./schedule/mod.ts";
import { select } from "./select/mod.ts";
import { runStages } from "./stages.ts";

export type { AmdgpuReflection };

/** AMDGPU assembly as text. */
export interface AmdgpuArtifact extends Artifact<AmdgpuReflection> {
  readonly code: string;
}

/** The stages, in order. The first fills a program from its source, and changes that too. */
export const stages: readonly Stage[] = [
  {
    name: "select",
    establishes: [machineSsa, legalForTarget],
    run(program) {
      prepare(program.source!, program);
      select(program.source!, program);
    },
  },
  schedule,
  ...finishingStages,
];

/** Small functions go through the stages together, until they have this many values. More would not fit the cache. */
const convoyValues = 4096;

/** The functions that have a body, an empty program for each, and the way to finish one. */
interface Job {
  readonly functions: readonly Fn[];
  readonly target: Target;
  readonly programs: Program[];
  /** Finishes the programs up to this one, and perhaps a few more. */
  finish(index: number): void;
}

function begin(module: Module, context: ModuleContext): Job {
  refuseGraphics(module, "amdgpu");
  const functions = module.functions.filter(({ blocks }) => blocks.length > 0), target = targetFor(context.target!);
  const programs = functions.map((fn) => emptyProgram(fn, target));
  let finished = 0;
  function finish(index: number): void {
    while (finished <= index) {
      const first = finished;
      let values = functions[finished++].idLimit;
      while (finished < functions.length && (values += functions[finished].idLimit) <= convoyValues) finished++;
      runStages(programs.slice(first, finished), stages, context, [legalForTarget]);
    }
  }
  return { functions, target, programs, finish };
}

/** The finished program of each function that has a body. */
export function compilePrograms(module: Module, context: ModuleContext): Program[] {
  const { programs, finish } = begin(module, context);
  finish(programs.length - 1);
  return programs;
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
