/** Reads inputs and writes outputs. Every failure is an error that names the file. */
import { randomUUID } from "node:crypto";
import {
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { CompileError, inputError } from "../mod.ts";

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

/** Does something to a file, and words what the system says against it alike on every runtime. */
function access<T>(verb: "read" | "write", path: string, act: () => T): T {
  try {
    return act();
  } catch (thrown) {
    if (thrown instanceof CompileError) throw thrown;
    const { code = "", message } = thrown as NodeJS.ErrnoException;
    throw inputError(path, `cannot ${verb} the file: ${reasons[code] ?? message}`);
  }
}

/** What is at a path, following links, if anything can be seen there. */
export function inspect(path: string): Stats | undefined {
  try {
    return statSync(path);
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

/**
 * Whether a path is something to write into, and never to replace: a device, a pipe, or a name for one of the process's
 * own descriptors, which may well lead to a plain file.
 */
export function isStream(path: string): boolean {
  if (/^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/.test(path)) return true;
  const stats = inspect(path);
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

/** Makes a folder and those above it. */
export function makeFolder(path: string): void {
  access("write", path, () => mkdirSync(path, { recursive: true }));
}

/** A path and what to put there. */
export type Output = readonly [path: string, content: string | Uint8Array];

/**
 * Writes files that belong together. Each is written in full under another name before any is renamed into place, so
 * no reader meets half of one. `inputs` are files that must not be replaced.
 */
export function writeTogether(outputs: readonly Output[], inputs: readonly string[]): void {
  const staged: { path: string; draft: string; target: string }[] = [];
  try {
    for (const [path, content] of outputs) {
      access("write", path, () => {
        if (isStream(path)) return writeFileSync(path, content);
        const existing = inspect(path), target = existing === undefined ? path : realpathSync(path);
        if (existing?.isDirectory()) throw inputError(path, `cannot write the file: ${reasons.EISDIR}`);
        if (existing !== undefined && inputs.some((input) => realpathSync(input) === target)) {
          throw inputError(path, "the output would replace this input", "give `-o` another place");
        }
        const draft = join(dirname(target), `.crosslane-${randomUUID()}.tmp`);
        staged.push({ path, draft, target });
        writeFileSync(draft, content, { flag: "wx" });
      });
    }
    for (const { path, draft, target } of staged) access("write", path, () => renameSync(draft, target));
  } catch (error) {
    for (const { draft } of staged) if (inspect(draft) !== undefined) rmSync(draft);
    throw error;
  }
}
