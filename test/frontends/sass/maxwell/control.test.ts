import { describe, expect, it } from "vitest";
import { Form } from "../../../../isa/sass/decoder.ts";
import { sm50 } from "../../../../isa/sass/sm50/mod.ts";
import { compile } from "../../../../mod.ts";
import { Random } from "../../../random.ts";
import { decoderOf } from "../assemble.ts";
import { encode, layOut } from "./bench.ts";
import { errorOf, expectThreads, registersAfter } from "./programs.ts";

const none = () => [];
/** The lanes for which a test holds. */
const lanes = (holds: (lane: number) => boolean) =>
  Array.from({ length: 32 }, (_, n) => +holds(n) << n).reduce((x, y) => x | y);
const here = (register: string) => `VOTE.ANY ${register}, PT, PT`,
  below = (n: number) => `ISETP.LT.AND P0, PT, R20, ${n}, PT`;

describe("Maxwell's reconvergence stack", () => {
  it("parts the lanes at a branch, and joins them at SYNC", () =>
    expectThreads(
      `SSY $join; ${below(5)}; @P0 BRA $then; ${here("R0")}; SYNC; then: ${here("R0")}; SYNC; join: ${here("R1")}`,
      none,
      (lane) => [lane < 5 ? 31 : ~31, -1],
    ));

  it("joins lanes at CONT for each turn, and at BRK after the last", () =>
    expectThreads(
      `LOP.AND R4, R20, 0x3; PBK $out
       loop: PCNT $turn; ISETP.GE.AND P1, PT, R0, R4, PT; @P1 BRK; ${below(16)}; @P0 CONT; IADD R1, R1, 0x1; CONT
       turn: ${here("R2")}; IADD R0, R0, 0x1; BRA $loop
       out: ${here("R3")}`,
      none,
      (lane) => [lane % 4, lane < 16 ? 0 : lane % 4, lane % 4 && lanes((other) => other % 4 >= lane % 4), -1],
    ));

  it("lets the lanes that leave a loop run alone up to their BRK", () =>
    expectThreads(
      `LOP.AND R4, R20, 0x3; PBK $out
       loop: ISETP.EQ.AND P1, PT, R0, R4, PT; @P1 BRA $leave; IADD R0, R0, 0x1; BRA $loop
       leave: ${here("R1")}; BRK
       out: ${here("R2")}`,
      none,
      (lane) => [lane % 4, 0x11111111 << lane % 4, -1],
    ));

  it("goes where the stack says from code that two entries share", () =>
    expectThreads(
      `${below(9)}; PBK $done; @P0 BRA $other; SSY $first; BRA $both; other: SSY $second; both: IADD R0, R0, 0x1; SYNC
       first: IADD R0, R0, 0x10; BRK; second: IADD R0, R0, 0x20; BRK`,
      none,
      (lane) => [lane < 9 ? 0x21 : 0x11],
    ));

  it.each([["PEXIT", "EXIT"], ["PLONGJMP", "LONGJMP"], ["PRET", "RET"]])(
    "takes %s's threads there at %s",
    (push, pop) =>
      expectThreads(
        `${push} $after; SSY $done; ${below(3)}; @P0 ${pop}; MOV R0, 0x1; ${pop}; after: ${here("R1")}`,
        none,
        (lane) => [+(lane >= 3), -1],
      ),
  );

  it("ends the threads that pass both the guard and the test of an exit", () =>
    expectThreads(
      `${below(20)}; IADD RZ.CC, R20, -0xa; @P0 EXIT CC.GE; EXIT CC.F; ${here("R0")}`,
      none,
      (lane) => [lane >= 10 && lane < 20 ? 0 : ~0xffc00],
    ));
});

describe("Maxwell's calls and jumps", () => {
  it.each(["CAL", "JCAL"])("returns from nested %ss, early or late, with all lanes", (call) =>
    expectThreads(
      `${call} $outer; ${here("R1")}; ${call} $inner; BRA $done
       outer: SSY $late; ${below(4)}; @P0 RET; SYNC; late: ${call} $inner; ${call} $inner; RET
       inner: IADD R0, R0, 0x1; RET`,
      none,
      (lane) => [lane < 4 ? 1 : 3, -1],
    ));

  const arms = "a: MOV R0, 0xa; BRK; b: MOV R0, 0xb; BRK; c: MOV R0, 0xc; BRK";
  it.each([
    ["BRX", "LDC R4, c[0x1][R4+0x4]; jump: BRX R4, -0x10", (jump: number) => jump + 8 - 16],
    ["JMX", "LDC R4, c[0x1][R4+0x4]; jump: JMX R4, 0x8", () => 8],
    ["BRX with a constant", "jump: BRX c[0x1][R4+0x4]", (jump: number) => jump + 8],
    ["JMX with a constant", "jump: JMX c[0x1][R4+0x4]", () => 0],
  ])(
    "follows the table of %s",
    (_, jump, base) =>
      expectThreads(
        `PBK $out; IMNMX.U32 R4, R20, 0x3, PT; SHL R4, R4, 0x2; ${jump}; ${arms}; out: ${here("R1")}`,
        none,
        (lane) => [[0xc, 0xa, 0xc][lane] ?? 0xb, -1],
        {
          table: ({ jump, a, b, c }) => [-1, ...[c, a, c, b].map((to) => to - base(jump)), -1],
        },
      ),
  );

  it("calls through a table with PRET and a guarded BRX", () =>
    expectThreads(
      `PRET $done; LOP.AND R4, R20, 0x1; SHL R4, R4, 0x2; LDC R4, c[0x1][R4]; ${below(8)}; jump: @P0 BRX R4, 0x0; RET
       a: MOV R0, 0xa; RET; b: MOV R0, 0xb; RET`,
      none,
      (lane) => [lane < 8 ? 0xa + lane % 2 : 0],
      { table: ({ jump, a, b }) => [a - jump - 8, b - jump - 8] },
    ));

  it("takes the target of a branch or a call from a constant", () =>
    expectThreads("JCAL c[0x1][0x0]; jump: BRA c[0x1][0x4]; f: MOV R0, 0x7; RET", none, () => [7], {
      table: ({ f, jump, done }) => [f, done - jump - 8],
    }));

  it("jumps from the address that LEPC gives", () =>
    expectThreads("from: LEPC R4; IADD R4, R4, c[0x1][0x0]; JMX R4, 0x0; MOV R0, 0x1; JMP $done", none, () => [0], {
      table: ({ from, done }) => [done - from],
    }));

  it("stops at a trap", () => expect(registersAfter("BPT.TRAP 0x1", none)).rejects.toThrow(/trap/));
});

describe("Maxwell code that is refused", () => {
  it.each([
    ["SSY $end; BRK; end: EXIT", /no `PBK`[^]*\+0x10/],
    ["RET", /no `CAL`/],
    ["f: CAL $f; EXIT", /recursive/],
    ["loop: SSY $end; BRA $loop; end: EXIT", /stack grows/],
    ["SSY c[0x1][0x0]; SYNC", /constant bank/],
    ["BRA 0x400", /outside the code/],
    ["S2R R0, SR_TID.X; BRX R0, 0x0", /targets of this jump are not known/],
    ["EXIT CC.FCSM_TR; EXIT", /FCSM_TR/],
    ["BRA.LMT 0x8", /LMT/],
    ["TXA R0, R0, 0x4, 0xf; IPA.PASS R0, a[0x7c], RZ; ISBERD R0, [R0]; EXIT", /`TXA`[^]*`IPA`[^]*`ISBERD`/],
  ])("%s", (text, error) => expect(errorOf(text)).toMatch(error));

  it("is never a crash, for any instruction with any bits", () => {
    const random = new Random(62), { rows } = decoderOf(sm50, 62), forms = rows.map((row) => new Form(row, sm50));
    const constants = Array.from({ length: 32 }, (_, bank) => ({ bank, offset: 0, bytes: 12, holds: "gridSize" }));
    const environment = { arch: "sm_62", block: [32], sharedBytes: 64, localBytes: 64, constants };
    let lifted = 0;
    for (const { known, mask, match } of [...forms, ...forms, ...forms]) {
      // Sparse bits make aligned registers and described constants likely.
      const bits = (n: number) => random.word() & random.word() & (random.chance(0.5) ? -1 : n ? -1 : ~0xffe00303);
      const [low, high] = [0, 1].map((n) => BigInt((bits(n) & known[n] & ~mask[n] | match[n]) >>> 0));
      const [result] = compile({
        name: "random",
        bytes: layOut([high << 32n | low, encode(0xe300, { 0: 15 })]),
        environment,
      }, { to: "ir", passes: [] });
      if (result.ok) lifted++;
      else expect(result.error.message).toMatch(/^(?![^]*(threw|invariant))[^]*\+0x(8|10):/);
    }
    expect(lifted).toBeGreaterThan(forms.length);
  });
});
