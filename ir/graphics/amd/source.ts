/** What an input in LLVM IR says besides its code, for `bind-shaders`. */
import type { Kernel } from "../../kernel.ts";
import type { Guest, GuestAnswers } from "../guest.ts";
import type { NumberType } from "../stage.ts";
import type { Site } from "./site.ts";
import type { StageSetup } from "./stage_setup.ts";

/** What a stage's own code shows of its set-up, by the keys of the environment that override it. */
export interface ShownSetup {
  readonly psInputCntl?: readonly number[];
  readonly locations?: number;
  readonly vsOutCntl?: number;
  readonly barycCntl?: number;
  readonly perSample?: boolean;
  readonly colFormat?: number;
  readonly targets?: readonly NumberType[];
}

/** What a scalar register holds in place of the guest's user data. */
export type SystemValue = "baseVertex" | "baseInstance" | "drawIndex" | "viewIndex" | `groupId.${"x" | "y" | "z"}`;

/** The processor that a function was written for. */
export interface SourceProcessor extends Pick<Site, "generation" | "formats"> {
  /** False if it is a guess. */
  readonly isNamed: boolean;
}

/** A module's. */
export interface AmdSource {
  readonly guest: Guest | GuestAnswers | undefined;
  /** By scalar register; undefined if the environment does not list them. */
  readonly systemValues: readonly (SystemValue | undefined)[] | undefined;
  /** A compute shader's workgroup, if the environment gives it. */
  readonly block: Kernel["block"];
  processorOf(name: string): SourceProcessor;
  /** Whether a pixel shader lists the hardware's inputs as a driver does, from all seven kinds of weights on. */
  listsPixelInputs(name: string): boolean;
  /** Whether the environment has a key. */
  gives(key: keyof ShownSetup): boolean;
  setupOf(kind: StageSetup["kind"], shown: ShownSetup): StageSetup;
}
