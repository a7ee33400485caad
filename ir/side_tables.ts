/**
 * Zeroed typed arrays for side tables. One with a buffer of its own takes about 1.5 µs to make and to collect, and a
 * small kernel needs hundreds, so the small ones are cut from a shared buffer instead. Never use their `buffer`.
 */

const chunkBytes = 1 << 16, largestShared = chunkBytes / 4;

let chunk = new ArrayBuffer(0), free = 0;

/** The offset of this many fresh bytes in `chunk`, which it may replace. */
function reserve(bytes: number): number {
  if (free + bytes > chunk.byteLength) {
    chunk = new ArrayBuffer(chunkBytes);
    free = 0;
  }
  const offset = free;
  free += bytes + 3 & -4;
  return offset;
}

/** A table of 32-bit integers. */
export function int32Table(length: number): Int32Array {
  if (length * 4 > largestShared) return new Int32Array(length);
  const offset = reserve(length * 4);
  return new Int32Array(chunk, offset, length);
}

/** A table of unsigned bytes. */
export function uint8Table(length: number): Uint8Array {
  if (length > largestShared) return new Uint8Array(length);
  const offset = reserve(length);
  return new Uint8Array(chunk, offset, length);
}

/** A table of signed bytes. */
export function int8Table(length: number): Int8Array {
  if (length > largestShared) return new Int8Array(length);
  const offset = reserve(length);
  return new Int8Array(chunk, offset, length);
}
