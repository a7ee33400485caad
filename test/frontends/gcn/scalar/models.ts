/**
 * AMD's pseudocode for the scalar ALU, on BigInt. A model takes the operands `a` and `b`, the old destination `d`, `scc`,
 * `exec`, the width `n` and the generation's `major`, and gives what it changes. Results are cut to their registers afterwards.
 */
import * as F from "../vector/floats.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const signed = (x, n = 32) => BigInt.asIntN(n, x), unsigned = (x, n = 32) => BigInt.asUintN(n, x);
const bitsOf = (x, n) => times(n, (i) => Number(x >> BigInt(i) & 1n));
const fromBits = (bits) => bits.reduce((x, bit, i) => x | BigInt(bit) << BigInt(i), 0n);
const abs = (x) => x < 0n ? -x : x;
const count = (x, n) => x % BigInt(n);
const plain = (f) => (s) => ({ d: BigInt(f(s)) });
const tested = (f) => (s) => ({ d: BigInt(f(s)), scc: unsigned(BigInt(f(s)), s.n) !== 0n });
const carrying = (f) => (s) => ({ d: f(s), scc: f(s) !== unsigned(f(s)) });
const overflowing = (f) => (s) => ({ d: f(s), scc: f(s) !== signed(f(s)) });
const choosing = (first) => ({ a, b, major }) => ({ d: first(a, b, major) ? a : b, scc: first(a, b, major) });
const quad = (x, i) => (x >> BigInt(4 * i) & 15n) !== 0n;

function field(x, b, n, cut) {
  const width = Number(b >> 16n & 127n);
  return cut(width, x >> count(b, n));
}

function leadingSigns({ a, n }) {
  const bits = bitsOf(a, n).reverse();
  return bits.indexOf(1 - bits[0]);
}

const rows = {
  "s_mov_b#": plain(({ a }) => a),
  "s_cmov_b#": plain(({ a, d, scc }) => scc ? a : d),
  "s_cselect_b#": plain(({ a, b, scc }) => scc ? a : b),
  "s_not_b#": tested(({ a }) => ~a),
  "s_wqm_b#": tested(({ a, n }) => fromBits(times(n, (i) => quad(a, i >> 2)))),
  "s_quadmask_b#": tested(({ a, n }) => fromBits(times(n / 4, (i) => quad(a, i)))),
  "s_brev_b#": plain(({ a, n }) => fromBits(bitsOf(a, n).reverse())),
  "s_bcnt0_i32_b#": tested(({ a, n }) => bitsOf(a, n).filter((bit) => !bit).length),
  "s_bcnt1_i32_b#": tested(({ a, n }) => bitsOf(a, n).filter((bit) => bit).length),
  "s_ff0_i32_b#": plain(({ a, n }) => bitsOf(a, n).indexOf(0)),
  "s_ff1_i32_b#": plain(({ a, n }) => bitsOf(a, n).indexOf(1)),
  "s_flbit_i32_b#": plain(({ a, n }) => bitsOf(a, n).reverse().indexOf(1)),
  s_flbit_i32: plain(leadingSigns),
  s_flbit_i32_i64: plain(leadingSigns),
  s_sext_i32_i8: plain(({ a }) => signed(a, 8)),
  s_sext_i32_i16: plain(({ a }) => signed(a, 16)),
  "s_bitset0_b#": plain(({ a, d, n }) => d & ~(1n << count(a, n))),
  "s_bitset1_b#": plain(({ a, d, n }) => d | 1n << count(a, n)),
  "s_bitcmp0_b#": ({ a, b, n }) => ({ scc: (a >> count(b, n) & 1n) === 0n }),
  "s_bitcmp1_b#": ({ a, b, n }) => ({ scc: (a >> count(b, n) & 1n) === 1n }),
  s_bitreplicate_b64_b32: plain(({ a }) => fromBits(bitsOf(a, 32).flatMap((bit) => [bit, bit]))),
  s_abs_i32: tested(({ a }) => abs(signed(a))),
  s_absdiff_i32: tested(({ a, b }) => abs(signed(a - b))),
  s_add_u32: carrying(({ a, b }) => a + b),
  s_sub_u32: carrying(({ a, b }) => a - b),
  s_addc_u32: carrying(({ a, b, scc }) => a + b + BigInt(scc)),
  s_subb_u32: carrying(({ a, b, scc }) => a - b - BigInt(scc)),
  s_add_i32: overflowing(({ a, b }) => signed(a) + signed(b)),
  s_sub_i32: overflowing(({ a, b }) => signed(a) - signed(b)),
  s_min_i32: choosing((a, b) => signed(a) < signed(b)),
  s_min_u32: choosing((a, b) => a < b),
  s_max_i32: choosing((a, b, major) => major < 11 ? signed(a) > signed(b) : signed(a) >= signed(b)),
  s_max_u32: choosing((a, b, major) => major < 11 ? a > b : a >= b),
  "s_lshl_b#": tested(({ a, b, n }) => a << count(b, n)),
  "s_lshr_b#": tested(({ a, b, n }) => a >> count(b, n)),
  "s_ashr_i#": tested(({ a, b, n }) => signed(a, n) >> count(b, n)),
  "s_bfm_b#": plain(({ a, b, n }) => (1n << count(a, n)) - 1n << count(b, n)),
  "s_bfe_u#": tested(({ a, b, n }) => field(a, b, n, BigInt.asUintN)),
  "s_bfe_i#": tested(({ a, b, n }) => field(signed(a, n), b, n, BigInt.asIntN)),
  s_mul_i32: plain(({ a, b }) => a * b),
  s_add_nc_u64: plain(({ a, b }) => a + b),
  s_sub_nc_u64: plain(({ a, b }) => a - b),
  s_mul_u64: plain(({ a, b }) => a * b),
  s_pack_hl_b32_b16: plain(({ a, b }) => b << 16n | a >> 16n),
  s_mul_hi_u32: plain(({ a, b }) => a * b >> 32n),
  s_mul_hi_i32: plain(({ a, b }) => signed(a) * signed(b) >> 32n),
  s_pack_ll_b32_b16: plain(({ a, b }) => b << 16n | unsigned(a, 16)),
  s_pack_lh_b32_b16: plain(({ a, b }) => b >> 16n << 16n | unsigned(a, 16)),
  s_pack_hh_b32_b16: plain(({ a, b }) => b >> 16n << 16n | a >> 16n),
  s_movk_i32: plain(({ b }) => signed(b, 16)),
  s_cmovk_i32: plain(({ b, d, scc }) => scc ? signed(b, 16) : d),
  s_addk_i32: overflowing(({ b, d }) => signed(d) + signed(b, 16)),
  s_mulk_i32: plain(({ b, d }) => d * signed(b, 16)),
};

for (const shift of [1n, 2n, 3n, 4n]) rows[`s_lshl${shift}_add_u32`] = carrying(({ a, b }) => (a << shift) + b);

/** The bitwise operations, by the name that they have in mnemonics. */
export const logic = {
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  andn1: (a, b) => ~a & b,
  andn2: (a, b) => a & ~b,
  orn1: (a, b) => ~a | b,
  orn2: (a, b) => a | ~b,
  nand: (a, b) => ~(a & b),
  nor: (a, b) => ~(a | b),
  xnor: (a, b) => ~(a ^ b),
};

for (const [name, f] of Object.entries(logic)) {
  const changingExec = (keep) => ({ a, exec, n }) => {
    const old = unsigned(exec, n), result = unsigned(f(a, old), n);
    return { d: keep(old, result), exec: exec - old + result, scc: result !== 0n };
  };
  rows[`s_${name}_b#`] = tested(({ a, b }) => f(a, b));
  rows[`s_${name}_saveexec_b#`] = changingExec((old) => old);
  rows[`s_${name}_wrexec_b#`] = changingExec((_, result) => result);
}

const relations = {
  eq: (a, b) => a === b,
  lg: (a, b) => a !== b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
};

for (const [name, holds] of Object.entries(relations)) {
  rows[`s_cmp_${name}_u#`] = rows[`s_cmpk_${name}_u32`] = ({ a, b }) => ({ scc: holds(a, b) });
  rows[`s_cmp_${name}_i32`] = ({ a, b }) => ({ scc: holds(signed(a), signed(b)) });
  rows[`s_cmpk_${name}_i32`] = ({ a, b }) => ({ scc: holds(signed(a), signed(b, 16)) });
}

/** The literal that the tests give to `s_fmaak_f32` and `s_fmamk_f32`. */
export const floatLiteral = 0x40490fdb;

const float = (bits, width) => F.decode(unsigned(bits, width), width);
const whole = (x, low, high) => Math.trunc(Math.min(Math.max(x || 0, low), high));
const nearestEven = (x) => Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
const ofNumbers = (pick) => (x, y) => Number.isNaN(x) ? y : Number.isNaN(y) ? x : pick(x, y);
const floatRelations = {
  lt: (x, y) => x < y,
  eq: (x, y) => x === y,
  le: (x, y) => x <= y,
  gt: (x, y) => x > y,
  lg: (x, y) => x < y || x > y,
  ge: (x, y) => x >= y,
};

for (const width of [16, 32]) {
  const on = (f) => plain(({ a, b, d }) => F.encode(f(float(a, width), float(b, width), float(d, width)), width));
  const test = (holds) => ({ a, b }) => ({ scc: holds(float(a, width), float(b, width)) });
  // In IEEE mode a signalling NaN wins.
  const byMode = (pick) => (s) =>
    on([s.a, s.b].some((x) => F.isSignalling(unsigned(x, width), width)) ? () => NaN : ofNumbers(pick))(s);
  const family = {
    add: on((x, y) => x + y),
    sub: on((x, y) => x - y),
    mul: on((x, y) => x * y),
    fmac: on((x, y, old) => F.fused(x, y, old, width)),
    fmaak: on((x, y) => F.fused(x, y, float(BigInt(floatLiteral), 32), width)),
    fmamk: on((x, y) => F.fused(x, float(BigInt(floatLiteral), 32), y, width)),
    ceil: on(Math.ceil),
    floor: on(Math.floor),
    trunc: on(Math.trunc),
    rndne: on(nearestEven),
    min: byMode(Math.min),
    max: byMode(Math.max),
    min_num: on(ofNumbers(Math.min)),
    max_num: on(ofNumbers(Math.max)),
    minimum: on((x, y) => Math.min(x, y)),
    maximum: on((x, y) => Math.max(x, y)),
    cmp_o: test((x, y) => x <= y || x > y),
    cmp_u: test((x, y) => !(x <= y || x > y)),
  };
  for (const [name, holds] of Object.entries(floatRelations)) {
    family[`cmp_${name}`] = test(holds);
    family[`cmp_n${name}`] = test((x, y) => !holds(x, y));
  }
  for (const [name, model] of Object.entries(family)) rows[`s_${name}_f${width}`] = model;
}

/** A NaN keeps its sign too. */
const towardZero = (x) => F.encode(float(x, 32), 16, true) | x >> 31n << 15n;

Object.assign(rows, {
  s_cvt_f32_i32: plain(({ a }) => F.encode(Number(signed(a)), 32)),
  s_cvt_f32_u32: plain(({ a }) => F.encode(Number(a), 32)),
  s_cvt_i32_f32: plain(({ a }) => whole(float(a, 32), -(2 ** 31), 2 ** 31 - 1)),
  s_cvt_u32_f32: plain(({ a }) => whole(float(a, 32), 0, 2 ** 32 - 1)),
  s_cvt_f16_f32: plain(({ a }) => F.encode(float(a, 32), 16)),
  s_cvt_f32_f16: plain(({ a }) => F.encode(float(a, 16), 32)),
  s_cvt_hi_f32_f16: plain(({ a }) => F.encode(float(a >> 16n, 16), 32)),
  s_cvt_pk_rtz_f16_f32: plain(({ a, b }) => towardZero(a) | towardZero(b) << 16n),
});

/** The model of a meaning, if it has one. */
export const modelOf = (name) => rows[name] ?? rows[name.replace(/(32|64)$/, "#")];
