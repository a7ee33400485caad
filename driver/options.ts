/** The options of the driver's functions, and their check. */
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import { UsageError } from "../pipeline/diagnostic.ts";
import { hostFaults } from "../pipeline/host.ts";
import type { PipelineOptions, TraceOptions } from "../pipeline/pipeline.ts";
import { chooseTarget } from "../pipeline/plan.ts";
import { defaultWord } from "./pass_list.ts";
import { checkPlacements, type Placement } from "./placement.ts";
import { type Extension, type PluginOptions, PluginSet } from "./plugin_set.ts";

/** How to read an input. */
export interface ReadOptions extends Pick<PipelineOptions, "kernels" | "onWarning"> {
  /** The front end's name. By default the input's content decides. */
  readonly from?: string;
  /** Outside plugins, which the other options can then name. */
  readonly plugins?: readonly Extension[];
  /** Values for the options of plugins, such as `{ "flag-nans": { infinities: true } }`. */
  readonly pluginOptions?: PluginOptions;
}

/** What to do to the IR. */
export interface PassOptions extends ReadOptions, PipelineOptions, TraceOptions {
  /** The names of the passes to run, in place of the default list, for which `default` stands. */
  readonly passes?: readonly string[];
  /** Passes to put next to a step, such as `{ pass: "flag-nans", after: "cse" }`. The others stay as they are. */
  readonly place?: readonly Placement[];
  /** The names of invariants that hold of the input, beyond what its front end establishes. They are checked. */
  readonly assume?: readonly string[];
  /** The lanes in a subgroup of the host: a power of two from 4 to 128. It overrides `host`. */
  readonly subgroupSize?: number;
  /** The names of the steps after which to print the IR, or `all`. */
  readonly printAfter?: readonly string[];
  /** Takes what `printAfter` prints. The default is `console.error`. */
  readonly print?: (text: string) => void;
}

/** The options of `compile`. */
export interface CompileOptions extends PassOptions {
  /** The back end's name. The default is `spirv`. */
  readonly to?: string;
}

/** The options of `run`. */
export interface RunOptions extends Omit<PassOptions, "kernels" | "host"> {
  /** The executor. The default is `interpreter`. */
  readonly on?: "interpreter" | "vulkan" | "msl-cpu" | "amdgpu";
  /** The kernel to launch, whichever the launch files name. */
  readonly kernel?: string;
  /** Interprets the IR after each pass, and fails a launch at the first pass that changes its result. */
  readonly validate?: boolean;
  /** With `validate`, the steps after which a workgroup counts as endless, before any pass. The default is 250 million. */
  readonly maxSteps?: number;
  /** Stops the run when it aborts. */
  readonly signal?: AbortSignal;
}

function oneOf<const Choice extends string | number>(what: string, ...choices: Choice[]) {
  return Schema.Literals(choices).annotate({ message: `${what} must be one of: ${choices.join(", ")}` });
}

const SubgroupSize = oneOf("the subgroup size", 4, 8, 16, 32, 64, 128);
const Denormals = oneOf("a host's handling of denormals", "kept", "flushed", "unknown");
const Name = Schema.optional(Schema.String);
const Names = Schema.optional(Schema.Array(Schema.String));

const decodeOptions = Schema.decodeUnknownResult(Schema.Struct({
  from: Name,
  to: Name,
  target: Name,
  kernel: Name,
  kernels: Names,
  passes: Names,
  place: Schema.optional(Schema.Array(Schema.Struct({ pass: Schema.String, before: Name, after: Name }))),
  assume: Names,
  printAfter: Names,
  maxSteps: Schema.optional(Schema.Number.check(Schema.isGreaterThan(0))),
  validate: Schema.optional(Schema.Boolean),
  on: Schema.optional(oneOf("the executor", "interpreter", "vulkan", "msl-cpu", "amdgpu")),
  verify: Schema.optional(oneOf("the verify mode", "each", "ends")),
  denormals: Schema.optional(oneOf("the denormals mode", "host", "exact")),
  slowAtomics: Schema.optional(Schema.Boolean),
  subgroupSize: Schema.optional(SubgroupSize),
  host: Schema.optional(Schema.Struct({
    subgroupSize: SubgroupSize,
    fusedMultiplyAdd: Schema.Boolean,
    floatAtomicAdd: Schema.Boolean,
    f32Denormals: Denormals,
    f64Denormals: Denormals,
    doubles: Schema.optional(Schema.Boolean),
    atomics64: Schema.optional(oneOf("a host's 64-bit atomics", "all", "extremes")),
    exactOps: Schema.optional(Schema.Array(Schema.String)),
    f32Flushing: Schema.optional(Schema.Array(Schema.String)),
    directedRounding: Schema.optional(Schema.Boolean),
    narrowAccesses: Schema.optional(Schema.Literals([true, false, "shared"])),
    faults: Schema.optional(Schema.Array(oneOf("a host fault", ...hostFaults))),
  })),
  plugins: Schema.optional(Schema.Array(Schema.Unknown)),
  pluginOptions: Schema.optional(Schema.Record(Schema.String, Schema.Record(Schema.String, Schema.Unknown))),
}));

function explain(issue: SchemaIssue.Issue): UsageError {
  const [{ path = [], message }] = SchemaIssue.makeFormatterStandardSchemaV1()(issue).issues;
  // Our own messages name their option. Those that Schema makes up start with a capital, and do not.
  const own = message[0] === message[0].toLowerCase();
  return new UsageError(own ? message : `the option \`${path.join(".")}\` is wrong: ${message.toLowerCase()}`);
}

const builtInsOnly = new PluginSet();

/**
 * Throws a `UsageError` for all that can be seen to be wrong without an input, and gives the plugins that the options
 * choose from. The driver's functions all start with this.
 */
export function checkOptions(options: CompileOptions & RunOptions): PluginSet {
  const decoded = decodeOptions(options);
  if (Result.isFailure(decoded)) throw explain(decoded.failure.issue);
  const { plugins: extensions, pluginOptions } = options;
  const plugins = extensions?.length || pluginOptions ? new PluginSet(extensions, pluginOptions) : builtInsOnly;
  if (options.from !== undefined) plugins.frontend(options.from);
  if (options.to !== undefined) chooseTarget(plugins.backend(options.to), options.target);
  for (const name of options.passes ?? []) if (name !== defaultWord) plugins.pass(name);
  for (const name of options.assume ?? []) plugins.invariant(name);
  checkPlacements(plugins, options.place);
  return plugins;
}
