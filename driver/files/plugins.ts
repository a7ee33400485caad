/** Loads the modules that `--plugin` names. */
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inputError } from "../../pipeline/diagnostic.ts";
import type { Extension } from "../plugin_set.ts";
import { readBytes } from "./access.ts";

async function loadFile(path: string): Promise<Extension[]> {
  // A runtime's own words for a missing module are not ours, and not alike.
  readBytes(path);
  // That module brings the whole compiler with it, which a process that only hands out work does without.
  const { isExtension } = await import("../plugin_set.ts");
  const exports: Record<string, unknown> = await import(pathToFileURL(resolve(path)).href).catch((thrown) => {
    throw inputError(path, `cannot load the plugin: ${String(thrown).split("\n")[0]}`);
  });
  const extensions = Object.values(exports).flat().filter(isExtension);
  if (extensions.length > 0) return extensions;
  throw inputError(
    path,
    "the module exports no plugin",
    "export what `definePass`, `defineFrontend`, `defineBackend` or `defineInvariant` returns",
  );
}

/** The plugins and invariants that these modules export, singly or in arrays. Rejects with a `CompileError`. */
export async function loadPlugins(paths: readonly string[]): Promise<Extension[]> {
  const extensions: Extension[] = [];
  for (const path of paths) extensions.push(...await loadFile(path));
  return extensions;
}
