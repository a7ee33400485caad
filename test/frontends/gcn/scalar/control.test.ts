import { describe, expect, test } from "vitest";
import { Scope } from "../../../../ir/memory.ts";
import { Op } from "../../../../ir/ops.ts";
import { describeWith } from "../../../judges.ts";
import { assemble, lift, runLanes } from "../assemble.ts";
import { everySetting, has, problemsOf, times } from "../settings.ts";
import { fences, timing } from "./effects.ts";

/** The scopes of the fences in a kernel. */
function fencesOf(body, options) {
  const scopes = [];
  lift(assemble(body, options)).functions[0].forEach(({ op, imm }) => void (op === Op.fence && scopes.push(imm)));
  return scopes;
}

describeWith(["llvm-mc-22"], "control instructions", () => {
  describe.each(everySetting)("%s", (_, options) => {
    const { waveSize, generation: { major } } = options, present = (text) => has(options, text.split(" ")[0]);

    test("waiting for stores, and dropping or writing back caches, are fences", () => {
      const rows = fences.filter(([text]) => present(text));
      expect(fencesOf(rows.map(([text]) => text).join("\n"), options)).toEqual(rows.map(([, scope]) => Scope[scope]));
    });

    test("a branch goes by its condition, and its distance counts dwords", () => {
      const conditions = ["scc0", "scc1", "vccz", "vccnz", "execz", "execnz"];
      const body = [0, 1].flatMap((set) =>
        conditions.map((name) =>
          `s_load_dwordx2 s[10:11], s[102:103], ${
            8 * set
          }\ns_mov_b64 vcc, s[10:11]\ns_mov_b64 exec, s[10:11]\ns_lshl_b32 s8, s8, 1
          s_cmp_lg_u32 s10, 0\ns_cbranch_${name} 0\ns_cbranch_${name} 1\ns_or_b32 s8, s8, 1`
        )
      );
      const far = "s_branch 0x2000\n.fill 0x2000, 4, -1\ns_mov_b64 exec, 1\nv_mov_b32 v1, s8";
      expect(
        runLanes(["s_mov_b32 s8, 0", ...body, far].join("\n"), {
          ...options,
          threads: 1,
          memory: [0, 0, 4, 0],
          outputs: [1],
        })[0],
      )
        .toEqual([0b010101_101010]);
    });

    test("calls, a long branch and a jump table, addressed as compilers do it", () => {
      const addressOf = (label) =>
        `s_getpc_b64 s[10:11]\n1:\n${major === 12 ? "s_waitcnt_depctr 0xfffe\ns_sext_i32_i16 s11, s11" : ""}
        s_add_u32 s10, s10, ${label}-1b\ns_addc_u32 s11, s11, 0`;
      const body = `v_mov_b32 v1, 0\n${addressOf("f")}\ns_swappc_b64 s[30:31], s[10:11]
        ${present("s_call_b64") ? "s_call_b64 s[30:31], f" : `${addressOf("f")}\ns_swappc_b64 s[30:31], s[10:11]`}
        ${addressOf("far")}\ns_setpc_b64 s[10:11]\n.long -1\nfar:
        s_load_dword s8, s[102:103], 0\ns_and_b32 s8, s8, 4\n${addressOf("table")}\ns_load_dword s8, s[10:11], s8
        s_add_u32 s10, s10, s8\ns_addc_u32 s11, s11, 0\ns_setpc_b64 s[10:11]\ntable:\n.long even-table, odd-table
        even:\nv_xor_b32 v1, 16, v1\nodd:\nv_xor_b32 v1, 32, v1`;
      const after = "f:\nv_add_nc_u32 v1, 3, v1\ns_setpc_b64 s[30:31]";
      expect(
        [3, 7].map((word) => runLanes(body, { ...options, after, threads: 1, memory: [word], outputs: [1] })[0][0]),
      )
        .toEqual([54, 38]);
    });

    test.runIf(present("s_set_gpr_idx_on"))("the instructions for GPR indexing set M0 and what is indexed", () => {
      const body = `${times(4, (k) => `v_mov_b32 v${10 + k}, ${100 + k}\n`).join("")}s_load_dword s8, s[102:103], 0
        s_mov_b32 m0, 0x55555555\ns_set_gpr_idx_on s8, gpr_idx(SRC0)\ns_mov_b32 s20, m0\nv_mov_b32 v1, v10
        s_set_gpr_idx_idx 1\nv_mov_b32 v2, v10\ns_set_gpr_idx_mode gpr_idx(DST)\nv_mov_b32 v10, 9\ns_set_gpr_idx_off
        s_set_gpr_idx_mode gpr_idx(SRC0,SRC1)\nv_mov_b32 v3, v10\nv_mov_b32 v4, s20\nv_mov_b32 v5, m0`;
      expect(runLanes(body, { ...options, threads: 1, memory: [0x103], outputs: [1, 2, 3, 11, 4, 5] }).flat())
        .toEqual([103, 101, 100, 9, 0x55551503, 0x55553501, 0x103]);
    });

    test.runIf(present("s_get_waveid_in_workgroup"))("a wave can ask for its number", () => {
      expect(runLanes("s_get_waveid_in_workgroup s8\nv_mov_b32 v1, s8", { ...options, threads: 96, outputs: [1] })[0])
        .toEqual(times(96, (thread) => Math.floor(thread / waveSize)));
    });

    test.runIf(major === 12)("one wave is first at a split barrier, and a wave need not wait for it", () => {
      const body =
        `ds_write_b32 v255, v0\ns_barrier_signal 0\ns_barrier_signal_isfirst -1\ns_cselect_b32 s8, 1, 0\nv_mov_b32 v1, s8
        v_mov_b32 v2, 0\ns_cbranch_scc0 over\ns_barrier_wait -1\nds_read_b32 v2, v255 offset:256\nover:`;
      const [first, read] = runLanes(body, { ...options, threads: 128, sharedBytes: 512, outputs: [1, 2] });
      expect([first, read]).toEqual([times(128, (k) => +(k < waveSize)), times(128, (k) => k < waveSize ? k + 64 : 0)]);
    });

    test("an abort is an error only where it is reached", () => {
      const body = "s_load_dword s8, s[102:103], 0\ns_cmp_eq_u32 s8, 0\ns_cbranch_scc1 fine\ns_trap 2\n.long -1\nfine:";
      expect(runLanes(body, { ...options, threads: 2, memory: [0], outputs: [0] })[0]).toEqual([0, 1]);
      expect(() => runLanes(body, { ...options, memory: [1], outputs: [] })).toThrow(/trap/);
    });

    test("those for timing and debugging change nothing", () => {
      const body = `v_mov_b32 v1, 0\ns_mov_b32 s8, 5\ns_cmp_eq_u32 s8, 5\n${timing.filter(present).join("\n")}
        ${major >= 11 ? "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)" : ""}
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
        major < 10 ? "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 4), 12" : "s_denorm_mode 12",
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3",
        "s_getreg_b32 s9, hwreg(HW_REG_MODE)\ns_mov_b32 s8, 0\ns_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s8",
        `s_setreg_b32 hwreg(HW_REG_MODE), s9\n${major < 10 ? "" : "s_round_mode 3\ns_round_mode 0"}`,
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

  test.each([
    ["gfx700", "", 0],
    ["gfx700", "flat_load_dword v1, v[2:3] glc", 1],
    ["gfx900", "flat_atomic_add v1, v[2:3], v4 glc", 0],
    ["gfx900", "buffer_wbinvl1_vol", 2],
    ["gfx1030", "flat_load_dword v1, v[2:3] glc", 0],
  ])("on %s, with %j, a wait for all accesses leaves %i fences", (processor, other, count) => {
    expect(fencesOf(`s_waitcnt vmcnt(0)\ns_waitcnt vmcnt(1)\ns_waitcnt lgkmcnt(0)\n${other}`, { processor }))
      .toHaveLength(count);
  });

  test.each([
    ["gfx1030", "s_waitcnt_vscnt null, 0\ns_barrier\nbuffer_gl0_inv", "workgroup"],
    ["gfx1030", "s_waitcnt_vscnt null, 0\ns_barrier\nbuffer_gl1_inv", "device"],
    ["gfx1030", "s_waitcnt_vscnt null, 0\ns_barrier\nflat_load_dword v1, v[2:3] glc", "device"],
    ["gfx1200", "s_wait_storecnt 0\ns_barrier_signal -1\ns_barrier_wait -1\nglobal_inv scope:SCOPE_SE", "workgroup"],
    ["gfx1200", "s_wait_storecnt 0\ns_barrier_signal -1\ns_barrier_wait -1\nglobal_inv scope:SCOPE_DEV", "device"],
  ])("on %s, the wait in %j releases to the %s", (processor, body, scope) => {
    expect(fencesOf(body, { processor })[0]).toBe(Scope[scope]);
  });

  test.each([
    ["gfx803", "s_getreg_b32 s8, hwreg(15)", /hardware register/],
    ["gfx803", "s_mov_b32 flat_scratch_hi, 1\nflat_load_dword v1, v[2:3]", /flat scratch/],
    ["gfx900", "s_mov_b32 flat_scratch_lo, s6\nscratch_load_dword v1, v2, off", /flat scratch/],
    ["gfx900", "s_mov_b64 s[8:9], 0\ns_scratch_load_dword s10, s[8:9], 0", /other lanes/],
    ["gfx900", "s_store_dword s6, s[4:5], 0", /cannot be written/],
    ["gfx900", "s_cbranch_join s6", /not supported/],
    ["gfx1030", "s_sendmsg 3", /not supported/],
    ["gfx1200", "s_barrier_signal 1", /named barriers/],
    ["gfx1200", "s_getreg_b32 s8, hwreg(15)", /hardware register/],
  ])("on %s, %j is refused", (processor, body, message) => {
    expect(problemsOf(body, { processor, privateBytes: 4 })).toMatchObject([{
      message: expect.stringMatching(message),
    }]);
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
    ["buffer_load_format_x v1, off, s[8:11], 0", /cannot be traced/],
  ])("%j is refused", (body, message) => {
    expect(problemsOf(body, { privateBytes: 4 }).map((problem) => problem.message)).toEqual([
      expect.stringMatching(message),
    ]);
  });
});
