/**
 * Live ranges. Point `p` reads in slot `2p` and writes in slot `2p + 1`. A range is a flat list of segments in order,
 * each as its first slot, the slot after its last, and the value that is held there.
 */

/** A start, an end and a value for each segment. */
export type Range = number[];

/** The range of every unit that never holds anything. Nothing may be added to it. */
export const EMPTY: Range = [];

/** The index of the first segment that ends after `slot`. */
function seek(range: Range, slot: number): number {
  let low = 0;
  for (let high = range.length / 3; low < high;) {
    const middle = low + high >> 1;
    if (range[3 * middle + 1] > slot) high = middle;
    else low = middle + 1;
  }
  return 3 * low;
}

/** Adds a segment. It may overlap only segments of the same value, and absorbs them. */
export function addSegment(range: Range, start: number, end: number, value: number): void {
  if (range.length === 0 || range[range.length - 2] <= start) return void range.push(start, end, value);
  const first = seek(range, start);
  let last = first;
  for (; last < range.length && range[last] < end; last += 3) {
    start = Math.min(start, range[last]);
    end = Math.max(end, range[last + 1]);
  }
  if (last === first + 3) {
    range[first] = start;
    range[first + 1] = end;
  } else range.splice(first, last - first, start, end, value);
}

/** Whether two ranges hold different values in some slot. It takes time for the shorter one. */
export function interferes(a: Range, b: Range): boolean {
  if (a.length > b.length) return interferes(b, a);
  for (let i = 0; i < a.length; i += 3) {
    for (let k = seek(b, a[i]); k < b.length && b[k] < a[i + 1]; k += 3) {
      if (b[k + 2] !== a[i + 2]) return true;
    }
  }
  return false;
}

/** The union of two ranges that do not interfere. It is made in place of the longer one. */
export function unite(a: Range, b: Range): Range {
  if (a.length > b.length) return unite(b, a);
  for (let i = 0; i < a.length; i += 3) addSegment(b, a[i], a[i + 1], a[i + 2]);
  return b;
}
