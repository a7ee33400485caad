/** Loads the modules that `--plugin` names. */
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inputError } from "../../pipeline/diagnostic.ts";
import type { Extension } from "../plugin_set.ts";
import { readBytes } from "./access.ts";

function adviceFor(thrown: unknown): string[] {
  const { code, message } = (thrown ?? {}) as NodeJS.ErrnoException;
  if (code === "ERR_UNKNOWN_FILE_EXTENSION") {
    return ["this Node loads only JavaScript: compile the plugin, or use Deno"];
  }
  return /["']crosslane["']/.test(message) ? ["install crosslane beside the plugin, and run that copy's command"] : [];
}

async function loadFile(path: string): Promise<Extension[]> {
  // A runtime's own words for a missing module are not ours, and not alike.
  readBytes(path);
  // That module brings the IR with it, which a process that only hands out work does without.
  const { pluginFault, resemblesPlugin } = await import("../../pipeline/shapes.ts");
  const exports: Record<string, unknown> = await import(pathToFileURL(resolve(path)).href).catch((thrown) => {
    throw inputError(path, `cannot load the plugin: ${String(thrown).split("\n")[0]}`, ...adviceFor(thrown));
  });
  const extensions = Object.entries(exports).flatMap(([name, exported]) =>
    [exported].flat().filter(resemblesPlugin).map((value) => {
      const fault = pluginFault(value);
      if (fault === undefined) return value as Extension;
      throw inputError(path, `the export \`${name}\` is not a sound plugin or invariant: ${fault}`);
    })
  );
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
