/** Sums of 16-bit floats by the CPU's doubles, which have over twice their digits, so that two roundings are as one. */

/** The value of a 16-bit float with `fraction` bits of fraction. */
export function smallValue(bits: number, fraction: number): number {
  const unit = 1 << fraction, highest = 0x7fff >> fraction, exponent = bits >> fraction & highest, rest = bits % unit;
  const size = exponent === highest
    ? (rest === 0 ? Infinity : NaN)
    : (rest / unit + Math.min(exponent, 1)) * 2 ** (Math.max(exponent, 1) - (highest >> 1));
  return bits & 0x8000 ? -size : size;
}

/** The nearest such float, ties to even, found by bisection. A NaN is the canonical one. */
function smallBits(value: number, fraction: number): number {
  const infinity = 0x8000 - (1 << fraction), size = Math.abs(value), at = (bits) => smallValue(bits, fraction);
  if (Number.isNaN(value)) return infinity | 1 << fraction - 1;
  let below = 0;
  for (let step = 0x4000; step > 0; step >>= 1) if (below + step < infinity && at(below + step) <= size) below += step;
  const middle = at(below) + (below + 1 < infinity ? at(below + 1) - at(below) : at(below) - at(below - 1)) / 2;
  return below + +(size > middle || (size === middle && below % 2 === 1)) | (1 / value < 0 || value < 0 ? 0x8000 : 0);
}

/** The bits of the rounded sum. */
export const addSmallFloats = (x: number, y: number, fraction: number): number =>
  smallBits(smallValue(x, fraction) + smallValue(y, fraction), fraction);
