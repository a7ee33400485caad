/** What a host program needs to bind and launch a kernel, as plain JSON. docs/msl.md describes it. */
import type { StageInterface } from "../../ir/graphics/interface.ts";
import type { ResourcePlan } from "../../ir/graphics/plan.ts";
import type { Kernel } from "../../ir/kernel.ts";
import type { ReflectedData } from "../../ir/reflected_data.ts";

/** The threads in a SIMD group of every Apple GPU. */
export const simdWidth = 32;

/** The most that a threadgroup may have. */
export const threadgroupLimits = { threads: 1024, bytes: 32768 } as const;

/** The most textures and samplers that a function may be given. */
export const bindingLimits = { textures: 128, samplers: 16 } as const;

/** A texture or a sampler to bind. `index` is both its index in Metal and that in the plan's list `of`. */
export interface MslBinding {
  readonly of: "images" | "samplers";
  readonly index: number;
  /** A texture's `MTLTextureType`. */
  readonly textureType?:
    | `${"2D" | "2DMultisample" | "Cube"}${"" | "Array"}`
    | "3D"
    | "TextureBuffer";
}

/**
 * A buffer to bind. `arguments` is the argument block, and `data` the module's data. `shape` is four 32-bit integers:
 * the launch's block in x, y and z, and its static and dynamic shared memory together. `draw` is two: the
 * draw's index and the view's, which Metal does not give a stage.
 */
export interface MslBuffer {
  readonly index: number;
  readonly holds: "arguments" | "shape" | "draw" | "data";
}

/** One kernel of an MSL module. The keys that it shares with `Kernel` mean the same. */
export interface MslReflection extends
  Pick<
    Kernel,
    | "padding"
    | "threadsPerLane"
    | "maxThreads"
    | "block"
    | "sharedBytes"
    | "privateBytes"
    | "argumentBytes"
    | "arguments"
  > {
  readonly format: "crosslane-msl";
  /** Rises when a key changes its meaning or a host must do something new. */
  readonly version: 1;
  /** The kernel's name in the input. */
  readonly name: string;
  /** Its name in the text. */
  readonly entryPoint: string;
  /** The lowest version of the language in which the module compiles. */
  readonly languageVersion: "3.0" | "3.1" | "3.2";
  /** The lowest `MTLGPUFamily` that runs the module. */
  readonly gpuFamily: "apple7" | "apple9";
  /** The one `threadExecutionWidth` at which the code is right; null if it is right at any. */
  readonly simdWidth: number | null;
  readonly buffers: readonly MslBuffer[];
  /** Where to set threadgroup memory, and its length for a launch with no dynamic shared memory; null if it has none. */
  readonly threadgroupMemory: { readonly index: number; readonly bytes: number } | null;
  /** The size of a threadgroup, if the kernel fixes its block. */
  readonly threadgroupSize: readonly [number, 1, 1] | null;
  /** The most threads in a threadgroup that it is compiled for; 0 for a stage. */
  readonly maxThreadgroupSize: number;
  /** Null if the kernel does not use the module's data. */
  readonly data: ReflectedData | null;
  /** For a stage of a draw, what it reads and writes. */
  readonly stage?: StageInterface;
  /** How its bindings, and some fields of its argument block, derive from the guest. */
  readonly resources?: ResourcePlan;
  /** Those that the code uses. It is there whenever `resources` is. */
  readonly bindings?: readonly MslBinding[];
}
