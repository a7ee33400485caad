/** The instructions that change no register and no memory, each as a line of assembly that starts with its meaning. */

/** Those that the manuals define as fences, and for whom. */
// deno-fmt-ignore
export const fences = [
  ...[
    "s_waitcnt_vscnt null, 0", "s_wait_storecnt 0", "s_wait_storecnt_dscnt 0", "s_dcache_wb", "s_dcache_wb_vol",
    "s_dcache_inv", "s_dcache_inv_vol", "s_gl1_inv", "buffer_wbinvl1", "buffer_wbinvl1_vol", "buffer_wbl2",
    "buffer_invl2", "buffer_gl1_inv", "buffer_inv sc1", "global_inv scope:SCOPE_DEV", "global_wb scope:SCOPE_SYS",
    "global_wbinv scope:SCOPE_DEV",
  ].map((text) => [text, "device"]),
  ...["buffer_gl0_inv", "buffer_inv sc0", "global_inv scope:SCOPE_SE", "global_wb"].map((text) => [text, "workgroup"]),
];

/** All of them. The branches go to `over`, and are never taken. */
// deno-fmt-ignore
export const timing = [
  ...fences.map(([text]) => text),
  "s_nop 3", "s_waitcnt 0", "s_waitcnt_vmcnt null, 0", "s_waitcnt_expcnt null, 0", "s_waitcnt_lgkmcnt null, 0",
  "s_waitcnt_depctr 0xffe3", "s_wait_idle", "s_clause 1", "s_inst_prefetch 1", "s_icache_inv", "s_sleep 2",
  "s_sleep_var s8", "s_wakeup", "s_setprio 1", "s_version 4", "s_incperflevel 1", "s_decperflevel 1", "s_ttracedata",
  "s_ttracedata_imm 1", "s_atc_probe 7, s[4:5], 0", "s_atc_probe_buffer 7, s[0:3], 0", "ds_nop", "s_delay_alu 1",
  "s_wait_event 0", "s_dcache_discard s[4:5], 0", "s_dcache_discard_x2 s[4:5], 0",
  "s_prefetch_inst s[4:5], 0, s8, 1", "s_prefetch_data s[4:5], 0, s8, 1", "s_buffer_prefetch_data s[0:3], 0, s8, 1",
  "s_prefetch_inst_pc_rel 0, s8, 1", "s_prefetch_data_pc_rel 0, s8, 1",
  ...["load", "sample", "bvh", "exp", "ds", "km", "loadcnt_ds"].map((counter) => `s_wait_${counter}cnt 0`),
  ...["sys", "user", "sys_or_user", "sys_and_user"].map((kind) => `s_cbranch_cdbg${kind} over`),
];
