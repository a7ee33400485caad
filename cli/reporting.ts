/** `--report`: a page of what a command's pipeline did, whether or not that went well. */
import * as Effect from "effect/Effect";
import { kindOfPath, readSource, writeTogether } from "../driver/host.ts";
import { attemptEffect, openReport } from "../mod.ts";
import type { Command, Job } from "./job.ts";

/** The same command, which also writes the report if one is asked for. */
export function reporting(command: Command): Command {
  return Effect.fnUntraced(function* (job: Job) {
    const { flags, operands, options, plugins } = job, path = flags.report;
    if (path === undefined) return yield* command(job);
    // The command itself says why an input cannot be read.
    const source = yield* Effect.option(attemptEffect(() => readSource(operands[0], flags, plugins)));
    if (source._tag === "None") return yield* command(job);
    const report = yield* Effect.promise(() => openReport(source.value, options));
    const status = yield* command({ ...job, source: source.value, options: { ...options, ...report.listeners } });
    const inputs = [...operands, ...flags.plugin ?? []].filter((input) => kindOfPath(input) === "file");
    yield* attemptEffect(() => writeTogether([[path, report.html()]], inputs));
    return status;
  });
}
