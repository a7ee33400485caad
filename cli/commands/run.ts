/** `crosslane run`: a verdict for each launch, and the buffers that nothing was expected of. */
import { Buffer } from "node:buffer";
import * as Effect from "effect/Effect";
import { readSource, readText } from "../../driver/host.ts";
import {
  attemptEffect,
  type CompileError,
  elementBytes,
  type FinalBuffer,
  formatBuffer,
  type Launcher,
  type LaunchResult,
  openLauncher,
  UsageError,
} from "../../mod.ts";
import { ExitStatus } from "../exit_status.ts";
import type { Command, Job } from "../job.ts";
import { counted, type Reporter, toJson } from "../reporter.ts";
import type { Terminal } from "../terminal.ts";

const elementsPerRow = 8;
/** A buffer may be longer than the longest string, so it is printed in pieces. Each holds whole rows of any type. */
const pieceBytes = 1 << 16;

function* pieces(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += pieceBytes) yield bytes.slice(start, start + pieceBytes);
}

/** Prints a buffer. Of one that the kernel left alone, whose elements are in the launch file, only the start. */
function printElements({ argument, type, bytes, changed }: FinalBuffer, terminal: Terminal): void {
  const shown = changed ? bytes : bytes.subarray(0, elementsPerRow * elementBytes(type));
  const note = changed ? "" : shown.length < bytes.length ? ", unchanged, starting with" : ", unchanged";
  terminal.out(`  args[${argument}]: ${type}[${bytes.length / elementBytes(type)}]${note}\n`);
  let first = 0;
  for (const piece of pieces(shown)) {
    const elements = formatBuffer(type, piece), rows: string[] = [];
    for (let index = 0; index < elements.length; index += elementsPerRow) {
      rows.push(`    [${first + index}] ${elements.slice(index, index + elementsPerRow).join(" ")}\n`);
    }
    terminal.out(rows.join(""));
    first += elements.length;
  }
}

function printRecord(result: LaunchResult, buffers: readonly FinalBuffer[], terminal: Terminal): void {
  const { launch, ok } = result, head = toJson({ launch, ok, error: result.ok ? undefined : result.error.message });
  terminal.out(`${head.slice(0, -1)},"buffers":{`);
  for (const [index, { argument, bytes }] of buffers.entries()) {
    terminal.out(`${index > 0 ? "," : ""}"${argument}":"`);
    for (const piece of pieces(bytes)) terminal.out(Buffer.from(piece).toString("hex"));
    terminal.out('"');
  }
  terminal.out("}}\n");
}

function report(result: LaunchResult, reporter: Reporter): void {
  const unexpected = result.buffers.filter(({ compared }) => !compared);
  reporter.say(`${result.ok ? "ok  " : "FAIL"}  ${result.launch}`);
  if (!result.ok) reporter.error(result.error);
  if (reporter.json) printRecord(result, unexpected, reporter.terminal);
  else for (const buffer of unexpected) printElements(buffer, reporter.terminal);
}

function failure(launch: string, error: CompileError): Effect.Effect<LaunchResult> {
  return Effect.succeed({ launch, ok: false, error, buffers: [] });
}

/** Runs every launch, whatever became of those before it. */
export const runCommand: Command = Effect.fnUntraced(function* (job: Job) {
  const { operands, flags, options, plugins, reporter } = job;
  const [path, ...launches] = operands, [kernel, another] = new Set(flags.kernel);
  if (another !== undefined) return yield* new UsageError("`run` takes one `--kernel` at most");
  // If the input or the device cannot be opened, that is every launch's result.
  const launcher = yield* attemptEffect(() => job.source ?? readSource(path, flags, plugins)).pipe(
    Effect.flatMap((source) => openLauncher(source, { ...options, kernel })),
    Effect.catchTag("CompileError", (error) => Effect.succeed<Launcher>(({ name }) => failure(name, error))),
  );
  let failed = 0;
  for (const name of launches) {
    yield* Effect.yieldNow;
    const result = yield* attemptEffect(() => readText(name)).pipe(
      Effect.flatMap((content) => launcher({ name, content })),
      Effect.catchTag("CompileError", (error) => failure(name, error)),
    );
    report(result, reporter);
    if (!result.ok) failed++;
  }
  reporter.say(`${launches.length - failed} of ${counted(launches.length, "launch", "launches")} passed`);
  return failed > 0 ? ExitStatus.failed : ExitStatus.ok;
}, Effect.scoped);
