/** Pass tests as IR text in and IR text out. */
import { expect } from "vitest";
import { parseModule, printModule } from "../../ir/text/mod.ts";
import type { Host } from "../../pipeline/host.ts";
import type { Pass } from "../../pipeline/plugin.ts";
import { runChecked } from "../programs.ts";

/** The text of a module after some passes, each of them checked. */
export function textAfter(passes: readonly Pass[], text: string, host?: Host): string {
  const module = parseModule(text);
  runChecked(module, passes, host);
  return printModule(module, { origins: false });
}

/** Expects a pass to turn one text into another, whatever the names of values and blocks; by default, to do nothing. */
export function expectRewrite(pass: Pass, before: string, after = before, host?: Host): void {
  expect(textAfter([pass], before, host)).toBe(textAfter([], after));
}
