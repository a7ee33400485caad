/** Finds an input's failure, the IR that brings it about, and then the smallest such IR. */
import { CompileError, inputError, UsageError } from "../../pipeline/diagnostic.ts";
import { Input } from "../../pipeline/input.ts";
import { plan } from "../../pipeline/plan.ts";
import { type RunnerOptions, runPlan, type StepReport } from "../../pipeline/runner.ts";
import { finish } from "../../pipeline/work.ts";
import { compile } from "../compile.ts";
import { checkOptions, type CompileOptions, type RunOptions } from "../options.ts";
import { type LaunchSource, run } from "../run.ts";
import { chosenKernels, openInput, type SourceLike } from "../session.ts";
import { type Case, caseOf, frontendOf, type LaunchFile, sourceOf, withoutExpectations } from "./cases.ts";
import type { Recipe, ReduceOptions, Reduction } from "./mod.ts";
import { attemptsFor, type Snapshot } from "./recipes.ts";
import { shrink, type Shrunk } from "./shrink.ts";
import { symptomOf } from "./symptom.ts";

/** How long the search may keep the thread before a signal gets its turn. */
const sliceMilliseconds = 50;

function recipeOf(options: ReduceOptions): Recipe {
  const { to, on, passes, place, assume, pluginOptions, subgroupSize, target, host, denormals, slowAtomics } = options;
  const end = options.launch === undefined ? { to: to ?? "spirv" } : { on: on ?? "interpreter" };
  return { ...end, passes, place, assume, pluginOptions, subgroupSize, target, host, denormals, slowAtomics };
}

async function search(
  start: Case,
  fails: (candidate: Case) => Promise<boolean>,
  signal?: AbortSignal,
): Promise<Shrunk> {
  const candidates = shrink(start);
  for (let next = candidates.next(), sliceStart = performance.now();; next = candidates.next(await fails(next.value))) {
    if (next.done) return next.value;
    if (performance.now() - sliceStart < sliceMilliseconds) continue;
    await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
    sliceStart = performance.now();
  }
}

/** The first error of a compile or, given a launch, of a validated run. */
async function failureOf(
  source: SourceLike,
  launch: LaunchSource | undefined,
  options: CompileOptions & RunOptions,
): Promise<CompileError | undefined> {
  const results = launch === undefined
    ? compile(source, options)
    : await run(source, [launch], { ...options, kernel: options.kernels?.[0], validate: true });
  return results.flatMap((result) => result.ok ? [] : result.error)[0];
}

/** The first failure, with the IR after each step that led to it. */
async function witness(source: SourceLike, options: ReduceOptions): Promise<[CompileError, Snapshot[]] | undefined> {
  const { launch, from, kernels, plugins, signal } = options;
  const steps: StepReport[] = [], snapshots: Snapshot[] = [];
  let ended = false, ir: Case | undefined;
  function onStep(step: StepReport): void {
    if (ended || step.kind === "backend") return;
    if (step.kind === "frontend") steps.length = snapshots.length = 0;
    steps.push(step);
    if (step.changed) ir = caseOf(step.module);
    if (ir !== undefined) snapshots.push({ ir, held: step.held });
  }
  const listeners = { onStep, onFailure: () => void (ended = true) };
  const error = await failureOf(source, launch, { ...recipeOf(options), from, kernels, plugins, signal, ...listeners });
  if (error === undefined) return undefined;
  const { diagnostic } = error, [first] = steps;
  const inFrontend = first === undefined || steps.length === 1 && diagnostic.plugin === first.name && error.cause;
  if (inFrontend || (diagnostic.plugin ?? diagnostic.invariant) === undefined) {
    const advice = "only a failure in a pass, a back end or an invariant can be reduced; `--test` takes any other";
    throw new CompileError(error.fault, { ...diagnostic, help: [...diagnostic.help, advice] }, error.cause);
  }
  if (launch === undefined) return [error, snapshots];
  const file: LaunchFile = typeof launch.content === "string" ? JSON.parse(launch.content.trimStart()) : launch.content;
  const bare = withoutExpectations(file);
  const cases = new Map(snapshots.map((each) => [each.ir, { ...each.ir, launch: bare }]));
  return [error, snapshots.map((each) => ({ ...each, ir: cases.get(each.ir)! }))];
}

/** Reduces what `compile` or a validated `run` reports. */
export async function reduceFailure(source: SourceLike, options: ReduceOptions): Promise<Reduction> {
  const { plugins, signal } = options, name = source instanceof Uint8Array ? "input" : source.name;
  const [original, snapshots] = await witness(source, options) ?? [];
  if (original === undefined) {
    const advice = "give the flags with which it fails; a wrong result also needs its launch";
    throw inputError(name, "nothing fails, so there is nothing to reduce", advice);
  }

  async function failure(subject: Case, recipe: Recipe, maxSteps?: number): Promise<CompileError | undefined> {
    const launch = subject.launch && { name: "reduced.json", content: JSON.stringify(subject.launch) };
    const settings = { ...recipe, from: frontendOf(subject).name, plugins, signal, maxSteps };
    const error = await failureOf(sourceOf(subject), launch, settings).catch((thrown) => {
      if (thrown instanceof CompileError || thrown instanceof UsageError) return undefined;
      throw thrown;
    });
    return error !== undefined && symptomOf(error) === symptomOf(original!) ? error : undefined;
  }

  const recipe = recipeOf(options), all = checkOptions({ ...recipe, plugins });
  for (const [start, attempted] of attemptsFor(original.diagnostic, snapshots!, recipe, all)) {
    if (await failure(start, attempted) === undefined) continue;
    // Many candidates never end, and each would run for seconds. None needs many more steps than the first.
    let maxSteps = 2e4;
    while (start.launch !== undefined && maxSteps < 1e8 && !await failure(start, attempted, maxSteps)) maxSteps *= 4;
    const fails = async (candidate: Case): Promise<boolean> => !!await failure(candidate, attempted, maxSteps * 2);
    const small = await search(start, fails, signal);
    return { ...small, options: attempted, error: await failure(small, attempted) };
  }
  const advice = "it does not fail so when its IR is written out and read back, so it cannot be reduced";
  throw new CompileError(original.fault, { ...original.diagnostic, help: [advice] }, original.cause);
}

/** Loads an input and checks what its front end claims. Gives the error if that is not so. */
function loadChecked(input: Input, kernels: readonly string[], options: RunnerOptions = {}): CompileError | undefined {
  try {
    finish(
      runPlan(plan(input.frontend, [], { name: "reduce", requires: [], emit(): void {} }), input, kernels, options),
    );
  } catch (thrown) {
    if (thrown instanceof CompileError) return thrown;
    throw thrown;
  }
}

function isSound(subject: Case): boolean {
  try {
    const input = new Input(frontendOf(subject), sourceOf(subject));
    return loadChecked(input, input.program.kernels) === undefined;
  } catch (thrown) {
    if (thrown instanceof CompileError) return false;
    throw thrown;
  }
}

/** Reduces the IR that the front end gives, for as long as the caller rejects it. */
export async function reduceRejected(source: SourceLike, options: ReduceOptions): Promise<Reduction> {
  const input = openInput(source, checkOptions(options), options), rejects = options.rejects!;
  if (options.launch !== undefined) {
    throw new UsageError("a test of your own takes no launch", "have it run the launch");
  }
  let start: Case | undefined;
  const error = loadChecked(input, chosenKernels(input, options), { onStep: (step) => start ??= caseOf(step.module) });
  if (start === undefined) throw error;
  if (!await rejects(start.text, start.extension)) {
    throw inputError(input.name, "the test accepts the input's IR, so there is nothing to reduce");
  }
  const fails = async (candidate: Case): Promise<boolean> =>
    (error !== undefined || isSound(candidate)) && await rejects(candidate.text, candidate.extension);
  return { ...await search(start, fails, options.signal), options: { ...recipeOf(options), to: options.to } };
}
