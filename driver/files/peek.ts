/** Reads small files by the thousand. A look at a file's size, or a new buffer for it, costs as much as the read. */
import { Buffer } from "node:buffer";
import { closeSync, constants, openSync, readSync } from "node:fs";

/** The most that {@link peek} reads. */
export const peekBytes = 16 << 20;

let scratch: Buffer | undefined;

/** The start of a file, in memory that the next call overwrites. It throws as `open` does, and never waits for a pipe. */
export function peek(path: string): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const bytes = scratch ??= Buffer.allocUnsafeSlow(peekBytes);
  try {
    let done = 0;
    for (let got = 1; got > 0 && done < peekBytes; done += got) {
      got = readSync(descriptor, bytes, done, peekBytes - done, done);
    }
    return bytes.subarray(0, done);
  } finally {
    closeSync(descriptor);
  }
}
