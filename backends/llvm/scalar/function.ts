/** Prints one scalar function: its blocks in the order of reconvergence, and what LLVM must know about a kernel. */
import { accessesTo } from "../../../ir/accesses.ts";
import { loops } from "../../../ir/analyses/loops.ts";
import type { Block } from "../../../ir/block.ts";
import type { Fn } from "../../../ir/function.ts";
import { printType } from "../../../ir/general/print/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { Kernel } from "../../../ir/kernel.ts";
import { Space } from "../../../ir/memory.ts";
import { byOp, Op } from "../../../ir/ops.ts";
import { alignUp } from "../../../isa/elf.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { blockLayout } from "./arguments.ts";
import { printComputation } from "./arithmetic.ts";
import { isPadded, lanePrinters, needsWaveSize } from "./lanes.ts";
import { memoryPrinters } from "./memory.ts";
import { type Incoming, integer, type Printer, printPhi, type Shared, Writer } from "./writer.ts";
import { Type } from "../../../ir/types.ts";

/** What the hardware allows a workgroup. */
export const maxThreads = 1024;

const labelOf = (block: Block): string => `b${block.id}`;

const printers = byOp<Printer>({
  ...lanePrinters,
  ...memoryPrinters,
  call: (w, inst) => {
    const operands = Array.from({ length: inst.operandCount }, (_, i) => w.value(inst.operand(i)));
    return w.call(inst.type, w.shared.functionNames[inst.imm], operands);
  },
  jump: (w, { block }) => w.put(`br label %${labelOf(block!.successors[0])}`),
  branch: (w, { a, block }) =>
    w.put(`br ${w.value(a)}, ${block!.successors.map((to) => `label %${labelOf(to)}`).join(", ")}`),
  return: (w, inst) => w.put(`ret ${inst.operandCount === 0 ? "void" : w.value(inst.operand(0))}`),
});

/** The instructions of a function that need what only a kernel knows: its launch, its wave or its private memory. */
function kernelOnly(fn: Fn): Inst[] {
  const places = [Op.arguments, Op.slot, Op.groupSize, Op.threadIndex, Op.threadId, Op.threadLive, Op.laneId];
  return [
    ...fn.find(...places, Op.ballot, Op.any, Op.shuffle, Op.demote),
    ...accessesTo(fn, Space.private, Space.generic),
  ];
}

function kernelFault(fn: Fn, kernel: Kernel): string | null {
  const { waveSize, padding, threadsPerLane, block } = kernel;
  if (threadsPerLane !== 1) return "the kernel has been fitted to a host with another wave size";
  if (waveSize !== 32 && waveSize !== 64 && needsWaveSize(fn, kernel)) {
    return `the kernel needs waves of ${waveSize} lanes, and AMD GPUs have 32 or 64`;
  }
  if (isPadded(kernel) && padding !== waveSize) {
    return `a workgroup can be padded to whole waves only, not to ${padding} lanes`;
  }
  const tooLarge = block !== null && block[0] * block[1] * block[2] > maxThreads;
  return tooLarge ? `a workgroup can have at most ${maxThreads} threads` : null;
}

function printBlocks(w: Writer): void {
  const { fn, body, values } = w, { order } = loops(fn), phis: [phi: Inst, line: number][] = [];
  /** By block id, the label under which it ended, which is what a successor's phi must name. */
  const ends: (string | undefined)[] = new Array(fn.blocks.length);
  for (const block of order) {
    w.begin(labelOf(block));
    for (let inst = block.first; inst !== null; inst = inst.next) {
      fn.focus = inst;
      if (inst.op === Op.phi) {
        values[inst.id] = w.fresh(inst.type);
        phis.push([inst, body.push("") - 1]);
      } else values[inst.id] = (printers[inst.op.id] ?? printComputation)(w, inst) ?? undefined;
    }
    ends[block.id] = w.label;
  }
  for (const [phi, line] of phis) {
    const incoming = phi.block!.predecessors.flatMap(({ id }, i): Incoming[] =>
      ends[id] === undefined ? [] : [[w.value(phi.operand(i)), ends[id]]]
    );
    body[line] = `  ${w.value(phi).text} = ${printPhi(incoming)}`;
  }
}

/** The services of an HSA runtime that no op needs. */
const unusedInputs = [
  "completion-action",
  "default-queue",
  "dispatch-id",
  "heap-ptr",
  "hostcall-ptr",
  "multigrid-sync-arg",
];

function kernelAttributes(w: Writer): string {
  const { fn, kernel, called } = w, { block, waveSize, sharedBytes } = kernel, unused: string[] = [];
  if (fn.find(Op.call).length === 0) {
    unused.push(...unusedInputs, "lds-kernel-id");
    if (!called.has("amdgcn.dispatch.ptr")) unused.push("dispatch-ptr");
    // Before gfx9, the apertures and the trap handler come by way of the queue.
    if (!w.usesApertures && !called.has("trap")) unused.push("queue-ptr");
  }
  // LLVM reasons from a workgroup's size about its lanes, so the lanes that pad it must count.
  const fixed = block !== null && !isPadded(kernel), threads = block?.reduce((x, y) => x * y) ?? kernel.maxThreads;
  const most = Math.min(isPadded(kernel) ? alignUp(threads, waveSize) : threads, maxThreads);
  return [
    `"amdgpu-flat-work-group-size"="${fixed ? most : 1},${most}"`,
    ...sharedBytes === 0 ? [] : [`"amdgpu-lds-size"="${sharedBytes}"`],
    ...unused.map((input) => `"amdgpu-no-${input}"`),
    `"uniform-work-group-size"="true"`,
    ...w.shared.target(fn),
    ...fixed ? [`!reqd_work_group_size !{${block.map((size) => `i32 ${size}`).join(", ")}}`] : [],
  ].join(" ");
}

/** A function's definition or declaration. `name` has its sigil. */
export function printFunction(fn: Fn, name: string, shared: Shared): string {
  const { kernel } = fn, w = new Writer(fn, shared), result = printType(fn.result);
  const fault = kernel === null ? null : kernelFault(fn, kernel);
  if (fault !== null) throw new Refusal({ message: fault, kernel: fn.name });
  const [stray] = kernel === null ? kernelOnly(fn) : [];
  if (stray !== undefined) {
    throw new Refusal({ message: "in LLVM IR, only a kernel can do this", inst: stray, help: "run the pass `inline`" });
  }
  const params = kernel === null
    ? fn.params.map((param) => String(w.values[param.id] = w.fresh(param.type)))
    : blockLayout(fn).parameters.map(({ text }, i) => `${text} %arg${i}`);
  const header = `${kernel === null ? "" : "amdgpu_kernel "}${result} ${name}(${
    params.join(", ")
  }) convergent nounwind`;
  if (fn.blocks.length === 0) return `declare ${header}`;
  if (kernel !== null && isPadded(kernel)) {
    w.once("exec", () => w.intrinsic("amdgcn.init.exec", Type.void, integer(Type.i64, -1)));
  }
  printBlocks(w);
  const attributes = kernel === null ? shared.target(fn) : [kernelAttributes(w)];
  return [`define ${[header, ...attributes].join(" ")} {`, "entry:"].concat(
    w.prologue,
    `  br label %${labelOf(fn.entry)}`,
    w.body,
    "}",
  ).join("\n");
}
