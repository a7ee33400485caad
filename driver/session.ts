/** From options and a source to an opened input and a checked pipeline. */
import { printModule } from "../ir/text/mod.ts";
import { inputError, listNames, oneLine, printable, UsageError } from "../pipeline/diagnostic.ts";
import { defaultHost } from "../pipeline/host.ts";
import { Input } from "../pipeline/input.ts";
import { assuming, chooseTarget, type Consumer, type Plan } from "../pipeline/plan.ts";
import type { Frontend, Source } from "../pipeline/plugin.ts";
import type { RunnerOptions, StepReport } from "../pipeline/runner.ts";
import { defaultPasses } from "./default_passes.ts";
import type { PassOptions, ReadOptions } from "./options.ts";
import { planPasses } from "./pass_list.ts";
import type { PluginSet } from "./plugin_set.ts";

/** An input: its bytes alone, or with a name and what raw code needs besides. */
export type SourceLike = Uint8Array | Source;

/** An opened input with the pipeline that its kernels go through. */
export interface Session<Output> {
  readonly input: Input;
  readonly plan: Plan<Output>;
  readonly options: RunnerOptions;
}

function toSource(source: SourceLike): Source {
  if (source instanceof Uint8Array) return { name: "input", bytes: source };
  if (source?.bytes instanceof Uint8Array) return source;
  throw new UsageError("the input must be a Uint8Array, or an object with `name` and `bytes`");
}

function chooseFrontend(source: Source, plugins: PluginSet, from: string | undefined): Frontend {
  if (source.bytes.length === 0) throw inputError(source.name, "the input is empty");
  const frontend = from === undefined ? plugins.recognize(source) : plugins.frontend(from);
  if (frontend !== undefined) return frontend;
  throw inputError(
    source.name,
    "the input is in no format that crosslane recognises",
    `the front ends are ${listNames(plugins.frontends.map(({ name }) => name))}; \`--from\` chooses one`,
    adviceForRawCode(source),
  );
}

function adviceForRawCode({ arch, environment, environmentName = "the environment" }: Source): string {
  if (arch !== undefined) return `no front end reads raw code for \`${arch}\``;
  if (environment === undefined) return "raw machine code needs an environment (`--env FILE`) or `--arch`";
  return `if it is raw code, ${environmentName} must give as \`arch\` a processor that a front end reads, such as gfx1030`;
}

/** Opens an input with the front end that the options name, or that its content calls for. */
export function openInput(sourceLike: SourceLike, plugins: PluginSet, options: ReadOptions): Input {
  const source = toSource(sourceLike);
  return new Input(chooseFrontend(source, plugins, options.from), source);
}

/** The kernels that the options ask for, each once. They are not yet known to exist. */
export function chosenKernels(input: Input, options: ReadOptions): readonly string[] {
  return [...new Set(options.kernels ?? input.program.kernels)];
}

/** Plans the pipeline, and only then opens the input. */
export function openSession<Output>(
  sourceLike: SourceLike,
  plugins: PluginSet,
  consumer: Consumer<Output>,
  options: PassOptions,
  fitted?: boolean,
): Session<Output> {
  const source = toSource(sourceLike), assumed = (options.assume ?? []).map((name) => plugins.invariant(name));
  const frontend = assuming(chooseFrontend(source, plugins, options.from), assumed);
  const planned = planPasses(frontend, consumer, defaultPasses(consumer, frontend, fitted), plugins, options);
  const passes = planned.passes.map(({ pass }) => pass);
  const { host = defaultHost, subgroupSize = host.subgroupSize, denormals, slowAtomics } = options;
  const { verify, onWarning, onNote, onTime, onFailure } = options;
  const target = chooseTarget(consumer, options.target);
  const onStep = watchSteps([frontend, ...passes].map(({ name }) => name), options);
  return {
    input: new Input(frontend, source),
    plan: planned,
    options: {
      host: { ...host, subgroupSize },
      target,
      denormals,
      slowAtomics,
      verify,
      onWarning,
      onNote,
      onTime,
      onStep,
      onFailure,
    },
  };
}

/** The caller's `onStep`, with the printing that `printAfter` asks for. */
function watchSteps(steps: readonly string[], options: PassOptions): RunnerOptions["onStep"] {
  const { printAfter = [], print = console.error, onStep } = options;
  if (printAfter.length === 0) return onStep;
  const stranger = printAfter.find((name) => name !== "all" && !steps.includes(name));
  if (stranger !== undefined) {
    throw new UsageError(
      `cannot print after \`${stranger}\`, which is not in the pipeline`,
      `choose from ${listNames(["all", ...new Set(steps)], Infinity)}`,
    );
  }
  return (step) => {
    const named = printAfter.includes(step.name);
    if (step.kind !== "backend" && (named || printAfter.includes("all"))) print(describeStep(step, named));
    onStep?.(step);
  };
}

function describeStep({ name, module, changed }: StepReport, evenIfUnchanged: boolean): string {
  const heading = `; after ${oneLine(name)}${changed ? "" : ", which changed nothing"}`;
  if (!changed && !evenIfUnchanged) return heading;
  try {
    return `${heading}\n${printable(printModule(module)).trimEnd()}`;
  } catch {
    // The checks that follow say what is wrong with it.
    return `${heading}\n; the IR is too damaged to print`;
  }
}
