/** Faults that other translators have had, each with constant operands and with operands loaded at run time. */
import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { runLanes } from "../assemble.ts";
import { directivesOf, flushingMode } from "./batch.ts";

const one = 0x3f800000, two = 0x40000000, nan = 0x7fc00000, ones = 0xffffffff;
const carryOut = "\nv_cndmask_b32 v11, 0, 1, vcc_lo", truth = "\nv_cndmask_b32 v10, 0, 1, vcc_lo";
const toByte2 = "v_mov_b32 v10, v2\nv_mov_b32_sdwa v10, v1 dst_sel:BYTE_2 dst_unused:UNUSED_";

/** The text, its operands from v1 on, and its results from v10 on. */
const rows = [
  ["G1", "s_mov_b32 vcc_lo, -1\nv_add_co_ci_u32 v10, vcc_lo, v1, v2, vcc_lo" + carryOut, [ones, ones], [ones, 1]],
  ["G1", "v_add_co_u32 v10, vcc_lo, v1, v2" + carryOut, [ones, 1], [0, 1]],
  ["G2", "v_mul_f32 v10, v1, v2 clamp mul:2", [0x3f400000, one], [one]],
  ["G2", "v_mul_f32 v10, v1, v2 clamp mul:2", [0x3ec00000, one], [0x3f400000]],
  ["G2", "s_mov_b32 vcc_lo, -1\nv_cndmask_b32 v10, v2, -v1, vcc_lo", [1, 5], [0x80000001]],
  ["G4", "v_add_f64 v[10:11], 0x3ff80000, v[1:2]", [0, 0], [0, 0x3ff80000]],
  ["G4", "v_cvt_f32_f16 v10, 1.0", [0], [one]],
  ["G5", "v_mul_u32_u24 v10, v1, v2\nv_mul_i32_i24 v11, v1, v2", [0x800000, 2], [0x01000000, 0xff000000]],
  ["G5", "v_mad_u64_u32 v[10:11], null, v1, v1, v[2:3]", [ones, 1, 0], [2, 0xfffffffe]],
  ["G5", "v_lshlrev_b64 v[10:11], v1, v[2:3]", [33, 1, 0], [0, 2]],
  ["G6", "v_mul_legacy_f32 v10, v1, v2", [0, nan], [0]],
  ["G6", "v_min_f32 v10, v1, v2\nv_max_f32 v11, v1, v2", [0, nan], [0, 0]],
  ["G6", "v_cmp_u_f32 vcc_lo, v1, v2" + truth, [one, two], [0]],
  ["G6", "v_cmp_u_f32 vcc_lo, v1, v2" + truth, [one, nan], [1]],
  ["G7", "v_cvt_i32_f32 v10, v1\nv_cvt_i32_f32 v11, v2", [nan, 0x4f000000], [0, 0x7fffffff]],
  ["G7", "v_cvt_i32_f32 v10, v1\nv_cvt_i32_f32 v11, v2", [0xcf32d05e, 0xbfe00000], [0x80000000, ones]],
  ["G7", "v_cvt_u32_f32 v10, v1\nv_cvt_u32_f32 v11, v2", [0xbf800000, 0x4f800000], [0, ones]],
  [
    "G8",
    `s_mov_b32 vcc_lo, 0x55\ns_mov_b32 exec_lo, 0xf\nv_cmpx_ne_u32 v1, v0\ns_mov_b32 s20, exec_lo
     s_mov_b32 exec_lo, -1\nv_mov_b32 v10, s20\nv_mov_b32 v11, vcc_lo`,
    [1],
    [0xd, 0x55],
  ],
  [
    "G8",
    `s_mov_b32 exec_lo, 0\nv_readlane_b32 s20, v1, 3\ns_add_u32 s20, s20, 1\nv_writelane_b32 v2, s20, 4
     v_readlane_b32 s21, v2, 4\ns_mov_b32 exec_lo, -1\nv_mov_b32 v10, s21`,
    [41, 0],
    [42],
  ],
  [
    "G8",
    `v_cmp_gt_u32 s20, v1, v0\nv_writelane_b32 v2, s20, 9\ns_mov_b32 s20, 0\nv_readlane_b32 vcc_lo, v2, 9
     v_mov_b32 v10, vcc_lo\nv_cndmask_b32 v3, 0, 1, vcc_lo\nv_cmp_ne_u32 s21, 0, v3\nv_mov_b32 v11, s21`,
    [5, 0],
    [0x1f, 0x1f],
  ],
  ["G10", toByte2 + "PRESERVE", [0x80, 0xaabbccdd], [0xaa80ccdd]],
  ["G10", toByte2 + "PAD", [0x80, 0xaabbccdd], [0x00800000]],
  ["G10", toByte2 + "SEXT", [0x80, 0xaabbccdd], [0xff800000]],
  ["G10", "v_mov_b32_sdwa v10, sext(v1) src0_sel:BYTE_1", [0x8000], [0xffffff80]],
  ["G10", "v_or_b32_sdwa v10, v2, sext(v1) src1_sel:BYTE_1", [0x8000, 0], [0xffffff80]],
];

describeWith(["llvm-mc-22"], "known faults", () => {
  test.each(rows)("%s: %s", (_, text, operands, results) => {
    const everyLane = (words) => words.map((word) => Array(32).fill(word));
    const options = { outputs: results.map((_, k) => 10 + k), directives: directivesOf(flushingMode) };
    const constants = operands.map((word, k) => `v_mov_b32 v${k + 1}, ${word}\n`).join("");
    expect(runLanes(constants + text, options)).toEqual(everyLane(results));
    expect(runLanes(text, { ...options, inputs: everyLane(operands) })).toEqual(everyLane(results));
  });

  test.each([["", 7], ["bound_ctrl:0", 0], ["bound_ctrl:1", 0]])("G9: row_shr:1 %s", (flag, atRowStart) => {
    const text = `v_mov_b32 v10, 7\nv_mov_b32_dpp v10, v1 row_shr:1 ${flag}`;
    const computed = runLanes(`v_add_nc_u32 v1, 100, v0\n${text}`, { outputs: [10] });
    const loaded = runLanes(text, { inputs: [Array.from({ length: 32 }, (_, lane) => 100 + lane)], outputs: [10] });
    for (const [lanes] of [computed, loaded]) {
      expect([lanes[0], lanes[1], lanes[16], lanes[17]]).toEqual([atRowStart, 100, atRowStart, 116]);
    }
  });
});
