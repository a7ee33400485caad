/** Turns AMD assembly into kernels with `llvm-mc`, and runs them. Tests that use it need the judge `llvm-mc-22`. */
import { execFileSync } from "node:child_process";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { gcn } from "../../../frontends/gcn/mod.ts";
import type { Module } from "../../../ir/module.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { dominance } from "../../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../../pipeline/invariants/well_formed.ts";
import type { Pass } from "../../../pipeline/plugin.ts";
import { judge } from "../../judges.ts";
import { runChecked } from "../../programs.ts";

export interface KernelOptions {
  waveSize?: 32 | 64;
  sharedBytes?: number;
  privateBytes?: number;
  /** More `.amdhsa_` directives without that prefix, such as `{ ieee_mode: 0, float_denorm_mode_32: 0 }`. */
  directives?: Record<string, number>;
  /** Assembly after the kernel: functions and data. */
  after?: string;
}

/**
 * A code object with the kernel `test`. It starts with the scratch descriptor in s[0:3], the address of its arguments
 * in s[4:5], the workgroup's x in s6, the scratch offset in s7, and the thread's x in v0. It keeps denormals.
 */
export function assemble(body: string, options: KernelOptions = {}): Uint8Array {
  const { waveSize = 32, sharedBytes = 0, privateBytes = 0, after = "" } = options;
  const directives = {
    next_free_vgpr: 256,
    next_free_sgpr: 106,
    wavefront_size32: +(waveSize === 32),
    user_sgpr_private_segment_buffer: 1,
    user_sgpr_kernarg_segment_ptr: 1,
    system_sgpr_private_segment_wavefront_offset: 1,
    group_segment_fixed_size: sharedBytes,
    private_segment_fixed_size: privateBytes,
    float_denorm_mode_32: 3,
    ...options.directives,
  };
  const input = `.text\n.globl test\n.p2align 8\n.type test,@function\ntest:\n${body}\ns_endpgm\n${after}
    .rodata\n.p2align 6\n.amdhsa_kernel test
    ${Object.entries(directives).map(([name, value]) => `.amdhsa_${name} ${value}`).join("\n")}
    .end_amdhsa_kernel\n`;
  const flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1030", `-mattr=+wavefrontsize${waveSize}`, "-filetype=obj"];
  return new Uint8Array(execFileSync(judge("llvm-mc-22")!, flags, { input, maxBuffer: 1 << 28 }));
}

/** Lifts a code object's kernel, checks the IR, and runs some passes on it. */
export function lift(bytes: Uint8Array, passes: readonly Pass[] = [], host = defaultHost, kernel = "test"): Module {
  const context = { host, warn() {} }, module = gcn().open({ name: "test.o", bytes }).load([kernel], context);
  for (const invariant of [wellFormed, dominance]) {
    const [problem] = invariant.check(module.functions[0], { ...context, module });
    if (problem) throw new Error(`the lifted IR breaks ${invariant.name}: ${problem.message}`);
  }
  runChecked(module, passes, host);
  return module;
}

/** Where `runLanes` puts its inputs and takes its outputs. */
export interface LaneOptions extends KernelOptions {
  /** The threads in the one workgroup; by default the length of the inputs, or else one wave. */
  threads?: number;
  /** `inputs[k][thread]` is loaded into v(k + 1). */
  inputs?: readonly (readonly number[])[];
  /** The vector registers to store afterwards, by number. */
  outputs: readonly number[];
  /** The contents of a buffer whose address is in s[102:103]. */
  memory?: readonly number[];
  passes?: readonly Pass[];
  subgroupSize?: number;
}

/** The kernel and launch of {@link runLanes}. Its own code uses s[96:105] and v[254:255], and restores EXEC. */
export function laneKernel(body: string, options: LaneOptions) {
  const { inputs = [], outputs, waveSize = 32, memory = [0] } = options;
  const threads = options.threads ?? inputs[0]?.length ?? waveSize;
  const [move, saved, exec] = waveSize === 32 ? ["s_mov_b32", "s104", "exec_lo"] : ["s_mov_b64", "s[104:105]", "exec"];
  const address = (row: number) => `v_add_nc_u32 v254, ${row * threads * 4}, v255`;
  const bytes = assemble(
    [
      "s_load_dwordx4 s[96:99], s[4:5], 0\ns_load_dwordx2 s[102:103], s[4:5], 16\nv_lshlrev_b32 v255, 2, v0",
      `${move} ${saved}, ${exec}`,
      ...inputs.map((_, k) => `${address(k)}\nglobal_load_dword v${k + 1}, v254, s[96:97]`),
      body,
      `${move} ${exec}, ${saved}`,
      ...outputs.map((register, k) => `${address(k)}\nglobal_store_dword v254, v${register}, s[98:99]`),
    ].join("\n"),
    options,
  );
  const words = (data: readonly number[]) => ({ type: "u32[]", data: data.map((word) => word >>> 0) });
  const args = [words([...inputs.flat(), 0]), { type: "u32[]", length: outputs.length * threads + 1 }, words(memory)];
  return { bytes, threads, launch: decodeLaunch({ grid: [1], block: [threads], args }) };
}

/** Runs assembly in one workgroup on the interpreter. Gives `[output][thread]`, unsigned, and then the memory. */
export function runLanes(body: string, options: LaneOptions): number[][] {
  const { bytes, threads, launch } = laneKernel(body, options);
  const host = { ...defaultHost, subgroupSize: options.subgroupSize ?? 32 };
  const buffers = interpret(lift(bytes, options.passes, host), launch);
  const words = (index: number) => [...new Uint32Array(buffers.get(index)!.slice().buffer)];
  const all = words(1), rows = options.outputs.map((_, k) => all.slice(k * threads, (k + 1) * threads));
  return options.memory === undefined ? rows : [...rows, words(2)];
}
