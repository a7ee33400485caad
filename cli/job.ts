/** From flags to the options of the public API. */
import * as Effect from "effect/Effect";
import { loadPlugins } from "../driver/host.ts";
import {
  attemptEffect,
  checkOptions,
  type CompileError,
  type CompileOptions,
  type PluginSet,
  type RunOptions,
  UsageError,
} from "../mod.ts";
import type { Flags, Invocation } from "./arguments.ts";
import type { ExitStatus } from "./exit_status.ts";
import type { Reporter } from "./reporter.ts";

/** All that a command needs. The options have been checked. */
export interface Job extends Invocation {
  readonly options: CompileOptions & RunOptions;
  readonly plugins: PluginSet;
  readonly reporter: Reporter;
}

/** Carries out a job. An error that it fails with is printed for it. */
export type Command = (job: Job) => Effect.Effect<ExitStatus, CompileError | UsageError>;

function splitNames(list: string): string[] {
  return list.split(",").map((name) => name.trim());
}

function passNames(list: string | undefined): string[] | undefined {
  if (list === undefined) return undefined;
  const names = splitNames(list);
  if (!names.includes("none")) return names;
  if (names.length === 1) return [];
  throw new UsageError("`none` cannot stand in a list of passes", "give `--passes none`, or leave `none` out");
}

/** The options that flags stand for. The casts only name the types that `checkOptions` goes on to demand. */
function toOptions(flags: Flags, reporter: Reporter): CompileOptions & RunOptions {
  const width = flags["subgroup-size"];
  return {
    from: flags.from,
    to: flags.to,
    target: flags.target,
    on: flags.on as RunOptions["on"],
    kernels: flags.kernel,
    passes: passNames(flags.passes),
    verify: flags.verify as CompileOptions["verify"],
    denormals: flags.denormals as CompileOptions["denormals"],
    subgroupSize: width === undefined ? undefined : Number(width),
    printAfter: flags["print-after"]?.flatMap(splitNames),
    print: (text) => reporter.terminal.err(`${text}\n`),
    onWarning: (warning) => reporter.warn(warning),
    onNote: (note) => reporter.note(note),
    onTime: flags["time-passes"] && ((step, milliseconds) => reporter.addTime(step, milliseconds)),
  };
}

/** Loads the user's plugins and checks the flags' values, before any input is read. */
export const prepareJob: (invocation: Invocation, reporter: Reporter) => Effect.Effect<Job, CompileError | UsageError> =
  Effect.fnUntraced(function* (invocation: Invocation, reporter: Reporter) {
    const { flags, command } = invocation;
    const extensions = yield* Effect.tryPromise({
      try: () => loadPlugins(flags.plugin ?? []),
      catch: (thrown) => thrown as CompileError,
    });
    const options = yield* attemptEffect(() => ({ ...toOptions(flags, reporter), plugins: extensions }));
    const plugins = yield* attemptEffect(() => checkOptions(options));
    if ((command === "compile" || command === "run") && options.passes === undefined) {
      for (const { name } of plugins.passes.filter((pass) => extensions.includes(pass))) {
        reporter.warn({ title: `the pass \`${name}\` will not run`, findings: [], help: ["name it in `--passes`"] });
      }
    }
    return { ...invocation, options, plugins, reporter };
  });
