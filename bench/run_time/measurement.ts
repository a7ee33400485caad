/** What is measured of one build of a kernel, and how two builds' results are compared. */
import { Buffer } from "node:buffer";
import type { Buffers } from "../../executors/launch.ts";
import type { Workload } from "./workloads.ts";

/** The launches are timed in batches, after one whose results are kept. */
export const batches = 7, launchesInBatch = 4;

/** One build's figures. */
export interface Measurement {
  /** Of one launch, in the median batch. */
  readonly runMs: number;
  /** What the driver took to compile it. */
  readonly compileMs: number;
  /** After the first launch. */
  readonly buffers: Buffers;
}

/** The middle value. */
export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function floatsAgree(got: Uint8Array, wanted: Uint8Array, tolerance: number): boolean {
  const [x, y] = [got, wanted].map((bytes) => new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4));
  let largest = 0, error = 0;
  for (let i = 0; i < y.length; i++) {
    largest = Math.max(largest, Math.abs(y[i]));
    error = Math.max(error, Math.abs(x[i] - y[i]));
  }
  return error <= tolerance * largest;
}

/** Whether a build left what the reference did in every buffer. */
export function agrees({ launch, tolerance }: Workload, got: Buffers, wanted: Buffers): boolean {
  return [...wanted].every(([index, bytes]) =>
    Buffer.compare(got.get(index)!, bytes) === 0 ||
    (tolerance > 0 && launch.args[index].type === "f32" && floatsAgree(got.get(index)!, bytes, tolerance))
  );
}
