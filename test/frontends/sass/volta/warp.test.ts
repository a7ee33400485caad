/** The instructions that work across a warp or a workgroup, with lanes missing too. */
import { expect, test } from "vitest";
import { each, errorOf, resultsOf, runPieces } from "./harness.ts";

const lanes = each((n) => n), maskOf = (members: number[]) => members.reduce((mask, n) => mask | 1 << n, 0) >>> 0;
const value = (lane: number) => (lane % 5 - 2) * 0x10000001 | 0,
  isIn = (lane: number) => lane % 3 !== 0 && (lane < 8 || lane > 15);
const inputs = (lane: number) => [99, 0, value(lane), lane & 1, 0, 0, 0, 0, +isIn(lane) << 2 | (lane & 1) << 3];

/** By code, the R0 of a lane that runs it with these others. */
const models: Record<string, (lane: number, members: number[]) => number> = {
  "VOTE.ANY R0, PT, !P3": (_, members) => maskOf(members.filter((n) => n % 2 === 0)),
  "VOTE.ALL P0, P2; SEL R0, RZ, 0x1, !P0": (_, members) => +members.every(isIn),
  "VOTE.ANY P0, !P2; SEL R0, RZ, 0x1, !P0": (_, members) => +!members.every(isIn),
  "VOTE.EQ P0, P2; SEL R0, RZ, 0x1, !P0": (_, members) => +members.every(isIn),
  "VOTEU.ANY UR0, UPT, PT; MOV R0, UR0": (_, members) => maskOf(members),
  "R2UR UR0, R2; MOV R0, UR0": (_, members) => value(members[0]),
  "MATCH.ANY R0, R2": (lane, members) => maskOf(members.filter((n) => value(n) === value(lane))),
  "MATCH.ANY.U64 R0, R2": (lane, members) => maskOf(members.filter((n) => n % 10 === lane % 10)),
  "MATCH.ALL P0, R0, R2": () => 0,
  "MATCH.ALL.U64 P0, R0, R4": (_, members) => maskOf(members),
  "REDUX.SUM UR0, R2; MOV R0, UR0": (_, members) => members.reduce((sum, n) => sum + value(n), 0),
  "REDUX.XOR UR0, R2; MOV R0, UR0": (_, members) => members.reduce((sum, n) => sum ^ value(n), 0),
  "REDUX UR0, R20; MOV R0, UR0": (_, members) => members.reduce((x, y) => x & y),
  "REDUX.OR UR0, R20; MOV R0, UR0": (_, members) => members.reduce((x, y) => x | y),
  "REDUX.MIN UR0, R20; MOV R0, UR0": (_, members) => members[0],
  "REDUX.MIN.S32 UR0, R2; MOV R0, UR0": () => value(0),
  "REDUX.MAX UR0, R2; MOV R0, UR0": () => value(1),
  "REDUX.MAX.S32 UR0, R2; MOV R0, UR0": () => value(4),
  "SHFL.IDX PT, R0, R2, 0x4, 0x1f": () => value(4),
  "MOV R0, R2, 0x6": (lane) => lane % 4 === 1 || lane % 4 === 2 ? value(lane) : 99,
};

test.each([
  ["in all lanes", (text: string) => text, lanes],
  ["under a guard", (text: string) => text.split("; ").map((line) => `@P2 ${line}`).join(";"), lanes.filter(isIn)],
  [
    "in a branch",
    (text: string) => `BSSY B0, $met; @!P2 BRA $sync; ${text}; sync: BSYNC B0; met: NOP`,
    lanes.filter(isIn),
  ],
])("%s", async (_, wrap, members) => {
  const results = await runPieces(Object.keys(models).map((text) => ({ text: wrap(text), inputs })));
  Object.entries(models).forEach(([text, model], n) => {
    expect(results[n].map(([r0]) => r0), text).toEqual(
      each((lane) => members.includes(lane) ? model(lane, members) : 99),
    );
  });
});

test("shuffles keep within their segments", async () => {
  const [bfly, index] = await runPieces(
    ["BFLY P0, R0, R20, 0x9, 0x181f", "IDX P0, R0, R20, 0xb, 0x181f"].map((rest) => ({ text: `SHFL.${rest}` })),
  );
  expect(bfly.map(([r0]) => r0)).toEqual(each((n) => n & 8 ? n ^ 9 : n));
  expect(index.map(([r0]) => r0)).toEqual(each((n) => n & ~7 | 3));
});

test("special registers", async () => {
  const wanted = {
    LANEID: (n) => n & 31,
    EQMASK: (n) => 1 << n,
    LTMASK: (n) => 2 ** (n & 31) - 1,
    LEMASK: (n) => 2 ** (n % 32 + 1) - 1,
    GTMASK: (n) => -2 << n,
    GEMASK: (n) => -1 << n,
    TID: (n) => n,
    NTID: () => 40,
    VIRTID: (n) => n & 31 | n >> 5 << 8,
  };
  const texts = [
    ...Object.keys(wanted).map((name) => `S2R R0, SR_${name}`),
    "CS2R R0, SRZ; IADD3 R0, R0, R1, RZ",
    "S2UR UR0, SR_CTAID.Y; MOV R0, UR0",
  ];
  const results = await runPieces(texts.map((text) => ({ text, inputs: [5, 6] })), { threads: 40 });
  expect(results.map((threads) => threads.map(([r0]) => r0))).toEqual(
    [...Object.values(wanted), () => 0, () => 0].map((make) => each(make, 40)),
  );
  expect(errorOf("CS2R R0, SR_CLOCKLO; EXIT")).toContain("`SR_CLOCKLO` is not supported");
});

test("a barrier with a reduction counts the workgroup, and leaves shared memory alone", async () => {
  const text = `STS [R20.X4], R20; ISETP.LT.AND P0, PT, R20, 50, PT
    BAR.RED.POPC 0x0, P0; B2R.RESULT R0; BAR.RED.AND 0x1, P0; B2R.RESULT RZ, P1; BAR.RED.OR 0x0, 0x60, P0; B2R.RESULT RZ, P2
    LDS R1, [R20.X4]`;
  const [threads] = await runPieces([{ text }], { threads: 80 });
  expect(threads).toEqual(each((n) => n, 80).map((n) => [50, n, 0, 0, 4 | +(n < 50)]));
});

test("a guarded barrier is passed by", async () => {
  const text = "STS [R20.X4], R20; @!P0 BAR.SYNC 0x0; @P0 BAR.SYNC 0x0; LDS R0, [0xfc]";
  expect(await resultsOf(text, () => [], { threads: 64 })).toEqual(each(() => 63, 64));
});

test("barriers that are not for all to wait at are refused", () => {
  expect(errorOf("BAR.ARV 0x1, 0x20; EXIT")).toContain("a barrier that does not wait");
  expect(errorOf("BAR.SYNC 0x1, 0x20; EXIT", { threads: 64 })).toContain("part of the workgroup");
});
