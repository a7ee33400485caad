/** From flags to the options of the public API. */
import * as Effect from "effect/Effect";
import { loadPlugins } from "../driver/host.ts";
import {
  attemptEffect,
  checkOptions,
  type CompileError,
  type CompileOptions,
  idlePasses,
  type PluginSet,
  type RunOptions,
  type Source,
  type UsageError,
} from "../mod.ts";
import type { Flags, Invocation } from "./arguments.ts";
import type { ExitStatus } from "./exit_status.ts";
import { plainOptions } from "./options.ts";
import type { Reporter } from "./reporter.ts";

/** All that a command needs. The options have been checked. */
export interface Job extends Invocation {
  readonly options: CompileOptions & RunOptions;
  readonly plugins: PluginSet;
  readonly reporter: Reporter;
  /** The input, if it has been read already: a pipe can be read only once. */
  readonly source?: Source;
}

/** Carries out a job. An error that it fails with is printed for it. */
export type Command = (job: Job) => Effect.Effect<ExitStatus, CompileError | UsageError>;

function toOptions(flags: Flags, reporter: Reporter): CompileOptions & RunOptions {
  return {
    ...plainOptions(flags),
    on: flags.on as RunOptions["on"],
    validate: flags.validate,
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
    if (command === "compile" || command === "run" || command === "reduce" || command === "draw") {
      for (const name of idlePasses(options)) {
        reporter.warn({ title: `the pass \`${name}\` will not run`, findings: [], help: ["name it in `--passes`"] });
      }
    }
    return { ...invocation, options, plugins, reporter };
  });
