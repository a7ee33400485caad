/** Float instructions and conversions on values that tell each modifier from its absence, in each operand form. */
import { describe, expect, test } from "vitest";
import { dataSlot, each, resultsOf, runPieces, ways } from "./harness.ts";

const f = (x: number) => new Uint32Array(Float32Array.of(x).buffer)[0];
const d = (x: number) => [...new Uint32Array(Float64Array.of(x).buffer)];
const nan = 0x7fc00000, inf = 0x7f800000, all = 0xffffffff, tiny = 1;

type Value = number | number[];
/** An instruction; the values of R2, R4 and R6; and R0, R0 and R1, or the predicates. P3 is true and P4 false. */
type Case = [text: string, inputs: Value[], expected: Value | { p: number }];

const cases: Case[] = [
  ["FADD R0, -|R2|, -R4", [f(-2), f(-0.5)], f(-1.5)],
  ["FADD.RP R0, R2, R4", [f(1), f(2 ** -30)], f(1) + 1],
  ["FADD.RM R0, R2, -R4", [f(1), f(1)], f(-0)],
  ["FADD.RZ R0, R2, -|R4|", [f(1), f(2 ** -30)], f(1) - 1],
  ["FADD R0, R2, R4", [tiny, tiny], 2],
  ["FADD.FTZ R0, R2, R4", [tiny, tiny], 0],
  ["FADD.SAT R0, R2, R4", [nan, f(1)], 0],
  ["FADD.SAT R0, R2, R4", [f(0.75), f(0.75)], f(1)],
  ["FMUL R0, R2, R4", [0x3f800800, 0x3f800800], 0x3f801000],
  ["FMUL.FMZ R0, R2, R4", [f(-0), inf], 0],
  ["FMUL.D8 R0, R2, R4", [f(2 ** 127), f(4)], f(2 ** 126)],
  ["FMUL.M4 R0, R2, R4", [f(2 ** 127), f(0.25)], f(2 ** 127)],
  ["FMUL.FTZ.M2.RZ R0, R2, R4", [f(3), 0x3f800001], 0x40c00001],
  ["FFMA R0, R2, R4, R6", [0x3f800800, 0x3f800800, 0xbf801000], 0x33800000],
  ["FFMA R0, -R2, |R4|, -|R6|", [f(2), f(-3), f(-1)], f(-7)],
  ["FFMA.FMZ R0, R2, R4, R6", [nan, tiny, f(5)], f(5)],
  ["FFMA.RM.SAT R0, R2, R4, R6", [f(-(2 ** -20)), f(2 ** -20), f(1)], f(1) - 1],
  ["FMNMX R0, R2, R4, P3", [nan, f(2)], f(2)],
  ["FMNMX R0, R2, R4, P4", [f(-0), 0], 0],
  ["FMNMX.FTZ R0, R2, R4, !PT", [tiny, f(-1)], 0],
  ["FSET.BF.GT.AND R0, R2, R4, P3", [f(2), f(1)], f(1)],
  ["FSET.BF.GT.XOR R0, R2, R4, P3", [f(2), f(1)], 0],
  ["FSETP.EQ.FTZ.AND P0, P1, R2, R4, PT", [tiny, 0], { p: 1 }],
  ["FSETP.EQ.AND P0, P1, R2, R4, PT", [tiny, 0], { p: 2 }],
  ["FSETP.LT.OR P0, P1, R2, R4, !P4", [f(1), 0], { p: 3 }],
  ["DADD R0, -R2, |R4|", [d(1), d(-0.25)], d(-0.75)],
  ["DADD.RP R0, R2, R4", [d(1), d(2 ** -80)], d(1 + 2 ** -52)],
  ["DMUL R0, R2, R4", [d(0.1), d(3)], d(0.1 * 3)],
  ["DFMA R0, R2, R4, -R6", [d(1 + 2 ** -30), d(1 + 2 ** -20), d(1)], d(2 ** -20 + 2 ** -30 + 2 ** -50)],
  ["DSETP.GTU.AND P0, P1, R2, R4, PT", [d(NaN), d(1)], { p: 1 }],
  ["HADD2 R0, R2, -R4", [0x40003c00, 0x38004200], 0x3e00c000],
  ["HADD2 R0, |R2|.H1_H1, R4", [0xc0003c00, 0x38004200], 0x41004500],
  ["HADD2.F32 R0, -RZ, R4.H1_H1", [0, 0x00013c00], f(2 ** -24)],
  ["HADD2.FTZ.SAT R0, R2, R4", [0x40000001, 0x40000001], 0x3c000000],
  ["HMUL2.FMZ R0, R2, R4.H0_H0", [0x40000000, 0x7c00], 0x7c000000],
  ["HFMA2 R0, R2, R4, -R6.H1_H1", [0x40003c01, 0x42003c01, 0x3c020000], 0x44ff0010 + 0x10000],
  ["HFMA2.RELU R0, R2, R4, R6", [0x3c00bc00, 0x40004000, 0], 0x40000000],
  ["HFMA2.MMA R0, R2, R4, R6", [0x3c00bc00, 0x40004000, 0x3c003c00], 0x4200bc00],
  ["HSET2.BF.LT.AND R0, R2, R4, PT", [0x3c004200, 0x40004000], 0x3c000000],
  ["HSET2.GT.AND R0, R2, R4, PT", [0x3c004200, 0x40004000], 0xffff],
  ["HSETP2.LT.AND P0, P1, R2, R4, PT", [0x42003c00, 0x40004000], { p: 1 }],
  ["HSETP2.LT.H_AND.AND P0, P1, R2, R4, PT", [0x42003c00, 0x40004000], { p: 2 }],
  ["HMNMX2 R0, R2, R4, PT", [0x7e003c00, 0x40004000], 0x40003c00],
  ["HMNMX2.NAN R0, R2, R4, !PT", [0x7e003c00, 0x40004000], 0x7e004000],
  ["MUFU.RCP R0, -R4", [0, f(4)], f(-0.25)],
  ["MUFU.RCP R0, R4", [0, tiny], inf],
  ["MUFU.RSQ R0, |R4|", [0, f(-4)], f(0.5)],
  ["MUFU.SQRT R0, R4", [0, f(9)], f(3)],
  ["MUFU.EX2 R0, R4", [0, f(3)], f(8)],
  ["MUFU.LG2 R0, R4", [0, f(8)], f(3)],
  ["MUFU.SIN R0, R4", [0, f(0.25)], f(1)],
  ["MUFU.COS R0, R4", [0, f(0.5)], f(-1)],
  ["MUFU.RCP64H R0, -R4", [0, d(8)[1]], d(-0.125)[1]],
  ["MUFU.RSQ64H R0, R4", [0, d(16)[1]], d(0.25)[1]],
  ["MUFU.EX2.F16 R0, R4.H1", [0, 0x42000000], 0x4800],
  ["F2F.F16.F32.RZ R0, R4", [0, f(1e9)], 0x7bff],
  ["F2F.F16.F32 R0, R4", [0, f(2 ** -24)], 1],
  ["F2F.FTZ.F16.F32 R0, R4", [0, f(2 ** -24)], 0],
  ["F2F.F32.F16 R0, -R4.H1", [0, 0x3e000000], f(-1.5)],
  ["F2F.F64.F32 R0, R4", [0, tiny], d(2 ** -149)],
  ["F2F.F32.F64.RP R0, R4", [0, d(1 + 2 ** -40)], f(1) + 1],
  ["F2F.F16.F64 R0, R4", [0, d(1 + 2 ** -11 + 2 ** -40)], 0x3c01],
  ["F2FP.PACK_AB R0, R2, -R4", [f(1), f(2)], 0x3c00c000],
  ["F2FP.MERGE_C.RZ R0, R4, R6.H1", [0, f(1e9), 0x12345678], 0x12347bff],
  ["FRND R0, R4", [0, f(2.5)], f(2)],
  ["FRND.FLOOR R0, -R4", [0, tiny], f(-1)],
  ["FRND.FTZ.FLOOR R0, -R4", [0, tiny], f(-0)],
  ["FRND.F64.CEIL R0, R4", [0, d(2.5)], d(3)],
  ["FRND.F16.TRUNC R0, R4", [0, 0xbe00], 0xbc00],
  ["F2I R0, R4", [0, f(-3.5)], -4 >>> 0],
  ["F2I.TRUNC R0, R4", [0, f(3e9)], 0x7fffffff],
  ["F2I.TRUNC.NTZ R0, R4", [0, nan], 0],
  ["F2I.U32.CEIL R0, R4", [0, f(-1.5)], 0],
  ["F2I.S8.FLOOR R0, R4", [0, f(-1000)], 0xffffff80],
  ["F2I.U16.F16.TRUNC R0, R4", [0, 0x7c00], 0xffff],
  ["F2I.S64.FLOOR R0, R4", [0, f(-0.5)], [all, all]],
  ["F2I.U64.TRUNC R0, R4", [0, nan], [0, 0x80000000]],
  ["F2I.F64.TRUNC R0, R4", [0, d(NaN)], 0x80000000],
  ["I2F R0, R4", [0, all], f(-1)],
  ["I2F.U32.RZ R0, R4", [0, all], 0x4f7fffff],
  ["I2F.S8 R0, R4.B2", [0, 0x800000], f(-128)],
  ["I2F.F16.U16 R0, R4.H1", [0, 0x30000], 0x4200],
  ["I2F.F64.S64.RM R0, R4", [0, [all, 0x7fffffff]], d(2 ** 63 - 1024)],
  ["I2FP.F32.U32 R0, R4", [0, all], f(2 ** 32)],
];

const pairs = (inputs: Value[]) => [0, 1, 2].flatMap((n) => [inputs[n] ?? 0, 0].flat().slice(0, 2));

function check(list: Case[], results: number[][][]): void {
  list.forEach(([text, , wanted], n) => {
    const [r0, r1, , , predicates] = results[n][0];
    expect(typeof wanted === "number" ? r0 : Array.isArray(wanted) ? [r0, r1] : { p: predicates & 3 }, text).toEqual(
      wanted,
    );
  });
}

describe.each(ways)("%s", (_, way) => {
  test("each case", async () => {
    const pieces = cases.map(([text, inputs]) => ({ text, inputs: [0, 0, ...pairs(inputs), 8] }));
    check(cases, await runPieces(pieces, { ...way, threads: 1 }));
  });

  test("each comparison of each kind of pair", async () => {
    const names = "F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T".split(" ");
    // The number of a comparison has a bit for less, equal, greater and unordered.
    const pieces = names.flatMap((name) =>
      [f(1), f(2), f(3), nan].map((x) => ({ text: `FSETP.${name}.AND P0, PT, R0, R1, PT`, inputs: [x, f(2)] }))
    );
    const results = await runPieces(pieces, { ...way, threads: 1 });
    expect(results.map(([[, , , , p]]) => p)).toEqual(pieces.map((_, n) => n >> 2 >> (n & 3) & 1));
  });
});

test("each case with a source as a constant, a uniform register or an immediate", async () => {
  const words = cases.flatMap(([, inputs]) => pairs(inputs)), list: Case[] = [];
  cases.forEach(([text, inputs, wanted], n) => {
    for (const slot of text.includes("MERGE_C") ? [1] : [1, 2]) {
      const name = `R${2 + 2 * slot}`, constant = `c[0x1][${24 * n + 8 * slot}]`, value = inputs[slot];
      if (!text.includes(name)) continue;
      // The register holds something else, so that reading it shows.
      const add = (variant: string) => list.push([variant, inputs.with(slot, [123, 456]), wanted]);
      add(text.replace(name, constant));
      add(`ULDC.64 UR8, ${constant}; ${text.replace(name, "UR8")}`);
      const isPlain = new RegExp(` ${name}(,|$)`).test(text);
      if (isPlain && (typeof value === "number" || value[0] === 0)) {
        add(text.replace(name, String([value].flat().at(-1))));
      }
    }
  });
  const pieces = list.map(([text, inputs]) => ({ text, inputs: [0, 0, ...pairs(inputs), 8] }));
  check(list, await runPieces(pieces, { threads: 1, constants: [dataSlot(1, words)], options: { passes: [] } }));
});

test("MUFU.TANH is within the hardware's error", async () => {
  const x = (lane: number) => Math.fround((lane % 2 ? -1 : 1) * 2 ** (lane / 1.5 - 14));
  const results = new Float32Array(
    Uint32Array.from(await resultsOf("MUFU.TANH R0, R0", (lane) => [f(x(lane))])).buffer,
  );
  results.forEach((y, lane) => expect(Math.abs(y / Math.tanh(x(lane)) - 1)).toBeLessThan(2 ** -11));
});

test("FSWZADD takes the first lane's operation from the highest bits", async () => {
  expect(await resultsOf("FSWZADD R0, R0, R1, 0x1b", [f(5), f(2)])).toEqual(each((lane) => f([7, 3, -3, 2][lane % 4])));
});
