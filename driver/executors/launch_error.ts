/** Reports what is thrown on the way from a launch file to its buffers. */
import { LaunchError } from "../../executors/launch.ts";
import { explainThrow } from "../../pipeline/blame.ts";
import { CompileError } from "../../pipeline/diagnostic.ts";

/** A wrong launch is an error at its place in the file. Anything else is a bug in the executor. */
export function explainLaunchThrow(thrown: unknown, launch: string, executor: string): CompileError {
  if (!(thrown instanceof LaunchError)) return explainThrow(thrown, executor, { input: launch });
  const { reason: message, where } = thrown;
  const place = where === "$" ? undefined : { where, text: "" };
  return new CompileError("input", { title: message, findings: [{ message, input: launch, place }], help: [] });
}
