/** AMDGPU's intrinsics give what the machine code that `llc` makes of them gives. */
import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Batch, type Case, each, machineCode, type Shape } from "./calls.ts";

async function expectAsMachineCode(calls: (string | Case)[], shape: Shape = {}) {
  const cases = each(calls, (call) => call).map((one) => ({
    ...one,
    call: one.call.replace(/[\w.]+\(/, "llvm.amdgcn.$&"),
  }));
  const batch = new Batch(cases, { processor: "gfx1030", ...shape }), { text } = batch;
  expect(batch.differences(await batch.run(text), await batch.run(machineCode(text)))).toEqual([]);
}

const arithmetic = [
  ...each("half float double", (t) => [
    ...each("rcp rsq sqrt fract frexp.mant", (name) => `${t} ${name}(${t})`),
    `${t === "half" ? "i16" : "i32"} frexp.exp(${t})`,
    `i1 class(${t}, i32)`,
    `${t} div.fixup(${t}, ${t}, ${t})`,
  ]),
  ...each(
    "half float",
    (t) => [...each("exp2 log sin cos", (name) => `${t} ${name}(${t})`), `${t} fmed3(${t}, ${t}, ${t})`],
  ),
  ...each("float double", (t) => [
    ...each("true false", (which) => `{${t}, i1} div.scale(${t}, ${t}, i1 ${which})`),
    `${t} div.fmas(${t}, ${t}, ${t}, i1)`,
  ]),
  "float fmul.legacy(float, float)",
  "float fma.legacy(float, float, float)",
  "double trig.preop(double, i32)",
  "<2 x half> cvt.pkrtz(float, float)",
  ...each("i16 u16", (to) => [`<2 x i16> cvt.pknorm.${to}(float, float)`, `<2 x i16> cvt.pk.${to}(i32, i32)`]),
  "i32 cvt.pk.u8.f32(float, i32, i32)",
  "float cvt.off.f32.i4(i32)",
  ...each("mul.i24 mul.u24 mulhi.i24 mulhi.u24", (name) => `i32 ${name}(i32, i32)`),
  ...each("sbfe ubfe alignbyte perm lerp sad.u8 sad.hi.u8 sad.u16 msad.u8", (name) => `i32 ${name}(i32, i32, i32)`),
  "i32 sffbh(i32)",
  ...each("qsad mqsad", (name) => `i64 ${name}.pk.u16.u8(i64, i32, i64)`),
  "<4 x i32> mqsad.u32.u8(i64, i32, <4 x i32>)",
  ...each("true false", (clamp) => [
    ...each("sdot2 udot2", (name) => `i32 ${name}(<2 x i16>, <2 x i16>, i32, i1 ${clamp})`),
    ...each("sdot4 udot4 sdot8 udot8", (name) => `i32 ${name}(i32, i32, i32, i1 ${clamp})`),
    `float fdot2(<2 x half>, <2 x half>, float, i1 ${clamp})`,
  ]),
];

/** For operands that must be the same in every lane. */
const uniform = (call: string, ...values: (bigint | undefined)[]): Case => ({ call, choose: (x, k) => values[k] ?? x });

const lanes = (mask: string) => [
  `${mask} ballot(i1)`,
  ...each([32, 33, 34, 37, 38, 41], (predicate) => `${mask} icmp(i32, i32, i32 ${predicate})`),
  // Not 6, `one`: for that `llc` picks the instruction of `une`, which is true of a NaN.
  ...each([1, 3, 4, 7, 8, 9, 12, 14], (predicate) => `${mask} fcmp(float, float, i32 ${predicate})`),
  uniform(`i1 inverse.ballot(${mask})`, 0x123456789abcdef1n),
  ...each("wqm quadmask", (name) => uniform(`${mask} s.${name}(${mask})`, 0x10200f0000810003n)),
  uniform("i64 s.bitreplicate(i32)", 0x9abcdef1n),
  ...each("lo hi", (half) => `i32 mbcnt.${half}(i32, i32)`),
  "i1 wqm.vote(i1)",
  "i32 wavefrontsize()",
  ...each(["i16", "float", "double", "<3 x i32>"], (t) => [
    `${t} readfirstlane(${t})`,
    `${t} readlane(${t}, i32 6)`,
    `${t} permlanex16(${t}, ${t}, i32 19088743, i32 -1985229329, i1 false, i1 false)`,
  ]),
  uniform("i64 writelane(i64, i32 5, i64)", 0x1122334455667788n),
  "i32 permlane16(i32, i32, i32 1732584193, i32 271733878, i1 false, i1 true)",
  ...each(
    [0x1b, 0x103, 0x115, 0x129, 0x140, 0x141, 0x153, 0x166],
    (control) =>
      each(
        ["15, i32 15, i1 true", "15, i32 15, i1 false", "5, i32 11, i1 true"],
        (rest) => `i32 update.dpp(i32, i32, i32 ${control}, i32 ${rest})`,
      ),
  ),
  "i64 update.dpp(i64, i64, i32 273, i32 15, i32 15, i1 false)",
  "i32 mov.dpp(i32, i32 274, i32 15, i32 15, i1 true)",
  "i32 mov.dpp8(i32, i32 1193046)",
  ...each([0x041f, 0x80b1, 0x00f8], (pattern) => `i32 ds.swizzle(i32, i32 ${pattern})`),
  ...each("bpermute permute", (name) => `i32 ds.${name}(i32, i32)`),
  ...each(
    "i32 i64",
    (t) => each("add sub and or xor min max umin umax", (name) => `${t} wave.reduce.${name}(${t}, i32 0)`),
  ),
  ...each(
    "fadd fsub fmin fmax",
    (name): Case => ({ call: `float wave.reduce.${name}(float, i32 0)`, choose: (x) => x & 0x81ffffffn | 0x40000000n }),
  ),
];

describeWith(["opt-22", "llc-22", "ld.lld-22"], "AMDGPU's intrinsics", () => {
  test("for arithmetic", () => expectAsMachineCode(arithmetic, { threads: 128 }));

  test.each([[32, 0x0f00_1203_0000_0000n], [64, 0n], [64, 0x0f00_1203_8000_0411n]])(
    "across a wave of %i without the lanes %i",
    (waveSize, absent) => expectAsMachineCode(lanes(`i${waveSize}`), { waveSize, absent }),
  );
});
