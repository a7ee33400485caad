/** Reads inputs and writes outputs. Every failure is an error that names the file. */
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { CompileError, inputError } from "../../pipeline/diagnostic.ts";
import { discard, draftIn } from "./drafts.ts";

/** The most that `readFileSync` takes. Shipped GPU libraries pass 1 GiB. */
const maxInputBytes = 2 ** 31 - 1;

const reasons: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of its path is not a folder",
  EEXIST: "a part of its path is not a folder",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
  ENAMETOOLONG: "its name is too long",
  ELOOP: "its links go round in a circle",
};

/** What the system says against something, in the same words on every runtime. */
export function reasonOf(thrown: unknown): string {
  const { code = "", message } = thrown as NodeJS.ErrnoException;
  return reasons[code] ?? message;
}

/** Does something to a file, and turns its failure into an error that names the file. */
export function access<T>(verb: "read" | "write", path: string, act: () => T): T {
  try {
    return act();
  } catch (thrown) {
    if (thrown instanceof CompileError) throw thrown;
    throw inputError(path, `cannot ${verb} the file: ${reasonOf(thrown)}`);
  }
}

/** What is at a path, following links, if anything can be seen there. */
export function inspect(path: string): Stats | undefined {
  try {
    // Deno's `statSync` builds an error even when told not to throw it, which takes fifty times as long.
    return existsSync(path) ? statSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The bytes of a file or a pipe. */
export function readBytes(path: string): Uint8Array {
  return access("read", path, () => {
    const stats = statSync(path);
    if (stats.isDirectory()) throw inputError(path, "this is a folder, not a file");
    if (stats.isCharacterDevice() || stats.isBlockDevice()) throw inputError(path, "this is a device, not a file");
    if (stats.size > maxInputBytes) throw inputError(path, "the file is 2 GiB or larger");
    const { buffer, byteOffset, length } = readFileSync(path);
    return new Uint8Array(buffer, byteOffset, length);
  });
}

/** The text of a UTF-8 file, less its byte order mark. */
export function readText(path: string): string {
  return access("read", path, () => new TextDecoder().decode(readBytes(path)));
}

const ownDescriptor = /^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/;

/**
 * Whether a path is something to write into, and never to replace: a device, a pipe, or a name for one of the process's
 * own descriptors, which may well lead to a plain file.
 */
function isStream(path: string, stats: Stats | undefined): boolean {
  return ownDescriptor.test(path) || (stats !== undefined && !stats.isFile() && !stats.isDirectory());
}

/** What is at a path that is about to be written. A stream is written into, and never replaced. */
export function kindOfPath(path: string): "nothing" | "file" | "folder" | "stream" {
  const stats = inspect(path);
  return isStream(path, stats) ? "stream" : stats === undefined ? "nothing" : stats.isFile() ? "file" : "folder";
}

/** Makes a folder and those above it. Node's own recursion never ends where a folder exists but takes no more, as in /proc. */
export function makeFolder(path: string): void {
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) makeFolder(parent);
  try {
    mkdirSync(path);
  } catch (thrown) {
    if (!inspect(path)?.isDirectory()) throw thrown;
  }
}

/** A path and what to put there. */
export type Output = readonly [path: string, content: string | Uint8Array];

/**
 * Writes files that belong together, making their folder if need be. Each is written in full under another name before
 * any is renamed into place, so no reader meets half of one. `inputs` are files that must not be replaced.
 */
export function writeTogether(outputs: readonly Output[], inputs: readonly string[] = []): void {
  writeVia(undefined, outputs, inputs);
}

/** As {@link writeTogether}, with the drafts in this folder, which must be on the same file system. */
export function writeVia(drafts: string | undefined, outputs: readonly Output[], inputs: readonly string[]): void {
  const staged: { path: string; draft: string; target: string }[] = [];
  try {
    for (const [path, content] of outputs) {
      access("write", path, () => {
        const existing = inspect(path);
        if (isStream(path, existing)) return writeFileSync(path, content);
        if (existing?.isDirectory()) throw inputError(path, `cannot write the file: ${reasons.EISDIR}`);
        const target = existing === undefined ? path : realpathSync(path), folder = dirname(target);
        if (existing !== undefined && inputs.some((input) => realpathSync(input) === target)) {
          throw inputError(path, "the output would replace this input", "give `-o` another place");
        }
        if (!existsSync(folder)) makeFolder(folder);
        const draft = draftIn(drafts ?? folder);
        staged.push({ path, draft, target });
        writeFileSync(draft, content, { flag: "wx" });
      });
    }
    for (const { path, draft, target } of staged) access("write", path, () => renameSync(draft, target));
  } catch (error) {
    for (const { draft } of staged) discard(draft);
    throw error;
  }
}
