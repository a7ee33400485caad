/** Runs LLVM functions under `lli`, and wraps each in a kernel whose launch expects what `lli` computed. */
import { execFileSync } from "node:child_process";
import type { LaunchSource } from "../../mod.ts";
import { judge, lliFeatures } from "../judges.ts";
import { Random } from "../random.ts";
import { inputBytes } from "./random_llvm.ts";

/** A function `void @name(ptr %in, ptr %out)` that writes `words` words, an even number. */
export interface Twin {
  readonly name: string;
  readonly text: string;
  readonly words: number;
}

const threads = 5;

/** Little-endian 64-bit CPUs agree on this much. */
const layout = "e-i64:64-i128:128";

const declarations = `
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)`;

/** The C library may lack the conversions to bfloat. Adding and taking away a large number rounds at the right place. */
const bfloatRuntime = `
define bfloat @__truncdfbf2(double %x) {
  %bits = bitcast double %x to i64
  %exponent = and i64 %bits, u0x7FF0000000000000
  %low = call i64 @llvm.umax.i64(i64 %exponent, i64 u0x3810000000000000)
  %clamped = call i64 @llvm.umin.i64(i64 %low, i64 u0x4800000000000000)
  %raised = add i64 %clamped, u0x02D8000000000000
  %large = bitcast i64 %raised to double
  %sum = fadd double %x, %large
  %rounded = fsub double %sum, %large
  %signed = call double @llvm.copysign.f64(double %rounded, double %x)
  %single = fptrunc double %signed to float
  %halves = bitcast float %single to <2 x i16>
  %high = extractelement <2 x i16> %halves, i32 1
  %result = bitcast i16 %high to bfloat
  ret bfloat %result
}
define bfloat @__truncsfbf2(float %x) {
  %wide = fpext float %x to double
  %result = call bfloat @__truncdfbf2(double %wide)
  ret bfloat %result
}`;

const call = ({ name, words }: Twin, thread: string | number, input: string, output: string, id = "") => `
  %in${id} = getelementptr [${inputBytes} x i8], ptr ${input}, i32 ${thread}
  %out${id} = getelementptr [${words} x i32], ptr ${output}, i32 ${thread}
  call void @${name}(ptr %in${id}, ptr %out${id})`;

function resultsOnCpu(twins: readonly Twin[], noise: readonly number[]): Uint32Array {
  const buffers = twins.map(({ name, words }) =>
    `@${name}.out = global [${threads * words} x i32] zeroinitializer, align 8`
  );
  const runs = twins.map((twin, n) =>
    Array.from({ length: threads }, (_, t) => call(twin, t, "@noise", `@${twin.name}.out`, `${n}.${t}`)).join("") +
    `\n  call i64 @write(i32 1, ptr @${twin.name}.out, i64 ${4 * threads * twin.words})`
  );
  const input = [
    `@noise = constant [${noise.length} x i32] [${noise.map((word) => `i32 ${word | 0}`)}], align 8`,
    ...buffers,
    bfloatRuntime,
    declarations,
    "declare i64 @write(i32, ptr, i64)",
    ...twins.map(({ text }) => text),
    `define i32 @main() {${runs.join("")}\n  ret i32 0\n}`,
  ].join("\n");
  const flags = ["-O0", "-fast-isel=0", lliFeatures, "-"];
  const bytes = execFileSync(judge("lli-22")!, flags, { input, maxBuffer: 1 << 28, timeout: 60_000 });
  return new Uint32Array(new Uint8Array(bytes).buffer);
}

/** A module that names no target, and a launch for each of its kernels. */
export function twinsOf(twins: readonly Twin[]): { text: string; launches: LaunchSource[] } {
  const random = new Random(1), data = Array.from({ length: threads * inputBytes / 4 }, () => random.word());
  const results = resultsOnCpu(twins, data);
  let start = 0;
  const launches = twins.map(({ name, words }) => {
    const length = threads * words, expect = [...results.subarray(start, start += length)];
    const args = [{ type: "u32[]", data }, { type: "u32[]", length, expect }];
    return { name, content: { kernel: `${name}.kernel`, grid: [1], block: [threads], args } };
  });
  const kernels = twins.map((twin) =>
    `${twin.text}
define ptx_kernel void @${twin.name}.kernel(ptr %input, ptr %output) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()${call(twin, "%thread", "%input", "%output")}
  ret void
}`
  );
  const header = [`target datalayout = "${layout}"`, declarations, "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()"];
  return { text: [...header, ...kernels].join("\n"), launches };
}
