/** What an entry point says about its launch. */
import type { ResourcePlan } from "./graphics/plan.ts";
import type { Stage } from "./graphics/stage.ts";

/**
 * What the host puts in a field of the argument block. `value` and `buffer` are the explicit arguments, in order; a
 * `buffer` is a global address that is a multiple of 4. For code that does not list its arguments, one
 * `packed` field takes them all instead, each at its natural alignment. The rest are facts about the launch, as unsigned integers:
 * `gridSize` counts threads, `dimensions` is 1 to 3, and `sharedBytes` is static and dynamic shared memory together.
 */
export const holdings = [
  "value",
  "buffer",
  "packed",
  "groupCount.x",
  "groupCount.y",
  "groupCount.z",
  "groupSize.x",
  "groupSize.y",
  "groupSize.z",
  "gridSize.x",
  "gridSize.y",
  "gridSize.z",
  "dimensions",
  "dynamicSharedBytes",
  "sharedBytes",
  "constant",
  "argumentsAddress",
] as const;

/** One of {@link holdings}. */
export type Holding = typeof holdings[number];

/** A field of the argument block. Bytes in no field are zero. */
export interface ArgumentField {
  readonly offset: number;
  readonly bytes: number;
  readonly holds: Holding;
  /** For `constant`, the number. */
  readonly value?: number;
}

/** The ways to enter code that is not launched. */
export const conventions = ["shader", "function"] as const;
/** The kinds of register. */
export const registerFiles = ["scalar", "vector"] as const;

/**
 * How an AMD shader or function, which is entered with its arguments in registers, is held as a kernel. The scalar
 * registers are its argument block. The vector ones, and its results, are words of private memory below address 0: see
 * `registerAt`.
 */
export interface RegisterInterface {
  readonly convention: typeof conventions[number];
  /** Set for a vertex or a pixel shader. */
  readonly stage?: Stage["kind"];
  /** The register file of each word of its results. */
  readonly results: readonly typeof registerFiles[number][];
  /** The members of `Flush` that it is entered with, for f32 and for the other floats. */
  readonly flush32: number;
  readonly flush64: number;
  /** For a pixel shader, a bit for each of the hardware's 16 inputs that is given registers. */
  readonly pixelInputs?: number;
  /** Whether its front face is an integer, which is 1 or 0, and not a float with a sign. */
  readonly facesByBit?: boolean;
  /** Whether it turns on the helpers of its quads as it starts. */
  readonly wholeQuads?: boolean;
}

/** The launch interface of an entry point. */
export interface Kernel {
  /** The lanes in a wave: a power of two up to 128. */
  readonly waveSize: number;
  /** A workgroup's threads are padded to a multiple of this, and the padding lanes run too. 1 for none. */
  readonly padding: number;
  /**
   * How many threads each lane carries, so a workgroup has `padded threads / this` lanes. It is 1 until `fit-wave`, which
   * makes it 2, 4... for a narrower host, and 1/2, 1/4... where each wave needs a wider host's subgroup to itself.
   */
  readonly threadsPerLane: number;
  /** Whether lanes may pass data through shared memory with no `waveSync`, counting on running in step. */
  readonly lockstep: boolean;
  /** Static shared memory. A launch's dynamic shared memory follows it. */
  readonly sharedBytes: number;
  /** Private memory for each lane. */
  readonly privateBytes: number;
  /** The most threads that a workgroup may have. */
  readonly maxThreads: number;
  /** The one workgroup size that it allows, if it fixes one. */
  readonly block: readonly [number, number, number] | null;
  /** The size of the argument block, whose address is a multiple of 16. */
  readonly argumentBytes: number;
  /** The explicit arguments in order, and the other fields anywhere among them. */
  readonly arguments: readonly ArgumentField[];
  /** Set if it is a stage of a draw. A `padding` above 1 then says that its code may use lanes that hold nothing. */
  readonly stage?: Stage;
  /** Set if it has images, samplers or buffers to bind. */
  readonly resources?: ResourcePlan;
  /** Set if it is not launched, but entered as a shader or called. */
  readonly registers?: RegisterInterface;
}

/** A kernel record from the fields that differ from a plain one: wave 32, no memory, no arguments. */
export function kernel(fields: Partial<Kernel> = {}): Kernel {
  return {
    waveSize: 32,
    padding: 1,
    threadsPerLane: 1,
    lockstep: false,
    sharedBytes: 0,
    privateBytes: 0,
    maxThreads: 1024,
    block: null,
    argumentBytes: 0,
    arguments: [],
    ...fields,
  };
}

/** The lanes that run a workgroup of this many threads. */
export function laneCount(shape: Pick<Kernel, "padding" | "threadsPerLane">, threads: number): number {
  return Math.ceil(threads / shape.padding) * shape.padding / shape.threadsPerLane;
}

/** The part of a kernel's record that a host program launches it by, which a back end's reflection repeats. */
export type LaunchShape = Pick<
  Kernel,
  "padding" | "threadsPerLane" | "maxThreads" | "block" | "sharedBytes" | "privateBytes" | "argumentBytes" | "arguments"
>;

/** Just that part. */
export function launchShape(kernel: Kernel): LaunchShape {
  const { padding, threadsPerLane, maxThreads, block, sharedBytes, privateBytes, argumentBytes } = kernel;
  return {
    padding,
    threadsPerLane,
    maxThreads,
    block,
    sharedBytes,
    privateBytes,
    argumentBytes,
    arguments: kernel.arguments,
  };
}
