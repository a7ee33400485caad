/** What `run` needs of a way to execute kernels. */
import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Buffers, Launch } from "../../executors/launch.ts";
import type { CompileError } from "../../pipeline/diagnostic.ts";
import type { Host } from "../../pipeline/host.ts";
import type { Consumer } from "../../pipeline/plan.ts";

/** The names that an error from a launch needs. */
export interface LaunchSite {
  readonly input: string;
  readonly launch: string;
  readonly kernel: string;
}

/** An executor that is ready to take launches. */
export interface Device<Code> {
  /** What to compile for. */
  readonly host: Host;
  run(code: Code, launch: Launch, site: LaunchSite): Effect.Effect<Buffers, CompileError>;
}

/** An executor, with the end of the pipeline that feeds it. */
export interface Executor<Code> {
  /** Whether the default passes are to fit the code to the host. */
  readonly fitted: boolean;
  readonly consumer: Consumer<Code>;
  /** Gets the device, and lets go of it when the scope closes. */
  readonly open: Effect.Effect<Device<Code>, CompileError, Scope.Scope>;
}
