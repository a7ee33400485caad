/** What the compiler knows about the machine that will run its output. */

/** What a host does with the denormals of a float type. */
export type Denormals = "kept" | "flushed" | "unknown";

/**
 * What a driver may get wrong, where the cure costs too much to give to every host.
 *
 * - `constantZeros`: it takes `x + 0` for `x` and `x * 0` for 0, whatever the signs and NaNs.
 * - `endedWaves`: once one subgroup has ended, the others get no further than their next barrier.
 * - `idleLoads`: a load whose address is the same in all lanes may happen, and fault, though no lane reaches it.
 * - `loopResults`: a lane that has left a loop may see what later iterations computed.
 * - `pack`: its compiler crashes on making a 64-bit value from two words.
 * - `rounding`: rounding to an integer may lose the sign of a zero, and take a tie away from zero.
 * - `subgroupBarrier`: it takes a subgroup's barrier for the workgroup's. Its subgroups run in step and need none.
 */
export const hostFaults = [
  "constantZeros",
  "endedWaves",
  "idleLoads",
  "loopResults",
  "pack",
  "rounding",
  "subgroupBarrier",
] as const;

/** One of {@link hostFaults}. */
export type HostFault = typeof hostFaults[number];

/** The facts that code is fitted to. A runner asks its device; otherwise {@link defaultHost} applies. */
export interface Host {
  /** The lanes in a subgroup: a power of two from 4 to 128. */
  readonly subgroupSize: number;
  /** Whether the host's multiply-add rounds once, for f32 and f64. Where it does not, `fma` is emulated. */
  readonly fusedMultiplyAdd: boolean;
  /** Whether it has an atomic f32 add on global memory. Otherwise that is a compare-exchange loop. */
  readonly floatAtomicAdd: boolean;
  readonly f32Denormals: Denormals;
  readonly f64Denormals: Denormals;
  /**
   * Where `f32Denormals` is unknown, the ops that do flush them, by name. An `fma` here flushes even as `x * 1 + -0`, and
   * so can stand in for other ops.
   */
  readonly f32Flushing?: readonly string[];
  /** Those of `fdiv`, `fmin` and `fmax` for which its own op gives the op table's result, for f32 and f64. */
  readonly exactOps?: readonly string[];
  /** False if it has no f64 arithmetic, which is then done in integers. The default is true. */
  readonly doubles?: boolean;
  /**
   * Its 64-bit atomics: `all`, the default, or as in Metal just the `extremes`, an unsigned minimum or maximum on global
   * memory with no result.
   */
  readonly atomics64?: "all" | "extremes";
  /**
   * Whether it has 8- and 16-bit accesses to shared and private memory, or only plain ones to `shared` memory. By
   * default those are parts of words.
   */
  readonly narrowAccesses?: boolean | "shared";
  /** Whether it can round up, down and toward zero, other than in division, roots and conversions from i64. */
  readonly directedRounding?: boolean;
  /** If it runs AMD's own instructions, its generation, such as 11. Descriptors then stay values, and shaders in registers. */
  readonly amdGeneration?: number;
  /** The faults of its driver that a back end must work round. */
  readonly faults?: readonly HostFault[];
}

/** A current desktop GPU. */
export const defaultHost: Host = {
  subgroupSize: 32,
  fusedMultiplyAdd: true,
  floatAtomicAdd: false,
  f32Denormals: "unknown",
  f64Denormals: "unknown",
};
