/** `run` on the reference interpreter. */
import * as Effect from "effect/Effect";
import { ExecutionError, Interpreter } from "../../executors/interpreter/mod.ts";
import type { Buffers, Launch } from "../../executors/launch.ts";
import type { Module } from "../../ir/module.ts";
import { locate } from "../../pipeline/blame.ts";
import { CompileError } from "../../pipeline/diagnostic.ts";
import { defaultHost } from "../../pipeline/host.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import type { RunOptions } from "../options.ts";
import type { Executor, LaunchSite } from "./executor.ts";
import { explainLaunchThrow } from "./launch_error.ts";

const name = "interpreter";

const run = Effect.fnUntraced(function* (
  module: Module,
  launch: Launch,
  site: LaunchSite,
): Effect.fn.Return<Buffers, CompileError> {
  function explain(thrown: unknown): CompileError {
    if (!(thrown instanceof ExecutionError)) return explainLaunchThrow(thrown, site.launch, name);
    const { message, inst, fn } = thrown;
    const findings = [
      locate({ message, inst }, { input: site.input, kernel: site.kernel, module, fn }),
      { message: "in this launch", input: site.launch },
    ];
    return new CompileError("input", { title: message, findings, help: [] });
  }
  const machine = yield* Effect.try({ try: () => new Interpreter(module, launch), catch: explain });
  const slice = Effect.try({ try: () => machine.advance(), catch: explain });
  while (!(yield* slice)) yield* Effect.yieldNow;
  return machine.buffers;
});

/** Interprets optimised IR or, given a subgroup size, IR that has been fitted to a host of that width. */
export function onInterpreter({ subgroupSize }: RunOptions): Executor<Module> {
  const host = { ...defaultHost, subgroupSize: subgroupSize ?? defaultHost.subgroupSize };
  return {
    fitted: subgroupSize !== undefined,
    consumer: { name, requires: [dominance, scalar], emit: (module) => module },
    open: Effect.succeed({ host: { ...host, f32Denormals: "kept", f64Denormals: "kept" }, run }),
  };
}
