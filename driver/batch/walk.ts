/** Lists the files under a folder, in an order that no locale or file system changes. */
import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type CompileError, inputError } from "../../pipeline/diagnostic.ts";
import { inspect, reasonOf } from "../files/access.ts";

/** A file's path from the top, or a folder that could not be listed. */
export type Found = string | { readonly path: string; readonly error: CompileError };

/**
 * Follows links, but not back to a folder that it is in. It leaves out the folders whose real paths are `shunned`, and
 * whatever is not a plain file, since reading a pipe could wait for ever. A broken link is listed.
 */
export async function walk(top: string, shunned: readonly string[], signal?: AbortSignal): Promise<Found[]> {
  const found: Found[] = [], barred = new Set(shunned);

  async function visit(folder: string): Promise<void> {
    await setImmediate();
    signal?.throwIfAborted();
    const path = join(top, folder);
    let real: string, children;
    try {
      if (barred.has(real = realpathSync(path))) return;
      children = readdirSync(path, { withFileTypes: true });
    } catch (thrown) {
      return void found.push({ path: folder, error: inputError(path, `cannot list the folder: ${reasonOf(thrown)}`) });
    }
    barred.add(real);
    for (const child of children.sort((a, b) => a.name < b.name ? -1 : 1)) {
      const name = join(folder, child.name), kind = child.isSymbolicLink() ? inspect(join(top, name)) : child;
      if (kind === undefined || kind.isFile()) found.push(name);
      else if (kind.isDirectory()) await visit(name);
    }
    barred.delete(real);
  }

  await visit("");
  return found;
}
