/** The mistakes that other translators of Maxwell code have made. */
import { afterAll, beforeAll, describe, it, vi } from "vitest";
import { describeWith, lavapipe } from "../../../judges.ts";
import { expectThreads, expectWords } from "./programs.ts";

const flagsTo = (register: string) => `P2R ${register}, CC, RZ, 0xf`;

describe("Maxwell's arithmetic", () => {
  it("reads LOP3's table with the first source highest, in every form", () =>
    expectWords(
      `LOP3.LUT R0, R4, R5, R6, 0xca; LOP3.LUT R1, R4, c[0x1][0x0], R6, 0xca; LOP3.LUT R2, R4, -0x8, R6, 0xca
       P2R R3, PR, RZ, 0x7f`,
      [0, 0, 0, 0, 0xffff0000, 0x12345678, 0x9abcdef0],
      [0x1234def0, 0x1234def0, 0xffffdef0, 0],
      { table: () => [0x12345678] },
    ));

  it("gives each of the 256 tables back from the three patterns", () => {
    const tables = Array.from({ length: 256 }, (_, n) => n), forms = ["R5", "c[0x1][0x0]"];
    // R0 collects the bits that differ, and R1 counts the tables.
    const body = tables.map((n) =>
      `LOP3.LUT R2, R4, ${forms[n + (n >> 4) & 1]}, R6, ${n}; LOP32I.XOR R2, R2, ${
        n * 0x01010101
      }; LOP.OR R0, R0, R2; IADD R1, R1, 0x1`
    );
    return expectWords(body.join("\n"), [0, 0, 0, 0, 0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa], [0, 256], {
      table: () => [0xcccccccc],
    });
  });

  it("fills a byte with its sign for PRMT's fourth bit", () =>
    expectWords("PRMT R0, R4, R6, R5; PRMT R1, R4, 0x7980, R5", [0, 0, 0, 0, 0x44332281, 0x88776655, 0x7980], [
      0x8800ff81,
      0x8800ff81,
    ]));

  it("clamps or wraps the count of SHF", () =>
    expectWords(
      "SHF.L R0, R5, R7, R6; SHF.L.W R1, R5, R7, R6; SHF.R R2, R5, R7, R6; SHF.R.W R3, R5, R7, R6; SHF.R R4, R5, R4, R6",
      [0, 0, 0, 0, 0, 0x12345678, 0x9abcdef0, 44],
      [0x12345678, 0xcdef0123, 0x9abcdef0, 0xef012345, 0x12345678],
    ));

  it.each(["R5", "c[0x1][0x0]"])("multiplies by %s with three XMADs", (b) =>
    expectWords(
      `XMAD R0, R4, ${b}, R6; XMAD.MRG R1, R4, ${b}.H1, RZ; XMAD.PSL.CBCC R2, R4.H1, R1.H1, R0`,
      [0, 0, 0, 0, 0x12345678, 0x9abcdef0, 5],
      [0x4b4d2085, 0xdef0b020, 0x242d2085],
      { table: () => [0x9abcdef0] },
    ));

  it("sets the flags from a result that goes to RZ", () =>
    expectWords(`LOP.AND RZ.CC, R4, R5; ${flagsTo("R0")}; MOV R1, RZ`, [7, 7, 0, 0, 0x80000000, 0xffffffff], [2, 0]));

  it("finds no bit in zero with FLO.SH", () => expectWords("FLO.U32.SH R0, R4", [], [0xffffffff]));
});

describe("Maxwell's lanes and branches", () => {
  it("keeps a lane's own value when a shuffle is out of range", () =>
    expectThreads(
      "SHFL.UP P0, R0, R4, 0x1, 0x0; SHFL.DOWN P1, R1, R4, 0x2, 0x181f; P2R R2, PR, RZ, 0x3",
      (lane) => [0, 0, 0, 0, 100 + lane],
      (lane) => [100 + Math.max(lane - 1, 0), 100 + lane + (lane % 8 < 6 ? 2 : 0), +(lane > 0) + 2 * +(lane % 8 < 6)],
    ));

  it.each([[3, 1], [4, 2]])(
    "follows both ways of a branch on the flags alone, for %i",
    (value, wanted) =>
      expectWords("IADD RZ.CC, R4, -0x4; BRA CC.EQ, $equal; MOV R0, 0x1; BRA $done; equal: MOV R0, 0x2", [
        0,
        0,
        0,
        0,
        value,
      ], [wanted]),
  );

  it("takes BRK to the PBK below an SSY", () =>
    expectThreads(
      `PBK $broken; SSY $synced; ISETP.LT.AND P0, PT, R20, 0x5, PT; @P0 BRK; SYNC
       synced: IADD R0, R0, 0x1; BRK
       broken: IADD R0, R0, 0x10`,
      () => [],
      (lane) => [lane < 5 ? 0x10 : 0x11],
    ));
});

/** An instruction on the word at `@`, its value, the word after it, and what it leaves in R1. */
const sharedUpdates: [string, number, number, number][] = [
  ["STS.U8 [@+0x3], R5", 0x25, 0x25223344, 7],
  ["STS.U16 [@+0x2], R5", 0x25, 0x00253344, 7],
  ["ATOMS.ADD RZ, [@], R5", 5, 0x11223349, 7],
  ["ATOMS.EXCH RZ, [@], R5", 5, 5, 7],
  ["ATOMS.ADD R1, [@], R5", 5, 0x11223349, 0x11223344],
  ["ATOMS.EXCH R1, [@], R5", 5, 5, 0x11223344],
];

const neighbours = "STS.U8 [R20], R6; BAR.SYNC 0x0; LOP.AND R2, R20, 0x1c; LDS R2, [R2]";
const joined = (lane: number) => 0x83828180 + 0x01010101 * (lane & ~3);

describe("Maxwell's shared memory", () => {
  it.each(sharedUpdates)("is changed by %s", (line, value, word, old) => {
    const body = `STS [RZ], R4; ${line.replace("@", "RZ")}; BAR.SYNC 0x0; LDS R0, [RZ]`;
    return expectWords(body, [0, 7, 0, 0, 0x11223344, value], [word, old]);
  });

  it("keeps the bytes that neighbouring lanes store into one word", () =>
    expectThreads(neighbours, (lane) => [0, 0, 0, 0, 0, 0, 0x80 + lane], (lane) => [0, 0, joined(lane)]));
});

describeWith(["lavapipe"], "Maxwell's shared memory on lavapipe", () => {
  beforeAll(() => void vi.stubEnv("VK_DRIVER_FILES", lavapipe));
  afterAll(() => void vi.unstubAllEnvs());

  it("does all of that, each lane on a word of its own", () => {
    const lines = sharedUpdates.map(([line], n) => `ISETP.EQ.AND P0, PT, R7, ${n}, PT; @P0 ${line.replace("@", "R3")}`);
    const kind = (lane: number) => lane % sharedUpdates.length;
    return expectThreads(
      `STS [R3], R4; ${lines.join(";")}; ${neighbours}; LDS R0, [R3]`,
      (lane) => [0, 7, 0, 32 + 4 * lane, 0x11223344, sharedUpdates[kind(lane)][1], 0x80 + lane, kind(lane)],
      (lane) => [sharedUpdates[kind(lane)][2], sharedUpdates[kind(lane)][3], joined(lane)],
      { options: { on: "vulkan" } },
    );
  }, 60_000);
});
