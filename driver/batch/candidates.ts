/** Tells the inputs in a folder from the launches, listings, sources and pictures that lie among them. */
import * as Predicate from "effect/Predicate";
import { bundledCode } from "../../isa/amd/bundle.ts";
import { isAmdCodeObject } from "../../isa/amd/code_object.ts";
import { isElf } from "../../isa/elf.ts";
import type { Source } from "../../pipeline/plugin.ts";
import { access, readBytes } from "../files/access.ts";
import { peek, peekBytes } from "../files/peek.ts";
import { withEnvironment } from "../files/source.ts";
import type { PluginSet } from "../plugin_set.ts";
import type { FileInput } from "../workers/protocol.ts";

/** A file with such a name is meant as an input, so if it is none, that is a failure to report. */
const inputName = /\.(hsaco|co|hipfb|ll|bc|ir)$/i;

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

/** A file as a source, or nothing if it is not an input. Throws a `CompileError` if it cannot be read. */
export function readCandidate(input: FileInput, plugins: PluginSet, from?: string): Source | undefined {
  // A large file is judged by its start, and read whole only if it is an input.
  const { path: name } = input, start = { name, bytes: new Uint8Array(access("read", name, () => peek(name))) };
  const whole = (): Uint8Array => start.bytes.length === peekBytes ? readBytes(name) : start.bytes;
  const frontend = start.bytes.length > 0 ? plugins.recognize(start) : undefined;
  if (frontend !== undefined) {
    if (from !== undefined && frontend.name !== from && !plugins.frontend(from).recognizes(start)) return undefined;
    const bytes = whole(), meant = frontend.name !== "gcn" || inputName.test(name) || !isHostProgram(bytes);
    return meant ? withEnvironment({ name, bytes }, input, plugins) : undefined;
  }
  if (isText(start.bytes) && !inputName.test(name)) return undefined;
  const source = withEnvironment(start, input, plugins), { environment } = source;
  const described = input.env !== undefined || Predicate.hasProperty(environment, "arch");
  const flagged = (input.arch ?? from) !== undefined && (environment !== undefined || /\.bin$/i.test(name));
  return described || flagged || inputName.test(name) ? { ...source, bytes: whole() } : undefined;
}
