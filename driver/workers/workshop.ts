/** What a worker does with an order: it takes each kernel of the slice from the cache, or compiles it. */
import { CompileError, type Diagnostic, inputError, UsageError } from "../../pipeline/diagnostic.ts";
import { defaultHost } from "../../pipeline/host.ts";
import type { Artifact, Source } from "../../pipeline/plugin.ts";
import { readCandidate } from "../batch/candidates.ts";
import { OutputFolder } from "../batch/output_folder.ts";
import { builtIns } from "../built_ins.ts";
import { digestOf } from "../cache/key.ts";
import type { Store } from "../cache/store.ts";
import { compileUnit, openForCompile, unitsOf } from "../compile.ts";
import { reflectionText } from "../files/reflection.ts";
import { checkOptions, type CompileOptions } from "../options.ts";
import type { Extension, PluginSet } from "../plugin_set.ts";
import type { Session } from "../session.ts";
import type { Gauge } from "./gauge.ts";
import {
  type Answer,
  explainLoss,
  type Job,
  type Order,
  type Outcome,
  type Report,
  type Setup,
  sliceSize,
  toFailure,
} from "./protocol.ts";

/** What a worker has from its start. */
export interface Equipment {
  readonly setup: Setup;
  readonly plugins: readonly Extension[];
  /** With the fingerprint of the code. */
  readonly cache?: { readonly store: Store; readonly code: string };
  readonly gauge: Gauge;
  send(report: Report): void;
  /** Sends the answers that have been held back. */
  flush(): void;
}

/** A compiled kernel. Its remarks name no file, as the same bytes may come again under another name. */
type Stored = Pick<Outcome, "code" | "reflection" | "warnings" | "notes">;

/** A slice in the cache. A failure is never stored. The first slice also lists all the input's kernels. */
interface Entry {
  readonly units?: readonly (string | null)[];
  readonly kernels: readonly (Stored | null)[];
}

/** The input of the latest job, which is kept for its other slices. It is opened only if the cache falls short. */
interface Held {
  readonly source: Source;
  /** The digest of the source and the options. */
  readonly key: string;
  readonly folder?: OutputFolder;
  units?: Entry["units"];
  session?: Session<Artifact>;
}

/** Leaves out what only spells a default, so that it does not cost a miss. */
function withoutDefaults(options: Job["options"]): object {
  const subgroupSize = (options.host ?? defaultHost).subgroupSize;
  const defaults: Record<string, unknown> = { to: "spirv", verify: "each", denormals: "host", subgroupSize };
  return Object.fromEntries(Object.entries(options).filter(([name, value]) => value !== defaults[name]));
}

function renamed(remarks: readonly Diagnostic[], rename: (input: string) => string): Diagnostic[] {
  return remarks.map((remark) => ({
    ...remark,
    findings: remark.findings.map((finding) => ({ ...finding, input: rename(finding.input) })),
  }));
}

/** A worker's state from one order to the next. */
export class Workshop {
  private job!: Job;
  private order!: Order;
  private held: Held | undefined;
  private checked: { readonly digest: string; readonly plugins: PluginSet } | undefined;
  private notes: Diagnostic[] = [];
  private readonly times = new Map<string, number>();
  private stored = 0;

  constructor(private readonly equipment: Equipment) {}

  /** Carries out an order. Only a bug of ours makes it throw. */
  carryOut(order: Order): Answer {
    if (order.job !== undefined) [this.job, this.held] = [order.job, undefined];
    this.order = order;
    this.stored = 0;
    this.times.clear();
    try {
      const held = this.held ??= this.read(), outcomes = held && this.slice(held);
      return { outcomes, stored: this.stored, times: this.job.timed ? [...this.times] : undefined };
    } catch (thrown) {
      if (!(thrown instanceof CompileError || thrown instanceof UsageError)) throw thrown;
      return { failure: toFailure(thrown), stored: this.stored };
    }
  }

  private enter(stage: string, kernel?: number): void {
    const { gauge, send } = this.equipment;
    gauge.enter(stage);
    if (kernel !== undefined) gauge.begin(kernel);
    if (this.order.narrate) send({ kind: "step", position: gauge.position });
  }

  private read(): Held | undefined {
    const { input, options } = this.job, digest = digestOf(options);
    this.enter("read", -1);
    if (this.checked?.digest !== digest) {
      this.checked = { digest, plugins: checkOptions({ ...options, plugins: this.equipment.plugins }) };
    }
    const { plugins } = this.checked, source = "path" in input ? readCandidate(input, plugins, options.from) : input;
    if (source === undefined) return undefined;
    const frontend = options.from === undefined ? plugins.recognize(source) : plugins.frontend(options.from);
    // A name can decide the front end. Only one from outside may do more with it.
    const nameless = frontend !== undefined && builtIns.includes(frontend);
    const key = digestOf({
      options: withoutDefaults(options),
      frontend: frontend?.name,
      source: nameless ? { ...source, name: undefined, environmentName: undefined } : source,
    });
    const { extension } = plugins.backend(options.to ?? "spirv");
    return { source, key, folder: "path" in input ? new OutputFolder(input, extension) : undefined };
  }

  private open(held: Held): Session<Artifact> {
    if (held.session !== undefined) return held.session;
    const { times, job, equipment: { plugins } } = this;
    const options: CompileOptions = {
      ...job.options,
      plugins,
      onNote: (note) => this.notes.push(note),
      onTime: job.timed ? (step, time) => void times.set(step, (times.get(step) ?? 0) + time) : undefined,
    };
    this.equipment.flush();
    this.enter("open", -1);
    return held.session = openForCompile(held.source, options);
  }

  private slice(held: Held): Outcome[] {
    const { slice, key = held.key } = this.order, { name } = held.source, first = slice * sliceSize;
    if (key !== held.key) throw inputError(name, "the input changed while it was being compiled");
    // What `printAfter` prints is not stored.
    const store = this.job.options.printAfter?.length ? undefined : this.equipment.cache?.store;
    const keyOf = (index: number): string => digestOf([this.equipment.cache?.code, key, index]);
    const entry = store?.get(keyOf(slice)) as Entry | undefined;
    held.units ??= (slice === 0 ? entry : store?.get(keyOf(0)) as Entry | undefined)?.units;
    const units = held.units ??= unitsOf(this.open(held), this.job.options);
    if (slice === 0 && units.length > sliceSize) {
      this.equipment.send({ kind: "more", slices: Math.ceil(units.length / sliceSize), key });
    }

    const outcomes = units.slice(first, first + sliceSize).map((kernel, index): Outcome => {
      const stored = entry?.kernels[index];
      if (!stored) return this.compile(held, kernel, first + index);
      const rename = (role: string): string => role === "input" ? name : held.source.environmentName ?? name;
      const [warnings, notes] = [stored.warnings, stored.notes].map((remarks) => renamed(remarks, rename));
      return { ...stored, kernel, cached: true, warnings, notes };
    });

    this.enter("write", -1);
    if (store !== undefined && outcomes.some(({ cached, failure }) => !cached && failure === undefined)) {
      const role = (input: string): string => input === name ? "input" : "environment";
      const kernels = outcomes.map(({ failure, code, reflection, warnings, notes }) =>
        failure ? null : { code, reflection, warnings: renamed(warnings, role), notes: renamed(notes, role) }
      );
      this.stored = store.put(keyOf(slice), { units: slice === 0 ? units : undefined, kernels } satisfies Entry);
    }
    return outcomes.map((outcome, index) => held.folder?.deliver(outcome, units, first + index) ?? outcome);
  }

  private compile(held: Held, kernel: string | null, index: number): Outcome {
    const { losses, abandoned } = this.order, { name } = held.source, loss = losses.find((it) => it.kernel === index);
    const untried = { kernel, cached: false, warnings: [], notes: [] };
    if (loss !== undefined) return { ...untried, failure: explainLoss(loss, this.equipment.setup, name, kernel) };
    if (abandoned) {
      const title = "not tried, because other kernels of its input hung, crashed or ran out of memory";
      const findings = [{ message: title, input: name, within: `kernel ${kernel}` }];
      return { ...untried, failure: { fault: "host", diagnostic: { title, findings, help: [] } } };
    }
    const work = compileUnit(this.open(held), kernel), notes = this.notes = [];
    this.equipment.gauge.begin(index);
    let step = work.next();
    for (; !step.done; step = work.next()) this.enter(step.value);
    const result = step.value, outcome = { kernel, cached: false, warnings: result.warnings, notes };
    if (!result.ok) return { ...outcome, failure: toFailure(result.error) };
    return { ...outcome, code: result.code, reflection: reflectionText(result.reflection) };
  }
}
