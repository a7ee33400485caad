/** Tests that are IR text in and IR text out. */
import { irReader } from "../frontends/ir/mod.ts";
import { printModule } from "../ir/text/mod.ts";
import { type Passes, requirementsOf, type TestOptions, trial } from "./trial.ts";

/**
 * The text of some IR, crosslane's or LLVM's, after some passes. The input is held to what they require, and they to what
 * they establish, keep and promise; a `CompileError` says which was not so.
 */
export function applyPasses(passes: Passes, text: string, options: TestOptions = {}): string {
  const list = [passes].flat(), own = irReader().recognizes({ name: "", bytes: new TextEncoder().encode(text) });
  const module = trial({ text, extension: own ? ".ir" : ".ll" }, list, requirementsOf(list), options);
  return printModule(module, { origins: false });
}

/**
 * Throws unless the passes turn one text into another, or by default leave it as it is. In crosslane's IR, layout and
 * the names of values and blocks do not matter.
 */
export function assertRewrites(passes: Passes, before: string, after: string = before, options?: TestOptions): void {
  const actual = applyPasses(passes, before, options), expected = applyPasses([], after);
  if (actual === expected) return;
  const wanted = expected.split("\n"), line = actual.split("\n").findIndex((text, index) => text !== wanted[index]);
  const message = `the IR is not as expected, from line ${line + 1} on. It is:\n${actual}\nExpected:\n${expected}`;
  // Test runners show a difference for an error that has these.
  throw Object.assign(new Error(message), { name: "AssertionError", actual, expected });
}
