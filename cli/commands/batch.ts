/** `crosslane batch`: every input under a folder, with a progress bar and a summary. */
import {
  batch,
  type BatchSummary,
  type Cause,
  formatDiagnostic,
  type InputResult,
  oneLine,
  type WorkerOptions,
} from "../../driver/host.ts";
import type { Flags } from "../arguments.ts";
import type { HostCommand } from "../execute.ts";
import { ExitStatus } from "../exit_status.ts";
import { plainOptions } from "../options.ts";
import { ProgressBar } from "../progress.ts";
import { counted, Reporter } from "../reporter.ts";
import { parseSize } from "../sizes.ts";

function workerOptions(flags: Flags): WorkerOptions {
  const parse = (text: string | undefined, read: (text: string) => number): number | undefined =>
    text === undefined ? undefined : read(text);
  return {
    jobs: parse(flags.jobs, Number),
    plugins: flags.plugin,
    timeLimit: parse(flags["time-limit"], Number),
    memoryLimit: parse(flags["memory-limit"], (text) => parseSize(/^[\d.]+$/.test(text) ? `${text}M` : text)),
    cacheDir: flags["no-cache"] ? false : flags["cache-dir"],
    cacheLimit: parse(flags["cache-limit"], parseSize),
  };
}

function extent({ kernels, inputs }: Cause): string {
  return kernels > inputs ? `${counted(kernels, "kernel")} in ${counted(inputs, "input")}` : counted(inputs, "input");
}

/** A cause once, with its count, and where it struck first. */
function describe(cause: Cause): string {
  const { message, inputs, examples, first } = cause, title = `${message} (${extent(cause)})`;
  // What is left of a finding's message is what sets it apart, such as the words of its instruction.
  const findings = examples.map((finding) => ({ ...finding, message: finding.message.replace(message, "").trim() }));
  const rest = inputs > examples.length ? [`\`--json\` lists the other ${inputs - examples.length}`] : [];
  return formatDiagnostic({ title, findings, help: [...first.help, ...rest] });
}

function printSummary(summary: BatchSummary, output: string, seconds: number, reporter: Reporter): void {
  const { inputs, cached, failed, written, passedOver } = summary;
  for (const cause of summary.warnings) {
    const title = `${cause.message} (${extent(cause)})`;
    reporter.warn({ title, findings: cause.examples.slice(0, 1), help: cause.first.help });
  }
  for (const cause of summary.failures) reporter.terminal.err(`error: ${describe(cause)}\n`);
  reporter.say(
    `${counted(inputs, "input")} in ${seconds.toFixed(1)} s: ${inputs - cached - failed} compiled, ${cached} cached, ` +
      `${failed} failed; ${counted(written, "kernel")} in ${oneLine(output)}` +
      (passedOver > 0 ? `; ${counted(passedOver, "other file")} passed over` : ""),
  );
}

/** Compiles the folder. */
export const batchCommand: HostCommand = async ({ operands: [folder], flags }, reporter, signal) => {
  const bar = new ProgressBar(reporter.terminal), above = new Reporter(bar, reporter.json), start = performance.now();
  let misused = 0;

  function onInput({ input, folder, cached, written, errors }: InputResult): void {
    const error = errors.length === 0 ? undefined : errors.map(({ message }) => message).join("\n");
    above.record({ input, ok: error === undefined, cached, error, folder, kernels: written });
    for (const { cause } of errors) above.trace(cause);
    if (errors[0]?._tag === "UsageError") misused++;
  }

  const summary = await batch(folder, flags.output!, {
    ...workerOptions(flags),
    arch: flags.arch,
    env: flags.env,
    compile: plainOptions(flags),
    signal,
    onInput,
    onProgress: (done, total) => bar.update(done, total),
    onWarning: (warning) => above.warn(warning),
    onNote: (note) => above.note(note),
    onTime: flags["time-passes"] && ((step, milliseconds) => reporter.addTime(step, milliseconds)),
    print: (text) => bar.err(`${text}\n`),
  }).finally(() => bar.end());
  printSummary(summary, flags.output!, (performance.now() - start) / 1000, reporter);
  // Whether a list of passes is complete depends on the front end, so it is wrong usage only if it suits no input.
  return summary.failed === 0 ? ExitStatus.ok : misused === summary.inputs ? ExitStatus.usage : ExitStatus.failed;
};
