/** `crosslane reduce`: a small IR file that still fails, and the command that shows it. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { format, join, parse } from "node:path";
import * as Effect from "effect/Effect";
import { type Output, readSource, readText, writeTogether } from "../../driver/host.ts";
import { CompileError, compileModule, reduce, type Reduction, type Source, UsageError } from "../../mod.ts";
import { ExitStatus } from "../exit_status.ts";
import type { Command, Job } from "../job.ts";
import { flagsOf, plainOptions } from "../options.ts";
import { commandFor, OutsideTest, quoted } from "../outside_test.ts";
import { counted } from "../reporter.ts";

/** With `--to`, the command is given what each candidate compiles to. */
async function reduceByCommand(
  { flags, options, plugins }: Job,
  source: Source,
  signal: AbortSignal,
): Promise<Reduction> {
  const test = new OutsideTest(flags.test!, Number(flags["time-limit"] ?? 60), flags.match);
  const quiet = { ...plainOptions(flags), plugins: options.plugins, printAfter: undefined };
  const folder = mkdtempSync(join(tmpdir(), "crosslane-reduce-"));

  function rejects(text: string, extension: string): Promise<boolean> | boolean {
    const candidate = { name: `reduced${extension}`, bytes: new TextEncoder().encode(text) };
    const result = flags.to === undefined
      ? { ok: true, code: text }
      : compileModule(candidate, { ...quiet, from: undefined, kernels: undefined });
    if (!("code" in result)) return false;
    const file = join(folder, `reduced${flags.to === undefined ? extension : plugins.backend(flags.to).extension}`);
    writeFileSync(file, result.code);
    return test.rejects(file, signal);
  }
  return await reduce(source, { ...quiet, rejects, signal }).finally(() => rmSync(folder, { recursive: true }));
}

function reproduction({ flags, plugins }: Job, { options, launch }: Reduction, file: string, stem: string): string {
  const backend = options.to === undefined ? undefined : plugins.backend(options.to);
  if (flags.test !== undefined && backend === undefined) return commandFor(flags.test, file);
  const compiled = `${stem}.out${backend?.extension}`;
  const words = [
    ...launch === undefined ? ["compile", file] : ["run", file, `${stem}.launch.json`, "--validate"],
    ...(flags.plugin ?? []).flatMap((path) => ["--plugin", path]),
    ...flagsOf(options),
    ...backend?.binary || flags.test !== undefined ? ["-o", compiled] : [],
  ];
  const line = `crosslane ${words.map(quoted).join(" ")}`;
  return flags.test === undefined ? line : `${line} && ${commandFor(flags.test, compiled)}`;
}

async function carryOut(job: Job, signal: AbortSignal): Promise<ExitStatus> {
  const { operands: [path, launchPath], flags, options, plugins, reporter } = job;
  if (flags.test !== undefined && launchPath !== undefined) throw new UsageError("`--test` takes no launch");
  if (flags.test === undefined && flags.match !== undefined) throw new UsageError("`--match` needs `--test`");
  if (launchPath === undefined && flags.on !== undefined) throw new UsageError("`--on` needs a launch");
  if (launchPath !== undefined && flags.to !== undefined) throw new UsageError("a launch takes `--on`, not `--to`");
  const source = readSource(path, flags, plugins);
  const launch = launchPath === undefined ? undefined : { name: launchPath, content: readText(launchPath) };
  const small = flags.test === undefined
    ? await reduce(source, { ...options, launch, signal })
    : await reduceByCommand(job, source, signal);

  const file = flags.output ?? `${parse(path).name}.reduced${small.extension}`;
  const { dir, name } = parse(file), stem = format({ dir, name }), outputs: Output[] = [[file, small.text]];
  if (small.launch !== undefined) outputs.push([`${stem}.launch.json`, `${JSON.stringify(small.launch)}\n`]);
  writeTogether(outputs, [...job.operands, ...flags.plugin ?? []]);
  const { instructions, originally, error } = small, command = reproduction(job, small, file, stem);
  if (error !== undefined) reporter.say(error.diagnostic.title);
  reporter.say(`${counted(originally, "instruction")} reduced to ${instructions}, in ${file}. To see it fail:`);
  reporter.say(`  ${command}`);
  reporter.record({ file, launch: outputs[1]?.[0], instructions, command, error: error?.message });
  return ExitStatus.ok;
}

/** Reduces the input. */
export const reduceCommand: Command = (job) =>
  Effect.tryPromise({ try: (signal) => carryOut(job, signal), catch: (thrown) => thrown }).pipe(
    Effect.catch((thrown) =>
      thrown instanceof CompileError || thrown instanceof UsageError ? Effect.fail(thrown) : Effect.die(thrown)
    ),
  );
