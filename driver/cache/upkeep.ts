/** Counts, checks, trims and clears a cache. Each is safe while other processes use it. */
import { type Dirent, readdirSync, readFileSync, rmdirSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { CompileError } from "../../pipeline/diagnostic.ts";
import { inspect, reasonOf } from "../files/access.ts";
import { discard, isDraft } from "../files/drafts.ts";
import { isSound, maxEntryBytes } from "./entry.ts";
import { defaultCacheFolder, entriesFolder, entryExtension } from "./location.ts";

/** Which cache to work on. */
export interface UpkeepOptions {
  /** The default is `CROSSLANE_CACHE_DIR`, or else the platform's cache folder. */
  readonly cacheDir?: string;
  /** Stops the work when it aborts. */
  readonly signal?: AbortSignal;
}

/** The entries that a cache holds, or held. */
export interface CacheStats {
  readonly folder: string;
  readonly entries: number;
  readonly bytes: number;
}

interface CacheFile {
  readonly path: string;
  readonly draft: boolean;
  readonly bytes: number;
  /** When it was last written or read, in milliseconds. */
  readonly used: number;
}

/** No writer that is alive keeps a draft this long. */
const draftMilliseconds = 10 * 60_000;
/** How many files are dealt with before timers and signals get a turn. */
const stride = 128;

/** Does something to a path, unless another process has removed it. Any other failure is the machine's. */
function unlessGone<T>(verb: string, path: string, act: () => T): T | undefined {
  try {
    return act();
  } catch (thrown) {
    if (["ENOENT", "ENOTDIR"].includes((thrown as NodeJS.ErrnoException).code!)) return undefined;
    const message = `cannot ${verb} the cache: ${reasonOf(thrown)}`;
    throw new CompileError("host", { title: message, findings: [{ message, input: path }], help: [] });
  }
}

async function inTurn<T>(items: readonly T[], signal: AbortSignal | undefined, act: (item: T) => void): Promise<void> {
  for (const [index, item] of items.entries()) {
    if (index % stride === 0) await setImmediate();
    signal?.throwIfAborted();
    act(item);
  }
}

/** Our files in a cache, and the folders that hold them, outermost first. Links lead nowhere. */
async function survey(folder: string, signal?: AbortSignal): Promise<{ files: CacheFile[]; folders: string[] }> {
  const files: CacheFile[] = [], folders = [entriesFolder(folder)];
  for (const parent of folders) {
    const children = unlessGone("read", parent, () => readdirSync(parent, { withFileTypes: true })) ?? [];
    await inTurn(children, signal, (child: Dirent) => {
      const path = join(parent, child.name), draft = isDraft(child.name);
      if (child.isDirectory()) folders.push(path);
      else if (draft || child.name.endsWith(entryExtension)) {
        const stats = child.isFile() ? inspect(path) : { size: 0, mtimeMs: 0 };
        if (stats !== undefined) files.push({ path, draft, bytes: stats.size, used: stats.mtimeMs });
      }
    });
  }
  return { files, folders };
}

function total(folder: string, files: readonly CacheFile[]): CacheStats {
  const entries = files.filter(({ draft }) => !draft);
  return { folder, entries: entries.length, bytes: entries.reduce((sum, { bytes }) => sum + bytes, 0) };
}

/** Counts the entries of all versions. */
export async function cacheStats({ cacheDir = defaultCacheFolder(), signal }: UpkeepOptions = {}): Promise<CacheStats> {
  return total(cacheDir, (await survey(cacheDir, signal)).files);
}

/** Checks every entry and removes the damaged ones, whose paths it gives. The counts are of the sound ones. */
export async function verifyCache(
  { cacheDir = defaultCacheFolder(), signal }: UpkeepOptions = {},
): Promise<CacheStats & { readonly damaged: readonly string[] }> {
  const sound: CacheFile[] = [], damaged: string[] = [];
  await inTurn((await survey(cacheDir, signal)).files, signal, (file) => {
    const { path, draft, bytes } = file;
    if (draft) return;
    const verdict = bytes > 0 && bytes <= maxEntryBytes &&
      unlessGone("read", path, () => isSound(basename(path, entryExtension), readFileSync(path)));
    if (verdict) sound.push(file);
    if (verdict !== false) return;
    damaged.push(path);
    unlessGone("mend", path, () => unlinkSync(path));
  });
  return { ...total(cacheDir, sound), damaged: damaged.sort() };
}

/** Removes all that any version of crosslane put in a cache folder, and nothing else. It gives what it removed. */
export async function clearCache({ cacheDir = defaultCacheFolder(), signal }: UpkeepOptions = {}): Promise<CacheStats> {
  const { files, folders } = await survey(cacheDir, signal);
  await inTurn(files, signal, ({ path }) => unlessGone("clear", path, () => unlinkSync(path)));
  for (const folder of folders.reverse()) {
    try {
      rmdirSync(folder);
    } catch {
      // It holds someone else's file, or an entry that was written just now.
    }
  }
  return total(cacheDir, files);
}

/** Evicts the least recently used entries until the rest fit in `limit` bytes, and removes abandoned drafts. */
export async function trimCache(folder: string, limit: number, signal?: AbortSignal): Promise<void> {
  const { files } = await survey(folder, signal), abandoned = Date.now() - draftMilliseconds;
  let kept = 0;
  await inTurn(files.sort((a, b) => b.used - a.used), signal, ({ path, draft, bytes, used }) => {
    // An entry that could never fit must not take all the older ones with it.
    if (draft ? used < abandoned : bytes > limit || (kept += bytes) > limit) discard(path);
  });
}
