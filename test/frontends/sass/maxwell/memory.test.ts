import { describe, expect, it } from "vitest";
import { errorOf, expectThreads, expectWords } from "./programs.ts";

const data = [0, 0, 0, 0, 0x8899aabb, 0x11223344, 0x55667788, 0xccddeeff];

describe.each([
  ["LDG.E", "STG.E", "R22+"],
  ["LD.E", "ST.E", "R22+"],
  ["LDS", "STS", "R20+"],
  ["LDL", "STL", ""],
])("%s and %s", (load, store, base) => {
  const at = (offset: number) => `[${base}${0x20 + offset}]`, filled = `${store}.128 ${at(0)}, R4`;

  it("load every width", async () => {
    await expectWords(`${filled}; ${load}.128 R0, ${at(0)}; ${load}.64 R4, ${at(8)}; ${load} R6, ${at(4)}`, data, [
      ...data.slice(4),
      data[6],
      data[7],
      data[5],
    ]);
    await expectWords(
      `${filled}; ${load}.U8 R0, ${at(1)}; ${load}.S8 R1, ${at(1)}; ${load}.U16 R2, ${at(2)}; ${load}.S16 R3, ${at(2)}`,
      data,
      [0xaa, -0x56, 0x8899, 0xffff8899],
    );
  });

  it("store every width, and nothing under a false guard", () =>
    expectWords(
      `${filled}; ${store}.U8 ${at(1)}, R5; ${store}.S16 ${at(6)}, R4; ${store}.64 ${at(8)}, R4; ${store} ${at(12)}, RZ
       @P0 ${store} ${at(0)}, RZ; ${load}.128 R0, ${at(0)}`,
      data,
      [0x889944bb, 0xaabb3344, data[4], 0],
    ));
});

describe("Maxwell's memory", () => {
  it("takes a negative offset, and every cache mode", () =>
    expectWords(
      `IADD R8.CC, R22, 0x100; IADD.X R9, R23, RZ; STG.E.WT [R8+-0xe0], R4; CCTL.IVALL [RZ]; CCTL.E.PF2 [R8]; MEMBAR.GL
       DEPBAR.LE SB5, 0x1; LDG.E.U.128 R0, [R8+-0xe0]; LDG.E.CV R1, [R8+-0xe0]; LDG.E.CI R2, [R8+-0xc4]`,
      data,
      [data[4], data[4], 0],
    ));

  it("reads a constant bank by a register, at every width", () =>
    expectWords(
      "LDC.64 R0, c[0x1][R4+0x4]; LDC.S8 R2, c[0x1][R4+-0x1]; LDC.U16 R3, c[0x1][0x6]; LDC.IS R4, c[0x0][R5]",
      [0, 0, 0, 0, 4, 0x10004],
      [data[6], data[7], -0x78, 0x1122, data[5]],
      { table: () => data.slice(4) },
    ));

  const old = 0xfffffff0, big = [1, 0x80000000];
  describe.each([["ATOM.E", "[R22+0x20]", "G.E"], ["ATOMS", "[0x20]", "S"], ["RED.E", "[R22+0x20]", "G.E"]])(
    "%s",
    (name, at, space) => {
      const rows: [string, number[], number[], number[]][] = [
        ["ADD", [old], [0x20], [0x10]],
        ["MIN", [old], [5], [5]],
        ["MIN.S32", [old], [5], [old]],
        ["MAX", [old], [5], [old]],
        ["MAX.S32", [old], [5], [5]],
        ["INC", [5], [5], [0]],
        ["DEC", [0], [9], [9]],
        ["AND", [6], [3], [2]],
        ["OR", [6], [3], [7]],
        ["XOR", [6], [3], [5]],
        ["ADD.64", [old, 1], [0x20, 1], [0x10, 3]],
        ["MIN.64", big, [2, 0], [2, 0]],
        ["MIN.S64", big, [2, 0], big],
      ];
      if (name !== "RED.E") {
        rows.push(["EXCH.64", big, [2, 3], [2, 3]], ["CAS", [6], [6, 8], [8]], ["CAS", [6], [7, 8], [6]], [
          "CAS.64",
          big,
          [...big, 4, 5],
          [4, 5],
        ]);
      }
      if (name !== "ATOMS") {
        rows.push(["ADD.F32.FTZ.RN", [0x3f800000], [0x40000000], [0x40400000]], ["ADD.F16x2.RN", [0x3c004000], [
          0x3c003c00,
        ], [0x40004200]]);
      }
      if (name !== "ATOMS") {
        rows.push(
          ["MIN.F16x2.RN", [0xbc004000], [0xc0003c00], [0xc0003c00]],
          ["MIN.F16x2.RN", [0x7e000000], [0x7c008000], [0x7c008000]],
          ["MAX.F16x2.RN", [0xbc008000], [0xc0000000], [0xbc000000]],
          ["MAX.F16x2.RN", [0xfe00fc00], [0x80017e00], [0x8001fc00]],
        );
      }
      it.each(rows)("%s", (update, [first, second = 0], operand, [low, high = 0]) => {
        const body = `ST${space}.64 ${at}, R2; ${name}.${update} ${
          name === "RED.E" ? "" : "R0, "
        }${at}, R4; LD${space}.64 R2, ${at}`;
        const found = name === "RED.E" ? [0, 0] : [first, second];
        return expectWords(body, [0, 0, first, second, ...operand], [...found, low, high], {
          constant: false,
          options: {},
        });
      });
    },
  );

  it("counts and votes across warps at a barrier", () =>
    expectThreads(
      `ISETP.LT.AND P0, PT, R20, 0x28, PT; BAR.RED.POPC 0x0, P0; B2R.RESULT R0; BAR.RED.AND 0x1, 0x40, P0; B2R.RESULT RZ, P1
       BAR.RED.OR 0x0, P0; B2R.RESULT RZ, P2; P2R R1, PR, RZ, 0x6`,
      () => [],
      () => [40, 4],
      { threads: 64 },
    ));

  it("votes and shuffles in each mode", () =>
    expectThreads(
      `ISETP.LT.AND P0, PT, R20, 0x3, PT; VOTE.ALL R0, P1, !P0; VOTE.EQ RZ, P2, !PT; @P0 VOTE.ALL R1, P3, P0; P2R R2, PR, RZ, 0xe
       SHFL.IDX PT, R3, R20, R4, R5; SHFL.BFLY PT, R4, R20, 0x5, R5; S2R R5, SR_LTMASK`,
      () => [0, 0, 0, 0, 2, 0x181f],
      (lane) => [~7, lane < 3 ? 7 : 0, lane < 3 ? 12 : 4, lane & 24 | 2, lane ^ 5, 2 ** lane - 1],
    ));

  it.each([
    ["LDG.E.64 R1, [R2]", /multiple of 2/],
    ["LD.E R0, [R2], P1", /predicate/],
    ["ATOM.E.SAFEADD.64 R0, [R2], R4", /SAFEADD/],
    ["BAR.ARV 0x1, 0x20", /barrier/],
    ["CCTL.E.QRY1 [R2]", /cache/],
  ])("refuses %s", (line, error) => expect(errorOf(`${line}; EXIT`)).toMatch(error));
});
