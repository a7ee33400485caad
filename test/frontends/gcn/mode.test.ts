/** The MODE register: directed rounding, and modes that are known only when the kernel runs. */
import { expect, test } from "vitest";
import { optimizingPipeline } from "../../../driver/default_passes.ts";
import { describeWith } from "../../judges.ts";
import { runLanes } from "./assemble.ts";

const one = 0x3f800000, minus = 0x80000000;
/** Three quarters of the last place of 1. */
const nudge = 0x33c00000;

/** `1 + nudge` and `-1 - nudge` in v3, by rounding mode: to nearest, up, down and toward zero. */
const sums = [[one + 1, minus + one + 1], [one + 1, minus + one], [one, minus + one + 1], [one, minus + one]];
const sum = "v_add_f32 v3, v1, v2", inputs = [[one, minus + one], [nudge, minus + nudge]];

/** Runs with a word that the compiler cannot know in s8, with and without the optimising passes. */
function run(body: string, word: number, options = {}) {
  const [plain, optimized] = [[], optimizingPipeline].map((passes) =>
    runLanes(`s_load_dword s8, s[102:103], 0\n${body}`, { inputs, outputs: [3], memory: [word], passes, ...options })
      .slice(0, -1).flat()
  );
  expect(optimized).toEqual(plain);
  return plain;
}

describeWith(["llvm-mc-22"], "the float mode", () => {
  test.each([0, 1, 2, 3])("the descriptor's rounding mode %i is honoured", (mode) => {
    expect(run(sum, 0, { directives: { float_round_mode_32: mode } })).toEqual(sums[mode]);
  });

  test("each kind of rounding follows its own field", () => {
    // The f32 field says up, and the other down.
    const body = `s_round_mode 9
      v_mov_b32 v10, 0x3f800001\nv_mul_f32 v3, v10, v10\nv_fma_f32 v4, v10, v10, 1.0
      v_cvt_f32_u32 v5, 0x1000001\nv_ldexp_f32 v6, 1.0, 0xfffffe00\nv_cvt_pk_u8_f32 v7, v10, 0, 0
      v_mov_b32 v8, 0\nv_cvt_f16_f32 v8, -v10\nv_mov_b32 v9, 0\nv_sub_f16 v9, 1.0, 1.0
      v_mov_b32 v12, 1\nv_mov_b32 v13, 0xbff00000\nv_cvt_f32_f64 v11, v[12:13]
      v_mul_f64 v[12:13], -v[12:13], v[12:13]\nv_rndne_f32 v14, v10`;
    expect(runLanes(body, { threads: 1, outputs: [3, 4, 5, 6, 7, 8, 9, 11, 12, 14] }).flat())
      .toEqual([one + 3, 0x40000002, 0x4b800001, 1, 2, 0xbc01, 0x8000, minus + one + 1, 3, one]);
  });

  test.each([0, 1, 2, 3])("a rounding mode of %i may come from memory", (mode) => {
    expect(run(`s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s8\n${sum}`, mode)).toEqual(sums[mode]);
  });

  test.each([0, 1])("the mode may differ between paths: %i", (taken) => {
    const paths = "s_cmp_eq_u32 s8, 1\ns_cbranch_scc1 over\ns_round_mode 2\ns_denorm_mode 0\nover:";
    expect(run(`${paths}\n${sum}`, taken)).toEqual(sums[taken ? 0 : 2]);
    const compare = `${paths}\nv_cmp_lt_f32 vcc, 0, v1\nv_cndmask_b32 v3, 0, 1, vcc`;
    expect(run(compare, taken, { waveSize: 64, inputs: [[5, one, minus]] })).toEqual([taken, 1, 0]);
    const saved = `${paths}\ns_getreg_b32 s9, hwreg(HW_REG_MODE)\ns_round_mode 1\nv_add_f32 v4, v1, v2
      s_setreg_b32 hwreg(HW_REG_MODE), s9\n${sum}\nv_and_b32 v5, 0xff, s9`;
    expect(run(saved, taken, { outputs: [3, 4, 5] }))
      .toEqual([...sums[taken ? 0 : 2], ...sums[1], ...Array(2).fill(taken ? 0xf0 : 2)]);
  });

  test("a write under a varying mode leaves inactive lanes alone", () => {
    const body = `v_mov_b32 v3, 7\ns_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s8\ns_mov_b32 exec_lo, 2\n${sum}`;
    expect(run(body, 1)).toEqual([7, sums[1][1]]);
  });

  test.each([1, 2])("a loop may change the mode for its next turn: %i turns", (turns) => {
    const body = `again:\n${sum}\ns_round_mode 3\ns_sub_u32 s8, s8, 1\ns_cmp_lg_u32 s8, 0\ns_cbranch_scc1 again`;
    expect(run(body, turns)).toEqual(sums[turns === 1 ? 0 : 3]);
  });

  test("a loop may count through the modes", () => {
    const body = `again:\ns_getreg_b32 s9, hwreg(HW_REG_MODE, 0, 9)\ns_setreg_b32 hwreg(HW_REG_MODE, 1, 9), s9
      s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 1), 1
      s_sub_u32 s8, s8, 1\ns_cmp_lg_u32 s8, 0\ns_cbranch_scc1 again\n${sum}\ns_getreg_b32 s9, hwreg(HW_REG_MODE, 0, 7)
      v_mov_b32 v4, s9`;
    expect(run(body, 7, { outputs: [3, 4] })).toEqual([...sums[3], 0x7f, 0x7f]);
  });

  test("a whole mode from memory is obeyed, and stops the interpreter if it enables exceptions", () => {
    const body = `s_setreg_b32 hwreg(HW_REG_MODE), s8\n${sum}`;
    expect(run(body, 0x3f2)).toEqual(sums[2]);
    expect(() => run(body, 0x13f0)).toThrow(/trap/);
  });
});
