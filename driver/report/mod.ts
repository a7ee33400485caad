/** A page that shows a compile from guest code, through each pass, to the output. Its code is loaded on first use. */
import type { RunnerOptions } from "../../pipeline/runner.ts";
import type { ReadOptions } from "../options.ts";
import type { SourceLike } from "../session.ts";

/** Records runs of a pipeline. */
export interface Report {
  /** The options to add to those of `compile` or `run`. */
  readonly listeners: Required<Pick<RunnerOptions, "onStep" | "onFailure">>;
  /** One self-contained page with all that has been recorded. */
  html(): string;
}

/**
 * Starts a report on an input, which `options` say how to read.
 *
 * ```ts
 * const report = await openReport(bytes);
 * compile(bytes, { to: "spirv", ...report.listeners });
 * console.log(report.html());
 * ```
 */
export async function openReport(source: SourceLike, options: ReadOptions = {}): Promise<Report> {
  const { recordReport } = await import("./recorder.ts");
  return recordReport(source, options);
}
