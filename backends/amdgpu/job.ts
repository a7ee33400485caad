/** Takes the functions of a module through the back end's stages. */
import type { Fn } from "../../ir/function.ts";
import type { Module } from "../../ir/module.ts";
import { refuseGraphics } from "../../pipeline/compute_only.ts";
import type { ModuleContext } from "../../pipeline/plugin.ts";
import { legalForTarget } from "./checks/legal.ts";
import { finishingStages } from "./finish.ts";
import { emptyProgram } from "./launch.ts";
import type { Program } from "./mir/program.ts";
import { machineSsa } from "./mir/ssa.ts";
import type { Stage } from "./mir/stage.ts";
import { type Target, targetFor } from "./mir/target.ts";
import { prepare } from "./prepare/mod.ts";
import { schedule } from "./schedule/mod.ts";
import { select } from "./select/mod.ts";
import { runStages } from "./stages.ts";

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
export interface Job {
  readonly functions: readonly Fn[];
  readonly target: Target;
  readonly programs: Program[];
  /** Finishes the programs up to this one, and perhaps a few more. */
  finish(index: number): void;
}

/** The job of compiling a module, with nothing done yet. */
export function begin(module: Module, context: ModuleContext): Job {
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
