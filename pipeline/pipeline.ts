/** Pipelines whose types know which invariants hold, so that a step in the wrong place does not compile. */
import type * as Effect from "effect/Effect";
import type { Module } from "../ir/module.ts";
import type { CompileError, UsageError } from "./diagnostic.ts";
import { Input } from "./input.ts";
import { type Plan, plan } from "./plan.ts";
import type { Artifact, Backend, Frontend, Pass, Source } from "./plugin.ts";
import { type RunnerOptions, runPlan } from "./runner.ts";
import { finish, toEffect, type Work } from "./work.ts";

/** No further demand on a step whose requirements hold; otherwise a property that it lacks, naming what is missing. */
export type Met<Requires extends string, Held extends string> = [Exclude<Requires, Held>] extends [never] ? unknown
  : { missingInvariant: Exclude<Requires, Held> };

/** Options for a run as an effect. */
export interface TraceOptions {
  /** Gives each step a span of its own. */
  readonly trace?: boolean;
}

/**
 * A front end and some passes. `Held` is the names of the invariants that hold after them.
 *
 * ```ts
 * const toText = Pipeline.from(gcn()).pass(dce).pass(structurize).to(irText());
 * console.log(toText.compile({ name: "blur.hsaco", bytes }).code);
 * ```
 */
export class Pipeline<Held extends string> {
  readonly frontend: Frontend;
  readonly passes: readonly Pass[];
  /** Exists only as a type: a pipeline may stand in for one in which less holds, never for one in which more does. */
  declare readonly holds?: (name: Held) => void;

  private constructor(frontend: Frontend, passes: readonly Pass[]) {
    this.frontend = frontend;
    this.passes = passes;
  }

  /** Starts a pipeline. */
  static from<Establishes extends string>(frontend: Frontend<Establishes>): Pipeline<Establishes | "well-formed"> {
    return new Pipeline(frontend, []);
  }

  /** This pipeline and one more pass. */
  pass<Requires extends string, Establishes extends string, Breaks extends string>(
    pass: Pass<Requires, Establishes, Breaks> & Met<NoInfer<Requires>, Held>,
  ): Pipeline<Exclude<Held, Breaks> | Establishes | "well-formed"> {
    return new Pipeline(this.frontend, [...this.passes, pass]);
  }

  /** Ends it with a back end. For callers without types, a missing invariant is a `UsageError` here. */
  to<Requires extends string, Output extends Artifact>(
    backend: Backend<Requires, Output> & Met<NoInfer<Requires>, Held>,
  ): Compiler<Output> {
    return new Compiler(plan(this.frontend, this.passes, backend));
  }

  /** Ends it with the IR itself, to inspect or interpret. */
  toModule(): Compiler<Module> {
    return new Compiler(plan(this.frontend, this.passes, { name: "module", requires: [], emit: (module) => module }));
  }
}

/** Which kernels to put through a pipeline, and how. */
export interface PipelineOptions extends RunnerOptions {
  /** The default is all of them. */
  readonly kernels?: readonly string[];
}

/** A whole pipeline, checked and ready for any number of inputs. */
export class Compiler<Output> {
  readonly plan: Plan<Output>;

  constructor(plan: Plan<Output>) {
    this.plan = plan;
  }

  /** Compiles the kernels as one module, or throws a `CompileError`. */
  compile(source: Source, options: PipelineOptions = {}): Output {
    return finish(this.work(source, options));
  }

  /** The same as an effect, which can be interrupted between steps. */
  compileEffect(
    source: Source,
    options: PipelineOptions & TraceOptions = {},
  ): Effect.Effect<Output, CompileError | UsageError> {
    return toEffect(() => this.work(source, options), options.trace);
  }

  private *work(source: Source, options: PipelineOptions): Work<Output> {
    const input = new Input(this.plan.frontend, source);
    return yield* runPlan(this.plan, input, options.kernels ?? input.program.kernels, options);
  }
}
