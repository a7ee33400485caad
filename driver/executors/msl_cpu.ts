/** `run` on the CPU, through the text that the MSL back end writes. */
import * as Effect from "effect/Effect";
import { metalHost, msl, type MslArtifact } from "../../backends/msl/mod.ts";
import { MslError, openMslCpu } from "../../executors/msl/mod.ts";
import { CompileError } from "../../pipeline/diagnostic.ts";
import type { RunOptions } from "../options.ts";
import type { Device, Executor } from "./executor.ts";
import { explainLaunchThrow } from "./launch_error.ts";

function explain(thrown: unknown, launch?: string): CompileError {
  if (!(thrown instanceof MslError)) return explainLaunchThrow(thrown, launch ?? "the MSL runner", "msl-cpu");
  const { message, help } = thrown, [title, ...details] = message.split("\n");
  const findings = (details.length > 0 || launch === undefined ? details : [title])
    .map((detail) => ({ message: detail, input: launch ?? "the MSL runner" }));
  return new CompileError("host", { title, findings, help: help === undefined ? [] : [help] });
}

/** Compiles to MSL exactly as `compile` does, and builds that with clang. */
export function onMslCpu({ subgroupSize = metalHost.subgroupSize }: RunOptions): Executor<MslArtifact> {
  const open = Effect.gen(function* () {
    if (subgroupSize !== metalHost.subgroupSize) {
      return yield* new CompileError("host", {
        title: `Metal has SIMD groups of ${metalHost.subgroupSize} lanes, and cannot give ${subgroupSize}`,
        findings: [],
        help: ["leave `--subgroup-size` out, or try that width with `--on interpreter`"],
      });
    }
    const device = yield* Effect.acquireRelease(
      Effect.tryPromise({ try: (signal) => openMslCpu({ signal }), catch: explain }),
      (opened) => Effect.promise(() => opened.close()),
      { interruptible: true },
    );
    return {
      host: metalHost,
      run: ({ code, reflection }, launch, site) =>
        Effect.tryPromise({
          try: () => device.run(code, reflection[0], launch),
          catch: (thrown) => explain(thrown, site.launch),
        }),
    } satisfies Device<MslArtifact>;
  });
  return { fitted: true, consumer: msl(), open };
}
