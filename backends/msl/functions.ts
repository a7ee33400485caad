/** Prints whole functions: a kernel with the parameters that its body turned out to need, or one that only computes. */
import { dependsOnWave } from "../../ir/analyses/wave_dependence.ts";
import type { Fn } from "../../ir/function.ts";
import { laneCount } from "../../ir/kernel.ts";
import { Scope } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { printBody } from "./body.ts";
import { FunctionWriter, type ModuleWriter } from "./function_writer.ts";
import { typeName } from "./literals.ts";
import { privateWords } from "./memory.ts";
import { type MslBuffer, type MslReflection, simdWidth, threadgroupLimits } from "./reflection.ts";

/** A kernel's text, and the part of its reflection that does not depend on the rest of the module. */
export interface PrintedKernel {
  readonly text: string;
  readonly binding: Pick<
    MslReflection,
    "simdWidth" | "buffers" | "threadgroupMemory" | "threadgroupSize" | "maxThreadgroupSize"
  >;
}

/** Each input that a body may name, with its type and attribute, and what a buffer holds. */
const parameters: readonly (readonly [name: string, type: string, attribute: string, buffer?: MslBuffer])[] = [
  ["arguments", "constant uint*", "buffer(0)", { index: 0, holds: "arguments" }],
  ["shape", "constant uint4&", "buffer(1)", { index: 1, holds: "shape" }],
  ["module_data", "device uchar*", "buffer(2)", { index: 2, holds: "data" }],
  ["tile", "threadgroup uint*", "threadgroup(0)"],
  ["group_id", "uint3", "threadgroup_position_in_grid"],
  ["group_count", "uint3", "threadgroups_per_grid"],
  ["thread_index", "uint", "thread_index_in_threadgroup"],
  ["wave_id", "uint", "simdgroup_index_in_threadgroup"],
  ["lane_id", "uint", "thread_index_in_simdgroup"],
];

function checkKernel(fn: Fn, largest: number): void {
  const { sharedBytes, block } = fn.kernel!, { bytes, threads } = threadgroupLimits;
  if (fn.params.length > 0) {
    throw new Refusal({ fn, message: "a kernel takes its arguments from the argument block, not as parameters" });
  }
  if (sharedBytes > bytes) {
    throw new Refusal({
      fn,
      message: `the kernel has ${sharedBytes} bytes of shared memory, and Metal allows ${bytes}`,
    });
  }
  if (block !== null && largest > threads) {
    throw new Refusal({ fn, message: `the kernel's workgroup needs ${largest} threads, and Metal allows ${threads}` });
  }
}

/** Prints a compute kernel. */
export function printKernel(module: ModuleWriter, fn: Fn, name: string): PrintedKernel {
  const kernel = fn.kernel!,
    [x, y, z] = kernel.block ?? [kernel.maxThreads, 1, 1],
    largest = laneCount(kernel, x * y * z);
  checkKernel(fn, largest);
  const w = new FunctionWriter(module, fn), { inputs } = w, prologue: string[] = [];
  w.coherent = fn.find(Op.fence).some(({ imm }) => imm === Scope.device);
  printBody(w);

  // Metal does not tie `thread_index_in_threadgroup` to the SIMD groups, so a kernel that sees them counts by them.
  const seesWaves = dependsOnWave(fn) || inputs.has("lane_id");
  if (seesWaves && inputs.delete("thread_index")) {
    prologue.push(`  uint thread_index = ${w.input("wave_id")} * ${simdWidth}u + ${w.input("lane_id")};`);
  }
  if (inputs.has("frame")) prologue.push(`  uint frame[${privateWords(kernel)}] = {};`);
  const used = parameters.filter(([input]) => inputs.has(input));
  const list = used.map(([input, type, attribute]) =>
    `\n    ${input === "arguments" && w.argumentsEscape ? "device uint*" : type} ${input} [[${attribute}]]`
  );
  const maxThreadgroupSize = Math.min(largest, threadgroupLimits.threads);
  const head = `[[max_total_threads_per_threadgroup(${maxThreadgroupSize})]]\nkernel void ${name}(${list.join(",")}) {`;
  const tileBytes = Math.max(Math.ceil(kernel.sharedBytes / 16), 1) * 16;
  return {
    text: [head].concat(prologue, w.lines, "}").join("\n"),
    binding: {
      simdWidth: seesWaves ? simdWidth : null,
      buffers: used.flatMap(([, , , buffer]) => buffer ?? []),
      threadgroupMemory: inputs.has("tile") ? { index: 0, bytes: tileBytes } : null,
      threadgroupSize: kernel.block === null ? null : [largest, 1, 1],
      maxThreadgroupSize,
    },
  };
}

/** Prints a function that kernels call. It must give a result from its operands alone, as those of `outline-floats` do. */
export function printFunction(module: ModuleWriter, fn: Fn, name: string): string {
  fn.forEach((inst) => {
    if (inst.op.evaluate !== null || inst.op.terminator || inst.op === Op.phi) return;
    const message = `in Metal a called function only computes, and this one has a \`${inst.op.name}\``;
    throw new Refusal({ message, inst, help: "run `inline` before the back end" });
  });
  const w = new FunctionWriter(module, fn);
  fn.params.forEach((param, i) => w.bind(param, "abcd"[i] ?? `p${i}`));
  const list = fn.params.map((param) => `${typeName[param.type]} ${w.value(param)}`);
  printBody(w);
  return [`static ${typeName[fn.result]} ${name}(${list.join(", ")}) {`].concat(w.lines, "}").join("\n");
}
