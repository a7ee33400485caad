/** Results that other translators have got wrong. */
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { describeWith, lavapipe } from "../../../judges.ts";
import { each, resultsOf, runPieces, ways } from "./harness.ts";

const all = 0xffffffff, funnel = [0, 0x12345678, 0x9abcdef0, 44];
const onSharedWord = (text: string) => `STS [0x10], R1; ${text}; LDS R0, [0x10]`;

/** A title, code, its inputs from R0 on, and R0 and the predicates afterwards. */
const cases: [string, string, number[], number, number?][] = [
  ["LOP3 picks", "LOP3.LUT R0, R1, R2, R3, 0xca, !PT", [0, 0xffff0000, 0x12345678, 0x9abcdef0], 0x1234def0],
  [
    "LOP3 picks with an immediate",
    "LOP3.LUT R0, R1, 0x12345678, R3, 0xca, !PT",
    [0, 0xffff0000, 0, 0x9abcdef0],
    0x1234def0,
  ],
  ["PRMT fills with a sign", "PRMT R0, R1, R2, R3", [0, 0x44332281, 0x7980, 0x88776655], 0x8800ff81],
  ["SHF left, clamped", "SHF.L.U32.HI R0, R1, R3, R2", funnel, 0x12345678],
  ["SHF left, wrapped", "SHF.L.W.U32.HI R0, R1, R3, R2", funnel, 0xcdef0123],
  ["SHF right, clamped", "SHF.R.U32 R0, R1, R3, R2", funnel, 0x9abcdef0],
  ["SHF right, wrapped", "SHF.R.W.U32 R0, R1, R3, R2", funnel, 0xef012345],
  ["SHF right by 0", "SHF.R.U32 R0, R1, R0, R2", funnel, 0x12345678],
  ["IADD3 carries twice", "IADD3 R0, P0, P1, R1, R2, R3", [0, all, all, all], 0xfffffffd, 3],
  ["IADD3 less zero carries once", "IADD3 R0, P0, P1, R1, -R2, RZ", [0, 5, 0], 5, 1],
  ["FLO.SH of zero", "FLO.U32.SH R0, R1", [], all],
  ["STS.U8", onSharedWord("STS.U8 [0x13], R2"), [0, 0x11223344, 0x25], 0x25223344],
  ["STS.U16", onSharedWord("STS.U16 [0x12], R2"), [0, 0x11223344, 0x25], 0x00253344],
  ["ATOMS.ADD to RZ", onSharedWord("ATOMS.ADD RZ, [0x10], R2"), [0, 0x11223344, 5], 0x11223349],
  ["ATOMS.EXCH to RZ", onSharedWord("ATOMS.EXCH RZ, [0x10], R2"), [0, 0x11223344, 5], 5],
  // The corpus's `r3 = atom.min.u32.shared [] r2`, with RZ for R3, the offset 0x10, and the operations 0 and 8.
  [
    "ATOMS.ADD to RZ, as bits",
    onSharedWord(".word 0x001e04000000000000001002ffff738c"),
    [0, 0x11223344, 5],
    0x11223349,
  ],
  ["ATOMS.EXCH to RZ, as bits", onSharedWord(".word 0x001e04000400000000001002ffff738c"), [0, 0x11223344, 5], 5],
];

function faults(setup): void {
  test("single results", async () => {
    const results = await runPieces(cases.map(([, text, inputs]) => ({ text, inputs })), { ...setup, threads: 1 });
    cases.forEach(([title, , , r0, predicates = 0], n) =>
      expect([results[n][0][0], results[n][0][4]], title).toEqual([r0, predicates])
    );
  });

  test("all 256 tables of LOP3", async () => {
    const text = (first: number) => [0, 1, 2, 3].map((k) => `LOP3.LUT R${k}, R4, R5, R6, ${first + k}, !PT`).join(";");
    const pieces = each((n) => 4 * n, 64).map((first) => ({
      text: text(first),
      inputs: [0, 0, 0, 0, 0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa],
    }));
    const results = await runPieces(pieces, { ...setup, threads: 1 });
    expect(results.flatMap(([registers]) => registers.slice(0, 4))).toEqual(each((table) => table * 0x01010101, 256));
  });

  test("SHFL at the edge of its range", async () => {
    const shuffles = [
      "UP P0, R0, R0, 0x1, 0x0",
      "DOWN P0, R0, R0, 0x2, 0x181f",
      "UP P0, R0, R0, R1, RZ",
      "DOWN P0, R0, R0, R2, R3",
    ];
    const pieces = shuffles.map((rest) => ({
      text: `IADD3 R0, R20, 100, RZ; SHFL.${rest}`,
      inputs: [0, 1, 2, 0x181f],
    }));
    const results = (await runPieces(pieces, setup)).map((lanes) => lanes.map(([r0, , , , p]) => [r0, p]));
    const up = each((n) => n).map((n) => n === 0 ? [100, 0] : [99 + n, 1]),
      down = each((n) => n).map((n) => n % 8 < 6 ? [102 + n, 1] : [100 + n, 0]);
    expect(results).toEqual([up, down, up, down]);
  });

  test("neighbours that store bytes into one word all succeed", async () => {
    const text = "STS.U8 [R20], R20; BAR.SYNC 0x0; LOP3.LUT R1, R20, 0xfc, RZ, 0xc0, !PT; LDS R0, [R1]";
    expect(await resultsOf(text, [], { ...setup, threads: 64 })).toEqual(
      each((n) => 0x03020100 + (n & ~3) * 0x01010101, 64),
    );
  });
}

describe.each(ways)("%s", (_, way) => faults(way));

describeWith(["lavapipe"], "on lavapipe", () => {
  beforeAll(() => void vi.stubEnv("VK_DRIVER_FILES", lavapipe).stubEnv("LP_NATIVE_VECTOR_WIDTH", "256"));
  afterAll(() => void vi.unstubAllEnvs());
  faults({ options: { on: "vulkan" } });
});
