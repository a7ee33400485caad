/** `run` on a Vulkan device. */
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { spirv, type SpirvArtifact } from "../../backends/spirv/mod.ts";
import { openVulkan, type VulkanDevice, VulkanError, type VulkanOptions } from "../../executors/vulkan/mod.ts";
import { CompileError } from "../../pipeline/diagnostic.ts";
import type { RunOptions } from "../options.ts";
import type { Device, Executor } from "./executor.ts";
import { explainLaunchThrow } from "./launch_error.ts";

/** Reports a failure of the device, or of the launch or scene in this file. */
export function explainVulkanThrow(thrown: unknown, launch?: string): CompileError {
  if (!(thrown instanceof VulkanError)) return explainLaunchThrow(thrown, launch ?? "the Vulkan device", "vulkan");
  const { message, help } = thrown;
  const findings = launch === undefined ? [] : [{ message, input: launch }];
  return new CompileError("host", { title: message, findings, help: help === undefined ? [] : [help] });
}

/** Opens the device for as long as the scope lasts. `environment` is for its driver alone. */
export function openDevice(
  { subgroupSize, onWarning }: Pick<RunOptions, "subgroupSize" | "onWarning">,
  environment?: VulkanOptions["environment"],
): Effect.Effect<VulkanDevice, CompileError, Scope.Scope> {
  return Effect.gen(function* () {
    const device = yield* Effect.acquireRelease(
      Effect.tryPromise({ try: (signal) => openVulkan({ signal, environment }), catch: explainVulkanThrow }),
      (opened) => Effect.promise(() => opened.close()),
      { interruptible: true },
    );
    const { host, name, warnings } = device;
    if (subgroupSize !== undefined && subgroupSize !== host.subgroupSize) {
      return yield* new CompileError("host", {
        title: `the Vulkan device ${name} has subgroups of ${host.subgroupSize} lanes, and cannot give ${subgroupSize}`,
        findings: [],
        help: ["leave `--subgroup-size` out, or try that width with `--on interpreter`"],
      });
    }
    for (const title of warnings) onWarning?.({ title, findings: [], help: [] });
    return device;
  });
}

/** Compiles to SPIR-V for what the device says about itself. */
export function onVulkan(options: RunOptions): Executor<SpirvArtifact> {
  const open = Effect.map(openDevice(options), (device): Device<SpirvArtifact> => ({
    host: device.host,
    run: ({ code, reflection }, launch, site) =>
      Effect.tryPromise({
        try: () => device.run(code, reflection[0], launch),
        catch: (thrown) => explainVulkanThrow(thrown, site.launch),
      }),
  }));
  return { fitted: true, consumer: spirv(), open };
}
