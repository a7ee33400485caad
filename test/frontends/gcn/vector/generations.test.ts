/** What is particular to one generation's vector ALU. */
import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { assemble, lift, runLanes } from "../assemble.ts";

const one = 0x3f800000, two = 0x40000000, three = 0x40400000, four = 0x40800000, nan = 0x7fc00000, ones = 0xffffffff;
const range = (count, from = 0) => Array.from({ length: count }, (_, k) => from + k);
const six = [11, 12, 13, 14, 15, 16], index = "v_readfirstlane_b32 s20, v7\n";

/** The processor, the text, and the registers from v1 on before and after it. */
const rows = [
  ["gfx700", "v_add_i32 v1, vcc, v1, v2\nv_cndmask_b32 v2, 0, 1, vcc", [ones, 1], [0, 1]],
  [
    "gfx700",
    "v_mov_b32 v3, v0\n.long 0xd24a0200, 0x00020501\nv_mov_b32 v1, v0\nv_mov_b32 v2, s2",
    [1, 0x80000000],
    [0x80000001, 0],
  ],
  ["gfx700", "v_min_legacy_f32 v3, v1, v2\nv_max_legacy_f32 v4, v1, v2", [0, nan], [0, nan, nan, nan]],
  ["gfx700", "v_min_legacy_f32 v3, v1, v2\nv_max_legacy_f32 v4, v1, v2", [nan, 0], [nan, 0, 0, 0]],
  [
    "gfx900",
    "s_mov_b64 exec, 0xf\nv_mbcnt_lo_u32_b32 v3, -1, 0\nv_cmpx_ne_u32 vcc, 1, v3\ns_mov_b32 s20, exec_lo\nv_mov_b32 v1, s20\nv_mov_b32 v2, vcc_lo",
    [1],
    [0xd, 0xd],
  ],

  // The other half of a 16-bit result.
  ["gfx803", "v_mad_u16 v1, v2, v2, v2", [ones, 3], [12]],
  ["gfx900", "v_add_u16 v1, v2, v2", [ones, 3], [6]],
  ["gfx900", "v_mad_legacy_u16 v1, v2, v2, v2", [ones, 3], [12]],
  ["gfx900", "v_mad_u16 v1, v2, v2, v2", [ones, 3], [0xffff000c]],
  ["gfx900", "v_mad_u16 v1, v2, v2, v2 op_sel:[0,0,0,1]", [ones, 3], [0x000cffff]],
  ["gfx1100", "v_add_f16 v1.h, v2.h, v2.l", [0xaaaabbbb, 0x40003c00], [0x4200bbbb]],
  ["gfx1100", "v_add_f16_e64 v1.l, -v2.h, v2.l", [0xaaaabbbb, 0x40003c00], [0xaaaabc00]],
  ["gfx1100", "v_fmac_f16 v1.h, v2.h, v2.h", [0x3c000000, 0x40003c00], [0x45000000]],
  ["gfx1100", "v_cvt_f32_f16 v1, v2.h", [0, 0x40003c00], [two]],
  ["gfx1100", "v_mov_b16 v1.h, v2.l\nv_mov_b16 v1.l, v2.h", [0, 0x11112222], [0x22221111]],
  ["gfx1100", "v_swap_b16 v1.h, v2.l", [0x11112222, 0x33334444], [0x44442222, 0x33331111]],
  ["gfx1100", "v_swap_b16 v1.h, v1.l", [0x11112222], [0x22221111]],
  ["gfx1100", "v_cmp_lt_u16 vcc_lo, v1.h, v1.l\nv_cndmask_b16 v2.h, v1.l, v1.h, vcc_lo", [0x10002, 0], [
    0x10002,
    0x10000,
  ]],
  ["gfx1100", "v_alignbit_b32 v1, v1, v1, v2.h", [0x12345678, 0x80004], [0x78123456]],

  // Inline constants in pairs.
  ["gfx1030", "v_pk_fmac_f16 v1, 1.0, v2", [0, 0x40004000], [0x00004000]],
  ["gfx1100", ".long 0x780204f2 // v_pk_fmac_f16 v1, 1.0, v2", [0, 0x40004000], [0x40004000]],
  ["gfx1100", "v_dot2_f32_bf16 v1, 2.0, v2, 0", [0, 0x3f803f80], [four]],
  ["gfx90a", "v_pk_add_f32 v[2:3], v[2:3], 1.0 op_sel_hi:[1,0]", [0, one, two], [0, two, three]],
  ["gfx90a", "s_mov_b32 s20, 1.0\ns_mov_b32 s21, 2.0\nv_pk_mul_f32 v[2:3], v[2:3], s[20:21]", [0, two, two], [
    0,
    two,
    four,
  ]],
  ["gfx90a", "v_pk_mov_b32 v[2:3], v[2:3], v[4:5] op_sel:[1,0]", six, [11, 13, 14]],
  ["gfx90a", "v_pk_mov_b32 v[2:3], v[2:3], v[2:3] op_sel:[0,1]\nv_pk_mov_b32 v[4:5], -1, 5", six, [
    11,
    12,
    13,
    ones,
    5,
  ]],

  // Dual issue.
  ["gfx1100", "v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v2, v1", [5, 6], [6, 5]],
  ["gfx1200", "v_dual_fmac_f32 v1, v2, v2 :: v_dual_fmaak_f32 v2, v1, v1, 0x40400000", [one, two], [0x40a00000, four]],
  [
    "gfx1100",
    "s_mov_b32 s20, 3\nagain:\nv_dual_mov_b32 v1, v2 :: v_dual_add_nc_u32 v2, v1, v2\ns_sub_u32 s20, s20, 1\ns_cbranch_scc0 again",
    [1, 1],
    [5, 8],
  ],

  // Accumulation registers are a file of their own.
  [
    "gfx908",
    "v_accvgpr_write_b32 a2, v1\nv_accvgpr_write_b32 a1, 9\nv_accvgpr_read_b32 v3, a2\nv_accvgpr_read_b32 v4, a1",
    six,
    [11, 12, 11, 9],
  ],
  ["gfx90a", "v_accvgpr_write_b32 a255, v1\nv_accvgpr_mov_b32 a0, a255\nv_accvgpr_read_b32 v2, a0", six, [11, 11]],

  // Results in scalar registers, which EXEC does not stop.
  ...Object.entries({
    exp: [0x41800000, 0x4c00],
    log: [two, 0x4000],
    rcp: [0x3e800000, 0x3400],
    rsq: [0x3f000000, 0x3800],
    sqrt: [two, 0x4000],
  })
    .map(([name, results]) => [
      "gfx1200",
      `v_readfirstlane_b32 s20, v1\nv_readfirstlane_b32 s21, v2\ns_mov_b32 exec_lo, 0\nv_s_${name}_f32 s20, s20
       v_s_${name}_f16 s21, s21\ns_mov_b32 exec_lo, 1\nv_mov_b32 v1, s20\nv_mov_b32 v2, s21`,
      [four, 0xffff4400],
      results,
    ]),

  // Which byte or half an 8-bit float comes from or goes to.
  ["gfx1200", "v_cvt_f32_fp8 v2, v1 byte_sel:1\nv_cvt_f32_fp8 v3, v1 byte_sel:2\nv_cvt_f32_fp8 v1, v1 byte_sel:3", [
    0x48444038,
  ], [four, two, three]],
  ["gfx1200", "v_cvt_pk_f32_fp8_e64 v[1:2], v1 op_sel:[1,0]", [0x48444038], [three, four]],
  ["gfx1200", "v_cvt_pk_bf8_f32 v1, v2, v3 op_sel:[0,0,1]", [0x1234, one, two], [0x403c1234]],

  // GPR indexing, by the 2 in v7. Past the last register, a read gives v0 and a write is dropped.
  ...[
    ["SRC0", "v_mov_b32 v1, v2", [14, 12, 13, 14, 15, 16]],
    ["DST", "v_mov_b32 v2, v1", [11, 12, 13, 11, 15, 16]],
    ["SRC1,DST", "v_or_b32 v1, v2, v2", [11, 12, 14, 14, 15, 16]],
    ["SRC2", "v_mad_u32_u24 v1, v1, 2, v1", [35]],
    ["SRC0,DST", "v_mov_b32 v1, 7", [11, 12, 7]],
    ["SRC0,SRC1,DST", "v_lshlrev_b64 v[1:2], 1, v[3:4]", [11, 12, 30, 32]],
    ["SRC0", "s_set_gpr_idx_idx 255\nv_mov_b32 v1, v2", [0]],
    ["DST", "s_set_gpr_idx_idx 255\nv_mov_b32 v2, v1", six],
    ["SRC0", "s_set_gpr_idx_mode gpr_idx(DST)\nv_mov_b32 v1, v2", [11, 12, 12]],
    ["DST", "again:\ns_set_gpr_idx_idx s20\nv_mov_b32 v1, v6\ns_sub_u32 s20, s20, 1\ns_cbranch_scc0 again", [
      16,
      16,
      16,
      14,
    ]],
  ].map(([enables, text, after]) => [
    "gfx900",
    `${index}s_set_gpr_idx_on s20, gpr_idx(${enables})\n${text}\ns_set_gpr_idx_off`,
    [...six, 2],
    after,
  ]),
];

describeWith(["llvm-mc-22"], "one lane", () => {
  test.each(rows)("%s: %s", (processor, text, before, after) => {
    const options = { processor, outputs: range(after.length, 1), threads: 1 };
    const constants = before.map((word, k) => `v_mov_b32 v${k + 1}, ${word}\n`).join("");
    expect(runLanes(constants + text, options).flat()).toEqual(after);
    expect(runLanes(text, { ...options, inputs: before.map((word) => [word]) }).flat()).toEqual(after);
  });

  test.each([
    ["gfx900", "s_set_gpr_idx_on s0, gpr_idx(SRC0)\ns_mov_b32 m0, s4\nv_mov_b32 v1, v2", /GPR indexing is not set up/],
    ["gfx900", "s_set_gpr_idx_on s0, gpr_idx(SRC0)\nv_lshlrev_b32 v1, v2, v3", /GPR indexing has no known meaning/],
    ["gfx900", "again:\nv_mov_b32 v1, v2\ns_set_gpr_idx_on s0, gpr_idx(DST)\ns_cbranch_scc0 again", /comes round/],
    ["gfx908", "v_mfma_f32_4x4x1f32 a[0:3], v1, v2, a[0:3]", /`v_mfma_f32_4x4x1f32` is not supported/],
  ])("%s refuses %s", (processor, text, reason) => {
    expect(() => lift(assemble(text, { processor }))).toThrow(reason);
  });
});

describeWith(["llvm-mc-22"], "across lanes", () => {
  const lanes = range(64), picks = lanes.map((lane) => lane * 7 + 3);

  /** The text, and the lane whose 100 + number each lane gets; with none it keeps its 7. */
  test.each([
    ["gfx803", "v_mov_b32_dpp v2, v1 wave_shl:1", (k) => k < 63 ? k + 1 : undefined],
    ["gfx803", "v_mov_b32_dpp v2, v1 wave_shr:1", (k) => k > 0 ? k - 1 : undefined],
    ["gfx900", "v_mov_b32_dpp v2, v1 wave_rol:1", (k) => (k + 1) % 64],
    ["gfx900", "v_mov_b32_dpp v2, v1 wave_ror:1", (k) => (k + 63) % 64],
    ["gfx900", "v_mov_b32_dpp v2, v1 row_bcast:15 row_mask:0xa", (k) => k & 16 ? k - k % 16 - 1 : undefined],
    ["gfx900", "v_mov_b32_dpp v2, v1 row_bcast:31 row_mask:0xc", (k) => k > 31 ? 31 : undefined],
    ["gfx90a", "v_mov_b32_dpp v2, v1 row_newbcast:3", (k) => k - k % 16 + 3],
    ["gfx90a", "v_cvt_f64_u32 v[4:5], v1\nv_cvt_u32_f64_dpp v2, v[4:5] row_newbcast:5", (k) => k - k % 16 + 5],
    ["gfx1100", "v_permlane64_b32 v2, v1", (k) => k ^ 32],
    ["gfx1100", "v_add3_u32_e64_dpp v2, v1, v4, 0 dpp8:[7,6,5,4,3,2,1,0]", (k) => k ^ 7],
    ["gfx1200", "v_permlane16_var_b32 v2, v1, v3", (k) => k - k % 16 + picks[k] % 16],
    ["gfx1200", "v_permlanex16_var_b32 v2, v1, v3", (k) => (k - k % 16 ^ 16) + picks[k] % 16],
  ])("%s: %s", (processor, text, from) => {
    const inputs = [range(64, 100), lanes.map(() => 7), picks, lanes.map(() => 0)];
    expect(runLanes(text, { processor, waveSize: 64, inputs, outputs: [2] })).toEqual([
      lanes.map((lane) => from(lane) === undefined ? 7 : 100 + from(lane)),
    ]);
  });
});
