/** Standard output and standard error. */
import { Buffer } from "node:buffer";
import { writeSync } from "node:fs";

/** Where a command prints. Text is written as it is given, so lines bring their own ends. */
export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  /** The width of stderr, if it is a screen. */
  readonly columns?: number;
}

/** Writes all of the text before it returns, so that nothing is lost at exit. A reader that has gone is no error. */
function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") return;
      if (code !== "EAGAIN") throw error;
      // Whoever made the pipe made it non-blocking, and it is full: sleep a millisecond.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** The process's own streams, from any thread. */
export const standardTerminal: Terminal = {
  out: (text) => writeAll(1, text),
  err: (text) => writeAll(2, text),
};
