/** Looks at an input without changing it. */
import { explainThrow } from "../pipeline/blame.ts";
import { CompileError, inputError } from "../pipeline/diagnostic.ts";
import { findViolations, type Violation } from "../pipeline/runner.ts";
import { checkOptions, type ReadOptions } from "./options.ts";
import { chosenKernels, openInput, type SourceLike } from "./session.ts";

/** What `check` found. */
export interface CheckResult {
  /** The kernels that it set out to check. */
  readonly kernels: readonly string[];
  readonly violations: readonly Violation[];
  /** Why some kernels could not be read or checked at all. */
  readonly errors: readonly CompileError[];
}

/**
 * Reports every violation of what the input's front end establishes, and of the invariants among `plugins`. It throws a
 * `CompileError` for an input that cannot be opened.
 */
export function check(source: SourceLike, options: ReadOptions = {}): CheckResult {
  const plugins = checkOptions(options), input = openInput(source, plugins, options);
  const kernels = chosenKernels(input, options), errors: CompileError[] = [];
  // IR is read whole, with the functions that no kernel calls. Machine code is lifted a kernel at a time.
  const groups = input.frontend.verbatim ? [kernels] : kernels.map((kernel) => [kernel]);
  const violations = groups.flatMap((group) => {
    try {
      return findViolations(input, group, plugins.invariants, { onWarning: options.onWarning });
    } catch (thrown) {
      if (!(thrown instanceof CompileError)) throw thrown;
      errors.push(thrown);
      return [];
    }
  });
  return { kernels, violations, errors };
}

/** The machine code as text, in its vendor's syntax: all of it, or the chosen kernels'. */
export function disassemble(source: SourceLike, options: ReadOptions = {}): string {
  const input = openInput(source, checkOptions(options), options), { program, frontend } = input;
  const kernels = options.kernels === undefined ? [undefined] : chosenKernels(input, options);
  return kernels.map((kernel) => {
    if (program.disassemble === undefined) {
      throw inputError(input.name, `\`${frontend.name}\` input holds no machine code to disassemble`);
    }
    if (kernel !== undefined) input.expectKernel(kernel);
    try {
      return program.disassemble(kernel);
    } catch (thrown) {
      throw explainThrow(thrown, frontend.name, { input: input.name, kernel });
    }
  }).join("");
}
