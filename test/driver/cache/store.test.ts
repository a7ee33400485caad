/** The cache on disk. */
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { unpack } from "msgpackr/unpack";
import { expect, test } from "vitest";
import { digestOf } from "../../../driver/cache/key.ts";
import { entriesFolder, entryPath } from "../../../driver/cache/location.ts";
import { Store } from "../../../driver/cache/store.ts";
import { trimCache } from "../../../driver/cache/upkeep.ts";
import { draftIn } from "../../../driver/files/drafts.ts";
import { cacheStats, clearCache, verifyCache } from "../../../driver/host.ts";
import { filesIn, plant, scratchFolders } from "../workload.ts";

const fresh = scratchFolders(), keys = [0, 1, 2, 3].map(digestOf), [a, b] = keys;

function filled() {
  const cacheDir = fresh(), warnings: string[] = [], store = new Store(cacheDir, (text) => warnings.push(text));
  for (const key of keys) store.put(key, { of: key });
  return { cacheDir, warnings, store, path: (key: string) => entryPath(entriesFolder(cacheDir), key) };
}

test("an entry is msgpack", () => {
  expect(unpack(readFileSync(filled().path(a)))).toEqual(["crosslane", expect.any(Uint8Array), { of: a }]);
});

test("K1: an entry with any one bit flipped, or cut anywhere, is a miss", () => {
  const { store, path } = filled(), sound = readFileSync(path(a));
  for (let index = 0; index < sound.length; index++) {
    for (const bytes of [sound.subarray(0, index), sound.map((byte, at) => at === index ? byte ^ 1 << at % 8 : byte)]) {
      writeFileSync(path(a), bytes);
      expect(store.get(a)).toBeUndefined();
    }
  }
  expect(store.get(b)).toEqual({ of: b });
});

test.each<[string, (path: string, other: string) => void]>([
  ["nothing", (path) => writeFileSync(path, "")],
  ["someone's text", (path) => writeFileSync(path, "hello")],
  ["another key's entry", (path, other) => writeFileSync(path, readFileSync(other))],
  ["bytes after its end", (path) => writeFileSync(path, "\0", { flag: "a" })],
  ["a folder", (path) => (rmSync(path), plant(path, { inner: "" }))],
  ["a link to itself", (path) => (rmSync(path), symlinkSync(path, path))],
  ["a file for its folder", (path) => (rmSync(dirname(path), { recursive: true }), writeFileSync(dirname(path), ""))],
])("K1: an entry that is %s is replaced, and the others are kept", (_, damage) => {
  const { store, path, warnings } = filled();
  damage(path(a), path(b));
  expect(store.get(a)).toBeUndefined();
  store.put(a, "new");
  expect([store.get(a), store.get(b), warnings]).toEqual(["new", { of: b }, []]);
});

test("K1: what a stopped writer left is no entry, and goes once it is old", async () => {
  const { cacheDir, path } = filled(), [old, recent] = [0, 1].map(() => draftIn(entriesFolder(cacheDir)));
  for (const draft of [old, recent]) writeFileSync(draft, readFileSync(path(a)).subarray(0, 20));
  utimesSync(old, 1000, 1000);
  expect(await verifyCache({ cacheDir })).toMatchObject({ entries: 4, damaged: [] });
  await trimCache(cacheDir, Infinity);
  expect([old, recent].map(existsSync)).toEqual([false, true]);
});

test("a folder that cannot be written costs a warning", () => {
  const warnings: string[] = [], store = new Store(`${plant(fresh(), { file: "" })}/file/x`, (it) => warnings.push(it));
  expect([store.put(a, 1), store.get(a)]).toEqual([0, undefined]);
  expect(warnings).toEqual([expect.stringMatching(/^cannot write to the cache in .*not a folder$/)]);
});

test("the least recently used entries are evicted", async () => {
  const { cacheDir, store, path } = filled(), { size } = statSync(path(a)), huge = digestOf("huge");
  keys.forEach((key, index) => utimesSync(path(key), 1000 + index, 1000 + index));
  store.get(a);
  store.put(huge, "x".repeat(3 * size));
  await trimCache(cacheDir, 2 * size);
  expect([...keys, huge].map((key) => existsSync(path(key)))).toEqual([true, false, false, true, false]);
  expect(await cacheStats({ cacheDir })).toEqual({ folder: cacheDir, entries: 2, bytes: 2 * size });
});

test("verify removes the damaged entries", async () => {
  const { cacheDir, path } = filled();
  writeFileSync(path(a), "");
  writeFileSync(path(b), "x");
  expect(await verifyCache({ cacheDir })).toMatchObject({ entries: 2, damaged: [path(a), path(b)].sort() });
  expect(await verifyCache({ cacheDir })).toMatchObject({ entries: 2, damaged: [] });
});

test("clear removes what any version wrote, and nothing else", async () => {
  const { cacheDir, path } = filled(), elsewhere = plant(fresh(), { "theirs.crosslane": "" });
  const theirs = ["crosslane-entries/notes.txt", "mine.crosslane", "saves/slot1"];
  plant(cacheDir, Object.fromEntries([...theirs, "crosslane-entries/v9/deep/x.crosslane"].map((name) => [name, "?"])));
  writeFileSync(path(a), "damaged");
  writeFileSync(draftIn(entriesFolder(cacheDir)), "");
  mkdirSync(`${cacheDir}/empty`);
  symlinkSync(elsewhere, `${dirname(path(b))}/link`);
  expect(await clearCache({ cacheDir })).toMatchObject({ entries: 5 });
  rmSync(`${dirname(path(b))}/link`);
  expect([filesIn(cacheDir), filesIn(elsewhere)]).toEqual([theirs, ["theirs.crosslane"]]);
  expect([`${cacheDir}/empty`, dirname(path(a))].map(existsSync)).toEqual([true, false]);
});

test("a cache that does not exist is empty, and stays absent", async () => {
  const cacheDir = `${fresh()}/absent`;
  for (const act of [cacheStats, verifyCache, clearCache]) expect((await act({ cacheDir })).entries).toBe(0);
  expect(existsSync(cacheDir)).toBe(false);
});
