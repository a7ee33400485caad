/** Interprets a launch after each step of a pipeline, and blames the first step that changes its result. */
import type { ExecutionError } from "../../executors/interpreter/mod.ts";
import { type Buffers, type Launch, LaunchError } from "../../executors/launch.ts";
import { compareBuffers } from "../../executors/launch_comparison.ts";
import type { Module } from "../../ir/module.ts";
import { inline } from "../../passes/inline.ts";
import { lowerCalls } from "../../passes/lower_calls/mod.ts";
import { lowerSwitch } from "../../passes/lower_switch.ts";
import { placeSlots } from "../../passes/place_slots.ts";
import { scalarize } from "../../passes/scalarize/mod.ts";
import { locate } from "../../pipeline/blame.ts";
import { CompileError, type Finding, listNames, UsageError } from "../../pipeline/diagnostic.ts";
import { defaultHost } from "../../pipeline/host.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { scalar, scalarValues } from "../../pipeline/invariants/scalar.ts";
import { names, plan } from "../../pipeline/plan.ts";
import type { Invariant } from "../../pipeline/plugin.ts";
import { runPlan, type StepReport, unheard } from "../../pipeline/runner.ts";
import type { Work } from "../../pipeline/work.ts";
import type { LaunchSite } from "../executors/executor.ts";
import type { Session } from "../session.ts";
import { compare, type Comparison } from "./differences.ts";
import { copyOf, type Run, runOf, stepsAfter } from "./runs.ts";
import { firstDifferingStore } from "./stores.ts";

/** What a diagnostic has as its `invariant` when a step has changed the result. */
const sameResult = "same-result";

/** One launch's way through a pipeline. */
export class Validation<Code> {
  /** The run after the latest step that could be interpreted. */
  private reference: Run | undefined;
  /** The steps since then that have changed the IR. */
  private suspects: string[] = [];
  /** Why there is no reference. */
  private obstacle: CompileError | undefined;
  private passesRun = 0;
  private complete = true;
  /** Whether the first run gave what the launch expects. */
  private startedRight = false;
  /** The passes that the first run counted on. */
  private readonly trusted = new Set<string>();
  private readonly racy = new Set<number>();

  /** @param maxSteps What a workgroup may take before any pass. The default is the interpreter's. */
  constructor(
    private readonly session: Session<Code>,
    private readonly launch: Launch,
    private readonly site: LaunchSite,
    private readonly maxSteps?: number,
  ) {}

  /** Runs the pipeline, with every check. Throws a `CompileError` at the first pass that is at fault. */
  *compile(): Work<Code> {
    const { plan, input, options } = this.session;
    let latest: StepReport | undefined;
    function onStep(step: StepReport): void {
      latest = step;
      options.onStep?.(step);
    }
    const work = runPlan(plan, input, [this.site.kernel], { ...options, verify: "each", onStep });
    for (let next = work.next();; next = work.next()) {
      if (next.done) return next.value;
      if (latest?.kind === "pass") this.passesRun++;
      const start = performance.now();
      let error = latest?.changed ? yield* this.judge(latest) : undefined;
      if (this.passesRun === plan.passes.length && latest !== undefined && this.reference === undefined) {
        error ??= this.obstacle;
      }
      options.onTime?.("validate", performance.now() - start);
      // By way of the runner, whose listeners then hear of it.
      if (error !== undefined) work.throw(error);
      yield next.value;
    }
  }

  /** Throws a `CompileError` if what ran the compiled code left another result than its IR does. */
  *checkExecutor(buffers: Buffers): Work<void> {
    const { reference, launch, session: { plan: { consumer }, options: { host = defaultHost } } } = this;
    if (reference === undefined) return this.warn("no pass was validated, as the IR could never be interpreted");
    const flushes = host.f32Denormals !== "kept" || host.f64Denormals !== "kept";
    const { differences, ...doubts } = yield* compare(reference, launch, buffers, flushes);
    this.doubt(doubts);
    if (differences.length === 0) return;
    this.suspects.push(consumer.name);
    const findings = yield* firstDifferingStore(differences, launch, this.scene(consumer.name), reference);
    throw this.charge(
      "changed the result",
      findings,
      "every pass kept it, so suspect the back end or what ran its code",
    );
  }

  /** Advice for a result that no step changed, but that is not the expected one. */
  acquittal(): string[] {
    if (this.startedRight) {
      return [
        "it was at first, and changed only as the IR allows: through denormals, approximate ops or the order of threads",
      ];
    }
    const lowering = this.trusted.size === 0 ? "" : `, the lowering (${listNames([...this.trusted])})`;
    const advice = `no pass changed the result, so suspect the input, the front end${lowering} or \`expect\``;
    return this.reference !== undefined && this.complete ? [advice] : [];
  }

  private *judge(step: StepReport): Work<CompileError | undefined> {
    const { reference, launch } = this;
    this.suspects.push(step.name);
    const module = yield* this.interpretable(step);
    const maxSteps = reference === undefined ? this.maxSteps : stepsAfter(reference);
    const run = module && (yield* runOf(module, launch, { maxSteps }));
    if (run === undefined) return undefined;
    if (run instanceof Error) {
      const findings = this.findingsFor(run, module!),
        deed = run instanceof LaunchError ? "refuse its launch" : "go wrong";
      if (reference !== undefined) return this.charge(`made the kernel ${deed}`, findings);
      this.obstacle = new CompileError("input", { title: run.message, findings, help: [] });
      // A later pass may mend a fault, as a guard does. Each further try at a kernel that does not end takes seconds.
      return run.message.includes("endless loop") ? this.obstacle : undefined;
    }
    if (reference === undefined) return void this.start(run);
    const { differences, ...doubts } = yield* compare(reference, launch, run.buffers);
    if (differences.length > 0) {
      const findings = yield* firstDifferingStore(differences, launch, this.scene(step.name), reference, run);
      return this.charge("changed the result", findings);
    }
    this.doubt(doubts);
    this.reference = run;
    this.suspects = [];
  }

  private findingsFor(error: ExecutionError | LaunchError, module: Module): Finding[] {
    const { message } = error, { site } = this;
    if (error instanceof LaunchError) return [{ message, input: site.launch }];
    return [locate({ message, inst: error.inst }, { ...site, module }), {
      message: "in this launch",
      input: site.launch,
    }];
  }

  private start(run: Run): void {
    const skipped = this.suspects.slice(1), why = this.obstacle?.diagnostic.title ?? "the IR could not be interpreted";
    if (skipped.length > 0) this.warn(`validation starts after \`${skipped.at(-1)}\`, because before it: ${why}`);
    this.reference = run;
    this.startedRight = compareBuffers(this.launch, run.buffers).length === 0;
    this.obstacle = undefined;
    this.suspects = [];
  }

  /**
   * A copy of the IR that the interpreter takes. LLVM's own ops cannot be copied, so the passes so far are run again,
   * and then the least lowering that will do.
   */
  private *interpretable({ module, held }: StepReport): Work<Module | undefined> {
    const { plan: { frontend, passes }, input, options } = this.session;
    const context = { host: options.host ?? defaultHost, module, warn(): void {} };
    const holds = (invariant: Invariant): boolean =>
      names(held, invariant) ||
      module.functions.every((fn) => fn.blocks.length === 0 || invariant.check(fn, context).length === 0);
    if (!holds(dominance)) return undefined;
    if (holds(scalar)) return copyOf(module);
    const lowering = names(held, scalarValues) ? [inline] : [lowerCalls, inline, lowerSwitch, scalarize];
    const steps = [...passes.slice(0, this.passesRun).map(({ pass }) => pass), ...lowering, placeSlots];
    for (const { name } of [...lowering, placeSlots]) this.trusted.add(name);
    try {
      const lowered = plan(frontend, steps, { name: "interpreter", requires: [scalar], emit: (result) => result });
      return yield* runPlan(lowered, input, [this.site.kernel], { ...unheard(options), verify: "each" });
    } catch (thrown) {
      // The pipeline itself will meet the same fault, and say whose it is.
      if (thrown instanceof CompileError || thrown instanceof UsageError) return undefined;
      throw thrown;
    }
  }

  private scene(step: string): LaunchSite & { readonly step: string } {
    return { ...this.site, step };
  }

  private charge(deed: string, findings: readonly Finding[], advice?: string): CompileError {
    const plugin = this.suspects.at(-1)!, alone = this.suspects.length === 1;
    const help = [
      ...alone ? [] : ["the IR between them cannot be interpreted"],
      ...advice === undefined ? [] : [advice],
      "`crosslane reduce`, with the same input, launch and flags, shrinks this to a small case",
    ];
    const title = `${alone ? "" : "one of "}${listNames(this.suspects)} ${deed}`;
    return new CompileError("plugin", { title, findings, help, plugin, invariant: sameResult });
  }

  private doubt({ racy, unsound }: Omit<Comparison, "differences">): void {
    if (unsound) {
      this.warn("a change is let pass, as the kernel depends on unwritten memory or on where its buffers are");
    }
    for (const argument of racy.filter((each) => !this.racy.has(each))) {
      this.racy.add(argument);
      this.warn(`args[${argument}] depends on the order of threads, so changes to it are not held against any pass`);
    }
  }

  private warn(title: string): void {
    this.complete = false;
    this.session.options.onWarning?.({ title, findings: [{ message: title, input: this.site.launch }], help: [] });
  }
}
