/** Prints whole functions: a kernel with the parameters that its body turned out to need, or one that only computes. */
import { dependsOnWave } from "../../ir/analyses/wave_dependence.ts";
import type { Fn } from "../../ir/function.ts";
import { laneCount } from "../../ir/kernel.ts";
import { Scope } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { printBody } from "./body.ts";
import { FunctionWriter, type ModuleWriter } from "./function_writer.ts";
import { Textures } from "./images.ts";
import { typeName } from "./literals.ts";
import { privateWords } from "./memory.ts";
import { type MslBuffer, type MslReflection, simdWidth, threadgroupLimits } from "./reflection.ts";
import { beginStage, stageParameters } from "./stage.ts";

/** A kernel's text, and the part of its reflection that does not depend on the rest of the module. */
export interface PrintedKernel {
  readonly text: string;
  readonly binding: Pick<
    MslReflection,
    "simdWidth" | "buffers" | "threadgroupMemory" | "threadgroupSize" | "maxThreadgroupSize" | "stage" | "bindings"
  >;
}

/** Each input that a body may name, with its type and attribute, and what a buffer holds. */
const parameters: readonly (readonly [name: string, type: string, attribute: string, buffer?: MslBuffer])[] = [
  ["arguments", "constant uint*", "buffer(0)", { index: 0, holds: "arguments" }],
  ["shape", "constant uint4&", "buffer(1)", { index: 1, holds: "shape" }],
  ["draw", "constant uint2&", "buffer(1)", { index: 1, holds: "draw" }],
  ["module_data", "device uchar*", "buffer(2)", { index: 2, holds: "data" }],
  ["tile", "threadgroup uint*", "threadgroup(0)"],
  ["group_id", "uint3", "threadgroup_position_in_grid"],
  ["group_count", "uint3", "threadgroups_per_grid"],
  ["thread_index", "uint", "thread_index_in_threadgroup"],
  ["wave_id", "uint", "simdgroup_index_in_threadgroup"],
  ["lane_id", "uint", "thread_index_in_simdgroup"],
  ...stageParameters,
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

/** The parameters that a printed body has named, as an entry point lists them, and the part of its reflection for them. */
function parametersOf(w: FunctionWriter, ...first: string[]): [string, Pick<MslReflection, "buffers" | "bindings">] {
  const used = parameters.filter(([input]) => w.inputs.has(input)), { textures } = w;
  const list = used.map(([input, type, attribute]) =>
    `${input === "arguments" && w.argumentsEscape ? "device uint*" : type} ${input} [[${attribute}]]`
  );
  return [
    [...first, ...list, ...textures?.parameters ?? []].map((text) => `\n    ${text}`).join(","),
    { buffers: used.flatMap(([, , , buffer]) => buffer ?? []), ...textures && { bindings: textures.bindings } },
  ];
}

function frameOf(w: FunctionWriter): string[] {
  return w.inputs.has("frame") ? [`  uint frame[${privateWords(w.fn.kernel!)}] = {};`] : [];
}

function structureOf(name: string, members: readonly string[]): string[] {
  return members.length === 0 ? [] : [`struct ${name} {`, ...members.map((member) => `  ${member};`), "};", ""];
}

function printStage(w: FunctionWriter, name: string): PrintedKernel {
  const sides = beginStage(w), { inputMembers, outputMembers } = sides, { kind, earlyTests } = sides.interface;
  printBody(w);
  const [list, bound] = parametersOf(w, ...inputMembers.length > 0 ? [`${name}_in in [[stage_in]]`] : []);
  const returns = outputMembers.length > 0,
    flags = ["began_as_helper", "is_helper"].filter((flag) => w.inputs.has(flag));
  const text = [
    ...structureOf(`${name}_in`, inputMembers),
    ...structureOf(`${name}_out`, outputMembers),
    `${earlyTests ? "[[early_fragment_tests]]\n" : ""}${kind} ${returns ? `${name}_out` : "void"} ${name}(${list}) {`,
    ...returns ? [`  ${name}_out out = {};`] : [],
    ...flags.map((flag) => `  bool ${flag} = simd_is_helper_thread();`),
    ...frameOf(w),
  ].concat(w.lines, returns ? ["  return out;", "}"] : "}").join("\n");
  const noThreadgroup = { simdWidth: null, threadgroupMemory: null, threadgroupSize: null, maxThreadgroupSize: 0 };
  return { text, binding: { ...noThreadgroup, ...bound, stage: sides.interface } };
}

/** Prints a compute kernel or a stage. */
export function printKernel(module: ModuleWriter, fn: Fn, name: string): PrintedKernel {
  const kernel = fn.kernel!,
    [x, y, z] = kernel.block ?? [kernel.maxThreads, 1, 1],
    largest = laneCount(kernel, x * y * z);
  checkKernel(fn, largest);
  const w = new FunctionWriter(module, fn), { inputs } = w, prologue: string[] = [];
  w.coherent = fn.find(Op.fence).some(({ imm }) => imm === Scope.device);
  if (kernel.resources !== undefined) w.textures = new Textures(fn);
  if (kernel.stage !== undefined) return printStage(w, name);
  printBody(w);

  // Metal does not tie `thread_index_in_threadgroup` to the SIMD groups, so a kernel that sees them counts by them.
  const seesWaves = dependsOnWave(fn) || inputs.has("lane_id");
  if (seesWaves && inputs.delete("thread_index")) {
    prologue.push(`  uint thread_index = ${w.input("wave_id")} * ${simdWidth}u + ${w.input("lane_id")};`);
  }
  const [list, bound] = parametersOf(w), maxThreadgroupSize = Math.min(largest, threadgroupLimits.threads);
  const head = `[[max_total_threads_per_threadgroup(${maxThreadgroupSize})]]\nkernel void ${name}(${list}) {`;
  const tileBytes = Math.max(Math.ceil(kernel.sharedBytes / 16), 1) * 16;
  return {
    text: [head].concat(prologue, frameOf(w), w.lines, "}").join("\n"),
    binding: {
      simdWidth: seesWaves ? simdWidth : null,
      ...bound,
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
