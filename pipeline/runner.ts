/** Runs a planned pipeline on some kernels, and holds each step to what it declared. */
import type { Fn } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import { type Charge, explainThrow, explainViolation, locate, remark, type Scene } from "./blame.ts";
import { brokenPromise, lostBetweenEnds, violatedByFrontend, violatedByPass } from "./charges.ts";
import { CompileError, type Diagnostic, type Finding } from "./diagnostic.ts";
import { defaultHost, type Host } from "./host.ts";
import type { Input } from "./input.ts";
import { wellFormed } from "./invariants/well_formed.ts";
import { chooseTarget, heldAfter, names, type Plan, type PlannedPass } from "./plan.ts";
import type { Guarantee, Invariant, ModuleContext, Pass } from "./plugin.ts";
import type { Problem } from "./refusal.ts";
import { expectArtifact, expectModule, expectProblem, expectProblems, expectSynchronous } from "./results.ts";
import type { Work } from "./work.ts";

/** A step that has just ended, before its checks. */
export interface StepReport {
  /** The plugin's name. */
  readonly name: string;
  readonly kind: "frontend" | "pass" | "backend";
  readonly module: Module;
  /** Whether the module is different after it. */
  readonly changed: boolean;
  readonly milliseconds: number;
  /** The invariants that are to hold after it. For a back end, those that it required. */
  readonly held: readonly Invariant[];
  /** The promises that it made. */
  readonly promises: readonly Guarantee[];
  /** Whether they are checked at this step. */
  readonly checked: boolean;
  /** What a back end made. */
  readonly output?: unknown;
}

/** How to run a pipeline. */
export interface RunnerOptions {
  /** The machine to fit the code to. The default is `defaultHost`. */
  readonly host?: Host;
  /** The processor to compile for, where the back end has a choice of them. */
  readonly target?: string;
  /**
   * Where the code keeps denormals and the host may not: `host`, the default, leaves them to the host with a warning,
   * and `exact` emulates them.
   */
  readonly denormals?: "host" | "exact";
  /** Emulates the 64-bit atomics that the host lacks with a lock, instead of refusing them. */
  readonly slowAtomics?: boolean;
  /**
   * `each`, the default, checks after every step that changed something. `ends` checks only what the front end
   * establishes and what the back end requires.
   */
  readonly verify?: "each" | "ends";
  /** Hears each distinct warning once for each kernel. */
  readonly onWarning?: (warning: Diagnostic) => void;
  /** Hears what a plugin did on the user's behalf, such as each repair. */
  readonly onNote?: (note: Diagnostic) => void;
  /** Sees the IR after each step, even IR that is about to fail its checks. It must change nothing. */
  readonly onStep?: (step: StepReport) => void;
  /** Hears how long each step took, by its plugin's name, and how long the checks took, as `verify`. */
  readonly onTime?: (name: string, milliseconds: number) => void;
  /** Hears the error that ends a run of the pipeline, after the last `onStep` of that run. */
  readonly onFailure?: (error: CompileError) => void;
}

/** The same options with nobody listening, for work that is done a second time. */
export function unheard(options: RunnerOptions): RunnerOptions {
  const { onWarning: _, onNote: _1, onStep: _2, onTime: _3, onFailure: _4, ...rest } = options;
  return rest;
}

/** One violation of an invariant. */
export interface Violation extends Finding {
  readonly invariant: string;
  readonly help?: string;
}

/** A promise of the running pass, waiting to be checked on one function. */
interface Watch {
  readonly fn: Fn;
  readonly promise: Guarantee;
  readonly check: () => readonly Problem[];
}

const noFunctions: readonly Fn[] = [];

/** One module's trip through a pipeline. */
class Trip {
  readonly module: Module;
  private readonly input: Input;
  private readonly kernel: string | undefined;
  private readonly options: RunnerOptions;
  private readonly context: ModuleContext;
  /** The function that a plugin has been handed, if it was handed just one. */
  private current: Fn | undefined;
  /** The functions, their versions and the data, as the last step left them. */
  private functions: Fn[] = [];
  private readonly versions: number[] = [];
  private data: Module["data"] = null;
  private warned: Set<string> | undefined;
  private clock = 0;

  /** Loads the kernels, of which `held` is to hold. */
  constructor(input: Input, kernels: readonly string[], held: readonly Invariant[], options: RunnerOptions) {
    this.input = input;
    this.kernel = kernels.length === 1 ? kernels[0] : undefined;
    this.options = options;
    for (const kernel of kernels) input.expectKernel(kernel);
    const { name } = input.frontend;
    const { host = defaultHost, target, denormals, slowAtomics, verify, onNote } = options;
    const warn = (problem: Problem): void => this.warn(problem);
    const note = onNote && ((problem: Problem): void => onNote(remark(problem, this.scene())));
    this.startClock();
    try {
      this.module = input.program.load(kernels, { host, target, denormals, slowAtomics, warn, note });
      expectModule(this.module);
      this.takeChanges();
    } catch (thrown) {
      throw explainThrow(thrown, name, this.scene());
    }
    this.context = { host, target, denormals, slowAtomics, verify, warn, note, module: this.module };
    this.endStep({ name, kind: "frontend", changed: true, held, promises: [], checked: true });
  }

  /** Runs a pass and, if `checked`, holds it to its contract. Returns whether it changed anything. */
  runPass(step: PlannedPass, checked: boolean): boolean {
    const { pass } = step;
    const watches = checked && pass.promises.length > 0 ? this.watch(pass) : undefined;
    let changed: readonly Fn[];
    this.startClock();
    try {
      this.apply(pass);
      changed = this.takeChanges();
    } catch (thrown) {
      throw explainThrow(thrown, pass.name, this.scene());
    }
    const { name, promises } = pass;
    this.endStep({ name, kind: "pass", changed: changed !== noFunctions, held: step.held, promises, checked });
    if (checked && (changed !== noFunctions || step.gained.length > 0)) this.checkPass(step, changed, watches);
    return changed !== noFunctions;
  }

  /** Hands the module to the last step. */
  emit<Output>({ consumer, final: held }: Plan<Output>): Output {
    let output: Output;
    this.startClock();
    this.turnTo(undefined);
    try {
      output = consumer.emit(this.module, this.context);
      if ("extension" in consumer) expectArtifact(output);
    } catch (thrown) {
      throw explainThrow(thrown, consumer.name, this.scene());
    }
    this.endStep({ name: consumer.name, kind: "backend", changed: false, held, promises: [], checked: true, output });
    return output;
  }

  /** Throws at the first of these invariants that a function violates, because later checkers may count on it. */
  checkAll(invariants: readonly Invariant[], charge: (invariant: Invariant) => Charge): void {
    this.startClock();
    for (const invariant of invariants) for (const fn of this.functions) this.demand(invariant, fn, charge);
    this.stopClock("verify");
  }

  /** Every violation of these invariants. In a function that is not well formed, only that is reported. */
  survey(invariants: readonly Invariant[]): Violation[] {
    const violations: Violation[] = [], malformed = new Set<Fn>();
    for (const invariant of invariants) {
      for (const fn of this.functions) {
        for (const problem of malformed.has(fn) ? [] : this.problemsOf(invariant, fn)) {
          if (invariant === wellFormed) malformed.add(fn);
          violations.push({ invariant: invariant.name, ...locate(problem, this.scene()), help: problem.help });
        }
      }
    }
    return violations;
  }

  private apply(pass: Pass): void {
    if (pass.run === undefined) {
      this.turnTo(undefined);
      expectSynchronous(pass.runModule(this.module, this.context));
      return;
    }
    for (const fn of this.functions) {
      if (fn.blocks.length === 0) continue;
      this.turnTo(fn);
      expectSynchronous(pass.run(fn, this.context));
    }
  }

  /**
   * The functions that have changed since the last call, by their own counts. A new list of functions or new data can
   * make a call or an address wrong anywhere, so that counts as a change to all.
   */
  private takeChanges(): readonly Fn[] {
    const { functions, data } = this.module;
    let reshaped = data !== this.data || functions.length !== this.functions.length, changed: Fn[] | undefined;
    for (let i = 0; i < functions.length; i++) {
      const fn = functions[i];
      if (fn !== this.functions[i]) reshaped = true;
      else if (fn.version !== this.versions[i]) (changed ??= []).push(fn);
      this.versions[i] = fn.version;
    }
    if (!reshaped) return changed ?? noFunctions;
    this.data = data;
    return this.functions = [...functions];
  }

  private watch(pass: Pass): Watch[] {
    const watches: Watch[] = [];
    this.startClock();
    for (const fn of this.functions) {
      if (fn.blocks.length === 0) continue;
      for (const promise of pass.promises) {
        watches.push({ fn, promise, check: this.consult(promise, fn, () => promise.watch(fn, this.context)) });
      }
    }
    this.stopClock("verify");
    return watches;
  }

  private checkPass(step: PlannedPass, changed: readonly Fn[], watches: readonly Watch[] = []): void {
    const charge = (invariant: Invariant): Charge => violatedByPass(step.pass, invariant);
    this.startClock();
    for (const invariant of step.held) {
      const suspects = step.gained.includes(invariant) ? this.functions : changed;
      for (const fn of suspects) this.demand(invariant, fn, charge);
    }
    const touched = watches.length > 0 ? new Set(changed) : undefined;
    for (const { fn, promise, check } of watches) {
      if (!touched!.has(fn)) continue;
      const problems = this.consult(promise, fn, () => expectProblems(check()));
      if (problems.length === 0) continue;
      throw explainViolation(promise.name, problems, brokenPromise(step.pass, promise), this.scene());
    }
    this.stopClock("verify");
  }

  private demand(invariant: Invariant, fn: Fn, charge: (invariant: Invariant) => Charge): void {
    const problems = this.problemsOf(invariant, fn);
    if (problems.length > 0) throw explainViolation(invariant.name, problems, charge(invariant), this.scene());
  }

  private problemsOf(invariant: Invariant, fn: Fn): readonly Problem[] {
    if (fn.blocks.length === 0) return [];
    return this.consult(invariant, fn, () => expectProblems(invariant.check(fn, this.context)));
  }

  /** Runs a checker, which is a plugin's code like any other and may have bugs of its own. */
  private consult<T>(checker: Invariant | Guarantee, fn: Fn, ask: () => T): T {
    this.turnTo(fn);
    try {
      return ask();
    } catch (thrown) {
      throw explainThrow(thrown, checker.name, this.scene(), `the checker of \`${checker.name}\``);
    }
  }

  /** Forgets where earlier code was looking, so that a throw is not pinned on an instruction that it never saw. */
  private turnTo(fn: Fn | undefined): void {
    this.current = fn;
    if (fn !== undefined) fn.focus = null;
    else for (const each of this.functions) each.focus = null;
  }

  private scene(): Scene {
    const { functions } = this;
    const only = functions.length === 1 ? functions[0] : undefined;
    const fn = this.current ?? only ?? functions.findLast((each) => each.focus !== null);
    return {
      input: this.input.name,
      environment: this.input.environmentName,
      kernel: this.kernel,
      module: this.module,
      fn,
    };
  }

  private warn(problem: Problem): void {
    expectProblem(problem);
    const { onWarning } = this.options;
    if (onWarning === undefined) return;
    const scene = this.scene();
    const within = problem.kernel ?? (problem.fn ?? problem.inst?.block?.fn ?? scene.fn)?.name ?? this.kernel;
    const key = `${within}\n${problem.message}`;
    if ((this.warned ??= new Set()).has(key)) return;
    this.warned.add(key);
    onWarning(remark(problem, scene));
  }

  private endStep(step: Omit<StepReport, "module" | "milliseconds">): void {
    this.stopClock(step.name);
    this.options.onStep?.({ ...step, module: this.module, milliseconds: performance.now() - this.clock });
  }

  private startClock(): void {
    if (this.options.onTime !== undefined || this.options.onStep !== undefined) this.clock = performance.now();
  }

  private stopClock(name: string): void {
    this.options.onTime?.(name, performance.now() - this.clock);
  }
}

/**
 * Takes these kernels, as one module, through a plan. Every failure is a `CompileError`. When it yields a step's name,
 * the step before has passed its checks.
 */
export function* runPlan<Output>(
  plan: Plan<Output>,
  input: Input,
  kernels: readonly string[],
  options: RunnerOptions,
): Work<Output> {
  try {
    return yield* runSteps(plan, input, kernels, options);
  } catch (thrown) {
    if (thrown instanceof CompileError) options.onFailure?.(thrown);
    throw thrown;
  }
}

function* runSteps<Output>(
  plan: Plan<Output>,
  input: Input,
  kernels: readonly string[],
  options: RunnerOptions,
): Work<Output> {
  const checkEach = options.verify !== "ends";
  yield plan.frontend.name;
  const target = chooseTarget(plan.consumer, options.target);
  const host = plan.consumer.host?.(options.host ?? defaultHost, target) ?? options.host;
  const trip = new Trip(input, kernels, plan.initial, { ...options, host, target });
  trip.checkAll(plan.initial, (invariant) => violatedByFrontend(plan.frontend, invariant));
  let changed = false;
  for (const step of plan.passes) {
    yield step.pass.name;
    if (trip.runPass(step, checkEach)) changed = true;
  }
  yield plan.consumer.name;
  if (!checkEach) {
    const unchecked = changed ? plan.final : plan.final.filter((invariant) => !names(plan.initial, invariant));
    trip.checkAll(unchecked, (invariant) => lostBetweenEnds(plan.consumer.name, invariant));
  }
  return trip.emit(plan);
}

/** Loads these kernels and lists every violation of what their front end establishes, and of the `extra` invariants. */
export function findViolations(
  input: Input,
  kernels: readonly string[],
  extra: readonly Invariant[],
  options: RunnerOptions,
): Violation[] {
  const held = heldAfter(input.frontend);
  return new Trip(input, kernels, held, options).survey([
    ...held,
    ...extra.filter((invariant) => !names(held, invariant)),
  ]);
}
