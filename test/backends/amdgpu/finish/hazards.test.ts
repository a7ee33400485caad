import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hazardFree, loadsAwaited } from "../../../../backends/amdgpu/finish.ts";
import { avoidHazards } from "../../../../backends/amdgpu/finish/hazards.ts";
import type { WaveSize } from "../../../../isa/amd/instruction.ts";
import { corpusPath, runOn } from "../../../isa/amd/llvm_tools.ts";
import { describeWith } from "../../../judges.ts";
import { assemblePrograms, linesOf, programsIn } from "./foreign_code.ts";

const DPP = "v_mov_b32 v0, v1; v_mov_b32 v2, v0 row_shr:1";
const LANE_SELECT = "v_readfirstlane_b32 s0, v1; v_readlane_b32 s1, v2, s0";
const BUFFER = "v_readfirstlane_b32 s0, v1; buffer_load_dword v0, off, s[4:7], s0";
const PERMLANE = "v_cmpx_eq_u32 v0, v1; s_mov_b32 s0, 0; v_permlane16_b32 v2, v3, s4, s5";

/** By target, code and what must be put in it. */
const CASES: [string, WaveSize, [string, string][]][] = [
  ["gfx900", 64, [
    [DPP, "s_nop 1"],
    [LANE_SELECT, "s_nop 3"],
    [BUFFER, "s_nop 4"],
    ["v_readfirstlane_b32 s0, v1; s_cbranch_scc1 1f; s_nop 7; 1:; buffer_load_dword v0, off, s[4:7], s0", "s_nop 3"],
    ["1:; v_mov_b32 v2, v0 row_shr:1; v_mov_b32 v0, v1; s_cbranch_scc1 1b", "s_nop 0"],
    ["v_cmp_eq_u32 vcc, v0, v1; v_mov_b32 v5, 0; v_div_fmas_f32 v0, v1, v2, v3", "s_nop 2"],
    ["v_cmpx_eq_u32 vcc, v0, v1; v_mov_b32 v2, v3 row_shr:1", "s_nop 4"],
    ["global_store_dwordx3 v[0:1], v[4:6], off; v_mov_b32 v6, 0", "s_nop 0"],
    ["global_store_dwordx2 v[0:1], v[4:5], off; v_mov_b32 v5, 0", ""],
    ["s_setreg_b32 hwreg(HW_REG_MODE), s0; s_getreg_b32 s1, hwreg(HW_REG_MODE)", "s_nop 1"],
    ["s_mov_b32 m0, 0; s_movrels_b32 s1, s2", "s_nop 0"],
    ["global_load_dword v4, v[0:1], off; global_load_dword v0, v[2:3], off", "s_nop 0"],
    ["global_load_dword v4, v[0:1], off; global_load_dword v5, v[2:3], off", ""],
  ]],
  ["gfx1030", 32, [
    [DPP, ""],
    [LANE_SELECT, ""],
    [BUFFER, ""],
    ["global_atomic_fmax v[0:1], v2, off; s_denorm_mode 15", "s_nop 2"],
  ]],
  ["gfx1100", 32, [
    [
      "v_rcp_f32 v0, v1; s_cbranch_scc1 1f; v_mov_b32 v5, 0; 1:; v_add_f32 v2, v0, v0",
      "s_waitcnt_depctr depctr_va_vdst(0)",
    ],
    [`v_rcp_f32 v0, v1; ${"v_mov_b32 v5, 0;".repeat(5)} v_add_f32 v2, v0, v0`, "s_waitcnt_depctr depctr_va_vdst(0)"],
    [
      "ds_store_b32 v0, v1; lds_param_load v1, attr0.x wait_vdst:15",
      "s_waitcnt_depctr depctr_vm_vsrc(0); lds_param_load v1, attr0.x wait_vdst:0",
    ],
    ["v_mov_b32 v0, v1; lds_param_load v1, attr0.x wait_vdst:1", "lds_param_load v1, attr0.x wait_vdst:0"],
    [`v_rcp_f32 v0, v1; ${"v_mov_b32 v5, 0;".repeat(6)} v_add_f32 v2, v0, v0`, ""],
    [PERMLANE, "v_mov_b32_e32 v3, v3"],
  ]],
  ["gfx1100", 64, [
    [
      "v_mov_b32 v0, 0; s_mov_b64 exec, s[0:1]; v_mov_b32 v1, 0; v_add_f32 v2, v0, v1",
      "s_waitcnt_depctr depctr_va_vdst(0)",
    ],
    ["v_cndmask_b32 v0, v1, v2, s[2:3]; s_mov_b32 s3, 0; s_mov_b32 s4, s3", "s_waitcnt_depctr depctr_sa_sdst(0)"],
  ]],
  ["gfx1200", 32, [
    ["v_mov_b32 v0, s2; s_mov_b32 s3, 0; s_mov_b32 s4, s3", "s_wait_alu depctr_sa_sdst(0)"],
    ["s_mov_b32 s3, 0; v_mov_b32 v0, s3", ""],
    [
      "1:; v_cmp_eq_u32 vcc_lo, v0, v1; v_cndmask_b32 v0, v1, v2, vcc_lo; s_cbranch_scc1 1b",
      "s_wait_alu depctr_va_vcc(0)",
    ],
    ["v_mov_b32 v0, s2; v_readfirstlane_b32 s2, v1; v_mov_b32 v0, s2", "s_wait_alu depctr_va_sdst(0)"],
    [PERMLANE, "v_mov_b32_e32 v3, v3"],
  ]],
];

describeWith(["llvm-mc-22"], "hazards", () => {
  test.each(CASES)("of %s in wave %i are found and removed, across blocks too", (target, waveSize, cases) => {
    assemblePrograms(cases.map(([code]) => code), target, waveSize).forEach((program, index) => {
      const [code, wanted] = cases[index], before = linesOf(program);
      expect(hazardFree.check(program), code).toHaveLength(wanted === "" ? 0 : 1);
      avoidHazards(program);
      expect(linesOf(program).filter((line) => !before.includes(line)).join("; "), code).toBe(wanted);
      expect(hazardFree.check(program), code).toEqual([]);
      const nop = program.blocks.flatMap(({ body }) => body).findLast(({ opcode }) => opcode.name === "s_nop");
      if (!nop?.simm16) return;
      nop.simm16--;
      expect(hazardFree.check(program), `${code}, with one wait state less`).toHaveLength(1);
    });
  });
});

describeWith(["llc-22"], "the checkers of waits and hazards", () => {
  const source = readFileSync(corpusPath("float/amdgcn.ll"), "utf8").replace(/"target-(cpu|features)"="[^"]*"/g, "");

  test.each(CASES)("accept llc's code for %s in wave %i, and miss what it put there", (target, waveSize) => {
    const options = [
      `-mcpu=${target}`,
      `-mattr=+wavefrontsize${waveSize}`,
      "-amdgpu-enable-vopd=0",
      "-O1",
      "-filetype=obj",
    ];
    let removed = 0, missed = 0;
    for (const program of programsIn(runOn(source, "llc-22", ...options, "-o", "out"), waveSize)) {
      const faults = () => [...loadsAwaited.check(program), ...hazardFree.check(program)];
      expect(faults()).toEqual([]);
      for (const block of program.blocks) {
        const { body } = block;
        for (const guard of body.filter(({ opcode }) => /^s_(wait|nop)/.test(opcode.name))) {
          block.body = body.filter((inst) => inst !== guard);
          removed++;
          if (faults().length > 0) missed++;
        }
        block.body = body;
      }
    }
    // LLVM has some waits that a later one makes needless.
    expect(removed).toBeGreaterThan(30);
    expect(missed / removed).toBeGreaterThan(0.7);
  }, 60_000);
});
