/** A draft is a file that is still being written, under a name that nothing reads. Renaming it publishes it whole. */
import { randomBytes } from "node:crypto";
import { readdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

/** Containers that share a folder may share process ids too. */
const writer = `${process.pid}-${randomBytes(6).toString("hex")}`;
let drafts = 0;

/** A path in this folder that no other writer will choose. */
export function draftIn(folder: string): string {
  return join(folder, `.crosslane-${writer}-${drafts++}.tmp`);
}

/** Whether a file's name is a draft's. */
export function isDraft(name: string): boolean {
  return /^\.crosslane-[0-9a-f-]+\.tmp$/.test(name);
}

/** Removes a file if that can be done, and says whether it was. Another process may have been there first. */
export function discard(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}

/** Removes the drafts that a killed process left in a folder, or all of them. */
export function sweepDrafts(folder: string, pid?: number): void {
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch {
    return;
  }
  const prefix = pid === undefined ? "" : `.crosslane-${pid}-`;
  for (const name of names) if (isDraft(name) && name.startsWith(prefix)) discard(join(folder, name));
}
