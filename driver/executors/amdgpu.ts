/** `run` on the AMDGPU back end's own output: it is encoded, read back as any code object is, and interpreted. */
import * as Effect from "effect/Effect";
import { linkModule } from "../../backends/amdgpu/finish.ts";
import { compilePrograms } from "../../backends/amdgpu/job.ts";
import { amdgpu } from "../../backends/amdgpu/mod.ts";
import type { Kernel } from "../../ir/kernel.ts";
import type { Module } from "../../ir/module.ts";
import { defaultHost } from "../../pipeline/host.ts";
import type { ModuleContext } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { runPlan } from "../../pipeline/runner.ts";
import { attemptEffect, toEffect } from "../../pipeline/work.ts";
import { checkOptions, type RunOptions } from "../options.ts";
import { openSession } from "../session.ts";
import type { Device, Executor } from "./executor.ts";
import { onInterpreter } from "./interpreter.ts";

/** One kernel as machine code. */
export interface Encoded {
  readonly bytes: Uint8Array;
  readonly target: string;
  readonly kernel: Kernel;
  /** Its IR, once it has been read back. */
  lifted?: Module;
}

function emit(module: Module, context: ModuleContext): Encoded {
  const programs = compilePrograms(module, context), [{ name, convention, target, kernel }] = programs;
  if (convention !== "kernel") throw new Refusal(`${name} is a ${convention}, and only a kernel can be launched`);
  return { bytes: linkModule(programs, module.data, target), target: target.name, kernel: kernel! };
}

/** Compiles for `--target`. No outside tool takes part. */
export function onAmdgpu({ verify }: RunOptions): Executor<Encoded> {
  const interpreter = onInterpreter({});
  const open = Effect.map(interpreter.open, (device): Device<Encoded> => {
    const lift = Effect.fnUntraced(function* (code: Encoded, input: string) {
      const source = { name: `${input} compiled for ${code.target}`, bytes: code.bytes };
      const session = yield* attemptEffect(() =>
        openSession(source, checkOptions({}), interpreter.consumer, { host: device.host, verify }, false)
      );
      const module = yield* toEffect(() =>
        runPlan(session.plan, session.input, session.input.program.kernels, session.options)
      );
      // Metadata has no way to say that one argument stands for all that a launch gives.
      const [fn] = module.functions;
      if (code.kernel.arguments.some(({ holds }) => holds === "packed")) {
        fn.kernel = { ...fn.kernel!, arguments: code.kernel.arguments };
      }
      return code.lifted = module;
    }, Effect.catchTag("UsageError", Effect.die));
    return {
      host: defaultHost,
      run: (code, launch, site) =>
        Effect.flatMap(
          code.lifted === undefined ? lift(code, site.input) : Effect.succeed(code.lifted),
          (module) => device.run(module, { ...launch, kernel: module.functions[0].name }, site),
        ),
    };
  });
  // What it emits is no file, so it is not held to what a back end must return.
  const { extension: _extension, ...backend } = amdgpu();
  return { fitted: false, consumer: { ...backend, emit }, open };
}
