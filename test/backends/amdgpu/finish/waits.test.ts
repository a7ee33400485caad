import { expect, test } from "vitest";
import { drainsKept, loadsAwaited } from "../../../../backends/amdgpu/checks/waits.ts";
import { insertWaits } from "../../../../backends/amdgpu/finish/waits.ts";
import { Drain, Kind } from "../../../../backends/amdgpu/mir/instruction.ts";
import { NONE } from "../../../../isa/amd/operand.ts";
import { describeWith } from "../../../judges.ts";
import { assemblePrograms, linesOf } from "./foreign_code.ts";

const load = (register: number) => `global_load_dword v${register}, v[8:9], off`;
const store = "global_store_dword v[8:9], v7, off";
const use = (register: string) => `v_mov_b32 v20, ${register}`;

/** Code, and the waits that it needs on gfx900, gfx1030 and gfx1100, and on gfx1200. */
const CASES: [string, string, string, string][] = [
  [
    `${load(0)}; ${load(1)}; ${use("v0")}; ${use("v1")}`,
    "vmcnt(1), vmcnt(0)",
    "vmcnt(1), vmcnt(0)",
    "loadcnt 0x1, loadcnt 0x0",
  ],
  // Stores have a counter of their own from gfx10 on.
  [`${load(0)}; ${store}; ${use("v0")}`, "vmcnt(1)", "vmcnt(0)", "loadcnt 0x0"],
  // Scalar loads finish in any order.
  [
    `s_load_dword s0, s[4:5], 4; s_load_dword s1, s[4:5], 8; ${use("s0")}; ${use("s1")}`,
    "lgkmcnt(0)",
    "lgkmcnt(0)",
    "kmcnt 0x0",
  ],
  [
    `ds_read_b32 v0, v8; s_load_dword s1, s[4:5], 8; ds_read_b32 v1, v8; ${use("v0")}`,
    "lgkmcnt(1)",
    "lgkmcnt(1)",
    "dscnt 0x1",
  ],
  [
    `flat_load_dword v0, v[8:9]; ${load(1)}; ${use("v0")}`,
    "vmcnt(0) lgkmcnt(0)",
    "vmcnt(0) lgkmcnt(0)",
    "loadcnt_dscnt 0x0",
  ],
  // A result that is never read must still arrive before its register is used again.
  [`${load(20)}; ${use("0")}`, "vmcnt(0)", "vmcnt(0)", "loadcnt 0x0"],
  // The path that skips the second load decides.
  [`${load(0)}; s_cbranch_scc1 1f; ${load(1)}; 1:; ${load(2)}; ${use("v0")}`, "vmcnt(1)", "vmcnt(1)", "loadcnt 0x1"],
  [`1:; ${use("v0")}; s_cbranch_scc0 2f; ${load(0)}; s_branch 1b; 2:`, "vmcnt(0)", "vmcnt(0)", "loadcnt 0x0"],
  // gfx9 counts only 15 LDS accesses, and the last count means no wait.
  [`ds_read_b32 v0, v8; ${"ds_write_b32 v8, v9;".repeat(20)} ${use("v0")}`, "lgkmcnt(14)", "lgkmcnt(20)", "dscnt 0x14"],
  [`exp mrt0 v20, off, off, off; ${use("0")}`, "expcnt(0)", "expcnt(0)", "expcnt 0x0"],
];
const TARGETS = [["gfx900", 64, 1], ["gfx1030", 32, 2], ["gfx1100", 32, 2], ["gfx1200", 32, 3]] as const;
const waitsOf = (lines: string[]) =>
  lines.filter((line) => line.startsWith("s_wait")).map((line) => line.replace(/^s_wait(cnt |_)/, "")).join(", ");

describeWith(["llvm-mc-22"], "wait counts", () => {
  test.each(TARGETS)("on %s are the weakest that are safe", (target, waveSize, column) => {
    assemblePrograms(CASES.map(([code]) => code), target, waveSize).forEach((program, index) => {
      expect(loadsAwaited.check(program), CASES[index][0]).not.toEqual([]);
      insertWaits(program);
      expect(waitsOf(linesOf(program)), CASES[index][0]).toBe(CASES[index][column]);
      expect(loadsAwaited.check(program)).toEqual([]);
    });
  });

  test("that are one too weak are found", () => {
    const [good, weak, unordered] = assemblePrograms(
      [
        `${load(0)}; ${load(1)}; s_waitcnt vmcnt(1); ${use("v0")}`,
        `${load(0)}; ${load(1)}; s_waitcnt vmcnt(2); ${use("v0")}`,
        `s_load_dword s0, s[4:5], 4; s_load_dword s1, s[4:5], 8; s_waitcnt lgkmcnt(1); ${use("s0")}`,
      ],
      "gfx1030",
      32,
    ).map((program) => loadsAwaited.check(program).map(({ message }) => message));
    expect(good).toEqual([]);
    expect(weak).toEqual(["it reads v0, whose load may not be done"]);
    expect(unordered).toEqual(["it reads s0, whose load may not be done"]);
  });

  test("for attributes go in the interpolation's own field", () => {
    const code = "lds_param_load v0, attr0.x; lds_param_load v1, attr0.y; v_interp_p10_f32 v2, v1, v4, v1 wait_exp:1";
    const [program] = assemblePrograms([code], "gfx1100", 32);
    expect(loadsAwaited.check(program)).toHaveLength(1);
    insertWaits(program);
    expect(linesOf(program).slice(2)).toEqual(["v_interp_p10_f32 v2, v1, v4, v1 wait_exp:0", "s_endpgm"]);
    expect(loadsAwaited.check(program)).toEqual([]);
  });

  test("for a fence cover what is pending of the kinds that it names", () => {
    const [program] = assemblePrograms(
      [`${store}; ${load(0)}; s_cbranch_scc1 1f; ds_write_b32 v8, v9; 1:; s_barrier`],
      "gfx1030",
      32,
    );
    const { body } = program.blocks.at(-1)!;
    body.unshift(
      Object.assign(program.pseudo(Kind.drain, NONE, null, -1), { flags: Drain.stores | Drain.shared | Drain.scalar }),
    );
    const check = drainsKept.watch(program);
    insertWaits(program);
    expect(linesOf(program).slice(-4, -1)).toEqual(["s_waitcnt lgkmcnt(0)", "s_waitcnt_vscnt null, 0x0", "s_barrier"]);
    expect(check()).toEqual([]);
    program.blocks.at(-1)!.body.splice(1, 1);
    expect(check()).toHaveLength(1);
  });
});
