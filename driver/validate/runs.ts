/** Interprets a module in slices, as work that can be interrupted. */
import { ExecutionError, Interpreter, type InterpreterOptions } from "../../executors/interpreter/mod.ts";
import { type Buffers, type Launch, LaunchError } from "../../executors/launch.ts";
import { extract } from "../../frontends/ir/extract.ts";
import type { Module } from "../../ir/module.ts";
import type { Work } from "../../pipeline/work.ts";

/** A launch that ran to its end. */
export interface Run {
  /** Nothing changes it afterwards. */
  readonly module: Module;
  readonly buffers: Buffers;
  /** The most steps that a workgroup took. */
  readonly steps: number;
}

/** A copy of a module of scalar values, with the origins that it has. */
export function copyOf(module: Module): Module {
  return extract(module, module.functions.keys());
}

/** Runs a launch, and gives the run or the reason that it has no result. */
export function* runOf(
  module: Module,
  launch: Launch,
  options?: InterpreterOptions,
): Work<Run | ExecutionError | LaunchError> {
  try {
    const interpreter = new Interpreter(module, launch, options);
    do yield "validate"; while (!interpreter.advance());
    return { module, buffers: interpreter.buffers, steps: interpreter.mostSteps };
  } catch (thrown) {
    if (thrown instanceof ExecutionError || thrown instanceof LaunchError) return thrown;
    throw thrown;
  }
}

/** The steps that another form of the same kernel is given. Emulating an op can take some hundreds. */
export function stepsAfter({ steps }: Run): number {
  return Math.min(steps * 300 + 1e6, Math.max(250e6, steps * 8));
}
