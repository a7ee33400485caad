/**
 * What each vector ALU opcode gives in one lane, written from AMD's pseudocode in plain arithmetic.
 *
 * An integer source arrives as an unsigned BigInt and a float as a number. A model gives an exact BigInt, which is then
 * wrapped or saturated; a number, which is then rounded; a boolean; `{ value, flag }`; or undefined where nothing is
 * promised. Its last argument has `raw` bits, `width` (the result's), `clamp`, `vcc`, `mode`, `old`, `neg` and `flush(x, width)`.
 */
import * as F from "./floats.ts";

/** The models, by an opcode's `meaning`. */
export const models = {};

/** Whether a meaning has a model, or involves other lanes or registers and has its values in another test here. */
export const isTested = (meaning) =>
  meaning in models || /^v_(nop|pipeflush|clrexcp|read|write|permlane|mbcnt|movrel|swap|pk_mov|s_)/.test(meaning);

/** Names are separated by spaces, and `{a,b}` stands for each of `a` and `b`. */
function define(names, model) {
  for (const name of names.split(" ")) {
    const choice = /\{(.*?)\}/.exec(name);
    if (!choice) models[`v_${name}`] = model;
    else for (const part of choice[1].split(",")) define(name.replace(choice[0], part), model);
  }
}

const int = BigInt.asIntN, uint = BigInt.asUintN;
const range = (count) => Array.from({ length: count }, (_, k) => k);
const total = (terms) => terms.reduce((sum, term) => sum + term, 0n);
const part = (x, k, width) => uint(width, x >> BigInt(k * width));
const join = (parts, width) => total(parts.map((x, k) => uint(width, x) << BigInt(k * width)));
const sorted = (...values) => values.sort((p, q) => p < q ? -1 : 1);
const limit = (x, low, high) => x < low ? low : x > high ? high : x;

/** The nearest integer that fits. */
export function saturate(x, width, signed) {
  const size = 1n << BigInt(width - +signed);
  return limit(x, signed ? -size : 0n, size - 1n);
}

// Integers. `#` is `u` or `i`, and the model is told how to read a value of some bits with that signedness.
function defineBoth(names, model) {
  define(names.replaceAll("#", "u"), model(uint));
  define(names.replaceAll("#", "i"), model(int));
}
const own = (model) => (read) => (x, y, z, c) => model(read(c.width, x), read(c.width, y), read(c.width, z ?? 0n));

defineBoth("add_nc_#{16,32} pk_add_#16", own((x, y) => x + y));
defineBoth("sub_nc_#{16,32} pk_sub_#16", own((x, y) => x - y));
defineBoth("mad_#16 pk_mad_#16", own((x, y, z) => x * y + z));
defineBoth("min_#{16,32} pk_min_#16", own((x, y) => sorted(x, y)[0]));
defineBoth("max_#{16,32} pk_max_#16", own((x, y) => sorted(x, y)[1]));
defineBoth("min3_#{16,32}", own((x, y, z) => sorted(x, y, z)[0]));
defineBoth("med3_#{16,32}", own((x, y, z) => sorted(x, y, z)[1]));
defineBoth("max3_#{16,32}", own((x, y, z) => sorted(x, y, z)[2]));
defineBoth("mul_hi_#32", own((x, y) => x * y >> 32n));
defineBoth("mul_#32_#24", (read) => (x, y) => read(24, x) * read(24, y));
defineBoth("mul_hi_#32_#24", (read) => (x, y) => read(24, x) * read(24, y) >> 32n);
defineBoth("mad_#32_#24", (read) => (x, y, z) => read(24, x) * read(24, y) + read(32, z));
defineBoth("mad_#32_#16", (read) => (x, y, z) => read(16, x) * read(16, y) + read(32, z));
defineBoth("bfe_#32", (read) => (x, y, z) => read(Number(z & 31n), read(32, x) >> (y & 31n)));
defineBoth("minmax_#32", own((x, y, z) => sorted(sorted(x, y)[0], z)[1]));
defineBoth("maxmin_#32", own((x, y, z) => sorted(sorted(x, y)[1], z)[0]));
defineBoth("cvt_#32_#16", (read) => (x) => read(16, x));
define("subrev_nc_u{16,32}", (x, y) => y - x);
define("mul_lo_u{16,32} mul_lo_i32 pk_mul_lo_u16", (x, y) => x * y);

const carrying = (value, width = 32n) => ({ value, flag: (value >> width & 1n) === 1n });
define("add_co_u32", (x, y) => carrying(x + y));
define("sub_co_u32", (x, y) => carrying(x - y));
define("subrev_co_u32", (x, y) => carrying(y - x));
define("add_co_ci_u32", (x, y, carry) => carrying(x + y + carry));
define("sub_co_ci_u32", (x, y, carry) => carrying(x - y - carry));
define("subrev_co_ci_u32", (x, y, carry) => carrying(y - x - carry));
defineBoth("mad_#64_#32", (read) => (x, y, z) => carrying(read(32, x) * read(32, y) + read(64, z), 64n));

define("lshl_add_u64", (x, y, z) => (x << (y & 7n)) + z);
define("mov_b{16,32,64}", (x) => x);
define("cndmask_b{16,32}", (x, y, condition) => condition ? y : x);
define("not_b{16,32}", (x) => ~x);
define("and_b{16,32}", (x, y) => x & y);
define("or_b{16,32}", (x, y) => x | y);
define("xor_b{16,32}", (x, y) => x ^ y);
define("xnor_b32", (x, y) => ~(x ^ y));
define("lshlrev_b{16,32,64} pk_lshlrev_b16", (x, y, _, c) => y << x % BigInt(c.width));
define("lshrrev_b{16,32,64} pk_lshrrev_b16", (x, y, _, c) => y >> x % BigInt(c.width));
define("ashrrev_i{16,32,64} pk_ashrrev_i16", (x, y, _, c) => int(c.width, y) >> x % BigInt(c.width));
define("lshl_b{32,64}", (x, y, _, c) => x << y % BigInt(c.width));
define("lshr_b{32,64}", (x, y, _, c) => x >> y % BigInt(c.width));
define("ashr_i{32,64}", (x, y, _, c) => int(c.width, x) >> y % BigInt(c.width));
define("add3_u32", (x, y, z) => x + y + z);
define("or3_b32", (x, y, z) => x | y | z);
define("xor3_b32", (x, y, z) => x ^ y ^ z);
define("and_or_b32", (x, y, z) => x & y | z);
define("xad_u32", (x, y, z) => (x ^ y) + z);
define("add_lshl_u32", (x, y, z) => x + y << (z & 31n));
define("lshl_add_u32", (x, y, z) => (x << (y & 31n)) + z);
define("lshl_or_b32", (x, y, z) => x << (y & 31n) | z);
define("bfm_b32", (x, y) => (1n << (x & 31n)) - 1n << (y & 31n));
define("bfi_b32", (x, y, z) => x & y | ~x & z);
define("alignbit_b32", (x, y, z) => (x << 32n | y) >> (z & 31n));
define("alignbyte_b32", (x, y, z) => (x << 32n | y) >> 8n * (z & 3n));

const bitsUp = (x) => range(32).map((k) => part(x, k, 1)), bitsDown = (x) => bitsUp(x).reverse();
define("bfrev_b32", (x) => join(bitsDown(x), 1));
define("bcnt_u32_b32", (x, y) => total(bitsUp(x)) + y);
define("ffbl_b32", (x) => BigInt(bitsUp(x).indexOf(1n)));
define("ffbh_u32", (x) => BigInt(bitsDown(x).indexOf(1n)));
define("ffbh_i32", (x) => BigInt(bitsDown(x).indexOf(1n - (x >> 31n))));

// Bytes and dot products.
function permuted(bytes, selector) {
  if (selector >= 12) return selector === 12 ? 0n : 255n;
  return selector < 8 ? part(bytes, selector, 8) : part(bytes, 16 * (selector - 8) + 15, 1) * 255n;
}
define("perm_b32", (x, y, z) => join(range(4).map((k) => permuted(x << 32n | y, Number(part(z, k, 8)))), 8));
define("lerp_u8", (x, y, z) => join(range(4).map((k) => part(x, k, 8) + part(y, k, 8) + part(z, 8 * k, 1) >> 1n), 8));
define("sat_pk_u8_i16", (x, _y, _z, { mode }) => ({
  word: join([0, 1].map((k) => limit(int(16, part(x, k, 16)), 0n, 255n)), 8),
  width: mode.major >= 11 ? 16 : 32,
}));

function sad(x, y, width, masked = false) {
  const pairs = range(32 / width).map((k) => [part(x, k, width), part(y, k, width)]);
  return total(pairs.map(([p, q]) => masked && q === 0n ? 0n : p > q ? p - q : q - p));
}
const quadSad = (width, masked) => (x, y, z, c) => {
  const sums = range(4).map((k) => sad(x >> BigInt(8 * k), y, 8, masked) + part(z, k, width));
  return join(sums.map((sum) => c.clamp ? saturate(sum, width, false) : sum), width);
};
for (const width of [8, 16, 32]) define(`sad_u${width}`, (x, y, z) => sad(x, y, width) + z);
define("sad_hi_u8", (x, y, z) => (sad(x, y, 8) << 16n) + z);
define("msad_u8", (x, y, z) => sad(x, y, 8, true) + z);
define("qsad_pk_u16_u8", quadSad(16, false));
define("mqsad_pk_u16_u8", quadSad(16, true));
define("mqsad_u32_u8", quadSad(32, true));

const dot = (width) => (read) => (x, y, z) =>
  total(range(32 / width).map((k) => read(width, part(x, k, width)) * read(width, part(y, k, width)))) + read(32, z);
defineBoth("dot2_#32_#16", (read) => (x, y, z) => dot(16)(read)(join(x, 16), join(y, 16), z));
defineBoth("dot4_#32_#8", dot(8));
defineBoth("dot8_#32_#4", dot(4));
define("dot2c_i32_i16", models.v_dot2_i32_i16);
define("dot4c_i32_i8", dot(8)(int));
define("dot8c_i32_i4", dot(4)(int));
for (const width of [8, 4]) {
  define(`dot${32 / width}_i32_iu${width}`, (x, y, z, c) => {
    const factor = (word, k, signed) => (signed ? int : uint)(width, part(word, k, width));
    return total(range(32 / width).map((k) => factor(x, k, c.neg & 1) * factor(y, k, c.neg & 2))) + int(32, z);
  });
}

// Floats.
const flushSingle = (x) => F.isDenormal(x, 32) ? x * 0 : x;
const largestSingle = F.decode(0x7f7fffffn, 32);

define("add_f{16,32,64} pk_add_f{16,32}", (x, y) => x + y);
define("sub_f{16,32}", (x, y) => x - y);
define("subrev_f{16,32}", (x, y) => y - x);
define("mul_f{16,32,64} pk_mul_f{16,32}", (x, y) => x * y);
define("fma{,c}_f64 fma{,c,ak,mk}_f{16,32} pk_fma{,c}_f16 pk_fma_f32", (x, y, z, c) => F.fused(x, y, z, c.width));
define("fma_mix_f32 fma_mix{lo,hi}_f16", (x, y, z, c) => c.flush(F.fused(x, y, z, 32), 32));
function unfused(x, y, z, width) {
  const flush = (v) => F.isDenormal(v, width) ? v * 0 : v;
  return flush(F.round(flush(F.round(flush(x) * flush(y), width)) + flush(z), width));
}
define("ma{d,c,dak,dmk}_f{16,32}", (x, y, z, c) => unfused(x, y, z, c.width));
define("mad_mix_f32 mad_mix{lo,hi}_f16", (x, y, z) => unfused(x, y, z, 32));
define(
  "ma{d,c}_legacy_f32",
  (x, y, z) => flushSingle(x) === 0 || flushSingle(y) === 0 ? 0 + flushSingle(z) : unfused(x, y, z, 32),
);
define("mul_legacy_f32", (x, y) => x === 0 || y === 0 ? 0 : x * y);
define("fma{,c}_legacy_f32", (x, y, z) => x === 0 || y === 0 ? 0 + z : F.fused(x, y, z, 32));
define("mullit_f32", (x, y, z) => y > -largestSingle && z > 0 ? models.v_mul_legacy_f32(x, y) : -largestSingle);
const bfloat = (bits) => F.decode(bits << 16n, 32);
function dotOfTwo(x, y, addend) {
  const step = (sum, k) =>
    flushSingle(F.round(sum + flushSingle(F.round(flushSingle(x[k]) * flushSingle(y[k]), 32)), 32));
  return [0, 1].reduce(step, flushSingle(addend));
}
define("dot2{,c}_f32_f16", (x, y, _z, c) => dotOfTwo(x, y, F.decode(c.raw[2], 32)));
define("dot2_f16_f16", dotOfTwo);
define("dot2{,c}_f32_bf16", (x, y, _z, c) => dotOfTwo(x.map(bfloat), y.map(bfloat), F.decode(c.raw[2], 32)));
define("dot2_bf16_bf16", (x, y, z) => {
  const sum = dotOfTwo(x.map(bfloat), y.map(bfloat), bfloat(z));
  return Number.isNaN(sum) ? undefined : { word: F.toInteger(F.encode(sum, 32), -16), width: 16 };
});

const extremum = (pick) => (x, y, signalling) =>
  signalling ? NaN : Number.isNaN(x) ? y : Number.isNaN(y) ? x : pick(x, y);
const min = extremum(Math.min), max = extremum(Math.max);
const signals = (c, ...sources) => c.mode.ieee && sources.some((k) => F.isSignalling(c.raw[k], c.width));
const ofThree = (pick) => (x, y, z, c) => pick(pick(x, y, signals(c, 0, 1)), z, signals(c, 2));
define("min_f{16,32,64} pk_min_f16", (x, y, _, c) => min(x, y, signals(c, 0, 1)));
define("max_f{16,32,64} pk_max_f16", (x, y, _, c) => max(x, y, signals(c, 0, 1)));
define("min3_f{16,32}", ofThree(min));
define("max3_f{16,32}", ofThree(max));
const median = (least) => (x, y, z, c) => {
  if ([x, y, z].some(Number.isNaN)) return least(x, y, z, c);
  return Math.max(x, y, z) === x ? max(y, z) : Math.max(x, y, z) === y ? max(x, z) : max(x, y);
};
define("med3_f{16,32}", median(ofThree(min)));
define("minmax_f{16,32}", (x, y, z, c) => max(min(x, y, signals(c, 0, 1)), z, signals(c, 2)));
define("maxmin_f{16,32}", (x, y, z, c) => min(max(x, y, signals(c, 0, 1)), z, signals(c, 2)));
define("min_legacy_f32", (x, y) => x < y ? x : y);
define("max_legacy_f32", (x, y) => x >= y ? x : y);
for (
  const [less, more, suffix, low, high] of [["min", "max", "_num", min, max], [
    "minimum",
    "maximum",
    "",
    Math.min,
    Math.max,
  ]]
) {
  for (const [name, other, first, second] of [[less, more, low, high], [more, less, high, low]]) {
    define(`${name}${suffix}_f{16,32,64} pk_${name}${suffix}_f16`, (x, y) => first(x, y));
    define(`${name}3${suffix}_f{16,32}`, (x, y, z) => first(first(x, y), z));
    define(`${name}${other}${suffix}_f{16,32}`, (x, y, z) => second(first(x, y), z));
  }
}
define("med3_num_f{16,32}", median(models.v_min3_num_f32));

const nearest = (x) => Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
define("floor_f{16,32,64}", (x) => Math.floor(x));
define("ceil_f{16,32,64}", (x) => Math.ceil(x));
define("trunc_f{16,32,64}", (x) => Math.trunc(x));
define("rndne_f{16,32,64}", nearest);
define(
  "fract_f{16,32,64}",
  (x, _y, _z, c) => Math.min(x - Math.floor(x), F.decode(F.encode(1, c.width) - 1n, c.width)),
);

const approximate = (f) => (x, _y, _z, c) => c.width === 32 ? flushSingle(F.round(f(flushSingle(x)), 32)) : f(x);
define("rcp_f{16,32,64} rcp_iflag_f32", approximate((x) => 1 / x));
define("rsq_f{16,32,64}", approximate((x) => 1 / Math.sqrt(x)));
define("sqrt_f{16,32,64}", approximate(Math.sqrt));
define("log_f{16,32} log_legacy_f32", approximate(Math.log2));
define("exp_f{16,32} exp_legacy_f32", approximate((x) => 2 ** x));
const instead = (model, size) => (x, y, z, c) => {
  const result = F.round(model(x, y, z, c), c.width);
  return Math.abs(result) === Infinity ? Math.sign(result) * size : result;
};
for (const name of ["rcp", "rsq"]) {
  define(`${name}_clamp_f32`, instead(models[`v_${name}_f32`], largestSingle));
  define(`${name}_clamp_f64`, instead(models[`v_${name}_f64`], Number.MAX_VALUE));
  define(`${name}_legacy_f32`, instead(models[`v_${name}_f32`], 0));
}
define("log_clamp_f32", (x, y, z, c) => Math.max(models.v_log_f32(x, y, z, c), -largestSingle));
const inReach = (f) => (x, _y, _z, c) => f(c.mode.major < 9 && Math.abs(x) > 256 && Number.isFinite(x) ? 0 : x);
// The zeros of a wave are exact, where `Math.sin` of a rounded π is not.
define("sin_f{16,32}", inReach((x) => x === 0 ? x : x % 0.5 === 0 ? 0 : Math.sin(x % 1 * 2 * Math.PI)));
define("cos_f{16,32}", inReach((x) => Math.abs(x % 0.5) === 0.25 ? 0 : Math.cos(x % 1 * 2 * Math.PI)));

function cubeFace(x, y, z) {
  const { abs } = Math;
  if (abs(z) >= abs(x) && abs(z) >= abs(y)) return z < 0 ? [5, -x, -y, 2 * z] : [4, x, -y, 2 * z];
  if (abs(y) >= abs(x)) return y < 0 ? [3, x, -z, 2 * y] : [2, x, z, 2 * y];
  return x < 0 ? [1, z, -y, 2 * x] : [0, -z, -y, 2 * x];
}
["id", "sc", "tc", "ma"].forEach((name, k) => define(`cube${name}_f32`, (x, y, z) => cubeFace(x, y, z)[k]));

function frexp(x) {
  if (x === 0 || !Number.isFinite(x)) return [x, 0n];
  const [m, e] = F.exact(Math.abs(x)), length = m.toString(2).length;
  return [Math.sign(x) * Number(m) / 2 ** length, BigInt(e + length)];
}
define("frexp_mant_f{16,32,64}", (x) => frexp(x)[0]);
define("frexp_exp_i32_f{32,64} frexp_exp_i16_f16", (x) => frexp(x)[1]);
define("ldexp_f{16,32,64}", (x, _y, _z, c) => {
  const power = limit(Number(int(Math.min(c.width, 32), c.raw[1])), -3000, 3000);
  return F.fused(x, 1, -0, c.width, power);
});

/** The 1201 bits after the point of 2/π, by Machin's formula. */
const twoOverPi = (() => {
  const one = 1n << 1300n;
  const arccot = (n) => total(range(300).map((k) => (k % 2 ? -one : one) / n ** BigInt(2 * k + 1) / BigInt(2 * k + 1)));
  return (2n * one << 1201n) / (16n * arccot(5n) - 4n * arccot(239n));
})();
define("trig_preop_f64", (_x, y, _z, c) => {
  const exponent = F.exponentOf(c.raw[0], 64), shift = Number(y & 31n) * 53 + Math.max(exponent - 1077, 0);
  const segment = uint(53, twoOverPi << BigInt(shift + 53) >> 1201n);
  return F.fused(Number(segment), 1, 0, 64, (exponent >= 1968 ? 128 : 0) - 53 - shift);
});

// The division helpers. `division.test.ts` checks the sequences that they are for, over the whole range.
define("div_scale_f{32,64}", (x, d, n, c) => {
  if (d === 0 || n === 0) return { value: NaN, flag: true };
  const [en, ed] = [c.raw[2], c.raw[1]].map((bits) => F.exponentOf(bits, c.width)), bias = F.bias[c.width];
  const step = 2 ** (2 * c.width), tiny = en - ed <= 1 - bias, huge = ed >= 2 * bias - 1;
  // Between the hardware's margins and the lifter's wider ones, the two scale differently.
  const p = F.fractionBits[c.width];
  if ((en > p && en < 2 * p + 4) || ed === 2 * bias - 2) return undefined;
  if (en - ed >= (c.width === 32 ? 96 : 768)) return { value: c.raw[0] === c.raw[1] ? x * step : x, flag: true };
  if (huge && tiny) return { value: c.raw[0] === c.raw[1] ? x / step : x, flag: true };
  if (tiny) return { value: c.raw[0] === c.raw[1] ? x : x * step, flag: true };
  return { value: huge ? x / step : ed === 0 || en <= p ? x * step : x, flag: false };
});
define("div_fmas_f{32,64}", (x, y, z, c) => {
  const scale = !c.vcc ? 0 : F.exponentOf(c.raw[2], c.width) > F.bias[c.width] ? 2 * c.width : -2 * c.width;
  const result = F.fused(x, y, z, c.width, scale), sum = F.fused(x, y, z, c.width);
  // Scaling down past either end of the range is promised only for a product that is a small correction.
  const extreme = Math.abs(sum) === Infinity || (result !== 0 && Math.abs(result) <= 2 ** (1 - F.bias[c.width]));
  return scale < 0 && extreme && !(Math.abs(x * y) < Math.abs(z) / 2) ? undefined : result;
});
define("div_fixup_f{16,32,64}", (q, d, n, c) => {
  if (d === 0 || n === 0 || !Number.isFinite(d) || !Number.isFinite(n)) return n / d;
  const sign = d < 0 === n < 0 ? 1 : -1, gap = F.exponentOf(c.raw[2], c.width) - F.exponentOf(c.raw[1], c.width);
  if (c.width === 16) return sign * Math.abs(q);
  return sign * (gap < (c.width === 32 ? -150 : -1075) ? 0 : Number.isNaN(q) ? Infinity : Math.abs(q));
});

// Conversions.
const whole = (x, width, signed) => saturate(BigInt(limit(Math.trunc(x) || 0, -1e20, 1e20)), width, signed);
const nanToLimit = (f) => (x, _y, _z, c) => whole(!Number.isNaN(x) ? f(x) : c.raw[0] >> 31n ? -1e20 : 1e20, 32, true);
function normalized(x, signed) {
  const [m, e] = F.exact(limit(x || 0, signed ? -1 : 0, 1));
  return F.toInteger(m * (signed ? 32767n : 65535n), e);
}
define("cvt_f{16,64}_f32 cvt_f32_f{16,64}", (x) => x);
define("cvt_f{32,64}_u32 cvt_f16_u16", (x) => Number(x));
define("cvt_f{32,64}_i32", (x) => Number(int(32, x)));
define("cvt_f16_i16", (x) => Number(int(16, x)));
defineBoth("cvt_#32_f{32,64} cvt_#16_f16", (read) => (x, _y, _z, c) => whole(x, c.width, read === int));
define("cvt_flr_i32_f32", nanToLimit(Math.floor));
define("cvt_rpi_i32_f32", nanToLimit(Math.round));
for (const k of range(4)) define(`cvt_f32_ubyte${k}`, (x) => Number(part(x, k, 8)));
define("cvt_off_f32_i4", (x) => Number(int(4, x)) / 16);
defineBoth("cvt_norm_#16_f16", (read) => (x) => normalized(x, read === int));
defineBoth(
  "cvt_pknorm_#16_f{16,32}",
  (read) => (x, y) => ({ word: join([x, y].map((v) => normalized(v, read === int)), 16) }),
);
defineBoth("cvt_pk_#16_#32", (read) => (x, y) => join([x, y].map((v) => saturate(read(32, v), 16, read === int)), 16));
define("cvt_pkrtz_f16_f32", (x, y) => [x, y].map((v) => F.decode(F.encode(v, 16, true), 16)));
define("pack_b32_f16", (x, y) => [x, y]);
define("cvt_pk_u8_f32", (x, y, z) => ({
  word: join(range(4).map((k) => k === Number(y & 3n) ? whole(nearest(x), 8, false) : part(z, k, 8)), 8),
}));

define("cvt_pkaccum_u8_f32", (x, _y, _z, c) => models.v_cvt_pk_u8_f32(x, c.raw[1], c.old));
defineBoth("cvt_pk_#16_f32", (read) => (x, y) => ({ word: join([x, y].map((v) => whole(v, 16, read === int)), 16) }));

// 8-bit floats, by tables of their magnitudes. One step past the last number stands for an overflow.
const magnitudes = (fraction, bias, count) =>
  range(count + 1).map((k) =>
    (k >> fraction ? 1 + k % 2 ** fraction / 2 ** fraction : k / 2 ** (fraction - 1)) * 2 ** ((k >> fraction) - bias)
  );
const byteFloats = { fp8: magnitudes(3, 7, 0x7f), bf8: magnitudes(2, 15, 0x7c) };
function fromByte(kind, byte) {
  const sizes = byteFloats[kind], size = Number(byte & 0x7fn);
  return (byte & 0x80n ? -1 : 1) * (size < sizes.length - 1 ? sizes[size] : size === 0x7c ? Infinity : NaN);
}
function toByte(kind, x) {
  const sizes = byteFloats[kind], size = Math.min(Math.abs(x), sizes.at(-1)), error = (k) => Math.abs(sizes[k] - size);
  const closest = range(sizes.length).sort((p, q) => error(p) - error(q) || p % 2 - q % 2)[0];
  return BigInt(closest + (F.isNegative(x) ? 0x80 : 0));
}
for (const kind in byteFloats) {
  define(`cvt_f32_${kind}`, (x) => fromByte(kind, x));
  define(`cvt_pk_f32_${kind}`, (x) => {
    const values = [0, 1].map((k) => fromByte(kind, part(x, k, 8)));
    const nans = [[0n, 32], [32n, 32]].filter((_, k) => Number.isNaN(values[k]));
    return { word: join(values.map((value) => F.encode(value, 32)), 32), width: 64, nans };
  });
  define(
    `cvt_pk_${kind}_f32`,
    (x, y) =>
      Number.isNaN(x) || Number.isNaN(y) ? undefined : { word: join([toByte(kind, x), toByte(kind, y)], 8), width: 16 },
  );
  for (const other in byteFloats) {
    const product = (x, y, k) => fromByte(kind, part(x, k, 8)) * fromByte(other, part(y, k, 8));
    define(
      `dot4_f32_${kind}_${other}`,
      (x, y, _z, c) =>
        range(4).reduce((sum, k) => F.round(sum + product(x, y, k), 32), c.flush(F.decode(c.raw[2], 32), 32)),
    );
  }
}

// Compares. A condition's position in these lists has a bit each for less, equal, greater and unordered.
const holds = (set, x, y) => (set & (x < y ? 1 : x === y ? 2 : x > y ? 4 : 8)) !== 0;
"f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru".split(" ").forEach((name, set) => {
  define(`cmp{,x}_${name}_f{16,32,64} cmps{,x}_${name}_f{32,64}`, (x, y) => holds(set, x, y));
});
"f lt eq le gt ne ge t".split(" ").forEach((name, set) => {
  for (const width of [16, 32, 64]) {
    defineBoth(`cmp{,x}_${name}_#${width}`, (read) => (x, y) => holds(set, read(width, x), read(width, y)));
  }
});
for (const width of [16, 32, 64]) {
  define(`cmp{,x}_class_f${width}`, (_x, _y, _z, c) => {
    const x = F.decode(c.raw[0], width), rank = x === 0 ? 0 : F.isDenormal(x, width) ? 1 : Number.isFinite(x) ? 2 : 3;
    const bit = Number.isNaN(x) ? +!F.isSignalling(c.raw[0], width) : F.isNegative(x) ? 5 - rank : 6 + rank;
    return part(c.raw[1], bit, 1) === 1n;
  });
}
