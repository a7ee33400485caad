/** Turns AMD assembly into kernels with `llvm-mc`, and runs them. Tests that use it need the judge `llvm-mc-22`. */
import { execFileSync } from "node:child_process";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { gcn } from "../../../frontends/gcn/mod.ts";
import type { Module } from "../../../ir/module.ts";
import { generationOf } from "../../../isa/amd/generation.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { dominance } from "../../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../../pipeline/invariants/well_formed.ts";
import type { Pass } from "../../../pipeline/plugin.ts";
import { judge } from "../../judges.ts";
import { runChecked } from "../../programs.ts";
import { majorOf, respell, waveSizesOf } from "./dialect.ts";

export interface KernelOptions {
  /** By default gfx1030. The assembly goes through `respell`. */
  processor?: string;
  /** By default 32, or 64 before gfx10. */
  waveSize?: 32 | 64;
  sharedBytes?: number;
  privateBytes?: number;
  /** More `.amdhsa_` directives without that prefix, such as `{ ieee_mode: 0, float_denorm_mode_32: 0 }`. */
  directives?: Record<string, number>;
  /** Assembly after the kernel: functions and data. */
  after?: string;
}

const waveSizeOf = ({ processor = "gfx1030", waveSize }: KernelOptions) => waveSize ?? waveSizesOf(processor)[0];

/**
 * A code object with the kernel `test`. It starts with the address of its arguments in s[4:5], the workgroup's x in s6
 * (ttmp9 on gfx12) and the thread's x in v0. Unless scratch is architected it has the scratch descriptor in s[0:3] and the scratch offset
 * in s7. It keeps denormals.
 */
export function assemble(body: string, options: KernelOptions = {}): Uint8Array {
  const { processor = "gfx1030", sharedBytes = 0, privateBytes = 0, after = "" } = options;
  const major = majorOf(processor), waveSize = waveSizeOf(options), [name, ...features] = processor.split(":");
  const { accumulators, flatScratch } = generationOf(processor)!;
  const directives = {
    next_free_vgpr: accumulators === "unified" ? 512 : 256,
    next_free_sgpr: major < 10 ? 96 : 106,
    ...accumulators === "unified" && { accum_offset: 256 },
    ...major >= 10 && { wavefront_size32: +(waveSize === 32) },
    ...flatScratch !== "architected"
      ? { user_sgpr_private_segment_buffer: 1, system_sgpr_private_segment_wavefront_offset: 1 }
      : { user_sgpr_dispatch_ptr: 1, user_sgpr_queue_ptr: 1, enable_private_segment: 1 },
    user_sgpr_kernarg_segment_ptr: 1,
    group_segment_fixed_size: sharedBytes,
    private_segment_fixed_size: privateBytes,
    float_denorm_mode_32: 3,
    ...options.directives,
  };
  const code = respell(`${body}\ns_endpgm\n${after}`, processor);
  const input = `.text\n.globl test\n.p2align 8\n.type test,@function\ntest:\n${code}
    .rodata\n.p2align 6\n.amdhsa_kernel test
    ${Object.entries(directives).map(([name, value]) => `.amdhsa_${name} ${value}`).join("\n")}
    .end_amdhsa_kernel\n`;
  const attributes = [`+wavefrontsize${waveSize}`, ...features.map((feature) => feature.at(-1) + feature.slice(0, -1))];
  const flags = ["-triple=amdgcn-amd-amdhsa", `-mcpu=${name}`, `-mattr=${attributes}`, "-filetype=obj"];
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

/**
 * The kernel and launch of {@link runLanes}. Its own code uses s[96:105] and v[254:255], and restores EXEC. Before gfx9
 * it sets M0 to all ones, which lifts the limit on shared memory.
 */
export function laneKernel(body: string, options: LaneOptions) {
  const { inputs = [], outputs, processor = "gfx1030", memory = [0] } = options, waveSize = waveSizeOf(options);
  const threads = options.threads ?? inputs[0]?.length ?? waveSize;
  const [move, saved, exec] = waveSize === 32 ? ["s_mov_b32", "s104", "exec_lo"] : ["s_mov_b64", "s[104:105]", "exec"];
  const address = (row: number) => `v_add_nc_u32 v254, ${row * threads * 4}, v255`;
  const bytes = assemble(
    [
      "s_load_dwordx4 s[96:99], s[4:5], 0\ns_load_dwordx2 s[102:103], s[4:5], 16\nv_lshlrev_b32 v255, 2, v0",
      `${move} ${saved}, ${exec}`,
      ...majorOf(processor) < 9 ? ["s_mov_b32 m0, -1"] : [],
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

/** The interpreter's errors hold IR, which is too deep for vitest to send between processes. */
function interpretPlainly(module: Module, launch) {
  try {
    return interpret(module, launch);
  } catch (error) {
    throw new Error(error.message);
  }
}

/** Runs assembly in one workgroup on the interpreter. Gives `[output][thread]`, unsigned, and then the memory. */
export function runLanes(body: string, options: LaneOptions): number[][] {
  const { bytes, threads, launch } = laneKernel(body, options);
  const host = { ...defaultHost, subgroupSize: options.subgroupSize ?? 32 };
  const buffers = interpretPlainly(lift(bytes, options.passes, host), launch);
  const words = (index: number) => [...new Uint32Array(buffers.get(index)!.slice().buffer)];
  const all = words(1), rows = options.outputs.map((_, k) => all.slice(k * threads, (k + 1) * threads));
  return options.memory === undefined ? rows : [...rows, words(2)];
}
