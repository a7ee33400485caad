/** Spells the offset of `ds_swizzle_b32`. */
import type { Generation } from "./generation.ts";

function isPowerOfTwo(value: number): boolean {
  return (value & value - 1) === 0;
}

/** The offset of `ds_swizzle_b32`. */
export function swizzleText(bits: number, { major }: Generation): string {
  if (bits >= 0xe000 && major >= 9) return `swizzle(FFT,${bits & 31})`;
  if (bits >= 0xc000 && major >= 9) return `swizzle(ROTATE,${bits >> 10 & 1},${bits >> 5 & 31})`;
  if (bits >= 0x8100) return String(bits);
  if (bits >= 0x8000) return `swizzle(QUAD_PERM,${[0, 2, 4, 6].map((shift) => bits >> shift & 3).join(",")})`;
  const [and, or, xor] = [bits & 31, bits >> 5 & 31, bits >> 10];
  if (and === 31 && or === 0 && xor > 0) {
    if (isPowerOfTwo(xor)) return `swizzle(SWAP,${xor})`;
    if (isPowerOfTwo(xor + 1)) return `swizzle(REVERSE,${xor + 1})`;
  }
  const group = 32 - and;
  if (group > 1 && isPowerOfTwo(group) && or < group && xor === 0) return `swizzle(BROADCAST,${group},${or})`;
  // Each bit of the lane id is forced to 0 or 1, preserved or inverted.
  const letters = [4, 3, 2, 1, 0].map((bit) => ((and & ~or) >> bit & 1 ? "pi" : "01")[(or ^ xor) >> bit & 1]);
  return `swizzle(BITMASK_PERM,"${letters.join("")}")`;
}
