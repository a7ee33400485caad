/** Reads the file that goes with raw code. What its keys mean is for the front end to say. */
import { findSyntaxError } from "../executors/json_syntax.ts";
import { CompileError } from "../pipeline/diagnostic.ts";
import type { Source } from "../pipeline/plugin.ts";

/** The part of a source that an environment file gives. Throws a `CompileError` for text that is not JSON. */
export function parseEnvironment(name: string, text: string): Pick<Source, "environment" | "environmentName"> {
  try {
    return { environment: JSON.parse(text), environmentName: name };
  } catch {
    const { line, column, expected } = findSyntaxError(text);
    const message = `the environment is not valid JSON: expected ${expected}`;
    const findings = [{ message, input: name, place: { where: `${line}:${column}`, text: "" } }];
    throw new CompileError("input", { title: message, findings, help: [] });
  }
}
