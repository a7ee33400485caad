/** Writes large kernels of the kinds of code that compilers make: masked `if`s, divergent loops and uniform branches. */
import { execFileSync } from "node:child_process";

/** Instructions that keep every value alive: arithmetic, compares, selects, and a load and a store in each run. */
function straightLine(count: number, seed: number): string[] {
  const v = (n: number): string => `v${4 + (seed * 7 + n) % 40}`;
  return Array.from({ length: count }, (_, i) => {
    const [d, a, b] = [v(i), v(i + 39), v(i + 11)];
    if (i % 25 === 7) return `global_load_dword ${d}, v1, s[0:1] offset:${(seed + i) % 500 * 4}`;
    if (i % 25 === 24) return `global_store_dword v1, ${a}, s[2:3] offset:${(seed + i) % 500 * 4}`;
    return [
      `v_add3_u32 ${d}, ${d}, ${a}, ${b}`,
      `v_fmac_f32 ${d}, ${a}, ${b}`,
      `v_xor_b32 ${d}, ${a}, ${d}`,
      `v_cmp_lt_u32 vcc_lo, ${a}, ${d}`,
      `v_cndmask_b32 ${d}, ${v(i + 39)}, ${d}, vcc_lo`,
      `v_lshl_add_u32 ${d}, ${d}, 3, ${a}`,
      `v_mul_f32 ${d}, ${d}, ${a}`,
      `v_add_nc_u32 ${d}, s6, ${d}`,
    ][i % 8];
  });
}

/** A construct with one branch, of about `length` instructions. */
function construct(index: number, length: number): string[] {
  const label = `.L${index}`, body = straightLine(length - 6, index), test = `v${4 + index % 40}`;
  if (index % 8 === 3) {
    const leave = [`v_cmp_lt_u32 vcc_lo, ${test}, v0`, "s_or_b32 s9, vcc_lo, s9", "s_andn2_b32 exec_lo, exec_lo, s9"];
    return [
      "s_mov_b32 s9, 0",
      `${label}:`,
      ...body,
      ...leave,
      `s_cbranch_execnz ${label}`,
      "s_or_b32 exec_lo, exec_lo, s9",
    ];
  }
  const wait = ["s_waitcnt vmcnt(0)", "s_waitcnt lgkmcnt(0)"];
  if (index % 4 === 1) {
    return [
      "s_add_i32 s7, s7, s6",
      `s_cmp_lt_u32 s7, ${index}`,
      `s_cbranch_scc1 ${label}`,
      ...body,
      ...wait,
      `${label}:`,
      "s_nop 0",
    ];
  }
  const enter = [`v_cmp_gt_u32 vcc_lo, ${test}, v0`, "s_and_saveexec_b32 s8, vcc_lo", `s_cbranch_execz ${label}`];
  return [...enter, ...body, ...wait, `${label}:`, "s_or_b32 exec_lo, exec_lo, s8"];
}

/** Assembles a gfx1030 kernel with this many instructions and branches into the file `path`. */
export function writeLargeKernel(path: string, instructions: number, branches: number): void {
  const start = ["s_load_dwordx4 s[0:3], s[4:5], 0", "s_mov_b32 s7, 0", "v_lshlrev_b32 v1, 2, v0"];
  const registers = Array.from({ length: 40 }, (_, i) => `v_add_nc_u32 v${4 + i}, ${i}, v0`);
  const body = Array.from({ length: branches }, (_, i) => construct(i, Math.round(instructions / branches)).join("\n"));
  const input = `.text
    .globl large
    .p2align 8
    .type large,@function
    large:
    ${[...start, ...registers, ...body].join("\n")}
    s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel large
      .amdhsa_next_free_vgpr 48
      .amdhsa_next_free_sgpr 16
      .amdhsa_wavefront_size32 1
      .amdhsa_float_denorm_mode_32 3
      .amdhsa_user_sgpr_private_segment_buffer 1
      .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .end_amdhsa_kernel\n`;
  execFileSync("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-filetype=obj", "-o", path], { input });
}
