/** `crosslane compile`: one module to a file or to stdout, or a folder with files for each kernel. */
import { join, parse, sep } from "node:path";
import * as Effect from "effect/Effect";
import { fileStems, kindOfPath, type Output, readSource, reflectionText, writeTogether } from "../../driver/host.ts";
import {
  type Artifact,
  attemptEffect,
  type Backend,
  compileEffect,
  CompileError,
  compileModuleEffect,
  type KernelResult,
  printable,
  type Source,
  UsageError,
} from "../../mod.ts";
import { ExitStatus } from "../exit_status.ts";
import type { Command, Job } from "../job.ts";
import { counted, type Reporter } from "../reporter.ts";

function needsFile(backend: Backend): UsageError {
  return new UsageError(
    `\`${backend.name}\` output is binary, so it cannot go to stdout`,
    `give \`-o FILE${backend.extension}\` for one module, or \`-o FOLDER/\` for a file for each kernel`,
  );
}

function reportFailure(reporter: Reporter, kernel: string | null, error: CompileError): void {
  reporter.error(error);
  reporter.record({ kernel, ok: false, error: error.message });
}

/** Writes code with its reflection, if it has any, and never over the files that it came from. */
function save(code: Output, reflectionPath: string, reflection: unknown, source: Source): CompileError | undefined {
  const text = reflectionText(reflection),
    outputs = text === undefined ? [code] : [[reflectionPath, text] as const, code];
  try {
    writeTogether(outputs, [source.name, source.environmentName].filter((name) => name !== undefined));
  } catch (thrown) {
    if (thrown instanceof CompileError) return thrown;
    throw thrown;
  }
}

const intoFolder = Effect.fnUntraced(
  function* ({ options, reporter }: Job, source: Source, backend: Backend, folder: string) {
    const results = yield* compileEffect(source, options);
    const whole = results.length === 1 && results[0].kernel === "";
    const stems = fileStems(whole ? [parse(source.name).name] : results.map(({ kernel }) => kernel));
    let written = 0;

    function deliver(result: KernelResult, stem: string): void {
      const kernel = whole ? null : result.kernel, file = join(folder, stem + backend.extension);
      const error = result.ok
        ? save([file, result.code], join(folder, `${stem}.json`), result.reflection, source)
        : result.error;
      if (error !== undefined) return reportFailure(reporter, kernel, error);
      written++;
      reporter.record({ kernel, ok: true, file });
    }

    for (const [index, result] of results.entries()) {
      // An interruption lands here, between one kernel's files and the next's.
      yield* Effect.yieldNow;
      deliver(result, stems[index]);
    }
    const failed = results.length - written;
    reporter.say(
      `${counted(written, whole ? "module" : "kernel")} written to ${folder}${failed > 0 ? `, ${failed} failed` : ""}`,
    );
    return failed > 0 ? ExitStatus.failed : ExitStatus.ok;
  },
);

/** A module's reflection is a list, in a file named by adding `.json`, which cannot be the input's own environment. */
function saveModule(file: string, { code, reflection }: Artifact, source: Source): CompileError | undefined {
  return save(
    [file, code],
    `${file}.json`,
    reflection.length === 0 || kindOfPath(file) === "stream" ? undefined : reflection,
    source,
  );
}

const asModule = Effect.fnUntraced(
  function* ({ options, reporter }: Job, source: Source, backend: Backend, file?: string) {
    const result = yield* compileModuleEffect(source, options),
      kernels = result.kernels.length > 0 ? result.kernels : [null];
    if (!result.ok) {
      for (const kernel of kernels) {
        const error = kernel === null ? result.error : result.failures.get(kernel);
        if (error === undefined) reporter.record({ kernel, ok: true });
        else reportFailure(reporter, kernel, error);
      }
      return ExitStatus.failed;
    }
    if (file === undefined) {
      const { code } = result;
      if (typeof code !== "string") return yield* needsFile(backend);
      if (!reporter.json) reporter.terminal.out(printable(code));
      for (const [index, kernel] of kernels.entries()) {
        reporter.record({ kernel, ok: true, ...index === 0 && { code } });
      }
      return ExitStatus.ok;
    }
    yield* Effect.yieldNow;
    const error = saveModule(file, result, source);
    if (error !== undefined) reporter.error(error);
    for (const kernel of kernels) {
      reporter.record({
        kernel,
        ...error ? { ok: false, error: error.message } : { ok: true, file },
      });
    }
    return error === undefined ? ExitStatus.ok : ExitStatus.failed;
  },
);

/** Compiles the input to where `-o` says. */
export const compileCommand: Command = Effect.fnUntraced(function* (job: Job) {
  const { flags, operands: [path], plugins } = job;
  const backend = plugins.backend(flags.to!), output = flags.output === "-" ? undefined : flags.output;
  const toFolder = output !== undefined && (output.endsWith("/") || output.endsWith(sep));
  if (output === undefined && backend.binary) return yield* needsFile(backend);
  if (output !== undefined && !toFolder && kindOfPath(output) === "folder") {
    return yield* new UsageError(`\`${output}\` is a folder`, `give \`-o ${output}/\` for a file for each kernel`);
  }
  const source = yield* attemptEffect(() => job.source ?? readSource(path, flags, plugins));
  return yield* toFolder ? intoFolder(job, source, backend, output) : asModule(job, source, backend, output);
});
