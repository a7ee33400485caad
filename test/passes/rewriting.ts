/** Pass tests as IR text in and IR text out. */
import type { Host } from "../../pipeline/host.ts";
import type { Pass } from "../../pipeline/plugin.ts";
import { applyPasses, assertRewrites } from "../../testing/mod.ts";

/** The text of a module after some passes, each of them checked. */
export function textAfter(passes: readonly Pass[], text: string, host?: Host): string {
  return applyPasses(passes, text, { host });
}

/** Expects a pass to turn one text into another, whatever the names of values and blocks; by default, to do nothing. */
export function expectRewrite(pass: Pass, before: string, after = before, host?: Host): void {
  assertRewrites(pass, before, after, { host });
}
