/**
 * The compiler as one script, which the package has beside its modules. Node takes several times longer to load some
 * hundreds of modules than to compile a small kernel, and longer to parse them than to read V8's cache of their code.
 */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import type { execute } from "./execute.ts";

/** The script and V8's cache of it, from the root of the build. */
export const bundlePath = "cli/bundled.cjs", codeCachePath = "cli/bundled.v8";

/** A bundle that has been loaded. */
export interface Bundle {
  readonly script: Script;
  readonly execute: typeof execute;
}

/** Loads the bundle of the build at `root`. V8 passes over a cache that another version of it wrote. */
export function loadBundle(root: URL, cachedData?: Uint8Array): Bundle {
  const url = new URL(bundlePath, root), exports = {} as Pick<Bundle, "execute">;
  const script = new Script(`(exports, require, buildRoot) => {${readFileSync(url, "utf8")}\n}`, {
    filename: url.href,
    cachedData,
  });
  script.runInThisContext()(exports, createRequire(url), root);
  return { script, execute: exports.execute };
}
