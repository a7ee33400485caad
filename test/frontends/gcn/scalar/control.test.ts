import { describe, expect, test } from "vitest";
import { meaningsOf } from "../../../../frontends/gcn/meanings.ts";
import { Op } from "../../../../ir/ops.ts";
import { tableFor } from "../../../../isa/amd/table.ts";
import { describeWith } from "../../../judges.ts";
import { assemble, lift, runLanes } from "../assemble.ts";
import { opcodesOf, problemsOf, settings, times } from "../settings.ts";

test("only these opcodes have no meaning", () => {
  const meanings = meaningsOf(tableFor("gfx1030"));
  const all = opcodesOf("sop1", "sop2", "sopk", "sopc", "sopp", "smem", "ds", "flat", "global", "scratch", "mubuf");
  const refused = [
    /^ds_(gws_|ordered_count)/,
    /^s_(rfe_b64|sethalt|setkill|endpgm_saved|endpgm_ordered_ps_done)$/,
    /^s_sendmsg/,
    /^s_mem(real)?time$/,
    /^buffer_(load|store)_format_/,
  ];
  expect(all.filter(({ id }) => meanings[id].semantics === undefined).map(({ name }) => name))
    .toEqual(all.map(({ name }) => name).filter((name) => refused.some((pattern) => pattern.test(name))));
});

// deno-fmt-ignore
const timing = [
  "s_nop 3", "s_waitcnt 0", "s_waitcnt_vmcnt null, 0", "s_waitcnt_expcnt s8, 0", "s_waitcnt_lgkmcnt null, 0",
  "s_waitcnt_vscnt null, 0", "s_waitcnt_depctr 0xffe3", "s_wait_idle", "s_clause 1", "s_inst_prefetch 1", "s_icache_inv",
  "s_sleep 2", "s_wakeup", "s_setprio 1", "s_version 4", "s_incperflevel 1", "s_decperflevel 1", "s_ttracedata",
  "s_ttracedata_imm 1", "s_gl1_inv", "s_dcache_inv", "s_atc_probe 7, s[4:5], 0", "s_atc_probe_buffer 7, s[0:3], 0",
  "buffer_gl0_inv", "buffer_gl1_inv", "ds_nop",
  ...["sys", "user", "sys_or_user", "sys_and_user"].map((kind) => `s_cbranch_cdbg${kind} over`),
];

describeWith(["llvm-mc-22"], "control instructions", () => {
  describe.each(settings)("%s", (_, options) => {
    const { waveSize } = options;

    test("those for timing and debugging change nothing", () => {
      const body = `v_mov_b32 v1, 0\ns_mov_b32 s8, 5\ns_cmp_eq_u32 s8, 5\n${timing.join("\n")}
        s_addc_u32 s8, s8, 0\nv_mov_b32 v1, s8\nover:`;
      expect(runLanes(body, { ...options, outputs: [1] })[0]).toEqual(times(waveSize, () => 6));
    });

    test("a barrier orders two waves", () => {
      const body = "ds_write_b32 v255, v0\ns_barrier\nv_xor_b32 v2, 0x100, v255\nds_read_b32 v1, v2";
      expect(runLanes(body, { ...options, threads: 128, sharedBytes: 512, outputs: [1] })[0])
        .toEqual(times(128, (thread) => thread ^ 64));
    });

    test("the denormal mode follows the instructions that set it", () => {
      const modes = [
        "",
        "s_denorm_mode 12",
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3",
        "s_getreg_b32 s9, hwreg(HW_REG_MODE)\ns_mov_b32 s8, 0\ns_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s8",
        "s_setreg_b32 hwreg(HW_REG_MODE), s9\ns_round_mode 3\ns_round_mode 0",
      ];
      const body = modes.map((set, k) => `${set}\nv_add_f32 v${k + 2}, v1, v1`).join("\n");
      expect(runLanes(body, { ...options, inputs: [[5]], outputs: [2, 3, 4, 5, 6] }).flat()).toEqual([
        10,
        0,
        10,
        0,
        10,
      ]);
    });
  });

  test("s_getreg reads fields of the mode, and the apertures that the operands have", () => {
    const body = `s_round_mode 6\ns_getreg_b32 s8, hwreg(HW_REG_MODE, 1, 5)\nv_mov_b32 v1, s8
      s_getreg_b32 s8, hwreg(HW_REG_SH_MEM_BASES, 16, 16)\nv_lshlrev_b32 v2, 16, s8
      s_getreg_b32 s8, hwreg(HW_REG_SH_MEM_BASES, 0, 16)\nv_lshlrev_b32 v3, 16, s8
      s_mov_b64 s[8:9], src_shared_base\nv_xor_b32 v2, s9, v2\ns_mov_b64 s[8:9], src_private_base\nv_xor_b32 v3, s9, v3`;
    expect(runLanes(body, { threads: 1, outputs: [1, 2, 3] }).flat()).toEqual([0b11011, 0, 0]);
  });

  test.each([[0n, 0], [0xf0n, 1], [0xf0n << 32n, 1], [0x8000000100000003n, 2]])(
    "a subvector loop with EXEC %s makes %i passes",
    (exec, passes) => {
      const body = `v_mov_b32 v1, 0\ns_mov_b32 s9, 0\ns_load_dwordx2 s[10:11], s[102:103], 0\ns_mov_b64 exec, s[10:11]
        s_subvector_loop_begin s8, done\nagain:\nv_add_nc_u32 v1, 1, v1\ns_add_u32 s9, s9, 1
        s_subvector_loop_end s8, again\ndone:\nv_add_nc_u32 v1, 16, v1\ns_mov_b64 exec, -1\nv_mov_b32 v2, s9`;
      const memory = [Number(exec & 0xffffffffn), Number(exec >> 32n)];
      const [counts, [made]] = runLanes(body, { waveSize: 64, memory, outputs: [1, 2] });
      expect([counts, made]).toEqual([times(64, (lane) => 17 * Number(exec >> BigInt(lane) & 1n)), passes]);
    },
  );

  test("an abort is an error only where it is reached", () => {
    const body = "s_load_dword s8, s[102:103], 0\ns_cmp_eq_u32 s8, 0\ns_cbranch_scc1 fine\ns_trap 2\n.long -1\nfine:";
    expect(runLanes(body, { threads: 2, memory: [0], outputs: [0] })[0]).toEqual([0, 1]);
    expect(() => runLanes(body, { memory: [1], outputs: [] })).toThrow(/trap/);
  });

  test("waiting for stores and dropping caches are fences", () => {
    let fences = 0;
    lift(assemble("s_waitcnt_vscnt null, 0\nbuffer_gl0_inv\nbuffer_gl1_inv\ns_gl1_inv\ns_dcache_inv\ns_waitcnt 0"))
      .functions[0].forEach((inst) => void (fences += +(inst.op === Op.fence)));
    expect(fences).toBe(5);
  });

  test.each([
    ["s_setreg_imm32_b32 hwreg(HW_REG_MODE, 12, 1), 1", /exceptions/],
    ["s_setreg_b32 hwreg(HW_REG_TRAPSTS), s6", /hardware register/],
    ["s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s6", /flat scratch/],
    ["s_getreg_b32 s8, hwreg(HW_REG_HW_ID1)", /hardware register/],
    ["s_trap 3", /trap handler/],
    ["s_sendmsg sendmsg(MSG_INTERRUPT)", /not supported/],
    ["s_memtime s[8:9]", /not supported/],
    ["s_subvector_loop_begin s8, over\nover:", /wave of 64/],
    ["s_code_end", /padding/],
    ["ds_add_u32 v0, v0 gds", /global data share/],
    ["buffer_load_dword v[1:2], off, s[0:3], 0 tfe", /tfe/],
    ["buffer_load_dword v1, v0, s[0:3], 0 idxen", /index into scratch/],
    ["buffer_load_format_x v1, off, s[8:11], 0", /not supported/],
  ])("%j is refused", (body, message) => {
    expect(problemsOf(body, { privateBytes: 4 }).map((problem) => problem.message)).toEqual([
      expect.stringMatching(message),
    ]);
  });
});
