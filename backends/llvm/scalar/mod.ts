/** Prints a scalar module as an amdgcn module for the HSA ABI, which `llc` compiles for any processor with its wave size. */
import { loops } from "../../../ir/analyses/loops.ts";
import type { Fn } from "../../../ir/function.ts";
import { spellName } from "../../../ir/general/print/names.ts";
import type { Kernel } from "../../../ir/kernel.ts";
import type { Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import type { Context } from "../../../pipeline/plugin.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { blockLayout } from "./arguments.ts";
import { printData } from "./data.ts";
import { maxThreads, printFunction } from "./function.ts";
import { needsWaveSize } from "./lanes.ts";
import type { Shared } from "./writer.ts";

const dataLayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-" +
  "p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-" +
  "v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

/** Text as LLVM holds it: one character for each byte of its UTF-8. */
function utf8(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

function globalName({ name }: Fn): string {
  if (name !== "" && !name.includes("\0") && !name.startsWith("llvm.")) return `@${spellName(utf8(name))}`;
  throw new Refusal(`LLVM does not let a function be called ${JSON.stringify(name)}`);
}

/** The wave size that each function needs, or 0. A caller and its callee must agree, so calls give all of them one. */
function waveSizes({ functions }: Module): (fn: Fn) => number {
  const own = (fn: Fn): number => fn.kernel !== null && needsWaveSize(fn, fn.kernel) ? fn.kernel.waveSize : 0;
  const sizes = new Set(functions.filter((fn) => fn.find(Op.call).length > 0).map(own).filter((size) => size > 0));
  if (sizes.size > 1) {
    throw new Refusal({ message: "kernels of both wave sizes make calls", help: "run the pass `inline`" });
  }
  const [common = 0] = sizes;
  return (fn) => fn.kernel === null ? common : own(fn);
}

/** The launch interface that a kernel has once `llc` has compiled it. */
export function compiledKernel(fn: Fn): Kernel {
  const kernel = fn.kernel!;
  return { ...kernel, ...blockLayout(fn).segment, maxThreads: Math.min(kernel.maxThreads, maxThreads) };
}

/** The text of a module. It names no processor, because `llc` would not let `-mcpu` override one. */
export function printScalarModule(module: Module, context: Context): string {
  const { functions, data } = module, functionNames = functions.map(globalName), waveSize = waveSizes(module);
  let dataName = "@data";
  for (const taken = new Set(functionNames); taken.has(dataName);) dataName += "_";
  const shared: Shared = {
    intrinsics: new Map(),
    functionNames,
    dataName,
    target: (fn) => waveSize(fn) === 0 ? [] : [`"target-features"="+wavefrontsize${waveSize(fn)}"`],
  };
  const texts = functions.map((fn, i) => printFunction(fn, functionNames[i], shared));
  for (const fn of functions) {
    const loop = fn.blocks.length === 0 ? undefined : loops(fn).all.find(({ irreducible }) => irreducible);
    if (loop === undefined) continue;
    const message = "this loop has several entries, and LLVM 22 miscompiles some such loops";
    context.warn({ message, inst: loop.header.first!, help: "run the pass `structurize`" });
  }
  const usesData = functions.some((fn) => fn.find(Op.data).length > 0);
  return [
    "; Name the processor to compile this, as in `llc -mcpu=gfx1030`.\n" +
    `target datalayout = "${dataLayout}"\ntarget triple = "amdgcn-amd-amdhsa"`,
    ...usesData ? [printData(data!, dataName)] : [],
    ...texts,
    ...shared.intrinsics.size === 0 ? [] : [[...shared.intrinsics.values()].join("\n")],
    `!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}\n`,
  ].join("\n\n");
}
