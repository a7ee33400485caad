/**
 * Reads and writes entries. There is no index and no lock: an entry appears whole by a rename, two writers of one key
 * write the same thing, and a reader that finds anything wrong has a miss.
 */
import { Buffer } from "node:buffer";
import { existsSync, lstatSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { inspect, makeFolder, reasonOf } from "../files/access.ts";
import { discard, draftIn } from "../files/drafts.ts";
import { peek, peekBytes } from "../files/peek.ts";
import { decodeEntry, encodeEntry, maxEntryBytes } from "./entry.ts";
import { entriesFolder, entryPath } from "./location.ts";

/** A cache, as one process uses it. Nothing that happens on the disk makes it throw. */
export class Store {
  private readonly entries: string;

  /** @param warn Hears why an entry could not be written. */
  constructor(private readonly folder: string, private readonly warn: (message: string) => void) {
    this.entries = entriesFolder(folder);
  }

  /** The value that was stored for a key, if it is there and sound. It becomes the most recently used. */
  get(key: string): unknown {
    const path = entryPath(this.entries, key);
    if (!existsSync(path)) return undefined;
    let value: unknown;
    try {
      const start = peek(path), large = start.length === peekBytes && statSync(path).size <= maxEntryBytes;
      value = decodeEntry(key, large ? readFileSync(path) : Buffer.from(start));
      const now = new Date();
      utimesSync(path, now, now);
    } catch {
      // It is no file or has just been evicted, which is a miss, or the disk is read-only, which is still a hit.
    }
    return value;
  }

  /** Stores a value, and gives the bytes that this added. */
  put(key: string, value: unknown): number {
    const path = entryPath(this.entries, key), bytes = encodeEntry(key, value);
    if (bytes.length > maxEntryBytes) return 0;
    for (let tries = 0;; tries++) {
      const draft = draftIn(this.entries);
      try {
        if (tries > 0) this.makeWay(path);
        // Not flushed: what a power cut leaves of an entry fails its checksum.
        writeFileSync(draft, bytes, { flag: "wx" });
        renameSync(draft, path);
        return bytes.length;
      } catch (thrown) {
        discard(draft);
        // The second try has its folders. The third is for a `clear` that came in between.
        if (tries < 2) continue;
        this.warn(`cannot write to the cache in ${this.folder}: ${reasonOf(thrown)}`);
        return 0;
      }
    }
  }

  /** Makes an entry's folders, and removes whatever has the name of one of the three but the wrong kind. */
  private makeWay(path: string): void {
    for (const folder of [this.entries, dirname(path)]) {
      if (!inspect(folder)?.isDirectory()) discard(folder);
      makeFolder(folder);
    }
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) rmSync(path, { recursive: true });
  }
}
