/** Digests of plain data. A key is made of whole values, so no option can be left out of it. */
import { createHash } from "node:crypto";
import { UsageError } from "../../pipeline/diagnostic.ts";

/** Far deeper than any option or environment. It stops a value that holds itself. */
const maxDepth = 200;

/**
 * The SHA-256 of a value, in hex. Values have one digest if they differ only in the order of their keys, or in keys
 * that are `undefined`. Throws a `UsageError` for anything but numbers, strings, booleans, bytes, arrays and plain
 * objects: what a function would answer cannot be known from outside.
 */
export function digestOf(value: unknown): string {
  const hash = createHash("sha256"), path: (string | number)[] = [];
  let text = "";

  function member(key: string | number, part: unknown): void {
    path.push(key);
    add(part);
    path.pop();
    text += ",";
  }

  function add(part: unknown): void {
    if (path.length > maxDepth) throw new UsageError(`\`${path.slice(0, 2).join(".")}\` is nested too deeply`);
    if (typeof part === "string") text += JSON.stringify(part);
    else if (typeof part === "bigint") text += `${part}n`;
    else if (part === null || ["number", "boolean", "undefined"].includes(typeof part)) text += String(part);
    else if (part instanceof Uint8Array) {
      hash.update(`${text}<${part.length}>`).update(part);
      text = "";
    } else if (Array.isArray(part)) {
      text += "[";
      for (let index = 0; index < part.length; index++) member(index, part[index]);
      text += "]";
    } else if (typeof part === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(part))) {
      text += "{";
      for (const [key, each] of Object.entries(part).sort(([a], [b]) => a < b ? -1 : 1)) {
        if (each === undefined) continue;
        text += `${JSON.stringify(key)}:`;
        member(key, each);
      }
      text += "}";
    } else {
      throw new UsageError(
        `\`${path.join(".")}\` is not plain data, so it can be neither cached nor sent to a worker`,
        "give numbers, strings, a Uint8Array, arrays or plain objects; plugins are given as the paths of their files",
      );
    }
  }

  add(value);
  return hash.update(text).digest("hex");
}
