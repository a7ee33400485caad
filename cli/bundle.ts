/**
 * The compiler as a few scripts, which the package has beside its modules. Node takes several times longer to load some
 * hundreds of modules than to compile a small kernel, and longer to parse them than to read V8's cache of their code.
 */
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import type { execute } from "./execute.ts";

/** The scripts' folder, from the root of the build. */
export const bundleFolder = "cli/bundled/";

/** A script whose name starts so is loaded only when something is read from it. */
export const deferredPrefix = "deferred_";

/** A bundle that has been loaded. */
export interface Bundle {
  /** The scripts that have run, each with the place for V8's cache of it. */
  readonly scripts: ReadonlyMap<Script, URL>;
  readonly execute: typeof execute;
}

/** Loads the bundle of the build at `root`. V8 passes over a cache that another version of it wrote. */
export function loadBundle(root: URL): Bundle {
  const folder = new URL(bundleFolder, root), requirePackage = createRequire(folder);
  const scripts = new Map<Script, URL>(), loaded = new Map<string, object>();

  function load(name: string): object {
    if (loaded.has(name)) return loaded.get(name)!;
    const url = new URL(name, folder), cache = new URL(`${name}.v8`, folder), exports = {};
    const script = new Script(`(exports, require, buildRoot) => {${readFileSync(url, "utf8")}\n}`, {
      filename: url.href,
      cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
    });
    scripts.set(script, cache);
    loaded.set(name, exports);
    script.runInThisContext()(exports, requireScript, root);
    return exports;
  }

  function requireScript(name: string): object {
    if (name.startsWith(`./${deferredPrefix}`)) return new Proxy({}, { get: (_, key) => Reflect.get(load(name), key) });
    return name.startsWith("./") ? load(name) : requirePackage(name);
  }

  return { scripts, execute: (load("./execute.cjs") as Pick<Bundle, "execute">).execute };
}
