/** Small kernels in IR text, in which each thread has a row of a buffer, by default of eight words. */
import { decodeLaunch } from "../executors/launch.ts";

/**
 * A kernel whose `%t` is the thread's index, and whose `%out` is the address of its row, `%row` bytes into the first
 * buffer, `%base`. `rowBytes` is a power of two, and `more` declares further arguments.
 */
export const rowKernel = (fields: string, body: string, { name = "k", rowBytes = 32, more = "" } = {}) => `
kernel @${name} ${fields} {
  argument buffer${more && `\n  ${more}`}
^entry:
  %t = threadIndex
  %args = arguments
  %base: i64 = load constant %args
  %row = shl %t, ${Math.log2(rowBytes)}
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
