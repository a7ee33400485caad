/** Loads the modules that `--plugin` names. */
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as Effect from "effect/Effect";
import { attemptEffect, type CompileError, type Extension, inputError, isExtension, type UsageError } from "../mod.ts";
import { readBytes } from "./files.ts";

/** The plugins and invariants that a module exports, singly or in arrays. */
export const loadPluginFile: (path: string) => Effect.Effect<Extension[], CompileError | UsageError> = Effect
  .fnUntraced(
    function* (path: string) {
      // A runtime's own words for a missing module are not ours, and not alike.
      yield* attemptEffect(() => readBytes(path));
      const exports: Record<string, unknown> = yield* Effect.tryPromise({
        try: () => import(pathToFileURL(resolve(path)).href),
        catch: (thrown) => inputError(path, `cannot load the plugin: ${String(thrown).split("\n")[0]}`),
      });
      const extensions = Object.values(exports).flat().filter(isExtension);
      if (extensions.length > 0) return extensions;
      return yield* inputError(
        path,
        "the module exports no plugin",
        "export what `definePass`, `defineFrontend`, `defineBackend` or `defineInvariant` returns",
      );
    },
  );
