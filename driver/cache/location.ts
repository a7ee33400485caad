/**
 * Where things are in a cache. Every version of crosslane keeps to these names, which is how `clear` knows the files of
 * any version from everyone else's.
 */
import { homedir } from "node:os";
import { join, sep } from "node:path";
import process from "node:process";

/** What the name of every entry ends in. */
export const entryExtension = ".crosslane";

/** The folder that `CROSSLANE_CACHE_DIR` names, or else crosslane's own in the platform's cache folder. */
export function defaultCacheFolder(): string {
  const { CROSSLANE_CACHE_DIR: chosen, LOCALAPPDATA: local, XDG_CACHE_HOME: xdg } = process.env;
  if (chosen) return chosen;
  if (process.platform === "win32") return join(local || join(homedir(), "AppData", "Local"), "crosslane", "Cache");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches", "crosslane");
  return join(xdg?.startsWith("/") ? xdg : join(homedir(), ".cache"), "crosslane");
}

/** The one folder that crosslane makes in a cache folder. It holds the drafts, and folders of entries. */
export function entriesFolder(cacheFolder: string): string {
  return join(cacheFolder, "crosslane-entries");
}

/** The file of a key. The first byte chooses a folder, so that none grows large. */
export function entryPath(entries: string, key: string): string {
  return entries + sep + key.slice(0, 2) + sep + key + entryExtension;
}
