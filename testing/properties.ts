/** Tests of a pass on seeded random programs. A failure is shrunk before it is shown. */
import { fullPipeline } from "../driver/default_passes.ts";
import { placePasses } from "../driver/placement.ts";
import { PluginSet } from "../driver/plugin_set.ts";
import { type Case, caseOf, loaderOf } from "../driver/reduce/cases.ts";
import { shrink } from "../driver/reduce/shrink.ts";
import { symptomOf } from "../driver/reduce/symptom.ts";
import { irReader } from "../frontends/ir/mod.ts";
import { printModule } from "../ir/text/mod.ts";
import { CompileError } from "../pipeline/diagnostic.ts";
import { names, plan } from "../pipeline/plan.ts";
import type { Invariant, Pass } from "../pipeline/plugin.ts";
import type { StepReport } from "../pipeline/runner.ts";
import { type ProgramOptions, randomProgram } from "./programs.ts";
import { keep, type Passes, requirementsOf, type TestOptions, trial } from "./trial.ts";

/** Which programs to try. */
export interface PropertyOptions extends TestOptions {
  /** How many seeds, counting from 0, or the seeds themselves. The default is 40. */
  readonly seeds?: number | readonly number[];
  /** What the programs contain. By default that varies with the seed. */
  readonly programs?: ProgramOptions;
}

const shapes: readonly ProgramOptions[] = [
  {},
  { crossLane: true, repeatedBallots: true },
  { deadCode: true, endlessLoop: true },
  { crossLane: true, waveSize: 64, padding: 64, irreducible: false },
];

/** A point in the default pipeline: the passes that lead there, and what holds. */
interface Stage {
  readonly lead: readonly Pass[];
  readonly held: readonly Invariant[];
}

/** Where the passes can run: at the place that the first one declares, or else wherever their requirements hold. */
function stagesFor(passes: readonly Pass[]): Stage[] {
  const { initial, passes: steps } = plan(irReader(), fullPipeline, keep), needed = requirementsOf(passes);
  const all = [initial, ...steps.map(({ held }) => held)].map((held, count) => ({
    lead: fullPipeline.slice(0, count),
    held,
  }));
  const fits = ({ held }: Stage): boolean => needed.every((invariant) => names(held, invariant));
  const [first] = passes, step = (first?.before ?? first?.after)?.replace(/#\d+$/, "");
  if (step === "frontend" || step === "backend" || fullPipeline.some(({ name }) => name === step)) {
    const { name, before, after } = first;
    const placed = placePasses(fullPipeline, [{ pass: name, before, after }], new PluginSet([first]));
    return [all[placed.indexOf(first)]];
  }
  // Where nothing fits, planning says what is missing.
  return all.some(fits) ? all.filter(fits) : all.slice(0, 1);
}

function failureOf(attempt: () => unknown): CompileError | undefined {
  try {
    attempt();
  } catch (thrown) {
    if (thrown instanceof CompileError) return thrown;
    throw thrown;
  }
}

/** The error for a program that failed, with the smallest one that fails in the same way. */
function explain(
  where: string,
  start: Case,
  error: CompileError,
  run: (subject: Case, maxSteps: number) => unknown,
): Error {
  // Many candidates never end, and none needs many more steps than the first.
  let maxSteps = 2e4;
  const same = (subject: Case): CompileError | undefined => {
    const failure = failureOf(() => run(subject, maxSteps));
    return failure !== undefined && symptomOf(failure) === symptomOf(error) ? failure : undefined;
  };
  while (maxSteps < 1e8 && same(start) === undefined) maxSteps *= 4;
  maxSteps *= 2;
  const search = shrink(start);
  let next = search.next();
  while (!next.done) next = search.next(same(next.value) !== undefined);
  // Without origins, the error's places are lines of the text that is shown.
  const small = { ...next.value, text: printModule(loaderOf(next.value)(), { origins: false }) };
  const cause = same(small) ?? error, report = cause.message.replace(/\nhelp: `crosslane reduce`.*/, "");
  const launch = small.launch === undefined ? "" : `\nwith the launch ${JSON.stringify(small.launch)}`;
  const message = `${where}: ${report}\n\nThe smallest case, test.ir, is:\n${small.text}${launch}`;
  return Object.assign(new Error(message, { cause }), { name: "AssertionError" });
}

function tryPrograms(
  passes: readonly Pass[],
  stages: readonly Stage[],
  launched: boolean,
  given: PropertyOptions,
): number {
  const { seeds = 40, programs, ...options } = given, quiet = { ...options, onWarning: undefined, onNote: undefined };
  let changed = 0;
  for (const seed of typeof seeds === "number" ? Array(seeds).keys() : seeds) {
    const { module, launchFile } = randomProgram(seed, programs ?? shapes[seed & 3]);
    // From the end, where the most holds.
    const { lead, held } = stages.at(-1 - Math.abs(seed) % stages.length)!;
    const prepared = lead.length === 0 ? module : trial(caseOf(module)!, lead, [], { ...quiet, verify: "ends" });
    const subject = caseOf(prepared, launched ? launchFile : undefined)!;
    let touched = false;
    const onStep = (step: StepReport): void => void (touched ||= step.kind === "pass" && step.changed);
    const error = failureOf(() => trial(subject, passes, held, { ...options, onStep }));
    if (touched) changed++;
    if (error === undefined) continue;
    const where = `seed ${seed}${lead.length === 0 ? "" : `, after \`${lead.at(-1)!.name}\``}`;
    const needed = [...requirementsOf(passes), ...held.filter(({ name }) => name === error.diagnostic.invariant)];
    throw explain(where, subject, error, (each, maxSteps) => trial(each, passes, needed, { ...quiet, maxSteps }));
  }
  return changed;
}

/**
 * Throws unless every program leaves the same buffers before and after each pass. The default passes first give a
 * program what the passes require. Returns how many programs were changed: a test in which none was shows nothing.
 */
export function assertKeepsResult(passes: Passes, options: PropertyOptions = {}): number {
  const list = [passes].flat();
  return tryPrograms(list, stagesFor(list).slice(0, 1), true, options);
}

/**
 * Throws unless the passes establish and promise what they declare, and break nothing else. They are tried at the place
 * that the first one declares, or else at every point of the default pipeline where their requirements hold. Returns
 * how many programs were changed.
 */
export function assertKeepsContract(passes: Passes, options: PropertyOptions = {}): number {
  const list = [passes].flat();
  return tryPrograms(list, stagesFor(list), false, options);
}
