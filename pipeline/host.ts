/** What the compiler knows about the machine that will run its output. */

/** What a host does with the denormals of a float type. */
export type Denormals = "kept" | "flushed" | "unknown";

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
}

/** A current desktop GPU. */
export const defaultHost: Host = {
  subgroupSize: 32,
  fusedMultiplyAdd: true,
  floatAtomicAdd: false,
  f32Denormals: "unknown",
  f64Denormals: "unknown",
};
