/** The short way from IR to validated SPIR-V and on to lavapipe, with no optimisation between. */
import { spawnSync } from "node:child_process";
import { afterAll, beforeAll, expect } from "vitest";
import { spirv, type SpirvArtifact } from "../backends/spirv/mod.ts";
import type { Buffers, Launch } from "../executors/launch.ts";
import { openVulkan, type VulkanDevice, type VulkanOptions } from "../executors/vulkan/mod.ts";
import type { Module } from "../ir/module.ts";
import { parseModule } from "../ir/text/mod.ts";
import { fitWave } from "../passes/fit_wave/mod.ts";
import { linearizeWide } from "../passes/linearize/mod.ts";
import { lowerFloats } from "../passes/lower_floats/mod.ts";
import { lowerMemory } from "../passes/lower_memory/mod.ts";
import { structurize } from "../passes/structurize/mod.ts";
import { defaultHost, type Host } from "../pipeline/host.ts";
import type { Problem } from "../pipeline/refusal.ts";
import { judge, lavapipe } from "./judges.ts";
import { runChecked } from "./programs.ts";

function runJudge(name: string, flags: string[], code: Uint8Array): string {
  const { status, stdout, stderr } = spawnSync(judge(name)!, [...flags, "-"], { input: code, maxBuffer: 1 << 28 });
  expect(status, `${name}: ${stderr}`).toBe(0);
  return String(stdout);
}

/** A module's text, as `spirv-dis` gives it. */
export function disassemble(code: Uint8Array): string {
  return runJudge("spirv-dis", ["--no-color"], code);
}

/** Expects `spirv-val` to accept a module. */
export function expectValid(code: Uint8Array): void {
  runJudge("spirv-val", ["--target-env", "vulkan1.2"], code);
}

/** Lowers a module, or IR text, for a host and prints it. */
export function emit(ir: Module | string, host: Host = defaultHost, warnings: Problem[] = []): SpirvArtifact {
  const module = typeof ir === "string" ? parseModule(ir) : ir;
  runChecked(module, [structurize, linearizeWide, fitWave, lowerFloats, lowerMemory], host);
  return spirv().emit(module, { module, host, warn: (problem) => warnings.push(problem) });
}

/** The same, and expects `spirv-val` to accept the result. */
export function emitValid(ir: Module | string, host: Host = defaultHost, warnings: Problem[] = []): SpirvArtifact {
  const artifact = emit(ir, host, warnings);
  expectValid(artifact.code);
  return artifact;
}

/** Opens lavapipe with subgroups of this size. */
export function openLavapipe(subgroupSize: number, options: VulkanOptions = {}): Promise<VulkanDevice> {
  const environment = { VK_DRIVER_FILES: lavapipe, LP_NATIVE_VECTOR_WIDTH: String(subgroupSize * 32) };
  return openVulkan({ ...options, environment: { ...environment, ...options.environment } });
}

/** Keeps lavapipe open for the tests of a `describe`. `run` compiles for it, validates, and launches the first kernel. */
export function useLavapipe(subgroupSize: number, overrides: Partial<Host> = {}) {
  let device: VulkanDevice;
  beforeAll(async () => void (device = await openLavapipe(subgroupSize)));
  afterAll(() => device?.close());
  return {
    get device(): VulkanDevice {
      return device;
    },
    run(ir: Module | string, launch: Launch): Promise<Buffers> {
      const { code, reflection } = emitValid(ir, { ...device.host, ...overrides });
      return device.run(code, reflection[0], launch);
    },
  };
}

/** A buffer as 32-bit words. */
export function wordsOf(buffers: Buffers, index: number): number[] {
  return [...new Uint32Array(new Uint8Array(buffers.get(index)!).buffer)];
}
