/** LLVM's tools, as the tests of the LLVM back end use them. */
import { spawnSync } from "node:child_process";
import { llvmText } from "../../../backends/llvm/mod.ts";
import { interpret } from "../../../executors/interpreter/mod.ts";
import type { Buffers, Launch } from "../../../executors/launch.ts";
import { gcn } from "../../../frontends/gcn/mod.ts";
import type { Module } from "../../../ir/module.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { judge } from "../../judges.ts";

export const context = { host: defaultHost, warn() {} };

/** Runs a judge on some input, and gives its output. It must succeed, with nothing to say. */
export function tool(name: string, flags: string[], input: string | Uint8Array = ""): Buffer {
  const { status, stdout, stderr } = spawnSync(judge(name)!, flags, { input, maxBuffer: 1 << 28, timeout: 60_000 });
  if (status !== 0 || stderr.length > 0) throw new Error(`${name} ended with ${status}: ${stderr}`);
  return stdout;
}

/** What the back end makes of a module. */
export function emitted(module: Module): string {
  return llvmText().emit(module, { ...context, module }).code;
}

/** A relocatable code object. */
export function llc(text: string, processor = "gfx1030"): Uint8Array {
  return new Uint8Array(tool("llc-22", [`-mcpu=${processor}`, "-filetype=obj"], text));
}

/** Runs one kernel of a code object on the interpreter, with no pass in between. */
export function runObject(bytes: Uint8Array, kernel: string, launch: Launch): Buffers {
  return interpret(gcn().open({ name: "compiled.o", bytes }).load([kernel], context), launch);
}

/** Runs the first kernel of a scalar module as the machine code that `llc` makes of it. */
export function runCompiled(module: Module, launch: Launch, processor?: string): Buffers {
  return runObject(llc(emitted(module), processor), module.functions.find((fn) => fn.kernel !== null)!.name, launch);
}
