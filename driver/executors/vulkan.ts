/** `run` on a Vulkan device. */
import * as Effect from "effect/Effect";
import { spirv, type SpirvArtifact } from "../../backends/spirv/mod.ts";
import { openVulkan, VulkanError } from "../../executors/vulkan/mod.ts";
import { CompileError } from "../../pipeline/diagnostic.ts";
import type { RunOptions } from "../options.ts";
import type { Device, Executor } from "./executor.ts";
import { explainLaunchThrow } from "./launch_error.ts";

function explain(thrown: unknown, launch?: string): CompileError {
  if (!(thrown instanceof VulkanError)) return explainLaunchThrow(thrown, launch ?? "the Vulkan device", "vulkan");
  const { message, help } = thrown;
  const findings = launch === undefined ? [] : [{ message, input: launch }];
  return new CompileError("host", { title: message, findings, help: help === undefined ? [] : [help] });
}

/** Compiles to SPIR-V for what the device says about itself. */
export function onVulkan({ subgroupSize, onWarning }: RunOptions): Executor<SpirvArtifact> {
  const open = Effect.gen(function* () {
    const device = yield* Effect.acquireRelease(
      Effect.tryPromise({ try: (signal) => openVulkan({ signal }), catch: explain }),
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
    return {
      host,
      run: ({ code, reflection }, launch, site) =>
        Effect.tryPromise({
          try: () => device.run(code, reflection[0], launch),
          catch: (thrown) => explain(thrown, site.launch),
        }),
    } satisfies Device<SpirvArtifact>;
  });
  return { fitted: true, consumer: spirv(), open };
}
