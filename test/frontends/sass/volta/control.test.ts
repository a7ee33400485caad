/** Branches, jump tables, calls, exits, and the points at which threads meet. */
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { compile } from "../../../../mod.ts";
import { describeWith, lavapipe } from "../../../judges.ts";
import { dataSlot, each, errorOf, resultsOf, type Setup, sourceOf } from "./harness.ts";

const bit = (n: number, register = "R20") => `LOP3.LUT P0, RZ, ${register}, ${1 << n}, RZ, 0xc0, !PT`;
/** Thread n leaves in iteration n % 4. */
const loop = (way: string, name = "") =>
  `MOV R1, RZ; LOP3.LUT R2, R20, 0x3, RZ, 0xc0, !PT
  head${name}: ISETP.EQ.AND P0, PT, R1, R2, PT; @P0 BRA $out${name}; IADD3 R1, R1, 1, RZ; BRA $head${name}; out${name}: ${way}`;
const table = (...names: string[]) => (labels) => [
  dataSlot(1, [0x7fff, ...names.map((name) => labels[`${name}_0`]), 0x1234567], 16),
];
const arms = "a: MOV R0, 10; BRA $end; b: MOV R0, 20; c: IADD3 R0, R0, 1, RZ; end: NOP";

const cases: [title: string, text: string, wanted: (thread: number) => number, setup?: Setup][] = [
  [
    "a branch on two predicates",
    `${bit(0)}; ISETP.LT.AND P1, PT, R20, 8, PT; @P0 BRA !P1, $end; MOV R0, 1; end: NOP`,
    (n) => +!(n & 1 && n >= 8),
  ],
  [
    "a branch on a uniform predicate",
    "UISETP.NE.AND UP1, UPT, UR4, URZ, UPT; BRA.U !UP1, $end; MOV R0, 1; end: NOP",
    () => 1,
  ],
  [
    "a branch to the next instruction, and one that is never taken",
    `${bit(0)}; @P0 BRA $next; next: @!PT BRA 0x100000; YIELD; DEPBAR; MOV R0, 1`,
    () => 1,
  ],
  [
    "threads that exit are missing from a vote",
    `${bit(0)}; @P0 EXIT; ${bit(1)}; EXIT P0; VOTE.ANY R0, PT, PT`,
    (n) => n & 3 ? 0 : 0x11111111,
  ],
  [
    "registers that swap round a loop",
    "MOV R0, 1; MOV R1, 2; MOV R3, R20; head: MOV R2, R0; MOV R0, R1; MOV R1, R2; IADD3 R3, P0, R3, -1, RZ; @P0 BRA $head",
    (n) => n & 1 ? 1 : 2,
  ],
  [
    "a loop with two entries",
    `MOV R0, 1; ${
      bit(0)
    }; @P0 BRA $b; a: IADD3 R0, R0, 3, RZ; b: IADD3 R0, R0, R0, RZ; ISETP.LT.AND P0, PT, R0, 20, PT; @P0 BRA $a`,
    (n) => n & 1 ? 26 : 22,
  ],
  [
    "a vote on the way out of a loop sees one iteration's threads",
    `BSSY B0, $met; ${loop("VOTE.ANY R0, PT, PT")}; BSYNC B0; met: NOP`,
    (n) => 0x11111111 << n % 4,
  ],
  [
    "a vote after the threads meet sees them all",
    `BSSY B0, $met; ${loop("BSYNC B0")}; met: VOTE.ANY R0, PT, PT`,
    () => -1,
  ],
  [
    "WARPSYNC makes them meet too",
    `BSSY B0, $met; ${loop("WARPSYNC 0xffffffff")}; VOTE.ANY R0, PT, PT; BSYNC B0; met: NOP`,
    () => -1,
  ],
  [
    "a thread that votes and ends inside a loop",
    `BSSY B0, $met; ${
      loop(`VOTE.ANY R0, PT, PT; ${bit(4)}; @!P0 BRA $sync; VOTE.ANY R1, PT, PT; EXIT`)
    }; sync: BSYNC B0; met: NOP`,
    (n) => n < 16 ? 0x11111111 << n % 4 : 0,
  ],
  [
    "BREAK takes threads out of an inner loop's meeting and the outer loop",
    `BSSY B0, $met; MOV R3, RZ; outer: BSSY B1, $inner
    ${
      loop(
        "SHF.R.U32.HI R4, RZ, 4, R20; ISETP.EQ.AND P1, PT, R3, R4, PT; @!P1 BRA $sync; VOTE.ANY R0, PT, PT; BREAK B1; BRA $done",
      )
    }
    sync: BSYNC B1; inner: IADD3 R3, R3, 1, RZ; BRA $outer; done: BSYNC B0; met: NOP`,
    (n) => 0x1111 << n % 4 + (n & 16),
  ],
  [
    "a lock that is released on the way out of its loop",
    `STS.64 [0], RZ; BAR.SYNC 0x0; MOV R2, 1; BSSY B0, $met; spin: ATOMS.CAS R1, [0], RZ, R2; ISETP.NE.AND P0, PT, R1, RZ, PT; @P0 BRA $spin
    LDS R1, [4]; IADD3 R1, R1, R20, RZ; STS [4], R1; STS [0], RZ; BSYNC B0; met: LDS R0, [4]`,
    () => 496,
  ],
  [
    "a barrier that is saved and put back",
    `BSSY B0, $met; BMOV.32.CLEAR R9, B0; ${
      bit(0)
    }; @P0 BRA $sync; MOV R0, 1; sync: BMOV.32 B0, R9; BSYNC B0; met: NOP`,
    (n) => ~n & 1,
  ],
  [
    "a jump table with a bounded index",
    `IMNMX.U32 R2, R20, 0x2, PT; SHF.L.U32 R2, R2, 2, RZ; LDC R2, c[0x1][R2+0x14]; MOV R3, RZ; BRX R2, 0; ${arms}`,
    (n) => [10, 21][n] ?? 1,
    { constants: table("a", "b", "c") },
  ],
  [
    "a jump table whose index was checked before",
    `ISETP.GT.AND P0, PT, R20, 2, PT; @P0 BRA $end; IMAD R2, R20, 4, RZ; LDC R2, c[0x1][R2+0x14]; BRX R2, 0; ${arms}`,
    (n) => [1, 10, 21][n] ?? 0,
    { constants: table("c", "a", "b") },
  ],
  [
    "a guarded jump to an address from another block",
    `${bit(0)}; MOV R2, $a; @P0 BRA $go; MOV R2, $c; go: ${bit(1)}; @P0 BRX R2, 0; BRA $b; ${arms}`,
    (n) => n & 2 ? n & 1 ? 10 : 1 : 21,
  ],
  [
    "calls, nested and guarded, with a return address that is kept in memory",
    `MOV R0, R20; MOV R10, $one; CALL.REL.NOINC $twice; one: ${
      bit(0)
    }; MOV R12, $two; @P0 CALL.ABS.NOINC $double; two: BRA $end
    twice: STL [0], R10; MOV R12, $three; CALL.REL.NOINC $double; three: MOV R12, $four; CALL.REL.NOINC $double; four: LDL R10, [0]; RET.REL.NODEC R10, 0
    double: ISETP.GT.AND P1, PT, R0, 60, PT; @P1 RET.ABS.NODEC R12, 0; IADD3 R0, R0, R0, RZ; RET.REL.NODEC R12, 0; end: NOP`,
    (n) => [0, 1, 2].slice(0, 2 + n % 2).reduce((x) => x > 60 ? x : 2 * x, n),
  ],
  [
    "a call through a register",
    `${bit(0)}; MOV R2, $f; SEL R2, R2, $g, P0; MOV R10, $back; CALL.REL.NOINC R2, 0; back: BRA $end
    f: MOV R0, 1; RET.REL.NODEC R10, 0; g: MOV R0, 2; RET.REL.NODEC R10, 0; end: NOP`,
    (n) => n & 1 ? 1 : 2,
  ],
];

function run(options: Setup["options"], list = cases): void {
  test.each(list)("%s", async (_, text, wanted, setup = {}) => {
    expect(await resultsOf(text, [], { ...setup, options })).toEqual(each(wanted));
  });
}

describe("as lifted", () => run({ passes: [] }));
describe("optimised", () => run({}));

describeWith(["lavapipe"], "on lavapipe", () => {
  beforeAll(() => void vi.stubEnv("VK_DRIVER_FILES", lavapipe).stubEnv("LP_NATIVE_VECTOR_WIDTH", "256"));
  afterAll(() => void vi.unstubAllEnvs());
  run({ on: "vulkan" }, cases.filter(([title]) => /way out|BREAK|bounded/.test(title)));
});

test.each([
  ["NOP; BRA 0x1000", /0x1000, which is outside the code[^]*\+0x10: BRA 0x1000/],
  ["BRA -0x10", /-0x10, which is outside the code/],
  ["BRA 0x14; EXIT; EXIT", /0x14, which is inside an instruction/],
  ["NOP; NOP", /0x20, which is outside the code[^]*\+0x10: NOP/],
  ["S2R R0, SR_LANEID; BRX R0, 0", /targets of this jump are not known[^]*\+0x10: BRX/],
  ["MOV R0, 0x1000; BRX R0, 0", /0x1000, which is outside the code/],
  ["RET.REL.NODEC R0, 0", /no call to return from/],
  ["MOV R0, 0x30; CALL.REL.NOINC $f; EXIT; EXIT; f: RET.REL.NODEC R0, 0", /returns to 0x30, and not to its caller/],
  ["f: CALL.REL.NOINC $f; EXIT", /recursive/],
])("refuses %s", (text, message) => {
  expect(errorOf(text)).toMatch(message);
});

test("warns of a table whose end it has guessed, and steps over the high words of its entries", () => {
  const text = "S2R R0, SR_LANEID; IMAD R2, R0, 8, RZ; LDC.64 R2, c[0x1][R2]; BRX R2, 0; a: NOP; b: EXIT";
  const warnings: string[] = [], constants = ({ a, b }) => [dataSlot(1, [a, 0, b, 0, 1, 0, a, 0])];
  compile(sourceOf(text, { constants }), { to: "ir", onWarning: (warning) => warnings.push(JSON.stringify(warning)) });
  expect(warnings).toEqual([expect.stringContaining("its table is taken to have 2 targets")]);
});

test("refuses calls that multiply past the limit", () => {
  const level = (n: number) => `f${n}: CALL.REL.NOINC $f${n + 1}; CALL.REL.NOINC $f${n + 1}; RET.REL.NODEC R0, 0`;
  expect(errorOf(`${each((n) => n, 30).map(level).join(";")}; f30: RET.REL.NODEC R0, 0`)).toContain(
    "a function counts once for each call",
  );
});
