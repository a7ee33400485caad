/** Compiles IR for a target with no optimising pass in the way, and runs or assembles what comes out. */
import { expect } from "vitest";
import { linkModule, printModule } from "../../../backends/amdgpu/finish.ts";
import { targetFor, targetNames } from "../../../backends/amdgpu/mir/target.ts";
import { compilePrograms } from "../../../backends/amdgpu/job.ts";
import { amdgpu } from "../../../backends/amdgpu/mod.ts";
import { interpret } from "../../../executors/interpreter/mod.ts";
import type { Buffers, Launch } from "../../../executors/launch.ts";
import { gcn } from "../../../frontends/gcn/mod.ts";
import type { Module } from "../../../ir/module.ts";
import { compileModule } from "../../../mod.ts";
import { widenWaves } from "../../../passes/fit_wave/widen.ts";
import { lowerDemote } from "../../../passes/lower_demote.ts";
import { lowerRounding } from "../../../passes/lower_floats/mod.ts";
import { structurize } from "../../../passes/structurize/mod.ts";
import { sweep } from "../../../passes/sweep.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { filterThrough, judge } from "../../judges.ts";

export { targetNames as targets };

/** A module's assembly, and a way to run its machine code. The module is used up. */
export function build(module: Module, target: string) {
  const context = { host: amdgpu().host!(defaultHost, target), target, module, warn() {} };
  for (const fn of module.functions) {
    for (const pass of [lowerDemote, structurize, widenWaves, lowerRounding, sweep]) pass.run!(fn, context);
  }
  const programs = compilePrograms(module, context);
  return {
    programs,
    text: () => printModule(programs, module.data, targetFor(target)),
    run(launch: Launch): Buffers {
      const read = gcn().open({ name: "output", bytes: linkModule(programs, module.data, targetFor(target)) });
      return interpret(read.load(read.kernels, { host: defaultHost, warn() {} }), launch, {
        undefinedWord: 0xdeadbeef,
      });
    },
  };
}

/** The assembly for LLVM IR or the IR's own text, through the default passes. */
export function assemblyOf(source: string, target: string): string {
  const result = compileModule(new TextEncoder().encode(source), { to: "amdgpu", target });
  if (!result.ok) throw result.error;
  return result.code as string;
}

/** The instructions of some assembly. */
export function instructionsOf(text: string): string[] {
  return text.match(/(?<=^\s+)(?:[sv]|ds|global|buffer|flat|scratch)_\w+.*/gm) ?? [];
}

/** Expects `llvm-mc` to make an object of assembly. */
export function expectAssembles(text: string, target: string, waveSize = 32): void {
  const features = waveSize === 64 && target !== "gfx900" ? ["-mattr=+wavefrontsize64"] : [];
  const flags = ["-triple=amdgcn-amd-amdhsa", `-mcpu=${target}`, ...features, "-filetype=obj"];
  expect(filterThrough(judge("llvm-mc-22")!, flags, text).toString("latin1", 1, 4)).toBe("ELF");
}
