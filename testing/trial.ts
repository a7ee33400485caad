/** Takes IR text through some passes, with every check that a pipeline makes. */
import { type Case, frontendOf, sourceOf } from "../driver/reduce/cases.ts";
import { Validation } from "../driver/validate/mod.ts";
import { decodeLaunch } from "../executors/launch.ts";
import type { Module } from "../ir/module.ts";
import { Input } from "../pipeline/input.ts";
import { assuming, type Consumer, names, plan } from "../pipeline/plan.ts";
import type { Invariant, Pass } from "../pipeline/plugin.ts";
import { type RunnerOptions, runPlan } from "../pipeline/runner.ts";
import { finish } from "../pipeline/work.ts";

/** One pass, or several in order. */
export type Passes = Pass | readonly Pass[];

/** What the passes are told, and who hears what they say. */
export type TestOptions = Pick<RunnerOptions, "host" | "target" | "denormals" | "slowAtomics" | "onWarning" | "onNote">;

/** The end of a pipeline that just hands over the IR. */
export const keep: Consumer<Module> = { name: "the test", requires: [], emit: (module) => module };

/** What passes require that no earlier one of them establishes. */
export function requirementsOf(passes: readonly Pass[]): Invariant[] {
  return passes.flatMap(({ requires }, index) =>
    requires.filter((needed) => !passes.slice(0, index).some(({ establishes }) => names(establishes, needed)))
  );
}

/** The module after the passes. A case that has a launch is validated too. Throws a `CompileError`. */
export function trial(
  subject: Case,
  passes: readonly Pass[],
  assumed: readonly Invariant[],
  options: RunnerOptions & { readonly maxSteps?: number },
): Module {
  const frontend = assuming(frontendOf(subject), [...new Set(assumed)]);
  const input = new Input(frontend, { ...sourceOf(subject), name: `test${subject.extension}` });
  const planned = plan(frontend, passes, keep), { kernels } = input.program;
  if (subject.launch === undefined) return finish(runPlan(planned, input, kernels, options));
  const site = { input: input.name, launch: "the launch", kernel: kernels[0] };
  const validation = new Validation(
    { input, plan: planned, options },
    decodeLaunch(subject.launch),
    site,
    options.maxSteps,
  );
  return finish(validation.compile());
}
