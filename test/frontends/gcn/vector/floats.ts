/** Floats of 16, 32 and 64 bits in exact arithmetic, written apart from the IR's evaluators. */

/** Bits of fraction, by width. */
export const fractionBits = { 16: 10, 32: 23, 64: 52 };
/** The exponent's bias, by width. */
export const bias = { 16: 15, 32: 127, 64: 1023 };

const view = new DataView(new ArrayBuffer(8));

/** Whether the sign is set, on a zero too. */
export const isNegative = (x) => x < 0 || Object.is(x, -0);
/** Whether a number is a denormal of this width. */
export const isDenormal = (x, width) => x !== 0 && Math.abs(x) < 2 ** (1 - bias[width]);
/** The exponent field of a float's bits. */
export const exponentOf = (bits, width) => Number(bits >> BigInt(fractionBits[width])) & 2 * bias[width] + 1;

/** The number that some bits stand for. */
export function decode(bits, width) {
  const p = fractionBits[width],
    exponent = exponentOf(bits, width),
    fraction = Number(BigInt.asUintN(p, bits)) / 2 ** p;
  const finite = exponent === 0 ? fraction * 2 ** (1 - bias[width]) : (1 + fraction) * 2 ** (exponent - bias[width]);
  const size = exponent <= 2 * bias[width] ? finite : fraction === 0 ? Infinity : NaN;
  return bits >> BigInt(width - 1) & 1n ? -size : size;
}

/** Whether the bits are a NaN whose first fraction bit is clear. */
export function isSignalling(bits, width) {
  return Number.isNaN(decode(bits, width)) && (bits >> BigInt(fractionBits[width] - 1) & 1n) === 0n;
}

/** A finite number as `[m, e]`, meaning `m * 2 ** e`. */
export function exact(x) {
  view.setFloat64(0, x);
  const bits = view.getBigUint64(0), exponent = exponentOf(bits, 64);
  const m = BigInt.asUintN(52, bits) + (exponent === 0 ? 0n : 1n << 52n);
  return [x < 0 ? -m : m, Math.max(exponent, 1) - 1075];
}

/** `m * 2 ** e` as an integer, to nearest even or toward zero. */
export function toInteger(m, e, towardZero = false) {
  if (m < 0n) return -toInteger(-m, e, towardZero);
  if (e >= 0) return m << BigInt(e);
  const whole = m >> BigInt(-e), rest = 2n * (m - (whole << BigInt(-e))), unit = 1n << BigInt(-e);
  return !towardZero && (rest > unit || (rest === unit && whole & 1n)) ? whole + 1n : whole;
}

function encodeExact(m, e, width, towardZero = false) {
  if (m < 0n) return encodeExact(-m, e, width, towardZero) | 1n << BigInt(width - 1);
  const p = fractionBits[width], lead = Math.max(m.toString(2).length - 1 + e, 1 - bias[width]);
  const bits = (BigInt(lead + bias[width] - 1) << BigInt(p)) + toInteger(m, e - lead + p, towardZero);
  const infinity = BigInt(2 * bias[width] + 1) << BigInt(p);
  return bits < infinity ? bits : towardZero ? infinity - 1n : infinity;
}

/** The bits of a number, rounded to nearest even or toward zero. */
export function encode(x, width, towardZero = false) {
  const p = BigInt(fractionBits[width]), infinity = BigInt(2 * bias[width] + 1) << p;
  if (Number.isNaN(x)) return infinity | 1n << p - 1n;
  if (x !== 0 && Number.isFinite(x)) return encodeExact(...exact(x), width, towardZero);
  return (x === 0 ? 0n : infinity) | BigInt(isNegative(x)) << BigInt(width - 1);
}

/** A number rounded to this width. */
export const round = (x, width) => decode(encode(x, width), width);

/** `(x * y + z) * 2 ** scale`, rounded once. */
export function fused(x, y, z, width, scale = 0) {
  if (!Number.isFinite(x) || !Number.isFinite(y)) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const [mx, ex] = exact(x), [my, ey] = exact(y), [mz, ez] = exact(z), e = Math.min(ex + ey, ez);
  const sum = (mx * my << BigInt(ex + ey - e)) + (mz << BigInt(ez - e));
  if (sum === 0n) return z === 0 ? x * y + z : 0;
  return decode(encodeExact(sum, e + scale, width), width);
}

/** Bits that tend to find faults: special values, the ends of the range, ties, and ordinary numbers. */
export function floatSample(random, width) {
  const p = fractionBits[width], top = 2 * bias[width] + 1, all = (1n << BigInt(p)) - 1n;
  const noise = (BigInt(random.word()) << 32n | BigInt(random.word())) & all, first = 1n << BigInt(p - 1);
  const sign = BigInt(random.chance(0.4)) << BigInt(width - 1);
  if (random.chance(0.15)) {
    return sign |
      encode(random.pick([0, 0, 0.5, 1, 1.5, 2.5, 254.5, 255.5, 32768, 65504, 65520, 2 ** 31, 2 ** 32]), width);
  }
  const near = bias[width] - 3 + random.below(7), around = bias[width] - 14 + random.below(29);
  const half = Math.max(bias[width] - 26 + random.below(14), 0);
  const exponent = random.pick([0, 1, top - 1, top, near, near, near, near, around, around, half, random.below(top)]);
  const fraction = random.pick([0n, 1n, all, first, noise, noise, noise, noise >> BigInt(random.below(p))]);
  return sign | BigInt(exponent) << BigInt(p) | fraction;
}
