/** Turns offsets in the input into lines and columns. */
import type { Place } from "../../../ir/module.ts";

/** How many bytes of a line are shown, and how many of them stand before the column when the line is longer. */
const shownBytes = 400, shownBefore = 100;

const decoder = new TextDecoder();

function lineStarts(bytes: Uint8Array): Int32Array {
  let count = 1;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === 10) count++;
  const starts = new Int32Array(count);
  for (let at = 0, line = 1; line < count; at++) if (bytes[at] === 10) starts[line++] = at + 1;
  return starts;
}

/** Gives the line and column of any offset, as `12:5`, with the line's text. As in LLVM, columns count bytes. */
export function placesIn(bytes: Uint8Array): (offset: number) => Place {
  let starts: Int32Array | undefined;
  return (offset) => {
    starts ??= lineStarts(bytes);
    let line = 0;
    for (let past = starts.length; past - line > 1;) {
      const middle = (line + past) >>> 1;
      if (starts[middle] <= offset) line = middle;
      else past = middle;
    }
    const start = starts[line];
    let end = line + 1 < starts.length ? starts[line + 1] - 1 : bytes.length;
    if (end > start && bytes[end - 1] === 13) end--;
    const from = end - start <= shownBytes ? start : Math.max(start, offset - shownBefore);
    const to = Math.min(end, from + shownBytes);
    const text = decoder.decode(bytes.subarray(from, to)).replaceAll("\t", " ").trim();
    return {
      where: `${line + 1}:${offset - start + 1}`,
      text: `${from > start ? "..." : ""}${text}${to < end ? "..." : ""}`,
    };
  };
}
