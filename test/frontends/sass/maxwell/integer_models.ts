/** Maxwell's integer instructions on unbounded integers, or a bit at a time. */
import { comparing, type Model, model, refused, type Thread, three, two } from "./bench.ts";

const { asIntN, asUintN } = BigInt;
const u32 = (x: bigint) => asUintN(32, x), s32 = (x: bigint) => asIntN(32, x);

/** Bits of a number, with or without a sign. */
export function part(x: bigint, offset: number, width: number, signed: number | boolean = false): bigint {
  return (signed ? asIntN : asUintN)(width, x >> BigInt(offset));
}

/** The nearest number of a type. */
export function saturate(x: bigint, width: number, signed: number | boolean): bigint {
  const limit = 1n << BigInt(width - +signed), least = signed ? -limit : 0n;
  return x < least ? least : x >= limit ? limit - 1n : x;
}

/** A comparison's three bits accept less, equal and greater. */
export const ordered = (code: number, x: bigint, y: bigint) => (code >> (x < y ? 0 : x === y ? 1 : 2) & 1) === 1;

const fromBits = (bit: (n: number) => bigint | boolean) =>
  Array.from({ length: 32 }, (_, n) => BigInt(bit(n)) << BigInt(n)).reduce((x, y) => x | y);
const reverse = (x: bigint) => fromBits((n) => part(x, 31 - n, 1));

/** `mode` is 1 to negate `y`, 2 to negate `x`, and 3 to add one. `below` is the word under a high `x`. */
function sum(t: Thread, x: bigint, y: bigint, mode: number, extended: number, cc: number, sat = 0, below?: bigint) {
  if ((mode === 3 && (extended || below !== undefined)) || (sat && cc)) return refused;
  const p = u32(mode === 2 ? ~x : x), q = u32(mode === 1 ? ~y : y);
  const one = BigInt(extended ? t.flag(10) : mode === 2 && below !== undefined ? u32(below) === 0n : mode !== 0);
  const exact = s32(p) + s32(q) + one;
  t.result(sat ? saturate(exact, 32, true) : exact, cc, extended, p + q + one > 0xffffffffn, exact !== s32(exact));
}

function multiplyAdd(t: Thread, z: bigint, [signA, signB, high, mode, x, cc, sat]: number[]) {
  const product = part(t.a, 0, 32, signA) * part(t.b, 0, 32, signB);
  if (sat && !(high && signA && signB)) return refused;
  return high ? sum(t, product >> 32n, z, mode, x, cc, sat, product) : sum(t, product, z, mode, x, cc);
}

function lea(t: Thread, count: number, negated: number, extended: number) {
  const shifted = (t.c << 32n | t.a) << BigInt(count);
  return sum(t, shifted >> 32n, t.b, 2 * negated, extended, t.bits(47), 0, shifted);
}

function xmad(t: Thread, [highB, psl, mrg, x, mode]: number[]) {
  const p = part(t.a, 16 * t.bits(53), 16, t.bits(48)), q = part(t.b, 16 * highB, 16, t.bits(49));
  const negatives = p * q === 0n ? 0n : BigInt(p < 0n) + BigInt(q < 0n);
  const z = [t.c, t.c % 65536n, t.c / 65536n, t.c - 65536n * negatives, t.c + 65536n * t.b][mode];
  sum(t, p * q * (psl ? 65536n : 1n), z, 0, x, t.bits(47));
  if (mrg) t.write(t.read("d", 16) + 65536n * t.b);
}

/** With a longer sum's lower word, or with none. Its flags are tested by whole sums, as references differ on them. */
function add3(t: Thread) {
  const pick = (x: bigint, at: number) => t.form === "reg" && t.bits(at, 2) ? part(x, 16 * (t.bits(at, 2) - 1), 16) : x;
  const [x, y, z] = [pick(t.a, 35), pick(t.b, 33), pick(t.c, 31)].map((v, n) => u32(t.bits(51 - n) ? -v : v));
  const first = [x + y, x + y >> 16n, x + y << 16n][t.form === "reg" ? t.bits(37, 2) : 0];
  t.write(first + z + BigInt(t.bits(48) && t.flag(10)));
}

/** The lower words stand as a pair of small numbers that would have left these flags. */
function compare(t: Thread): boolean {
  const x = part(t.a, 0, 32, t.bits(48)), y = part(t.b, 0, 32, t.bits(48)), code = t.bits(49, 3);
  if (!t.bits(43) || x !== y) return ordered(code, x, y);
  const zero = t.flag(8), carry = t.flag(10);
  return [false, !carry, zero, zero || !carry, carry && !zero, !zero, carry, true][code];
}

function logic(t: Thread, value: bigint, cc: number, extended: number, report = -1) {
  if (extended && report > 1 && t.bits(48, 3) !== 7) return refused;
  if (report >= 0) t.setFlag(t.bits(48, 3), [false, true, u32(value) === 0n, u32(value) !== 0n][report]);
  t.result(value, cc, extended);
}

function lop(t: Thread, op: number, inverts: number): bigint {
  const x = inverts & 1 ? ~t.a : t.a, y = inverts & 2 ? ~t.b : t.b;
  return [x & y, x | y, x ^ y, y][op];
}

const lut = (t: Thread, at: number) =>
  fromBits((n) => t.bits(at + Number(4n * part(t.a, n, 1) + 2n * part(t.b, n, 1) + part(t.c, n, 1))) === 1);
const count = (t: Thread, wrap: number, width = 32n) => wrap ? t.b % width : t.b < width ? t.b : width;

function funnel(t: Thread, right: boolean) {
  if (t.bits(49) || (!right && t.bits(48))) return refused;
  const whole = part(t.c << 32n | t.a, 0, 64, t.bits(37, 2) === 3), by = count(t, t.bits(50), t.bits(38) ? 64n : 32n);
  t.result(right ? whole >> by + (t.bits(48) ? 32n : 0n) : whole << by >> 32n, t.bits(47));
}

function permute(t: Thread) {
  const k = Number(t.b & 3n), bytes = t.c << 32n | t.a;
  t.write(fromBits((bit) => {
    const n = bit >> 3, nibble = Number(part(t.b, 4 * n, 4));
    const byte = [nibble, k + n, k - n, k, Math.max(k, n), Math.min(k, n), 2 * (k & 1) + (n & 1)][t.bits(48, 4)] & 7;
    return part(bytes, 8 * byte + (t.bits(48, 4) === 0 && nibble > 7 ? 7 : bit & 7), 1);
  }));
}

/** Each of the 32 tests, as a formula of its own. */
function testCodes(code: number, [z, n, c, v]: boolean[]): boolean | undefined {
  const xor = (x: boolean, y: boolean) => x !== y;
  const signed = [false, xor(n && !z, v), !n && z, xor(n, z || v), !(xor(n, v) || z), !z, !xor(n, v), !n || !z];
  const unordered = [n && z, xor(n, v), z, xor(n, v) || z, xor(!n, v || z), n || !z, xor(!n || z, v), true];
  return [...signed, ...unordered, !v, !c, !n, z || !c, c && !z, n, c, v, ...Array(6), n || z, !n && !z][code];
}

const codes = (t: Thread) => testCodes(t.bits(8, 5), [8, 9, 10, 11].map((n) => t.flag(n)));
const files = (t: Thread) => t.bits(40) ? [8, 9, 10, 11] : [0, 1, 2, 3, 4, 5, 6];
const span = (x: bigint, code: number) => part(x, code > 5 ? 16 : 0, [32, 24, 16, 16][code >> 1], code & 1);
const noPredicate = { fixed: { 48: 7 } },
  fourForms = (low: number) => ({ reg: 0x5a00 | low, bank: 0x4a00 | low, swapped: 0x5200 | low, int: 0x3400 | low });

export const integerModels: Model[] = [
  model(
    "IADD",
    two(0x10),
    "dab",
    "43 47-50",
    (t) => sum(t, t.a, t.b, t.bits(48, 2), t.bits(43), t.bits(47), t.bits(50)),
  ),
  model(
    "IADD32I",
    { long: 0x1c00 },
    "dab",
    "52-56",
    (t) => sum(t, t.a, t.b, t.bits(55, 2), t.bits(53), t.bits(52), t.bits(54)),
  ),
  model("IADD3", { reg: 0x5cc0 }, "dabc", "31-38 49-51", add3),
  model("IADD3 with a constant", { bank: 0x4cc0, int: 0x38c0 }, "dabc", "49-51", add3),
  model("IADD3.X", { reg: 0x5cc1 }, "dabc", "31-38", add3),
  model(
    "ISCADD",
    two(0x18),
    "dab",
    "39-43 47-49",
    (t) => sum(t, t.a << BigInt(t.bits(39, 5)), t.b, t.bits(48, 2), 0, t.bits(47)),
  ),
  model(
    "ISCADD32I",
    { long: 0x1400 },
    "dab",
    "52-57",
    (t) => sum(t, t.a << BigInt(t.bits(53, 5)), t.b, 0, 0, t.bits(52)),
  ),
  model(
    "LEA",
    comparing(0xd0),
    "dab",
    "39-43 45-47",
    (t) => sum(t, t.a << BigInt(t.bits(39, 5)), t.b, 2 * t.bits(45), t.bits(46), t.bits(47)),
    noPredicate,
  ),
  model(
    "LEA.HI",
    { reg: 0x5bd8 },
    "dabc",
    "28-32 37-38 47",
    (t) => lea(t, t.bits(28, 5), t.bits(37), t.bits(38)),
    noPredicate,
  ),
  model(
    "LEA.HI with a constant",
    { bank: 0x1800 },
    "dabc",
    "47 51-57",
    (t) => lea(t, t.bits(51, 5), t.bits(56), t.bits(57)),
    noPredicate,
  ),
  model(
    "IMUL",
    two(0x38),
    "dab",
    "39-41 47",
    (t) => multiplyAdd(t, 0n, [t.bits(40), t.bits(41), t.bits(39), 0, 0, t.bits(47)]),
  ),
  model(
    "IMUL32I",
    { long: 0x1f00 },
    "dab",
    "52-55",
    (t) => multiplyAdd(t, 0n, [t.bits(54), t.bits(55), t.bits(53), 0, 0, t.bits(52)]),
  ),
  model(
    "IMAD",
    fourForms(0),
    "dabc",
    "47-54",
    (t) => multiplyAdd(t, t.c, [t.bits(48), t.bits(53), t.bits(54), t.bits(51, 2), t.bits(49), t.bits(47), t.bits(50)]),
  ),
  model(
    "IMAD32I",
    { long: 0x1000 },
    "dab",
    "52-57",
    (t) => multiplyAdd(t, t.read("d"), [t.bits(54), t.bits(57), t.bits(53), t.bits(55, 2), 0, t.bits(52)]),
  ),
  model(
    "IMADSP",
    fourForms(0x80),
    "dabc",
    "47-54",
    (t) =>
      sum(
        t,
        span(t.a, t.bits(48, 3)) * span(t.b, 2 + t.bits(53, 2)),
        span(t.c, t.bits(48) + 2 * t.bits(51, 2)),
        0,
        0,
        t.bits(47),
      ),
  ),
  model(
    "XMAD",
    { reg: 0x5b00 },
    "dabc",
    "35-38 47-53",
    (t) => xmad(t, [t.bits(35), t.bits(36), t.bits(37), t.bits(38), t.bits(50, 3)]),
  ),
  model(
    "XMAD with an immediate",
    { u16: 0x3600 },
    "dabc",
    "36-38 47-53",
    (t) => xmad(t, [0, t.bits(36), t.bits(37), t.bits(38), t.bits(50, 3)]),
  ),
  model(
    "XMAD with a constant factor",
    { bank: 0x4e00 },
    "dabc",
    "47-56",
    (t) => xmad(t, [t.bits(52), t.bits(55), t.bits(56), t.bits(54), t.bits(50, 2)]),
  ),
  model(
    "XMAD with a constant term",
    { swapped: 0x5100 },
    "dabc",
    "47-54",
    (t) => xmad(t, [t.bits(52), 0, 0, t.bits(54), t.bits(50, 2)]),
  ),
  model("IDP", { reg: 0x53f8, bank: 0x53d8 }, "dabc", "47-50", (t) => {
    const width = t.bits(48) ? 16 : 8, terms = t.bits(48) ? [0, 1] : [0, 1, 2, 3];
    t.write(
      terms.reduce(
        (z, n) => z + part(t.a, width * n, width, t.bits(49)) * part(t.b, 8 * n + 16 * t.bits(50), 8, t.bits(47)),
        t.c,
      ),
    );
  }),
  model(
    "IMNMX",
    two(0x20),
    "dab",
    "39-42 47-48",
    (t) => t.result(part(t.a, 0, 32, t.bits(48)) < part(t.b, 0, 32, t.bits(48)) === t.test(39) ? t.a : t.b, t.bits(47)),
  ),
  model(
    "ICMP",
    three(0x40),
    "dabc",
    "48-51",
    (t) => t.write(ordered(t.bits(49, 3), part(t.c, 0, 32, t.bits(48)), 0n) ? t.a : t.b),
  ),
  model("ISET", comparing(0x50), "dab", "39-51", (t) => t.set(compare(t), 44)),
  model("ISETP", comparing(0x60), "ab", "0-5 39-43 45-46 48-51", (t) => t.setp(compare(t))),
  model(
    "LOP",
    two(0x40),
    "dab",
    "39-45 47-50",
    (t) => logic(t, lop(t, t.bits(41, 2), t.bits(39, 2)), t.bits(47), t.bits(43), t.bits(44, 2)),
  ),
  model(
    "LOP32I",
    { long: 0x0400 },
    "dab",
    "52-57",
    (t) => logic(t, lop(t, t.bits(53, 2), t.bits(55, 2)), t.bits(52), t.bits(57)),
  ),
  model(
    "LOP3",
    { reg: 0x5be0 },
    "dabc",
    "28-38 47-50",
    (t) => logic(t, lut(t, 28), t.bits(47), t.bits(38), t.bits(36, 2)),
  ),
  model("LOP3 with a constant", { bank: 0x0200 }, "dabc", "47-56", (t) => logic(t, lut(t, 48), t.bits(47), t.bits(56))),
  model(
    "LOP3 with an immediate",
    { int: 0x3c00 },
    "dabc",
    "47-55 57",
    (t) => logic(t, lut(t, 48), t.bits(47), t.bits(57)),
  ),
  model(
    "SHL",
    two(0x48),
    "dab",
    "39 43 47",
    (t) => t.bits(43) ? refused : t.result(t.a << count(t, t.bits(39)), t.bits(47)),
  ),
  model(
    "SHR",
    two(0x28),
    "dab",
    "39-40 47-48",
    (t) => t.result(part(t.bits(40) ? reverse(t.a) : t.a, 0, 32, t.bits(48)) >> count(t, t.bits(39)), t.bits(47)),
  ),
  model("SHF.L", { reg: 0x5bf8, u6: 0x36f8 }, "dabc", "37-38 47-50", (t) => funnel(t, false)),
  model("SHF.R", { reg: 0x5cf8, u6: 0x38f8 }, "dabc", "37-38 47-50", (t) => funnel(t, true)),
  model("BFE", two(0x00), "dab", "40 47-48", (t) => {
    const x = part(t.bits(40) ? reverse(t.a) : t.a, 0, 32, t.bits(48));
    t.result(part(x, Number(part(t.b, 0, 8)), Number(part(t.b, 8, 8)), t.bits(48)), t.bits(47));
  }),
  model("BFI", three(0xf0), "dabc", "47", (t) => {
    const start = Number(part(t.b, 0, 8)), end = start + Number(part(t.b, 8, 8));
    t.result(fromBits((n) => n >= start && n < end ? part(t.a, n - start, 1) : part(t.c, n, 1)), t.bits(47));
  }),
  model("FLO", two(0x30), "db", "40-41 47-48", (t) => {
    const x = part(t.bits(40) ? ~t.b : t.b, 0, 32, t.bits(48)),
      size = x < 0n ? ~x : x,
      top = size.toString(2).length - 1;
    t.result(size === 0n ? -1n : BigInt(t.bits(41) ? 31 - top : top), t.bits(47));
  }),
  model(
    "POPC",
    two(0x08),
    "db",
    "40",
    (t) => t.write(BigInt(u32(t.bits(40) ? ~t.b : t.b).toString(2).replaceAll("0", "").length)),
  ),
  model("PRMT", three(0xc0), "dabc", "48-50", permute),
  model("MOV", two(0x98), "db", "39-42", (t) => t.write(t.bits(39 + t.lane % 4) ? t.b : t.read("d"))),
  model("MOV32I", { long: 0x0100 }, "db", "12-15", (t) => t.write(t.bits(12 + t.lane % 4) ? t.b : t.read("d"))),
  model("SEL", two(0xa0), "dab", "39-42", (t) => t.write(t.test(39) ? t.a : t.b)),
  model(
    "P2R",
    two(0xe8),
    "dab",
    "40-42",
    (t) =>
      t.write(
        fromBits((n) =>
          n >> 3 === t.bits(41, 2) && part(t.b, n & 7, 1) ? t.flag(files(t)[n & 7] ?? 7) : part(t.a, n, 1)
        ),
      ),
  ),
  model(
    "R2P",
    two(0xf0),
    "ab",
    "40-42",
    (t) =>
      files(t).forEach((flag, n) => part(t.b, n, 1) && t.setFlag(flag, part(t.a, 8 * t.bits(41, 2) + n, 1) === 1n)),
  ),
  model(
    "PSET",
    { reg: 0x5088 },
    "d",
    "12-15 24-25 29-32 39-42 44-47",
    (t) => t.set(t.join(t.test(12), t.test(29), 24), 44),
  ),
  model(
    "PSETP",
    { reg: 0x5090 },
    "",
    "0-5 12-15 24-25 29-32 39-42 45-46",
    (t) => t.setPredicates(t.join(t.join(t.test(12), t.test(29), 24)), t.join(t.join(!t.test(12), t.test(29), 24))),
  ),
  model(
    "CSET",
    { reg: 0x5098 },
    "d",
    "8-12 39-42 44-47",
    (t) => codes(t) === undefined ? refused : t.set(codes(t)!, 44),
  ),
  model(
    "CSETP",
    { reg: 0x50a0 },
    "",
    "0-5 8-12 39-42 45-46",
    (t) => codes(t) === undefined ? refused : t.setp(codes(t)!),
  ),
];
