/** Small kernels in IR text, in which each thread has a row of eight words. */
import { decodeLaunch } from "../../../executors/launch.ts";

/** A kernel whose `%t` is the thread's index, and whose `%out` is the address of its row in the one buffer, `%base`. */
export const rowKernel = (fields: string, body: string, name = "k") => `
kernel @${name} ${fields} {
  argument buffer
^entry:
  %t = threadIndex
  %args = arguments
  %base: i64 = load constant %args
  %row = shl %t, 5
  %wide: i64 = zext %row
  %out = add %base, %wide
${body}
  return
}`;

/** A launch with a row of zeros for each thread. */
export const rowsOf = (threads: number, more = {}) =>
  decodeLaunch({ grid: [1], block: [threads], args: [{ type: "u32[]", length: threads * 8 }], ...more });

/** A launch of one thread whose row starts with these words. */
export const oneRow = (...words: number[]) =>
  decodeLaunch({
    grid: [1],
    block: [1],
    args: [{ type: "u32[]", data: [...words, ...Array(8 - words.length).fill(0)] }],
  });

/** Each thread's row, from a function that gives its first words. */
export const expectedRows = (threads: number, row: (t: number) => number[]) =>
  Array.from({ length: threads }, (_, t) => [...row(t), ...Array(8).fill(0)].slice(0, 8).map((x) => x >>> 0)).flat();
