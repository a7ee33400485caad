/** NVPTX's intrinsics, judged by LLVM's constant folder, by the CPU, and by models written from the PTX manual. */
import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Batch, type Case, each } from "./calls.ts";
import { floatOf, singleBits } from "./numbers.ts";

const nvvm = (cases: Case[]) => cases.map((one) => ({ ...one, call: one.call.replace(/[\w.]+\(/, "llvm.nvvm.$&") }));
const forms = [["float", "f"], ["float", "ftz.f"], ["double", "d"]] as const;
const modes = [["rz", "rz", 0], ["rn", "rn", 1], ["rp", "ru", 2], ["rm", "rd", 3]] as const;
const strict = (name: string, args: string) =>
  `llvm.experimental.constrained.${name}(${args}, metadata !"round.dynamic", metadata !"fpexcept.strict")`;

const signed = (x: bigint, bits = 32) => BigInt.asIntN(bits, x),
  bit = (x: bigint, place: number) => x >> BigInt(place) & 1n;
const fieldOf = (x: bigint, place: number, bits: number, sign = "u") =>
  (sign === "s" ? BigInt.asIntN : BigInt.asUintN)(bits, x >> BigInt(place));
const range = (count: number) => Array.from({ length: count }, (_, i) => i);
const maskOf = (lanes: number[]) => lanes.reduce((all, lane) => all | 1n << BigInt(lane), 0n);
const own = (call: string, model: (...args: bigint[]) => bigint, choose?: Case["choose"]): Case => ({
  call,
  choose,
  model: (all, t) => model(...all[t]),
});

function bytes(low: bigint, high: bigint, selector: (byte: number) => number): bigint {
  return range(4).reduce((word, i) => {
    const byte = fieldOf(high << 32n | low, 8 * (selector(i) & 7), 8);
    return word | (selector(i) & 8 ? 255n * (byte >> 7n) : byte) << BigInt(8 * i);
  }, 0n);
}

const integers = [
  own("i32 prmt(i32, i32, i32)", (x, y, s) => bytes(x, y, (i) => Number(fieldOf(s, 4 * i, 4)))),
  own("i32 prmt.f4e(i32, i32, i32)", (x, y, s) => bytes(x, y, (i) => Number(s & 3n) + i)),
  own("i32 prmt.b4e(i32, i32, i32)", (x, y, s) => bytes(x, y, (i) => Number(s & 3n) - i & 7)),
  own("i32 prmt.rc8(i32, i32)", (x, s) => bytes(x, 0n, () => Number(s & 3n))),
  own("i32 prmt.ecl(i32, i32)", (x, s) => bytes(x, 0n, (i) => Math.max(i, Number(s & 3n)))),
  own("i32 prmt.ecr(i32, i32)", (x, s) => bytes(x, 0n, (i) => Math.min(i, Number(s & 3n)))),
  own("i32 prmt.rc16(i32, i32)", (x, s) => bytes(x, 0n, (i) => i % 2 + 2 * Number(s & 1n))),
  ...each([[16, "s"], [32, "i"], [64, "ll"]] as const, ([bits, name]) =>
    each(["s", "u"], (sign) => {
      const t = `i${bits}`, suffix = sign === "s" ? name : `u${name}`, value = (x: bigint) => fieldOf(x, 0, bits, sign);
      return [
        own(`${t} mulhi.${suffix}(${t}, ${t})`, (x, y) => value(x) * value(y) >> BigInt(bits)),
        own(`${t} sad.${suffix}(${t}, ${t}, ${t})`, (x, y, z) => z + (value(x) < value(y) ? y - x : x - y)),
      ];
    })),
  ...each("s u", (p) => [
    own(`i32 mul24.${p === "s" ? "i" : "ui"}(i32, i32)`, (x, y) => fieldOf(x, 0, 24, p) * fieldOf(y, 0, 24, p)),
    ...each("s u", (q) => [
      own(
        `i32 idp4a.${p}.${q}(i32, i32, i32)`,
        (x, y, z) => range(4).reduce((sum, i) => sum + fieldOf(x, 8 * i, 8, p) * fieldOf(y, 8 * i, 8, q), z),
      ),
      own(
        `i32 idp2a.${p}.${q}(i32, i32, i1 true, i32)`,
        (x, y, z) => range(2).reduce((sum, i) => sum + fieldOf(x, 16 * i, 16, p) * fieldOf(y, 16 + 8 * i, 8, q), z),
      ),
    ]),
    ...each([false, true], (asShift) =>
      own(`i32 flo.${p}(i64, i1 ${asShift})`, (x) => {
        const place = range(64).findLastIndex((i) => bit(x, i) !== (p === "s" ? bit(x, 63) : 0n));
        return BigInt(asShift && place >= 0 ? 63 - place : place);
      })),
  ]),
  ...each("clamp wrap", (mode) => {
    const count = (n: bigint) => mode === "wrap" ? n & 31n : n > 32n ? 32n : n;
    return [
      own(`i32 bmsk.${mode}(i32, i32)`, (first, n) => (1n << count(n)) - 1n << count(first)),
      own(`i32 zext.${mode}(i32, i32)`, (x, n) => fieldOf(x, 0, Number(count(n)))),
      own(`i32 sext.${mode}(i32, i32)`, (x, n) => fieldOf(x, 0, Number(count(n)), "s")),
    ];
  }),
  own("i32 fshl.clamp(i32, i32, i32)", (high, low, n) => (high << 32n | low) << (n > 32n ? 32n : n) >> 32n),
  own("i32 fshr.clamp(i32, i32, i32)", (high, low, n) => (high << 32n | low) >> (n > 32n ? 32n : n)),
  own("i32 fns(i32, i32, i32)", (mask, base, offset) => {
    const n = Number(signed(offset)),
      set = range(32).filter((i) => bit(mask, i) && (n > 0 ? i >= base : n < 0 ? i <= base : i === Number(base)));
    return BigInt(set.at(n > 0 ? n - 1 : n) ?? -1);
  }, (x, k) => [x, x & 31n, signed(x, 4)][k]),
  own("double lohi.i2d(i32, i32)", (low, high) => high << 32n | low),
  own("i32 d2i.hi(double)", (x) => x >> 32n),
  own("i32 d2i.lo(double)", (x) => x),
];

/** To fewer digits, by choosing between the two neighbours. */
function shortened(x: bigint, dropped: bigint, way: string): bigint {
  const below = x >> dropped << dropped, rest = x - below, half = 1n << dropped - 1n;
  const up = way !== "rz" && (rest > half || (rest === half && (way === "rna" || (below & 2n * half) !== 0n)));
  return up ? below + 2n * half : below;
}

const number: Case["choose"] = (x) => Number.isNaN(floatOf("float", x)) ? 0x3f801000n : x;

const conversions = [
  ...each("rn rz rna", (way) => own(`i32 f2tf32.${way}(float)`, (x) => shortened(x, 13n, way), number)),
  ...each("rn rz", (way) => [
    own(`bfloat f2bf16.${way}.relu(float)`, (x) => bit(x, 31) ? 0n : shortened(x, 16n, way) >> 16n, number),
    own(
      `<2 x bfloat> ff2bf16x2.${way}(float, float)`,
      (x, y) => shortened(x, 16n, way) | shortened(y, 16n, way) >> 16n,
      number,
    ),
  ]),
  own(
    "float add.rn.sat.f(float, float)",
    (x, y) => singleBits(Math.min(Math.max(floatOf("float", x) + floatOf("float", y), 0), 1) || 0),
  ),
  // The product is a tie between two bfloats, which an addend too small for an f32 breaks.
  own(
    "bfloat fma.rn.bf16(bfloat, bfloat, bfloat)",
    (_x, _y, z) => bit(z, 15) ? 0x3f90n : 0x3f91n,
    (x, k) => [0x3f88n, 0x3f88n, x & 0x8000n | 0x0800n][k],
  ),
];

/** The lanes of a thread's warp that are in its mask: all, or its own half. */
const warp = (t: number, split: boolean) => range(32).filter((lane) => !split || lane >> 4 === (t >> 4 & 1));

function across(
  call: string,
  split: boolean,
  maskAt: number,
  model: (args: bigint[][], lanes: number[], lane: number) => bigint | bigint[],
  choose?: Case["choose"],
): Case {
  return {
    call,
    choose: (x, k, t) => k === maskAt ? maskOf(warp(t, split)) : choose?.(x, k, t) ?? x,
    model: (all, t) => model(all.slice(t & ~31), warp(t, split), t & 31),
  };
}

const seldom: Case["choose"] = (x, _k, t) => t < 16 ? 1n : t < 48 ? 0n : x & 3n;

const warps = [
  ...each(
    [32, 8],
    (width) =>
      each("up down bfly idx", (mode) =>
        across(
          `{float, i1} shfl.sync.${mode}.f32p(i32, float, i32, i32 ${32 - width << 8 | (mode === "up" ? 0 : 31)})`,
          false,
          0,
          (args, _, lane) => {
            const by = Number(args[lane][2] & 31n), first = lane & -width;
            const source = { up: lane - by, down: lane + by, bfly: lane ^ by, idx: first + by % width }[mode]!;
            const valid = mode === "up" ? source >= first : source < first + width;
            return [args[valid ? source : lane][1], BigInt(valid)];
          },
        )),
  ),
  ...each([false, true], (split) => [
    across("i32 vote.ballot.sync(i32, i1)", split, 0, (args, lanes) => maskOf(lanes.filter((lane) => args[lane][1]))),
    across("i1 vote.any.sync(i32, i1)", split, 0, (args, lanes) => BigInt(lanes.some((lane) => args[lane][1])), seldom),
    across(
      "i1 vote.all.sync(i32, i1)",
      split,
      0,
      (args, lanes) => BigInt(lanes.every((lane) => args[lane][1])),
      seldom,
    ),
    across(
      "i1 vote.uni.sync(i32, i1)",
      split,
      0,
      (args, lanes) => BigInt(new Set(lanes.map((lane) => args[lane][1])).size === 1),
      seldom,
    ),
    across(
      "i32 match.any.sync.i64(i32, i64)",
      split,
      0,
      (args, lanes, self) => maskOf(lanes.filter((lane) => args[lane][1] === args[self][1])),
    ),
    across(
      "{i32, i1} match.all.sync.i32p(i32, i32)",
      split,
      0,
      (args, lanes, self) => lanes.every((lane) => args[lane][1] === args[self][1]) ? [maskOf(lanes), 1n] : [0n, 0n],
      seldom,
    ),
    across("{i32, i1} elect.sync(i32)", split, 0, (_, lanes, self) => [BigInt(lanes[0]), BigInt(lanes[0] === self)]),
    ...each(
      Object.entries<(x: bigint, y: bigint) => bigint>({
        add: (x, y) => x + y,
        xor: (x, y) => x ^ y,
        min: (x, y) => signed(x) < signed(y) ? x : y,
        umax: (x, y) => x > y ? x : y,
      }),
      ([name, op]) =>
        across(
          `i32 redux.sync.${name}(i32, i32)`,
          split,
          1,
          (args, lanes) => lanes.map((lane) => args[lane][0]).reduce(op),
        ),
    ),
    across(
      "float redux.sync.fmin.abs(float, i32)",
      split,
      1,
      (args, lanes) =>
        singleBits(Math.min(...lanes.map((lane) => Math.abs(floatOf("float", args[lane][0]))).filter((x) => x >= 0))),
    ),
  ]),
  ...each(
    Object.entries<(lane: number, self: number) => boolean>({
      eq: (x, y) => x === y,
      lt: (x, y) => x < y,
      le: (x, y) => x <= y,
      gt: (x, y) => x > y,
      ge: (x, y) => x >= y,
    }),
    ([name, holds]) =>
      across(
        `i32 read.ptx.sreg.lanemask.${name}()`,
        false,
        0,
        (_, lanes, self) => maskOf(lanes.filter((lane) => holds(lane, self))),
      ),
  ),
  { call: "i32 read.ptx.sreg.warpid()", model: (_, t) => BigInt(t >> 5) },
  { call: "i32 barrier0.popc(i32)", model: (all) => BigInt(all.filter(([x]) => x).length) },
  ...each([0, 1, 64], (count): Case[] => [
    { call: "i32 barrier0.or(i32)", choose: (_x, _k, t) => BigInt(t < count), model: () => BigInt(count > 0) },
    { call: "i32 barrier0.and(i32)", choose: (_x, _k, t) => BigInt(t < count), model: () => BigInt(count === 64) },
  ]),
] satisfies Case[];

describeWith(["opt-22", "lli-22"], "NVPTX's intrinsics", () => {
  test("give what LLVM folds them to", async () => {
    const batch = new Batch(
      nvvm(each(forms, ([t, form]) => [
        ...each("floor ceil round saturate", (name) => `${t} ${name}.${form}(${t})`),
        ...each("fmin fmax", (name) => `${t} ${name}.${form}(${t}, ${t})`),
        ...each(
          t === "float" ? "fmin fmax" : [],
          (name) =>
            each(
              "nan xorsign.abs nan.xorsign.abs",
              (rest) => `float ${name}.${form.replace(/f$/, rest)}.f(float, float)`,
            ),
        ),
        ...each(modes, ([way]) => [
          ...each("add mul div", (name) => `${t} ${name}.${way}.${form}(${t}, ${t})`),
          `${t} fma.${way}.${form}(${t}, ${t}, ${t})`,
          ...each(
            "i ui ll ull",
            (to) => `${to.endsWith("i") ? "i32" : "i64"} ${t[0]}2${to}.${way}${form === "ftz.f" ? ".ftz" : ""}(${t})`,
          ),
        ]),
      ])),
      { threads: 32 },
    );
    expect(batch.differences(await batch.run(), batch.folded())).toEqual([]);
  });

  test("and libdevice's functions round as the CPU does", async () => {
    const batch = new Batch(each(modes, ([way, direction, mode]) => [
      { call: `float llvm.nvvm.sqrt.${way}.f(float)`, like: `float ${strict("sqrt", "float")}`, mode },
      { call: `double llvm.nvvm.rcp.${way}.d(double)`, like: `double ${strict("fdiv", "double 1.0, double")}`, mode },
      { call: `float llvm.nvvm.d2f.${way}(double)`, like: `float ${strict("fptrunc", "double")}`, mode },
      { call: `float llvm.nvvm.ui2f.${way}(i32)`, like: `float ${strict("uitofp", "i32")}`, mode },
      { call: `double llvm.nvvm.ll2d.${way}(i64)`, like: `double ${strict("sitofp", "i64")}`, mode },
      {
        call: `double __nv_dsub_${direction}(double, double)`,
        like: `double ${strict("fsub", "double, double")}`,
        mode,
      },
      { call: `float __nv_int2float_${direction}(i32)`, like: `float ${strict("sitofp", "i32")}`, mode },
    ]));
    expect(batch.differences(await batch.run(batch.source), batch.onCpu())).toEqual([]);
  });

  test("on bits and across a warp follow the manual", async () => {
    const batch = new Batch(nvvm([...integers, ...conversions, ...warps])), expected = batch.modelled();
    expect(batch.differences(await batch.run(), expected)).toEqual([]);
  });

  test("of older versions mean what LLVM upgrades them to", async () => {
    const batch = new Batch(nvvm(each([
      ...["i32 abs.i(i32)", "i64 min.ll(i64, i64)", "i32 max.ui(i32, i32)", "i32 clz.ll(i64)", "i32 popc.i(i32)"],
      ...["i64 brev64(i64)", "i32 rotate.b32(i32, i32)", "i64 rotate.b64(i64, i32)", "i64 rotate.right.b64(i64, i32)"],
      ...["i64 swap.lo.hi.b64(i64)", "float h2f(i16)", "i32 bitcast.f2i(float)", "float ex2.approx.ftz.f(float)"],
      ...["double fabs.d(double)", "i32 barrier0.popc(i32)"],
    ], (call) => call)));
    expect(batch.differences(await batch.run(batch.source), await batch.run(batch.text))).toEqual([]);
  });
});
