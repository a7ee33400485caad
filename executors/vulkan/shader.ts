/** The shaders of a scene, and what the runner must know of each. */
import type { SpirvReflection } from "../../backends/spirv/reflection.ts";
import type { Location } from "../../ir/graphics/interface.ts";
import type { PlannedImage } from "../../ir/graphics/plan.ts";
import type { Dimensions } from "../launch.ts";
import type { SceneGuest } from "../scene/guest.ts";
import type { Entry, PlacedDescriptor } from "./protocol.ts";

/** A SPIR-V module to draw with. */
export interface Shader {
  /** What to call it in messages. */
  readonly name: string;
  readonly code: Uint8Array;
  /** For crosslane's own output. A module with none is bound by the sets and bindings that it declares. */
  readonly reflection?: SpirvReflection;
  /** What its resource plan is evaluated against. */
  readonly guest?: SceneGuest;
}

/** A descriptor that a shader asks for. */
export interface Wanted extends Pick<PlacedDescriptor, "set" | "binding" | "type"> {
  readonly image?: Pick<PlannedImage, "shape" | "texel">;
  /** Whether its sampler is used to compare depths, if that is known. */
  readonly compares?: boolean;
}

/** The sides of a shader, by which it must fit its scene and the other stage. */
export interface Outline extends Entry, Pick<Shader, "name"> {
  readonly kind: "vertex" | "fragment" | "compute";
  readonly inputs: readonly Location[];
  readonly outputs: readonly Location[];
  readonly writesPosition: boolean;
  /** The size of workgroup that a kernel fixes. */
  readonly block: Dimensions | null;
}

/** The outline of crosslane's own output. */
export function outlineOf({ name, code }: Shader, { entryPoint, stage, block }: SpirvReflection): Outline {
  const { kind = "compute", inputs = [], outputs = [], builtInOutputs = [] } = stage ?? {};
  const writesPosition = builtInOutputs.some((output) => output.startsWith("position"));
  return { name, code, entryPoint, kind, inputs, outputs, writesPosition, block };
}
