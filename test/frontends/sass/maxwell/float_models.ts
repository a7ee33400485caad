/** Maxwell's float instructions in exact arithmetic, rounded once. */
import { comparing, type Model, model, refused, type Thread, three, two } from "./bench.ts";
import { part, saturate } from "./integer_models.ts";

type Width = 16 | 32 | 64;
const formats = { 16: { fraction: 10, bias: 15 }, 32: { fraction: 23, bias: 127 }, 64: { fraction: 52, bias: 1023 } };

/** Every f64, and every product of two, is a whole number of these. */
const unit = 2200n;

function decode(bits: bigint, width: Width, flush = 0): number {
  const { fraction, bias } = formats[width], sign = part(bits, width - 1, 1) ? -1 : 1;
  const exponent = Number(part(bits, fraction, width - 1 - fraction)),
    digits = Number(part(bits, 0, fraction)) / 2 ** fraction;
  if (exponent > 2 * bias) return digits ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + digits) * 2 ** (exponent - bias) : flush ? 0 : digits * 2 ** (1 - bias));
}

function exact(x: number): bigint {
  const bits = new BigUint64Array(Float64Array.of(x).buffer)[0], exponent = part(bits, 52, 11);
  return (x < 0 ? -1n : 1n) * (part(bits, 0, 52) + (exponent ? 1n << 52n : 0n)) << unit - 1075n + (exponent || 1n);
}

/** A size divided by `2 ** shift`. The modes are nearest, down, up and toward zero. */
function divided(size: bigint, shift: bigint, negative: boolean, mode: number): bigint {
  const kept = size >> shift, twice = 2n * (size - (kept << shift)), step = 1n << shift;
  return kept + BigInt(mode === 0 ? twice + kept % 2n > step : twice > 0n && mode === (negative ? 1 : 2));
}

/** The bits of a count of units. `rough` gives an infinity, a NaN, or the sign of an exact zero. */
function encode(units: bigint | null, rough: number, width: Width, mode = 0, flush = 0): bigint {
  const { fraction, bias } = formats[width], infinity = BigInt(2 * bias + 1) << BigInt(fraction);
  const negative = units ? units < 0n : rough < 0 || Object.is(rough, -0), sign = BigInt(negative) << BigInt(width - 1);
  if (units === null) return Number.isNaN(rough) ? infinity + 1n : sign | infinity;
  const size = negative ? -units : units, exponent = Math.max(size.toString(2).length - 1 - Number(unit), 1 - bias);
  const bits = (BigInt(exponent + bias - 1) << BigInt(fraction)) +
    divided(size, unit + BigInt(exponent - fraction), negative, mode);
  if (bits >= infinity) return sign | infinity - BigInt(mode !== 0 && mode !== (negative ? 1 : 2));
  return flush && bits >> BigInt(fraction) === 0n ? sign : sign | bits;
}

const bitsOf = (x: number, width: Width, mode = 0, flush = 0) =>
  encode(Number.isFinite(x) ? exact(x) : null, x, width, mode, flush);

/** `x * y + z`, or with no `z` the product. A `flush` of 2 makes zero times anything +0. */
function fused(x: number, y: number, z: number | null, width: Width, mode: number, flush: number): bigint {
  if (flush === 2 && (x === 0 || y === 0)) x = y = 0;
  const finite = Number.isFinite(x) && Number.isFinite(y), sign = Math.sign(x) * Math.sign(y), term = z ?? 0;
  if (!finite || !Number.isFinite(term)) return encode(null, (finite ? 0 : x * y) + term, width);
  const zero = z === null ? sign : mode === 1 ? -(-sign * 0 - z * 0) : sign * 0 + z * 0;
  return encode((exact(x) * exact(y) >> unit) + exact(term), zero, width, mode, flush);
}

const modified = (x: number, negated: number, absolute: number) => (negated ? -1 : 1) * (absolute ? Math.abs(x) : x);
/** The bit of a modifier that a form lacks. */
const none = 64;

function source(
  t: Thread,
  slot: "a" | "b" | "c" | "d",
  width: Width,
  flush = 0,
  negated = none,
  absolute = none,
): number {
  return modified(decode(t.read(slot, width), width, flush), t.bits(negated), t.bits(absolute));
}

function saturated(bits: bigint, width: Width): bigint {
  const x = decode(bits, width);
  return x > 1 ? bitsOf(1, width) : x > 0 ? bits : 0n;
}

function result(t: Thread, bits: bigint, width: Width, sat = 0, cc = t.bits(47)): void {
  const final = sat ? saturated(bits, width) : bits, x = decode(final, width);
  t.floats = width;
  t.write(final, Math.max(width, 32));
  if (cc) t.setCodes(x === 0 || x !== x, x < 0 || x !== x);
}

/** A comparison's four bits accept less, equal, greater and unordered. */
const holds = (code: number, x: number, y: number) => (code >> (x < y ? 0 : x === y ? 1 : x > y ? 2 : 3) & 1) === 1;

function arithmetic(width: 32 | 64): Model[] {
  const single = width === 32,
    letter = single ? "F" : "D",
    kind = `f${width}`,
    only = (bits: string) => single ? bits : "";
  const rest = { inputs: single ? "floats" : "doubles" } as const;
  const pair = (t: Thread) => [source(t, "a", width, t.bits(44), 48, 46), source(t, "b", width, t.bits(44), 45, 49)];
  const sets = single ? { reg: 0x5800, bank: 0x4800, f32: 0x3000 } : { reg: 0x5900, bank: 0x4900, f64: 0x3200 };
  const fuses = single ? { reg: 0x5980, bank: 0x4980, swapped: 0x5180, f32: 0x3280 } : three(0x70, kind);
  return [
    model(`${letter}ADD`, two(single ? 0x58 : 0x70, kind), "dab", `39-40 45-49 ${only("44 50")}`, (t) => {
      const [x, y] = pair(t);
      result(t, fused(x, 1, y, width, t.bits(39, 2), t.bits(44)), width, t.bits(50));
    }, rest),
    model(`${letter}MUL`, two(single ? 0x68 : 0x80, kind), "dab", `39-40 47-48 ${only("41-45 50")}`, (t) => {
      const flush = t.bits(44, 2), x = source(t, "a", width, flush) * 2 ** [0, -1, -2, -3, 3, 2, 1][t.bits(41, 3)];
      result(t, fused(x, source(t, "b", width, flush, 48), null, width, t.bits(39, 2), flush), width, t.bits(50));
    }, rest),
    model(`${letter}FMA`, fuses, "dabc", `47-51 ${only("52-54")}`, (t) => {
      const flush = single ? t.bits(53, 2) : 0, x = source(t, "a", width, flush), y = source(t, "b", width, flush, 48);
      const bits = fused(x, y, source(t, "c", width, flush, 49), width, t.bits(single ? 51 : 50, 2), flush);
      result(t, bits, width, single ? t.bits(50) : 0);
    }, rest),
    model(`${letter}MNMX`, two(single ? 0x60 : 0x50, kind), "dab", `39-42 45-49 ${only("44")}`, (t) => {
      const numbers = pair(t).filter((x) => x === x);
      result(t, bitsOf(numbers.length === 0 ? NaN : (t.test(39) ? Math.min : Math.max)(...numbers), width), width);
    }, rest),
    model(
      `${letter}SET`,
      sets,
      "dab",
      `39-54 ${only("55")}`,
      (t) =>
        t.set(
          holds(t.bits(48, 4), source(t, "a", width, t.bits(55), 43, 54), source(t, "b", width, t.bits(55), 53, 44)),
          52,
        ),
      rest,
    ),
    model(
      `${letter}SETP`,
      comparing(single ? 0xb0 : 0x80, kind),
      "ab",
      `0-7 39-46 48-51 ${only("47")}`,
      (t) =>
        t.setp(
          holds(t.bits(48, 4), source(t, "a", width, t.bits(47), 43, 7), source(t, "b", width, t.bits(47), 6, 44)),
        ),
      rest,
    ),
  ];
}

const floats = { inputs: "floats" } as const, widthAt = (t: Thread, at: number) => 8 << t.bits(at, 2) as Width;

function converted(t: Thread): number {
  const width = widthAt(t, 10), bits = part(t.read("b", 64), 16 * t.bits(41), width);
  return modified(decode(bits, width, width === 32 ? t.bits(44) : 0), t.bits(45), t.bits(49));
}

const whole = (x: number, mode: number) => (x < 0 ? -1n : 1n) * divided(exact(Math.abs(x)), unit, x < 0, mode);

function floatToFloat(t: Thread) {
  const to = widthAt(t, 8), x = converted(t), mode = t.bits(39, 2);
  if (t.bits(42) && to !== widthAt(t, 10)) return refused;
  const rounded = t.bits(42) && Number.isFinite(x) ? Math.sign(x) * Math.abs(Number(whole(x, mode))) : x;
  result(t, bitsOf(rounded, to, mode, to === 32 ? t.bits(44) : 0), to, t.bits(50));
}

function floatToInteger(t: Thread) {
  const to = widthAt(t, 8), x = converted(t), signed = t.bits(12), size = Math.max(to, 32);
  const forNan = to === 64 || widthAt(t, 10) === 64 ? part(1n << BigInt(to - 1), 0, to, signed) : 0n;
  const value = x !== x ? forNan : saturate(whole(Math.max(-1e30, Math.min(x, 1e30)), t.bits(39, 2)), to, signed);
  t.write(value, size);
  if (t.bits(47)) t.setCodes(value === 0n, part(value, size - 1, 1) === 1n);
}

function integerSource(t: Thread): bigint | null {
  const width = widthAt(t, 10), offset = 8 * t.bits(41, 2), x = part(t.read("b", 64), offset, width, t.bits(13));
  return offset % width ? null : (t.bits(45) ? -1n : 1n) * (t.bits(49) && x < 0n ? -x : x);
}

const fromFloat = (name: string, low: number, vary: string, run: Model["run"]): Model[] => [
  model(`${name} from f16`, { reg: 0x5c00 | low, bank: 0x4c00 | low }, "db", `41 ${vary}`, run, {
    inputs: "halves",
    fixed: { 10: 1 },
  }),
  model(`${name} from f32`, two(low, "f32"), "db", vary, run, { inputs: "floats", fixed: { 10: 2 } }),
  model(`${name} from f64`, two(low, "f64"), "db", vary, run, { inputs: "doubles", fixed: { 10: 3 } }),
];

/** The absolute value of an unsigned word is left out: the references take it as signed, and nothing confirms it. */
const fromInteger = (name: string, low: number, vary: string, run: Model["run"]): Model[] => [
  model(`${name} from signed`, two(low), "db", `8-11 45 47 49 ${vary}`, run, { fixed: { 13: 1 } }),
  model(`${name} from unsigned`, two(low), "db", `8-11 45 47 ${vary}`, run),
];

export const floatModels: Model[] = [
  ...arithmetic(32),
  ...arithmetic(64),
  model("FADD32I", { long: 0x0800 }, "dab", "52-57", (t) => {
    const flush = t.bits(55);
    result(
      t,
      fused(source(t, "a", 32, flush, 56, 54), 1, source(t, "b", 32, flush, 53, 57), 32, 0, flush),
      32,
      0,
      t.bits(52),
    );
  }, floats),
  model("FMUL32I", { long: 0x1e00 }, "dab", "52-55", (t) => {
    const flush = t.bits(53, 2);
    result(
      t,
      fused(source(t, "a", 32, flush), source(t, "b", 32, flush), null, 32, 0, flush),
      32,
      t.bits(55),
      t.bits(52),
    );
  }, floats),
  model("FFMA32I", { long: 0x0c00 }, "dab", "52-57", (t) => {
    const flush = t.bits(53, 2), z = source(t, "d", 32, flush, 57);
    result(
      t,
      fused(source(t, "a", 32, flush, 56), source(t, "b", 32, flush), z, 32, 0, flush),
      32,
      t.bits(55),
      t.bits(52),
    );
  }, floats),
  model(
    "FCMP",
    three(0xa0, "f32"),
    "dabc",
    "47-51",
    (t) => t.write(holds(t.bits(48, 4), source(t, "c", 32, t.bits(47)), 0) ? t.a : t.b),
    floats,
  ),
  model("FSWZADD", { reg: 0x50f8 }, "dab", "28-35 38-40 44 47", (t) => {
    const x = source(t, "a", 32, t.bits(44)), y = source(t, "b", 32, t.bits(44));
    const [p, q] = [[x, y], [x, -y], [-x, y], [0, y]][t.bits(28 + 2 * (t.lane % 4), 2)];
    result(t, fused(p, 1, q, 32, t.bits(39, 2), t.bits(44)), 32);
  }, floats),
  ...fromFloat("F2F", 0xa8, "8-9 39-40 42 44-45 47 49-50", floatToFloat),
  ...fromFloat("F2I", 0xb0, "8-9 12 39-40 44-45 47 49", floatToInteger),
  ...fromInteger("I2F", 0xb8, "39-42", (t) => {
    const x = integerSource(t), to = widthAt(t, 8);
    if (x === null) return refused;
    result(t, encode(part(x, 0, widthAt(t, 10), t.bits(13)) << unit, 0, to, t.bits(39, 2)), to);
  }),
  ...fromInteger("I2I", 0xe0, "12 41-42 50", (t) => {
    const x = integerSource(t), to = widthAt(t, 8);
    return x === null
      ? refused
      : t.result(t.bits(50) ? saturate(x, to, t.bits(12)) : part(x, 0, to, t.bits(12)), t.bits(47));
  }),
];

/** The positions of a packed source's swizzle, negation and absolute value. A constant is one f32. */
type Place = [slot: "a" | "b" | "c" | "d", swizzle?: number, negated?: number, absolute?: number];

const swizzleOf = (t: Thread, [slot, swizzle = none]: Place) =>
  t.form === (slot === "b" ? "bank" : slot === "c" && "swapped") ? 1 : t.bits(swizzle, 2);

function halfSource(t: Thread, place: Place, lane: number, flush: number): number {
  const [slot, , negated = none, absolute = none] = place, swizzle = swizzleOf(t, place), word = t.read(slot);
  const x = swizzle === 1
    ? decode(word, 32, flush)
    : decode(part(word, 16 * (swizzle ? swizzle - 2 : lane), 16), 16, flush);
  return modified(x, t.bits(negated), t.bits(absolute));
}

/** With an f32 among its operands it works in f32. */
function packed(
  name: string,
  forms: Model["forms"],
  vary: string,
  places: Place[],
  flushAt: number,
  satAt: number,
): Model {
  return model(`${name} (${Object.keys(forms)})`, forms, places.map(([slot]) => slot).join(""), vary, (t) => {
    const flush = t.bits(flushAt, name === "HADD2" ? 1 : 2), output = t.form === "long" ? 0 : t.bits(49, 2);
    const width = output === 1 || places.some((place) => swizzleOf(t, place) === 1) ? 32 : 16;
    const [low, high] = [0, 1].map((lane) => {
      const [x, y, z = null] = places.map((place) => halfSource(t, place, lane, flush));
      const raw = name === "HADD2" ? fused(x, 1, y, width, 0, flush) : fused(x, y, z, width, 0, flush);
      const bits = t.bits(satAt) ? saturated(raw, width) : raw;
      return output === 1
        ? bits
        : output === 3 - lane
        ? part(t.read("d"), 16 * lane, 16)
        : bitsOf(decode(bits, width), 16, 0, flush);
    });
    t.floats = output === 1 ? 32 : 16;
    t.write(output === 1 ? low : high << 16n | low);
  }, { inputs: "halves" });
}

const a: Place = ["a", 47],
  signedA: Place = ["a", 47, 43, 44],
  signedB: Place = ["b", 28, 31, 30],
  longA: Place = ["a", 53];

/** `mode` is the bit of `BF`, or of `H_AND`. */
function packedTest(name: string, forms: Model["forms"], vary: string, b: Place, [code, mode, flush]: number[]): Model {
  return model(`${name} (${Object.keys(forms)})`, forms, "ab", `39-48 ${vary}`, (t) => {
    const [low, high] = [0, 1].map((lane) =>
      t.join(holds(t.bits(code, 4), halfSource(t, signedA, lane, t.bits(flush)), halfSource(t, b, lane, t.bits(flush))))
    );
    if (name === "HSET2") t.write((t.bits(mode) ? 0x3c00n : 0xffffn) * (BigInt(low) + 65536n * BigInt(high)));
    else t.setPredicates(t.bits(mode) ? low && high : low, t.bits(mode) ? !(low && high) : high);
  }, { inputs: "halves" });
}

export const halfModels: Model[] = [
  packed("HADD2", { reg: 0x5d10 }, "28-32 39 43-44 47-50", [signedA, signedB], 39, 32),
  packed("HADD2", { bank: 0x7a80 }, "39 43-44 47-50 52 54 56", [signedA, ["b", none, 56, 54]], 39, 52),
  packed("HADD2", { halves: 0x7a00 }, "39 43-44 47-50 52", [signedA, ["b"]], 39, 52),
  packed("HADD2", { long: 0x2c00 }, "52-56", [["a", 53, 56], ["b"]], 55, 52),
  packed("HMUL2", { reg: 0x5d08 }, "28-32 39-40 44 47-50", [signedA, signedB], 39, 32),
  packed("HMUL2", { bank: 0x7880 }, "39-40 43-44 47-50 52 54", [signedA, ["b", none, none, 54]], 39, 52),
  packed("HMUL2", { halves: 0x7800 }, "39-40 43-44 47-50 52", [signedA, ["b"]], 39, 52),
  packed("HMUL2", { long: 0x2a00 }, "52-56", [longA, ["b"]], 55, 52),
  packed("HFMA2", { reg: 0x5d00 }, "28-32 35-38 47-50", [a, ["b", 28, 31], ["c", 35, 30]], 37, 32),
  packed("HFMA2", { bank: 0x7080 }, "47-54 56-58", [a, ["b", none, 56], ["c", 53, 51]], 57, 52),
  packed("HFMA2", { swapped: 0x6080 }, "47-54 56-58", [a, ["b", 53, 56], ["c", none, 51]], 57, 52),
  packed("HFMA2", { halves: 0x7000 }, "47-54 57-58", [a, ["b"], ["c", 53, 51]], 57, 52),
  packed("HFMA2", { long: 0x2800 }, "52-56", [longA, ["b"], ["d", none, 52]], 55, none),
  packedTest("HSET2", { reg: 0x5d18 }, "28-31 35-38 49-50", signedB, [35, 49, 50]),
  packedTest("HSET2", { bank: 0x7c80 }, "49-54 56", ["b", none, 56], [49, 53, 54]),
  packedTest("HSET2", { halves: 0x7c00 }, "49-54", ["b"], [49, 53, 54]),
  packedTest("HSETP2", { reg: 0x5d20 }, "0-6 28-31 35-38 49", signedB, [35, 49, 6]),
  packedTest("HSETP2", { bank: 0x7e80 }, "0-6 49-54 56", ["b", none, 56, 54], [49, 53, 6]),
  packedTest("HSETP2", { halves: 0x7e00 }, "0-6 49-53", ["b"], [49, 53, 6]),
];
