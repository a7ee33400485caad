/** The short way from IR to MSL and on to the CPU, with no optimisation between. */
import { afterAll, beforeAll } from "vitest";
import { metalHost, msl, type MslArtifact } from "../backends/msl/mod.ts";
import type { Buffers, Launch } from "../executors/launch.ts";
import { type MslCpu, type MslCpuOptions, openMslCpu } from "../executors/msl/mod.ts";
import type { Module } from "../ir/module.ts";
import { parseModule } from "../ir/text/mod.ts";
import { boundLoops } from "../passes/bound_loops.ts";
import { fitWave } from "../passes/fit_wave/mod.ts";
import { linearizeWide } from "../passes/linearize/mod.ts";
import { lowerFloats, outlineFloats } from "../passes/lower_floats/mod.ts";
import { lowerMemory } from "../passes/lower_memory/mod.ts";
import { structurize } from "../passes/structurize/mod.ts";
import { judge } from "./judges.ts";
import { runChecked } from "./programs.ts";

/** Lowers a module, or IR text, for Metal and prints it. */
export function emitMsl(ir: Module | string): MslArtifact {
  const module = typeof ir === "string" ? parseModule(ir) : ir;
  runChecked(
    module,
    [structurize, linearizeWide, fitWave, outlineFloats, lowerFloats, lowerMemory, boundLoops],
    metalHost,
  );
  return msl().emit(module, { module, host: metalHost, warn: () => {} });
}

/** Keeps the CPU runner open for the tests of a `describe`. `run` compiles, and launches the first kernel. */
export function useMslCpu(options: MslCpuOptions = {}) {
  let device: MslCpu;
  beforeAll(async () => void (device = await openMslCpu({ clang: judge("clang-22"), ...options })));
  afterAll(() => device?.close());
  return {
    get device(): MslCpu {
      return device;
    },
    run(ir: Module | string, launch: Launch): Promise<Buffers> {
      const { code, reflection } = emitMsl(ir);
      return device.run(code, reflection[0], launch);
    },
  };
}
