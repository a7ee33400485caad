/** Tells the inputs in a folder from the launches, listings, sources and pictures that lie among them. */
import { existsSync } from "node:fs";
import { extname } from "node:path";
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import { bundledCode } from "../../isa/amd/bundle.ts";
import { isAmdCodeObject } from "../../isa/amd/code_object.ts";
import { isElf } from "../../isa/elf.ts";
import { inputError } from "../../pipeline/diagnostic.ts";
import type { Source } from "../../pipeline/plugin.ts";
import { access, inspect, readBytes, readText } from "../files/access.ts";
import { peek, peekBytes } from "../files/peek.ts";
import { withEnvironment } from "../files/source.ts";
import type { PluginSet } from "../plugin_set.ts";
import type { FileInput } from "../workers/protocol.ts";

/** A file with such a name is meant as an input, so if it is none, that is a failure to report. */
const inputName = /\.(hsaco|co|hipfb|ll|bc|ir)$/i;
/** The usual name of raw code, and of much else. */
const rawName = /\.bin$/i;

/** Machine code soon has a control character, or bytes that are not UTF-8. */
function isText(bytes: Uint8Array): boolean {
  const start = new TextDecoder().decode(bytes.subarray(0, 4096), { stream: true });
  return !/(?![\t\n\r\f])[\p{Cc}\ufffd]/u.test(start);
}

/** Whether the bytes are a sound program or library with no GPU code in it. */
function isHostProgram(bytes: Uint8Array): boolean {
  try {
    return isElf(bytes) && !isAmdCodeObject(bytes) && bundledCode(bytes).next().done === true;
  } catch {
    return false;
  }
}

/**
 * The start of a file. A listed name leads nowhere if it is a broken link, or has lost its bytes that are not UTF-8,
 * and that is a failure only if it is named as code.
 */
function startOf(name: string): Uint8Array | undefined {
  try {
    return new Uint8Array(peek(name));
  } catch (thrown) {
    if (!["ENOENT", "ELOOP", "ENOTDIR"].includes((thrown as NodeJS.ErrnoException).code!)) throw thrown;
    if (!inputName.test(name) && !rawName.test(name)) return undefined;
    throw name.includes("\ufffd")
      ? inputError(name, "cannot read the file: its name is not UTF-8", "rename it")
      : thrown;
  }
}

/** Whether the `.json` beside some data is about something else: a `.bin` of the same name, or no code at all. */
function hasOthersJson(name: string): boolean {
  const stem = name.slice(0, name.length - extname(name).length), json = `${stem}.json`;
  if (!inspect(json)?.isFile()) return false;
  if (existsSync(`${stem}.bin`)) return true;
  const text = readText(json);
  return !text.includes('"arch"') && Result.isFailure(Result.try(() => JSON.parse(text)));
}

/** Data in no known format as a source, if something says that it is code. */
function rawCode(start: Source, input: FileInput, plugins: PluginSet, from?: string): Source | undefined {
  const { name, bytes } = start;
  if (inputName.test(name)) return withEnvironment(start, input, plugins);
  if (isText(bytes) && !(bytes.length === 0 && rawName.test(name))) return undefined;
  if (input.env === undefined && !rawName.test(name) && hasOthersJson(name)) return undefined;
  const source = withEnvironment(start, input, plugins), { environment } = source;
  const described = input.env !== undefined || Predicate.hasProperty(environment, "arch");
  const flagged = (input.arch ?? from) !== undefined && (environment !== undefined || rawName.test(name));
  return described || flagged ? source : undefined;
}

/** A file as a source, or nothing if it is not an input. Throws a `CompileError` if it cannot be read. */
export function readCandidate(input: FileInput, plugins: PluginSet, from?: string): Source | undefined {
  const { path: name } = input, bytes = access("read", name, () => startOf(name));
  if (bytes === undefined) return undefined;
  // A large file is judged by its start, and read whole only if it is an input.
  const start = { name, bytes }, whole = (): Uint8Array => bytes.length === peekBytes ? readBytes(name) : bytes;
  const frontend = bytes.length > 0 ? plugins.recognize(start) : undefined;
  if (frontend === undefined) {
    const source = rawCode(start, input, plugins, from);
    return source && { ...source, bytes: whole() };
  }
  if (from !== undefined && frontend.name !== from && !plugins.frontend(from).recognizes(start)) return undefined;
  const all = whole(), meant = frontend.name !== "gcn" || inputName.test(name) || !isHostProgram(all);
  return meant ? withEnvironment({ name, bytes: all }, input, plugins) : undefined;
}
