/** File names for kernels, whose own names come from the input and may be anything. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";

/** File systems allow 255 bytes, and the extension needs some. */
const maxStemBytes = 245;
/** Leaves room for a digest after characters of 4 bytes each. */
const shortenedCharacters = 56;

const unsafe = /[^\p{L}\p{N}_$@+=,.-]|^[.-]/gu;
const windowsDevice = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

function withDigest(name: string, salt: number): string {
  const readable = [...name.replace(unsafe, "_").replaceAll(".", "_")].slice(0, shortenedCharacters).join("");
  return `${readable}-${createHash("sha256").update(`${salt} ${name}`).digest("hex").slice(0, 8)}`;
}

/**
 * A file name without extension for each kernel. It is the kernel's own name where that is safe on every system;
 * otherwise it is the safe part of the name and a digest of the whole. No two differ only by case.
 */
export function fileStems(kernels: readonly string[]): string[] {
  const taken = new Set<string>();
  function claim(stem: string): boolean {
    const key = stem.normalize().toLowerCase();
    return !taken.has(key) && Boolean(taken.add(key));
  }
  // Safe names choose first, so that none loses its place to a made-up one.
  const kept = kernels.map((name) =>
    name !== "" && name.search(unsafe) < 0 && !windowsDevice.test(name) && Buffer.byteLength(name) <= maxStemBytes &&
    claim(name)
  );
  return kernels.map((name, index) => {
    if (kept[index]) return name;
    for (let salt = 0;; salt++) {
      const stem = withDigest(name, salt);
      if (claim(stem)) return stem;
    }
  });
}
